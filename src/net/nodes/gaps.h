/* The list of what a model needs and snn lacks, with each thing once. */
#ifndef SNNI_NET_GAPS_H
#define SNNI_NET_GAPS_H

#include <stdbool.h>

#include "base/arith.h"
#include "base/error.h"

typedef struct gap_list {
    struct gap *first, *last;
    void *tree;  /* Of the same, for <search.h>. */
    bool failed; /* For lack of memory. */
} gap_list;

/* Notes that a node or a port lacks something. `noun` says which it is, and its `name` must last as long as the list.
 * With no name, it is the whole model. */
void snni_add_gap(gap_list *list, const char *noun, const char *name, const char *format, ...) PRINTF_LIKE(4);

/* Frees the list. Unless it is empty or `status` is a failure, gives SNN_ERROR_UNSUPPORTED with all of it, and then
 * `advice`. */
snn_status snni_report_gaps(gap_list *list, const char *advice, snn_status status);

#endif
