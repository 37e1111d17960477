/* From a model to steps with their places in memory, in the order that the passes run. */
#ifndef SNNI_NET_PASSES_H
#define SNNI_NET_PASSES_H

#include "net/graph/graph.h"

/* Settles the inputs, adds each node's steps, and copies the results to the outputs. */
snn_status snni_translate(graph *g);

/* Replaces the several steps that spell one activation. */
snn_status snni_find_activations(graph *g);

/* Moves padding, scaling, sums and activations into the steps that can do them on the way. */
snn_status snni_fuse(graph *g);

/* Has steps write straight to where a copy would take their results. */
void snni_elide_copies(graph *g);

/* Places the inner blocks in as few buffers as the device allows, and gives the bytes of each. */
snn_status snni_plan_memory(graph *g, int64_t **arenas, size_t *arena_count);

/* survey.c: what the passes share. */

/* Removes the steps that are dead or whose results nothing reads, and counts the uses of each block. */
void snni_survey(graph *g);

/* The step whose only output is the view's whole block; else NULL. */
step *snni_writer(graph *g, const view *v);

/* Whether a view holds each element of its block once. */
bool snni_is_whole(const view *v);

/* Sets a step's `kinds` to "first+second". */
snn_status snni_join_kinds(graph *g, step *s, const char *first, const char *second);

#endif
