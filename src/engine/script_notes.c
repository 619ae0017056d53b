// Tells the user what a run leaves out of the project's scripts.
#include "engine/script_sorter.h"

static void note_left_out_commands(Sorter *sorter, const Launch *launch) {
    if (sorter->request->only_plans || sorter->request->options.collect_only) return;
    for (size_t i = 0; i < launch->left_out_commands.count; i++) {
        const Step *command = &launch->left_out_commands.items[i];
        if (runs_whole_folder(sorter, command->only_for_folder) &&
            !strlist_contains(sorter->left_out_commands, command->line))
            array_push(sorter->out, &sorter->left_out_commands, command->line);
    }
}

// A script that is chosen by its name measures as it would by itself, unless passes are reused.
static void note_thresholds(Sorter *sorter, const Launch *launch) {
    const RunRequest *request = sorter->request;
    const Scope *scope = &request->scopes.items[sorter->index];
    Str folder = launch->coverage.thresholds_folder;
    if (!folder.len || request->only_plans || request->options.collect_only) return;
    bool is_measured =
        request->options.coverage ||
        arguments_have(request->options.extra_args, "--coverage --experimental-test-coverage") ||
        (workspace_choosing(sorter->scope->search.workspace)->script.len &&
         !request->reuses_passes);
    bool is_part = request->shard.count > 1 || request_names_changes(request) ||
                   scope->excluded.count + scope->excluded_globs.count > 0;
    sorter->drops_thresholds |= !is_measured && !is_part && runs_whole_folder(sorter, folder);
}

static Str main_script(const Sorter *sorter) {
    Str chosen = workspace_choosing(sorter->scope->search.workspace)->script;
    return chosen.len ? chosen : S("test");
}

void script_notes_leave_out(Sorter *sorter, const Launch *launch) {
    Str reason = launch->unasked;
    if (is_passed_over(sorter, launch) && !launch->is_too_old)
        reason = str_format(
            sorter->out, "\"%.*s\" does not run the scripts of %.*s", STR_ARG(main_script(sorter)),
            STR_ARG(path_relative(sorter->out, sorter->scope->search.root, launch->cwd)));
    else if (!reason.len)
        reason = str_format(sorter->out, "%.*s has steps that \"test\" does not run",
                            STR_ARG(launch->guarded_script));
    size_t at = 0;
    while (at < sorter->left_out.count && !str_eq(sorter->left_out.items[at].reason, reason)) at++;
    if (at == sorter->left_out.count)
        array_push(sorter->out, &sorter->left_out,
                   (LeftOut){reason, .is_too_old = launch->is_too_old});
    sorter->left_out.items[at].files++;
}

void script_notes_add(Sorter *sorter, const Launch *launch) {
    note_left_out_commands(sorter, launch);
    note_thresholds(sorter, launch);
}

void script_notes_finish(const Sorter *sorter) {
    Arena *out = sorter->out;
    ScriptPlan *plan = sorter->plan;
    for (size_t i = 0; i < sorter->left_out.count; i++) {
        LeftOut left = sorter->left_out.items[i];
        Str message = str_format(out, "Left out %zu test file%s: %.*s. Name a file to run it.",
                                 left.files, left.files == 1 ? "" : "s", STR_ARG(left.reason));
        if (left.is_too_old)
            message = str_format(out,
                                 "%.*s. Its tests run only inside the whole script \"%.*s\", which "
                                 "is judged by its exit code.",
                                 STR_ARG(left.reason), STR_ARG(main_script(sorter)));
        array_push(out, &plan->notes, (Error){.message = message});
    }
    if (sorter->drops_thresholds) {
        Str message = str_format(
            out, "The coverage thresholds of \"%.*s\" were not checked. `--coverage` checks them.",
            STR_ARG(main_script(sorter)));
        array_push(out, &plan->notes, (Error){.message = message});
    }
    if (sorter->left_out_commands.count == 0) return;
    Str commands = str_join(out, sorter->left_out_commands, S("`, `"));
    Str message = str_format(out, "Left out what \"%.*s\" runs after its tests: `%.*s`.",
                             STR_ARG(main_script(sorter)), STR_ARG(commands));
    array_push(out, &plan->notes, (Error){.message = message});
}
