/* Extreme numbers and NULL, for the calls of snn/net.h. Most of the judging is the sanitizers'. */
#include "support/extremes.h"

#include "net/graphs.h"

enum { ROUNDS = 3000 };

static rng r;

#define MAYBE(pointer) (one_in(&r, 16) ? NULL : (pointer))
#define MOSTLY(sound) (one_in(&r, 8) ? (uint64_t)extreme(&r) : (uint64_t)(sound))

static bool taken(snn_status status) {
    if (status > SNN_ERROR_OUT_OF_MEMORY || (status && !*snn_last_error()))
        FAIL("%s: %s", snn_status_name(status), snn_last_error());
    snn_set_last_error(NULL);
    return status == SNN_OK;
}

/* A zeroed struct with room for any struct_size that may be read. */
static void *sized(size_t size) {
    static uint64_t room[LARGEST_STRUCT / 8];
    memset(room, 0, sizeof room);
    room[0] = MOSTLY(size + (one_in(&r, 8) ? 8 : 0));
    return room;
}

#define SIZED(type) ((type *)sized(sizeof(type)))

static void try_network(snn_net *net) {
    snn_tensor tensor;
    taken(snn_net_get_input(MAYBE(net), (size_t)MOSTLY(0), MAYBE(&tensor)));
    taken(snn_net_get_output(MAYBE(net), (size_t)MOSTLY(0), MAYBE(&tensor)));
    taken(snn_net_get_info(MAYBE(net), MAYBE(SIZED(snn_net_info))));
    taken(snn_net_get_step(MAYBE(net), (size_t)MOSTLY(0), MAYBE(SIZED(snn_net_step))));
    snn_net_arg args[] = {{.offset = MOSTLY(0)}, {.offset = MOSTLY(0)}};
    for (int i = 0; i < 2; i++)
        OK(snn_buffer_create(test_device(), 1024, &args[i].buffer));
    snn_net_timing timings[8];
    taken(snn_net_run(MAYBE(net), MAYBE(test_queue()), MAYBE(&args[0]), (size_t)MOSTLY(1), MAYBE(&args[1]),
                      (size_t)MOSTLY(1), NO_EVENTS));
    taken(snn_net_profile(MAYBE(net), MAYBE(&args[0]), (size_t)MOSTLY(1), MAYBE(&args[1]), (size_t)MOSTLY(1),
                          MAYBE(timings), (size_t)MOSTLY(net_info(net).step_count)));
    for (int i = 0; i < 2; i++)
        snn_buffer_release(args[i].buffer);
}

/* Sizes that would really be allocated, and are not small, are left out. */
static int64_t side(int64_t sound) {
    const int64_t size = (int64_t)MOSTLY(sound);
    return size > 2 && size < INT64_C(1) << 52 ? sound : size;
}

TEST_WITH(ON_HOST, every_call_answers_with_a_status) {
    r.state = settings.seed;
    const pb file = MODEL(IN("x", "n,4,h,w"), conv_node("x", "c", 4, 4, 3), NODE("Flatten", "c", "f"),
                          NODE("Softmax", "f", "y"), OUT("y"));
    const pb stored = onnx_tensor(ONNX_FLOAT, "2", raw_data(ELEMENTS(float, 1, 2)));
    int compiled = 0;
    for (int round = 0; round < ROUNDS; round++) {
        snn_tensor tensor;
        float values[2];
        taken(snn_onnx_tensor_parse(MAYBE(stored.bytes), stored.size, MAYBE(&tensor), MAYBE(values), MOSTLY(8)));
        snn_model *model = NULL;
        const snn_status loaded = snn_model_load(MAYBE(""), MAYBE(SIZED(snn_model_options)), MAYBE(&model));
        CHECK(loaded == SNN_ERROR_FILE || !taken(loaded));
        if (!taken(snn_model_parse(MAYBE(file.bytes), file.size, MAYBE(SIZED(snn_model_options)), MAYBE(&model))))
            continue;
        taken(snn_model_get_input(MAYBE(model), (size_t)MOSTLY(0), MAYBE(SIZED(snn_model_port))));
        taken(snn_model_get_output(MAYBE(model), (size_t)MOSTLY(0), MAYBE(SIZED(snn_model_port))));

        const snn_net_input input = {.tensor =
                                         snn_tensor_4d((snn_type)MOSTLY(SNN_F32), side(1), side(4), side(3), side(3))};
        snn_net_options *options = SIZED(snn_net_options);
        options->inputs = MAYBE(&input);
        options->input_count = (size_t)MOSTLY(1);
        options->storage = (snn_type)MOSTLY(0);
        options->math = (snn_math)MOSTLY(0);
        options->flags = MOSTLY(0);
        options->op_flags = MOSTLY(0) & ~SNN_OP_TUNE;
        options->tune_milliseconds = MOSTLY(0);
        snn_net *net = NULL;
        CHECK(taken(snn_net_compile(MAYBE(model), MAYBE(test_device()), MAYBE(options), MAYBE(&net))) == (net != NULL));
        snn_model_release(model);
        if (net)
            try_network(net);
        compiled += net != NULL;
        snn_net_release(net);
    }
    CHECK(compiled > ROUNDS / 20);
}
