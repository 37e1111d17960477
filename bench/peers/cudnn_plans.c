#include "cudnn_plans.h"

#include <stdlib.h>

#define SET(desc, name, type, count, values) \
    set(source, desc, CUDNN_ATTR_##name, CUDNN_TYPE_##type, count, (const void *)(values), "setting " #name)
#define GET(desc, name, type, room, values) \
    get(source, desc, CUDNN_ATTR_##name, CUDNN_TYPE_##type, room, (void *)(values), "getting " #name)

#define ATTRIBUTE(name) CUDNN_ATTR_OPERATION_CONVOLUTION_##name

static const int64_t tensor_ids[SIDE_TENSORS] = {'r', 'a', 'b'};

/* What cuDNN calls the parts of each operation. The tensors are in the order of a workload's operands. */
static const struct operation_names {
    cudnnBackendDescriptorType_t type;
    cudnnBackendAttributeName_t tensors[SIDE_TENSORS], window, alpha, beta;
} operations[] = {
    [WORKLOAD_CONV] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                       {ATTRIBUTE(FORWARD_Y), ATTRIBUTE(FORWARD_X), ATTRIBUTE(FORWARD_W)},
                       ATTRIBUTE(FORWARD_CONV_DESC),
                       ATTRIBUTE(FORWARD_ALPHA),
                       ATTRIBUTE(FORWARD_BETA)},
    [WORKLOAD_INPUT_GRADIENT] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
                                 {ATTRIBUTE(BWD_DATA_DX), ATTRIBUTE(BWD_DATA_DY), ATTRIBUTE(BWD_DATA_W)},
                                 ATTRIBUTE(BWD_DATA_CONV_DESC),
                                 ATTRIBUTE(BWD_DATA_ALPHA),
                                 ATTRIBUTE(BWD_DATA_BETA)},
    [WORKLOAD_FILTER_GRADIENT] = {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
                                  {ATTRIBUTE(BWD_FILTER_DW), ATTRIBUTE(BWD_FILTER_X), ATTRIBUTE(BWD_FILTER_DY)},
                                  ATTRIBUTE(BWD_FILTER_CONV_DESC),
                                  ATTRIBUTE(BWD_FILTER_ALPHA),
                                  ATTRIBUTE(BWD_FILTER_BETA)},
};

bool cudnn_ok(cudnnStatus_t status, const char *what) {
    if (status == CUDNN_STATUS_SUCCESS)
        return true;
    char detail[1024] = "";
    cudnnGetLastErrorString(detail, sizeof detail);
    return bench_fail("%s: %s %s", what, cudnnGetErrorString(status), detail);
}

static bool grow(plan_source *source, descriptor **list, size_t count) {
    descriptor *grown = realloc((void *)*list, count * sizeof *grown);
    if (grown)
        *list = grown;
    return source->ok = grown || bench_fail("out of memory");
}

static descriptor create(plan_source *source, cudnnBackendDescriptorType_t type) {
    descriptor made = NULL;
    source->ok = source->ok && grow(source, &source->owned, source->owned_count + 1) &&
                 cudnn_ok(cudnnBackendCreateDescriptor(type, &made), "cudnnBackendCreateDescriptor");
    if (source->ok)
        source->owned[source->owned_count++] = made;
    return made;
}

static void set(plan_source *source, descriptor desc, cudnnBackendAttributeName_t name,
                cudnnBackendAttributeType_t type, int64_t count, const void *values, const char *what) {
    source->ok = source->ok && cudnn_ok(cudnnBackendSetAttribute(desc, name, type, count, values), what);
}

/* Gives the attribute's number of elements, which may be more than there was room for. */
static int64_t get(plan_source *source, descriptor desc, cudnnBackendAttributeName_t name,
                   cudnnBackendAttributeType_t type, int64_t room, void *values, const char *what) {
    int64_t count = 0;
    source->ok = source->ok && cudnn_ok(cudnnBackendGetAttribute(desc, name, type, room, &count, values), what);
    return source->ok ? count : 0;
}

static descriptor finalize(plan_source *source, descriptor desc, const char *what) {
    source->ok = source->ok && cudnn_ok(cudnnBackendFinalize(desc), what);
    return desc;
}

