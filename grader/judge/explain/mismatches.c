// Uploads of bytes that mean one thing in their source and another in the symbol.
#include "judge/explain/constants.h"
#include "judge/explain/types.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_COMPARED = 1024 };

typedef struct {
    Explainer *ex;
    const Event *event;
    const Variable *constant;
    Declaration declared;
    const Tokens *tokens;
    const Token *argument; // the source, as it is written
    Object from, to;
    uint64_t first_byte;
} Copy;

// Nothing is known about it when `constant` is NULL.
static Copy read_copy(Explainer *ex, const Event *event) {
    Copy copy = {ex, event, .tokens = tokens_of(ex, event->place.file)};
    if (!is_copy(event) || (event->to.in != IN_SYMBOL && !same(event->by_symbol, "to")))
        return copy;
    const Variable *constant = find_variable(ex->facts->code, event->to.name);
    if (!constant || !constant->is_constant) return copy;
    EACH (other, ex->facts->code->variables)
        if (same(other->label, constant->label) && !same(other->name, constant->name)) return copy;
    copy.declared = declaration_of(ex, "__constant__", constant->label);
    if (!copy.declared.name) return copy;
    copy.constant = constant;
    copy.first_byte = event->to.offset + event->offset;
    copy.to = object_named(ex, copy.declared.tokens, copy.declared.name);
    if (copy.to.type.size && constant->size % copy.to.type.size) copy.to.type.size = 0;
    copy.argument = call_argument(copy.tokens, written_call(ex, event), 1);
    if (copy.argument) copy.from = object_pointed_at(ex, copy.tokens, copy.argument);
    return copy;
}

// Whether device code takes the constant's bytes apart, or gives them another type.
static bool is_reinterpreted(const Copy *copy) {
    static const char *const signs[] = {
        "reinterpret_cast", "static_cast<const void", "memcpy", "asm", ">>", "<<", "& 0x"};
    static const char *const anywhere[] = {"_as_", "hiloint", "bit_cast", "union"};
    EACH (source, *copy->ex->sources) {
        const Tokens *tokens = tokens_of(copy->ex, source->path);
        EACH (token, *tokens) {
            for (size_t i = 0; token_is_word(token) && i < COUNT_OF(anywhere); i++)
                if (memmem(token->start, (size_t)token->length, anywhere[i], strlen(anywhere[i])) &&
                    is_device_code(tokens, token->line))
                    return true;
            if (!token_is(token, copy->constant->label) || !is_device_code(tokens, token->line))
                continue;
            const Token *word, *last;
            for (statement_around(tokens, token, &word, &last); word <= last; word++) {
                if ((token_is(word, "*") || token_is(word, "&")) && token_is(word + 1, ")"))
                    return true;
                for (size_t i = 0; i < COUNT_OF(signs); i++)
                    if (starts_with(word->start, signs[i])) return true;
            }
        }
    }
    return false;
}

// Without the CPU's counts, any byte of a constant that a kernel names may be.
static bool is_read_at(const Copy *copy, uint64_t byte) {
    const Facts *facts = copy->ex->facts;
    if (!facts->cpu_run->exists || facts->cpu_run->flooded || copy->event->result)
        return reads_constant(&facts->launched, copy->constant->name);
    EACH (load, facts->cpu_run->loads)
        if (same(load->symbol, copy->constant->name) && load->first_byte <= byte &&
            byte < load->end_byte)
            return true;
    return false;
}

static const char *source_name(const Copy *copy) {
    return copy->from.name ? format(copy->ex->arena, "`%s`", text_of(copy->ex, copy->from.name))
                           : "the source";
}

static void point_at_source(const Copy *copy, Explanation *about) {
    const Token *word = copy->argument;
    while (word && copy->from.name && word->length && !same_word(word, copy->from.name)) word++;
    underline(about, copy->tokens, word && word->length ? word : NULL);
}

// ---- Addresses as values

