#include "engine/adoption.h"

#include "base/path.h"
#include "engine/verdict_inputs.h"
#include "tree/id.h"

// The true listing would need the tree. With this one, a failed test that leaves counts as renamed.
enum { UNKNOWN_LISTING = 1 };

static Str key_of(Arena *out, const Verdict *verdict) {
    return str_format(out, "%.*s\n%.*s", STR_ARG(verdict->id), STR_ARG(verdict->project));
}

// Adopted verdicts do not count.
static RunStamp latest_run(const FileVerdicts *file) {
    RunStamp latest = 0;
    const VerdictList lists[] = {file->tests, file->errors};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            const Verdict *verdict = &lists[i].items[j];
            if (!verdict->is_adopted && verdict->run > latest) latest = verdict->run;
        }
    }
    return latest;
}

// The tests that were adopted before are taken anew, so those that the inner record has lost go.
static VerdictList merged_tests(Arena *out, const FileVerdicts *outer, const FileVerdicts *inner) {
    RunStamp latest = latest_run(outer);
    Map known = {0};
    for (size_t i = 0; i < outer->tests.count; i++)
        map_put(out, &known, key_of(out, &outer->tests.items[i]), &outer->tests.items[i]);
    VerdictList tests = {0};
    Map taken = {0};
    for (size_t i = 0; i < inner->tests.count; i++) {
        Verdict verdict = inner->tests.items[i];
        Str key = key_of(out, &verdict);
        const Verdict *rival = map_get(&known, key);
        // A later run may have dropped a test that only a run shows.
        if (rival ? rival->run > verdict.run : !verdict.listing && latest > verdict.run) continue;
        if (rival && verdict.is_shut_out && !rival->is_adopted) continue;
        verdict.is_adopted = true;
        array_push(out, &tests, verdict);
        map_add_key(out, &taken, key);
    }
    for (size_t i = 0; i < outer->tests.count; i++) {
        const Verdict *verdict = &outer->tests.items[i];
        if (!verdict->is_adopted && !map_get(&taken, key_of(out, verdict)))
            array_push(out, &tests, *verdict);
    }
    return tests;
}

static bool has_run(VerdictList verdicts, RunStamp run) {
    for (size_t i = 0; i < verdicts.count; i++) {
        if (verdicts.items[i].run == run) return true;
    }
    return false;
}

static bool is_used(const FileVerdicts *file, const Basis *basis) {
    return has_run(file->tests, basis->run) || has_run(file->errors, basis->run);
}

static bool merge(void *context, Arena *arena, FileVerdicts *outer) {
    const FileVerdicts *inner = context;
    FileVerdicts merged = {outer->path, merged_tests(arena, outer, inner), outer->errors,
                           .whole_failed = outer->whole_failed};
    if (latest_run(inner) >= latest_run(outer)) {
        merged.errors = inner->errors;
        merged.whole_failed = inner->whole_failed;
    }
    for (size_t i = 0; i < outer->bases.count; i++) {
        const Basis *basis = &outer->bases.items[i];
        if (!is_used(inner, basis) && (basis->is_awaited || is_used(&merged, basis)))
            array_push(arena, &merged.bases, *basis);
    }
    for (size_t i = 0; i < inner->bases.count; i++) {
        Basis basis = inner->bases.items[i];
        basis.is_awaited = false;
        if (is_used(inner, &basis) && is_used(&merged, &basis))
            array_push(arena, &merged.bases, basis);
    }
    *outer = merged;
    return true;
}

void verdicts_adopt(const VerdictStore *outer, const VerdictStore *inner, Str slot) {
    ScopedArena scratch = {0};
    FileVerdicts file = verdict_slot_read(&scratch, slot);
    // The root's slot holds problems, which only a run in that workspace clears.
    if (file.path.len == 0 || str_eq(file.path, inner->root)) return;
    Str id_path = path_relative(&scratch, outer->root, file.path);
    for (size_t i = 0; i < file.tests.count; i++) {
        Verdict *verdict = &file.tests.items[i];
        TestId id = {0};
        if (!test_id_parse(&scratch, verdict->id, &id)) continue;
        id.file = id_path;
        verdict->id = test_id_format(&scratch, id);
        if (verdict->listing) verdict->listing = UNKNOWN_LISTING;
    }
    for (size_t i = 0; i < file.bases.count; i++) {
        Basis *basis = &file.bases.items[i];
        basis->inputs = verdict_inputs_move(&scratch, basis->inputs, inner, outer);
    }
    verdict_store_append(outer, file.path, S(""));
    verdict_store_update(outer, file.path, merge, &file);
}
