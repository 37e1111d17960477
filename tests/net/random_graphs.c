/* Seeded graphs with branches, shared inputs, views and inner values as outputs. Each is held against itself, computed
 * node by node. */
#include "net/graphs.h"
#include "support/random.h"

enum { MOST_VALUES = 40 };

/* Square images, each named by its number. */
typedef struct draft {
    rng r;
    pb graph;
    int channels[MOST_VALUES], count;
} draft;

static int add_value(draft *d, int channels) {
    d->channels[d->count] = channels;
    return d->count++;
}

/* The rows in reverse order. */
static pb flip(const char *input, const char *output) {
    char inputs[64];
    snprintf(inputs, sizeof inputs, "%s,back,lowest,rows,back", input);
    return NODE("Slice", inputs, output);
}

/* Adds a table's first rows, as many as the image has: a constant that depends on the shapes. */
static pb add_positions(const char *input, const char *output) {
    char inputs[64];
    snprintf(inputs, sizeof inputs, "%s,positions", input);
    return NODE("Add", inputs, output);
}

static pb common_values(void) {
    return JOIN(LIST("back", "-1"), LIST("lowest", "-1000"), LIST("rows", "2"), LIST("zero", "0"),
                WEIGHT("table", "80,1"), NODE("Shape", "0", "sizes"), NODE("Gather", "sizes,rows", "height"),
                NODE("Tanh", "table", "bounded"), NODE("Slice", "bounded,zero,height,zero", "positions"));
}

static void add_random_node(draft *d) {
    const int a = one_in(&d->r, 3) ? (int)between(&d->r, 0, d->count - 1) : d->count - 1, width = d->channels[a];
    const int b = (int)between(&d->r, 0, d->count - 1), features = one_in(&d->r, 6) ? 3 : 4 * (int)between(&d->r, 1, 2);
    char one[16], two[32], made[16], both[32];
    snprintf(one, sizeof one, "%d", a);
    snprintf(two, sizeof two, "%d,%d", a, b);
    snprintf(made, sizeof made, "%d", d->count);
    snprintf(both, sizeof both, "%d,%d", d->count, d->count + 1);
    const int64_t kind = between(&d->r, 0, 14);
    int channels = width;
    pb added;
    if (kind < 3 && width == d->channels[b])
        added = NODE(kind ? "Add" : "Max", two, made);
    else if (kind < 5 && width < 32) {
        added = CONCAT(two, made, 1);
        channels += d->channels[b];
    } else if (kind == 5 && width % 2 == 0) {
        added = onnx_node("Split", one, both, int_attribute("axis", 1));
        add_value(d, channels /= 2);
    } else if (kind == 6)
        added = NODE(one_in(&d->r, 2) ? "Relu" : "Tanh", one, made);
    else if (kind == 7)
        added = batch_norm_node(one, made, width);
    else if (kind == 8)
        added = onnx_node("Transpose", one, made, ints_attribute("perm", "0,1,3,2"));
    else if (kind == 9)
        added = flip(one, made);
    else if (kind == 10)
        added = add_positions(one, made);
    else if (kind == 11)
        added = onnx_node("Softmax", one, made, int_attribute("axis", between(&d->r, 1, 3)));
    else
        added = conv_node(one, made, width, channels = features, one_in(&d->r, 2) ? 1 : 3);
    add_value(d, channels);
    d->graph = JOIN(d->graph, added, one_in(&d->r, 8) ? OUT(made) : NOTHING);
}

static pb random_model(rng *r, const char *sizes) {
    draft d = {.r = {random_bits(r)}, .graph = JOIN(IN("0", sizes), IN("1", sizes), common_values())};
    add_value(&d, 4);
    add_value(&d, 4);
    for (int64_t nodes = between(&d.r, 2, MOST_PORTS - 1); nodes > 0; nodes--)
        add_random_node(&d);
    char last[16];
    snprintf(last, sizeof last, "%d", d.count - 1);
    return MODEL(d.graph, NODE("Identity", last, "y"), OUT("y"));
}

TEST_WITH(ON_HOST, in_each_layout) {
    for (uint64_t i = 0; i < (settings.long_run ? 3000 : 300); i++) {
        set_context("graph %" PRIu64, i);
        snn_net_options options = SNN_NET_OPTIONS_INIT;
        options.flags = i % 4;
        check_graph_with(random_model(&(rng){settings.seed << 32 | i}, "2,4,4,4"), &options, NULL);
    }
}

/* Few shapes are kept, so that some come back after their schedule has gone. */
TEST_WITH(UNRATIONED, as_their_shapes_change) {
    for (uint64_t i = 0; i < (target_is_host() ? 150U : 3U) * (settings.long_run ? 20 : 1); i++) {
        rng r = {settings.seed << 32 | i};
        const pb file = random_model(&r, "batch,4,side,side");
        snn_net *net = NULL;
        for (int turn = 0; turn < 6; turn++) {
            const int64_t batch = between(&r, 0, 3), side = one_in(&r, 6) ? 17 : between(&r, 1, 4);
            set_context("graph %" PRIu64 ", turn %d: batch %" PRId64 ", side %" PRId64, i, turn, batch, side);
            example e = make_example_at(file, i, (const int64_t[SNN_MAX_RANK]){batch, 0, side, side});
            snn_net_options options = SNN_NET_OPTIONS_INIT;
            options.inputs = &(snn_net_input){.tensor = e.inputs[0].tensor};
            options.input_count = 1;
            options.kept_shapes = 1 + i % 3;
            if (net)
                OK(snn_net_reshape(net, options.inputs, 1));
            else
                net = compile(file, &options);
            array outputs[MOST_PORTS];
            run_net(net, e.inputs, e.input_count, outputs, e.output_count);
            check_outputs(&e, outputs, 1e-4);
            free_example(&e);
        }
        snn_net_release(net);
    }
}
