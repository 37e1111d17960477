/* What the backend knows of a card that it has loaded an xclbin on. */
#ifndef SNN_BACKENDS_XCLBIN_CARD_H
#define SNN_BACKENDS_XCLBIN_CARD_H

#include "backends/cl_runtime/runtime.h"
#include "backends/xclbin/kernels.h"

typedef struct pending pending;

typedef struct card {
    runtime_device runtime;
    struct card *next; /* among those that are open */
    char *selector, uuid[UUID_TEXT_SIZE];
    cl_program program;
    cl_kernel kernels[KERNEL_ROLE_COUNT]; /* NULL for those that the xclbin lacks */
    uint32_t versions[KERNEL_ROLE_COUNT];
    kernel_profile profiles[KERNEL_ROLE_COUNT];
    char binder_name[CONTAINER_TEXT_SIZE];
    cl_kernel binder;             /* gives buffers their bank, and is never launched; NULL until it is needed */
    cl_command_queue setup_queue; /* for new buffers */
    cl_mem dummy;                 /* stands for an absent tensor, since a NULL argument crashes XRT */
    pthread_mutex_t lock;         /* over the binder, the kernels' arguments, and the list below */
    pending *oldest, *newest;
    pthread_mutex_t moving; /* over each buffer's `moved`; taken before `lock` */
} card;

static inline const card *card_of(const snn_device *device) {
    return (const card *)device;
}

/* One of the kernels that the xclbin has. */
static inline kernel_role any_role(const card *c) {
    kernel_role role = 0;
    while (!c->kernels[role])
        role++;
    return role;
}

/* Makes the queue and the dummy of a card that has its kernels. */
snn_status snni_card_prepare(card *c);

/* Passes on a status, unless XRT has stopped. */
snn_status snni_card_unless_stopped(card *c, snn_status status);

/* Releases what the commands that have ended held. Unless it is `thorough` it stops at the first that has not, which
 * costs little however many wait. */
void snni_card_reap(card *c, bool thorough);

/* Waits for all the card's commands, and releases what they held. */
void snni_card_drain(card *c);

/* Enqueues a kernel. The job's offsets count from the bindings. */
snn_status snni_card_launch(submission *s, kernel_role role, job j, const binding args[SLOT_COUNT]);

snn_status snni_card_buffer_create(snn_device *device, void *memory, uint64_t size, snn_buffer **buffer);
snn_status snni_card_admit(snn_device *device, uint64_t size, snn_buffer **buffer);
snn_status snni_card_finish(snn_queue *queue);
snn_status snni_card_write(submission *s, binding to, const void *from, uint64_t size);
snn_status snni_card_read(submission *s, void *to, binding from, uint64_t size);
snn_status snni_card_copy(submission *s, binding to, binding from, uint64_t size);
snn_status snni_card_fill(submission *s, binding to, const void *pattern, size_t pattern_size, uint64_t size);
snn_status snni_card_map(snn_queue *queue, binding from, uint64_t size, snn_map_access access, void **memory);
snn_status snni_card_unmap(submission *s, snn_buffer *buffer, void *memory);

snn_status snni_card_plan(snn_device *device, const problem *p, plan **result);
snn_status snni_card_list(const snn_device *device, const problem *p, listed_plan **plans, size_t *count);
snn_status snni_card_pack(plan *p, submission *s, binding packed, binding filter);
snn_status snni_card_run(plan *p, submission *s, const binding args[SLOT_COUNT]);
void snni_card_release_plan(plan *p);

#endif
