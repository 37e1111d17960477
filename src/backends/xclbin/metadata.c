/* The XML that Vitis embeds. Only attributes of opening tags matter, so this scans tags and builds no tree. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/xclbin/container.h"

enum { MOST_ARGUMENTS = 1024 };

static bool is_space(unsigned char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static span after(span text, size_t count) {
    return (span){text.bytes + count, text.size - count};
}

static bool starts_with(span text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

/* How many bytes come before the first `stop` that is not in quotes; all of them if there is none. */
static size_t length_before(span text, unsigned char stop) {
    size_t i = 0;
    for (unsigned char quote = 0; i < text.size && (quote || text.bytes[i] != stop); i++)
        if (quote ? text.bytes[i] == quote : text.bytes[i] == '"' || text.bytes[i] == '\'')
            quote = quote ? 0 : text.bytes[i];
    return i;
}

static bool is_tag(span tag, const char *name) {
    return starts_with(tag, name) && tag.size > strlen(name) && is_space(tag.bytes[strlen(name)]);
}

typedef struct value {
    char text[CONTAINER_TEXT_SIZE];
} value;

/* Empty if the tag lacks it. */
static value attribute(span tag, const char *name) {
    value found = {""};
    const size_t length = strlen(name);
    for (size_t equals; (equals = length_before(tag, '=')) + 2 < tag.size; tag = after(tag, equals + 1)) {
        if (equals <= length || !is_space(tag.bytes[equals - length - 1]) ||
            !starts_with(after(tag, equals - length), name))
            continue;
        const span rest = after(tag, equals + 2);
        const unsigned char *end = memchr(rest.bytes, tag.bytes[equals + 1], rest.size);
        if (end)
            snni_copy_printable(found.text, sizeof found.text, (span){rest.bytes, (size_t)(end - rest.bytes)});
        break;
    }
    return found;
}

static int64_t number(span tag, const char *name) {
    const value v = attribute(tag, name);
    char *end;
    const long long parsed = strtoll(v.text, &end, 0);
    return end == v.text || *end ? -1 : parsed;
}

static snn_status add_kernel(container *c, span tag) {
    if (c->kernel_count == MOST_KERNELS)
        return INVALID("the xclbin is damaged: it lists more than %d kernels", MOST_KERNELS);
    container_kernel *kernels = realloc(c->kernels, (c->kernel_count + 1) * sizeof *kernels);
    if (!kernels)
        return NO_HOST_MEMORY();
    c->kernels = kernels;
    container_kernel *kernel = &kernels[c->kernel_count++];
    *kernel = (container_kernel){0};
    memcpy(kernel->name, attribute(tag, "name").text, sizeof kernel->name);
    return SNN_OK;
}

static snn_status add_argument(container_kernel *kernel, span tag) {
    if (kernel->argument_count == MOST_ARGUMENTS)
        return INVALID("the xclbin is damaged: a kernel lists more than %d arguments", MOST_ARGUMENTS);
    container_argument *arguments = realloc(kernel->arguments, (kernel->argument_count + 1) * sizeof *arguments);
    if (!arguments)
        return NO_HOST_MEMORY();
    kernel->arguments = arguments;
    container_argument *argument = &arguments[kernel->argument_count++];
    *argument = (container_argument){.id = number(tag, "id"),
                                     .size = number(tag, "size"),
                                     .pointer = number(tag, "addressQualifier") == 1,
                                     .read_only = strstr(attribute(tag, "type").text, "const") != NULL};
    memcpy(argument->name, attribute(tag, "name").text, sizeof argument->name);
    return SNN_OK;
}

static snn_status take_tag(container *c, span tag) {
    if (is_tag(tag, "kernel"))
        return add_kernel(c, tag);
    if (is_tag(tag, "arg") && c->kernel_count)
        return add_argument(&c->kernels[c->kernel_count - 1], tag);
    if (is_tag(tag, "platform") && !*c->platform)
        snprintf(c->platform, sizeof c->platform, "%s_%s_%s", attribute(tag, "vendor").text,
                 attribute(tag, "boardid").text, attribute(tag, "name").text);
    return SNN_OK;
}

snn_status snni_metadata_parse(span xml, container *c) {
    for (const unsigned char *open; xml.size && (open = memchr(xml.bytes, '<', xml.size));) {
        xml = after(xml, (size_t)(open - xml.bytes) + 1);
        size_t length = length_before(xml, '>');
        if (starts_with(xml, "!--")) {
            const unsigned char *end = memmem(xml.bytes, xml.size, "-->", 3);
            length = end ? (size_t)(end - xml.bytes) : xml.size;
        }
        if (length == xml.size)
            return INVALID("the xclbin is damaged: its metadata ends inside a tag");
        TRY(take_tag(c, (span){xml.bytes, length}));
        xml = after(xml, length);
    }
    return SNN_OK;
}
