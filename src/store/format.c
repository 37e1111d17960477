#include "store/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define MAGIC "snn tuning format "
#define DEVICE "device: "
#define RELEASE "snn "
#define RACED "raced"
#define STOPPED "stopped the device"
#define BLANKS " \t\r"

enum { FIELDS = 4 };

void snni_format_heading(char text[TUNING_LINE_SIZE], const char *device) {
    snprintf(text, TUNING_LINE_SIZE, MAGIC "%d\n" DEVICE "%s\n# problem | algorithm | configuration | result | notes\n",
             TUNING_FORMAT, device);
}

/* Whole nanoseconds read the same in every locale. No result is the start of another, so a line that was cut short is
 * not understood. */
void snni_format_line(char text[TUNING_LINE_SIZE], const tuning_line *line) {
    char times[64];
    snprintf(times, sizeof times, "run %" PRId64 " ns, pack %" PRId64 " ns", line->result.run_ns, line->result.pack_ns);
    const snn_verdict verdict = line->result.verdict;
    const char *failure = verdict == SNN_VERDICT_WRONG ? "wrong" : "failed";
    const char *note = line->result.raced ? " | " RACED : line->result.stopped_device ? " | " STOPPED : "";
    snprintf(text, TUNING_LINE_SIZE, "%s | %s | %s | %s | " RELEASE "%s%s\n", line->problem, line->algorithm,
             line->configuration, verdict == SNN_VERDICT_RIGHT ? times : failure, snn_version(), note);
}

/* Moves past the words, if the text starts with them. */
static bool take(char **text, const char *words) {
    const bool found = strncmp(*text, words, strlen(words)) == 0;
    *text += found ? strlen(words) : 0;
    return found;
}

/* Few enough digits that sums of such numbers cannot overflow. */
static bool take_number(char **text, int64_t *number) {
    const size_t digits = strspn(*text, "0123456789");
    *number = strtoll(*text, NULL, 10);
    *text += digits;
    return digits >= 1 && digits <= 15;
}

static char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);)
        *--end = '\0';
    return text;
}

static bool parse_result(char *text, outcome *result) {
    *result = (outcome){.verdict = strcmp(text, "wrong") == 0 ? SNN_VERDICT_WRONG : SNN_VERDICT_FAILED};
    if (strcmp(text, "wrong") == 0 || strcmp(text, "failed") == 0)
        return true;
    result->verdict = SNN_VERDICT_RIGHT;
    return take(&text, "run ") && take_number(&text, &result->run_ns) && take(&text, " ns, pack ") &&
           take_number(&text, &result->pack_ns) && strcmp(text, " ns") == 0 && result->run_ns > 0;
}

/* A later release may add notes. What was wrong or failed in another release may be sound in this one. */
static void parse_notes(char *text, outcome *result) {
    while (text) {
        char *note = trimmed(strsep(&text, "|"));
        result->raced |= strcmp(note, RACED) == 0;
        result->stopped_device |= strcmp(note, STOPPED) == 0;
        if (result->verdict != SNN_VERDICT_RIGHT && take(&note, RELEASE) && strcmp(note, snn_version()) != 0)
            result->verdict = SNN_VERDICT_UNTRIED;
    }
}

static bool parse_line(char *text, tuning_line *line) {
    char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        if (!text)
            return false;
        fields[i] = trimmed(strsep(&text, "|"));
    }
    *line = (tuning_line){.problem = fields[0], .algorithm = fields[1], .configuration = fields[2]};
    if (!parse_result(fields[3], &line->result))
        return false;
    parse_notes(text, &line->result);
    return true;
}

static snn_status check_version(char *text) {
    int64_t version;
    if (!take_number(&text, &version) || *text || version == 0)
        return UNSUPPORTED("its format's version is not a number from 1");
    if (version > TUNING_FORMAT)
        return UNSUPPORTED("it is of format %" PRId64 ", from a later release; snn %s reads format %d", version,
                           snn_version(), TUNING_FORMAT);
    return SNN_OK;
}

snn_status snni_parse_tuning(char *text, size_t size, const char *device, line_visitor *visit, void *context,
                             bool *has_heading) {
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return UNSUPPORTED("it is in UTF-16, and must be saved as UTF-8");
    /* A power cut can leave zeros where the last lines were going. */
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\0')
            text[i] = '\n';
    bool has_version = false;
    *has_heading = false;
    while (text) {
        char *row = strsep(&text, "\r\n");
        take(&row, "\xef\xbb\xbf");
        row = trimmed(row);
        tuning_line line;
        if (!*row || *row == '#')
            continue;
        if (take(&row, MAGIC)) {
            TRY(check_version(row));
            has_version = true;
        } else if (!has_version) {
            return UNSUPPORTED("it does not start with \"" MAGIC "%d\"", TUNING_FORMAT);
        } else if (take(&row, DEVICE)) {
            if (strcmp(row, device) != 0)
                return UNSUPPORTED("it is for \"%.300s\", and this is \"%s\"", row, device);
            *has_heading = true;
        } else if (*has_heading && parse_line(row, &line)) {
            TRY(visit(&line, context));
        }
    }
    return has_version && !*has_heading ? UNSUPPORTED("it has no line that starts with \"" DEVICE "\"") : SNN_OK;
}
