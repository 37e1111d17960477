/* The text of a tuning file, version 1. docs/tuning.md describes it. */
#ifndef SNN_STORE_FORMAT_H
#define SNN_STORE_FORMAT_H

#include <stdbool.h>

#include <snn/tune.h>

enum { TUNING_FORMAT = 1, TUNING_LINE_SIZE = 2304 };

typedef struct outcome {
    snn_verdict verdict;
    bool raced;          /* its time comes from a final */
    bool stopped_device; /* that is how it failed */
    int64_t run_ns, pack_ns;
} outcome;

/* What one line says. */
typedef struct tuning_line {
    const char *problem, *algorithm, *configuration;
    outcome result;
} tuning_line;

/* Each of these writes whole lines. */
void snni_format_heading(char text[TUNING_LINE_SIZE], const char *device);
void snni_format_line(char text[TUNING_LINE_SIZE], const tuning_line *line);

typedef snn_status line_visitor(const tuning_line *line, void *context);

/* Cuts up the text, and visits each line that this release understands. It fails if the text is of another format or
 * device, perhaps after some visits. Blank text is fine, and leaves `*has_heading` false. */
snn_status snni_parse_tuning(char *text, size_t size, const char *device, line_visitor *visit, void *context,
                             bool *has_heading);

#endif
