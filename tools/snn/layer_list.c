#include "layer_list.h"

#include "cli/cli.h"
#include "csv.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NETWORK = LAYER_COLUMNS, KNOWN_COLUMNS, ABSENT = -1, LARGEST_VALUE = 1 << 30 };

static const struct {
    const char *name, *other_name;
    long usual; /* ABSENT if a file must have the column */
} columns[KNOWN_COLUMNS] = {
    [LAYER_HEIGHT] = {"h", "height", ABSENT},
    [LAYER_WIDTH] = {"w", "width", ABSENT},
    [LAYER_CHANNELS] = {"c", "channels", ABSENT},
    [LAYER_OUTPUT_CHANNELS] = {"k", "features", ABSENT},
    [LAYER_WINDOW_HEIGHT] = {"r", "window", ABSENT},
    [LAYER_WINDOW_WIDTH] = {"s", "window_width", 0},
    [LAYER_STRIDE] = {"stride", "strides", 1},
    [LAYER_PAD] = {"pad", "padding", 0},
    [LAYER_DILATION] = {"dilation", "dilations", 1},
    [LAYER_GROUPS] = {"groups", "group", 1},
    [LAYER_BATCH] = {"batch", "n", 1},
    [NETWORK] = {"network", "model", 0},
};

typedef struct table {
    const char *path;
    csv_reader reader;
    csv_row heading;
    int places[KNOWN_COLUMNS]; /* of each column in a row, or ABSENT */
} table;

snn_conv2d_params layer_params(const listed_layer *layer, snn_type type) {
    const long *v = layer->values;
    snn_conv2d_params params = SNN_CONV2D_PARAMS_INIT;
    params.input = snn_tensor_4d(type, v[LAYER_BATCH], v[LAYER_HEIGHT], v[LAYER_WIDTH], v[LAYER_CHANNELS]);
    params.filter = snn_tensor_4d(type, v[LAYER_WINDOW_HEIGHT], v[LAYER_WINDOW_WIDTH],
                                  v[LAYER_CHANNELS] / v[LAYER_GROUPS], v[LAYER_OUTPUT_CHANNELS]);
    params.groups = v[LAYER_GROUPS];
    params.stride[0] = params.stride[1] = v[LAYER_STRIDE];
    params.dilation[0] = params.dilation[1] = v[LAYER_DILATION];
    params.pad_begin[0] = params.pad_begin[1] = params.pad_end[0] = params.pad_end[1] = v[LAYER_PAD];
    return params;
}

static int column_named(const char *name) {
    for (int i = 0; i < KNOWN_COLUMNS; i++)
        if (strcasecmp(name, columns[i].name) == 0 || strcasecmp(name, columns[i].other_name) == 0)
            return i;
    return ABSENT;
}

static bool is_heading(const csv_row *row) {
    int known = 0;
    for (size_t i = 0; i < row->count; i++)
        known += column_named(row->cells[i]) != ABSENT;
    return known >= 3;
}

/* The heading is the first row that names several columns, and it tells the separator. Titles may come before it. */
static bool find_heading(table *t, const char *text, char *copy) {
    for (const char *separator = ",;\t|"; *separator; separator++) {
        t->reader = (csv_reader){memcpy(copy, text, strlen(text) + 1), 1, *separator};
        while (csv_next(&t->reader, &t->heading))
            if (is_heading(&t->heading))
                return true;
    }
    cli_fail("%s: no row names the columns; a list of layers starts with one such as h,w,c,k,r,s,stride,pad", t->path);
    return false;
}

static bool place_columns(table *t) {
    char unused[256] = "";
    for (int i = 0; i < KNOWN_COLUMNS; i++)
        t->places[i] = ABSENT;
    for (size_t place = 0; place < t->heading.count; place++) {
        const char *name = t->heading.cells[place];
        const int i = column_named(name);
        if (i != ABSENT && t->places[i] != ABSENT)
            return !cli_fail("%s:%ld: two columns stand for '%s'", t->path, t->heading.line, columns[i].name);
        const size_t used = strlen(unused);
        if (i != ABSENT)
            t->places[i] = (int)place;
        else if (*name)
            snprintf(unused + used, sizeof unused - used, "%s%s", used ? ", " : "", name);
    }
    for (int i = 0; i < KNOWN_COLUMNS; i++)
        if (t->places[i] == ABSENT && columns[i].usual == ABSENT)
            return !cli_fail("%s:%ld: there is no column '%s' or '%s'", t->path, t->heading.line, columns[i].name,
                             columns[i].other_name);
    /* Warn, since a misspelt column would silently get its default. */
    if (*unused)
        cli_fail("%s: these columns are not used: %s", t->path, unused);
    return true;
}

