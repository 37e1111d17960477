#include "csv.h"

#include <string.h>

/* The bytes of a blank at the start of the text, a no-break space included. */
static size_t blank_at(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : 0;
}

static char *trimmed(char *cell) {
    while (blank_at(cell))
        cell += blank_at(cell);
    char *end = cell;
    for (char *at = cell; *at;) {
        const size_t blank = blank_at(at);
        at += blank ? blank : 1;
        end = blank ? end : at;
    }
    *end = '\0';
    return cell;
}

/* Adds a cell to the row, and gives the character that ended it. */
static char take_cell(csv_reader *reader, csv_row *row) {
    char *at = reader->next + strspn(reader->next, " "), *cell = at, *to = at;
    bool quoted = *at == '"';
    for (at += quoted; *at && (quoted || (*at != reader->separator && *at != '\n' && *at != '\r')); at++) {
        reader->line += *at == '\n';
        if (quoted && *at == '"' && at[1] != '"') {
            quoted = false;
            continue;
        }
        at += quoted && *at == '"';
        *to++ = *at;
    }
    const char end = *at;
    reader->next = at + (end != '\0') + (end == '\r' && at[1] == '\n');
    row->unclosed = quoted;
    *to = '\0';
    if (row->count < CSV_MOST_CELLS)
        row->cells[row->count++] = trimmed(cell);
    return end;
}

/* Comments are skipped before cells are split, since they may hold stray quotes. A first cell of just "#" is not a
 * comment: it may head a column of row numbers. Files that were concatenated have a byte order mark each. */
static void skip_comments(csv_reader *reader) {
    for (;; reader->line++) {
        reader->next += strncmp(reader->next, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        char *at = reader->next + strspn(reader->next, reader->separator == '\t' ? " " : " \t");
        if (*at != '#' || at[1] == reader->separator)
            return;
        at += strcspn(at, "\r\n");
        reader->next = at + (*at != '\0') + (*at == '\r' && at[1] == '\n');
    }
}

bool csv_next(csv_reader *reader, csv_row *row) {
    skip_comments(reader);
    if (!*reader->next)
        return false;
    row->count = 0;
    row->line = reader->line;
    while (take_cell(reader, row) == reader->separator) {
    }
    reader->line++;
    return true;
}
