/* Compiling a model, for `snn run` and `snn tune`. */
#ifndef SNN_TOOLS_COMPILE_H
#define SNN_TOOLS_COMPILE_H

#include "../options.h"
#include "inputs.h"

/* snn_net_compile(), for the shapes of these inputs, and the values of those that decide a shape. */
snn_status compile_model(const snn_model *model, snn_device *device, const input_set *inputs, math_mode mode,
                         snn_net_options options, snn_net **net);

/* Likewise, and shows on stderr the progress, and then the error or the steps that run on host. */
bool compile_with_progress(const snn_model *model, snn_device *device, const input_set *inputs, math_mode mode,
                           snn_net **net);

size_t count_steps(const snn_net *net);

/* Gives a step and its plan. `index` must be in range. */
snn_net_step step_at(const snn_net *net, size_t index, snn_op_info *plan);

#endif
