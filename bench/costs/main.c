/* snn-costs: the command line. */
#include "cli/cli.h"
#include "costs.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

static const char help[] =
    "Usage: snn-costs WHAT [NETWORK [BATCH [MODE]]] [OPTION]...\n"
    "Measures what a network's convolutions cost apart from their arithmetic. The last line is the figure.\n"
    "NETWORK is " NETWORK_NAMES ". The defaults are resnet50 1 f32.\n\n"
    "  launch     The host's time for a warm run, over that of its bare OpenCL launches\n"
    "  start      The time to create and first run every convolution, with a warm disk cache\n"
    "  scaling    The time at ten times the batch, over the time at the batch\n"
    "  workspace  Each layer's workspace, beside its tensors and an im2col matrix\n\n"
    "  --device DEVICE  auto (the default), gpu, cpu, or one from 'snn devices'\n"
    "  --pass PASS      forward (the default); input or filter, for that gradient\n"
    "  --tune           Tune each layer first, and use stored results\n"
    "  --help           Show this text\n";

bool subject_open(const subject *asked, runner *run) {
    if (!runner_open(run, asked->selector, asked->tune))
        return false;
    printf("%s%s, batch %ld, %s, %s, on %s: %s\n\n", asked->net->name, pass_title(asked->kind), asked->batch,
           asked->mode->name, asked->tune ? "tuned" : "untuned", run->device_info.selector, run->device_info.name);
    return true;
}

bool subject_plan(const subject *asked, const runner *run, const workload *work, snn_op **op) {
    const snn_op_options options = {.flags = asked->tune ? SNN_OP_TUNE : 0};
    return bench_ok(workload_plan(work, run->device, options, op)) || bench_fail("%s: %s", work->shape, bench_error());
}

static measurement *measurement_named(const char *name) {
    static const struct {
        const char *name;
        measurement *measure;
    } all[] = {{"launch", measure_launch},
               {"start", measure_start},
               {"scaling", measure_scaling},
               {"workspace", measure_workspace}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (strcmp(all[i].name, name) == 0)
            return all[i].measure;
    return NULL;
}

static int measure(subject asked, int count, char **operands) {
    measurement *chosen = count >= 1 && count <= 4 ? measurement_named(operands[0]) : NULL;
    if (!chosen)
        return cli_wrong_usage("expected launch, start, scaling or workspace, and then at most NETWORK BATCH MODE");
    asked.net = network_find(count > 1 ? operands[1] : "resnet50");
    if (!asked.net)
        return cli_wrong_usage("expected " NETWORK_NAMES ", not '%s'", operands[1]);
    if (!cli_parse_count("BATCH", count > 2 ? operands[2] : "1", BENCH_MAX_BATCH, &asked.batch))
        return CLI_USAGE;
    asked.mode = precision_find(count > 3 ? operands[3] : "f32");
    if (!asked.mode)
        return cli_wrong_usage("%s", bench_error());
    runner run = {0};
    const int status = chosen(&asked, &run) ? CLI_DONE : cli_fail("%s", bench_error());
    runner_close(&run);
    return status;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"pass", required_argument, NULL, 'p'},
                                            {"tune", no_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    cli_start(argv, "snn-costs");
    setvbuf(stdout, NULL, _IOLBF, 0);
    subject asked = {.selector = "auto", .kind = WORKLOAD_CONV};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return cli_finish(CLI_DONE);
        }
        if (option == '?')
            return cli_suggest_help();
        if (option == 'p' && !pass_find(optarg, &asked.kind))
            return cli_wrong_usage("%s", bench_error());
        asked.selector = option == 'd' ? optarg : asked.selector;
        asked.tune = asked.tune || option == 't';
    }
    return cli_finish(measure(asked, argc - optind, argv + optind));
}
