/* cuBLAS's product of two plain matrices. */
#include "cuda_support.h"

#include <cublas_v2.h>
#include <stdio.h>

#define CUBLAS(function, ...) cublas_ok(function(__VA_ARGS__), #function)

/* What cuBLAS recommends for its most demanding devices. With none of its own, a graph would allocate at each launch.
 */
enum { WORKSPACE_BYTES = 32 << 20 };

static cublasHandle_t handle;
static void *workspace;

static bool cublas_ok(cublasStatus_t status, const char *function) {
    return status == CUBLAS_STATUS_SUCCESS || bench_fail("%s: %s", function, cublasGetStatusString(status));
}

/* Setting the stream resets the workspace, so that comes after it. */
static bool open_peer(runner *run, char version[BENCH_TEXT_SIZE]) {
    int number = 0;
    const bool done = cuda_open(run) && CUBLAS(cublasCreate, &handle) && CUBLAS(cublasGetVersion, handle, &number) &&
                      CUBLAS(cublasSetStream, handle, cuda_stream) && CUDA(cudaMalloc, &workspace, WORKSPACE_BYTES) &&
                      CUBLAS(cublasSetWorkspace, handle, workspace, WORKSPACE_BYTES);
    snprintf(version, BENCH_TEXT_SIZE, "%d.%d.%d", number / 10000, number / 100 % 100, number % 100);
    return done;
}

static void close_peer(void) {
    if (handle)
        cublasDestroy(handle);
    if (workspace)
        cudaFree(workspace);
    cuda_close();
}

/* cuBLAS stores by columns, so it sees each matrix transposed, and the product's transpose is b's times a's. */
static bool submit(const void *context) {
    static const cudaDataType types[] = {
        [SNN_F32] = CUDA_R_32F, [SNN_F16] = CUDA_R_16F, [SNN_BF16] = CUDA_R_16BF, [SNN_F64] = CUDA_R_64F};
    static const float single_factors[] = {1, 0};
    static const double double_factors[] = {1, 0};
    const cuda_job *job = context;
    const precision *mode = job->work->mode;
    const extent a = job->work->operands[FIRST].sizes;
    const int rows = (int)a.w, depth = (int)a.c, columns = (int)job->work->operands[SECOND].sizes.c;
    const bool wide = mode->type == SNN_F64;
    const void *alpha = wide ? (const void *)&double_factors[0] : &single_factors[0];
    const void *beta = wide ? (const void *)&double_factors[1] : &single_factors[1];
    const cublasComputeType_t narrow = mode->math == SNN_MATH_TF32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
    const cudaDataType type = types[mode->type];
    return CUBLAS(cublasGemmEx, handle, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, alpha, job->tensors[SECOND],
                  type, columns, job->tensors[FIRST], type, depth, beta, job->tensors[RESULT], type, columns,
                  wide ? CUBLAS_COMPUTE_64F : narrow, CUBLAS_GEMM_DEFAULT);
}

static readiness prepare(void *state, const workload *work, size_t layout, char plan[BENCH_TEXT_SIZE]) {
    (void)layout;
    snprintf(plan, BENCH_TEXT_SIZE, "cublasGemmEx");
    const bool done = cuda_job_load(state, work, ORDER_NHWC) && submit(state) && cuda_finish() &&
                      cuda_job_start(state, submit, state);
    return done ? SIDE_READY : SIDE_FAILED;
}

static void release(void *state) {
    cuda_job_release(state);
}

const side snn_peer = {{"rows"}, sizeof(cuda_job), open_peer,       close_peer,
                       prepare,  release,          cuda_job_repeat, cuda_job_fetch};
