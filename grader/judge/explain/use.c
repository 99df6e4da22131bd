// Results that do not come from the table in constant memory.
#include "judge/explain/explainer.h"

static void say_unused(Explainer *ex, Explanation *about, const Access *load) {
    size_t tables = 0;
    EACH (argument, ex->facts->evidence->script->calls.items[0].arguments)
        tables += argument->role == ROLE_TABLE;
    // Of several tables, the one that is read here may be the one that is used.
    move_to(about, load         ? load->place
                   : tables > 1 ? entry_place(ex)
                                : ex->facts->bank_reads.items[0]->place);
    say_as_summary(about, "constant memory is read, but the results do not come from it");
    if (load) return;
    EACH (kernel, ex->facts->launched) {
        Functions reached = {0};
        add_reachable(ex->arena, ex->facts->code, *kernel, &reached);
        if ((*kernel)->is_kernel && !reads_space(&reached, SPACE_CONSTANT))
            add_note(about, "%s() reads no constant memory.", (*kernel)->label);
    }
}

void explain_swap_ignored(Explainer *ex, Explanation *about, const Violation *violation) {
    const Mismatch *mismatch = &ex->facts->evidence->comparison.mismatches[PASS_SWAPPED];
    const char *when = call_words(ex, mismatch->call);
    bool is_unmoved = mismatch->pattern == PATTERN_OWN_TABLE;
    const Access *load = table_load(ex);
    if (violation->kind == KIND_NOT_CONSTANT) {
        say_unused(ex, about, load);
        add_note(about,
                 "The check ran %s again, with another table in constant memory while the kernels "
                 "ran. `%s` %s.",
                 when, mismatch->name, is_unmoved ? "took no notice" : "did not follow it");
        add_note(about,
                 "The kernel that reads the data has to take every value of %s from constant "
                 "memory, and not from another copy.",
                 is_unmoved ? table_name(ex) : given_table_name(ex));
        show_load(ex, about, load);
        return;
    }
    bool reads_bank = ex->facts->bank_reads.count;
    if (reads_bank) load = ex->facts->bank_reads.items[0];
    if (load) move_to(about, load->place);
    say(about, "the results do not come from the kernel's own arguments");
    add_note(about, "The check ran %s again, with other values in the launch's arguments. `%s` %s.",
             when, mismatch->name, is_unmoved ? "took no notice" : "did not follow them");
    add_note(
        about,
        "An argument passed by value travels with the launch, and is read from bank 0, c[0x0]. %s",
        reads_bank ? "A __constant__ variable is in bank 3, and needs an upload of its own."
                   : "With a pointer, only the address travels that way.");
}

void explain_deprival_ignored(Explainer *ex, Explanation *about, const Violation *violation) {
    const char *when = call_words(ex, ex->facts->evidence->comparison.unaffected_call);
    if (violation->kind == KIND_HOST_WORK) {
        say(about, "the results do not come from a kernel");
        add_note(about,
                 "The check ran %s again with every launch left out, and the outputs were still "
                 "right. The work has to be done on the device.",
                 when);
        return;
    }
    const Access *load = table_load(ex);
    say_unused(ex, about, load);
    add_note(
        about,
        "The check ran %s again with constant memory cleared, and the outputs were still right.",
        when);
    show_load(ex, about, load);
}

void explain_table_apart(Explainer *ex, Explanation *about, const Violation *violation) {
    bool in_bank = violation->kind == KIND_NOT_CONSTANT;
    bool for_show = ignores_its_data(ex->facts, violation->call);
    const Access *load = table_load(ex);
    if (load) move_to(about, load->place);
    say_as_summary(about, "the kernel that %s is not the one that %s the data",
                   in_bank ? "reads constant memory" : "is passed the values",
                   for_show ? "works on" : "reads");
    if (for_show)
        add_note(about,
                 "The check ran %s again, and sent every read of the data to the wrong entry. The "
                 "outputs were still right, so they do not come from those reads.",
                 call_words(ex, violation->call->number));
    add_note(about, "A copy of the table that is made for another kernel, or for the host, is no "
                    "longer in constant memory.");
    if (in_bank) show_load(ex, about, load);
}

void explain_global_copy(Explainer *ex, Explanation *about, const Violation *violation) {
    say_as_summary(about, "the table is read from a copy in global memory");
    add_note(about, "A kernel stores values from constant memory at the address that is read here. "
                    "The copy is not in bank 3. Read the __constant__ variable directly.");
    show_load(ex, about, load_at(ex, violation->load->place));
}

void explain_staged_table(Explainer *ex, Explanation *about, const Violation *violation) {
    (void)ex, (void)violation;
    say_as_summary(about, "the table is read from a copy in shared memory");
    add_note(about, "Every lane reads the same word here, which is what constant memory does best. "
                    "Read the __constant__ variable directly.");
}

void explain_host_copy(Explainer *ex, Explanation *about, const Violation *violation) {
    (void)violation;
    const Mismatch *mismatch = &ex->facts->evidence->comparison.mismatches[PASS_RESUMED];
    EACH (upload, ex->facts->uploads)
        if (upload->event->call == mismatch->call) move_to(about, upload->event->place);
    say(about, "`%s` depends on a second copy of the table, not on what the device holds",
        mismatch->name);
    add_note(about,
             "The check changed constant memory just before %s, and the call went on from the old "
             "values.",
             call_words(ex, mismatch->call));
    add_note(about, "Let the __constant__ variable be the only copy: read it with "
                    "cudaMemcpyFromSymbol, and upload only what changes.");
}
