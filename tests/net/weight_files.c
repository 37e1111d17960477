/* Large weights, which stay in their files until a model is compiled. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "net/model.h"
#include "net/runs.h"

/* More than one of the chunks that are read at a time, and no whole number of them. */
enum { COUNT = 50000 };
#define SIZES "50000"

static pb counting(size_t count, float first) {
    float *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = first + (float)i;
    const pb bytes = pb_bytes(numbers, count * sizeof *numbers);
    free(numbers);
    return bytes;
}

static pb external(const char *location) {
    return JOIN(pb_field(13, JOIN(pb_text(1, "location"), pb_text(2, location))), pb_int(14, 1));
}

typedef enum { AS_WEIGHT, AS_CONSTANT, AS_EXTERNAL, FORM_COUNT } form;

/* Its output counts from `first`. */
static pb model_in(form how, float first) {
    const pb data = how == AS_EXTERNAL ? external("data") : raw_data(counting(COUNT, first));
    const pb w = how == AS_CONSTANT
                     ? onnx_node("Constant", "", "w", tensor_attribute("value", onnx_tensor(ONNX_FLOAT, SIZES, data)))
                     : onnx_weight("w", ONNX_FLOAT, SIZES, data);
    return onnx_model(17, JOIN(w, onnx_node("Identity", "w", "y", NOTHING), onnx_output("y", ONNX_FLOAT, SIZES)));
}

static const char *holder_of(form how) {
    return how == AS_EXTERNAL ? "data" : "model";
}

static pb contents_of(form how, float first) {
    return how == AS_EXTERNAL ? counting(COUNT, first) : model_in(how, first);
}

static snn_model *save_and_load(form how) {
    save_file("model", model_in(how, 1));
    save_file(holder_of(how), contents_of(how, 1));
    snn_model *model;
    OK(snn_model_load(in_scratch("model"), NULL, &model));
    return model;
}

static snn_status check_gives(const snn_model *model, pb wanted) {
    snn_net *net;
    const snn_status status = snn_net_compile(model, test_device(), NULL, &net);
    if (status != SNN_OK)
        return status;
    array y;
    run_net(net, NULL, 0, &y, 1);
    assert_int_equal(count_of(&y) * snn_type_size(y.tensor.type), wanted.size);
    assert_memory_equal(y.data, wanted.bytes, wanted.size);
    free(y.data);
    snn_net_release(net);
    return SNN_OK;
}

TEST_WITH(ISOLATED | ON_HOST, the_file_may_be_replaced_or_deleted) {
    for (form how = 0; how < FORM_COUNT; how++) {
        snn_model_release(save_and_load(how));
        CHECK(chdir(scratch_folder()) == 0);
        snn_model *model;
        OK(snn_model_load("model", NULL, &model));
        CHECK(rename(save_file("other", contents_of(how, 7)), holder_of(how)) == 0 && chdir("/") == 0);
        OK(check_gives(model, counting(COUNT, 1)));
        CHECK(remove(in_scratch(holder_of(how))) == 0);
        OK(check_gives(model, counting(COUNT, 1)));
        snn_model_release(model);
    }
}

TEST_WITH(ON_HOST, a_change_in_place_is_refused) {
    for (form how = 0; how < FORM_COUNT; how++) {
        snn_model *model = save_and_load(how);
        /* One bit, with the size and the times as they were. */
        const int file = open(in_scratch(holder_of(how)), O_RDWR);
        struct stat before;
        char byte;
        CHECK(file >= 0 && fstat(file, &before) == 0 && pread(file, &byte, 1, 1000) == 1);
        CHECK(pwrite(file, &(char){(char)(byte ^ 1)}, 1, 1000) == 1);
        CHECK(futimens(file, (struct timespec[]){before.st_atim, before.st_mtim}) == 0);
        UNREADABLE(check_gives(model, NOTHING), "overwritten|load the model again");
        HOLDS(snn_last_error(), holder_of(how));
        CHECK(ftruncate(file, COUNT) == 0 && close(file) == 0);
        UNREADABLE(check_gives(model, NOTHING), "truncated|load the model again");
        save_file(holder_of(how), contents_of(how, 1));
        OK(check_gives(model, counting(COUNT, 1)));
        snn_model_release(model);
    }
}

