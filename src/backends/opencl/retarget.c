#include "backends/opencl/retarget.h"

#include <string.h>

#include "base/error.h"
#include "tensor/shapes.h"

#define TARGET ".target sm_90"

snn_status snni_retarget(char *ptx) {
    char *target = strstr(ptx, TARGET), *mark = target ? strstr(target, SM_90A_MARK) : NULL;
    if (!mark)
        return FAIL(SNN_ERROR_DRIVER, "the driver's binary is not PTX for sm_90 with its comments");
    for (char *at = mark; at; at = strstr(at, SM_90A_MARK))
        memset(at, ' ', strlen(SM_90A_MARK));
    /* The first mark gives up a byte for the new letter. */
    char *end = target + strlen(TARGET);
    if (*end != 'a') {
        memmove(end + 1, end, (size_t)(mark - end));
        *end = 'a';
    }
    return SNN_OK;
}
