#include "catalog.h"

#include "shim.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the search for an algorithm's first selected variant ends. No algorithm has as many. */
enum { MOST_VARIANTS = 512 };

typedef struct builder {
    const selection *wanted;
    snn_device *device;
    regex_t filter;
    bool negated;
    bench_case **tail; /* Where the next case is linked. */
    long auto_plans;   /* How many have been met, selected or not. */
} builder;

/* Google Benchmark applies its filter too late to save planning, so it is applied here too, by the same rules. */
static bool compile_filter(builder *build) {
    const char *text = build->wanted->filter;
    if (text[0] == '\0' || strcmp(text, "all") == 0)
        text = ".";
    build->negated = text[0] == '-';
    return regcomp(&build->filter, text + build->negated, REG_EXTENDED | REG_NOSUB) == 0 ||
           bench_fail("--benchmark_filter: '%s' is not a regular expression", text);
}

static bool is_selected(builder *build, const bench_case *entry) {
    /* Layers share kernels, so shares by layer would all compile the same ones at the same time. */
    const long key = entry->algorithm == SNN_ALGORITHM_AUTO ? build->auto_plans++
                                                            : (long)entry->variant + 5 * (long)entry->algorithm;
    char name[BENCH_TEXT_SIZE + sizeof SHIM_NAME_SUFFIX];
    snprintf(name, sizeof name, "%s" SHIM_NAME_SUFFIX, entry->name);
    return key % build->wanted->parts == build->wanted->part &&
           (regexec(&build->filter, name, 0, NULL, 0) == 0) != build->negated;
}

static bool append(builder *build, const bench_case *entry) {
    bench_case *copy = malloc(sizeof *copy);
    if (!copy)
        return bench_fail("out of memory");
    *copy = *entry;
    *build->tail = copy;
    build->tail = &copy->next;
    return true;
}

/* Leaves `*count` alone if the plan is unsupported. */
static bool count_variants(const builder *build, const bench_case *entry, uint32_t *count) {
    snn_op *op = NULL;
    snn_op_info info = SNN_OP_INFO_INIT;
    const snn_op_options options = {.algorithm = entry->algorithm, .variant = entry->variant};
    const snn_status status = workload_plan(entry->work, build->device, options, &op);
    if (status == SNN_ERROR_UNSUPPORTED)
        return true;
    const bool done = bench_ok(status) && bench_ok(snn_op_get_info(op, &info));
    *count = info.variant_count;
    snn_op_release(op);
    return done || bench_fail("%s: %s", entry->name, bench_error());
}

static bool add_algorithm(builder *build, const named_workload *source, snn_algorithm algorithm) {
    const bool forced = algorithm != SNN_ALGORITHM_AUTO;
    const bool each = forced && build->wanted->plans == PLANS_VARIANTS;
    uint32_t count = 0; /* Unknown until a plan succeeds. */
    for (uint32_t variant = each; variant <= (!each ? 0 : count ? count : MOST_VARIANTS); variant++) {
        bench_case entry = {
            .work = &source->work, .against_copy = source->against_copy, .algorithm = algorithm, .variant = variant};
        /* A precision of 0 prints nothing for variant 0. */
        snprintf(entry.name, sizeof entry.name, "%s/%s%s%.0u", source->name, snn_algorithm_name(algorithm),
                 each ? ":" : "", (unsigned)variant);
        if (!is_selected(build, &entry))
            continue;
        if (forced && !count && !count_variants(build, &entry, &count))
            return false;
        if ((count || !forced) && !append(build, &entry))
            return false;
    }
    return true;
}

static bool add_workload(builder *build, const named_workload *source) {
    for (snn_algorithm id = SNN_ALGORITHM_AUTO; strcmp(snn_algorithm_name(id), "unknown") != 0; id++)
        if ((id == SNN_ALGORITHM_AUTO || build->wanted->plans != PLANS_AUTO) && !add_algorithm(build, source, id))
            return false;
    return true;
}

bool catalog_build(catalog *list, const selection *wanted, snn_device *device) {
    *list = (catalog){0};
    builder build = {.wanted = wanted, .device = device, .tail = &list->cases};
    if (!families_list(wanted->mode, wanted->batches, wanted->batch_count, &list->workloads) || !compile_filter(&build))
        return false;
    bool done = true;
    for (const named_workload *source = list->workloads; done && source; source = source->next)
        done = add_workload(&build, source);
    regfree(&build.filter);
    return done;
}

void catalog_free(catalog *list) {
    while (list->cases) {
        bench_case *first = list->cases;
        list->cases = first->next;
        free(first);
    }
    families_free(list->workloads);
}
