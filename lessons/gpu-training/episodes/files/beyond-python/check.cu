// Compares the kernel in saxpy.cu with cuBLAS.
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cuda_runtime.h>

void launch(int n, float a, const float *x, const float *y,
            float *out);

void check(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    std::printf("CUDA error: %s\n", cudaGetErrorString(error));
    std::exit(1);
}

void check(cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    std::printf("cuBLAS error %d\n", static_cast<int>(status));
    std::exit(1);
}

int main()
{
    const int n = 1000;
    const float a = 2;
    float values[n], ours[n], theirs[n];
    const size_t bytes = sizeof values;
    for (int i = 0; i < n; ++i)
        values[i] = i + 1; // whole numbers, so nothing is rounded

    float *x, *y, *out;
    check(cudaMalloc(&x, bytes));
    check(cudaMalloc(&y, bytes));
    check(cudaMalloc(&out, bytes));
    check(cudaMemcpy(x, values, bytes, cudaMemcpyHostToDevice));
    check(cudaMemcpy(y, values, bytes, cudaMemcpyHostToDevice));
    check(cudaMemset(out, 0, bytes));

    launch(n, a, x, y, out);
    check(cudaGetLastError());
    check(cudaMemcpy(ours, out, bytes, cudaMemcpyDeviceToHost));

    cublasHandle_t blas;
    check(cublasCreate(&blas));
    check(cublasSaxpy(blas, n, &a, x, 1, y, 1)); // overwrites y
    check(cudaMemcpy(theirs, y, bytes, cudaMemcpyDeviceToHost));
    check(cublasDestroy(blas));

    int right = 0;
    for (int i = 0; i < n; ++i)
        right += ours[i] == theirs[i];
    std::printf("%d of %d agree with cuBLAS\n", right, n);
}