static bool explain_addresses(const Copy *copy, Explanation *about) {
    const Object *from = &copy->from;
    bool is_container = from->type.is_container && !from->pointers;
    EACH (address, copy->event->addresses) {
        uint64_t byte = copy->first_byte + address->offset;
        const Scalar *to = copy->to.pointers ? NULL : scalar_at(&copy->to.type, byte);
        const Scalar *given = scalar_at(&from->type, address->offset);
        // Memory that was never set may hold an old address.
        bool is_meant = from->pointers || is_container ||
                        (given ? given->holds == HOLDS_POINTER : !address->offset);
        if (!to || to->holds == HOLDS_POINTER || !is_meant ||
            !reads_constant(&copy->ex->facts->launched, copy->constant->name))
            continue;
        bool may_keep_address = to->holds != HOLDS_REAL && (to->size == 1 || to->size == 8);
        if (!is_container && (may_keep_address || is_reinterpreted(copy))) continue;
        const char *name = source_name(copy);
        say(about, "this uploads %s into `%s`, and not the values",
            is_container ? format(about->arena, "a %s's own bytes", from->type.name)
            : from->pointers && !from->rank && token_is(copy->argument, "&")
                ? "a pointer's own bytes"
                : "addresses",
            copy->constant->label);
        add_note(about,
                 "Byte %" PRIu64 " of %s begins an address. An upload does not follow it, so the "
                 "kernel reads the address itself as %s.",
                 address->offset, name, to->type);
        if (is_container)
            add_note(about, "The elements lie elsewhere. Upload them from the container's .data(), "
                            "a row at a time if there are several.");
        else if (from->pointers && !from->rank && token_is(copy->argument, "&"))
            add_note(about,
                     "%s is a pointer already. Remove the &, and give the size of the values.",
                     name);
        else
            add_note(about, "Put the values in one flat array and upload that, or upload each row "
                            "from its own pointer, with an offset.");
        return true;
    }
    return false;
}

// ---- One struct with two layouts

// The line of an #if on __CUDA_ARCH__ that has data members under it, or 0.
static int line_of_split(const DataType *type) {
    int line = 0;
    bool in_function = false;
    for (const Token *token = type->body ? type->body + 1 : NULL;
         token && token->length && !token_is(token, "}"); token++) {
        if (token_is(token, "__CUDA_ARCH__")) line = token->line;
        if (token_is(token, "endif")) line = 0;
        if (token_is(token, ";") && line && !in_function &&
            !statement_has(type->tokens, token, "static") &&
            !statement_has(type->tokens, token, "using") &&
            !statement_has(type->tokens, token, "typedef"))
            return line;
        if (token_is(token, ";") || token_is(token, "{")) in_function = false;
        if (token_is(token, "(") && token->line != line) in_function = true;
        if (token_is(token, "{") && !(token = matching(token))->length) break;
    }
    return 0;
}

static const Scalar *scalar_named(const DataType *type, const char *name) {
    EACH (scalar, type->scalars)
        if (name && same(scalar->name, name)) return scalar;
    return NULL;
}

static DataType type_on_side(const Copy *copy, bool on_device) {
    Explainer side = {.arena = copy->ex->arena, copy->ex->facts, copy->ex->sources};
    EACH (source, *side.sources)
        *PUSH(side.arena, side.tokens) =
            tokens_for_side(side.arena, tokens_of(copy->ex, source->path), on_device);
    Declaration declared = declaration_of(&side, "__constant__", copy->constant->label);
    return declared.name ? object_named(&side, declared.tokens, declared.name).type : (DataType){0};
}

// Says so, if a member that both sides have lies elsewhere on one, or is another sort of number.
static bool say_moved_member(const Copy *copy, Explanation *about) {
    if (copy->to.pointers || !first_mention(copy->ex, "__CUDA_ARCH__").file) return false;
    DataType host = type_on_side(copy, false), device = type_on_side(copy, true);
    EACH (to, device.scalars) {
        const Scalar *from = scalar_named(&host, to->name);
        if (!from || scalar_named(&device, to->name) != to || !is_read_at(copy, to->offset))
            continue;
        // A host often keeps a half's bits in a short.
        bool is_retyped = from->size != to->size || (to->size > 2 && (from->holds == HOLDS_REAL) !=
                                                                         (to->holds == HOLDS_REAL));
        if (from->offset != to->offset)
            say(about,
                "`%s` has `%s` at byte %" PRIu64 " on the host, and at byte %" PRIu64
                " on the device",
                copy->constant->label, to->name, from->offset, to->offset);
        else if (is_retyped && !is_reinterpreted(copy))
            say(about, "`%s` has `%s` as %s on the host, and as %s on the device",
                copy->constant->label, to->name, from->type, to->type);
        else
            continue;
        return true;
    }
    return false;
}

