// Lesson 39: The bug hunt
//
// A seismic station turns its sensor's volts into a trace of the ground's motion, in three steps:
// calibrate.cu, smooth.cu and clip.cu. Each step reads its settings from constant memory.
//
// Your task: find and mend every fault, so that the trace is right and the kernels read all their
// settings from constant memory.

#include "station.cuh"

// The check calls this several times, with new values each time. The arrays are in host memory.
// `calibration` has the sensor's offset, gain and bend, `weights` has nine weights, and `range` has
// the lowest and the highest value to store. There are n + 8 volts, for n values of motion.
extern "C" void process_trace(const float *calibration, const float *weights, const float *range,
                              const float *volts, float *motion, int n) {
    Sensor values = {calibration[0], calibration[1], calibration[2]};
    cudaMemcpyToSymbol(sensor, &values, sizeof sensor);
    set_weights(weights);
    set_range(range[0], range[1]);

    int count = n + TAPS - 1;
    float *d_volts, *d_speeds, *d_motion;
    cudaMalloc(&d_volts, count * sizeof(float));
    cudaMalloc(&d_speeds, count * sizeof(float));
    cudaMalloc(&d_motion, n * sizeof(float));
    cudaMemcpy(d_volts, volts, count * sizeof(float), cudaMemcpyHostToDevice);

    launch_calibrate(d_volts, d_speeds, count);
    launch_smooth(d_speeds, d_motion, n);
    launch_clip(d_motion, n);

    cudaMemcpy(motion, d_motion, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_volts);
    cudaFree(d_speeds);
    cudaFree(d_motion);
}
