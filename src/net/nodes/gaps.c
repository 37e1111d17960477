#include "net/nodes/gaps.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct gap {
    struct gap *next;
    char *text;
    const char *noun, *first_name, *last_name;
    size_t count;
} gap;

static int compare_gaps(const void *left, const void *right) {
    const gap *a = left, *b = right;
    const int order = strcmp(a->text, b->text);
    return order ? order : strcmp(a->noun, b->noun);
}

static void free_gap(void *entry) {
    if (entry)
        free(((gap *)entry)->text);
    free(entry);
}

void snni_add_gap(gap_list *list, const char *noun, const char *name, const char *format, ...) {
    gap *made = calloc(1, sizeof *made), **found = NULL;
    char *text;
    va_list args;
    va_start(args, format);
    if (made && vasprintf(&text, format, args) >= 0) {
        *made = (gap){.text = text, .noun = noun, .first_name = name};
        found = tsearch(made, &list->tree, compare_gaps);
    }
    va_end(args);
    list->failed |= !found;
    if (found) {
        (*found)->count += (*found)->last_name != name;
        (*found)->last_name = name;
    }
    if (found && *found == made)
        list->last = *(list->last ? &list->last->next : &list->first) = made;
    else
        free_gap(made);
}

static snn_status refuse(const gap_list *list, const char *advice) {
    char *text = NULL;
    size_t length;
    FILE *lines = open_memstream(&text, &length);
    if (!lines)
        return NO_HOST_MEMORY();
    for (const gap *g = list->first; g; g = g->next) {
        fprintf(lines, "\n  %s", g->text);
        if (g->count)
            fprintf(lines, " (%zu %s%s '%s')", g->count, g->noun, g->count > 1 ? "s, first" : ",", g->first_name);
    }
    const snn_status status =
        fclose(lines) != 0 || !text ? NO_HOST_MEMORY() : UNSUPPORTED("it needs what snn lacks:%s%s", text, advice);
    free(text);
    return status;
}

snn_status snni_report_gaps(gap_list *list, const char *advice, snn_status status) {
    if (status == SNN_OK && (list->failed || list->first))
        status = list->failed ? NO_HOST_MEMORY() : refuse(list, advice);
    tdestroy(list->tree, free_gap);
    return status;
}
