/* The calls of snn/xclbin.h. */
#include <stdio.h>
#include <stdlib.h>

#include <snn/xclbin.h>

#include "backends/xclbin/kernels.h"
#include "base/references.h"
#include "base/structs.h"

typedef struct kernel_texts {
    kernel_identity id;
    char profile[96];
} kernel_texts;

struct snn_xclbin {
    atomic_long references;
    container contents; /* without the file's bytes */
    kernel_texts *texts;
};

static snn_status fill_in(snn_xclbin *xclbin, span file) {
    TRY(snni_container_parse(file, &xclbin->contents));
    xclbin->texts = calloc(xclbin->contents.kernel_count + 1, sizeof *xclbin->texts);
    if (!xclbin->texts)
        return NO_HOST_MEMORY();
    for (size_t i = 0; i < xclbin->contents.kernel_count; i++) {
        kernel_texts *texts = &xclbin->texts[i];
        texts->id = snni_kernel_identity(xclbin->contents.kernels[i].name);
        const kernel_profile *p = &texts->id.profile;
        if (p->lanes)
            snprintf(texts->profile, sizeof texts->profile, "%d lanes, patch of %d words, tile of %d, %d filter blocks",
                     p->lanes, p->patch_words, p->tile_words, p->filter_blocks);
    }
    return SNN_OK;
}

static snn_status read_xclbin(const char *path, snn_xclbin **xclbin) {
    REQUIRE(xclbin);
    *xclbin = NULL;
    REQUIRE(path);
    snn_xclbin *made = calloc(1, sizeof *made);
    if (!made)
        return NO_HOST_MEMORY();
    atomic_init(&made->references, 1);
    span file;
    snn_status status = snni_container_load(path, &file);
    if (status == SNN_OK)
        status = fill_in(made, file);
    free((void *)file.bytes);
    made->contents.file = (span){0};
    if (status == SNN_OK)
        *xclbin = made;
    else
        snn_xclbin_release(made);
    return snni_within(path, status);
}

snn_status snn_xclbin_read(const char *path, snn_xclbin **xclbin) {
    return snni_within(__func__, read_xclbin(path, xclbin));
}

static snn_status get_info(const snn_xclbin *xclbin, snn_xclbin_info *info) {
    REQUIRE(xclbin);
    const container *c = &xclbin->contents;
    kernel_set set;
    const uint64_t memory_size = snni_find_kernels(c, &set) == SNN_OK ? set.memory_size : 0;
    const snn_xclbin_info ours = {sizeof ours, c->kernel_count, memory_size, c->platform, c->uuid, c->target, NULL};
    return WRITE_STRUCT(info, &ours, reserved, "info");
}

snn_status snn_xclbin_get_info(const snn_xclbin *xclbin, snn_xclbin_info *info) {
    return snni_within(__func__, get_info(xclbin, info));
}

static snn_status get_kernel(const snn_xclbin *xclbin, size_t index, snn_xclbin_kernel *kernel) {
    REQUIRE(xclbin);
    if (index >= xclbin->contents.kernel_count)
        return INVALID("index is %zu, but the xclbin has %zu kernels", index, xclbin->contents.kernel_count);
    const container_kernel *found = &xclbin->contents.kernels[index];
    const kernel_texts *texts = &xclbin->texts[index];
    const snn_xclbin_kernel ours = {
        sizeof ours, (uint32_t)found->argument_count, texts->id.version, found->name, texts->id.role, texts->profile,
        NULL};
    return WRITE_STRUCT(kernel, &ours, reserved, "kernel");
}

snn_status snn_xclbin_get_kernel(const snn_xclbin *xclbin, size_t index, snn_xclbin_kernel *kernel) {
    return snni_within(__func__, get_kernel(xclbin, index, kernel));
}

snn_status snn_xclbin_check(const snn_xclbin *xclbin) {
    kernel_set set;
    return snni_within(__func__, xclbin ? snni_find_kernels(&xclbin->contents, &set) : INVALID("xclbin is NULL"));
}

void snn_xclbin_retain(snn_xclbin *xclbin) {
    if (xclbin)
        add_reference(&xclbin->references);
}

void snn_xclbin_release(snn_xclbin *xclbin) {
    if (!xclbin || !drop_reference(&xclbin->references))
        return;
    snni_container_clear(&xclbin->contents);
    free(xclbin->texts);
    free(xclbin);
}
