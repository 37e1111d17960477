/* `snn tune`: the command line, and the jobs that it stands for. */
#include "cli/cli.h"
#include "commands.h"
#include "layer_list.h"
#include "tune_jobs.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 16, LONGEST_TIME = 1000000 };

static const char help[] =
    "Usage: snn tune LAYERS.csv... [OPTION]...\n"
    "Measures the ways to run each convolution on a device, and stores the results, which programs then use.\n"
    "It can be stopped at any time, and carries on where it left off.\n\n"
    "A list has the columns h, w, c (the input), k (output channels) and r (the window's height), and may have\n"
    "s (its width), stride, pad, dilation, groups, batch and network. The name - is standard input.\n\n"
    "  --device DEVICE    auto (the default), gpu, cpu, or one from 'snn devices'\n"
    "  --batch N,...      Images in a run, in place of the list's own (default 1)\n"
    "  --math MODE,...    f32 (the default), tf32, f16, bf16 or f64\n"
    "  --pass PASS,...    forward (the default); input or filter, for that gradient; or all\n"
    "  --network NAME     Only the rows of this network\n"
    "  --time SECONDS     Start no trial after this long (default: no limit)\n"
    "  --again            Measure again what has a result already\n"
    "  --verbose          Show each algorithm's time and workspace\n"
    "  -h, --help         Show this text\n\n"
    "The results go to SNN_TUNING_DIR, else $XDG_DATA_HOME/snn, else ~/.local/share/snn.\n";

enum { MODE_F32, MODE_TF32, MODE_F16, MODE_BF16, MODE_F64 };
static const char *const mode_names[] = {"f32", "tf32", "f16", "bf16", "f64", NULL};
static const snn_type mode_types[] = {SNN_F32, SNN_F32, SNN_F16, SNN_BF16, SNN_F64};

enum { PASS_FORWARD, PASS_INPUT, PASS_FILTER, PASS_ALL };
static const char *const pass_names[] = {"forward", "input", "filter", "all", NULL};

/* The values of an option that takes a list. */
typedef struct choices {
    long values[MOST_CHOICES];
    size_t count;
} choices;

typedef struct request {
    const char *selector, *network;
    choices batches, modes, passes; /* a batch of 0 is the list's own */
    tune_settings settings;
} request;

/* Reads numbers if `names` is NULL, and else their places among the names. */
static bool parse_choices(const char *option, char *text, const char *const *names, const char *expected,
                          choices *list) {
    list->count = 0;
    for (char *next = text; next; text = next) {
        next = strchr(text, ',');
        if (next)
            *next++ = '\0';
        if (list->count == MOST_CHOICES)
            return !cli_wrong_usage("%s takes at most %d values", option, MOST_CHOICES);
        long *value = &list->values[list->count++];
        if (!names && !cli_parse_count(option, text, 1 << 30, value))
            return false;
        for (long i = 0; names && strcmp(names[ *value = i], text) != 0; i++)
            if (!names[i + 1])
                return !cli_wrong_usage("%s takes %s, not '%s'", option, expected, text);
    }
    return true;
}

static snn_status create_convolution(const tune_job *job, snn_device *device, snn_op_options options, snn_op **op) {
    snn_conv2d_params conv = job->conv;
    snn_gradient_params gradient = SNN_GRADIENT_PARAMS_INIT;
    options.math = conv.options.math;
    options.flags |= job->gradient_of ? 0 : SNN_OP_CONSTANT_FILTER;
    conv.options = gradient.options = options;
    gradient.of = job->gradient_of;
    return job->gradient_of ? snn_conv2d_gradient_create(device, &conv, &gradient, op)
                            : snn_conv2d_create(device, &conv, op);
}

