// thrashing.cu with eight pixels for each thread, which is enough to cure it.

#include <cuda_runtime.h>

constexpr int RADIUS = 7;
constexpr int SIDE = 2 * RADIUS + 1;

constexpr int PIXELS = 8; // for each thread, one below the other

// A block's threads, and the pixels that it reads: its own, and a border all round.
constexpr int BLOCK_X = 32, BLOCK_Y = 8;
constexpr int BLOCK_ROWS = BLOCK_Y * PIXELS;
constexpr int TILE_X = BLOCK_X + 2 * RADIUS, TILE_Y = BLOCK_ROWS + 2 * RADIUS;

// A column of the filter, padded so that four 16-byte loads fetch it.
struct alignas(16) Column {
    float weights[SIDE + 1];
};

__constant__ Column columns[SIDE];

// Beyond an edge, the image repeats its nearest pixel.
__device__ float pixel(const float *image, int x, int y, int width, int height) {
    return image[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
}

__global__ void filter_tile(const float *image, float *result, int width, int height) {
    __shared__ float tile[TILE_Y][TILE_X];
    int left = blockIdx.x * BLOCK_X, top = blockIdx.y * BLOCK_ROWS;

    // With fixed counts these loops unroll, and a thread's loads are all under way together.
#pragma unroll
    for (int row = 0; row < TILE_Y; row += BLOCK_Y) {
#pragma unroll
        for (int column = 0; column < TILE_X; column += BLOCK_X) {
            int x = column + threadIdx.x, y = row + threadIdx.y;
            if (x < TILE_X && y < TILE_Y) {
                tile[y][x] = pixel(image, left + x - RADIUS, top + y - RADIUS, width, height);
            }
        }
    }
    __syncthreads();

    int x = threadIdx.x, y = threadIdx.y * PIXELS;
    float sums[PIXELS] = {};
#pragma unroll 1
    for (int dx = 0; dx < SIDE; dx++) {
        Column column = columns[dx];
#pragma unroll
        for (int dy = 0; dy < SIDE; dy++) {
            float weight = column.weights[dy];
#pragma unroll
            for (int p = 0; p < PIXELS; p++) sums[p] += weight * tile[y + p + dy][x + dx];
        }
    }
#pragma unroll
    for (int p = 0; p < PIXELS; p++) {
        if (left + x < width && top + y + p < height) {
            result[(top + y + p) * width + left + x] = sums[p];
        }
    }
}

extern "C" void find_stars(const float *shape, const float *image, float *result, int width,
                           int height) {
    Column transposed[SIDE] = {};
    for (int k = 0; k < SIDE * SIDE; k++) transposed[k % SIDE].weights[k / SIDE] = shape[k];
    cudaMemcpyToSymbol(columns, transposed, sizeof transposed);

    size_t bytes = width * height * sizeof(float);
    float *d_image, *d_result;
    cudaMalloc(&d_image, bytes);
    cudaMalloc(&d_result, bytes);
    cudaMemcpy(d_image, image, bytes, cudaMemcpyHostToDevice);

    dim3 threads(BLOCK_X, BLOCK_Y);
    dim3 blocks((width + BLOCK_X - 1) / BLOCK_X, (height + BLOCK_ROWS - 1) / BLOCK_ROWS);
    filter_tile<<<blocks, threads>>>(d_image, d_result, width, height);

    cudaMemcpy(result, d_result, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    cudaFree(d_result);
}
