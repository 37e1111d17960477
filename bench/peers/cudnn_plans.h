/* The execution plans that cuDNN 9's graph API offers for one convolution, or one of its gradients. */
#ifndef SNN_BENCH_CUDNN_PLANS_H
#define SNN_BENCH_CUDNN_PLANS_H

#include "side.h"

#include <cudnn.h>

typedef cudnnBackendDescriptor_t descriptor;

/* Start from zeros. A descriptor refers to those that it was made from, so all live until plans_release(). */
typedef struct plan_source {
    cudnnHandle_t handle;
    bool tensor_cores; /* Whether the mode permits tensor cores, which round f32. */
    bool ok;           /* False from a failed call on; the calls that follow it do nothing. */
    descriptor *owned, *configs;
    size_t owned_count, config_count;
} plan_source;

typedef struct execution_plan {
    descriptor plan;
    int64_t engine, workspace_size;
} execution_plan;

/* Whether a call succeeded. If not, keeps cuDNN's message. */
bool cudnn_ok(cudnnStatus_t status, const char *what);

/* Lists the engine configurations: the heuristics' in their order, then the fallbacks. */
bool plans_list(plan_source *source, cudnnHandle_t handle, const workload *work, axis_order order);

/* Builds one configuration. Fails if it rounds inputs that the mode keeps whole, or cuDNN refuses it. */
bool plans_build(plan_source *source, size_t config, execution_plan *result);

/* Makes the variant pack that gives a plan its device memory. */
bool plans_bind(plan_source *source, void *const tensors[SIDE_TENSORS], void *workspace, descriptor *pack);

void plans_release(plan_source *source);

#endif
