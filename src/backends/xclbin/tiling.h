/* Dividing a job into steps that fit a kernel, and estimating its time. */
#ifndef SNN_BACKENDS_XCLBIN_TILING_H
#define SNN_BACKENDS_XCLBIN_TILING_H

#include "backends/xclbin/kernels.h"

/* Sets the job's tiles, its steps and its filter's panels so that it takes the fewest cycles, and gives how many. With
 * `packed`, the filter becomes dense panels [groups, panels, rows, columns, channels, tile_features]. Gives 0 if the
 * steps or the panels cannot be counted in an int. */
double snni_choose_tiles(job *j, kernel_role role, const kernel_profile *profile, bool packed);

#endif
