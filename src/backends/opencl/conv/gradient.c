/* The tiled, matmul and Winograd algorithms of a filter's gradient. */
#include "backends/opencl/conv/gradient.h"

#include "backends/opencl/algorithms.h"
#include "backends/opencl/conv/points.h"

static const correlation_family *family_of(const opencl_device *device) {
    return device->cpu_style ? &snni_cpu_correlation : &snni_gpu_correlation;
}

correlation snni_direct_correlation(const opencl_device *device, const problem *p) {
    const layer_shape layer = snni_layer_shape(p);
    return (correlation){.problem = p,
                         .layer = layer,
                         .whole_input = snni_whole_groups(device, p, SLOT_BIT(SLOT_INPUT), layer.channels),
                         .whole_gradient = snni_whole_groups(device, p, SLOT_BIT(SLOT_OTHER), layer.out_channels),
                         .input = snni_place(p, SLOT_INPUT),
                         .gradient = snni_place(p, SLOT_OTHER)};
}

static correlation of_images(const algorithm *self, const opencl_device *device, const problem *p) {
    correlation job = snni_direct_correlation(device, p);
    job.pointwise = self->id == SNN_ALGORITHM_MATMUL;
    return job;
}

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    const correlation job = of_images(self, opencl_of(device), p);
    return family_of(opencl_of(device))->candidates(opencl_of(device), &job, list);
}

static snn_status build(table_plan *p) {
    const correlation job = of_images(p->entry, opencl_of(p->device), p->problem);
    return family_of(opencl_of(p->device))->build(p, &job);
}

static correlation of_points(const problem *p, const winograd *w) {
    return (correlation){.problem = p,
                         .layer = snni_points_layer(w),
                         .pointwise = true,
                         .whole_input = w->in.whole,
                         .whole_gradient = w->out.whole,
                         .winograd_tile = w->tile,
                         .input = w->in.place,
                         .gradient = w->out.place,
                         .scratch_offset = w->bytes};
}

static size_t winograd_candidates(const algorithm *self, const snn_device *device, const problem *p,
                                  candidate list[MAX_CANDIDATES]) {
    const opencl_device *ours = opencl_of(device);
    const winograd w = snni_winograd_of(self->id, ours, p);
    if (!w.fits)
        return 0;
    const correlation job = of_points(p, &w);
    const size_t count = family_of(ours)->candidates(ours, &job, list);
    for (size_t i = 0; i < count; i++)
        list[i].cost += w.time;
    return count;
}

static snn_status build_winograd(table_plan *p) {
    const opencl_device *device = opencl_of(p->device);
    const winograd w = snni_winograd_of(p->entry->id, device, p->problem);
    const correlation job = of_points(p->problem, &w);
    TRY(snni_add_input_transform(p, &w));
    TRY(snni_add_output_transform(p, &w));
    return family_of(device)->build(p, &job);
}

const algorithm snni_opencl_gradient_tiled =
    OPENCL_ALGORITHM(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_TILED, candidates, build);
const algorithm snni_opencl_gradient_matmul =
    OPENCL_ALGORITHM(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_MATMUL, candidates, build);
const algorithm snni_opencl_gradient_winograd_2x2 =
    OPENCL_ALGORITHM(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_WINOGRAD_2X2, winograd_candidates, build_winograd);
const algorithm snni_opencl_gradient_winograd_4x4 =
    OPENCL_ALGORITHM(PROBLEM_FILTER_GRADIENT, SNN_ALGORITHM_WINOGRAD_4X4, winograd_candidates, build_winograd);
