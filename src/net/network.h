/* A network has three parts. The compiled model holds the weights, and is shared by a network and its clones. It keeps
 * a schedule for each recent set of input shapes. The network itself is the state of a run. */
#ifndef SNNI_NET_NETWORK_H
#define SNNI_NET_NETWORK_H

#include <pthread.h>

#include "net/graph/graph.h"

/* Where a run finds one argument of an operator. */
typedef struct binding {
    snn_arg_role role;
    block_kind kind;
    union {
        size_t buffer; /* The input, the output or the arena. */
        snn_buffer *constant;
    };
    uint64_t offset;

    /* For a step on `host`: the bytes that the argument spans, and where the host's copy of them starts. */
    uint64_t span_start, span_size, mirror_start;
    bool written, has_gaps;
} binding;

/* One allocation, in which its texts follow the bindings. */
typedef struct launch {
    snn_op *op;
    const char *name, *kinds, *refusal;
    size_t binding_count;
    binding bindings[];
} launch;

typedef struct net_port {
    snn_tensor tensor;
    uint64_t bytes; /* That a run touches. */
} net_port;

/* What a run does for one set of input shapes. Only its first two fields ever change. */
typedef struct schedule {
    struct schedule *older;
    size_t users; /* The networks that have these shapes now. */
    content_key key;
    snn_net_input *settled; /* The inputs that it was made for. */
    resource_list resources;

    net_port *inputs, *outputs;
    launch **launches;
    int64_t *arena_sizes;
    size_t launch_count, arena_count;
    snn_range *ranges; /* One for each lowest or highest index that a run must check. */
    size_t range_count;
    bool uses_host;       /* For a step that the device refused. */
    uint64_t mirror_size; /* The most bytes that such a step copies. */
} schedule;

typedef struct compiled_model {
    atomic_long references;
    snn_model *model; /* NULL once the shapes are fixed. */
    size_t input_count, output_count;
    snn_device *device, *host;
    snn_device_info info;
    snn_net_options options;

    pthread_mutex_t lock; /* Guards the rest. */
    snn_queue *queue, *host_queue;
    resource_table resources;
    schedule *newest;
    schedule *first; /* Counts as in use, so that shapes which need no weights, as empty ones, do not free them. */
} compiled_model;

/* The bytes that a run passes for an input or an output. */
typedef struct port_span {
    uint64_t space, start, end;
    size_t index;
    bool written;
} port_span;

struct snn_net {
    atomic_long references;
    compiled_model *compiled;

    pthread_mutex_t lock; /* Guards the rest, and is held while a run is enqueued. */
    schedule *schedule;
    snn_buffer **arenas; /* They only grow, as the next two do. */
    size_t arena_count;
    snn_buffer *extremes;
    void *mirror;
    snn_buffer *mirror_buffer;
    snn_queue *host_queue;
    snn_event *last_run;    /* Its end; the next run on another queue waits for it. */
    const void *last_queue; /* Only compared: a queue that is gone has finished its work. */
    port_span spans[];      /* Room for checking a run. */
};

/* inputs.c */

/* Turns the model's `inputs` from what they have been, or from zeros, into what the caller's `given` make of them. */
snn_status snni_settle_inputs(const snn_model *model, const snn_net_input *given, size_t count, snn_net_input *inputs);

/* Passes on a refusal of the inputs. Its message gains their open axes or, unless `before` is NULL, the changed ones.
 */
snn_status snni_blame_axes(const snn_model *model, const snn_net_input *inputs, const snn_net_input *before,
                           snn_status status);

/* schedules.c. The caller holds the compiled model's lock. */

/* Finds or makes the schedule for the inputs, and counts a user. `current` may be NULL. */
snn_status snni_take_schedule(compiled_model *c, const snn_net_input *given, size_t count, const schedule *current,
                              schedule **result);

/* Counts a user less, unless `s` is NULL, and frees the unused schedules but for the `kept` most recent. */
void snni_return_schedule(compiled_model *c, schedule *s, uint64_t kept);

/* launches.c: finds or creates the graph's operators and their constants. */
snn_status snni_create_launches(graph *g, const compiled_model *c, schedule *s);

/* prebuild.c */

enum { MOST_BUILDERS = 32 };

typedef struct prebuild {
    const graph *g;
    snn_device *device;
    const step **steps;
    size_t count;
    atomic_size_t next;
    pthread_t threads[MOST_BUILDERS];
    int thread_count;
} prebuild;

/* The graph's steps must not change in between. After a failure there is nothing to end. */
snn_status snni_start_prebuild(graph *g, snn_device *device, prebuild *p);
void snni_end_prebuild(prebuild *p);

/* weights.c */

/* Turns a step's constants into what its operator gets: without gaps, and in their storage types. They then have blocks
 * from `blocks`, and no data. */
void snni_pack_constants(const graph *g, step *s, block blocks[OUTPUT]);

static inline bool has_constant_filter(const step *s) {
    return is_product(s) && is_constant(&s->slots[OTHER]);
}

/* The way that constants take to one device. */
typedef struct uploader {
    snn_device *device;
    snn_queue *queue;
    snn_buffer *staging; /* For filters; made at the first use. */
} uploader;

/* These take a step, and what snni_pack_constants() has made of it. */
content_key snni_constant_key(const step *s, const step *packed, slot i, const uploader *to);
snn_status snni_upload_filter(graph *g, const step *s, const step *packed, snn_op *op, uploader *to);
snn_status snni_upload_constant(graph *g, const step *s, const step *packed, slot i, const uploader *to,
                                snn_buffer **buffer);

#endif
