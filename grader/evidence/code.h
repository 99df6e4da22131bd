// A program's device code: its constants, and what each function does with memory.
#pragma once

#include "base/place.h"
#include "evidence/space.h"

typedef enum { STORES_OTHER, STORES_LITERAL, STORES_PARAMETER, STORES_CONSTANT } Stored;

// Whether the lanes of a warp give a constant read the same address. Of several, the last counts.
typedef enum { INDEX_UNIFORM, INDEX_UNKNOWN, INDEX_VARYING } Uniformity;

// What a varying index comes to, from the least costly to the most.
typedef enum {
    DIVERGES_NEVER,
    DIVERGES_TO_STAGE, // the lanes share out a copy to shared memory
    DIVERGES_ONCE,     // by the thread's number
    DIVERGES_IN_LOOP,  // likewise, but again and again
    DIVERGES_BY_DATA,  // by what each lane has loaded
} Divergence;

typedef struct {
    Space space;
    bool stores;
    bool indexed;    // a register is part of the constant address
    uint32_t offset; // in the bank; when indexed, only the instruction's share of it
    uint32_t width;
    const char *symbol; // mangled; NULL when it cannot be told
    Place place;
    Place caller; // the function's own line, when `place` is in another that was inlined there
    const char *instruction;

    // What following the registers adds. For an indexed constant, it is only the likeliest symbol.
    const char *traced;   // the variable that the address was made from, mangled
    int parameter;        // or the kernel's parameter, from 1
    Stored stored;        // by a local store, whose `offset` and `indexed` are then about the stack
    uint32_t stored_from; // the number itself, or its offset in its bank

    Uniformity uniformity; // of a read of a bank
    Divergence divergence; // of one that is varying
} Access;

// One instruction of the listing. Each of its accesses has this same `text`, by address.
typedef struct {
    const char *text;  // "@P0 LDG.E R2, desc[UR4][R2.64]"
    const char *label; // that a branch reaches it by, such as ".L_x_0", or NULL
    Place place;
    // The statement of the PTX that it was made from. `function` is mangled, or NULL if unknown.
    int ptx_line;
    const char *function;
    size_t statement;
} SassInstruction;

typedef struct {
    uint32_t size;
    bool is_address; // 64 bits and an integer, as a pointer is
    bool is_used;
    bool is_written; // the kernel itself stores through it
    int store_line;  // where, if that is in the kernel's own file
} Parameter;

typedef LIST(Parameter) Parameters;

typedef enum {
    COPY_OF_PARAMETER, // a by-value struct
    COPY_OF_LITERALS,  // a table written out in the function
    COPY_OF_TABLE,     // a variable, or memory that every thread reads alike
    COPY_OF_DATA,      // the thread's own share of a buffer, unchanged
    COPY_COMPUTED,     // a table that every thread works out alike
    COPY_NONE,         // working storage, but too large to call it scratch
} CopyKind;

// In bytes, of a variable that starts from a few given values and then changes.
enum { LARGEST_SCRATCH = 64 };

// One of the user's own variables that each thread keeps in local memory.
typedef struct {
    CopyKind kind;
    uint32_t size;
    const char *source;     // the variable that it is filled from, mangled, or NULL
    int parameter;          // or the function's parameter, from 1, or 0
    bool is_changed;        // after it was filled
    bool is_passed;         // to a function that was not inlined, by its address
    bool is_argument;       // it is such a function's by-value parameter
    bool index_is_constant; // the index that reads it comes from constant memory
    Place place, read;      // where it is filled, and where it is read or handed over
    const char *instruction;
} LocalCopy;

// Where the address of a constant stops being known as one.
typedef struct {
    const char *symbol;
    Place place;
    bool is_stored; // in memory; otherwise a generic load goes through it
} Escape;

typedef struct {
    const char *name;  // mangled
    const char *label; // as the student wrote it
    size_t module;
    size_t loaded_as; // see Event.module in record.h
    bool is_kernel;
    Place place;
    LIST(SassInstruction) instructions;
    LIST(Access) accesses;
    Strings callees;
    bool calls_through_pointer;
    bool traps;
    Parameters parameters;
    Strings constants; // the ones it reads, mangled
    LIST(LocalCopy) copies;
    bool copies_known;
    LIST(Escape) escapes;
} Function;

typedef struct {
    const char *name, *label;
    size_t module;
    bool is_constant; // otherwise it is a __device__ variable
    uint32_t offset, size;
    uint64_t host_size; // of its stand-in, as the host's compiler laid that out, or 0 if unknown
} Variable;

// A function as the cubin lists it.
typedef struct {
    const char *name;
    size_t module;
    uint32_t symbol_index;
    uint64_t size;
    uint32_t registers, frame_size;             // for each thread
    uint64_t shared_size;                       // static, for each block
    uint32_t parameters_start, parameters_size; // in bank 0
    LIST(uint32_t) parameter_offsets;           // from that start, in order
    Bytes literals;                             // bank 2, where ptxas keeps numbers of its own
} Layout;

// Bank 4 holds the addresses of variables and of functions such as vprintf.
typedef struct {
    const char *name;
    size_t module;
    uint32_t offset;
} AddressSlot;

typedef struct {
    LIST(Variable) variables;
    LIST(Function) functions;
    LIST(Layout) layouts;
    LIST(AddressSlot) slots;
    Strings module_files; // the source of each module in turn, or NULL where several were linked
    bool is_debug;        // built with -G
} DeviceCode;

typedef LIST(const Function *) Functions;

const Function *find_function(const DeviceCode *code, const char *name);
const Variable *find_variable(const DeviceCode *code, const char *name);
const Variable *constant_at(const DeviceCode *code, size_t module, uint32_t offset);
const Layout *find_layout(const DeviceCode *code, size_t module, const char *name);
// The largest block that a GPU has the registers for.
unsigned most_threads_of(const Layout *layout);
// Which parameter lies at this offset of bank 0, from 1, or 0 for the driver's own values.
int parameter_at(const Layout *layout, uint32_t offset);
uint32_t parameter_size(const Layout *layout, int number);
// Every kernel fetches its pointers and sizes from bank 0. There, only a struct is worth showing.
bool is_notable_load(const Layout *layout, const Access *access);
// The variable that it reads, or the likeliest one, or NULL.
const char *variable_of(const Access *access);
// The constants that one read of bank 3 covers: a wide load can take in several small ones.
Strings constants_in(Arena *arena, const DeviceCode *code, size_t module, const Access *access);
// The least uniform of the reads that the kernel may make of this variable, or NULL. A place with
// no file stands for any.
const Access *worst_read(const DeviceCode *code, const char *kernel, Space space,
                         const char *symbol, Place place);
const char *uniformity_name(Uniformity uniformity);
// Adds the function and everything that it can call, each once.
void add_reachable(Arena *arena, const DeviceCode *code, const Function *function, Functions *all);
bool reads_space(const Functions *functions, Space space);
bool reads_constant(const Functions *functions, const char *symbol);

// "smooth" for "_Z6smoothPKfPfi": with no namespace, template arguments or parameters.
const char *plain_name(Arena *arena, const char *mangled);
// "smooth(float const*, float*, int)".
const char *full_name(Arena *arena, const char *mangled);