/* Axes are listed as N, C, H, W in any layout. cuDNN infers the groups from the filter's and the input's channels. */
static descriptor make_tensor(plan_source *source, const workload *work, int tensor, axis_order order) {
    static const cudnnDataType_t types[] = {[SNN_F32] = CUDNN_DATA_FLOAT,
                                            [SNN_F16] = CUDNN_DATA_HALF,
                                            [SNN_BF16] = CUDNN_DATA_BFLOAT16,
                                            [SNN_F64] = CUDNN_DATA_DOUBLE};
    const extent size = work->operands[tensor].sizes, step = extent_strides(size, order);
    const int64_t sizes[] = {size.n, size.c, size.h, size.w}, strides[] = {step.n, step.c, step.h, step.w};
    const int64_t alignment = 32;
    descriptor desc = create(source, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    SET(desc, TENSOR_DATA_TYPE, DATA_TYPE, 1, &types[work->mode->type]);
    SET(desc, TENSOR_DIMENSIONS, INT64, 4, sizes);
    SET(desc, TENSOR_STRIDES, INT64, 4, strides);
    SET(desc, TENSOR_UNIQUE_ID, INT64, 1, &tensor_ids[tensor]);
    SET(desc, TENSOR_BYTE_ALIGNMENT, INT64, 1, &alignment);
    return finalize(source, desc, "finalizing a tensor");
}

static descriptor make_window(plan_source *source, const network_layer *layer, bool wide) {
    const int64_t axes = 2, pads[] = {layer->pad, layer->pad}, strides[] = {layer->stride, layer->stride};
    const int64_t dilations[] = {1, 1};
    const cudnnDataType_t type = wide ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
    const cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
    descriptor desc = create(source, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
    SET(desc, CONVOLUTION_COMP_TYPE, DATA_TYPE, 1, &type);
    SET(desc, CONVOLUTION_CONV_MODE, CONVOLUTION_MODE, 1, &mode);
    SET(desc, CONVOLUTION_SPATIAL_DIMS, INT64, 1, &axes);
    SET(desc, CONVOLUTION_PRE_PADDINGS, INT64, axes, pads);
    SET(desc, CONVOLUTION_POST_PADDINGS, INT64, axes, pads);
    SET(desc, CONVOLUTION_DILATIONS, INT64, axes, dilations);
    SET(desc, CONVOLUTION_FILTER_STRIDES, INT64, axes, strides);
    return finalize(source, desc, "finalizing the convolution");
}

static descriptor make_graph(plan_source *source, const workload *work, axis_order order) {
    static const float single_factors[] = {1, 0};
    static const double double_factors[] = {1, 0};
    const struct operation_names *names = &operations[work->kind];
    const bool wide = work->mode->type == SNN_F64;
    descriptor tensors[SIDE_TENSORS], window = make_window(source, &work->layer, wide);
    for (int i = 0; i < SIDE_TENSORS; i++)
        tensors[i] = make_tensor(source, work, i, order);

    descriptor operation = create(source, names->type);
    for (int i = 0; i < SIDE_TENSORS; i++)
        set(source, operation, names->tensors[i], CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, (const void *)&tensors[i],
            "setting a tensor");
    set(source, operation, names->window, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, (const void *)&window,
        "setting the convolution");
    for (int i = 0; i < 2; i++)
        set(source, operation, i ? names->beta : names->alpha, wide ? CUDNN_TYPE_DOUBLE : CUDNN_TYPE_FLOAT, 1,
            wide ? (const void *)&double_factors[i] : &single_factors[i], "setting alpha and beta");
    finalize(source, operation, "finalizing the operation");

    descriptor graph = create(source, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
    SET(graph, OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR, 1, &operation);
    SET(graph, OPERATIONGRAPH_HANDLE, HANDLE, 1, &source->handle);
    return finalize(source, graph, "finalizing the graph");
}

static void add_configs(plan_source *source, descriptor graph, cudnnBackendHeurMode_t mode) {
    descriptor heuristics = create(source, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    SET(heuristics, ENGINEHEUR_OPERATION_GRAPH, BACKEND_DESCRIPTOR, 1, &graph);
    SET(heuristics, ENGINEHEUR_MODE, HEUR_MODE, 1, &mode);
    finalize(source, heuristics, "finalizing the heuristics");

    const int64_t room = GET(heuristics, ENGINEHEUR_RESULTS, BACKEND_DESCRIPTOR, 0, NULL);
    if (room <= 0 || !grow(source, &source->configs, source->config_count + (size_t)room))
        return;
    /* cuDNN fills descriptors that the caller has created. */
    descriptor *added = source->configs + source->config_count;
    for (int64_t i = 0; i < room; i++)
        added[i] = create(source, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    const int64_t count = GET(heuristics, ENGINEHEUR_RESULTS, BACKEND_DESCRIPTOR, room, added);
    source->config_count += (size_t)(count < room ? count : room);
}

bool plans_list(plan_source *source, cudnnHandle_t handle, const workload *work, axis_order order) {
    const bool tensor_cores = work->mode->type != SNN_F32 || work->mode->math == SNN_MATH_TF32;
    *source = (plan_source){.handle = handle, .tensor_cores = tensor_cores, .ok = true};
    descriptor graph = make_graph(source, work, order);
    if (!source->ok)
        return false;
    add_configs(source, graph, CUDNN_HEUR_MODE_INSTANT);
    if (!source->ok)
        return false;
    /* The fallbacks only lengthen the list, so a graph that has none is no failure. */
    add_configs(source, graph, CUDNN_HEUR_MODE_FALLBACK);
    return source->config_count > 0 || bench_fail("cuDNN offers no engine");
}

/* The graph API has no switch for tf32: the engines that use it carry a note. The other modes exclude no engine
 * here, and leave it to the check of its output. */
static bool is_precise(plan_source *source, descriptor engine) {
    cudnnBackendNumericalNote_t notes[CUDNN_NUMERICAL_NOTE_TYPE_COUNT] = {0};
    const int64_t room = CUDNN_NUMERICAL_NOTE_TYPE_COUNT;
    const int64_t count = GET(engine, ENGINE_NUMERICAL_NOTE, NUMERICAL_NOTE, room, notes);
    for (int64_t i = 0; i < count && i < room; i++)
        if (!source->tensor_cores &&
            (notes[i] == CUDNN_NUMERICAL_NOTE_TENSOR_CORE || notes[i] == CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS))
            return bench_fail("the engine rounds its inputs");
    return source->ok;
}

bool plans_build(plan_source *source, size_t config, execution_plan *result) {
    source->ok = true;
    descriptor engine = create(source, CUDNN_BACKEND_ENGINE_DESCRIPTOR);
    GET(source->configs[config], ENGINECFG_ENGINE, BACKEND_DESCRIPTOR, 1, &engine);
    if (!is_precise(source, engine))
        return false;
    GET(engine, ENGINE_GLOBAL_INDEX, INT64, 1, &result->engine);

    result->plan = create(source, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    SET(result->plan, EXECUTION_PLAN_ENGINE_CONFIG, BACKEND_DESCRIPTOR, 1, &source->configs[config]);
    SET(result->plan, EXECUTION_PLAN_HANDLE, HANDLE, 1, &source->handle);
    finalize(source, result->plan, "finalizing a plan");
    GET(result->plan, EXECUTION_PLAN_WORKSPACE_SIZE, INT64, 1, &result->workspace_size);
    return source->ok;
}

bool plans_bind(plan_source *source, void *const tensors[SIDE_TENSORS], void *workspace, descriptor *pack) {
    source->ok = true;
    *pack = create(source, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    SET(*pack, VARIANT_PACK_DATA_POINTERS, VOID_PTR, SIDE_TENSORS, tensors);
    SET(*pack, VARIANT_PACK_UNIQUE_IDS, INT64, SIDE_TENSORS, tensor_ids);
    SET(*pack, VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &workspace);
    finalize(source, *pack, "finalizing a variant pack");
    return source->ok;
}

void plans_release(plan_source *source) {
    while (source->owned_count)
        cudnnBackendDestroyDescriptor(source->owned[--source->owned_count]);
    free((void *)source->owned);
    free((void *)source->configs);
}
