/* cuDNN 9's convolution and its gradients, autotuned. */
#include "cuda_support.h"
#include "cudnn_plans.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PLANS_TIMED = 20, /* The first that run, with any workspace that fits. PyTorch's benchmark mode stops at 10. */
    TUNING_RUNS = 8   /* In the graph that times a plan. */
};

static const axis_order orders[] = {ORDER_NCHW, ORDER_NHWC}; /* As snn_peer.layouts. */

/* A plan with its memory. */
typedef struct candidate {
    execution_plan built;
    void *workspace;
    descriptor pack;
    double seconds;
} candidate;

typedef struct convolution {
    cuda_job job;
    plan_source source;
    candidate best;
} convolution;

static cudnnHandle_t handle;
static const output_check *check; /* Of the layer that is being prepared. */

static bool open_peer(runner *run, char version[BENCH_TEXT_SIZE]) {
    check = &run->check;
    const size_t number = cudnnGetVersion();
    snprintf(version, BENCH_TEXT_SIZE, "%zu.%zu.%zu", number / 10000, number / 100 % 100, number % 100);
    return cuda_open(run) && cudnn_ok(cudnnCreate(&handle), "cudnnCreate") &&
           cudnn_ok(cudnnSetStream(handle, cuda_stream), "cudnnSetStream");
}

static void close_peer(void) {
    if (handle)
        cudnnDestroy(handle);
    cuda_close();
}

static bool execute(const void *context) {
    const candidate *choice = context;
    return cudnn_ok(cudnnBackendExecute(handle, choice->built.plan, choice->pack), "cudnnBackendExecute");
}

static bool time_candidate(candidate *choice, double to_beat) {
    if (!execute(choice) || !cuda_finish())
        return false;
    double start = bench_now();
    if (!execute(choice) || !cuda_finish())
        return false;
    choice->seconds = bench_now() - start;
    /* Some engines take a hundred times the best. The margin covers the cost of launching without a graph. */
    if (choice->seconds > 2 * to_beat + 200e-6)
        return true;

    cudaGraphExec_t replay = NULL;
    bool done = cuda_capture(execute, choice, TUNING_RUNS, &replay);
    choice->seconds = INFINITY;
    for (int i = 0; done && i < 4; i++) {
        start = bench_now();
        done = CUDA(cudaGraphLaunch, replay, cuda_stream) && cuda_finish();
        choice->seconds = fmin(choice->seconds, (bench_now() - start) / TUNING_RUNS);
    }
    cuda_destroy_graph(replay);
    return done;
}

/* Engines that sum in 16 bits, or run Winograd on rounded factors, meet the mode's bound on some layers only. */
static bool is_right(convolution *conv, const candidate *choice) {
    const workload *work = conv->job.work;
    const size_t bytes = operand_bytes(&work->operands[RESULT]);
    void *output = malloc(bytes);
    axis_order order = ORDER_NHWC;
    const bool right = (output || bench_fail("out of memory")) &&
                       CUDA(cudaMemsetAsync, conv->job.tensors[RESULT], 0xff, bytes, cuda_stream) && execute(choice) &&
                       cuda_job_fetch(conv, output, bytes, &order) &&
                       check_whole(check, output, order, work->mode->winograd_tolerance);
    free(output);
    return right;
}

static bool try_config(convolution *conv, size_t config) {
    candidate next = {0};
    const bool timed =
        plans_build(&conv->source, config, &next.built) &&
        (next.built.workspace_size == 0 || CUDA(cudaMalloc, &next.workspace, (size_t)next.built.workspace_size)) &&
        plans_bind(&conv->source, conv->job.tensors, next.workspace, &next.pack) &&
        time_candidate(&next, conv->best.seconds);
    const bool faster = timed && next.seconds < conv->best.seconds, wins = faster && is_right(conv, &next);
    cudaFree(wins ? conv->best.workspace : next.workspace);
    if (wins)
        conv->best = next;
    return faster ? wins : timed;
}

static bool tune(convolution *conv, char plan[BENCH_TEXT_SIZE]) {
    const double start = bench_now();
    int timed = 0;
    conv->best.seconds = INFINITY;
    for (size_t config = 0; config < conv->source.config_count && timed < PLANS_TIMED; config++)
        timed += try_config(conv, config);
    snprintf(plan, BENCH_TEXT_SIZE, "engine %d, %.0f MB of workspace, best of %d in %.2f s",
             (int)conv->best.built.engine, (double)conv->best.built.workspace_size / 1e6, timed, bench_now() - start);
    return timed || bench_fail("none of %zu engines ran; the last: %s", conv->source.config_count, bench_error());
}

static readiness prepare(void *state, const workload *work, size_t layout, char plan[BENCH_TEXT_SIZE]) {
    convolution *conv = state;
    const bool done = cuda_job_load(&conv->job, work, orders[layout]) &&
                      plans_list(&conv->source, handle, work, orders[layout]) && tune(conv, plan) &&
                      cuda_job_start(&conv->job, execute, &conv->best);
    return done ? SIDE_READY : SIDE_FAILED;
}

static void release(void *state) {
    convolution *conv = state;
    cuda_job_release(&conv->job);
    plans_release(&conv->source);
    cudaFree(conv->best.workspace);
}

const side snn_peer = {{"NCHW", "NHWC"}, sizeof(convolution), open_peer,     close_peer, prepare,
                       release,          cuda_job_repeat,     cuda_job_fetch};
