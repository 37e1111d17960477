#include "cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *program = "snn";

void cli_start(char **argv, char *name) {
    program = argv[0] = name;
}

__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list arguments) {
    fprintf(stderr, "%s: ", program);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

void cli_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
}

int cli_wrong_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    return cli_suggest_help();
}

bool cli_ok(snn_status status) {
    if (status != SNN_OK)
        cli_fail("%s", snn_last_error());
    return status == SNN_OK;
}

int cli_suggest_help(void) {
    fprintf(stderr, "Try '%s --help'.\n", program);
    return CLI_USAGE;
}

bool cli_parse_count(const char *option, const char *text, long most, long *count) {
    char *end = NULL;
    *count = strtol(text, &end, 10);
    if (*end == '\0' && *count >= 1 && *count <= most)
        return true;
    cli_wrong_usage("%s takes a whole number from 1 to %ld, not '%s'", option, most, text);
    return false;
}

void cli_json_text(FILE *to, const char *key, const char *text) {
    fprintf(to, "\"%s\": \"", key);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            fprintf(to, "\\u%04x", (unsigned)*text);
        else
            fprintf(to, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
    fputs("\", ", to);
}

double cli_now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

int cli_finish(int status) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_fail("cannot write to standard output: %s", strerror(errno));
    return status;
}
