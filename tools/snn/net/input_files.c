#include "input_files.h"

#include "cli/cli.h"
#include "npy.h"
#include "npz.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_INPUT SIZE_MAX

typedef struct input_name {
    const char *text;
    size_t length, input;
} input_name;

typedef struct matcher {
    const snn_model *model;
    size_t count;      /* of the model's inputs */
    input_name *names; /* sorted */
    input_file *files;
    size_t unnamed; /* the files that have come with no name */
    bool any_named;
    const char *archive; /* the path of the .npz that is being read */
} matcher;

snn_model_port input_port(const snn_model *model, size_t index) {
    snn_model_port port = SNN_MODEL_PORT_INIT;
    snn_model_get_input(model, index, &port);
    return port;
}

static int compare_names(const void *a, const void *b) {
    const input_name *x = a, *y = b;
    return x->length == y->length ? memcmp(x->text, y->text, x->length) : x->length < y->length ? -1 : 1;
}

static size_t input_named(const matcher *m, const char *text, size_t length) {
    const input_name key = {text, length, 0}, *found = bsearch(&key, m->names, m->count, sizeof key, compare_names);
    return found ? found->input : NO_INPUT;
}

/* Follows a message about the arguments, and returns false. */
static bool list_inputs(const matcher *m) {
    for (size_t i = 0; i < m->count; i++) {
        const snn_model_port port = input_port(m->model, i);
        fprintf(stderr, "  %s: %s\n", port.name, describe_port(&port).text);
    }
    return false;
}

static const char *list_heading(const matcher *m) {
    return m->count ? "the model takes:" : "the model takes no input";
}

/* Takes over `origin`, which is NULL if there was no memory for it, and on success the content. */
static bool assign(matcher *m, size_t input, char *origin, file_bytes *content) {
    input_file *file = &m->files[input];
    if (!origin)
        return !cli_fail("out of memory");
    if (file->origin) {
        cli_fail("input '%s' is given twice, as %s and as %s; %s", input_port(m->model, input).name, file->origin,
                 origin, list_heading(m));
        free(origin);
        return list_inputs(m);
    }
    *file = (input_file){origin, *content};
    *content = (file_bytes){0};
    return true;
}

/* numpy.savez calls the arrays that it is given with no names arr_0, arr_1 and so on. */
static size_t input_numbered(const matcher *m, const char *name) {
    if (strncmp(name, "arr_", 4) != 0 || !name[4] || name[4 + strspn(name + 4, "0123456789")])
        return NO_INPUT;
    const unsigned long long number = strtoull(name + 4, NULL, 10);
    return number < m->count ? (size_t)number : NO_INPUT;
}

static bool take_from_archive(void *context, const char *name, file_bytes *npy) {
    matcher *m = context;
    size_t input = input_named(m, name, strlen(name));
    if (input == NO_INPUT)
        input = input_numbered(m, name);
    if (input == NO_INPUT) {
        cli_fail("%s: it holds '%s', but no input has that name; %s", m->archive, name, list_heading(m));
        return list_inputs(m);
    }
    char *origin = NULL;
    return assign(m, input, asprintf(&origin, "%s[%s]", m->archive, name) < 0 ? NULL : origin, npy);
}

/* Such an archive is read in place. One from a pipe has to be loaded first, since a ZIP's index is at its end. */
static bool is_archive_on_disk(const char *path) {
    struct stat facts;
    FILE *file = strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[sizeof NPZ_MAGIC] = "";
    const bool found = fread(start, sizeof start - 1, 1, file) == 1 && strcmp(start, NPZ_MAGIC) == 0;
    fclose(file);
    return found;
}

static bool take_archive(matcher *m, size_t input, const char *path, const file_bytes *loaded) {
    if (input != NO_INPUT)
        return !cli_fail("%s: an .npz names its own arrays, so give it without '%s='", path,
                         input_port(m->model, input).name);
    m->archive = path;
    m->any_named = true;
    return npz_read(path, loaded, take_from_archive, m);
}

static bool take_file(matcher *m, size_t input, const char *path) {
    if (is_archive_on_disk(path))
        return take_archive(m, input, path, NULL);
    file_bytes content;
    bool done = file_load(path, LARGEST_ARRAY_FILE, &content);
    if (!done)
        cli_fail("%s: %s", path, errno == EFBIG ? "it has 2 GiB or more" : strerror(errno));
    else if (file_starts_with(&content, NPZ_MAGIC))
        done = take_archive(m, input, path, &content);
    else if (input != NO_INPUT)
        done = assign(m, input, strdup(path), &content);
    else if (m->unnamed++ < m->count)
        done = assign(m, m->unnamed - 1, strdup(path), &content);
    free(content.data);
    return done;
}

/* Both a file's name and an input's may contain '='. A file that exists comes first, and then the longest name. */
static bool take_argument(matcher *m, const char *argument) {
    if (!strchr(argument, '=') || access(argument, F_OK) == 0)
        return take_file(m, NO_INPUT, argument);
    for (size_t length = strlen(argument); length-- > 0;) {
        const size_t input = argument[length] == '=' ? input_named(m, argument, length) : NO_INPUT;
        if (input == NO_INPUT)
            continue;
        m->any_named = true;
        return argument[length + 1] ? take_file(m, input, argument + length + 1)
                                    : !cli_fail("%s: a file must follow the '='", argument);
    }
    cli_fail("%s: there is no such file, and no input is named '%.*s'; %s", argument, (int)strcspn(argument, "="),
             argument, list_heading(m));
    return list_inputs(m);
}

static bool is_complete(const matcher *m) {
    if (m->unnamed > m->count || (m->unnamed < m->count && !m->any_named)) {
        cli_fail("the model takes %zu input%s, not %zu%s", m->count, m->count == 1 ? "" : "s", m->unnamed,
                 m->count ? ":" : "");
        return list_inputs(m);
    }
    for (size_t i = 0; i < m->count; i++)
        if (!m->files[i].origin) {
            cli_fail("input '%s' is missing; %s", input_port(m->model, i).name, list_heading(m));
            return list_inputs(m);
        }
    return true;
}

bool input_files_load(const snn_model *model, char *const *arguments, size_t count, input_file *files) {
    matcher m = {model, snn_model_input_count(model), .files = files};
    m.names = calloc(m.count + 1, sizeof *m.names);
    if (!m.names)
        return !cli_fail("out of memory");
    for (size_t i = 0; i < m.count; i++) {
        const char *name = input_port(model, i).name;
        m.names[i] = (input_name){name, strlen(name), i};
    }
    qsort(m.names, m.count, sizeof *m.names, compare_names);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = take_argument(&m, arguments[i]);
    done = done && is_complete(&m);
    free(m.names);
    return done;
}
