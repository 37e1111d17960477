/* `snn tune` for an ONNX model. */
#ifndef SNN_TOOLS_TUNE_MODEL_H
#define SNN_TOOLS_TUNE_MODEL_H

#include "../tune_jobs.h"

/* `paths` has the model, and then either nothing or a file for each of its inputs. Gives the exit status. */
int tune_model(const tune_request *asked, char *const *paths, size_t count);

#endif
