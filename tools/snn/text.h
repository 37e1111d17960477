/* Text files that people write. */
#ifndef SNN_TOOLS_TEXT_H
#define SNN_TOOLS_TEXT_H

/* A file's text in UTF-8, without any byte order mark, for the caller to free; or NULL, with the cause on stderr.
 * `form` says what the file should be, as in "a list of layers is a CSV file". "-" is standard input. */
char *text_load(const char *path, const char *form);

#endif