TEST_WITH(ON_HOST, bytes_and_pipes_are_copied) {
    const pb file = model_in(AS_WEIGHT, 1);
    snn_model *model;
    OK(parse_model(file, &model));
    OK(check_gives(model, counting(COUNT, 1)));
    snn_model_release(model);

    int ends[2];
    CHECK(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, (int)file.size) >= 0);
    CHECK(write(ends[1], file.bytes, file.size) == (ssize_t)file.size && close(ends[1]) == 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    OK(snn_model_load(path, NULL, &model));
    close(ends[0]);
    OK(check_gives(model, counting(COUNT, 1)));
    snn_model_release(model);
}

/* The sizes lie about those at which raw data is set aside, a length takes another byte, and a tensor stays behind. */
TEST_WITH(ON_HOST, bools_of_each_size) {
    static const size_t counts[] = {1, 15, 16, 17, 127, 128, 4096, 4097, 16384};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char sizes[16];
        snprintf(sizes, sizeof sizes, "%zu", counts[i]);
        const pb data = raw_data(JOIN(pb_repeat(LITERAL("\xff"), counts[i] - 1), LITERAL("\0")));
        const pb file =
            onnx_model(17, JOIN(onnx_weight("w", ONNX_BOOL, sizes, data), onnx_output("w", ONNX_BOOL, sizes)));
        snn_model *model;
        OK(snn_model_load(save_file("model", file), NULL, &model));
        assert_int_equal(model->values[0].weight.data == NULL, counts[i] > 4096);
        OK(check_gives(model, JOIN(pb_repeat(LITERAL("\1"), counts[i] - 1), LITERAL("\0"))));
        snn_model_release(model);
    }
}

static int free_descriptors(int limit) {
    int count = 0;
    for (int i = 0; i < limit; i++)
        count += fcntl(i, F_GETFD) < 0;
    return count;
}

TEST_WITH(ISOLATED | ON_HOST, many_files_and_many_models_leave_descriptors_free) {
    enum { LIMIT = 64, FILES = 1000, MODELS = 100 };
    struct rlimit limit;
    test_queue();
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){LIMIT, limit.rlim_max}) == 0);
    const int at_first = free_descriptors(LIMIT);

    static pb weights[FILES], names[FILES];
    for (int i = 0; i < FILES; i++) {
        char name[16];
        snprintf(name, sizeof name, "w%d", i);
        save_file(name, counting(1025, (float)i * 1025));
        weights[i] = onnx_weight(name, ONNX_FLOAT, "1025", external(name));
        names[i] = pb_text(1, name);
    }
    const pb concat = onnx_node("Concat", "", "y", JOIN(pb_join(names, FILES), int_attribute("axis", 0)));
    const pb file = onnx_model(17, JOIN(pb_join(weights, FILES), concat, onnx_output("y", ONNX_FLOAT, NULL)));
    snn_model *models[MODELS];
    OK(snn_model_load(save_file("wide", file), NULL, &models[0]));
    for (int i = 0; i < FILES; i++) {
        char name[16];
        snprintf(name, sizeof name, "w%d", i);
        CHECK(remove(in_scratch(name)) == 0);
    }
    for (int i = 1; i < MODELS; i++)
        models[i] = save_and_load(AS_EXTERNAL);
    CHECK(free_descriptors(LIMIT) >= LIMIT / 2);
    OK(check_gives(models[0], counting(FILES * 1025, 0)));
    OK(check_gives(models[MODELS - 1], counting(COUNT, 1)));
    for (int i = 0; i < MODELS; i++)
        snn_model_release(models[i]);
    assert_int_equal(free_descriptors(LIMIT), at_first);
    CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
}

/* Each compilation checks what it reads against the hash. */
static void *compile_often(void *model) {
    snn_device *host;
    bool right = snn_device_open("host", NULL, &host) == SNN_OK;
    for (int i = 0; right && i < 20; i++) {
        snn_net *net;
        right = snn_net_compile(model, host, NULL, &net) == SNN_OK;
        snn_net_release(net);
    }
    snn_device_release(host);
    return right ? model : NULL;
}

TEST_WITH(ON_HOST, threads_read_at_once) {
    snn_model *model = save_and_load(AS_WEIGHT);
    pthread_t threads[4];
    void *right[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, compile_often, model) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_join(threads[i], &right[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(right[i]);
    snn_model_release(model);
}
