// Modules that the program loads by itself. The grader has not seen their code, so the runner reads
// their kernels and variables from the PTX, and leaves that for the grader to judge.
#include "runner/runner.h"

#include "base/files.h"
#include "ptx/image.h"

#include <stdlib.h>
#include <string.h>

enum { NO_CODE_FOR_DEVICE = 209, LARGEST_FILE = 256 << 20 };

typedef struct {
    const char *ptx;
    Bytes cubin; // empty for one that is loaded as PTX
    PtxModule code;
    LIST(Kernel) kernels;
    int number; // of its files, once it has been left
} Image;

typedef struct {
    const void *handle;
    const Image *image;
    int copy;
} Module;

static LIST(Image *) images;
static LIST(Module) modules; // a handle may be used again, so the last counts

static Image *add_image(const char *ptx, Bytes cubin) {
    Arena *arena = &program.arena;
    Image *image = *PUSH(arena, images) = arena_allocate(arena, sizeof *image);
    image->ptx = arena_copy(arena, ptx, strlen(ptx));
    image->cubin = (Bytes){arena_copy(arena, cubin.data, cubin.size), cubin.size};
    ptx_read(arena, image->ptx, &image->code);
    EACH (function, image->code.functions) {
        if (!function->is_kernel || !function->defined) continue;
        Kernel *kernel = PUSH(arena, image->kernels);
        kernel->name = function->name;
        kernel->reads_data = ptx_may_read_data(&image->code, function->name);
        for (size_t i = 0; i < function->parameter_count; i++)
            *PUSH(arena, kernel->parameter_sizes) = function->variables.items[i].size;
    }
    return image;
}

static bool is_cubin_of(const Image *image, const char *given) {
    size_t size = image->cubin.size;
    char *copy = allocate(size);
    bool is_same = size && peek(copy, given, size) && memcmp(copy, image->cubin.data, size) == 0;
    free(copy);
    return is_same;
}

// NULL for machine code that NVRTC has not made, and for what is no code at all.
static Image *image_of(const char *given) {
    bool is_text = !is_machine_code(given);
    EACH (image, images)
        if (is_text ? !(*image)->cubin.size && same((*image)->ptx, given)
                    : is_cubin_of(*image, given))
            return *image;
    return is_text && ptx_target(given) ? add_image(given, bytes_of("")) : NULL;
}

void modules_note_cubin(Bytes cubin, const char *ptx) {
    runner_lock();
    if (!image_of(cubin.data)) add_image(ptx, cubin);
    runner_unlock();
}

static void leave_for_grader(ApiCall *call, Image *image) {
    static int count;
    if (program.pass != PASS_ORDINARY || is_traced_or_experimental()) return;
    if (!image->number && count == MOST_LOADED_MODULES && program.is_check)
        bank3_unsupported(
            format(&program.arena, "a check reads at most %d different modules", count), false);
    if (!image->number && count < MOST_LOADED_MODULES) {
        image->number = ++count;
        EACH (kernel, image->kernels) kernel->module = count;
        write_file_or_fail(format(&program.arena, MODULE_FILE, program.folder, count, "ptx"),
                           bytes_of(image->ptx));
        write_file_or_fail(format(&program.arena, MODULE_FILE, program.folder, count, "cubin"),
                           image->cubin);
    }
    line_add(&call->line, "module=%d", image->number);
}

EXPORT int cuModuleGetGlobal_v2(void **address, size_t *size, void *module, const char *name);

// The driver may wait for a callback, so it is never called under our lock.
static void add_variables(void *handle, const Image *image, int copy) {
    EACH (variable, image->code.variables) {
        Symbol symbol = {variable->name, .is_constant = variable->space == SPACE_CONSTANT,
                         .context = own_context(), .copy = copy};
        if ((!symbol.is_constant && variable->space != SPACE_GLOBAL) ||
            REAL(cuModuleGetGlobal_v2)((void **)&symbol.address, &symbol.size, handle, symbol.name))
            continue;
        runner_lock();
        *PUSH(&program.arena, program.symbols) = symbol;
        runner_unlock();
    }
}

