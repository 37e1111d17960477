/* An OpenCL driver that plays an FPGA card under XRT, and keeps to XRT's rules: docs/fpga.md lists them.
 *
 * One lock covers everything. Commands wait in one list, in the order of their arrival, until something flushes or
 * blocks, and then run on that thread. So a missing wait gives stale data here too. */
#ifndef SNN_EMULATOR_EMULATOR_H
#define SNN_EMULATOR_EMULATOR_H

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl_icd.h>

#include "backends/xclbin/container.h"
#include "payload.h"

/* Each file puts its calls in here. */
extern cl_icd_dispatch calls;
#define ON_LOAD __attribute__((constructor)) static void

/* The start of every object. The ICD loader reads the first field. */
typedef struct object {
    const cl_icd_dispatch *dispatch;
    atomic_uint references;
} object;

struct _cl_platform_id {
    object base;
};

struct _cl_device_id {
    object base;
    cl_program program; /* the one that is loaded */
    uint64_t bank_use[MOST_BANKS];
    bool stopped; /* a command has failed */
};

struct _cl_context {
    object base;
};

struct _cl_command_queue {
    object base;
    cl_context context;
    cl_command_queue_properties properties;
};

struct _cl_program {
    object base;
    cl_context context;
    container contents; /* without the file's bytes */
    int file;           /* of the payload */
    void *library;
    const payload_kernel *kernels;
};

struct _cl_mem {
    object base;
    cl_context context;
    cl_mem_flags flags;
    size_t size;
    cl_mem parent; /* has the memory of a sub-buffer */
    size_t origin;
    unsigned char *host;   /* the caller's memory, or what a flag had us allocate; else NULL */
    unsigned char *memory; /* on the card, once it has a bank */
    unsigned char *shadow; /* the host's copy of that, through which every transfer passes; may be `host` */
    size_t bank;
    bool resident; /* the card's copy counts, and not the host's */
    size_t map_offset, map_size;
    bool map_writes;
    unsigned commands; /* that wait, and name it */
};

enum { MOST_ARGUMENTS = 128 };

/* A command is its own event. Like XRT's, it retains neither its buffers nor its pattern. */
struct _cl_event {
    object base;
    cl_command_queue queue;
    cl_event next;
    cl_int status;
    cl_ulong start, end;
    void (*run)(cl_event command);
    cl_mem buffers[MOST_ARGUMENTS];
    size_t offset, from_offset, size, pattern_size;
    void *data;
    cl_kernel kernel; /* retained */
    payload_value values[MOST_ARGUMENTS];
};

extern struct _cl_platform_id the_platform;
extern struct _cl_device_id the_card;

#define LARGEST_BUFFER (UINT64_C(1) << 32)
enum { BASE_ALIGNMENT = 4096 };

#define OWN_HOST_MEMORY (CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

/* Holds the lock until the end of the block. It may be taken again inside. */
#define LOCKED __attribute__((cleanup(unlock), unused)) const bool locked = lock()
bool lock(void);
void unlock(const bool *unused);

/* A zeroed object with one reference. Running out of the host's memory ends the process. */
void *new_object(size_t size);
void *allocate(size_t size);
cl_int retain(void *any);
bool drop(void *any); /* true for the last reference */

/* Prints the cause, as XRT does, and gives the code. */
cl_int refuse(cl_int code, const char *cause);

/* Where XRT would crash. */
_Noreturn void crash(const char *cause);

/* Ends a call that makes an object. */
void *made(void *result, cl_int code, cl_int *error);

/* The last three parameters of a query, and the answers to it. */
#define QUERY size_t room, void *to, size_t *size
cl_int answer(const void *value, size_t value_size, QUERY);
#define ANSWER(type, value) answer((const type[]){value}, sizeof(type), room, to, size)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, room, to, size)

/* The last three parameters of a command. */
#define EVENTS cl_uint wait_count, const cl_event *wait, cl_event *event
cl_int enqueue(cl_command_queue queue, const struct _cl_event *command, bool blocking, EVENTS);

/* Whether a command of this kind waits, whose first buffer this is. */
bool awaits(cl_mem buffer, void (*run)(cl_event command));

static inline cl_mem owner_of(cl_mem buffer) {
    return buffer->parent ? buffer->parent : buffer;
}

static inline bool holds(cl_mem buffer, size_t offset, size_t size) {
    return size && offset <= buffer->size && size <= buffer->size - offset;
}

static inline bool starts_a_page(const void *memory) {
    return memory && (uintptr_t)memory % BASE_ALIGNMENT == 0;
}

/* Puts a buffer in one of the banks, unless it has one. False if none has room. */
bool place_buffer(cl_mem buffer, const bank_set *banks);

/* Whether it has a bank, which one that has not been an argument gets only if there is no doubt which. */
bool has_place(cl_mem buffer);

/* The banks that all ports of the loaded xclbin reach: none if there is no xclbin. */
bank_set common_banks(void);

/* What a launch asks beyond its kernel's signature version; NULL if nothing. `origins` has the bits of its sub-buffers'
 * origins. */
const char *breach_of_contract(const container_kernel *kernel, const payload_value *values, size_t origins);

/* Readies a buffer for a kernel, and gives its memory. */
void *lend_buffer(cl_mem buffer);

#endif
