// A constant that several files each have their own copy of: one is uploaded, and another read.
#include "judge/explain/constants.h"

#include "base/files.h"

// A student cannot change a lesson's flags.
void advise_one_definition(const Explainer *ex, Explanation *about) {
    const Lesson *lesson = ex->facts->lesson;
    add_note(about, !lesson || strings_have(&lesson->nvcc_flags, "-rdc=true")
                        ? "Define it in one .cu file only. Then either give that file a function "
                          "that uploads it, or declare it `extern __constant__` in the header and "
                          "build with -rdc=true."
                        : "Define it only in the .cu file whose kernel reads it, and give that "
                          "file a function that uploads it.");
}

static const Function *reader_of(const Explainer *ex, const Variable *constant) {
    EACH (function, ex->facts->launched)
        if ((*function)->module == constant->module &&
            strings_have(&(*function)->constants, constant->name))
            return *function;
    return NULL;
}

// Under -rdc each copy has a name of its own. Without, they share one, and only the file in which
// the upload is written tells them apart.
static bool reaches(const Explainer *ex, const Event *upload, const Variable *constant,
                    const Function *reader) {
    if (!same(upload->to.name, constant->name)) return false;
    EACH (other, ex->facts->code->variables)
        if (other != constant && same(other->name, constant->name))
            return same(upload->place.file, reader->place.file);
    return true;
}

// An upload to a namesake, when none reaches the constant itself.
static const Event *stray_upload(const Explainer *ex, const Variable *constant,
                                 const Function *reader) {
    const Event *stray = NULL;
    EACH (upload, ex->facts->uploads) {
        const Event *event = upload->event;
        if (!same(label_of(ex, upload->symbol), constant->label)) continue;
        if (reaches(ex, event, constant, reader)) return NULL;
        if (!same(event->place.file, reader->place.file)) stray = event;
    }
    return stray;
}

void find_private_copies(Explainer *ex) {
    EACH (constant, ex->facts->code->variables) {
        const Function *reader = constant->is_constant ? reader_of(ex, constant) : NULL;
        const Event *upload = reader ? stray_upload(ex, constant, reader) : NULL;
        if (!upload || !upload->place.file || !reader->place.file) continue;
        Place declared = declaration_of(ex, "__constant__", constant->label).place;
        Explanation *about = add_cause(ex, KIND_PRIVATE_COPY, declared);
        about->symbol = constant->label;
        say(about, "each file has a `%s` of its own", constant->label);
        point_at(ex, about, constant->label);
        add_note(about,
                 "The upload on line %d of %s fills one of them. %s(), in %s, reads another, which "
                 "no upload reaches.",
                 upload->place.line, name_of(upload->place.file), reader->label,
                 name_of(reader->place.file));
        advise_one_definition(ex, about);
    }
}
