#include "cli/affected_run.h"

#include "base/json.h"
#include "base/path.h"
#include "cli/git_changes.h"
#include "front/lessons.h"

enum { MOST_SHOWN_REASONS = 20 };

static bool options_want_affected(const Options *options) {
    return options_have(options, FLAG_RELATED) || options_have(options, FLAG_CHANGED);
}

static Str text_before(void *changes, Arena *out, Str path) {
    return git_text_before(out, changes, path);
}

// `..` after a link leads where the system says it does.
static Str related_path(const Cli *cli, Str typed) {
    Str joined = path_is_absolute(typed) ? typed : path_child(cli->arena, cli->cwd, typed);
    Str real = cli->host->real_path(cli->host, cli->arena, joined);
    return real.len ? real : path_normalize(cli->arena, joined);
}

static void refuse_unknown(const AffectedRun *run, Search *search) {
    Arena *arena = run->cli->arena;
    StrList related = run->options->related_paths;
    for (size_t i = 0; i < related.count; i++) {
        if (!strlist_contains(run->impact.unknown, related_path(run->cli, related.items[i])))
            continue;
        Str message =
            str_format(arena, "--related %.*s: no such file or folder, and no test refers to it",
                       STR_ARG(related.items[i]));
        array_push(arena, &search->errors, (Error){.code = ERROR_USAGE, .message = message});
    }
}

static void hint_at_ref(const Options *options, Search *search) {
    if (!options_have(options, FLAG_CHANGED) || options->changed_ref.len || search->picks.count ||
        options->targets.count != 1)
        return;
    Error *error = &search->errors.items[0];
    error->message =
        str_format(search->arena,
                   "%.*s: no such file or folder\nTo compare with a commit, write --changed=%.*s.",
                   STR_ARG(options->targets.items[0]), STR_ARG(options->targets.items[0]));
}

AffectedRun affected_run_decide(Cli *cli, const Options *options, Search *search) {
    Arena *arena = cli->arena;
    AffectedRun run = {.cli = cli, .options = options};
    if (search->errors.count && search->errors.items[0].code == ERROR_ABSENT)
        hint_at_ref(options, search);
    if (!options_want_affected(options) || search->errors.count) return run;
    ImpactQuery query = {cli->host, search->workspace, .files = search->files};
    lessons_add(arena, &query, cli->system);
    GitChanges changes = {0};
    if (options_have(options, FLAG_CHANGED)) {
        changes = git_changes(arena, cli->system, cli->cwd, options->changed_ref);
        if (changes.error.code) {
            array_push(arena, &search->errors, changes.error);
            return run;
        }
        query.changed = changes.paths;
        query.text_before = text_before;
        query.context = &changes;
    }
    for (size_t i = 0; i < options->related_paths.count; i++)
        array_push(arena, &query.changed, related_path(cli, options->related_paths.items[i]));
    run.change_count = query.changed.count;
    run.impact = impact_of(arena, query);
    for (size_t i = 0; i < run.impact.affected.count; i++) {
        Affected *affected = &run.impact.affected.items[i];
        map_put(arena, &run.by_path, affected->file->path, affected);
    }
    refuse_unknown(&run, search);
    return run;
}

void affected_run_narrow(const AffectedRun *run, Selection *selection) {
    if (options_want_affected(run->options)) selection_keep_files(selection, &run->by_path);
}

Str affected_run_nothing(const AffectedRun *run) {
    const Options *options = run->options;
    Arena *arena = run->cli->arena;
    if (!run->change_count) {
        return str_format(
            arena, "No tests are affected: nothing has changed since %.*s.",
            STR_ARG(options->changed_ref.len ? options->changed_ref : S("the last commit")));
    }
    if (run->impact.affected.count) return S("None of the chosen tests is affected.");
    if (run->impact.spared)
        return S("No tests are affected: only the insides of functions changed, and none of the "
                 "tests calls a function of those files.");
    return str_format(arena, "No tests are affected by %s.",
                      run->change_count == 1 ? "this change" : "these changes");
}

void affected_add_reason(Page *page, Arena *scratch, Str path, Str reason, bool as_json) {
    Str name = path_relative(scratch, page->cwd, path);
    if (as_json) {
        JsonWriter json = {.out = &page->text};
        json_open_object(&json, NULL);
        json_write_string(&json, "event", S("picked"));
        json_write_string(&json, "file", name);
        json_write_string(&json, "reason", reason);
        json_close_object(&json);
    } else {
        page_add(page, STYLE_PLAIN, name);
        page_spaces(page, 2);
        page_add(page, STYLE_DIM, reason);
    }
    page_end_line(page);
}

static void add_summary(const AffectedRun *run, Page *page, size_t hidden) {
    if (hidden) {
        page_format(page, STYLE_DIM, "and %zu more; --verbose shows why", hidden);
        page_end_line(page);
    }
    if (run->impact.spared) {
        page_add(page, STYLE_DIM, S("Left out "));
        page_add_count(page, STYLE_DIM, run->impact.spared, "importing test file");
        page_add(page, STYLE_DIM, S(", which called no function of the edited files."));
        page_end_line(page);
    }
    page_end_line(page);
}

void affected_run_show(const AffectedRun *run, const Selection *selection) {
    const Options *options = run->options;
    if (!options_want_affected(options)) return;
    bool as_json = options_have(options, FLAG_JSON);
    bool is_dry = options_have(options, FLAG_DRY_RUN);
    // The standard output of a dry run is a script.
    Output *output = is_dry && !as_json ? &run->cli->err : &run->cli->out;
    size_t shown = selection->files.count;
    if (!as_json && !is_dry && !options_have(options, FLAG_VERBOSE) && shown > MOST_SHOWN_REASONS)
        shown = MOST_SHOWN_REASONS;
    for (size_t i = 0; i < shown; i++) {
        const Affected *affected = map_get(&run->by_path, selection->files.items[i]->file->path);
        affected_add_reason(&output->page, run->cli->arena, affected->file->path, affected->reason,
                            as_json);
    }
    if (!as_json) add_summary(run, &output->page, selection->files.count - shown);
    output_flush(output);
}
