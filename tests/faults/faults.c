#include "faults/faults.h"

#include <errno.h>

#include "process/process.h"

static atomic_bool in_step;
static atomic_int allocations_to_fault; /* 1 if the next is the one to fail */
static int failed_steps;

bool allocation_fails(void) {
    if (!in_step || allocations_to_fault <= 0 || --allocations_to_fault > 0)
        return false;
    errno = ENOMEM;
    return true;
}

bool fail_allocation(int number) {
    in_step = number > 0;
    return atomic_exchange(&allocations_to_fault, number) > 0;
}

void begin_step(void) {
    in_step = true;
}

bool end_step(const char *file, int line, snn_status status) {
    in_step = false;
    if (status == SNN_OK)
        return false;
    /* XRT reports any xclbin that it will not load as a lack of memory, so the library cannot take its word. */
    const snn_status right =
        strstr(snn_last_error(), "XRT would not load") ? SNN_ERROR_DRIVER : SNN_ERROR_OUT_OF_MEMORY;
    if (status != right || !*snn_last_error())
        fail_at(file, line, "%s: %s", snn_status_name(status), snn_last_error());
    failed_steps++;
    return true;
}

static void ignore_log(snn_log_level level, const char *message, void *data) {
    (void)level, (void)message, (void)data;
}

/* Leaks of OpenCL's objects are the shim's to find, and those of memory LeakSanitizer's. */
static void sweep(job_function *job, bool of_allocations) {
    shim_state *shim = target_is_host() && of_allocations ? NULL : use_shim();
    snn_set_log_callback(ignore_log, NULL);
    snn_device *device = open_target(NULL);
    char *selector = strdup(info_of(device).selector);
    snn_device_release(device);
    snn_device_options options = SNN_DEVICE_OPTIONS_INIT;
    options.kernel_style = settings.style;
    options.host_threads = 3;
    job(selector, &options);

    int fault = 0;
    do {
        set_context("number %d fails\n", ++fault);
        if (of_allocations) {
            allocations_to_fault = fault;
        } else {
            shim->calls_to_spare = fault - 1;
            shim->fault = CL_OUT_OF_HOST_MEMORY;
        }
        job(selector, &options);
        if (!target_is_host())
            check_all_released(shim);
    } while (of_allocations ? !allocations_to_fault : !shim->fault);
    printf("%d faults, of which %d failed a call\n", fault - 1, failed_steps);
    CHECK(failed_steps >= 8);
    free(selector);
}

static void sweep_allocations(const void *job) {
    sweep((job_function *)job, true);
}

static void sweep_opencl_calls(const void *job) {
    sweep((job_function *)job, false);
}

void add_job(const char *name, job_function *job) {
    add_test(sweep_allocations, (const void *)job, ISOLATED, "%s/allocations", name);
    add_test(sweep_opencl_calls, (const void *)job, ISOLATED | ON_OPENCL, "%s/opencl_calls", name);
}
