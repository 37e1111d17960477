/* What the emulator's xclbins hold in place of a bitstream: a shared library of the kernels, with this table. */
#ifndef SNN_EMULATOR_PAYLOAD_H
#define SNN_EMULATOR_PAYLOAD_H

#include <stddef.h>

/* The card's name, and the platform of its xclbins. */
#define EMULATOR_NAME "snn_fpga_emulator"

typedef union payload_value {
    void *pointer;
    unsigned char scalar[4];
} payload_value;

typedef struct payload_argument {
    const char *name, *type;
    const char *port; /* NULL for a scalar */
} payload_argument;

typedef struct payload_kernel {
    const char *name, *role;
    const payload_argument *arguments;
    size_t argument_count;
    void (*run)(const payload_value *values);
} payload_kernel;

/* Ends with an entry that has no name. */
#define PAYLOAD_TABLE "snn_payload"
extern const payload_kernel snn_payload[];

#endif