static bool explain_two_layouts(const Copy *copy, Explanation *about) {
    const Variable *constant = copy->constant;
    int split = copy->to.pointers ? 0 : line_of_split(&copy->to.type);
    if (constant->host_size && constant->host_size != constant->size)
        say(about, "`%s` has %" PRIu64 " bytes on the host and %u on the device", constant->label,
            constant->host_size, constant->size);
    else if (!say_moved_member(copy, about))
        return false;
    add_note(about,
             "nvcc compiles the file once for each side, and %s. An upload copies the host's "
             "layout, so the kernel finds other bytes where it looks.",
             split ? format(about->arena, "the condition on %s gives `%s` different members",
                            line_words(about, (Place){copy->to.type.tokens->file, split}),
                            copy->to.type.name)
                   : "its type or its length comes out differently");
    add_note(about, "Keep __CUDA_ARCH__ out of everything that decides the variable's layout.");
    return true;
}

// ---- Two types

// Whether a sampled element, taken as the symbol's type, shows that it is not one.
static bool sample_disagrees(const Copy *copy, const Scalar *from, const Scalar *to, uint64_t at) {
    Bytes sample = copy->event->sample;
    size_t step = copy->from.type.size, seen = 0;
    for (; at + MAX(from->size, to->size) <= sample.size; at += step, seen++) {
        float single;
        double wide;
        int32_t halves[2];
        if (to->holds == HOLDS_REAL && to->size == sizeof single) {
            memcpy(&single, sample.data + at, sizeof single);
            if (isnan(single) || fpclassify(single) == FP_SUBNORMAL) return true;
        } else if (to->holds == HOLDS_REAL && to->size == sizeof wide) {
            memcpy(&wide, sample.data + at, sizeof wide);
            if (isnan(wide) || (wide != 0 && fabs(wide) < 1e-290)) return true;
        } else if (from->size == sizeof halves && to->size < sizeof halves) {
            memcpy(halves, sample.data + at, sizeof halves);
            if (halves[1] != -(halves[0] < 0)) return false;
        } else {
            return false;
        }
    }
    return to->holds != HOLDS_REAL && seen > 1;
}

// Programs also keep bits in a type of their choice on purpose, so it takes more than two names.
static bool cannot_be_meant(const Copy *copy, const Scalar *from, const Scalar *to, uint64_t at) {
    bool from_real = from->holds == HOLDS_REAL, to_real = to->holds == HOLDS_REAL;
    if (from->holds == HOLDS_POINTER || to->holds == HOLDS_POINTER ||
        (from_real == to_real && from->size == to->size))
        return false;
    if ((from_real && to_real) || copy->event->from.in == IN_ARGUMENT) return true;
    if (from->size != to->size && copy->from.count > 1 && copy->from.count == copy->to.count)
        return true;
    if (from->size == 1 || to->size == 1) return false;
    if (from_real) return to->holds == HOLDS_SIGNED;
    return sample_disagrees(copy, from, to, at);
}

static const char *scalar_words(Arena *arena, const Scalar *scalar) {
    return scalar->name ? format(arena, "%s `%s`", scalar->type, scalar->name) : scalar->type;
}

// What the symbol has at a byte where the source has something else, or NULL.
static const char *first_difference(const Copy *copy) {
    Arena *arena = copy->ex->arena;
    const DataType *source = &copy->from.type, *symbol = &copy->to.type;
    bool both_compound = source->scalars.count > 1 && symbol->scalars.count > 1;
    for (uint64_t at = 0; at < MIN(copy->event->bytes, MOST_COMPARED); at++) {
        uint64_t byte = copy->first_byte + at;
        const Scalar *from = scalar_at(source, at), *to = scalar_at(symbol, byte);
        if (!to || (byte % symbol->size - to->offset) % to->size) continue;
        // A member of the same name is the one that was meant.
        const Scalar *namesake = source->body && symbol->body && to->count == 1 && !copy->first_byte
                                     ? scalar_named(source, to->name)
                                     : NULL;
        bool is_moved = namesake && at < symbol->size && scalar_named(symbol, to->name) == to &&
                        namesake->offset != to->offset;
        // Past a lone variable or member, the source's type is not known.
        if (copy->from.count == 1 && at >= source->size) break;
        if (!(is_moved || (from && cannot_be_meant(copy, from, to, at))) || !is_read_at(copy, byte))
            continue;
        if (source->scalars.count == 1 && symbol->scalars.count == 1) return "";
        return format(arena, "At byte %" PRIu64 " the source has %s, and the symbol has %s. ", at,
                      from ? scalar_words(arena, from) : "padding", scalar_words(arena, to));
    }
    if (both_compound && !copy->first_byte && copy->event->bytes > source->size &&
        source->size % symbol->size && symbol->size % source->size && copy->to.rank &&
        copy->from.count != 1 && reads_constant(&copy->ex->facts->launched, copy->constant->name))
        return format(arena, "Their elements are %" PRIu64 " and %" PRIu64 " bytes apart. ",
                      source->size, symbol->size);
    return NULL;
}

