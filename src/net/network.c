/* Compiling, describing and releasing a network. */
#include "net/network.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/passes/passes.h"

static snn_status read_options(const snn_model *model, const snn_net_options *theirs, snn_net_options *options) {
    *options = (snn_net_options)SNN_NET_OPTIONS_INIT;
    if (theirs)
        TRY(READ_STRUCT(options, user_data, theirs, "options"));
    if (options->input_count > model->input_count)
        return INVALID("options.input_count is %zu, but the model has %zu inputs", options->input_count,
                       model->input_count);
    if (options->input_count)
        REQUIRE(options->inputs);
    if (options->storage != SNN_TYPE_NONE && options->storage != SNN_F16 && options->storage != SNN_BF16)
        return INVALID("options.storage is %d, but must be none, f16 or bf16", (int)options->storage);
    if ((unsigned)options->math > SNN_MATH_TF32)
        return INVALID("options.math is %d, which is not a math mode", (int)options->math);
    if (options->flags & ~(SNN_NET_NHWC_INPUTS | SNN_NET_NHWC_OUTPUTS))
        return INVALID("options.flags is 0x%" PRIx64 ", which has unknown bits", options->flags);
    if (options->op_flags & ~(SNN_OP_TUNE | SNN_OP_IGNORE_TUNING))
        return INVALID("options.op_flags is 0x%" PRIx64 ", but may have only SNN_OP_TUNE and SNN_OP_IGNORE_TUNING",
                       options->op_flags);
    if (options->tune_milliseconds && !(options->op_flags & SNN_OP_TUNE))
        return INVALID("options.tune_milliseconds is %" PRIu64 ", which needs the flag SNN_OP_TUNE",
                       options->tune_milliseconds);
    return SNN_OK;
}

static snn_status open_host(graph *g, snn_device *device) {
    if (strcmp(g->device.backend, "host") == 0) {
        snn_device_retain(device);
        g->host = device;
    } else {
        snn_device_options untuned = SNN_DEVICE_OPTIONS_INIT;
        untuned.tuning_dir = "";
        TRY(snn_device_open("host", &untuned, &g->host));
    }
    return snn_queue_create(g->host, NULL, &g->host_queue);
}

static snn_status describe_ports(const view *views, size_t count, bool nhwc, net_port **ports) {
    *ports = calloc(count + 1, sizeof **ports);
    if (!*ports)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < count; i++) {
        const bool compiled_in = views[i].block->kind == BLOCK_CONSTANT;
        const view v = nhwc && views[i].rank == 4 && !compiled_in ? snni_permute(views[i], 4, (const int[]){0, 2, 3, 1})
                                                                  : views[i];
        (*ports)[i] = (net_port){snn_tensor_nd(v.type, (uint32_t)v.rank, v.sizes, NULL),
                                 compiled_in ? 0 : (uint64_t)bytes_of(v.block)};
    }
    return SNN_OK;
}

static snn_status create_arenas(graph *g, snn_net *net) {
    int64_t *sizes, total = 0;
    size_t count;
    TRY(snni_plan_memory(g, &sizes, &count));
    for (size_t i = 0; i < count; i++)
        total += sizes[i];
    if ((uint64_t)total > g->device.memory_size)
        return FAIL(SNN_ERROR_OUT_OF_MEMORY, "the inner tensors need %" PRId64 " bytes, and %s has %" PRIu64, total,
                    g->device.name, g->device.memory_size);
    net->arenas = calloc(count + 1, sizeof(snn_buffer *));
    if (!net->arenas)
        return NO_HOST_MEMORY();
    for (; net->arena_count < count; net->arena_count++)
        TRY(snn_buffer_create(net->device, (uint64_t)sizes[net->arena_count], &net->arenas[net->arena_count]));
    return SNN_OK;
}

static snn_status describe_ranges(const graph *g, snn_net *net) {
    if (!g->bounds)
        return SNN_OK;
    size_t count = (size_t)g->extremes.block->elements;
    net->ranges = calloc(count, sizeof *net->ranges);
    if (!net->ranges)
        return NO_HOST_MEMORY();
    net->range_count = count;
    for (const index_bound *bound = g->bounds; bound; bound = bound->earlier) {
        char *name;
        if (asprintf(&name, "node '%s' (%s): an index", bound->name, bound->kind) < 0)
            return NO_HOST_MEMORY();
        net->ranges[--count] = (snn_range){.name = name, .least = bound->least, .most = bound->most};
    }
    return snn_buffer_create(net->device, (uint64_t)bytes_of(g->extremes.block), &net->extremes);
}

