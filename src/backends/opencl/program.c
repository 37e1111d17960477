#include "backends/opencl/program.h"

#include <stdlib.h>
#include <string.h>

#include "backends/opencl/disk_cache.h"
#include "backends/opencl/sources.h"
#include "core/folders.h"

typedef struct program_entry {
    struct program_entry *next;
    cache_key name; /* of the file's name and the options */
    pthread_mutex_t lock;
    cl_program program; /* NULL until a build succeeds */
} program_entry;

snn_status snni_programs_open(program_cache *cache, const char *cache_dir) {
    pthread_mutex_init(&cache->lock, NULL);
    return snni_cache_folder(cache_dir, &cache->folder);
}

void snni_programs_close(program_cache *cache) {
    while (cache->entries) {
        program_entry *entry = cache->entries;
        cache->entries = entry->next;
        if (entry->program)
            snni_cl.ReleaseProgram(entry->program);
        pthread_mutex_destroy(&entry->lock);
        free(entry);
    }
    pthread_mutex_destroy(&cache->lock);
    free(cache->folder);
}

/* NULL if there is no entry, or the driver refuses it. */
static cl_program load_binary(const char *folder, cache_key key, const snn_device *device, const char *options) {
    size_t size;
    unsigned char *binary = snni_cache_load(folder, key, &size);
    if (!binary)
        return NULL;
    cl_device_id id = native_device(device);
    const unsigned char *binaries[] = {binary};
    cl_program program = snni_cl.CreateProgramWithBinary(native_context(device), 1, &id, &size, binaries, NULL, NULL);
    free(binary);
    if (!program || snni_cl.BuildProgram(program, 1, &id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    snni_cl.ReleaseProgram(program);
    return NULL;
}

/* A program has a binary for each device of its context, and an adopted context may have several. */
static void store_binary(const char *folder, cache_key key, const snn_device *device, cl_program program) {
    enum { MOST = 64 };
    cl_device_id ids[MOST] = {0};
    size_t sizes[MOST] = {0}, index = 0;
    unsigned char *binaries[MOST] = {0};
    if (CL_QUERY(GetProgramInfo, program, CL_PROGRAM_DEVICES, ids) != SNN_OK ||
        CL_QUERY(GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizes) != SNN_OK)
        return;
    while (index < MOST && ids[index] != native_device(device))
        index++;
    if (index == MOST || sizes[index] == 0)
        return;
    binaries[index] = malloc(sizes[index]);
    if (binaries[index] && CL_QUERY(GetProgramInfo, program, CL_PROGRAM_BINARIES, binaries) == SNN_OK)
        snni_cache_store(folder, key, binaries[index], sizes[index]);
    free(binaries[index]);
}

/* The compiler's output, which the caller frees; NULL if there is none to be had. */
static char *build_log(cl_program program, cl_device_id id) {
    size_t size = 0;
    snni_cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        snni_cl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static snn_status compile(const snn_device *device, const char *file, const char *source, const char *options,
                          cl_program *result) {
    snni_log(SNN_LOG_INFO, "compiling %s with %s", file, options);
    cl_int code;
    cl_program program = snni_cl.CreateProgramWithSource(native_context(device), 1, &source, NULL, &code);
    TRY(snni_cl_status("clCreateProgramWithSource", code));
    cl_device_id id = native_device(device);
    const snn_status status = CL_CALL(BuildProgram, program, 1, &id, options, NULL, NULL);
    char *log = build_log(program, id);
    if (log && log[strspn(log, " \n")])
        snni_log(SNN_LOG_DEBUG, "the compiler on %s: %s", file, log);
    if (status == SNN_OK) {
        *result = program;
    } else {
        snni_set_error("%s: %s: %.600s", file, snn_last_error(), log ? log : "");
        snni_cl.ReleaseProgram(program);
    }
    free(log);
    return status;
}

static snn_status build(const char *folder, const snn_device *device, const char *file, const char *options,
                        cl_program *program) {
    char *source;
    TRY(snni_source_expand(file, &source));
    const snn_device_info *info = &device->info;
    const char *const texts[] = {info->platform, info->vendor, info->name, info->driver, options, source};
    const cache_key key = snni_cache_key(texts, COUNT_OF(texts));
    snn_status status = SNN_OK;
    *program = folder ? load_binary(folder, key, device, options) : NULL;
    if (!*program) {
        status = compile(device, file, source, options, program);
        if (status == SNN_OK && folder)
            store_binary(folder, key, device, *program);
    }
    free(source);
    return status;
}

static program_entry *find_or_add(program_cache *cache, cache_key name) {
    program_entry *entry = cache->entries;
    while (entry && (entry->name.high != name.high || entry->name.low != name.low))
        entry = entry->next;
    if (entry)
        return entry;
    entry = calloc(1, sizeof *entry);
    if (entry) {
        entry->next = cache->entries;
        entry->name = name;
        pthread_mutex_init(&entry->lock, NULL);
        cache->entries = entry;
    }
    return entry;
}

snn_status snni_program_get(program_cache *cache, const snn_device *device, const char *file, const char *options,
                            cl_program *program) {
    const char *const texts[] = {file, options};
    pthread_mutex_lock(&cache->lock);
    program_entry *entry = find_or_add(cache, snni_cache_key(texts, COUNT_OF(texts)));
    pthread_mutex_unlock(&cache->lock);
    if (!entry)
        return NO_HOST_MEMORY();

    pthread_mutex_lock(&entry->lock);
    const snn_status status = entry->program ? SNN_OK : build(cache->folder, device, file, options, &entry->program);
    *program = entry->program;
    pthread_mutex_unlock(&entry->lock);
    return status;
}
