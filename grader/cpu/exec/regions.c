#include "cpu/exec/regions.h"

#include "cpu/exec/program.h"
#include "evidence/pass.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 512,
    PLACEMENT = 1 << 16,
    // An odd number of placements, so that an index that is off by a power of two hits nothing.
    GAP = 509 * PLACEMENT,
    DEVICE_REACH = 2 << 20, // a GPU maps memory in pages of this size
    HOST_REACH = ALIGNMENT,
    MAPPED_FROM = 128 * 1024,
    HEAP_SIZE = 8 << 20, // cudaLimitMallocHeapSize
    HEAP_GRAIN = 64,
};

typedef struct {
    DeviceRegion region;
    void *block; // what to release, or NULL
    size_t block_size;
} Entry;

static struct {
    Entry *entries; // in order of address
    size_t count, capacity;
    uint64_t next_address;
    size_t bytes_in_use, heap_in_use;
    int context;
} table = {.next_address = DEVICE_START + GAP};

bool device_owns_address(uint64_t address) {
    return address >= DEVICE_START && address < DEVICE_END;
}

int device_choose_context(int context) {
    int before = table.context;
    table.context = context;
    return before;
}

int exec_context(void) {
    return table.context;
}

int device_of(int context) {
    return context % MOST_DEVICES;
}

bool exec_is_foreign(const DeviceRegion *region) {
    return device_of(region->context) != device_of(table.context) &&
           device_owns_address(region->address);
}

// The number of entries that start at or before `address`.
static size_t count_up_to(uint64_t address) {
    size_t low = 0, high = table.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table.entries[middle].region.address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const DeviceRegion *last_overlap(uint64_t address, uint64_t size) {
    size_t count = count_up_to(address + size - 1);
    const DeviceRegion *region = count ? &table.entries[count - 1].region : NULL;
    return region && region->address + region->size > address ? region : NULL;
}

// Addresses are not reused until they run out, so that a stale pointer is noticed.
static uint64_t find_addresses(size_t size) {
    for (unsigned wraps = 0; wraps < 2;) {
        uint64_t start = table.next_address;
        if (start + size + GAP > SHARED_WINDOW) {
            table.next_address = DEVICE_START + GAP;
            wraps++;
            continue;
        }
        const DeviceRegion *taken = last_overlap(start - GAP, size + 2 * (size_t)GAP);
        table.next_address =
            round_up(taken ? taken->address + taken->size : start + size, PLACEMENT) + GAP;
        if (!taken) return start;
    }
    return 0;
}

static void account(const DeviceRegion *region, size_t sign) {
    if (region->kind == DEVICE_MEMORY_PLAIN || region->kind == DEVICE_MEMORY_MANAGED)
        table.bytes_in_use += sign * region->size;
    if (region->kind == DEVICE_MEMORY_HEAP)
        table.heap_in_use += sign * round_up(region->size, HEAP_GRAIN);
}

static void insert(Entry entry) {
    if (table.count == table.capacity) {
        table.capacity = 2 * table.capacity + 16;
        table.entries = reallocate(table.entries, table.capacity * sizeof entry);
    }
    size_t at = count_up_to(entry.region.address);
    memmove(&table.entries[at + 1], &table.entries[at], (table.count++ - at) * sizeof entry);
    entry.region.context = table.context;
    table.entries[at] = entry;
    account(&entry.region, 1);
}

static void *obtain(size_t size) {
    if (size >= MAPPED_FROM) {
        void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return block == MAP_FAILED ? NULL : block;
    }
    void *block = aligned_alloc(ALIGNMENT, size);
    return block ? memset(block, 0, size) : NULL;
}

static void release(const Entry *entry) {
    if (entry->block_size >= MAPPED_FROM)
        munmap(entry->block, entry->block_size);
    else
        free(entry->block);
}

bool exec_allocate_region(DeviceRegion *region, bool on_host) {
    if (region->size > SHARED_WINDOW - DEVICE_START) return false;
    size_t margin = on_host ? HOST_REACH : 0;
    Entry entry = {.block_size = round_up(MAX(region->size, 1), ALIGNMENT) + 2 * margin};
    entry.block = obtain(entry.block_size);
    if (!entry.block) return false;
    region->bytes = (unsigned char *)entry.block + margin;
    region->address = on_host ? (uintptr_t)region->bytes : find_addresses(region->size);
    entry.region = *region;
    if (region->address)
        insert(entry);
    else
        release(&entry);
    return region->address != 0;
}

bool exec_place_region(DeviceRegion *region, size_t phase) {
    uint64_t start = find_addresses(region->size + phase);
    if (!start) return false;
    region->address = start + phase;
    insert((Entry){.region = *region});
    return true;
}

static Entry *entry_at(uint64_t address) {
    size_t count = count_up_to(address);
    Entry *entry = count ? &table.entries[count - 1] : NULL;
    return entry && entry->region.address == address ? entry : NULL;
}

void exec_remove_region(uint64_t address) {
    Entry *entry = entry_at(address);
    if (!entry) return;
    account(&entry->region, SIZE_MAX);
    release(entry);
    memmove(entry, entry + 1, (size_t)(table.entries + --table.count - entry) * sizeof *entry);
}

static uint64_t reach_of(const DeviceRegion *region) {
    if (region->kind == DEVICE_MEMORY_REGISTERED) return 0;
    return device_owns_address(region->address) ? DEVICE_REACH : HOST_REACH;
}

const DeviceRegion *exec_region_near(uint64_t address) {
    size_t count = count_up_to(address);
    const DeviceRegion *below = count ? &table.entries[count - 1].region : NULL;
    const DeviceRegion *above = count < table.count ? &table.entries[count].region : NULL;
    if (below && address - below->address < below->size + reach_of(below)) return below;
    return above && above->address - address <= reach_of(above) ? above : NULL;
}

uint64_t device_allocate(DeviceMemoryKind kind, size_t size) {
    DeviceRegion region = {.kind = kind, .size = size};
    return exec_allocate_region(&region, kind != DEVICE_MEMORY_PLAIN) ? region.address : 0;
}

bool device_register(void *bytes, size_t size) {
    uint64_t address = (uintptr_t)bytes;
    if (!size || address + size < address || last_overlap(address, size)) return false;
    insert((Entry){.region = {DEVICE_MEMORY_REGISTERED, address, size, .bytes = bytes}});
    return true;
}

bool device_free(DeviceMemoryKind kind, uint64_t address) {
    const Entry *entry = entry_at(address);
    if (!entry || entry->region.kind != kind) return false;
    exec_remove_region(address);
    return true;
}

void device_free_all(void) {
    for (size_t i = table.count; i-- > 0;)
        if (table.entries[i].region.kind != DEVICE_MEMORY_VARIABLE &&
            table.entries[i].region.context == table.context)
            exec_remove_region(table.entries[i].region.address);
    exec_destroy_textures();
}

size_t device_bytes_in_use(void) {
    return table.bytes_in_use;
}

bool device_locate(uint64_t address, DeviceRegion *region) {
    const DeviceRegion *found = exec_region_near(address);
    if (!found || address - found->address >= found->size) return false;
    *region = *found;
    return true;
}

uint64_t exec_heap_allocate(uint64_t size) {
    if (size > HEAP_SIZE - table.heap_in_use) return 0;
    DeviceRegion region = {.kind = DEVICE_MEMORY_HEAP, .size = size};
    return exec_allocate_region(&region, false) ? region.address : 0;
}
