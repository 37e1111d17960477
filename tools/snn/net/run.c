#include "run.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "compile.h"
#include "profile.h"
#include "report.h"
#include "scores.h"
#include "session.h"

#include <snn/snn.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PROFILED_RUNS = 3, MOST_PROFILED_RUNS = 100 };

/* What is kept of an output's port, since the model goes once it is compiled. */
typedef struct output_port {
    char *name;
    bool is_bool;
} output_port;

typedef struct job {
    const run_request *asked;
    snn_model *model;
    label_list labels;
    input_set inputs;
    output_port *outputs;
    size_t output_count;
    snn_device *device;
    snn_net *net;
    session session;
} job;

static bool keep_outputs(job *j) {
    const size_t count = snn_model_output_count(j->model);
    j->outputs = calloc(count + 1, sizeof *j->outputs);
    for (; j->outputs && j->output_count < count; j->output_count++) {
        snn_model_port port = SNN_MODEL_PORT_INIT;
        snn_model_get_output(j->model, j->output_count, &port);
        j->outputs[j->output_count] = (output_port){strdup(port.name), port.is_bool};
        if (!j->outputs[j->output_count].name)
            break;
    }
    return (j->outputs && j->output_count == count) || !cli_fail("out of memory");
}

static bool labels_suit(const job *j) {
    size_t classes = 0;
    snn_tensor tensor = SNN_TENSOR_INIT;
    for (size_t i = j->output_count; i-- > 0;) {
        snn_net_get_output(j->net, i, &tensor);
        classes = count_classes(&tensor) ? count_classes(&tensor) : classes;
        if (classes == j->labels.count)
            return true;
    }
    if (!classes)
        return !cli_fail("--labels needs an output of scores, as [batch, classes], but the first is %s",
                         describe_tensor(&tensor).text);
    return !cli_fail("%s: it has %zu label%s, one a line, but the model has %zu classes%s", j->asked->labels,
                     j->labels.count, j->labels.count == 1 ? "" : "s", classes,
                     j->labels.count == classes + 1 ? "; is its first line a heading, or a background class?" : "");
}

/* Whatever the user can have got wrong comes before the slow compilation, if it can. */
static bool prepare(job *j) {
    const run_request *asked = j->asked;
    if (!cli_ok(snn_model_load(asked->model, NULL, &j->model)) || !keep_outputs(j) ||
        !inputs_read(j->model, asked->inputs, asked->input_count, &asked->settings, &j->inputs) ||
        (asked->labels && !labels_read(asked->labels, &j->labels)) ||
        !cli_ok(snn_device_open(asked->selector, NULL, &j->device)))
        return false;
    if (asked->folder && !file_make_folder(asked->folder))
        return !cli_fail("%s: cannot write outputs there: %s", asked->folder, strerror(errno));
    const bool compiled = compile_in_view(j->model, j->device, &j->inputs, asked->mode, &j->net);
    snn_model_release(j->model);
    j->model = NULL;
    return compiled && (!asked->labels || labels_suit(j)) &&
           session_open(&j->session, j->device, j->net, &j->inputs, j->output_count);
}

static bool report_output(const job *j, size_t index) {
    array output;
    bool done = session_read(&j->session, index, &output);
    output.is_bool = j->outputs[index].is_bool && output.tensor.type == SNN_U8;
    done = done && report_range(j->outputs[index].name, &output);
    char last_node[NODE_KIND_SIZE] = "";
    if (j->output_count == 1)
        scores_last_node(j->net, last_node);
    const size_t classes = count_classes(&output.tensor);
    if (j->labels.count ? classes == j->labels.count : classes && j->inputs.images && j->output_count == 1)
        done = done && report_classes(&output, last_node, &j->labels, j->inputs.repeated == j->inputs.count);
    done = done && (!j->asked->folder || report_save(j->asked->folder, index, &output));
    free(output.data);
    return done;
}

static bool report_steps(const job *j) {
    const run_request *asked = j->asked;
    const long runs = asked->repeat ? asked->repeat : USUAL_PROFILED_RUNS;
    snn_net_timing *timings = calloc(count_steps(j->net) + 1, sizeof *timings);
    if (!timings)
        return !cli_fail("out of memory");
    snn_device_info info = SNN_DEVICE_INFO_INIT;
    bool done = cli_ok(snn_device_get_info(j->device, &info)) &&
                session_profile(&j->session, runs < MOST_PROFILED_RUNS ? (size_t)runs : MOST_PROFILED_RUNS, timings);
    const profile steps = {j->net, timings, info.name};
    if (done && asked->profile)
        profile_print(&steps);
    if (done && asked->trace && !file_replace(asked->trace, profile_write_trace, &steps))
        done = !cli_fail("%s: cannot write: %s", asked->trace, strerror(errno));
    free(timings);
    return done;
}

bool run_model(const run_request *asked) {
    job j = {.asked = asked};
    bool done = prepare(&j) && session_run(&j.session);
    for (size_t i = 0; done && i < j.output_count; i++)
        done = report_output(&j, i);
    fflush(stdout);
    done = done && (!asked->repeat || session_time(&j.session, (size_t)asked->repeat));
    done = done && (!(asked->profile || asked->trace) || report_steps(&j));

    session_close(&j.session);
    snn_net_release(j.net);
    snn_device_release(j.device);
    for (size_t i = 0; i < j.output_count; i++)
        free(j.outputs[i].name);
    free(j.outputs);
    inputs_free(&j.inputs);
    free(j.labels.names);
    free(j.labels.text);
    snn_model_release(j.model);
    return done;
}
