/* Version 1 of the signatures, frozen: users have xclbins that took hours to build. If a test here fails, do not change
 * the test. Give the change a new version, and keep the host able to drive this one.
 *
 * Nothing here comes from kernels/hls. The kernels are held to these lists and meanings, the host to the kernels by the
 * rest of the suite, and each of its launches to version 1's limits by tools/emulator/contract.c.
 *
 * Version 2 of winograd is held to the same, and winograd.c tests what it adds. */
#include <math.h>

#include "fpga/fixture.h"

#define LAYER_POINTERS "*input_words *filter_words *bias_words *residual_words *output_words *output_floats "
#define IMAGE(t) t "_offset " t "_group " t "_column " t "_channel " t "_batch " t "_row "
#define TILES                                                                                                       \
    "steps groups features tile_features batch rows_outputs columns_outputs rows_tile columns_tile " IMAGE("input") \
        IMAGE("output")
#define WEIGHTS "filter_offset filter_group filter_panel filter_feature has_bias bias_offset bias_group bias_channel "
#define BLEND "has_residual ~alpha ~beta activation ~activation_alpha ~activation_beta "
#define LAYER LAYER_POINTERS TILES IMAGE("residual") WEIGHTS "filter_row filter_column " BLEND
#define PADDING "rows_inputs columns_inputs rows_pad columns_pad "
#define WINDOW                                                                                                  \
    PADDING "rows_taps columns_taps rows_tile_taps columns_tile_taps rows_stride columns_stride rows_dilation " \
            "columns_dilation "
#define DEPTH "channels tile_channels filter_channel "
#define COPY "*input_words *output_words *output_floats " TILES "turned "
#define POOL                                                  \
    "*input_words *output_words *output_floats " TILES WINDOW \
    "average rows_counted_from columns_counted_from rows_counted_to columns_counted_to "
#define MAP                                                                                                          \
    "*input_words *other_words *residual_words *output_words *output_floats " TILES IMAGE("other") IMAGE("residual") \
        BLEND "formula "

/* Values that the cases share. All tensors lie in one buffer, with a different step for each axis. */
#define TENSORS                                                                                                       \
    " input_offset=4001 input_batch=700 input_group=310 input_row=-61 input_column=11 input_channel=1"                \
    " other_offset=5003 other_batch=500 other_group=200 other_row=43 other_column=0 other_channel=2"                  \
    " filter_offset=6005 filter_group=900 filter_panel=400 filter_row=-130 filter_column=41 filter_channel=4"         \
    " filter_feature=1 has_bias=1 bias_offset=3 bias_group=20 bias_channel=2 has_residual=1 residual_offset=1002"     \
    " residual_batch=800 residual_group=350 residual_row=70 residual_column=13 residual_channel=1 output_offset=9007" \
    " output_batch=1500 output_group=600 output_row=100 output_column=-12 output_channel=1 alpha=0.5 beta=-2"         \
    " activation_alpha=0.25 activation_beta=0.75 batch=2 groups=2 features=7 tile_features=4 channels=10"             \
    " tile_channels=8 rows_outputs=3 rows_tile=2 rows_inputs=4 rows_pad=1 columns_outputs=5 columns_tile=4"           \
    " columns_inputs=6 columns_pad=2 rows_taps=3 rows_tile_taps=2 rows_stride=2 rows_dilation=1 columns_taps=2"       \
    " columns_tile_taps=2 columns_stride=1 columns_dilation=3 rows_counted_from=-1 rows_counted_to=4"                 \
    " columns_counted_from=0 columns_counted_to=7"
#define PLAIN_WINDOW " rows_stride=1 columns_dilation=1 "
#define ONE_TAP PLAIN_WINDOW "rows_taps=1 columns_taps=1 rows_pad=0 columns_pad=0 "
#define NO_BLEND " has_bias=0 has_residual=0 alpha=1 "

typedef struct frozen {
    const char *role;
    const char *arguments; /* '*' marks a pointer, and '~' a float */
    const char *values; /* the first for a name counts, and others are 0; with those that the kernel takes as given */
} frozen;

static const frozen kernels[] = {
    {"conv", LAYER WINDOW DEPTH, " steps=128 activation=2" TENSORS},
    {"winograd", LAYER PADDING DEPTH, " steps=64 activation=3 columns_taps=3" PLAIN_WINDOW TENSORS},
    {"depthwise", LAYER WINDOW, " steps=64 activation=1 channels=1" TENSORS},
    {"matmul",
     LAYER_POINTERS "steps groups features tile_features columns_outputs columns_tile input_offset input_group "
                    "input_column input_channel output_offset output_group output_column output_channel "
                    "residual_offset residual_group residual_column residual_channel " WEIGHTS BLEND DEPTH,
     " steps=16 batch=1 rows_outputs=1" ONE_TAP TENSORS},
    {"pool", POOL, " steps=64 average=1 channels=1" NO_BLEND TENSORS},
    {"pool", POOL, " steps=64 average=0 channels=1" NO_BLEND TENSORS},
    {"map", MAP, " steps=32 formula=1 has_bias=0 channels=1" ONE_TAP TENSORS},
    {"map", MAP, " steps=32 formula=8 has_bias=0 channels=1" ONE_TAP TENSORS},
    {"map", MAP, " steps=32 formula=9 has_bias=0 channels=1" ONE_TAP TENSORS},
    {"copy", COPY, " steps=32 turned=1 channels=1" NO_BLEND ONE_TAP TENSORS},
    {"copy", COPY, " steps=32 turned=0 channels=1" NO_BLEND ONE_TAP TENSORS},
};

