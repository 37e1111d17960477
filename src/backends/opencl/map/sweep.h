/* Plans a sweep over tensors that have the same sizes: see kernels/cl/map/sweep.h. */
#ifndef SNN_BACKENDS_OPENCL_MAP_SWEEP_H
#define SNN_BACKENDS_OPENCL_MAP_SWEEP_H

#include "backends/opencl/shape.h"
#include "map/shapes.h"

typedef struct sweep {
    const opencl_device *device;
    const view *views; /* one for each slot, in falling order of the output's strides */
    int width;
    unsigned apart;  /* slots whose vectors the kernel cannot take whole */
    bool by_lines;   /* the kernel needs each run to lie along a line */
    int64_t repeats; /* how often the kernel goes through it; 0 means once */
    bool fixed;      /* set by snni_stage_sweep(), as `form` is */
    int form;
} sweep;

/* The elements of a type in a vector: a processor's register, or 16 bytes on a GPU. */
int snni_sweep_width(const opencl_device *device, snn_type type);

/* Whether a kernel over so many elements is worth building for its way through memory alone. */
bool snni_fixes_access(const opencl_device *device, int64_t elements);

/* Whether a view's lines are contiguous and, if the style needs that, start on a boundary of vectors. */
bool snni_lines_are_whole(const opencl_device *device, const view *v, int width);

/* Lowers a view's alignment to what it keeps when moved by any multiple of `step` elements. */
void snni_align_to_step(view *v, int64_t step);

/* Makes the stage's quotients correctly rounded, if the device can. OpenCL otherwise allows them an error of 2.5 ulp.
 */
void snni_stage_exact_division(stage_spec *spec, const opencl_device *device);

/* Chooses the form, and sets the stage's work-items and the plan's description. */
sweep_shape snni_stage_sweep(table_plan *p, stage_spec *spec, sweep *s);

/* Appends a buffer that follows the sweep. */
track snni_stage_track(stage_spec *spec, const sweep *s, const char *name, place at);

#endif
