// Stage 1: why the file does not compile.
#include "judge/constants.h"

#include <string.h>

static const struct {
    const char *phrase, *kind, *advice;
} KNOWN_ERRORS[] = {
    {"Formal parameter space overflowed", "parameter-overflow",
     "Put the large argument in global or constant memory, and pass only what is small."},
    {"uses too much shared data", "compile-error",
     "A kernel's __shared__ arrays may have 48 KB together. For more, use extern __shared__, give "
     "the size in the launch, and allow it first with cudaFuncSetAttribute."},
    {"no instance of overloaded function \"tex", "compile-error",
     "A texture object has no element type, so the fetch has to name it: tex1Dfetch<float>(...)."},
    {"dynamic initialization is not supported", "dynamic-initialiser",
     "A device variable's first value is worked out by the compiler, so every function and every "
     "variable in it has to be constexpr: logf is not, and nor is a plain __constant__. Use "
     "literals and what is constexpr, or work the value out on the host and upload it with "
     "cudaMemcpyToSymbol."},
    {"is undefined in device code", "host-table-on-device",
     "That variable is in host memory, even if it is const or constexpr. A kernel can index one "
     "that is declared __constant__ or __device__."},
    {"linkage specification is not allowed", "compile-error",
     "To the compiler, this line is still inside a function. Look above it for a missing }."},
    {"to match this \"{\"", "compile-error",
     "Count the braces from here on. The one that is missing may belong to an inner block."},
    {"relocation truncated", "compile-error",
     "The program's global and static arrays come to more than 2 GB. Allocate large ones."},
    {"texture is not a template", "texture-reference",
     "Texture references were removed in CUDA 12. Use a cudaTextureObject_t."},
};

void explain_read_only(Trial *trial, Claim *about) {
    explain(trial, about,
            "Constant memory is read-only for kernels. Keep what they change in global memory.");
}

// nvcc says only "must be a modifiable lvalue", on the host and on the device alike.
static bool judge_assignment(Trial *trial, const Diagnostic *error) {
    if (!strstr(error->message, "modifiable lvalue") || !error->focus ||
        !declaration_of(trial, "__constant__", error->focus).name)
        return false;
    bool on_device = is_device_code(tokens_of(trial, error->place.file), error->place.line);
    Claim *made = claim(trial, STAGE_COMPILE, on_device ? "write-to-constant" : "host-access",
                        error->place, "%s assigns to `%s`, which is __constant__",
                        on_device ? "device code" : "host code", error->focus);
    point_at(trial, made, error->focus);
    if (on_device)
        explain_read_only(trial, made);
    else
        explain(trial, made, "The host changes a constant with cudaMemcpyToSymbol.");
    explain(trial, made, "nvcc says: %s", error->message);
    return true;
}

// ptxas and nvlink give a name in place of a line.
static Place place_of_quoted_name(Trial *trial, const Diagnostic *error) {
    const char *quoted = between(trial->arena, error->message, "'", "'");
    if (!quoted) return (Place){0};
    Place kernel = declaration_of(trial, "__global__", label_of(trial, quoted)).place;
    return kernel.file ? kernel
                       : declaration_of(trial, "__device__", label_of(trial, quoted)).place;
}

// ptxas gives a line of the PTX. The statement is the one with the word that it quotes, or the
// first.
static Place place_of_assembly(Trial *trial, const Diagnostic *error) {
    const Tokens *tokens = tokens_of(trial, trial->evidence->sources.items[0].path);
    const char *quoted = between(trial->arena, error->message, "'", "'");
    Place first = {0};
    EACH (token, *tokens) {
        Place here = {tokens->file, token->line};
        if (!first.file && (token_is(token, "asm") || token_is(token, "__asm__"))) first = here;
        if (first.file && quoted && *token->start == '"' &&
            memmem(token->start, (size_t)token->length, quoted, strlen(quoted)))
            return here;
    }
    return first;
}

static Place place_of_error(Trial *trial, const Diagnostic *error) {
    if (error->place.file) return error->place;
    if (error->in_assembly) return place_of_assembly(trial, error);
    if (!error->at_end_of) return place_of_quoted_name(trial, error);
    const Tokens *tokens = tokens_of(trial, error->at_end_of);
    return (Place){error->at_end_of, tokens->count ? tokens->items[tokens->count - 1].line : 1};
}