static snn_status build(graph *g, snn_net *net) {
    TRY(snn_device_get_info(net->device, &g->device));
    TRY(open_host(g, net->device));
    TRY(snni_translate(g));
    TRY(snni_find_activations(g));
    TRY(snni_find_norms(g));
    TRY(snni_fuse(g));
    snni_keep_precision(g);
    TRY(snni_elide_copies(g));
    TRY(describe_ports(g->inputs, net->input_count, g->options.flags & SNN_NET_NHWC_INPUTS, &net->inputs));
    TRY(describe_ports(g->outputs, net->output_count, g->options.flags & SNN_NET_NHWC_OUTPUTS, &net->outputs));
    TRY(describe_ranges(g, net));
    TRY(create_arenas(g, net));
    return snni_create_launches(g, net);
}

static snn_status compile(const snn_model *model, snn_device *device, const snn_net_options *options, snn_net **net) {
    REQUIRE(net);
    *net = NULL;
    REQUIRE(model);
    REQUIRE(device);
    graph g = {.model = model, .device = SNN_DEVICE_INFO_INIT};
    TRY(read_options(model, options, &g.options));
    snn_net *made = calloc(1, sizeof *made);
    if (!made)
        return NO_HOST_MEMORY();
    atomic_init(&made->references, 1);
    pthread_mutex_init(&made->lock, NULL);
    snn_device_retain(device);
    made->device = device;
    made->input_count = model->input_count;
    made->output_count = model->output_count;

    const snn_status status = build(&g, made);
    snni_free_graph(&g);
    if (status == SNN_OK)
        *net = made;
    else
        snn_net_release(made);
    return status;
}

snn_status snn_net_compile(const snn_model *model, snn_device *device, const snn_net_options *options, snn_net **net) {
    return snni_within(__func__, compile(model, device, options, net));
}

static snn_status check_index(size_t index, size_t count, const char *things) {
    return index < count ? SNN_OK : INVALID("index is %zu, but the network has %zu %s", index, count, things);
}

static snn_status get_port(const snn_net *net, bool output, size_t index, snn_tensor *tensor) {
    REQUIRE(net);
    REQUIRE(tensor);
    TRY(check_index(index, output ? net->output_count : net->input_count, output ? "outputs" : "inputs"));
    *tensor = (output ? net->outputs : net->inputs)[index].tensor;
    return SNN_OK;
}

snn_status snn_net_get_input(const snn_net *net, size_t index, snn_tensor *tensor) {
    return snni_within(__func__, get_port(net, false, index, tensor));
}

snn_status snn_net_get_output(const snn_net *net, size_t index, snn_tensor *tensor) {
    return snni_within(__func__, get_port(net, true, index, tensor));
}

static snn_status get_info(const snn_net *net, snn_net_info *info) {
    REQUIRE(net);
    snn_net_info ours = {sizeof ours, net->launch_count, 0};
    for (size_t i = 0; i < net->arena_count; i++)
        ours.tensor_bytes += snn_buffer_size(net->arenas[i]);
    return WRITE_STRUCT(info, &ours, tensor_bytes, "info");
}

snn_status snn_net_get_info(const snn_net *net, snn_net_info *info) {
    return snni_within(__func__, get_info(net, info));
}

static snn_status get_step(const snn_net *net, size_t index, snn_net_step *theirs) {
    REQUIRE(net);
    TRY(check_index(index, net->launch_count, "steps"));
    const launch *l = &net->launches[index];
    const snn_net_step ours = {sizeof ours, l->name, l->kinds, l->op, l->refusal};
    return WRITE_STRUCT(theirs, &ours, refusal, "step");
}

snn_status snn_net_get_step(const snn_net *net, size_t index, snn_net_step *description) {
    return snni_within(__func__, get_step(net, index, description));
}

void snn_net_retain(snn_net *net) {
    if (net)
        atomic_fetch_add_explicit(&net->references, 1, memory_order_relaxed);
}

static void free_launch(launch *l) {
    for (size_t i = 0; i < l->binding_count; i++) {
        snn_buffer_release(l->bindings[i].mirror_buffer);
        free(l->bindings[i].mirror);
    }
    snn_op_release(l->op);
    free(l->name);
    free(l->kinds);
    free(l->refusal);
}

void snn_net_release(snn_net *net) {
    if (!net || atomic_fetch_sub_explicit(&net->references, 1, memory_order_acq_rel) != 1)
        return;
    for (size_t i = 0; i < net->launch_count; i++)
        free_launch(&net->launches[i]);
    for (size_t i = 0; i < net->arena_count; i++)
        snn_buffer_release(net->arenas[i]);
    for (size_t i = 0; i < net->range_count; i++)
        free((char *)net->ranges[i].name);
    free(net->ranges);
    snn_buffer_release(net->extremes);
    snn_event_release(net->last_run);
    snn_queue_release(net->host_queue);
    snn_device_release(net->device);
    pthread_mutex_destroy(&net->lock);
    free(net->launches);
    free(net->arenas);
    free(net->inputs);
    free(net->outputs);
    free(net);
}
