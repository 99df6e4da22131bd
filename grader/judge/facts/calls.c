// Facts about single CUDA calls.
#include "judge/facts/facts.h"

bool is_kernel_fault(int result) {
    return result == ILLEGAL_ADDRESS || result == LAUNCH_TIMEOUT || result == FAILED_ASSERTION ||
           (result >= 714 && result <= LAUNCH_FAILURE);
}

bool is_gpu_failure(int result) {
    static const int errors[] = {35, 46, 100, 209, 214, 221, 222, 802, 803};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (result == errors[i]) return true;
    return false;
}

const char *uploaded_symbol(const Event *event, uint64_t *first_byte) {
    bool by_name = same(event->by_symbol, "to") && event->to.in == IN_SHADOW;
    if (event->result || event->operation == OP_ALLOCATE || (!by_name && event->to.in != IN_SYMBOL))
        return NULL;
    *first_byte = event->to.offset + (by_name ? event->offset : 0);
    return event->to.name;
}

const Address *symbol_of(const Event *event) {
    return same(event->by_symbol, "to") ? &event->to : &event->from;
}

const Address *overrun_end(const Event *copy, uint64_t *first_byte) {
    const Address *ends[] = {&copy->to, &copy->from};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const Address *end = ends[i];
        uint64_t room = end->size - MIN(end->offset, end->size);
        uint64_t offset = copy->by_symbol && end == symbol_of(copy) ? copy->offset : 0;
        *first_byte = end->offset + offset;
        if (end->size && copy->bytes && (offset > room || copy->bytes > room - offset)) return end;
    }
    return NULL;
}

const Function *kernel_of(const DeviceCode *code, const Event *event) {
    // Modules that are compiled from one source have the same names.
    if (event->module)
        EACH (function, code->functions)
            if (function->loaded_as == event->module && same(function->name, event->kernel))
                return function;
    return event->kernel ? find_function(code, event->kernel) : NULL;
}

const Parameter *parameter_of(const Function *kernel, const AddressArgument *argument) {
    return kernel && argument->parameter < kernel->parameters.count
               ? &kernel->parameters.items[argument->parameter]
               : NULL;
}

const Upload *latest_upload(const Facts *facts, int call) {
    const Upload *found = NULL;
    EACH (upload, facts->uploads)
        if (upload->event->pass == PASS_ORDINARY && upload->event->call <= call) found = upload;
    return found;
}

uint64_t threads_in_block(const Event *launch) {
    return launch->block[0] * launch->block[1] * launch->block[2];
}
