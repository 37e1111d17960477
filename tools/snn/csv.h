/* Tables as spreadsheets save them, read in place. */
#ifndef SNN_TOOLS_CSV_H
#define SNN_TOOLS_CSV_H

#include <stdbool.h>
#include <stddef.h>

enum { CSV_MOST_CELLS = 256 };

typedef struct csv_reader {
    char *next; /* the text that is left */
    long line;  /* on which that starts, from 1 */
    char separator;
} csv_reader;

typedef struct csv_row {
    char *cells[CSV_MOST_CELLS]; /* unquoted and trimmed; any further ones are dropped */
    size_t count;
    long line;
    bool unclosed; /* a quote ran to the end of the text */
} csv_row;

/* Passes over lines that start with "#". False at the end of the text. */
bool csv_next(csv_reader *reader, csv_row *row);

#endif
