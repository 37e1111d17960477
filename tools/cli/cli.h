/* The conventions that the programs share: messages on stderr, and exit status 0 done, 1 failed, 2 wrong usage. */
#ifndef SNN_TOOLS_CLI_H
#define SNN_TOOLS_CLI_H

#include <snn/status.h>

#include <stdbool.h>
#include <stdio.h>

enum { CLI_DONE = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

/* Names the program in its messages, and in getopt_long's. */
void cli_start(char **argv, char *name);

/* Prints a line under the program's name, and returns CLI_FAILED. */
__attribute__((format(printf, 1, 2))) int cli_fail(const char *format, ...);

/* Prints a line under the program's name, for something that is no failure. */
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);

/* As cli_fail(), then points to --help, and returns CLI_USAGE. */
__attribute__((format(printf, 1, 2))) int cli_wrong_usage(const char *format, ...);

/* Whether a call into snn worked. If not, prints the library's message. */
bool cli_ok(snn_status status);

/* Points to --help after getopt_long has named a bad option, and returns CLI_USAGE. */
int cli_suggest_help(void);

/* Reads a whole number from 1 to `most`, or says what is wrong with the option's value. */
bool cli_parse_count(const char *option, const char *text, long most, long *count);

/* Prints a member of a JSON object whose value is text, and a comma. */
void cli_json_text(FILE *to, const char *key, const char *text);

/* Seconds on a clock that never jumps. */
double cli_now(void);

/* Returns `status`, or CLI_FAILED if the results did not reach stdout. */
int cli_finish(int status);

#endif
