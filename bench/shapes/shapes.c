/* What changing a network's shapes costs: in time, in kernel builds, and in memory. */
#include <snn/net.h>
#include <snn/snn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MOST_PORTS = 64, MOST_SIZE = 1 << 16 };

typedef struct sweep {
    snn_device *device;
    snn_queue *queue;
    snn_model *model;
    snn_net *net;
    size_t input_count, output_count;
    snn_net_input inputs[MOST_PORTS];
    snn_net_arg args[2 * MOST_PORTS]; /* The inputs and then the outputs, made for the largest shapes. */
} sweep;

static _Atomic(long) builds;

static void count_build(snn_log_level level, const char *message, void *unused) {
    (void)unused;
    builds += strncmp(message, "compiling ", strlen("compiling ")) == 0;
    if (level == SNN_LOG_WARNING)
        cli_note("%s", message);
}

static double resident_megabytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const char *second = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6 : 0;
}

/* An open first axis is the batch, and stays 1. */
static bool set_size(sweep *s, long size) {
    for (size_t i = 0; i < s->input_count; i++) {
        snn_model_port port = SNN_MODEL_PORT_INIT;
        if (!cli_ok(snn_model_get_input(s->model, i, &port)))
            return false;
        for (int axis = 0; axis < port.rank; axis++)
            if (port.sizes[axis] < 0)
                port.sizes[axis] = axis ? size : 1;
        s->inputs[i].tensor = snn_tensor_nd(port.type, (uint32_t)port.rank, port.sizes, NULL);
    }
    return true;
}

static bool make_buffers(sweep *s) {
    for (size_t i = 0; i < s->input_count + s->output_count; i++) {
        snn_tensor tensor;
        uint64_t bytes;
        if (!cli_ok(i < s->input_count ? snn_net_get_input(s->net, i, &tensor)
                                       : snn_net_get_output(s->net, i - s->input_count, &tensor)) ||
            !cli_ok(snn_tensor_bytes(&tensor, &bytes)) ||
            !cli_ok(snn_buffer_create(s->device, bytes, &s->args[i].buffer)) ||
            !cli_ok(snn_queue_fill(s->queue, s->args[i].buffer, 0, "", 1, bytes, NULL, 0, NULL)))
            return false;
    }
    return true;
}

static bool run(const sweep *s) {
    return cli_ok(snn_net_run(s->net, s->queue, s->args, s->input_count, s->args + s->input_count, s->output_count,
                              NULL, 0, NULL)) &&
           cli_ok(snn_queue_finish(s->queue));
}

static bool start(sweep *s, const char *path, long size) {
    if (!cli_ok(snn_device_open(NULL, NULL, &s->device)) || !cli_ok(snn_queue_create(s->device, NULL, &s->queue)) ||
        !cli_ok(snn_model_load(path, NULL, &s->model)))
        return false;
    s->input_count = snn_model_input_count(s->model);
    s->output_count = snn_model_output_count(s->model);
    if (s->input_count > MOST_PORTS || s->output_count > MOST_PORTS) {
        cli_fail("the model has over %d inputs or outputs", MOST_PORTS);
        return false;
    }
    snn_net_options options = SNN_NET_OPTIONS_INIT;
    options.inputs = s->inputs;
    options.input_count = s->input_count;
    const double begun = cli_now();
    if (!set_size(s, size) || !cli_ok(snn_net_compile(s->model, s->device, &options, &s->net)) || !make_buffers(s) ||
        !run(s))
        return false;
    printf("%-24s %9.3f %9s %7ld %9.1f\n", "compile and run largest", 1e3 * (cli_now() - begun), "", (long)builds,
           resident_megabytes());
    return true;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Reshapes to each size, and runs. Only the reshaping is timed. */
static bool measure(sweep *s, const char *title, long first, long last) {
    static double times[MOST_SIZE];
    size_t count = 0;
    builds = 0;
    for (long size = first; size <= last; size++) {
        if (!set_size(s, size))
            return false;
        const double begun = cli_now();
        if (!cli_ok(snn_net_reshape(s->net, s->inputs, s->input_count)))
            return false;
        times[count++] = 1e3 * (cli_now() - begun);
        if (!run(s))
            return false;
    }
    qsort(times, count, sizeof *times, ascending);
    printf("%-24s %9.3f %9.3f %7ld %9.1f\n", title, times[count / 2], times[count - 1], (long)builds,
           resident_megabytes());
    return true;
}

int main(int argc, char **argv) {
    cli_start(argv, "snn-shapes");
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        puts("Usage: snn-shapes MODEL SMALLEST LARGEST\n"
             "Compiles a model with its open sizes at LARGEST, but for a batch of 1. Then reshapes it to every size "
             "from\n"
             "SMALLEST up, twice, and runs each on zeros. SNN_DEVICE chooses the device.");
        return cli_finish(CLI_DONE);
    }
    long smallest, largest;
    if (argc != 4)
        return cli_wrong_usage("expected a model and two sizes");
    if (!cli_parse_count("LARGEST", argv[3], MOST_SIZE, &largest) ||
        !cli_parse_count("SMALLEST", argv[2], largest, &smallest))
        return CLI_USAGE;
    snn_set_log_callback(count_build, NULL);
    printf("%-24s %9s %9s %7s %9s\n", "", "median ms", "worst ms", "builds", "memory MB");
    sweep s = {0};
    const bool done = start(&s, argv[1], largest) && measure(&s, "first sweep", smallest, largest) &&
                      measure(&s, "second sweep", smallest, largest) &&
                      measure(&s, "the last 8 again", largest - smallest < 8 ? smallest : largest - 7, largest);
    for (size_t i = 0; i < 2 * (size_t)MOST_PORTS; i++)
        snn_buffer_release(s.args[i].buffer);
    snn_net_release(s.net);
    snn_model_release(s.model);
    snn_queue_release(s.queue);
    snn_device_release(s.device);
    return cli_finish(done ? CLI_DONE : CLI_FAILED);
}
