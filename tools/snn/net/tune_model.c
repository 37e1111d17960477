/* A job is the model at one batch size and in one mode, compiled just as `snn run` would compile it. */
#include "tune_model.h"

#include "cli/cli.h"
#include "compile.h"

#include <stdlib.h>
#include <string.h>

typedef struct model_job {
    const snn_model *model;
    const input_set *inputs;
    math_mode mode;
} model_job;

static int on_step(const snn_net_progress *progress, void *data) {
    return !tune_begin_step(data, progress->name, (size_t)progress->done, (size_t)progress->total);
}

/* The library reports a step with nothing to tune just like one that the time did not reach, so the operator's name
 * decides. */
static bool deserves_row(const snn_op_info *plan) {
    return plan->tuning != SNN_TUNING_NONE || strstr(plan->name, "conv2d") || strcmp(plan->name, "matmul") == 0;
}

static snn_status tune_steps(const tune_job *job, snn_device *device, snn_op_options tuning, tune_run *c) {
    const model_job *subject = job->subject;
    snn_net_options options = SNN_NET_OPTIONS_INIT;
    options.op_flags = tuning.flags;
    options.tune_milliseconds = tuning.tune_milliseconds;
    options.progress = on_step;
    options.user_data = c;
    snn_net *net = NULL;
    snn_status status = compile_model(subject->model, device, subject->inputs, subject->mode, options, &net);
    for (size_t i = 0; status == SNN_OK && i < count_steps(net); i++) {
        snn_op_info plan;
        const snn_net_step step = step_at(net, i, &plan);
        char name[JOB_NAME_SIZE]; /* A copy is named after the node that it serves. */
        snprintf(name, sizeof name, "%s%s", step.name, strcmp(step.kinds, "Copy") == 0 ? " (copy)" : "");
        if (deserves_row(&plan))
            status = tune_add_row(c, name, step.op);
    }
    snn_net_release(net);
    return status;
}

static int tune_cases(const tune_request *asked, const char *path, const snn_model *model, const input_set *inputs) {
    const size_t count = asked->modes.count * asked->batches.count;
    const char *slash = strrchr(path, '/');
    tune_job *jobs = calloc(count + 1, sizeof *jobs);
    model_job subjects[MOST_CHOICES * MOST_CHOICES];
    if (!jobs)
        return cli_fail("out of memory");
    for (size_t i = 0; i < count; i++) {
        const input_set *set = &inputs[i % asked->batches.count];
        subjects[i] = (model_job){model, set, (math_mode)asked->modes.values[i / asked->batches.count]};
        jobs[i] = (tune_job){.tune = tune_steps, .subject = &subjects[i]};
        const shape_text shape = set->count ? describe_tensor(&set->arrays->tensor) : (shape_text){"[]"};
        snprintf(jobs[i].name, sizeof jobs[i].name, "%.80s %.60s %s", slash ? slash + 1 : path, strchr(shape.text, '['),
                 mode_names[subjects[i].mode]);
    }
    const int status = tune_jobs(asked, jobs, count, "network");
    free(jobs);
    return status;
}

int tune_model(const tune_request *asked, char *const *paths, size_t count) {
    snn_model *model = NULL;
    input_set inputs[MOST_CHOICES] = {0};
    bool ready = cli_ok(snn_model_load(paths[0], NULL, &model));
    for (size_t i = 0; ready && i < asked->batches.count; i++) {
        const input_settings settings = {asked->batches.values[i], {.width = asked->width, .height = asked->height}};
        ready = count > 1 ? inputs_read(model, paths + 1, count - 1, &settings, &inputs[i])
                          : inputs_assume(model, &settings, &inputs[i]);
    }
    const int status = ready ? tune_cases(asked, paths[0], model, inputs) : CLI_FAILED;
    for (size_t i = 0; i < asked->batches.count; i++)
        inputs_free(&inputs[i]);
    snn_model_release(model);
    return status;
}
