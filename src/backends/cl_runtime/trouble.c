#include "backends/cl_runtime/trouble.h"

#include <pthread.h>
#include <stdlib.h>

#include "backends/cl_runtime/discovery.h"
#include "backends/cl_runtime/setup/diagnosis.h"

enum { MOST_TOLD = 3 };

static survey setup;
static bool callable, may_hide_gpu;
static char line[MOST_TOLD * sizeof(finding)];

bool snni_cl_may_be_called(void) {
    callable = !snni_cl_load();
    setup.loader = *snni_cl_loader();
    snni_survey_registry(&setup);
    for (size_t i = 0; i < setup.driver_count && callable; i++)
        callable = !snni_xrt_would_abort(&setup.drivers[i]);
    return callable;
}

static void tell(const diagnosis *d, gravity how_grave, size_t *told) {
    for (const finding *f = d->findings; f < d->findings + d->count; f++)
        if (f->gravity == how_grave && ++*told <= MOST_TOLD)
            APPEND(line, "%s%s (mend: %s)", *line ? "; " : "", f->cause, f->mend);
}

static void diagnose(void) {
    const device_list *list = snni_cl_devices();
    setup.listed_devices = (unsigned)list->count;
    for (size_t i = 0; i < list->count; i++)
        setup.listed_gpus += list->devices[i].info.kind == SNN_DEVICE_GPU;
    /* The loader has made these calls already, and the process has survived them. */
    for (size_t i = 0; i < setup.driver_count && callable && !snni_cl_inherited(); i++)
        snni_survey_driver(&setup.loader, &setup.drivers[i]);
    snni_survey_nodes(&setup);
    diagnosis *d = calloc(1, sizeof *d);
    size_t told = 0;
    if (d) {
        snni_diagnose(&setup, d);
        tell(d, FAULT, &told);
        const bool broken = told > 0;
        if (!setup.listed_gpus)
            tell(d, NOTE, &told);
        may_hide_gpu = broken || (told && snni_has_gpu_node(&setup));
    }
    free(d);
    if (told > MOST_TOLD)
        APPEND(line, "; `snn doctor` tells %zu more", told - MOST_TOLD);
    if (!told && !list->count)
        SET_TEXT(line, "the OpenCL drivers list no device");
}

const char *snni_cl_trouble(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, diagnose);
    return line;
}

bool snni_cl_may_hide_gpu(void) {
    return *snni_cl_trouble() && may_hide_gpu;
}
