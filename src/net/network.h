/* A compiled network. */
#ifndef SNNI_NET_NETWORK_H
#define SNNI_NET_NETWORK_H

#include <pthread.h>

#include "net/graph/graph.h"

/* Where a run finds one argument of an operator. */
typedef struct binding {
    snn_arg_role role;
    block_kind kind;
    size_t buffer; /* The input, the output or the arena. */
    uint64_t offset;

    /* For a step on `host`: the bytes that the argument spans, and the host's copy of them. */
    uint64_t span_start, span_size;
    bool written, has_gaps;
    void *mirror;
    snn_buffer *mirror_buffer;
} binding;

typedef struct launch {
    snn_op *op;
    char *name, *kinds, *refusal;
    binding bindings[SLOT_COUNT];
    size_t binding_count;
} launch;

typedef struct net_port {
    snn_tensor tensor;
    uint64_t bytes; /* That a run touches. */
} net_port;

struct snn_net {
    atomic_size_t references;
    snn_device *device;
    net_port *inputs, *outputs;
    launch *launches;
    snn_buffer **arenas;
    size_t input_count, output_count, launch_count, arena_count;
    snn_queue *host_queue; /* If any step runs there. */
    snn_buffer *extremes;  /* If a run must check indices: their lowest and highest, each with one of the ranges. */
    snn_range *ranges;
    size_t range_count;

    pthread_mutex_t lock;   /* Held while a run is enqueued. */
    snn_event *last_run;    /* Its end; the next run on another queue waits for it. */
    const void *last_queue; /* Only compared: a queue that is gone has finished its work. */
};

/* Creates the graph's operators, and hands them their constants. */
snn_status snni_create_launches(graph *g, snn_net *net);

/* weights.c. A step's constants as its operator gets them: without gaps, and in their storage types. They have blocks
 * from `blocks`, and no data. */
step snni_with_packed_constants(const graph *g, const step *s, block blocks[OUTPUT]);

/* The way that constants take to one device. Its buffer is made at the first use. */
typedef struct staging {
    snn_device *device;
    snn_queue *queue;
    snn_buffer *buffer;
} staging;

/* Gives an operator the constants of `s`, in the form that they have in `packed`. */
snn_status snni_set_constants(graph *g, const step *s, const step *packed, snn_op *op, staging *through);

#endif
