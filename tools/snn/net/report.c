#include "report.h"

#include "../text.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "npy.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLASSES_SHOWN = 5 };

bool labels_read(const char *path, label_list *labels) {
    *labels = (label_list){.text = text_load(path, "labels are one name a line,")};
    if (!labels->text)
        return false;
    const char *first = labels->text + strspn(labels->text, " \t\r\n");
    if (*first == '{' || (*first == '[' && strchr("\"' \r\n", first[1])))
        return !cli_fail("%s: it is JSON or a Python literal; labels are one name a line", path);
    labels->names = calloc(strlen(labels->text) / 2 + 1, sizeof *labels->names);
    if (!labels->names)
        return !cli_fail("out of memory");
    for (char *rest, *line = strtok_r(labels->text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        line += strspn(line, " \t");
        for (char *end = line + strlen(line); end > line && (end[-1] == ' ' || end[-1] == '\t');)
            *--end = '\0';
        if (*line)
            labels->names[labels->count++] = line;
    }
    return labels->count || !cli_fail("%s: there is no label in it", path);
}

size_t count_classes(const snn_tensor *tensor) {
    int64_t classes = 1;
    for (uint32_t axis = tensor->rank > 1; axis < tensor->rank; axis++) {
        if (tensor->sizes[axis] != 1 && classes != 1)
            return 0;
        classes *= tensor->sizes[axis];
    }
    return classes > 1 && array_is_real(tensor->type) ? (size_t)classes : 0;
}

bool report_range(const char *name, const array *values) {
    array wide;
    const bool done = array_convert(values, SNN_F64, &wide);
    const size_t count = done ? array_count(values) : 0;
    const double *numbers = wide.data;
    double least = INFINITY, most = -INFINITY;
    size_t unordered = 0;
    for (size_t i = 0; i < count; i++) {
        least = numbers[i] < least ? numbers[i] : least;
        most = numbers[i] > most ? numbers[i] : most;
        unordered += isnan(numbers[i]) != 0;
    }
    free(wide.data);
    if (!done)
        return false;
    const int digits = array_is_real(values->tensor.type) ? 6 : 16;
    printf("%s: %s", name, describe_tensor(&values->tensor).text);
    if (unordered < count)
        printf(", from %.*g to %.*g", digits, least, digits, most);
    if (unordered)
        printf(", %zu NaN", unordered);
    putchar('\n');
    return true;
}

/* Scores that are no probabilities already are taken for logits. */
static void make_probabilities(double *scores, size_t count) {
    double least = INFINITY, most = -INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, scores[i]);
        most = fmax(most, scores[i]);
        sum += scores[i];
    }
    if (least >= 0 && fabs(sum - 1) < 0.01)
        return;
    sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += scores[i] = exp(scores[i] - most);
    for (size_t i = 0; i < count; i++)
        scores[i] /= sum;
}

/* Ranks by the scores themselves, since small probabilities all round to 0. */
static void print_best(double *scores, size_t count, const label_list *labels) {
    size_t best[CLASSES_SHOWN + 1], found = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(scores[i]))
            continue;
        size_t place = found;
        for (; place > 0 && scores[i] > scores[best[place - 1]]; place--)
            best[place] = best[place - 1];
        best[place] = i;
        found += found < CLASSES_SHOWN;
    }
    make_probabilities(scores, count);
    for (size_t i = 0; i < found; i++)
        printf("%7.2f%%  %4zu%s%s\n", 100 * scores[best[i]], best[i], labels->count ? "  " : "",
               labels->count ? labels->names[best[i]] : "");
}

bool report_classes(const array *scores, const label_list *labels, bool first_only) {
    const size_t classes = count_classes(&scores->tensor), items = classes ? array_count(scores) / classes : 0;
    array wide;
    const bool done = array_convert(scores, SNN_F64, &wide);
    for (size_t item = 0; done && item < items && !(first_only && item); item++) {
        if (items > 1 && !first_only)
            printf("item %zu:\n", item);
        print_best((double *)wide.data + item * classes, classes, labels);
    }
    free(wide.data);
    return done;
}

bool report_save(const char *folder, size_t index, array *values) {
    char *path = NULL;
    if (values->tensor.type == SNN_BF16 && !array_change_type(values, SNN_F32)) /* NumPy has no such type. */
        return false;
    if (asprintf(&path, "%s/output_%zu.npy", folder, index) < 0)
        return !cli_fail("out of memory");
    const bool done = file_replace(path, npy_write, values) || !cli_fail("%s: cannot write: %s", path, strerror(errno));
    free(path);
    return done;
}
