#include "backends/host/cpu.h"

#include <stdbool.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>

#include "base/arith.h"
#include "base/error.h"

/* Every build knows every name, so that one setting serves machines of several kinds. */
#ifdef __x86_64__
/* A caller's constructor may run before the one that calls __builtin_cpu_init(). */
#define X86_HAS(name) (__builtin_cpu_init(), __builtin_cpu_supports(name) != 0)
#else
#define X86_HAS(name) false
#endif
#ifdef __arm__
#define ARM_HAS(capability) ((getauxval(AT_HWCAP) & (capability)) != 0)
#else
#define ARM_HAS(capability) false
#endif

snn_status snni_cpu_features(cpu_features *result) {
    const struct {
        const char *name;
        unsigned bit;
        bool present;
    } known[] = {
        {"avx2", CPU_AVX2, X86_HAS("avx2")},
        {"fma", CPU_FMA, X86_HAS("fma")},
        {"avx512f", CPU_AVX512F, X86_HAS("avx512f")},
        {"neon", CPU_NEON, ARM_HAS(HWCAP_ARM_NEON)},
        {"vfpv4", CPU_VFPV4, ARM_HAS(HWCAP_ARM_VFPv4)},
    };
    unsigned present = 0, named = 0;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        present |= known[i].present ? known[i].bit : 0;

    const char *word = secure_getenv("SNN_DISABLE_CPU_FEATURES");
    while (word && *(word += strspn(word, ", "))) {
        const size_t length = strcspn(word, ", ");
        size_t i = 0;
        while (i < COUNT_OF(known) && (strncasecmp(word, known[i].name, length) != 0 || known[i].name[length]))
            i++;
        if (i == COUNT_OF(known))
            return INVALID("SNN_DISABLE_CPU_FEATURES has \"%.*s\"; it takes avx2, fma, avx512f, neon and vfpv4",
                           (int)min64((int64_t)length, 100), word);
        named |= known[i].bit;
        word += length;
    }
    *result = (cpu_features){.usable = present & ~named, .disabled = present & named};
    return SNN_OK;
}
