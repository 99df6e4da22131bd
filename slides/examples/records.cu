// slide: pair
struct Car { float speed, rest[7]; };

__global__ void a(Car *cars) {
    cars[threadIdx.x].speed *= 2;
}

__global__ void b(float *speeds) {
    speeds[threadIdx.x] *= 2;
}
// end

int main() {
    Car *cars;
    cudaMalloc(&cars, 32 * sizeof(Car));
    cudaMemset(cars, 0, 32 * sizeof(Car));
    a<<<1, 32>>>(cars);
    b<<<1, 32>>>(&cars->speed);
    cudaFree(cars);
}
