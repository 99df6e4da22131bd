// The ordinary pass has to run to its end, with no failed CUDA call, and give the right results.
#include "judge/rules/rules.h"

// An error cannot explain what was already wrong in an earlier call.
static unsigned results_if_in_time(const Facts *facts, const Event *event) {
    bool in_time = event->call <= facts->evidence->comparison.mismatches[PASS_ORDINARY].call;
    return in_time ? SYMPTOM_RESULTS : 0;
}

const Observation *slow_launch(const Facts *facts) {
    EACH (seen, facts->run->observations)
        if (seen->is_slow && !facts->lesson) return seen;
    return NULL;
}

// The CPU runs PTX, which has no such limit, so there the launch succeeds.
bool lacks_registers(const Facts *facts, const Event *event) {
    const Function *kernel = event->kernel ? kernel_of(facts->code, event) : NULL;
    const Layout *layout = kernel ? find_layout(facts->code, kernel->module, kernel->name) : NULL;
    return layout && event->result == (facts->run->on_cpu ? 0 : OUT_OF_RESOURCES) &&
           threads_in_block(event) > most_threads_of(layout);
}

// A call that fails counts whether or not the program looked at what it returned.
void check_calls(const Facts *facts, Violations *found) {
    // On a GPU the runner has called cuInit before the program could forget to.
    EACH (event, facts->evidence->second_run.events) {
        if (event->result != NOT_INITIALISED || !is_driver_function(event->name)) continue;
        violate(found, VIOLATION_FAILED_CALL, KIND_CUDA_ERROR, event->place)->event = event;
        return;
    }
    bool failed_before = false;
    EACH (event, facts->run->events) {
        if (event->pass != PASS_ORDINARY) return;
        if (is_kernel_fault(event->result)) {
            if (slow_launch(facts)) return;
            violate(found, VIOLATION_KERNEL_FAULT, KIND_CUDA_ERROR, event->place)->event = event;
            return;
        }
        // A program that loads a module has itself chosen what that is compiled for.
        bool is_own_choice =
            event->operation == OP_LOAD_MODULE && event->result == NO_CODE_FOR_DEVICE;
        if (is_gpu_failure(event->result) && !is_own_choice) {
            violate(found, VIOLATION_GPU_FAILURE, KIND_TOOL_FAILURE, event->place)->event = event;
            return;
        }
        if (!failed_before && lacks_registers(facts, event)) {
            Violation *made =
                violate(found, VIOLATION_TOO_MANY_REGISTERS, KIND_CUDA_ERROR, event->place);
            made->event = event;
            made->symptom = 0;
            made->explains = results_if_in_time(facts, event);
            return;
        }
        bool is_new = !has_violation(found, KIND_CUDA_ERROR, event->place) &&
                      !has_violation(found, KIND_COPY_OUT_OF_RANGE, event->place);
        // Later failures mostly follow from the first, but a wrong symbol never does.
        bool stands_alone =
            event->result == INVALID_SYMBOL && event->by_symbol && event->call <= 1 && is_new;
        Violation *made = NULL;
        uint64_t first_byte;
        if (event->result && (!failed_before || stands_alone)) {
            made = violate(found, VIOLATION_FAILED_CALL, KIND_CUDA_ERROR, event->place);
            made->symptom = 0;
            made->explains = SYMPTOM_FAULT | SYMPTOM_ENDING | SYMPTOM_UNSET;
        } else if (!event->result && is_new && is_copy(event) && overrun_end(event, &first_byte)) {
            // The runtime cannot know how long a host array is, and it lets an Async upload run on
            // into the next constant.
            made = violate(found, VIOLATION_SILENT_OVERRUN, KIND_COPY_OUT_OF_RANGE, event->place);
        }
        if (made) made->event = event, made->explains |= results_if_in_time(facts, event);
        failed_before = failed_before || event->result;
    }
}

// A run that was killed, or whose record is not whole, shows neither a right answer nor a wrong
// one.
static bool check_lost(const Facts *facts, const Record *run, Violations *found) {
    if (run->trouble) {
        violate(found, VIOLATION_RUNNER_FAILURE, KIND_TOOL_FAILURE, NOWHERE)->run = run;
        return true;
    }
    // A program with its own main is the user's to kill.
    if (!run->is_too_long && !(run->was_killed && facts->lesson)) return false;
    Violation *made = violate(found, VIOLATION_RUN_LOST, KIND_UNFINISHED_CHECK, NOWHERE);
    made->run = run;
    if (run->pass == PASS_ORDINARY) made->stage = STAGE_RUN;
    return true;
}

