#include "check.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

static extent sample_position(const output_check *check, int64_t index) {
    const int64_t offset = check->span_start[index / check->span_length] + index % check->span_length;
    return extent_position(check->result.sizes, check->result.order, offset);
}

/* A filter's gradient sums over every pixel, which takes seconds, so threads share out the values. */
enum { SHARES = 16 };

typedef struct share {
    output_check *check;
    const workload *work;
    int64_t first;
} share;

static void *compute_share(void *data) {
    const share *s = data;
    for (int64_t i = s->first; i < s->check->spans * s->check->span_length; i += SHARES)
        s->check->expected[i] = workload_reference(s->work, sample_position(s->check, i));
    return NULL;
}

void check_prepare(output_check *check, const workload *work) {
    check->result = work->operands[RESULT];
    const int64_t elements = extent_elements(check->result.sizes);
    check->spans = elements > CHECK_VALUES ? CHECK_SPANS : 1;
    check->span_length = elements > CHECK_VALUES ? CHECK_SPAN_LENGTH : elements;
    const int64_t last = elements - check->span_length;
    check->span_start[0] = 0;
    for (int64_t span = 1; span < check->spans - 1; span++)
        check->span_start[span] = (int64_t)(bench_hash((uint64_t)span) % (uint64_t)(last + 1));
    check->span_start[check->spans - 1] = last;
    share shares[SHARES];
    pthread_t threads[SHARES];
    int started = 0;
    for (int i = 0; i < SHARES; i++) {
        shares[i] = (share){check, work, i};
        if (pthread_create(&threads[started], NULL, compute_share, &shares[i]) == 0)
            started++;
        else
            compute_share(&shares[i]);
    }
    while (started)
        pthread_join(threads[--started], NULL);
}

bool check_sample(const output_check *check, const void *sample, double tolerance) {
    double distance = 0, length = 0;
    for (int64_t i = 0; i < check->spans * check->span_length; i++) {
        distance = hypot(distance, element_load(check->result.type, sample, i) - check->expected[i]);
        length = hypot(length, check->expected[i]);
    }
    const double error = distance / length;
    return error <= tolerance || bench_fail("wrong output: the relative error is %.2g, over %g", error, tolerance);
}

bool check_whole(const output_check *check, const void *result, axis_order order, double tolerance) {
    const extent strides = extent_strides(check->result.sizes, order);
    const int64_t size = (int64_t)snn_type_size(check->result.type);
    _Alignas(double) char sample[CHECK_VALUES * sizeof(double)] = {0};
    for (int64_t i = 0; i < check->spans * check->span_length; i++)
        memcpy(sample + i * size, (const char *)result + extent_offset(strides, sample_position(check, i)) * size,
               (size_t)size);
    return check_sample(check, sample, tolerance);
}
