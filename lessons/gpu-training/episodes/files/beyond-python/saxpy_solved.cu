// out = a * x + y, with one thread for each element.
__global__ void saxpy(int n, float a, const float *x,
                      const float *y, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a * x[i] + y[i];
}

void launch(int n, float a, const float *x, const float *y,
            float *out)
{
    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    saxpy<<<blocks, threads>>>(n, a, x, y, out);
}
