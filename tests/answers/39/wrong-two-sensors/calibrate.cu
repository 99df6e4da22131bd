// Turns the sensor's volts into the speed of the ground.

#include "station.cuh"

__global__ void calibrate(const float *volts, float *speeds, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;

    float v = volts[i] - sensor.offset;
    speeds[i] = sensor.gain * v / (1.0f + sensor.bend * fabsf(v) / 10.0f);
}

void launch_calibrate(const float *volts, float *speeds, int count) {
    int blocks = (count + THREADS - 1) / THREADS;
    calibrate<<<blocks, THREADS>>>(volts, speeds, count);
}