static bool explain_two_types(const Copy *copy, Explanation *about) {
    const Object *from = &copy->from, *to = &copy->to;
    if (!from->type.size || !to->type.size || from->pointers || to->pointers ||
        same(from->type.name, to->type.name))
        return false;
    const char *difference = first_difference(copy);
    if (!difference || is_reinterpreted(copy)) return false;
    say(about, "the source %s holds %s, but `%s` holds %s", source_name(copy), from->type.name,
        copy->constant->label, to->type.name);
    add_note(about, "%sAn upload copies bytes and converts nothing.", difference);
    add_note(about,
             "Convert the values to %s on the host and upload those, or give the declaration on %s "
             "the source's type.",
             to->type.name, line_words(about, copy->declared.place));
    return true;
}

// Whether the statement casts to a pointer to this type.
static bool has_pointer_cast(const Token *token, const char *type) {
    for (; token->length && !token_is(token, ";"); token++)
        if (token_is(token, type) && token_is(token + 1, "*") && token_among(token + 2, " ) > "))
            return true;
    return false;
}

// When the last that happens to an array of numbers before its upload is a memcpy into it, or an
// assignment through a cast pointer, the bytes are still those of the array that they came from.
static bool explain_earlier_copy(Copy *copy, Explanation *about) {
    const Token *name = copy->from.name, *use = copy->argument;
    if (!name || !copy->from.is_local || copy->from.is_member || copy->from.type.body) return false;
    do use--;
    while (use->length && (!same_word(use, name) || token_is(use - 1, "sizeof") ||
                           token_is(use - 2, "sizeof") || token_is(use + 2, "size")));
    if (!use->length || object_named(copy->ex, copy->tokens, use).name != name) return false;
    const Token *call = use - 2 - token_is(use - 1, "&");
    const Token *sign = token_is(use + 1, "[") ? matching(use + 1) + 1 : use + 1;
    bool copies = token_among(call, " memcpy memmove ");
    if (!copies && !(token_is(sign, "=") && has_pointer_cast(sign, copy->from.type.name)))
        return false;
    Copy earlier = *copy;
    earlier.argument = copies ? call_argument(copy->tokens, call, 1) : sign + 1;
    if (!earlier.argument) return false;
    earlier.from = object_pointed_at(copy->ex, copy->tokens, earlier.argument);
    if (earlier.from.type.scalars.count != 1 || copy->to.type.scalars.count != 1 ||
        !explain_two_types(&earlier, about))
        return false;
    about->notes.count = 0;
    add_note(about,
             "%s converts nothing, so the upload on line %d carries those bytes. Assign each value "
             "to an array of %s, in a loop.",
             copies ? text_of(copy->ex, call) : "A cast of a pointer", about->place.line,
             copy->to.type.name);
    *copy = earlier;
    return true;
}

bool explain_mismatch(Explainer *ex, Explanation *about, const Event *upload) {
    Copy copy = read_copy(ex, upload);
    if (!copy.constant || !(explain_two_layouts(&copy, about) || explain_addresses(&copy, about) ||
                            explain_two_types(&copy, about) || explain_earlier_copy(&copy, about)))
        return false;
    about->kind = KIND_TYPE_MISMATCH;
    about->symbol = copy.constant->label;
    point_at_source(&copy, about);
    return true;
}

void find_mismatches(Explainer *ex) {
    // A loop repeats one upload thousands of times.
    Places judged = {0};
    Strings symbols = {0};
    EACH (upload, ex->facts->uploads) {
        Place place = upload->event->place;
        bool is_new = !has_finding(ex, KIND_TYPE_MISMATCH, place);
        for (size_t i = 0; i < judged.count; i++)
            is_new &=
                !same_place(judged.items[i], place) || !same(symbols.items[i], upload->symbol);
        if (!is_new) continue;
        *PUSH(ex->arena, judged) = place;
        strings_add(ex->arena, &symbols, upload->symbol);
        Explanation found = {.arena = ex->arena,
                             .weight = ex->facts->lesson ? WEIGHT_GUESS : WEIGHT_SUSPECT,
                             .explains = KINDS[KIND_TYPE_MISMATCH].explains,
                             .place = place};
        if (explain_mismatch(ex, &found, upload->event) &&
            (same_place(found.place, place) || !has_finding(ex, KIND_TYPE_MISMATCH, found.place)))
            *add_cause(ex, KIND_TYPE_MISMATCH, place) = found;
    }
}
