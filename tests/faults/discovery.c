/* The first call of a process lists the devices, and finds out why there are none. So each fault gets a process. */
#include <sys/mman.h>

#include "faults/faults.h"
#include "process/process.h"

typedef struct attempt {
    int number;
    bool reached; /* whether there were so many calls */
} attempt;

static void sweep_processes(void (*body)(void *), int at_least) {
    attempt *a = mmap(NULL, sizeof *a, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(a != MAP_FAILED);
    do {
        set_context("number %d fails\n", ++a->number);
        join_child(start_child(body, a));
    } while (a->reached);
    CHECK(a->number > at_least);
}

static void list_with_a_failing_call(void *data) {
    static log_record log;
    attempt *a = data;
    shim_state *shim = use_shim();
    record_log(&log);
    shim->calls_to_spare = a->number - 1;
    shim->fault = CL_OUT_OF_HOST_MEMORY;
    size_t count;
    OK(snn_device_count(&count));
    a->reached = !shim->fault;
    shim->fault = CL_SUCCESS;
    /* What is left out is told of, and what is listed opens. */
    assert_int_equal(log.counts[SNN_LOG_WARNING], a->reached);
    for (size_t i = 0; i < count; i++) {
        snn_device_info info = SNN_DEVICE_INFO_INIT;
        snn_device *device;
        OK(snn_device_describe(i, &info));
        OK(snn_device_open(info.selector, NULL, &device));
        snn_device_release(device);
    }
}

TEST_WITH(ISOLATED | ON_OPENCL, opencl_calls) {
    sweep_processes(list_with_a_failing_call, 10);
}

static void open_with_a_failing_allocation(void *data) {
    attempt *a = data;
    snn_device *device;
    fail_allocation(a->number);
    const snn_status status = snn_device_open("opencl:0", NULL, &device);
    a->reached = !fail_allocation(0);
    CHECK((status == SNN_ERROR_NO_DEVICE || status == SNN_ERROR_OUT_OF_MEMORY) && *snn_last_error() && !device);
    OK(snn_device_open("host", NULL, &device));
    snn_device_release(device);
}

TEST_WITH(ISOLATED | ON_HOST, allocations) {
    setenv("OCL_ICD_VENDORS", scratch_folder(), 1);
    sweep_processes(open_with_a_failing_allocation, 1);
}
