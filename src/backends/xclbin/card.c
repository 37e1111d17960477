/* Choosing a card, and loading an xclbin on it. */
#include "backends/xclbin/card.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cl_runtime/trouble.h"
#include "backends/xclbin/xclbin.h"

/* XRT's limit, less a page so that a size fits in 32 bits even after rounding. */
#define LARGEST_BUFFER UINT64_C(0xfffff000)

/* Guards the list, and loading and unloading, which XRT does not. */
static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
static card *open_cards;

static void release_card(snn_device *device) {
    card *c = (card *)device;
    snni_card_drain(c);
    pthread_mutex_lock(&loading);
    card **link = &open_cards;
    while (*link && *link != c)
        link = &(*link)->next;
    if (*link)
        *link = c->next;
    for (kernel_role role = 0; role < KERNEL_ROLE_COUNT; role++)
        if (c->kernels[role])
            snni_cl.ReleaseKernel(c->kernels[role]);
    if (c->binder)
        snni_cl.ReleaseKernel(c->binder);
    if (c->dummy)
        snni_cl.ReleaseMemObject(c->dummy);
    if (c->setup_queue)
        snni_cl.ReleaseCommandQueue(c->setup_queue);
    if (c->program)
        snni_cl.ReleaseProgram(c->program);
    snni_runtime_close(&c->runtime);
    pthread_mutex_unlock(&loading);
    pthread_mutex_destroy(&c->lock);
    pthread_mutex_destroy(&c->moving);
    free(c->selector);
    free(c);
}

/* The xclbin is the hardware. XRT's count of units changes with what is loaded. */
static void identify(const snn_device *device, char identity[DEVICE_IDENTITY_SIZE]) {
    snprintf(identity, DEVICE_IDENTITY_SIZE, "%.160s, xclbin %s", device->info.name, card_of(device)->uuid);
}

static const backend card_backend = {
    RUNTIME_SHARED_ENTRIES,
    .device_release = release_card,
    .queue_finish = snni_card_finish,
    .buffer_create = snni_card_buffer_create,
    .write = snni_card_write,
    .read = snni_card_read,
    .copy = snni_card_copy,
    .fill = snni_card_fill,
    .map = snni_card_map,
    .unmap = snni_card_unmap,
    .identify = identify,
    .plan_create = snni_card_plan,
    .plan_list = snni_card_list,
    .pack = snni_card_pack,
    .run = snni_card_run,
    .plan_release = snni_card_release_plan,
};

/* The length of "VENDOR_BOARD_" at the start of a platform's or a card's name; 0 if it has another form. */
static size_t board_length(const char *name) {
    const char *first = strpbrk(name, "_:"), *second = first ? strpbrk(first + 1, "_:") : NULL;
    return second ? (size_t)(second - name) + 1 : 0;
}

/* The rest of the names differs even where they suit each other, and a Zynq is just "edge". So only XRT can tell for
 * sure: this serves to choose among cards, and to explain a refusal. */
static bool is_other_board(const char *platform, const char *card_name) {
    const size_t length = board_length(platform), other = board_length(card_name);
    return length && other && (length != other || strncmp(platform, card_name, length - 1) != 0);
}

/* XRT shows either the real cards or Vitis's simulated one, as this variable says. */
static snn_status check_target(const container *file) {
    const char *mode = getenv("XCL_EMULATION_MODE");
    if (strcmp(file->target, "hw") != 0 && (!mode || strcmp(mode, file->target) != 0))
        return UNSUPPORTED("it was built for %s, which needs XCL_EMULATION_MODE=%s", file->target, file->target);
    if (strcmp(file->target, "hw") == 0 && mode && strstr(mode, "_emu"))
        return UNSUPPORTED("it was built for a real card, which XCL_EMULATION_MODE=%.20s hides: unset that", mode);
    return SNN_OK;
}

static snn_status choose_card(const container *file, const unsigned long *wanted, const device_record **chosen) {
    const char *platform = file->platform;
    const device_list *list = snni_cl_devices();
    unsigned long count = 0;
    *chosen = NULL;
    for (const device_record *record = list->devices; record < list->devices + list->count; record++) {
        if (!is_card(record))
            continue;
        const bool better =
            !*chosen || (is_other_board(platform, (*chosen)->name) && !is_other_board(platform, record->name));
        if (wanted ? *wanted == count : better)
            *chosen = record;
        count++;
    }
    if (*chosen)
        return SNN_OK;
    if (count)
        return FAIL(SNN_ERROR_NO_DEVICE, "there is no card %lu: the last is %lu", wanted ? *wanted : 0, count - 1);
    TRY(check_target(file));
    const char *trouble = snni_cl_trouble();
    return FAIL(SNN_ERROR_NO_DEVICE,
                "there is no FPGA card: source XRT's setup.sh and see whether 'xrt-smi examine' lists one, or use "
                "scripts/with-fpga-emulator.sh%s%s",
                *trouble ? "; " : "", trouble);
}

