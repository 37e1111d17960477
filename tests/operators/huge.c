/* Tensors that reach past 2^31 elements. Each operator must be right, or refuse at create. */
#include <sys/mman.h>

#include "harness/gradient.h"
#include "harness/trial.h"

enum { PIXELS = 9, CHANNELS = 16, IMAGE = PIXELS * CHANNELS, IMAGES = 3 };

/* The last image starts past element 2^31. */
#define IMAGE_STRIDE ((INT64_C(1) << 30) + 64)
#define SPAN (((IMAGES - 1) * IMAGE_STRIDE + 4 * IMAGE) * sizeof(float))

/* Only the pages that hold the images are ever touched, so this takes little memory on a CPU. */
static snn_buffer *sparse_buffer(void **pages) {
    const snn_device_info info = info_of(test_device());
    snn_buffer *buffer = NULL;
    *pages = NULL;
    if (SPAN > info.max_buffer_size || SPAN > SIZE_MAX)
        return NULL;
    if (info.kind != SNN_DEVICE_CPU) {
        OK(snn_buffer_create(test_device(), SPAN, &buffer));
        return buffer;
    }
    *pages = mmap(NULL, (size_t)SPAN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(*pages != MAP_FAILED);
    OK(snn_buffer_wrap(test_device(), *pages, SPAN, &buffer));
    return buffer;
}

static bool has_images(const test_case *c, snn_arg_role role) {
    const bool parameter = role == SNN_ARG_FILTER || role == SNN_ARG_FILTER_GRADIENT || role == SNN_ARG_BIAS_GRADIENT;
    return use_of(c, role) != UNUSED && !parameter;
}

static snn_tensor far_apart(snn_tensor t) {
    for (uint32_t axis = 0; axis < t.rank; axis++)
        t.strides[axis] = axis ? stride_of(&t, axis) : IMAGE_STRIDE;
    t.strided = 1;
    return t;
}

/* Copies each image of a dense argument to its place in the sparse buffer, or back. There they are IMAGE_STRIDE apart,
 * or `spacing` images if that is not 0. */
static void move_images(const trial *t, const storage *dense, const snn_arg *sparse, int64_t spacing, bool back) {
    const uint64_t bytes = (uint64_t)element_count(&dense->tensor) / IMAGES * sizeof(float);
    const uint64_t step = spacing ? (uint64_t)spacing * bytes : IMAGE_STRIDE * sizeof(float);
    for (uint64_t n = 0; n < IMAGES; n++) {
        const uint64_t near = dense->offset + n * bytes, far = sparse->offset + n * step;
        if (back)
            OK(snn_queue_copy(t->queue, dense->buffer, near, sparse->buffer, far, bytes, NO_EVENTS));
        else
            OK(snn_queue_copy(t->queue, sparse->buffer, far, dense->buffer, near, bytes, NO_EVENTS));
    }
}

static int64_t crowd_size(int64_t spacing) {
    return (IMAGES - 1) * spacing + 1;
}

static snn_buffer *zeros_for(const trial *t, const storage *s, int64_t spacing) {
    const uint64_t bytes = (uint64_t)(element_count(&s->tensor) / IMAGES * crowd_size(spacing)) * sizeof(float);
    snn_buffer *buffer;
    OK(snn_buffer_create(t->device, bytes, &buffer));
    OK(snn_queue_fill(t->queue, buffer, 0, &(float){0}, sizeof(float), bytes, NO_EVENTS));
    return buffer;
}

/* The trial of the small case supplies the values. The arguments' images take turns in `buffer`; or, with a `spacing`,
 * lie among zeros in buffers of their own. */
static void run_far_apart(trial *t, snn_op *op, snn_buffer *buffer, int64_t spacing) {
    snn_arg args[ROLE_COUNT];
    const size_t count = list_arguments(t, args);
    for (size_t i = 0; i < count; i++) {
        const storage *s = &t->arguments[args[i].role];
        upload(s, t->queue);
        if (has_images(&t->c, s->role)) {
            args[i] = spacing ? snn_arg_at(s->role, zeros_for(t, s, spacing), 0)
                              : snn_arg_at(s->role, buffer, i * IMAGE * sizeof(float));
            move_images(t, s, &args[i], spacing, false);
        }
    }
    OK(snn_op_run(op, t->queue, args, count, NO_EVENTS));
    const storage *output = &t->arguments[main_output(&t->c)];
    for (size_t i = 0; i < count; i++)
        if (args[i].role == output->role && has_images(&t->c, args[i].role))
            move_images(t, output, &args[i], spacing, true);

    unsigned char *bytes = download(output, t->queue);
    for (size_t i = 0; i < count; i++)
        if (spacing && has_images(&t->c, args[i].role))
            snn_buffer_release(args[i].buffer);
    double *values = gather(output, bytes);
    t->info = (snn_op_info)SNN_OP_INFO_INIT;
    OK(snn_op_get_info(op, &t->info));
    check_output(t, values);
    free(values);
    free(bytes);
}

static void check_far_apart(const test_case *dense, snn_buffer *buffer) {
    trial t = begin_trial(dense);
    test_case c = *dense;
    FOR_EACH_ROLE (role)
        if (has_images(dense, role))
            *tensor_field(&c, role) = far_apart(tensor_of(dense, role));
    for (snn_algorithm algorithm = SNN_ALGORITHM_DIRECT; (int)algorithm <= LAST_ALGORITHM; algorithm++) {
        options_field(&c)->algorithm = algorithm;
        snn_op *op;
        const snn_status status = c.type->create(t.device, &c, &op);
        show_case(&c, op);
        if (status != SNN_OK)
            UNSUPPORTED(status, c.type->name);
        else if (buffer)
            run_far_apart(&t, op, buffer, 0);
        else
            skip_because("the device takes the operator, but has no buffer of 8 GiB to run it on");
        snn_op_release(op);
    }
    end_trial(&t);
}

/* Dense tensors just under an OpenCL device's limit must run, and those just over 2^31 elements may be refused. */
static void check_crowded(const test_case *small, snn_buffer *unused) {
    const int64_t spacings[] = {((INT64_C(1) << 30) - (1 << 16)) / IMAGE, (INT64_C(1) << 30) / IMAGE + 1};
    for (size_t i = 0; i < 2 * COUNT_OF(spacings); i++) {
        test_case c = *small;
        options_field(&c)->math = i % 2 ? SNN_MATH_TF32 : SNN_MATH_DEFAULT;
        trial t = begin_trial(&c);
        /* The other tensors' sizes follow from these. */
        FOR_EACH_ROLE (role)
            if (c.type->fields[role] && (role == SNN_ARG_INPUT || role == SNN_ARG_A || role == SNN_ARG_B))
                tensor_field(&c, role)->sizes[0] = crowd_size(spacings[i / 2]);
        snn_op *op;
        const snn_status status = c.type->create(t.device, &c, &op);
        show_case(&c, op);
        if (status == SNN_OK)
            run_far_apart(&t, op, unused, spacings[i / 2]);
        else if (i / 2)
            UNSUPPORTED(status, c.type->name);
        else
            OK(status);
        snn_op_release(op);
        end_trial(&t);
    }
}

static void check_each_case(void (*check)(const test_case *small, snn_buffer *buffer), snn_buffer *buffer) {
    const snn_tensor input = F32(IMAGES, 3, 3, CHANNELS);
    const snn_activation relu = {.kind = SNN_ACTIVATION_RELU};
    test_case cases[] = {
        conv_case(input, F32(3, 3, CHANNELS, CHANNELS)),
        conv_case(input, F32(1, 1, CHANNELS, CHANNELS)),
        depthwise_case(input, F32(3, 3, CHANNELS, 1)),
        pool_case(input, SNN_POOL_MAX, 3, 3),
        activation_case(input, relu),
        matmul_case(snn_tensor_3d(SNN_F32, IMAGES, 1, CHANNELS), snn_tensor_3d(SNN_F32, IMAGES, CHANNELS, PIXELS)),
    };
    for (size_t i = 0; i < 3; i++)
        cases[i].params.conv.padding = SNN_PADDING_SAME_UPPER;
    cases[3].params.pool.padding = SNN_PADDING_SAME_UPPER;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check(&cases[i], buffer);
        for (snn_arg_role of = SNN_ARG_INPUT; of <= SNN_ARG_BIAS && cases[i].type != &matmul_type; of++) {
            if (of == SNN_ARG_OUTPUT || (of != SNN_ARG_INPUT && i >= 3))
                continue;
            const test_case c = gradient_of(cases[i], of);
            check(&c, buffer);
        }
    }
}

