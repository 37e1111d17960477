#include "profile.h"

#include "cli/cli.h"
#include "compile.h"

#include <string.h>

enum { WIDEST_COLUMN = 48, DEVICE_TRACK = 1, HOST_TRACK = 2 };

static int widen(int width, const char *text) {
    const int length = (int)strnlen(text, WIDEST_COLUMN);
    return length > width ? length : width;
}

void profile_print(const profile *run) {
    const size_t count = count_steps(run->net);
    int names = widen(0, "total"), kinds = widen(0, "nodes");
    double total = 0;
    snn_op_info plan;
    for (size_t i = 0; i < count; i++) {
        const snn_net_step step = step_at(run->net, i, &plan);
        names = widen(names, step.name);
        kinds = widen(kinds, step.kinds);
        total += run->timings[i].seconds;
    }
    printf("\n%-*s  %-*s %10s %6s  algorithm\n", names, "step", kinds, "nodes", "ms", "share");
    for (size_t i = 0; i < count; i++) {
        const snn_net_step step = step_at(run->net, i, &plan);
        const double seconds = run->timings[i].seconds;
        printf("%-*s  %-*s %10.4f %5.1f%%  %s%s%s%s\n", names, step.name, kinds, step.kinds, 1e3 * seconds,
               total > 0 ? 100 * seconds / total : 0, snn_algorithm_name(plan.algorithm), *plan.description ? ": " : "",
               plan.description, step.refusal ? " (on host)" : "");
    }
    snn_net_info info = SNN_NET_INFO_INIT;
    snn_net_get_info(run->net, &info);
    printf("%-*s  %-*s %10.4f  in %zu step%s on %s, with %.1f MB of inner tensors\n", names, "total", kinds, "",
           1e3 * total, count, count == 1 ? "" : "s", run->device, (double)info.tensor_bytes / 1e6);
}

static void name_track(FILE *file, int track, const char *name) {
    fprintf(file, "{\"name\": \"thread_name\", \"ph\": \"M\", \"pid\": 1, \"tid\": %d, \"args\": {", track);
    cli_json_text(file, "name", name);
    fprintf(file, "\"sort_index\": %d}}", track);
}

bool profile_write_trace(FILE *file, const void *subject) {
    const profile *run = subject;
    fputs("{\"traceEvents\": [\n", file);
    name_track(file, DEVICE_TRACK, run->device);
    bool hosted = false;
    for (size_t i = 0; i < count_steps(run->net); i++) {
        snn_op_info plan;
        const snn_net_step step = step_at(run->net, i, &plan);
        const snn_net_timing *timing = &run->timings[i];
        hosted = hosted || step.refusal;
        /* Both ends are cut to whole nanoseconds, since a viewer drops an event that overlaps the one before. */
        const int64_t start = (int64_t)(1e9 * timing->start), end = (int64_t)(1e9 * (timing->start + timing->seconds));
        fputs(",\n{", file);
        cli_json_text(file, "name", step.name);
        cli_json_text(file, "cat", step.kinds);
        fprintf(file, "\"ph\": \"X\", \"pid\": 1, \"tid\": %d, \"ts\": %.3f, \"dur\": %.3f, \"args\": {",
                step.refusal ? HOST_TRACK : DEVICE_TRACK, (double)start / 1e3, (double)(end - start) / 1e3);
        cli_json_text(file, "algorithm", snn_algorithm_name(plan.algorithm));
        cli_json_text(file, "configuration", plan.description);
        fprintf(file, "\"workspace_bytes\": %.0f}}", (double)plan.workspace_size);
    }
    if (hosted) {
        fputs(",\n", file);
        name_track(file, HOST_TRACK, "host");
    }
    return fputs("\n]}\n", file) >= 0;
}
