// The table of all memory that kernels can reach outside their windows.
#pragma once

#include "cpu/device.h"

// Gives `region` zeroed bytes and an address. False when there is no room.
bool exec_allocate_region(DeviceRegion *region, bool on_host);
// Gives `region`, which has its bytes, an address that is `phase` more than a multiple of 64 KB.
bool exec_place_region(DeviceRegion *region, size_t phase);
void exec_remove_region(uint64_t address);

// The region that holds `address`, or that it misses by so little that a GPU would not fault.
// NULL if there is none. The pointer holds until the table changes.
const DeviceRegion *exec_region_near(uint64_t address);

int exec_context(void);
// Whether it is the memory of another device than the chosen context's.
bool exec_is_foreign(const DeviceRegion *region);

// malloc in a kernel.
uint64_t exec_heap_allocate(uint64_t size);

void exec_destroy_textures(void);
