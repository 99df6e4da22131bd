// All is mended but one fault: the host still assigns to the limits.
// expect: host-access

#include "station.cuh"

extern "C" void process_trace(const float *calibration, const float *weights, const float *range,
                              const float *volts, float *motion, int n) {
    Sensor values = {calibration[0], calibration[1], calibration[2]};
    set_sensor(values);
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