TEST_WITH(ON_HARDWARE, images_more_than_2_31_elements_apart) {
    void *pages;
    snn_buffer *buffer = sparse_buffer(&pages);
    if (!buffer)
        FAILS(snn_buffer_create(test_device(), SPAN, &buffer), SNN_ERROR_OUT_OF_MEMORY, "largest buffer");
    check_each_case(check_far_apart, buffer);
    snn_buffer_release(buffer);
    if (pages)
        munmap(pages, (size_t)SPAN);
}

TEST_WITH(ON_HARDWARE | WHEN_LONG, dense_tensors_of_about_2_31_elements) {
    const snn_device_info info = info_of(test_device());
    if (info.kind != SNN_DEVICE_GPU || info.memory_size < 8 * SPAN)
        skip_because("it needs a GPU with 64 GiB");
    check_each_case(check_crowded, NULL);
}

/* Every element is the same one, so the input takes 4 bytes. */
TEST_WITH(ON_HARDWARE | WHEN_LONG, mean_of_more_than_2_31_elements) {
    const int64_t sizes[] = {1, 2097153, 1024, 1}, strides[] = {0, 0, 0, 0};
    const test_case c = pool_case(snn_tensor_nd(SNN_F32, 4, sizes, strides), SNN_POOL_AVERAGE, 0, 0);
    snn_op *op;
    const snn_status status = c.type->create(test_device(), &c, &op);
    if (status != SNN_OK) {
        UNSUPPORTED(status, "pool2d");
        return;
    }
    float values[32] = {0.5F};
    snn_buffer *buffer;
    OK(snn_buffer_create(test_device(), sizeof values, &buffer));
    OK(snn_queue_write(test_queue(), buffer, 0, values, sizeof values, NO_EVENTS));
    const snn_arg args[] = {snn_arg_at(SNN_ARG_INPUT, buffer, 0), snn_arg_at(SNN_ARG_OUTPUT, buffer, 64)};
    OK(snn_op_run(op, test_queue(), args, COUNT_OF(args), NO_EVENTS));
    OK(snn_queue_read(test_queue(), buffer, 0, values, sizeof values, NO_EVENTS));
    OK(snn_queue_finish(test_queue()));
    assert_float_equal(values[16], 0.5F, 1e-5F);
    snn_buffer_release(buffer);
    snn_op_release(op);
}
