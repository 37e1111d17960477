/* What `snn run` prints about its outputs. A call that fails says why on stderr. */
#ifndef SNN_TOOLS_REPORT_H
#define SNN_TOOLS_REPORT_H

#include "array.h"

typedef struct label_list {
    char *text, **names; /* for the caller to free, after a failure too */
    size_t count;
} label_list;

/* One name a line. Blank lines do not count. */
bool labels_read(const char *path, label_list *labels);

/* The number of classes, if the tensor could be a classifier's scores: [C], [N, C], or either with more axes of size 1.
 * Else 0. */
size_t count_classes(const snn_tensor *tensor);

/* Prints the shape and the range. */
void report_range(const char *name, const array *values);

/* Prints the best classes of each item of a batch, or of the first alone. `labels` is empty, or names every class.
 * `last_node` is as scores_classify() takes it. */
bool report_classes(const array *scores, const char *last_node, const label_list *labels, bool first_only);

#endif