static snn_status explain_refusal(const container *file, const char *name, cl_int code) {
    if (code == CL_OUT_OF_RESOURCES)
        return FAIL(SNN_ERROR_DRIVER, "the card is held by another xclbin, which snn did not load");
    if (is_other_board(file->platform, name))
        return UNSUPPORTED("it was built for another platform, %s, and the card is %s", file->platform, name);
    TRY(check_target(file));
    return FAIL(SNN_ERROR_DRIVER,
                "XRT would not load it (OpenCL error %d): the card may be held by another process's xclbin, or its "
                "shell, %s, may not be that of the platform %s; dmesg tells which",
                (int)code, name, file->platform);
}

static snn_status load(card *c, const container *file, const kernel_set *set, cl_device_id id) {
    for (const card *other = open_cards; other; other = other->next)
        if (other->runtime.record.id == id && strcmp(other->uuid, file->uuid) != 0)
            return FAIL(SNN_ERROR_DRIVER, "the card is held by another xclbin, %s: first release all its handles",
                        other->uuid);
    TRY(snni_runtime_open(&c->runtime, NULL, id));
    const unsigned char *bytes = file->file.bytes;
    cl_int code;
    c->program = snni_cl.CreateProgramWithBinary(c->runtime.context, 1, &id, &file->file.size, &bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return explain_refusal(file, c->runtime.record.name, code);

    memcpy(c->uuid, file->uuid, sizeof c->uuid);
    c->next = open_cards;
    open_cards = c;

    /* If the card has this xclbin already, XRT gives the program that it made then, in the context of that time. */
    cl_context context;
    TRY(CL_QUERY(GetProgramInfo, c->program, CL_PROGRAM_CONTEXT, context));
    TRY(CL_CALL(RetainContext, context));
    snni_runtime_close(&c->runtime);
    c->runtime.context = context;

    for (kernel_role role = 0; role < KERNEL_ROLE_COUNT; role++) {
        if (!set->names[role])
            continue;
        c->kernels[role] = snni_cl.CreateKernel(c->program, set->names[role], &code);
        TRY(snni_within(set->names[role], snni_cl_status("clCreateKernel", code)));
        c->versions[role] = set->versions[role];
        c->profiles[role] = set->profiles[role];
    }
    snprintf(c->binder_name, sizeof c->binder_name, "%s", set->names[any_role(c)]);
    return snni_card_prepare(c);
}

static snn_status set_up(card *c, container *file, span bytes, const unsigned long *number, const char *path) {
    kernel_set set;
    const device_record *record;
    TRY(snni_container_parse(bytes, file));
    TRY(snni_find_kernels(file, &set));
    TRY(choose_card(file, number, &record));
    snni_log(SNN_LOG_INFO, "loading %s on %s", path, record->name);
    pthread_mutex_lock(&loading);
    const snn_status status = load(c, file, &set, record->id);
    pthread_mutex_unlock(&loading);
    TRY(status);
    if (asprintf(&c->selector, "%s:%s", record->selector, path) < 0) {
        c->selector = NULL;
        return NO_HOST_MEMORY();
    }
    c->runtime.base.backend = &card_backend;
    c->runtime.admit = snni_card_admit;
    snn_device_info *info = &c->runtime.base.info;
    info->selector = c->selector;
    info->memory_size = set.memory_size;
    info->max_buffer_size = set.memory_size < LARGEST_BUFFER ? set.memory_size : LARGEST_BUFFER;
    info->unified_memory = false;
    return SNN_OK;
}

snn_status snni_xclbin_open(const char *where, snn_device **device) {
    const size_t digits = strspn(where, "0123456789");
    const bool numbered = digits && (where[digits] == ':' || !where[digits]);
    const unsigned long number = strtoul(where, NULL, 10);
    const char *path = numbered ? where + digits + (where[digits] == ':') : where;
    if (!*path)
        return INVALID("an FPGA needs a file, as in xclbin:PATH or xclbin:%lu:PATH", number);
    card *made = calloc(1, sizeof *made);
    if (!made)
        return NO_HOST_MEMORY();
    pthread_mutex_init(&made->lock, NULL);
    pthread_mutex_init(&made->moving, NULL);
    span bytes;
    container file = {0};
    snn_status status = snni_container_load(path, &bytes);
    if (status == SNN_OK)
        status = set_up(made, &file, bytes, numbered ? &number : NULL, path);
    snni_container_clear(&file);
    free((void *)bytes.bytes);
    if (status == SNN_OK)
        *device = &made->runtime.base;
    else
        release_card(&made->runtime.base);
    return snni_within(path, status);
}
