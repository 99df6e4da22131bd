// What the station's files share. The launch functions take arrays in device memory.
#pragma once

constexpr int TAPS = 9, THREADS = 256;

struct Sensor {
    float offset, gain, bend;
};

void set_sensor(const Sensor &values);
void launch_calibrate(const float *volts, float *speeds, int count);

void set_weights(const float *weights);
void launch_smooth(const float *speeds, float *motion, int n);

void set_range(float low, float high);
void launch_clip(float *motion, int n);