/* Spreadsheets write 56 as 56.0 or 56,00 too. But 1.000 could mean a thousand, so it is refused. */
static bool parse_whole(const char *text, long *value) {
    char *end;
    *value = strtol(text, &end, 10);
    const size_t zeros = end > text && (*end == '.' || *end == ',') ? strspn(end + 1, "0") : 0;
    return end > text && !end[zeros ? zeros + 1 : 0] && zeros != 3;
}

static bool parse_layer(const table *t, const csv_row *row, listed_layer *layer) {
    for (int i = 0; i < LAYER_COLUMNS; i++) {
        const int place = t->places[i], least = i != LAYER_PAD;
        long *value = &layer->values[i];
        *value = i == LAYER_WINDOW_WIDTH ? layer->values[LAYER_WINDOW_HEIGHT] : columns[i].usual;
        const char *cell = place != ABSENT && (size_t)place < row->count ? row->cells[place] : "";
        if ((*cell || columns[i].usual == ABSENT) &&
            (!parse_whole(cell, value) || *value < least || *value > LARGEST_VALUE))
            return !cli_fail("%s:%ld: column '%s' has '%.40s', and needs a plain whole number from %d to %d", t->path,
                             row->line, t->heading.cells[place], cell, least, LARGEST_VALUE);
    }
    const snn_conv2d_params params = layer_params(layer, SNN_F32);
    snn_tensor output;
    if (layer->values[LAYER_CHANNELS] % layer->values[LAYER_GROUPS])
        return !cli_fail("%s:%ld: %ld groups do not divide %ld channels", t->path, row->line,
                         layer->values[LAYER_GROUPS], layer->values[LAYER_CHANNELS]);
    return snn_conv2d_infer(&params, &output) == SNN_OK ||
           !cli_fail("%s:%ld: %s", t->path, row->line, snn_last_error());
}

/* Blank rows, comments, totals, and notes in other columns are not layers. */
static bool is_layer(const table *t, const csv_row *row) {
    bool filled = false;
    for (int i = 0; i < LAYER_COLUMNS; i++)
        filled = filled || (t->places[i] != ABSENT && (size_t)t->places[i] < row->count && *row->cells[t->places[i]]);
    return filled && *row->cells[0] != '#' && strcasecmp(row->cells[0], "total") != 0;
}

static bool read_rows(table *t, const char *network, layer_list *list) {
    const size_t before = list->count;
    if (network && t->places[NETWORK] == ABSENT)
        return !cli_fail("%s: --network needs a column 'network'", t->path);
    for (csv_row row; csv_next(&t->reader, &row);) {
        if (row.unclosed)
            return !cli_fail("%s:%ld: a quote is never closed", t->path, row.line);
        if (is_heading(&row)) {
            t->heading = row;
            if (!place_columns(t))
                return false;
            continue;
        }
        if (!is_layer(t, &row))
            continue;
        for (size_t i = t->heading.count; i < row.count; i++)
            if (*row.cells[i])
                return !cli_fail("%s:%ld: the row has more cells than the heading", t->path, row.line);
        listed_layer layer;
        if (!parse_layer(t, &row, &layer))
            return false;
        if (network &&
            ((size_t)t->places[NETWORK] >= row.count || strcasecmp(row.cells[t->places[NETWORK]], network) != 0))
            continue;
        listed_layer *grown = realloc(list->layers, (list->count + 1) * sizeof *grown);
        if (!grown)
            return !cli_fail("out of memory");
        list->layers = grown;
        list->layers[list->count++] = layer;
    }
    return list->count > before ||
           !cli_fail("%s: there is no layer%s%s", t->path, network ? " of the network " : "", network ? network : "");
}

bool layer_list_read(layer_list *list, const char *path, const char *network) {
    char *text = text_load(path, "a list of layers is a CSV file"), *copy = text ? malloc(strlen(text) + 1) : NULL;
    if (text && !copy)
        cli_fail("out of memory");
    table t = {.path = path};
    const bool done = copy && find_heading(&t, text, copy) && place_columns(&t) && read_rows(&t, network, list);
    free(copy);
    free(text);
    return done;
}
