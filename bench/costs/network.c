/* What a whole network costs: starting it, a larger batch, and workspace. */
#include "cli/cli.h"
#include "costs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPERATORS = 256, BATCH_FACTOR = 10, ROUNDS = 7 };

static workload workload_at(const subject *asked, size_t index, long batch) {
    return workload_of_layer(asked->kind, asked->mode, &asked->net->layers[index], batch);
}

/* One buffer of zeros for each argument, which is large enough for every layer. */
static bool make_buffers(const subject *asked, runner *run) {
    static const uint16_t zero = 0;
    for (int tensor = RESULT; tensor <= SECOND; tensor++) {
        uint64_t most = 0;
        for (size_t i = 0; i < asked->net->layer_count; i++) {
            const workload work = workload_at(asked, i, asked->batch);
            most = operand_bytes(&work.operands[tensor]) > most ? operand_bytes(&work.operands[tensor]) : most;
        }
        if (!bench_ok(snn_buffer_create(run->device, most, &run->buffers[tensor])) ||
            !bench_ok(snn_queue_fill(run->queue, run->buffers[tensor], 0, &zero, sizeof zero, most, NULL, 0, NULL)))
            return false;
    }
    return true;
}

static bool start_layer(const subject *asked, runner *run, const workload *work, snn_op **op, double *creating) {
    const double start = bench_now();
    if (!subject_plan(asked, run, work, op))
        return false;
    *creating += bench_now() - start;
    snn_arg args[SECOND + 1];
    for (int i = RESULT; i <= SECOND; i++)
        args[i] = snn_arg_at(work->operands[i].role, run->buffers[i], 0);
    const bool packs = workload_packs_filter(work);
    return (!packs || bench_ok(snn_op_set_constant(*op, run->queue, &args[SECOND], NULL, 0, NULL))) &&
           bench_ok(snn_op_run(*op, run->queue, args, packs ? SECOND : SECOND + 1, NULL, 0, NULL));
}

/* Each occurrence of a layer is an operator of its own, as in a real network. */
static bool start_network(const subject *asked, runner *run, bool shown) {
    const double launched = bench_now();
    if (!(shown ? subject_open(asked, run) : runner_open(run, asked->selector, asked->tune)))
        return false;
    snn_op *ops[MOST_OPERATORS] = {0};
    size_t count = 0;
    double creating = 0;
    const double opened = bench_now();
    bool done = make_buffers(asked, run);
    for (size_t i = 0; done && i < asked->net->layer_count; i++) {
        const workload work = workload_at(asked, i, asked->batch);
        for (int copy = 0; done && copy < work.layer.count && count < MOST_OPERATORS; copy++)
            done = start_layer(asked, run, &work, &ops[count++], &creating);
    }
    done = bench_ok(snn_queue_finish(run->queue)) && done;
    const double total = bench_now() - opened;
    if (done && shown)
        printf("opening the device, not counted   %7.3f s\ncreating %3zu operators            %7.3f s\n"
               "buffers, packing and first runs   %7.3f s\n\nstart %.3f s\n",
               opened - launched, count, creating, total - creating, total);
    while (count)
        snn_op_release(ops[--count]);
    return done;
}

/* Another process fills the caches, so that this one has nothing in memory. */
bool measure_start(const subject *asked, runner *run) {
    const pid_t child = fork();
    if (child == 0) {
        const int status = start_network(asked, run, false) ? CLI_DONE : cli_fail("%s", bench_error());
        runner_close(run);
        exit(status);
    }
    int ended = 0;
    if (child < 0 || waitpid(child, &ended, 0) != child || ended != 0)
        return bench_fail("the process that fills the cache failed");
    return start_network(asked, run, true);
}

/* The least of several rounds of back-to-back runs. */
static bool time_layer(const subject *asked, runner *run, size_t index, long batch, double *least) {
    const workload work = workload_at(asked, index, batch);
    snn_op *op = NULL;
    bool done = subject_plan(asked, run, &work, &op) && runner_load(run, &work, op);
    *least = INFINITY;
    for (int64_t round = 0, runs = 1; done && round < ROUNDS; round++) {
        const double start = bench_now();
        done = runner_repeat(run, runs);
        *least = fmin(*least, (bench_now() - start) / (double)runs);
        runs = (int64_t)ceil(0.005 / *least);
    }
    done = done && runner_check(run);
    runner_unload(run);
    return done;
}

bool measure_scaling(const subject *asked, runner *run) {
    if (!subject_open(asked, run))
        return false;
    printf("%-26s %5s %12s %12s %7s\n", "layer", "count", "us", "10x batch", "factor");
    double small_sum = 0, large_sum = 0, worst = 0;
    for (size_t i = 0; i < asked->net->layer_count; i++) {
        const workload work = workload_at(asked, i, asked->batch);
        double small = 0, large = 0;
        if (!time_layer(asked, run, i, asked->batch, &small) ||
            !time_layer(asked, run, i, BATCH_FACTOR * asked->batch, &large))
            return false;
        printf("%-26s %5d %12.1f %12.1f %7.2f\n", work.shape, work.layer.count, 1e6 * small, 1e6 * large,
               large / small);
        small_sum += work.layer.count * small;
        large_sum += work.layer.count * large;
        worst = fmax(worst, large / small);
    }
    printf("%-32s %12.1f %12.1f\n\nfactor %.2f for the network, at most %.2f for a layer\n", "total", 1e6 * small_sum,
           1e6 * large_sum, large_sum / small_sum, worst);
    return true;
}

bool measure_workspace(const subject *asked, runner *run) {
    if (!subject_open(asked, run))
        return false;
    printf("%-26s %12s %12s %12s  %s\n", "layer", "workspace MB", "tensors MB", "im2col MB", "plan");
    double largest = 0, largest_im2col = 0;
    for (size_t i = 0; i < asked->net->layer_count; i++) {
        const workload work = workload_at(asked, i, asked->batch);
        const network_layer *layer = &work.layer;
        snn_op *op = NULL;
        snn_op_info info = SNN_OP_INFO_INIT;
        const bool done = subject_plan(asked, run, &work, &op) && bench_ok(snn_op_get_info(op, &info));
        double tensors = 0;
        for (int tensor = RESULT; tensor <= SECOND; tensor++)
            tensors += (double)operand_bytes(&work.operands[tensor]) / 1e6;
        /* Each output channel of a group multiplies and adds every element of that group's matrix. */
        const double im2col =
            work.flops / 2 / layer->features * layer->groups * (double)snn_type_size(asked->mode->type) / 1e6;
        if (done)
            printf("%-26s %12.2f %12.2f %12.2f  %s: %s\n", work.shape, (double)info.workspace_size / 1e6, tensors,
                   im2col, snn_algorithm_name(info.algorithm), info.description);
        snn_op_release(op);
        if (!done)
            return false;
        largest = fmax(largest, (double)info.workspace_size / 1e6);
        largest_im2col = fmax(largest_im2col, im2col);
    }
    printf("\nlargest workspace %.2f MB, where im2col would need %.2f\n", largest, largest_im2col);
    return true;
}