enum { FLOATS = 12288 };

static const frozen *first_of(const char *role) {
    const frozen *k = kernels;
    while (strcmp(k->role, role) != 0)
        k++;
    return k;
}

static double real(const frozen *k, const char *name) {
    char key[64];
    snprintf(key, sizeof key, " %s=", name);
    const char *found = strstr(k->values, key);
    return found ? strtod(found + strlen(key), NULL) : 0;
}

static int part(const frozen *k, const char *whole, const char *field) {
    char name[48];
    snprintf(name, sizeof name, "%s_%s", whole, field);
    return (int)real(k, name);
}

typedef struct position {
    int batch, group, row, column, channel;
} position;

static int address(const frozen *k, const char *t, position p) {
    const bool flat = strcmp(t, "bias") == 0;
    return part(k, t, "offset") + p.group * part(k, t, "group") + p.channel * part(k, t, "channel") +
           (flat ? 0 : p.batch * part(k, t, "batch") + p.row * part(k, t, "row") + p.column * part(k, t, "column"));
}

static int tap_input(const frozen *k, const char *axis, int output, int tap) {
    return output * part(k, axis, "stride") + tap * part(k, axis, "dilation") - part(k, axis, "pad");
}

static bool is_counted(const frozen *k, const char *axis, int input) {
    return input >= part(k, axis, "counted_from") && input < part(k, axis, "counted_to");
}

static double window_sum(const frozen *k, const float *memory, position p) {
    const int columns = part(k, "columns", "taps"), width = (int)real(k, "tile_features");
    double sum = 0, counted = 0, largest = -INFINITY;
    for (int tap = 0; tap < part(k, "rows", "taps") * columns; tap++) {
        position in = {p.batch, p.group, tap_input(k, "rows", p.row, tap / columns),
                       tap_input(k, "columns", p.column, tap % columns), 0};
        counted += is_counted(k, "rows", in.row) && is_counted(k, "columns", in.column);
        if (in.row < 0 || in.row >= part(k, "rows", "inputs") || in.column < 0 ||
            in.column >= part(k, "columns", "inputs"))
            continue;
        for (int c = 0; c < real(k, "channels"); c++) {
            in.channel = strstr(k->arguments, DEPTH) ? c : p.channel;
            const int weight = address(k, "filter", (position){0, p.group, tap / columns, tap % columns, c}) +
                               p.channel / width * part(k, "filter", "panel") +
                               p.channel % width * part(k, "filter", "feature");
            sum += memory[address(k, "input", in)] * (strstr(k->arguments, "*filter") ? memory[weight] : 1);
            largest = fmax(largest, memory[address(k, "input", in)]);
        }
    }
    return strcmp(k->role, "pool") != 0 ? sum : real(k, "average") ? sum / counted : largest;
}

static double expected(const frozen *k, const float *memory, position p) {
    /* The other formulas, and the activations, have the public API's numbers, which are frozen too. */
    enum { SUBTRACT = 1, ZERO = 8 };
    const int formula = (int)real(k, "formula");
    const double other = formula == SUBTRACT ? memory[address(k, "other", p)] : 0;
    const double x = real(k, "alpha") * (formula == ZERO ? 0 : window_sum(k, memory, p) - other) +
                     real(k, "has_bias") * memory[address(k, "bias", p)] +
                     real(k, "has_residual") * real(k, "beta") * memory[address(k, "residual", p)];
    const double activations[] = {x, fmax(x, 0), fmin(fmax(x, 0.25), 0.75), x < 0 ? 0.25 * x : x};
    return activations[(int)real(k, "activation")];
}