static void add_module(ApiCall *call, void *handle, Image *image) {
    int copy = new_copy_number();
    runner_lock();
    *PUSH(&program.arena, modules) = (Module){handle, image, copy};
    if (image) leave_for_grader(call, image);
    runner_unlock();
    if (image) add_variables(handle, image, copy);
}

EXPORT int cuModuleLoadDataEx(void **module, const char *given, unsigned count, void *options,
                              void *values);

// The CPU runs PTX alone, so there a cubin's PTX stands in for it.
static int load(const char *name, void **module, const char *given, unsigned count, void *options,
                void *values) {
    ApiCall call;
    call_begin(&call, name, OP_LOAD_MODULE);
    runner_lock();
    Image *image = given ? image_of(given) : NULL;
    runner_unlock();
    if (given && !image && is_machine_code(given) && (program.is_check || program.on_cpu))
        bank3_unsupported("bank3 cannot load a cubin or a fatbin that NVRTC has not just made",
                          false);
    int result = 0, target = image ? ptx_target(image->ptx) : 0;
    if (image && image->cubin.size && program.on_cpu) {
        given = image->ptx;
        if (target / 10 != program.architecture / 10 || target > program.architecture)
            result = NO_CODE_FOR_DEVICE;
    }
    if (!result) result = REAL(cuModuleLoadDataEx)(module, given, count, options, values);
    if (!result) add_module(&call, *module, image);
    line_add(&call.line, "kind=%d", target);
    return call_end(&call, result);
}

int cuModuleLoadDataEx(void **module, const char *given, unsigned count, void *options,
                       void *values) {
    return load(__func__, module, given, count, options, values);
}

EXPORT int cuModuleLoadData(void **module, const char *given) {
    return load(__func__, module, given, 0, NULL, NULL);
}

EXPORT int cuModuleLoad(void **module, const char *path) {
    Arena brief = {0};
    Bytes file;
    int result = path && read_file(&brief, path, LARGEST_FILE, &file)
                     ? load(__func__, module, file.data, 0, NULL, NULL)
                     : record_failure(__func__, OP_LOAD_MODULE, REAL(cuModuleLoad)(module, path));
    arena_free(&brief);
    return result;
}

// All zero for a module that nvcc's own code has registered.
static Module module_of(const void *handle) {
    Module found = {0};
    runner_lock();
    EACH (module, modules)
        if (module->handle == handle) found = *module;
    runner_unlock();
    return found;
}

EXPORT int cuModuleUnload(void *handle) {
    ApiCall call;
    call_begin(&call, __func__, OP_OTHER);
    if (module_of(handle).copy) program_forget_symbols(module_of(handle).copy);
    return call_end(&call, REAL(cuModuleUnload)(handle));
}

EXPORT int cuModuleGetFunction(void **function, void *handle, const char *name) {
    ApiCall call;
    call_begin(&call, __func__, OP_OTHER);
    call_add_name(&call, name);
    int result = REAL(cuModuleGetFunction)(function, handle, name);
    if (result) return call_end(&call, result);
    Module module = module_of(handle);
    Kernel *found = NULL;
    if (module.image)
        EACH (kernel, module.image->kernels)
            if (same(kernel->name, name)) found = kernel;
    EACH (kernel, program.kernels)
        if (!module.copy && same(kernel->name, name)) found = kernel;
    program_add_alias(*function, found, module.copy);
    return call_end(&call, result);
}

static Symbol *symbol_named(int copy, const char *name) {
    EACH (symbol, program.symbols)
        if (same(symbol->name, name) && (copy ? symbol->copy == copy : symbol->shadow != NULL))
            return copy ? symbol : program_symbol(symbol->shadow);
    return NULL;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, void *module, const char *name) {
    ApiCall call;
    call_begin(&call, __func__, OP_SYMBOL_ADDRESS);
    call_add_name(&call, name);
    int result = REAL(cuModuleGetGlobal_v2)(address, size, module, name);
    runner_lock();
    Symbol *known = result || !address ? NULL : symbol_named(module_of(module).copy, name);
    if (known) *address = expose_symbol(known, *address);
    runner_unlock();
    return call_end(&call, result);
}
