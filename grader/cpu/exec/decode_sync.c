// Barriers, and the instructions in which the lanes of a warp exchange values.
#include "cpu/exec/decode.h"
#include "cpu/exec/machine.h"

static bool is_zero(const Decoder *decoder, uint32_t value) {
    return decoder->values.items[value].role == VALUE_CONSTANT &&
           !decoder->values.items[value].bits;
}

// Its sources are the barrier's number, the threads to wait for or 0, and what is to be reduced.
static void decode_barrier(Decoder *decoder) {
    Mnemonic *mnemonic = &decoder->mnemonic;
    exec_take(mnemonic, "cta");
    exec_take(mnemonic, "aligned");
    bool reduces = exec_take(mnemonic, "red");
    int variant = exec_take_choice(mnemonic, reduces ? "- - popc and or" : "sync arrive");
    size_t least = reduces ? 3 : 1;
    if (variant < 0) exec_refuse(decoder);
    if (!exec_has_operands(decoder, least, least + 1)) return;

    const PtxOperand *operands = decoder->statement->operands;
    size_t count = decoder->statement->operand_count;
    Instruction in = exec_begin(decoder, OP_BARRIER);
    in.variant = (uint8_t)variant;
    exec_add_source(decoder, &in, exec_source(decoder, &operands[reduces], U32));
    exec_add_source(decoder, &in,
                    count > least ? exec_source(decoder, &operands[reduces + 1], U32)
                                  : exec_constant(decoder, SLOT_NARROW, 0));
    if (reduces)
        exec_add_source(decoder, &in, exec_source(decoder, &operands[count - 1], PREDICATE));
    if (variant == BARRIER_WAIT && is_zero(decoder, in.in[0]) && is_zero(decoder, in.in[1]))
        in.op = OP_SYNC_THREADS;
    exec_emit(decoder, &in);
    if (!reduces) return;

    Instruction result = exec_begin_action(decoder, exec_read_barrier_result);
    result.variant = in.variant;
    exec_add_result(decoder, &result, exec_result(decoder, operands, exec_take_type(mnemonic)));
    exec_emit(decoder, &result);
}

typedef struct {
    const char *opcode, *choices;
    CollectiveVariant first_choice;
    size_t sources;
} Collective;

// The member mask, which is the last operand, becomes the first source.
static void decode_collective(Decoder *decoder, const Collective *form) {
    Instruction in = exec_begin(decoder, OP_COLLECTIVE);
    int choice = exec_take_choice(&decoder->mnemonic, form->choices);
    size_t count = form->sources ? form->sources + 2 : 1;
    in.variant = (uint8_t)((int)form->first_choice + choice);
    in.type = exec_take_type(&decoder->mnemonic);
    if (choice < 0 || in.type.kind == PTX_FLOAT || (form->sources && !in.type.bits))
        exec_refuse(decoder);
    if (!exec_has_operands(decoder, count, count)) return;

    const PtxStatement *statement = decoder->statement;
    PtxType source_type = form->first_choice == VOTE_ALL ? PREDICATE : in.type;
    exec_add_source(decoder, &in, exec_source(decoder, &statement->operands[count - 1], U32));
    for (size_t i = 1; i <= form->sources; i++)
        exec_add_source(decoder, &in, exec_source(decoder, &statement->operands[i], source_type));
    if (form->sources)
        exec_add_result(decoder, &in, exec_result(decoder, statement->operands, in.type));
    if (statement->second_result)
        exec_add_result(decoder, &in, exec_result(decoder, statement->second_result, PREDICATE));
    exec_emit(decoder, &in);
}

bool exec_decode_sync(Decoder *decoder) {
    static const Collective collectives[] = {
        {"shfl.sync", "up down bfly idx", SHUFFLE_UP, 3},
        {"vote.sync", "all any uni ballot", VOTE_ALL, 1},
        {"match.sync", "all any", MATCH_ALL, 1},
        {"redux.sync", "add min max and or xor", REDUCE_ADD, 1},
        {"bar.warp", "sync", SYNC_WARP, 0},
    };
    Mnemonic *mnemonic = &decoder->mnemonic;
    for (size_t i = 0; i < COUNT_OF(collectives); i++) {
        if (!exec_take_opcode(mnemonic, collectives[i].opcode)) continue;
        decode_collective(decoder, &collectives[i]);
        return true;
    }
    if (exec_take_opcode(mnemonic, "bar") || exec_take_opcode(mnemonic, "barrier")) {
        decode_barrier(decoder);
    } else if (exec_take_opcode(mnemonic, "activemask.b32")) {
        if (!exec_has_operands(decoder, 1, 1)) return true;
        Instruction in = exec_begin_action(decoder, exec_read_active_mask);
        exec_add_result(decoder, &in, exec_result(decoder, decoder->statement->operands, U32));
        exec_emit(decoder, &in);
    } else if (exec_take_opcode(mnemonic, "nanosleep.u32")) {
        if (!exec_has_operands(decoder, 1, 1)) return true;
        Instruction in = exec_begin_action(decoder, exec_sleep);
        exec_add_source(decoder, &in, exec_source(decoder, decoder->statement->operands, U32));
        exec_emit(decoder, &in);
    } else if (exec_take_opcode(mnemonic, "griddepcontrol")) {
        exec_take(mnemonic, "wait launch_dependents");
        Instruction in = exec_begin_action(decoder, exec_order_grids);
        in.text = decoder->statement->mnemonic;
        exec_emit(decoder, &in);
    } else {
        return false;
    }
    return true;
}