static cl_kernel ready_kernel(const frozen *k, int version, cl_program program, cl_mem buffer) {
    char list[2048] = "", name[48], type[48];
    snprintf(name, sizeof name, "snn_%s_v%d_8_1024_512_256", k->role, version);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    CHECK(kernel);
    cl_uint count;
    WORKS(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint i = 0; i < count; i++) {
        WORKS(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
        WORKS(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
        const bool pointer = strchr(type, '*'), whole = strcmp(type, "int") == 0;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s ", pointer ? "*" : whole ? "" : "~", name);
        WORKS(pointer ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffer)
              : whole ? clSetKernelArg(kernel, i, 4, &(cl_int){(cl_int)real(k, name)})
                      : clSetKernelArg(kernel, i, 4, &(float){(float)real(k, name)}));
    }
    assert_string_equal(list, k->arguments);
    return kernel;
}

static const char *image_with(int version) {
    return version == 1 ? "version1" : "zynq";
}

static void check_version(const frozen *k, int version) {
    static float before[FLOATS], after[FLOATS];
    rng r = {1};
    for (size_t i = 0; i < FLOATS; i++)
        before[i] = (float)random_signed(&r);
    const bare_card card = open_bare_card();
    cl_program program = load_image(&card, built_image(image_with(version)), NULL);
    cl_mem buffer = new_buffer(&card, sizeof before, before);
    cl_kernel kernel = ready_kernel(k, version, program, buffer);
    WORKS(clEnqueueTask(card.queue, kernel, NO_WAIT));
    WORKS(clEnqueueReadBuffer(card.queue, buffer, CL_TRUE, 0, sizeof after, after, NO_WAIT));

    const int rows = part(k, "rows", "outputs");
    for (int i = 0; i < real(k, "batch") * 2 * rows * 5 * 7; i++) {
        const position p = {i / 70 / rows, i / 35 % 2, i / 70 % rows, i / 7 % 5, i % 7};
        const int at = address(k, "output", p);
        if (!(fabs(after[at] - expected(k, before, p)) < 1e-5))
            FAIL("output %d is %g, not %g", i, after[at], expected(k, before, p));
        after[at] = before[at];
    }
    assert_memory_equal(before, after, sizeof before);
    WORKS(clReleaseMemObject(buffer) | clReleaseKernel(kernel) | clReleaseProgram(program));
    close_bare_card(&card);
}

static void check_kernel(const void *data) {
    check_version(data, 1);
}

BEFORE_MAIN add_kernels(void) {
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        add_test(check_kernel, &kernels[i], ISOLATED, "version1/%s.%zu", kernels[i].role, i);
}

TEST(version_2_of_winograd_has_the_same_arguments_and_meaning) {
    check_version(first_of("winograd"), 2);
}

static void check_breaches(int version) {
    static const char *const breaches[][2] = {
        {"conv", " steps=127"},
        {"conv", " steps=128 activation=20"},
        {"conv", " steps=64 rows_tile=200"},
        {"conv", " steps=128 rows_stride=200"},
        {"conv", " steps=64 tile_channels=200 tile_features=32 features=33"},
        {"winograd", " steps=64 columns_tile=3"},
        {"map", " steps=32 formula=10"},
    };
    const bare_card card = open_bare_card();
    cl_program program = load_image(&card, built_image(image_with(version)), NULL);
    cl_mem buffer = new_buffer(&card, 4, NULL);
    for (size_t i = 0; i < COUNT_OF(breaches); i++) {
        const frozen *sound = first_of(breaches[i][0]);
        if (version == 2 && strcmp(sound->role, "winograd") != 0)
            continue;
        char values[2048];
        snprintf(values, sizeof values, "%s%s", breaches[i][1], sound->values);
        cl_kernel kernel = ready_kernel(&(frozen){sound->role, sound->arguments, values}, version, program, buffer);
        GIVES(clEnqueueTask(card.queue, kernel, NO_WAIT), CL_INVALID_KERNEL_ARGS);
        WORKS(clReleaseKernel(kernel));
    }
    WORKS(clReleaseMemObject(buffer) | clReleaseProgram(program));
    close_bare_card(&card);
}

TEST(the_emulator_refuses_what_version_1_does_not_allow) {
    check_breaches(1);
    check_breaches(2);
}

/* The host's tiles for a 3x3 window, against the rooms that the Zynq profile's name states. */
TEST(tiles_fit_the_rooms) {
    static const snn_algorithm algorithms[] = {SNN_ALGORITHM_TILED, SNN_ALGORITHM_WINOGRAD_2X2,
                                               SNN_ALGORITHM_DEPTHWISE};
    snn_device *device;
    OK(open_image(built_image("zynq"), &device));
    rng r = {settings.seed};
    for (int n = 0; n < 300; n++) {
        const bool winograd = n % 3 == 1, apart = n % 3 == 2;
        const int64_t side = between(&r, 3, 300), depth = between(&r, 1, 1000), width = between(&r, 1, 1000);
        test_case c = apart ? depthwise_case(F32(1, side, side, depth), F32(3, 3, depth, 1))
                            : conv_case(F32(1, side, side, depth), F32(3, 3, depth, width));
        c.params.conv.options.algorithm = algorithms[n % 3];
        snn_op *op;
        snn_op_info info = SNN_OP_INFO_INIT;
        OK(c.type->create(device, &c, &op));
        OK(snn_op_get_info(op, &info));
        int rows, columns, features, channels;
        // NOLINTNEXTLINE(cert-err34-c)
        CHECK(sscanf(info.description, "%*s kernel, %dx%dx%d by %d", &rows, &columns, &features, &channels) == 4);
        const int across = (features + 7) / 8, deep = (channels + 7) / 8, pixels = rows * columns;
        CHECK(pixels * across <= 512 && (rows + 2) * (columns + 2) * (apart ? across : deep) <= 1024);
        CHECK((winograd ? 16 : 9) * deep * across <= 256);
        CHECK(!winograd || (rows % 2 + columns % 2 == 0 && 2 * pixels * deep <= 1024 && 2 * pixels * across <= 512));
        snn_op_release(op);
    }
    snn_device_release(device);
}