// Some checks stop at a limit without leaving a lesson's rule undecided. That is never silent.
static void note_partial_check(const Facts *facts, Violations *found) {
    const Record *second = &facts->evidence->second_run;
    bool cpu_stopped = second->exists && second->pass == PASS_ORDINARY && !second->gave_up &&
                       second->returned[PASS_ORDINARY] < facts->evidence->comparison.calls;
    if (facts->results_right && knows_needed_order(facts) && !has_counted_rule(facts) &&
        (facts->run->flooded || second->flooded ||
         (cpu_stopped && (time_ran_out(second) || !second->finished))))
        violate(found, VIOLATION_PARTLY_CHECKED, KIND_UNFINISHED_CHECK, NOWHERE)->weight =
            WEIGHT_NOTES;
}

// A lesson's inputs are known to be small. Any other program may just have much to do.
static bool check_time(const Facts *facts, Violations *found) {
    const Observation *slow = slow_launch(facts);
    if (facts->lesson || (!slow && facts->run->ending != ENDED_BY_TIME)) return false;
    Violation *made = violate(found, VIOLATION_NEEDS_TIME, KIND_UNFINISHED_CHECK,
                              slow ? slow->place : facts->run->place);
    made->stage = STAGE_RUN;
    made->seen = slow;
    return true;
}

void check_ending(const Facts *facts, Violations *found) {
    static const Kind kinds[] = {
        [ENDED_BY_EXIT] = KIND_EARLY_EXIT,      [ENDED_BY_SIGNAL] = KIND_CRASH,
        [ENDED_BY_TIME] = KIND_TIMEOUT,         [ENDED_BY_MEMORY] = KIND_MEMORY_LIMIT,
        [ENDED_BY_THREADS] = KIND_THREAD_LIMIT, [ENDED_BY_DISK] = KIND_DISK_LIMIT,
        [ENDED_BY_OUTPUT] = KIND_OUTPUT_LIMIT};
    const Record *run = facts->run;
    if (!run->exists || run->gave_up) {
        violate(found, VIOLATION_NOT_RUN, KIND_UNFINISHED_CHECK, NOWHERE)->stage = STAGE_RUN;
        return;
    }
    EACH (name, run->overrun_arguments) {
        Violation *made = violate(found, VIOLATION_HOST_OVERRUN, KIND_OUT_OF_BOUNDS, NOWHERE);
        made->explains = 0;
        made->name = *name;
    }
    if (check_lost(facts, run, found) || check_time(facts, found)) return;
    if (!check_lost(facts, &facts->evidence->second_run, found)) note_partial_check(facts, found);
    // A program with its own main may end as it likes.
    if (run->ending == ENDED_BY_EXIT && (run->finished || !facts->lesson)) return;
    // In a later pass we had interfered, and check_use says what that leaves open.
    if (run->pass > PASS_DONOR) return;
    // The donor pass changes nothing, but it costs time and memory.
    if (run->pass == PASS_DONOR && (run->ending == ENDED_BY_TIME || run->ending == ENDED_BY_MEMORY))
        return;
    Violation *made = violate(found, VIOLATION_EARLY_ENDING, kinds[run->ending], run->place);
    made->symptom = SYMPTOM_ENDING;
    made->explains = 0;
}

// The runner makes every call unless one fails, so a record that says otherwise is damaged.
static bool skips_calls(const Facts *facts) {
    const Record *run = facts->run;
    EACH (event, run->events)
        if (event->result && event->pass == PASS_ORDINARY) return false;
    return facts->lesson && (run->finished || run->pass > PASS_ORDINARY) &&
           run->returned[PASS_ORDINARY] < facts->evidence->comparison.calls;
}

void check_results(const Facts *facts, Violations *found) {
    const Evidence *evidence = facts->evidence;
    if (facts->mismatch.call)
        violate(found, VIOLATION_WRONG_RESULT, KIND_WRONG_RESULT, NOWHERE);
    else if (evidence->comparison.lacks_outputs || evidence->second_comparison.lacks_outputs ||
             skips_calls(facts))
        violate(found, VIOLATION_OUTPUTS_MISSING, KIND_UNFINISHED_CHECK, NOWHERE)->stage =
            facts->results_right ? STAGE_SASS : STAGE_RESULTS;
}
