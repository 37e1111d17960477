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
    unsigned twins; /* a bit for each operand that it may be exactly */
} operand;

/* One problem, and where its tensors lie. Temporaries lie at the start of the workspace. */
typedef struct step {
    problem problem;
    location slots[SLOT_COUNT];
    bool main;           /* the caller's algorithm and variant are meant for it */
    const char *context; /* for its errors; may be NULL */
    plan *plan;          /* made after lowering */
    plan_basis basis;
    uint64_t packed_offset; /* of its packed filter, in that operand's snapshot */
} step;

/* An operator as a list of steps, which run in order. */
typedef struct lowered_op {
    operand operands[MAX_OPERANDS];
    int operand_count;
    step *steps;
    size_t step_count;
    int64_t temporary_bytes;
    plan_request request;
    bool validating; /* only the operands are wanted, so no step is added */
    bool may_stage;  /* whether tensors may be copied into the layout that the fast algorithms need */
    bool staged;     /* whether one was */
} lowered_op;

typedef struct operator_type {
    const char *name;
    /* Validates the user's parameters, which may be NULL, and adds the operands and the steps. */
    snn_status (*lower)(const void *params, lowered_op *op);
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
} snapshot;

struct snn_op {
    atomic_long references;
    snn_device *device;
    const char *name;
    lowered_op lowered;
    pthread_mutex_t constants_lock; /* held by whoever takes a snapshot */
    snapshot constants[MAX_OPERANDS];
};

/* The bodies of every operator's public calls. */
snn_status snni_op_infer(const operator_type *type, const void *params, snn_tensor *output);
snn_status snni_op_create(const operator_type *type, snn_device *device, const void *params, snn_op **op);

/* Defines snn_NAME_infer() and snn_NAME_create(). */
#define DEFINE_OPERATOR(name, params_type, lower)                                                \
    static const operator_type name##_type = {#name, lower};                                     \
    snn_status snn_##name##_infer(const params_type *params, snn_tensor *output) {               \
        return snni_op_infer(&name##_type, params, output);                                      \
    }                                                                                            \
    snn_status snn_##name##_create(snn_device *device, const params_type *params, snn_op **op) { \
        return snni_op_create(&name##_type, device, params, op);                                 \
    }

/* Defines snn_NAME_gradient_create(). */
#define DEFINE_GRADIENT(name, forward_type, params_type, lower)                              \
    snn_status snn_##name##_gradient_create(snn_device *device, const forward_type *forward, \
                                            const params_type *params, snn_op **op) {        \
        static const operator_type type = {#name "_gradient", lower};                        \
        return snni_op_create(&type, device, &(gradient_call){forward, params}, op);         \
    }

/* Lowers the operator and plans its steps. */
snn_status snni_op_plan(snn_op *op, const operator_type *type, const void *params);
void snni_op_discard_steps(snn_op *op);

/* Measures the steps' candidates, within the caller's time from `start`, on the clock of now_ns(). */
snn_status snni_op_tune(snn_op *op, uint64_t start);

/* Fills in the fields that tell of tuning. */
void snni_op_describe_tuning(const lowered_op *op, snn_op_info *info);

/* The name of the parameter field that a role stands for; NULL for an unknown role. */
const char *snni_role_name(snn_arg_role role);

snn_status snni_find_operand(const lowered_op *op, snn_arg_role role, int *index);

/* Whether SNN_OP_CONSTANT_FILTER speaks of an operand. */
bool snni_is_promised_constant(const lowered_op *op, int index);

/* A plain snapshot keeps the argument's strides, so it needs the same room before its offset. */
static inline uint64_t snni_plain_offset(const operand *o) {
    return (uint64_t)round_up((int64_t)o->reach.before, SNN_DEFAULT_ALIGNMENT);
}

#endif
