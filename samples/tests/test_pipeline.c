/* The image pipeline's numbers, on the device that SNN_DEVICE selects, or else on an OpenCL CPU. */
#include "pipeline.h"
#include "tests/fixtures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static snn_device *device;

typedef struct outcome {
    image photo;
    filter_bank bank;
    feature_maps maps[STAGE_COUNT];
} outcome;

static void compute(outcome *result) {
    filter_bank_design(&result->photo, &result->bank);
    assert_true(pipeline_run(device, &result->photo, &result->bank, result->maps));
}

static void discard(outcome *result) {
    pipeline_free(result->maps);
    image_free(&result->photo);
}

static size_t nearest(long at, size_t size) {
    return at < 0 ? 0 : (size_t)at >= size ? size - 1 : (size_t)at;
}

static double value_or(double outside, const feature_maps *maps, long x, long y, size_t f) {
    const bool inside = x >= 0 && y >= 0 && (size_t)x < maps->width && (size_t)y < maps->height;
    return inside ? feature_at(maps, (size_t)x, (size_t)y, f) : outside;
}

static double expected_conv(const outcome *result, long x, long y, size_t f) {
    const image *photo = &result->photo;
    double sum = result->bank.bias[f];
    for (long row = 0; row < FILTER_SIZE; row++)
        for (long column = 0; column < FILTER_SIZE; column++) {
            const uint8_t *pixel = image_pixel(photo, nearest(x + column - FILTER_RADIUS, photo->width),
                                               nearest(y + row - FILTER_RADIUS, photo->height));
            for (size_t c = 0; c < 3; c++)
                sum += pixel[c] / 255.0 * result->bank.weights[row][column][c][f];
        }
    return sum;
}

static double expected_relu(const outcome *result, long x, long y, size_t f) {
    return fmax(value_or(NAN, &result->maps[STAGE_CONV], x, y, f), 0);
}

static double expected_blur(const outcome *result, long x, long y, size_t f) {
    double sum = 0;
    for (long row = 0; row < FILTER_SIZE; row++)
        for (long column = 0; column < FILTER_SIZE; column++)
            sum += value_or(0, &result->maps[STAGE_RELU], x + column - FILTER_RADIUS, y + row - FILTER_RADIUS, f) *
                   result->bank.blur[row][column][f];
    return sum;
}

static double expected_pool(const outcome *result, long x, long y, size_t f) {
    double peak = -INFINITY;
    for (long row = 0; row < POOL_SIZE; row++)
        for (long column = 0; column < POOL_SIZE; column++)
            peak = fmax(peak, value_or(-INFINITY, &result->maps[STAGE_DEPTHWISE], x * POOL_SIZE + column,
                                       y * POOL_SIZE + row, f));
    return peak;
}

static void expect_stages_follow_their_definitions(const outcome *result) {
    static double (*const expected[STAGE_COUNT])(const outcome *, long, long, size_t) = {expected_conv, expected_relu,
                                                                                         expected_blur, expected_pool};
    for (size_t s = 0; s < STAGE_COUNT; s++) {
        const feature_maps *maps = &result->maps[s];
        const size_t step = s == STAGE_POOL ? POOL_SIZE : 1;
        assert_int_equal(maps->width, (result->photo.width + step - 1) / step);
        assert_int_equal(maps->height, (result->photo.height + step - 1) / step);
        for (size_t i = 0; i < maps->width * maps->height * FEATURE_COUNT; i++) {
            const size_t f = i % FEATURE_COUNT, x = i / FEATURE_COUNT % maps->width,
                         y = i / FEATURE_COUNT / maps->width;
            const double want = expected[s](result, (long)x, (long)y, f);
            if (!(fabs(maps->values[i] - want) <= 1e-5)) /* The terms of each sum add up to about 1. */
                fail_msg("%s at (%zu, %zu, %zu) is %g, not %g", maps->title, x, y, f, maps->values[i], want);
        }
    }
}

static void computes_each_stage_of_a_photograph(void **state) {
    (void)state;
    image whole;
    image_error error;
    assert_true(image_read(PHOTOGRAPH, &whole, &error));
    static const size_t sizes[][2] = {{61, 41}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        outcome result;
        assert_true(image_shrink(&whole, sizes[i][0], sizes[i][1], &result.photo, &error));
        compute(&result);
        expect_stages_follow_their_definitions(&result);
        discard(&result);
    }
    image_free(&whole);
}

/* On the rim of a white disc, the picture gets brighter towards the centre. */
static void edge_filters_answer_to_their_directions(void **state) {
    (void)state;
    enum { CENTRE = 20, RADIUS = 10, DIAGONAL = 7 };
    outcome result;
    image_error error;
    assert_true(image_create(61, 41, &result.photo, &error));
    for (size_t y = 0; y < result.photo.height; y++)
        for (size_t x = 0; x < result.photo.width; x++)
            memset(image_pixel(&result.photo, x, y), hypot((double)x - CENTRE, (double)y - CENTRE) <= RADIUS ? 255 : 0,
                   3);
    compute(&result);

    static const size_t rim[][2] = {[FEATURE_EDGE_0] = {CENTRE - RADIUS, CENTRE},
                                    [FEATURE_EDGE_45] = {CENTRE - DIAGONAL, CENTRE + DIAGONAL},
                                    [FEATURE_EDGE_90] = {CENTRE, CENTRE + RADIUS},
                                    [FEATURE_EDGE_135] = {CENTRE + DIAGONAL, CENTRE + DIAGONAL}};
    const feature_maps *maps = &result.maps[STAGE_CONV];
    for (size_t f = 0; f < COUNT_OF(rim); f++) {
        const float response = feature_at(maps, rim[f][0], rim[f][1], f);
        assert_true(response > 0.5F);
        for (size_t other = 0; other < FEATURE_COUNT; other++)
            assert_true(other == f || feature_at(maps, rim[f][0], rim[f][1], other) < response);
        assert_true(fabsf(feature_at(maps, 0, 0, f)) < 1e-5F);
    }
    discard(&result);
}

static int open_device(void **state) {
    (void)state;
    const char *selector = getenv("SNN_DEVICE");
    if (snn_device_open(selector && *selector ? selector : "cpu", NULL, &device) != SNN_OK)
        fail_msg("%s", snn_last_error());
    return 0;
}

static int close_device(void **state) {
    (void)state;
    snn_device_release(device);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(computes_each_stage_of_a_photograph),
                                       cmocka_unit_test(edge_filters_answer_to_their_directions)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
