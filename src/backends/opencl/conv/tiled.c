/* The tiled and matmul algorithms: the product, straight from the input to the output. On a processor, narrow groups
 * may also run on the depthwise kernel, where they share a vector. */
#include "backends/opencl/algorithms.h"
#include "backends/opencl/conv/depthwise_cpu.h"
#include "backends/opencl/conv/product.h"

static product product_of(const algorithm *self, const opencl_device *device, const problem *p) {
    const layer_shape layer = snni_layer_shape(p);
    return (product){.problem = p,
                     .layer = layer,
                     .pointwise = self->id == SNN_ALGORITHM_MATMUL,
                     .whole_input = snni_whole_groups(device, p, SLOT_BIT(SLOT_INPUT), layer.channels),
                     .whole_output = snni_whole_groups(device, p, SINK_SLOTS, layer.features),
                     .activation = p->activation.kind,
                     .input = snni_place(p, SLOT_INPUT),
                     .output = snni_place(p, SLOT_OUTPUT)};
}

static size_t candidates(const algorithm *self, const snn_device *device, const problem *p,
                         candidate list[MAX_CANDIDATES]) {
    const product job = product_of(self, opencl_of(device), p);
    const size_t count = product_family_of(opencl_of(device))->candidates(opencl_of(device), &job, list);
    if (job.layer.channels > 1 && snni_depthwise_cpu_takes(opencl_of(device), p))
        return count + snni_depthwise_cpu_candidates(opencl_of(device), p, list + count);
    return count;
}

static snn_status build(table_plan *p) {
    const opencl_device *device = opencl_of(p->device);
    if (device->cpu_style && p->choice.config[CONFIG_LINES])
        return snni_depthwise_cpu_build(p);
    const product job = product_of(p->entry, device, p->problem);
    return product_family_of(device)->build(p, &job);
}

const algorithm snni_opencl_tiled = OPENCL_ALGORITHM(PROBLEM_CONV, SNN_ALGORITHM_TILED, candidates, build);
const algorithm snni_opencl_matmul = OPENCL_ALGORITHM(PROBLEM_CONV, SNN_ALGORITHM_MATMUL, candidates, build);
const algorithm snni_opencl_matrix_product = OPENCL_ALGORITHM(PROBLEM_MATMUL, SNN_ALGORITHM_MATMUL, candidates, build);