static void judge_error(Trial *trial, const Diagnostic *error) {
    if (judge_assignment(trial, error) || judge_rejected_constant(trial, error)) return;
    Claim *made = claim(trial, STAGE_COMPILE, "compile-error", place_of_error(trial, error), "%s",
                        error->message);
    if (strcasestr(error->message, "multiple definition"))
        explain(trial, made,
                "Each .cu file is compiled by itself, so do not #include one. A header should "
                "declare it, and one file define it.");
    for (size_t i = 0; i < COUNT_OF(KNOWN_ERRORS); i++) {
        if (!strstr(error->message, KNOWN_ERRORS[i].phrase)) continue;
        made->finding.kind = KNOWN_ERRORS[i].kind;
        explain(trial, made, "%s", KNOWN_ERRORS[i].advice);
    }
    if (strstr(error->message, "undefined reference"))
        explain(trial, made,
                "It is declared and used, but defined nowhere. Only the CUDA runtime and "
                "the C and C++ libraries are linked.");
    point_at(trial, made,
             error->focus ? error->focus : between(trial->arena, error->message, "\"", "\""));
}

static void judge_entry_point(Trial *trial) {
    const Evidence *evidence = trial->evidence;
    const char *name = evidence->lesson->entry_point;
    bool mentioned = false;
    Place linkage = {0};
    const Tokens *tokens = tokens_of(trial, evidence->sources.items[0].path);
    EACH (token, *tokens) {
        mentioned = mentioned || (token_is(token, name) && is_declaration(tokens, token));
        if (token_is(token, "\"C\"")) linkage = (Place){tokens->file, token->line};
    }
    Claim *made = mentioned ? claim(trial, STAGE_COMPILE, "entry-point", (Place){0},
                                    "the check cannot call %s() as it is declared here", name)
                            : claim(trial, STAGE_COMPILE, "entry-point", linkage,
                                    "there is no function %s() for the check to call", name);
    point_at(trial, made, name);
    explain(trial, made,
            "Everything else is yours to rename, but keep this host function as it was:");
    explain(trial, made, "  %s",
            entry_declaration(trial->arena, evidence->lesson, evidence->script->calls.items));
}

static void judge_failure(Trial *trial) {
    const Evidence *evidence = trial->evidence;
    if (evidence->only_entry_point_failed) {
        judge_entry_point(trial);
        return;
    }
    // An error in a system header is the student's too, unless it is the toolkit refusing to work.
    bool toolkit_refuses = false;
    EACH (error, evidence->diagnostics) {
        if (!error->is_error) continue;
        toolkit_refuses =
            toolkit_refuses ||
            (!error->place.file && strstr(error->message, "unsupported GNU version")) ||
            strstr(error->message, "No space left on device");
        bool follows = trial->claims.count &&
                       (!error->place.file || has_claim(trial, "texture-reference", (Place){0}));
        if (!toolkit_refuses && !follows) judge_error(trial, error);
    }
    if (trial->claims.count && !toolkit_refuses) return;

    const char *output = evidence->compiler_output;
    if (evidence->compile_ending == ENDED_BY_TIME) {
        claim(trial, STAGE_COMPILE, "timeout", (Place){0},
              "the compiler did not finish in two minutes");
    } else if (strcasestr(output, "out of memory") || evidence->compile_ending == ENDED_BY_OUTPUT) {
        claim(trial, STAGE_COMPILE, "compile-error", (Place){0},
              "the compiler ran out of room on this file");
    } else {
        Claim *made = claim(trial, STAGE_COMPILE, "tool-failure", (Place){0},
                            "nvcc failed, and not over anything in this file");
        explain(trial, made, "It said: %.1500s", output);
        explain(trial, made, "`make doctor` tests the toolkit.");
        trial->broken = true;
    }
}

void judge_compilation(Trial *trial) {
    const Evidence *evidence = trial->evidence;
    EACH (source, evidence->sources)
        if (source->problem && !evidence->compiled)
            claim(trial, STAGE_COMPILE, "bad-file", (Place){source->path, 1}, "%s", source->problem)
                ->summary = "there is nothing to compile";
    if (evidence->compiled) {
        trial->judgement->stages[STAGE_COMPILE].status = STATUS_PASS;
    } else if (!trial->claims.count) {
        judge_failure(trial);
        if (trial->claims.count && same(trial->claims.items[0]->finding.kind, "compile-error"))
            trial->claims.items[0]->summary = "nvcc rejects the file";
    }
}
