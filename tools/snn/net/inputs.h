/* A model's inputs, read from files and made to fit it. A call that fails says why on stderr. */
#ifndef SNN_TOOLS_INPUTS_H
#define SNN_TOOLS_INPUTS_H

#include "picture.h"

typedef struct input_settings {
    long batch; /* 0 takes the files' own */
    picture_settings picture;
} input_settings;

typedef struct input_set {
    array *arrays; /* one for each of the model's inputs */
    size_t count;
    size_t images, repeated; /* how many came from images, and how many fill a batch with copies */
    bool image_set_size;     /* the model and the user left a size to an image */
} input_set;

/* Reads the inputs from arguments such as input_files_load() takes. The set is to be freed after a failure too. */
bool inputs_read(const snn_model *model, char *const *arguments, size_t count, const input_settings *settings,
                 input_set *set);

/* Gives shapes with no data: the model's own, with the settings' for those that it leaves open. */
bool inputs_assume(const snn_model *model, const input_settings *settings, input_set *set);

void inputs_free(input_set *set);

#endif
