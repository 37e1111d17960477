#include "process/tuned.h"

#include <limits.h>
#include <unistd.h>

static int on_progress(const snn_tuning_progress *progress, void *data) {
    tuned_device *d = data;
    CHECK(progress->struct_size == sizeof *progress && progress->done <= progress->total);
    if (d->measured < (int)COUNT_OF(d->seen))
        d->seen[d->measured] = progress->candidate;
    d->measured++;
    d->verdicts[progress->candidate.verdict]++;
    snprintf(d->problem, sizeof d->problem, "%s", progress->problem);
    if (d->after_each)
        d->after_each(d->measured);
    return d->measured == d->stop_after;
}

void open_tuned(tuned_device *d, const char *folder) {
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.tuning_dir = folder;
    options.host_threads = 1;
    options.cache_dir = target_is_gpu() ? NULL : "";
    *d = (tuned_device){.device = open_target(&options)};
    OK(snn_tuning_set_callback(d->device, on_progress, d));
}

void close_tuned(tuned_device *d) {
    snn_device_release(d->device);
}

snn_op *create_with(const tuned_device *d, test_case c, uint64_t flags) {
    snn_op *op;
    options_field(&c)->flags |= flags;
    show_case(&c, NULL);
    OK(c.type->create(d->device, &c, &op));
    return op;
}

snn_op_info plan_with(const tuned_device *d, test_case c, uint64_t flags) {
    snn_op *op = create_with(d, c, flags);
    snn_op_info info = SNN_OP_INFO_INIT;
    OK(snn_op_get_info(op, &info));
    snn_op_release(op);
    info.name = info.description = "";
    return info;
}

snn_op_info check_with(const tuned_device *d, test_case c, uint64_t flags) {
    snn_queue *queue;
    OK(snn_queue_create(d->device, NULL, &queue));
    options_field(&c)->flags |= flags;
    trial t = begin_trial_on(d->device, queue, &c);
    CHECK(check_plan(&t, options_of(&c).algorithm, options_of(&c).variant));
    const snn_op_info info = t.info;
    end_trial(&t);
    snn_queue_release(queue);
    return info;
}

const char *results_path(const char *folder) {
    static char path[PATH_MAX];
    char probe[PATH_MAX];
    snprintf(probe, sizeof probe, "%s/probe", scratch_folder());
    static tuned_device d;
    const char *found;
    open_tuned(&d, probe);
    OK(snn_tuning_check_file(d.device, &found));
    snprintf(path, sizeof path, "%s%s", folder, strrchr(found, '/'));
    close_tuned(&d);
    return path;
}

char *read_text(const char *path) {
    enum { MOST = 1 << 20 };
    FILE *file = fopen(path, "rb");
    if (!file)
        FAIL("cannot open %s", path);
    char *text = allocate(MOST, 1);
    CHECK(fread(text, 1, MOST, file) < MOST && fclose(file) == 0);
    return text;
}

void write_text(const char *path, const char *mode, const char *format, ...) {
    FILE *file = fopen(path, mode);
    CHECK(file);
    va_list values;
    va_start(values, format);
    vfprintf(file, format, values);
    va_end(values);
    CHECK(fclose(file) == 0);
}
