/* Matches the INPUT arguments of a command line to a model's inputs. */
#ifndef SNN_TOOLS_INPUT_FILES_H
#define SNN_TOOLS_INPUT_FILES_H

#include "cli/files.h"

#include <snn/net.h>

typedef struct input_file {
    char *origin; /* for messages: "x.npy", or "inputs.npz[x]" */
    file_bytes content;
} input_file;

/* Loads one file for each of the model's inputs into `files`, which starts as all zeros, or says on stderr what is
 * wrong. An argument is FILE for the next input in order, NAME=FILE, or an .npz. The caller frees each origin and
 * content, after a failure too. */
bool input_files_load(const snn_model *model, char *const *arguments, size_t count, input_file *files);

snn_model_port input_port(const snn_model *model, size_t index);

#endif
