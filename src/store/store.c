#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "base/folders.h"

enum { LARGEST_FILE = 1 << 28, LONGEST_FILE_NAME = 200 };

/* A line, with its words hashed. */
typedef struct record {
    uint64_t problem, candidate;
    outcome result;
} record;

typedef struct record_list {
    record *items;
    size_t count, room;
} record_list;

struct tuning_store {
    tuning_bench bench;
    pthread_mutex_t lock;
    char device[DEVICE_IDENTITY_SIZE];
    char *path; /* NULL if there is no folder */
    record_list records;
    bool consulted;
    struct stat seen; /* the file, when the records were last the same as its lines */
    bool has_heading, ends_line;
    snn_status trouble; /* once this is set, the file is left alone */
    char reason[1024];
};

static uint64_t hash(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

static uint64_t candidate_hash(const char *algorithm, const char *configuration) {
    return hash(configuration, hash(algorithm, 0));
}

static snn_status remember(const tuning_line *line, void *context) {
    record_list *list = context;
    if (list->count == list->room) {
        record *grown = realloc(list->items, (2 * list->room + 64) * sizeof *grown);
        if (!grown)
            return NO_HOST_MEMORY();
        *list = (record_list){grown, list->count, 2 * list->room + 64};
    }
    list->items[list->count++] =
        (record){hash(line->problem, 0), candidate_hash(line->algorithm, line->configuration), line->result};
    return SNN_OK;
}

/* Keeps one space for each run of blanks or control characters between words, as a line that is read back would. */
static void copy_words(char *to, const char *from) {
    for (const char *start = to; *from; from++)
        if ((unsigned char)*from > ' ')
            *to++ = *from;
        else if (to > start && (unsigned char)from[1] > ' ')
            *to++ = ' ';
    *to = '\0';
}

/* Lower case, with one hyphen for each run of other characters between words. */
static void name_file(char name[LONGEST_FILE_NAME + 1], const char *device) {
    size_t length = 0;
    for (bool gap = false; *device && length < LONGEST_FILE_NAME - 1; device++) {
        const char c = (char)(*device >= 'A' && *device <= 'Z' ? *device - 'A' + 'a' : *device);
        const bool kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.';
        if (kept && gap && length)
            name[length++] = '-';
        if (kept)
            name[length++] = c;
        gap = !kept;
    }
    name[length] = '\0';
}

snn_status snni_store_open(const snn_device *device, const char *setting, tuning_store **store) {
    tuning_store *made = *store = calloc(1, sizeof *made);
    if (!made)
        return NO_HOST_MEMORY();
    pthread_mutex_init(&made->lock, NULL);
    pthread_mutex_init(&made->bench.lock, NULL);
    char identity[DEVICE_IDENTITY_SIZE], name[LONGEST_FILE_NAME + 1], *folder;
    const snn_device_info *info = &device->info;
    snprintf(identity, sizeof identity, "%.160s, units %" PRIu32 ", %.100s %.160s", info->name, info->compute_units,
             info->platform, info->driver);
    if (device->backend->identify)
        device->backend->identify(device, identity);
    copy_words(made->device, identity);
    name_file(name, made->device);
    TRY(snni_tuning_folder(setting, &folder));
    const bool failed = folder && asprintf(&made->path, "%s/%s.txt", folder, name) < 0;
    free(folder);
    if (failed)
        made->path = NULL;
    return failed ? NO_HOST_MEMORY() : SNN_OK;
}

void snni_store_close(tuning_store *store) {
    if (!store)
        return;
    pthread_mutex_destroy(&store->lock);
    pthread_mutex_destroy(&store->bench.lock);
    free(store->records.items);
    free(store->path);
    free(store);
}

tuning_bench *snni_store_bench(tuning_store *store) {
    return &store->bench;
}

static snn_status system_error(void) {
    return FAIL(SNN_ERROR_FILE, "%s", strerror(errno));
}

static bool is_unchanged(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Makes the records those of the open file. */
static snn_status load(tuning_store *store, int file) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return system_error();
    if (is_unchanged(&facts, &store->seen))
        return SNN_OK;
    if (!S_ISREG(facts.st_mode) || facts.st_size > LARGEST_FILE)
        return UNSUPPORTED("it is not a plain file of at most %d MiB", LARGEST_FILE >> 20);
    char *text = calloc((size_t)facts.st_size + 1, 1);
    if (!text)
        return NO_HOST_MEMORY();
    const ssize_t size = pread(file, text, (size_t)facts.st_size, 0);
    store->ends_line = size <= 0 || text[size - 1] == '\n';
    record_list fresh = {0};
    const snn_status status =
        size < 0 ? system_error()
                 : snni_parse_tuning(text, (size_t)size, store->device, remember, &fresh, &store->has_heading);
    free(text);
    free(status == SNN_OK ? store->records.items : fresh.items);
    TRY(status);
    store->records = fresh;
    store->seen = facts;
    return SNN_OK;
}

static void give_up_file(tuning_store *store, snn_status status, const char *consequence) {
    store->trouble = status;
    snprintf(store->reason, sizeof store->reason, "%s %s: %s", consequence, store->path, snn_last_error());
}

/* Readers take no lock: at worst they see half a line, which they do not understand. */
static void read_file(tuning_store *store) {
    store->consulted = true;
    if (!store->path || store->trouble != SNN_OK)
        return;
    const int file = open(store->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 && (errno == ENOENT || errno == ENOTDIR))
        return;
    const snn_status status = file < 0 ? system_error() : load(store, file);
    if (file >= 0)
        close(file);
    if (status != SNN_OK) {
        give_up_file(store, status, "cannot use the tuning results in");
        snni_log(SNN_LOG_WARNING, "%s", store->reason);
    }
}

static snn_status append_locked(tuning_store *store, int file, const char *line) {
    TRY(load(store, file));
    char heading[TUNING_LINE_SIZE] = "", text[2 * TUNING_LINE_SIZE + 1];
    if (!store->has_heading)
        snni_format_heading(heading, store->device);
    if (!*heading && !*line)
        return SNN_OK;
    const size_t size = (size_t)snprintf(text, sizeof text, "%s%s%s", store->ends_line ? "" : "\n", heading, line);
    errno = ENOSPC; /* a short write sets none */
    if (write(file, text, size) != (ssize_t)size) {
        const snn_status status = system_error();
        /* Half a heading would spoil the file. */
        return ftruncate(file, store->seen.st_size) == 0 ? status : system_error();
    }
    store->has_heading = store->ends_line = true;
    return fstat(file, &store->seen) == 0 ? SNN_OK : system_error();
}

/* With an empty line, it only makes sure that the file is there and could take one. */
static void append(tuning_store *store, const char *line) {
    if (!store->path || store->trouble != SNN_OK)
        return;
    snni_make_parents(store->path);
    const int file = open(store->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    snn_status status = file < 0 ? system_error() : SNN_OK;
    if (file >= 0) {
        while (flock(file, LOCK_EX) != 0 && errno == EINTR) {
        }
        status = append_locked(store, file, line);
        flock(file, LOCK_UN); /* closing would not do it, if another thread has forked meanwhile */
        close(file);
    }
    if (status == SNN_OK)
        return;
    /* What can be read is still of use. */
    char cause[512];
    snprintf(cause, sizeof cause, "%s", snn_last_error());
    if (file < 0 && !store->consulted)
        read_file(store);
    give_up_file(store, FAIL(status, "%s", cause), "cannot store tuning results in");
    if (*line)
        snni_log(SNN_LOG_WARNING, "%s", store->reason);
}

/* The last record of the problem and, unless that is NULL, of the candidate. */
static const record *find_last(tuning_store *store, const char *key, const listed_plan *offer) {
    if (!store->consulted)
        read_file(store);
    const uint64_t wanted = hash(key, 0);
    const uint64_t named = offer ? candidate_hash(snn_algorithm_name(offer->algorithm), offer->name) : 0;
    for (size_t i = store->records.count; i-- > 0;) {
        const record *r = &store->records.items[i];
        if (r->problem == wanted && (!offer || r->candidate == named))
            return r;
    }
    return NULL;
}

bool snni_store_knows(tuning_store *store, const char *key) {
    pthread_mutex_lock(&store->lock);
    const bool known = find_last(store, key, NULL);
    pthread_mutex_unlock(&store->lock);
    return known;
}

outcome snni_store_find(tuning_store *store, const char *key, const listed_plan *offer) {
    pthread_mutex_lock(&store->lock);
    const record *found = find_last(store, key, offer);
    const outcome result = found ? found->result : (outcome){.verdict = SNN_VERDICT_UNTRIED};
    pthread_mutex_unlock(&store->lock);
    return result;
}

size_t snni_store_place(tuning_store *store, const char *key, const listed_plan *offer, bool raced) {
    pthread_mutex_lock(&store->lock);
    const record *last = find_last(store, key, offer), *all = store->records.items;
    size_t place = last ? (size_t)(last - all) + 1 : 0;
    for (; place; place--) {
        const record *r = &all[place - 1];
        if (r->problem == last->problem && r->candidate == last->candidate && r->result.raced == raced)
            break;
    }
    pthread_mutex_unlock(&store->lock);
    return place;
}

void snni_store_refresh(tuning_store *store) {
    pthread_mutex_lock(&store->lock);
    read_file(store);
    pthread_mutex_unlock(&store->lock);
}

snn_status snni_store_add(tuning_store *store, const char *key, const listed_plan *offer, outcome result) {
    const tuning_line line = {key, snn_algorithm_name(offer->algorithm), offer->name, result};
    char text[TUNING_LINE_SIZE];
    snni_format_line(text, &line);
    pthread_mutex_lock(&store->lock);
    append(store, text);
    const snn_status status = remember(&line, &store->records);
    pthread_mutex_unlock(&store->lock);
    return status;
}

snn_status snni_store_check(tuning_store *store, const char **path) {
    if (path)
        *path = store->path ? store->path : "";
    if (!store->path)
        return UNSUPPORTED("there is no folder for tuning results: set SNN_TUNING_DIR");
    pthread_mutex_lock(&store->lock);
    append(store, "");
    const snn_status status = store->trouble == SNN_OK ? SNN_OK : FAIL(store->trouble, "%s", store->reason);
    pthread_mutex_unlock(&store->lock);
    return status;
}
