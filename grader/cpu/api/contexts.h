// A context has its own buffers, its own streams, and its own copy of each module's variables. It
// is known by a number. Each device has a primary one, with the device's number, which is what the
// runtime API uses unless the driver API has made another current.
#pragma once

#include "cpu/api/call.h"
#include "cpu/device.h"

int current_context(void);
void make_current(int context);
CudaError check_device(int device);
// What a call with these traits needs before it can begin. The runtime API starts the driver and
// makes a context current by itself; the driver API leaves both to the program.
CudaError enter_context(int traits);
// Discards all that the context holds.
CudaError reset_context(int context);