/* The name tells a job from every other, and leaves out what is usual. */
static tune_job job_of(listed_layer layer, long batch, long mode, long pass) {
    static const char *const endings[] = {"", " input gradient", " filter gradient"};
    long *v = layer.values;
    v[LAYER_BATCH] = batch ? batch : v[LAYER_BATCH];
    tune_job job = {.create = create_convolution, .conv = layer_params(&layer, mode_types[mode])};
    job.conv.options.math = mode == MODE_TF32 ? SNN_MATH_TF32 : SNN_MATH_DEFAULT;
    if (pass != PASS_FORWARD)
        job.gradient_of = pass == PASS_INPUT ? SNN_ARG_INPUT : SNN_ARG_FILTER;
    const long dilation = v[LAYER_DILATION] > 1 ? v[LAYER_DILATION] : 0;
    const long groups = v[LAYER_GROUPS] > 1 ? v[LAYER_GROUPS] : 0;
    snprintf(job.name, sizeof job.name, "%ldx%ldx%ldx%ld-%ld k%ldx%ld s%ld p%ld%s%.0ld%s%.0ld %s%s", v[LAYER_BATCH],
             v[LAYER_HEIGHT], v[LAYER_WIDTH], v[LAYER_CHANNELS], v[LAYER_FEATURES], v[LAYER_WINDOW_HEIGHT],
             v[LAYER_WINDOW_WIDTH], v[LAYER_STRIDE], v[LAYER_PAD], dilation ? " d" : "", dilation, groups ? " g" : "",
             groups, mode_names[mode], endings[pass]);
    return job;
}

static size_t list_jobs(const request *asked, const layer_list *list, tune_job *jobs) {
    size_t count = 0;
    for (size_t mode = 0; mode < asked->modes.count; mode++)
        for (size_t batch = 0; batch < asked->batches.count; batch++)
            for (size_t pass = 0; pass < asked->passes.count; pass++)
                for (size_t i = 0; i < list->count; i++) {
                    jobs[count] = job_of(list->layers[i], asked->batches.values[batch], asked->modes.values[mode],
                                         asked->passes.values[pass]);
                    size_t first = 0;
                    while (strcmp(jobs[first].name, jobs[count].name) != 0)
                        first++;
                    count += first == count;
                }
    return count;
}

static int tune_layers(const request *asked, const layer_list *list) {
    tune_job *jobs =
        calloc(list->count, asked->modes.count * asked->batches.count * asked->passes.count * sizeof *jobs);
    if (!jobs)
        return cli_fail("out of memory");
    const size_t count = list_jobs(asked, list, jobs);
    snn_device *device = NULL;
    snn_device_info info = SNN_DEVICE_INFO_INIT;
    int status = CLI_FAILED;
    if (cli_ok(snn_device_open(asked->selector, NULL, &device)) && cli_ok(snn_device_get_info(device, &info))) {
        fprintf(stderr, "Tuning %zu layer%s on %s (%s)\n", count, count == 1 ? "" : "s", info.name, info.selector);
        status = tune_jobs(device, jobs, count, &asked->settings);
    }
    snn_device_release(device);
    free(jobs);
    return status;
}

static bool take_option(request *asked, int option) {
    switch (option) {
    case 'd':
        asked->selector = optarg;
        return true;
    case 'n':
        asked->network = optarg;
        return true;
    case 'a':
        return asked->settings.again = true;
    case 'v':
        return asked->settings.verbose = true;
    case 't':
        return cli_parse_count("--time", optarg, LONGEST_TIME, &asked->settings.seconds);
    case 'b':
        return parse_choices("--batch", optarg, NULL, NULL, &asked->batches);
    case 'm':
        return parse_choices("--math", optarg, mode_names, "f32, tf32, f16, bf16 or f64", &asked->modes);
    case 'p':
        return parse_choices("--pass", optarg, pass_names, "forward, input, filter or all", &asked->passes);
    default:
        return !cli_suggest_help();
    }
}

int command_tune(int argc, char **argv) {
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'},  {"batch", required_argument, NULL, 'b'},
        {"math", required_argument, NULL, 'm'},    {"pass", required_argument, NULL, 'p'},
        {"network", required_argument, NULL, 'n'}, {"time", required_argument, NULL, 't'},
        {"again", no_argument, NULL, 'a'},         {"verbose", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    request asked = {"auto", .batches = {{0}, 1}, .modes = {{MODE_F32}, 1}, .passes = {{PASS_FORWARD}, 1}};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return CLI_DONE;
        }
        if (!take_option(&asked, option))
            return CLI_USAGE;
    }
    for (size_t i = 0; i < asked.passes.count; i++)
        if (asked.passes.values[i] == PASS_ALL)
            asked.passes = (choices){{PASS_FORWARD, PASS_INPUT, PASS_FILTER}, 3};
    if (optind == argc)
        return cli_wrong_usage("expected a list of layers, as a CSV file");

    layer_list list = {0};
    bool read = true;
    while (read && optind < argc)
        read = layer_list_read(&list, argv[optind++], asked.network);
    const int status = read && list.count ? tune_layers(&asked, &list) : CLI_FAILED;
    free(list.layers);
    return status;
}
