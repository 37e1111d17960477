/* A model's outputs, and the files that they are saved in. A call that fails says why on stderr. */
#ifndef SNN_TOOLS_OUTPUTS_H
#define SNN_TOOLS_OUTPUTS_H

#include "array.h"

typedef struct output_set {
    char **names;  /* copies, since the model is released once it is compiled */
    array *arrays; /* their data is not the set's own: see session_map() */
    size_t count;
} output_set;

/* Gives the names, and arrays with no sizes yet. The set is to be freed after a failure too. */
bool outputs_create(const snn_model *model, output_set *set);

/* `destination` is the value of -o: a folder, or a file that ends in .npz. This makes the folder, or the file's. */
bool outputs_prepare_saving(const char *destination);

bool outputs_save(const output_set *set, const char *destination);

void outputs_free(output_set *set);

#endif
