#include "engine/problems.h"

#include "base/path.h"
#include "base/utf8.h"
#include "engine/masking.h"

enum { MOST_TEXT = 8000 };

void problem_record(const VerdictStore *store, RunStamp run, Str folder, Error error,
                    VariableList variables) {
    ScopedArena scratch = {0};
    Launch launch = {.cwd = folder, .env = variables};
    variables = variables_of_launch(&scratch, store->system, store->root, &launch);
    Mask mask =
        mask_new(&scratch, variables, hidden_values_of_names(&scratch, variables, (StrList){0}));
    Str message = mask_apply(&scratch, &mask, error.message);
    Failure failure = {.message = str_slice(message, 0, utf8_floor(message, MOST_TEXT)),
                       .where = error.where};
    StrBuf entries = {.arena = &scratch};
    verdict_file_add_verdict(&entries,
                             &(Verdict){run, .titles = {&folder, 1, 1}, .status = STATUS_ERRORED,
                                        .failures = {&failure, 1, 1}});
    verdict_store_append(store, store->root, strbuf_str(&entries));
}

static bool is_cleared(const CleanRun *run, const Verdict *problem) {
    if (problem->run == run->run || problem->titles.count == 0) return false;
    Str folder = problem->titles.items[0];
    for (size_t i = 0; i < run->ran.count; i++) {
        if (path_is_inside(run->ran.items[i], folder)) return true;
    }
    return path_is_inside_any(folder, run->covered);
}

static bool clear(void *context, Arena *arena, FileVerdicts *file) {
    VerdictList kept = {0};
    for (size_t i = 0; i < file->errors.count; i++) {
        if (!is_cleared(context, &file->errors.items[i]))
            array_push(arena, &kept, file->errors.items[i]);
    }
    bool has_changed = kept.count < file->errors.count;
    file->errors = kept;
    return has_changed;
}

void problems_clear(const VerdictStore *store, CleanRun run) {
    verdict_store_update(store, store->root, clear, &run);
}
