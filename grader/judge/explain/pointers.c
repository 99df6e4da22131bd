// Pointers that are kept in constant memory: what they lead to is not, and has to be put in place.
#include "judge/explain/constants.h"

enum { ANY_FAILURE = ANY_STOP | SYMPTOM_UNSET | SYMPTOM_OVERRUN };

static const Event *last_upload(const Explainer *ex, const char *label) {
    const Event *found = NULL;
    EACH (upload, ex->facts->uploads)
        if (same(label_of(ex, upload->symbol), label)) found = upload->event;
    return found;
}

// The line of `cudaMalloc(&name, ...)` or `cudaMalloc(&name.member, ...)`.
static Place allocation_into(Explainer *ex, const char *name) {
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        EACH (token, *tokens) {
            if (!starts_with(token->start, "cudaMalloc")) continue;
            const Token *size = call_argument(tokens, token, 1);
            for (const Token *word = token; size && word < size; word++)
                if (token_is(word - 1, "&") && token_is(word, name))
                    return (Place){source->path, word->line};
        }
    }
    return NOWHERE;
}

static void blame_pointer(Explainer *ex, Explanation *about, const char *name, Place place) {
    about->is_redundant = has_finding(ex, KIND_CONSTANT_POINTER, place);
    about->kind = KIND_CONSTANT_POINTER;
    about->explains = ANY_FAILURE;
    about->place = place;
    about->symbol = name;
    point_at(ex, about, name);
}

bool explain_allocation_into(Explainer *ex, Explanation *about, const char *name) {
    Place place = allocation_into(ex, name);
    const Event *upload = last_upload(ex, name);
    // Uploading the stand-in afterwards does carry the address across.
    if (!place.file || (upload && upload->from.in == IN_SHADOW)) return false;
    blame_pointer(ex, about, name, place);
    say(about, "this address goes into the host's stand-in for `%s`, and no kernel sees it", name);
    add_note(about,
             "cudaMalloc gives global memory, wherever its address is put. For values in bank 3, "
             "declare an array. For a pointer there, allocate into an ordinary one and upload that "
             "with cudaMemcpyToSymbol.");
    about->summary = format(ex->arena, "host code allocates into `%s`", name);
    return true;
}

// The declaration of the pointer that this call copies values into, if it does.
static Declaration pointer_given_values(Explainer *ex, const Event *upload) {
    bool has_values = upload->bytes > sizeof(void *) || upload->from.in == IN_ARGUMENT ||
                      upload->from.in == IN_DEVICE;
    if (!has_values || !same(upload->by_symbol, "to") || upload->to.in != IN_SHADOW ||
        upload->to.size != sizeof(void *))
        return (Declaration){0};
    Declaration declared = declaration_of(ex, "__constant__", label_of(ex, upload->to.name));
    return declared.name && declares_pointer(declared.name) ? declared : (Declaration){0};
}

bool explain_values_in_pointer(Explainer *ex, Explanation *about, const Event *upload) {
    Declaration declared = pointer_given_values(ex, upload);
    if (!declared.name) return false;
    const char *name = label_of(ex, upload->to.name);
    blame_pointer(ex, about, name, declared.place);
    say(about, "`%s` is a pointer, and line %d uploads values into it", name, upload->place.line);
    add_note(
        about,
        "The symbol is the pointer's own 8 bytes, and an upload does not follow it. Declare an "
        "array, with room for the most that there can be.");
    if (upload->bytes <= sizeof(void *))
        add_note(about, "To upload an address instead, put an & before the pointer that holds it.");
    if (upload->result)
        about->summary = format(ex->arena, "%s failed: %s (CUDA error %d)", upload->name,
                                upload->meaning, upload->result);
    return true;
}

// Eight bytes of values fit a pointer, and no call fails.
void find_values_in_pointers(Explainer *ex) {
    EACH (upload, ex->facts->uploads) {
        Declaration declared = pointer_given_values(ex, upload->event);
        if (declared.name && !has_finding(ex, KIND_CONSTANT_POINTER, declared.place))
            explain_values_in_pointer(ex, add_cause(ex, KIND_CONSTANT_POINTER, declared.place),
                                      upload->event);
    }
}

typedef enum { NOT_SEEN, READ_PER_THREAD, READ_PER_WARP } Reading;

// A table is read at one place by a whole warp, and the data is not.
static Reading reading_through(Explainer *ex, const char *pointer) {
    Reading reading = NOT_SEEN;
    EACH (load, ex->facts->cpu_run->loads) {
        if ((!load->generic && load->space != SPACE_GLOBAL) || load->warp_reads <= 16 ||
            !find_near_line(tokens_of(ex, load->place.file), load->place.line, pointer))
            continue;
        if (load->distinct_most == 1) return READ_PER_WARP;
        reading = READ_PER_THREAD;
    }
    return reading;
}

