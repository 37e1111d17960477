/* The features of the processor that microkernels depend on. */
#ifndef SNN_BACKENDS_HOST_CPU_H
#define SNN_BACKENDS_HOST_CPU_H

#include <snn/status.h>

/* A new one needs a bit here and a row in cpu.c. */
enum {
    CPU_AVX2 = 1 << 0,
    CPU_FMA = 1 << 1,
    CPU_AVX512F = 1 << 2,
    CPU_NEON = 1 << 3, /* of 32-bit ARM; on AArch64 it is part of the baseline */
    CPU_VFPV4 = 1 << 4,
};

typedef struct cpu_features {
    unsigned usable;
    unsigned disabled; /* those that the processor has, but SNN_DISABLE_CPU_FEATURES names */
} cpu_features;

snn_status snni_cpu_features(cpu_features *result);

#endif
