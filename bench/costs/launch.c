/* The host's time for a warm run, beside that of the same launches made straight through OpenCL.
 *
 * Every OpenCL object starts with a pointer to its driver's table of calls (cl_khr_icd). Lending the queue a table of
 * our own for one run shows which kernels snn launches, and launches none. */
#include "costs.h"

#include <CL/cl_icd.h>
#include <snn/opencl.h>

#include <math.h>
#include <stdio.h>

/* A burst is short enough that no driver's queue fills up and makes the host wait. */
enum { MOST_LAUNCHES = 64, BURST_RUNS = 32, ROUNDS = 41 };

typedef struct launch {
    cl_kernel kernel;
    size_t global_size, group_size;
} launch;

static launch launches[MOST_LAUNCHES];
static size_t launch_count;

static cl_int CL_API_CALL note_launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                                      const size_t *global_size, const size_t *group_size, cl_uint waits,
                                      const cl_event *wait, cl_event *event) {
    (void)queue, (void)wait;
    if (rank != 1 || offset || !group_size || waits || event)
        return CL_INVALID_OPERATION;
    launches[launch_count++ % MOST_LAUNCHES] = (launch){kernel, *global_size, *group_size};
    return CL_SUCCESS;
}

typedef enum way {
    BARE,
    SAME_BUFFERS,
    OTHER_BUFFERS, /* Each run has another input and output than the one before. */
    NO_DRIVER,     /* As SAME_BUFFERS, with launches that do nothing. */
    WAYS
} way;

typedef struct stand {
    const runner *run;
    cl_command_queue queue;
    snn_arg args[2][MAX_OPERANDS];
    size_t arg_count;
} stand;

static bool time_burst(const stand *s, way how, int runs, double *seconds) {
    cl_icd_dispatch **table = (cl_icd_dispatch **)s->queue, *real = *table, lent = *real;
    lent.clEnqueueNDRangeKernel = note_launch;
    if (how == NO_DRIVER)
        *table = &lent;
    bool done = true;
    const double start = bench_now();
    for (int i = 0; done && i < runs; i++) {
        for (const launch *l = launches; how == BARE && done && l < launches + launch_count; l++)
            done = real->clEnqueueNDRangeKernel(s->queue, l->kernel, 1, NULL, &l->global_size, &l->group_size, 0, NULL,
                                                NULL) == CL_SUCCESS ||
                   bench_fail("a bare launch failed");
        if (how == NO_DRIVER)
            launch_count = 0;
        if (how != BARE)
            done = bench_ok(snn_op_run(s->run->op, s->run->queue, s->args[how == OTHER_BUFFERS && i % 2 == 0],
                                       s->arg_count, NULL, 0, NULL));
    }
    *seconds = (bench_now() - start) / runs;
    *table = real;
    return bench_ok(snn_queue_finish(s->run->queue)) && done;
}

/* The least of each way's bursts, since nothing but noise tells one burst from another. */
static bool time_ways(const stand *s, double least[WAYS]) {
    double seconds = 0, start = bench_now();
    if (!time_burst(s, NO_DRIVER, 1, &seconds))
        return false;
    if (launch_count == 0 || launch_count > MOST_LAUNCHES)
        return bench_fail("cannot replay %zu launches", launch_count);
    for (int round = 0; round < ROUNDS && (round < 3 || bench_now() < start + 0.5); round++)
        for (way how = BARE; how < WAYS; how++) {
            if (!time_burst(s, how, BURST_RUNS, &seconds))
                return false;
            least[how] = round ? fmin(least[how], seconds) : seconds;
        }
    return true;
}

static bool time_layer(const subject *asked, runner *run, const workload *work, double least[WAYS]) {
    stand s = {.run = run};
    snn_op *op = NULL;
    if (!bench_ok(snn_opencl_get_queue(run->queue, &s.queue)) || !subject_plan(asked, run, work, &op) ||
        !runner_load(run, work, op))
        return false;
    s.arg_count = runner_arguments(run, s.args[0]);
    runner_arguments(run, s.args[1]);
    snn_buffer *output = NULL, *input = NULL;
    bool done = bench_ok(snn_buffer_create(run->device, snn_buffer_size(run->buffers[RESULT]), &output)) &&
                runner_upload(run, &work->operands[FIRST], work->operands[FIRST].order, &input);
    s.args[1][RESULT].buffer = output;
    s.args[1][FIRST].buffer = input;
    double seconds = 0;
    /* The output that is checked is that of bare launches, so they do all that a run does. */
    done = done && time_ways(&s, least) && runner_poison(run, run->buffers[RESULT]) &&
           time_burst(&s, BARE, 1, &seconds) && runner_check(run);
    snn_buffer_release(output);
    snn_buffer_release(input);
    runner_unload(run);
    return done;
}

bool measure_launch(const subject *asked, runner *run) {
    if (!subject_open(asked, run))
        return false;
    printf("Microseconds of the host's time. The last three columns are what a run adds to its bare launches.\n"
           "%-26s %8s %8s %13s %14s %12s\n",
           "layer", "launches", "bare", "same buffers", "other buffers", "snn's code");
    double sums[WAYS] = {0};
    for (size_t i = 0; i < asked->net->layer_count; i++) {
        const workload work = workload_of_layer(asked->kind, asked->mode, &asked->net->layers[i], asked->batch);
        double t[WAYS] = {0};
        if (!time_layer(asked, run, &work, t))
            return false;
        printf("%-26s %8zu %8.2f %13.2f %14.2f %12.2f\n", work.shape, launch_count, 1e6 * t[BARE],
               1e6 * (t[SAME_BUFFERS] - t[BARE]), 1e6 * (t[OTHER_BUFFERS] - t[BARE]), 1e6 * t[NO_DRIVER]);
        for (way how = BARE; how < WAYS; how++)
            sums[how] += 1e6 * t[how] / (double)asked->net->layer_count;
    }
    printf("\nmean overhead %.2f us with the same buffers, %.2f with others, %.2f in snn's code\n",
           sums[SAME_BUFFERS] - sums[BARE], sums[OTHER_BUFFERS] - sums[BARE], sums[NO_DRIVER]);
    return true;
}
