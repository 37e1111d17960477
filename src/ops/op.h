/* What an operator's file provides, and what all operators share. */
#ifndef SNN_OPS_OP_H
#define SNN_OPS_OP_H

#include "base/view.h"
#include "core/handles.h"
#include "ops/region.h"
#include "tune/choice.h"

enum { WORKSPACE_OPERAND = 0, MAX_OPERANDS = 12 };

/* An argument, as the user sees it. */
typedef struct operand {
    snn_arg_role role;
    snn_tensor tensor;
    view view;
    byte_reach reach;
    bool read, written;
    unsigned in_place; /* a bit for each operand that it may be exactly */
} operand;

/* One problem, and where its tensors lie. Temporaries lie at the start of the workspace. */
typedef struct step {
    problem problem;
    location slots[SLOT_COUNT];
    bool main;           /* the caller's algorithm and variant are meant for it */
    const char *context; /* for its errors; may be NULL */
    plan *plan;          /* made after lowering */
    plan_basis basis;
    bool has_packed_constant; /* whether the filter's snapshot holds it packed for this step */
    uint64_t packed_offset;   /* of that, in the snapshot */
} step;

/* An operator as a list of steps, which run in order. */
typedef struct lowered_op {
    operand *operands; /* while it is lowered, there is room for MAX_OPERANDS */
    int operand_count;
    step *steps;
    size_t step_count;
    int64_t temporary_bytes;
    plan_request request;
    bool validating; /* only the operands are wanted, so no step is added */
    bool may_stage;  /* whether tensors may be copied into the layout that the fast algorithms need */
    bool staged;     /* whether one was */
} lowered_op;

/* An operator with no operand but its workspace. */
static inline lowered_op empty_op(operand room[MAX_OPERANDS], bool validating) {
    room[WORKSPACE_OPERAND] = (operand){0};
    return (lowered_op){.operands = room, .operand_count = 1, .validating = validating};
}

typedef struct operator_type {
    const char *name;
    /* Validates the user's parameters, which may be NULL, and adds the operands and the steps. */
    snn_status (*lower)(const void *params, lowered_op *op);
    bool is_gradient;
} operator_type;

/* The parameters of a gradient's `lower`. */
typedef struct gradient_call {
    const void *forward, *params;
} gradient_call;

/* How an operand's constant is kept: first a plain copy, if a step reads one, and then each packed filter. */
typedef struct snapshot {
    _Atomic(snn_buffer *) buffer; /* set once, then rewritten in place */
    bool plain;
    uint64_t size;
    snn_op *owner; /* unless NULL, the operator whose snapshot stands in for this one; retained */
    int index;     /* of the operand there */
} snapshot;

struct snn_op {
    atomic_long references;
    snn_device *device;
    const operator_type *type;
    lowered_op lowered;
    pthread_mutex_t constants_lock; /* held by whoever takes a snapshot */
    snapshot constants[MAX_OPERANDS];
};

/* The bodies of every operator's public calls. Unless `source` is NULL, the new operator shares its constants. */
snn_status snni_op_infer(const operator_type *type, const void *params, snn_tensor *output);
snn_status snni_op_create(const operator_type *type, snn_device *device, const void *params, snn_op *source,
                          snn_op **op);

/* Defines snn_NAME_infer(), snn_NAME_create(), and the type that kinds.c lists. */
#define DEFINE_OPERATOR(name, params_type, lower)                                                \
    const operator_type snni_##name##_type = {#name, lower, false};                              \
    snn_status snn_##name##_infer(const params_type *params, snn_tensor *output) {               \
        return snni_op_infer(&snni_##name##_type, params, output);                               \
    }                                                                                            \
    snn_status snn_##name##_create(snn_device *device, const params_type *params, snn_op **op) { \
        return snni_op_create(&snni_##name##_type, device, params, NULL, op);                    \
    }

/* Defines snn_NAME_gradient_create(). */
#define DEFINE_GRADIENT(name, forward_type, params_type, lower)                                                   \
    const operator_type snni_##name##_gradient_type = {#name "_gradient", lower, true};                           \
    snn_status snn_##name##_gradient_create(snn_device *device, const forward_type *forward,                      \
                                            const params_type *params, snn_op **op) {                             \
        return snni_op_create(&snni_##name##_gradient_type, device, &(gradient_call){forward, params}, NULL, op); \
    }

/* Lowers the operator and plans its steps. */
snn_status snni_op_plan(snn_op *op, const void *params, snn_op *source);
void snni_op_discard_steps(snn_op *op);

/* Measures the steps' candidates, within the caller's time from `start`, on the clock of now_ns(). */
snn_status snni_op_tune(snn_op *op, uint64_t start);

/* Fills in the fields that tell of tuning. */
void snni_op_describe_tuning(const lowered_op *op, snn_op_info *info);

/* The name of the parameter field that a role stands for; NULL for an unknown role. */
const char *snni_role_name(snn_arg_role role);

snn_status snni_find_operand(const lowered_op *op, snn_arg_role role, int *index);

/* constants.c */

/* Whether SNN_OP_CONSTANT_FILTER speaks of an operand. */
bool snni_is_promised_constant(const lowered_op *op, int index);

/* Before planning: takes over the snapshots of `source` that fit, and narrows each step's request to what they hold. */
snn_status snni_share_constants(snn_op *op, snn_op *source);

/* After planning: lays out the other snapshots. */
void snni_lay_out_constants(snn_op *op);

/* NULL if the constant has not been set. */
snn_buffer *snni_constant_buffer(const snn_op *op, int index);

snn_status snni_take_snapshot(snn_op *op, snn_queue *queue, int index, binding from, snn_event *const *wait,
                              size_t wait_count, snn_event **event);

/* A plain snapshot keeps the argument's strides, so it needs the same room before its offset. */
static inline uint64_t snni_plain_offset(const operand *o) {
    return (uint64_t)round_up((int64_t)o->reach.before, SNN_DEFAULT_ALIGNMENT);
}

#endif