static const char *constant_pointed_at(const Explainer *ex) {
    EACH (load, ex->facts->cpu_run->loads)
        if (load->generic && load->space == SPACE_CONSTANT) return label_of(ex, load->symbol);
    return NULL;
}

bool find_table_behind_pointer(Explainer *ex, const Variable *constant) {
    Declaration declared = declaration_of(ex, "__constant__", constant->label);
    if (!declared.name) return false;
    const char *pointer = NULL;
    if (declares_pointer(declared.name)) {
        if (reading_through(ex, constant->label) != READ_PER_THREAD) pointer = constant->label;
    } else {
        Names members = pointer_members(ex, declared);
        EACH (member, members)
            if (reading_through(ex, text_of(ex, *member)) == READ_PER_WARP)
                pointer = format(ex->arena, "%s.%s", constant->label, text_of(ex, *member));
    }
    if (!pointer) return false;
    Explanation *about = add_cause(ex, KIND_CONSTANT_POINTER, declared.place);
    say(about, "`%s` is only a pointer in constant memory", pointer);
    point_at(ex, about, constant->label);
    const char *target = constant_pointed_at(ex);
    add_note(about,
             "Bank 3 gives the address, and the values are then fetched with ordinary loads. %s",
             target ? format(ex->arena,
                             "That is so even if it leads to `%s`: read that by its name.", target)
                    : "Declare an array, so that the values themselves are read from bank 3.");
    show_load(ex, about, table_load(ex));
    return true;
}

// Whether the line has the word, or a variable that is set from it.
static bool leads_to(const Tokens *tokens, int line, const char *word) {
    if (find_near_line(tokens, line, word)) return true;
    EACH (token, *tokens) {
        if (token->line >= line || !token_is(token + 1, "=") || !declares_pointer(token) ||
            !statement_has(tokens, token, word))
            continue;
        for (const Token *use = token + 1; use->length && use->line <= line; use++)
            if (use->line == line && same_word(use, token)) return true;
    }
    return false;
}

// The constant's pointer that this line names, as the student would write it, or NULL.
static const char *pointer_named_at(Explainer *ex, const Variable *constant, Place place) {
    Declaration declared = declaration_of(ex, "__constant__", constant->label);
    const Tokens *tokens = tokens_of(ex, place.file);
    if (!declared.name) return NULL;
    if (declares_pointer(declared.name))
        return leads_to(tokens, place.line, constant->label) ? constant->label : NULL;
    Names members = pointer_members(ex, declared), named = {0};
    EACH (member, members)
        if (leads_to(tokens, place.line, text_of(ex, *member))) *PUSH(ex->arena, named) = *member;
    if (!named.count) return NULL;
    Text text = {.arena = ex->arena};
    EACH (member, named)
        text_add(&text, "%s%s.%s", text.size ? "` or `" : "", constant->label,
                 text_of(ex, *member));
    return text_string(&text);
}

// Whether the upload begins with the address of memory that CUDA allocated.
static bool uploads_buffer(const Explainer *ex, const Event *upload) {
    EACH (event, ex->facts->run->events)
        if (upload->addresses.count &&
            upload->addresses.items->value - event->buffer.start < event->buffer.size)
            return true;
    return false;
}

void find_uploaded_host_pointer(Explainer *ex) {
    Place fault = {0};
    EACH (each, ex->so_far) {
        if ((*each)->kind != KIND_HOST_POINTER_ON_DEVICE) continue;
        if ((*each)->symptom != SYMPTOM_FAULT) return; // it came as an argument
        fault = (*each)->place;
    }
    EACH (constant, ex->facts->code->variables) {
        if (!fault.file || !constant->is_constant ||
            !reads_constant(&ex->facts->launched, constant->name))
            continue;
        const char *pointer = pointer_named_at(ex, constant, fault);
        const Event *upload = last_upload(ex, constant->label);
        if (!pointer || !upload || (same(pointer, constant->label) && uploads_buffer(ex, upload)))
            continue;
        Explanation *about = add_cause(ex, KIND_HOST_POINTER_ON_DEVICE, upload->place);
        say(about, "this upload leaves `%s` pointing into host memory", pointer);
        point_at(ex, about, constant->label);
        add_note(about,
                 "An upload copies a pointer's 8 bytes, and not what they lead to. The kernel "
                 "follows it on line %d.",
                 fault.line);
        bool is_the_table = ex->facts->rules->constant_table && same(pointer, constant->label) &&
                            same(table_name(ex), format(ex->arena, "`%s`", pointer));
        add_note(about, is_the_table ? "The task keeps the values themselves in constant memory. "
                                       "Declare an array, and upload them into it."
                                     : "Copy the array to a buffer from cudaMalloc, and put that "
                                       "buffer's address in the "
                                       "pointer before the upload.");
        about->explains = ANY_STOP;
        return;
    }
}
