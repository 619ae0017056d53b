#include "engine/planning.h"

#include "base/path.h"
#include "engine/related.h"
#include "engine/watch_order.h"
#include "engine/watch_picks.h"
#include "impact/bonds.h"
#include "plan/tags.h"
#include "project/held_call.h"
#include "project/searchers.h"

typedef struct {
    Arena *out;
    const System *system;
    const RunRequest *request;
    const WatchOrder *order;
    RunPlan plan;
    Timings timings;
    Error emptiness;  // why a scope has no files, which matters only if none has any
    Str nothing_left; // why the changes or the shard leave no file
    bool has_search;
    bool has_advised;
} Planner;

// The record no longer tells what had failed, as an earlier inner run may have passed the same
// test.
static void scan_outer_failures(Search *search, const Scope *scope, const ScopePlan *outer) {
    search->picks = (PickList){0};
    for (size_t i = 0; i < outer->search.picks.count; i++) {
        Pick pick = outer->search.picks.items[i];
        if (!scope->picks.count || picks_cover(scope->picks, pick.path))
            array_push(search->arena, &search->picks, pick);
    }
    if (search->picks.count > 0) search_scan(search);
}

// False if no pick is left.
static bool narrow_to_leg(Search *search, const Leg *leg) {
    Pick whole = {.path = search->start, .label = search->start};
    search->picks = leg_picks(search->arena, leg,
                              search->picks.count ? search->picks : (PickList){&whole, 1, 1});
    return search->picks.count > 0;
}

static void find_files(const Planner *planner, const Scope *scope, ScopePlan *plan) {
    Search *search = &plan->search;
    OrderKind kind = planner->order->kind;
    const Leg *leg = planner->request->inner.leg;
    if (planner->request->failed_only && planner->request->inner.outer) {
        scan_outer_failures(search, scope, planner->request->inner.outer);
        return;
    }
    if (leg && !narrow_to_leg(search, leg)) return;
    if (planner->request->failed_only || kind == ORDER_UPDATE_SNAPSHOTS) {
        // A printed command gets no second pass, so it cannot rest on a title that may change.
        failed_scan(search, &plan->verdicts, !planner->request->only_plans);
        if (kind != ORDER_UPDATE_SNAPSHOTS || search->picks.count > 0) return;
        search->errors.count = 0;
        search->picks = scope->picks;
    }
    if (kind)
        watch_picks_scan(search, planner->order);
    else
        search_scan(search);
}

static PickList without_rejected(const Search *search) {
    Map rejected = {0};
    for (size_t i = 0; i < search->errors.count; i++)
        map_add_key(search->arena, &rejected, search->errors.items[i].where.path);
    PickList kept = {0};
    for (size_t i = 0; i < search->picks.count; i++) {
        if (!map_get(&rejected, search->picks.items[i].path))
            array_push(search->arena, &kept, search->picks.items[i]);
    }
    return kept;
}

static void select_tests(const RunRequest *request, ScopePlan *plan) {
    Search *search = &plan->search;
    SelectionRequest wanted = {search->root, search->files, without_rejected(search),
                               request->name_pattern,
                               request->inner.outer && request->inner.outer->selection.knows_name};
    if (wanted.picks.count > 0) {
        SelectionResult selected = selection_without(search->arena, wanted, &plan->exclusions);
        plan->selection = selected.selection;
        array_append(search->arena, &search->errors, selected.errors);
    }
    if (!plan->found || plan->selection.files.count > 0) return;
    // The name pattern still applies to what the frameworks find.
    SelectionResult empty =
        selection_new(search->arena, (SelectionRequest){.name_pattern = request->name_pattern});
    plan->selection = empty.selection;
    if (empty.errors.items[0].code != ERROR_USAGE) return;
    if (wanted.picks.count == 0) array_append(search->arena, &search->errors, empty.errors);
    plan->found = NULL;
}

static void mark_named_files(Planner *planner, const Scope *scope, ScopePlan *plan) {
    Map named = {0};
    Map in_full = {0};
    Map in_part = {0};
    for (size_t i = 0; i < scope->picks.count; i++) {
        Pick pick = scope->picks.items[i];
        map_add_key(planner->out, &named, pick.path);
        if (!pick.is_matched) map_add_key(planner->out, &in_full, pick.path);
        if (pick.line || pick.id.len) map_add_key(planner->out, &in_part, pick.path);
    }
    for (size_t i = 0; i < plan->selection.files.count; i++) {
        FileSelection *file = (FileSelection *)plan->selection.files.items[i];
        const Error *doubt = map_get(&plan->search.doubts, file->file->path);
        file->is_named = map_get(&named, file->file->path) != NULL;
        file->is_matched = file->is_named && !map_get(&in_full, file->file->path);
        file->names_tests = file->branches.count > 0 &&
                            (planner->request->failed_only || map_get(&in_part, file->file->path));
        if (doubt) file->doubt = doubt->message;
    }
}

// A script that starts its framework twice runs a file twice.
static void add_repeats(Arena *out, ScopePlan *plan) {
    FileSelectionList *files = &plan->selection.files;
    for (size_t i = 0, count = files->count; i < count; i++) {
        const FileSelection *file = files->items[i];
        SearchingProjectList others =
            workspace_repeaters(plan->search.workspace, out, file->file->project, file->file->path);
        for (size_t j = 0; j < others.count; j++)
            array_push(out, files, file_selection_for(out, file, others.items[j].project, true));
    }
}

static void take_errors(Planner *planner, const Scope *scope, const ScopePlan *plan) {
    const RunRequest *request = planner->request;
    bool may_be_empty = (!request->is_strict || (plan->found && plan->search.files.count == 0)) &&
                        plan->selection.files.count == 0 &&
                        (request->failed_only || !picks_have_ids(scope->picks));
    for (size_t i = 0; i < plan->search.errors.count; i++) {
        Error error = plan->search.errors.items[i];
        if (may_be_empty && error.code == ERROR_ABSENT)
            planner->emptiness = error;
        else
            array_push(planner->out, &planner->plan.errors, error);
    }
}

static void keep_affected(Planner *planner, ScopePlan *plan) {
    RelatedTests related = related_narrow(&plan->search, planner->request, &plan->selection);
    plan->effect = related.effect;
    array_append(planner->out, &planner->plan.notes, related.notes);
    if (plan->effect.change_count == 0) plan->found = NULL;
    Str advice = changes_advice(planner->out, &plan->effect, &plan->selection);
    if (advice.len && !planner->has_advised)
        array_push(planner->out, &planner->plan.notes, (Error){.message = advice});
    planner->has_advised |= advice.len > 0;
    if (plan->effect.error.code)
        array_push(planner->out, &planner->plan.errors, plan->effect.error);
    else
        planner->nothing_left = related.nothing;
}

// All the predicted files that the targets name are split, because what narrows them can differ
// between machines. So can what earlier runs have found, which therefore goes by its path alone.
// A leg splits its own files after its steps, and each begins with another shard.
static Map find_share(Planner *planner, const Search *search) {
    Arena *out = planner->out;
    StrList paths = {0};
    Shard shard = planner->request->shard;
    const InnerRun *inner = &planner->request->inner;
    Map share = {0};
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = search->files.items[i];
        if (!file->is_observed &&
            (!inner->leg || leg_of(inner->outer->legs, &file->project->launch) == inner->leg))
            array_push(out, &paths, path_relative(out, search->root, file->path));
        else if (search_shard_has_unpredicted(search, shard, file->project, file->path))
            map_add_key(out, &share, file->path);
    }
    if (inner->leg) shard.number = 1 + ((shard.number - 1 + inner->leg->number) % shard.count);
    paths = shard_share(out, shard, paths, &planner->timings);
    for (size_t i = 0; i < paths.count; i++)
        map_add_key(out, &share, path_resolve(out, search->root, paths.items[i]));
    return share;
}

static void keep_share(Planner *planner, ScopePlan *plan) {
    Selection *selection = &plan->selection;
    Map share = find_share(planner, &plan->search);
    size_t file_count = selection->files.count;
    // A mistyped pattern must not pass on every shard, so it has to fit a listed test.
    bool is_known = !selection->name_regex || selection_count(selection) > 0;
    selection_keep_files(selection, &share);
    plan->share = share;
    planner->plan.is_share |= is_known && selection->files.count < file_count;
    if (file_count > 0) planner->nothing_left = shard_explain_nothing();
}

// The editor debugs one framework after another, each with its own options.
static void keep_session_files(const DebugSession *session, FileSelectionList *files) {
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const Framework *framework = files->items[i]->file->project->framework;
        if (!strlist_contains(session->skipped_frameworks, str_from(framework->name)))
            files->items[kept++] = files->items[i];
    }
    files->count = kept;
}

static bool is_open_ended(const Planner *planner) {
    OrderKind kind = planner->order->kind;
    return !planner->request->failed_only && !planner->request->only_plans &&
           !order_names_files(kind) && kind != ORDER_UPDATE_SNAPSHOTS;
}

static bool may_run_files(const ScopePlan *plan) {
    return plan->selection.files.count > 0 || plan->found;
}

static void plan_scope(Planner *planner, const Scope *scope) {
    Arena *out = planner->out;
    const RunRequest *request = planner->request;
    ScopePlan *plan = arena_new(out, ScopePlan);
    array_push(out, &planner->plan.scopes, plan);
    plan->search = search_new(out, planner->system, scope);
    InnerRun inner = request->inner;
    StrList outer = planner->system->environment;
    if (inner.is_call)
        workspace_attach_call(plan->search.workspace, inner.script, inner.command, outer);
    else if (inner.command)
        workspace_attach(plan->search.workspace, inner.script, inner.command, outer);
    plan->verdicts = verdict_store_of(out, planner->system, plan->search.root);
    if (request->is_strict && planner->plan.errors.count > 0 &&
        (scope->picks.count == 0 || request->failed_only))
        return;
    plan->search.offers_files = true;
    find_files(planner, scope, plan);
    array_append(out, &planner->plan.notes, plan->search.notes);
    if (planner->order->kind == ORDER_FIRST)
        plan->postponed = inner.leg ? inner.outer->postponed : watch_picks_postponed(&plan->search);
    plan->exclusions = search_exclusions(&plan->search, scope, plan->postponed);
    StrList tags = workspace_choosing(plan->search.workspace)->tags;
    plan->is_open_ended = is_open_ended(planner) && tags.count == 0;
    bool only_confirms = order_names_files(planner->order->kind);
    if (plan->is_open_ended || only_confirms)
        plan->found = found_files_new((FoundFilesScope){
            &plan->search, request, scope, &plan->exclusions, &plan->selection, only_confirms});
    select_tests(request, plan);
    if (tags.count > 0 && plan->selection.files.count > 0) {
        selection_keep_tagged(out, &plan->selection, plan->search.root, tags);
        planner->emptiness = search_explain_no_tag(&plan->search);
    }
    size_t errors = planner->plan.errors.count;
    take_errors(planner, scope, plan);
    mark_named_files(planner, scope, plan);
    if (may_run_files(plan) && request_names_changes(request)) keep_affected(planner, plan);
    if (request->shard.count) keep_share(planner, plan);
    if (request->options.debug.session)
        keep_session_files(request->options.debug.session, &plan->selection.files);
    if (!request->options.debug.is_on) add_repeats(out, plan);
    size_t scripts = planner->plan.scripts.scripts.count;
    script_plan_add(out, &planner->plan.scripts, request, planner->plan.scopes.count - 1, plan);
    // A script may find files in a folder for which none is predicted.
    if (planner->plan.scripts.scripts.count > scripts && plan->search.files.count == 0 &&
        planner->plan.errors.count == errors + 1 &&
        array_last(&planner->plan.errors).code == ERROR_ABSENT)
        planner->emptiness = planner->plan.errors.items[--planner->plan.errors.count];
}

static void check_related(Planner *planner) {
    RunPlan *plan = &planner->plan;
    StrList unknown = {0};
    for (size_t i = 0; i < planner->request->related.count; i++) {
        Str path = planner->request->related.items[i].path;
        bool is_unknown = plan->scopes.count > 0;
        for (size_t j = 0; j < plan->scopes.count; j++)
            is_unknown &= strlist_contains(plan->scopes.items[j]->effect.impact.unknown, path);
        if (is_unknown) array_push(planner->out, &unknown, path);
    }
    ErrorList errors =
        related_check(planner->out, planner->system->host, planner->request, unknown);
    array_append(planner->out, &plan->errors, errors);
}

static void read_timings(Planner *planner) {
    const RunRequest *request = planner->request;
    Error error = {0};
    if (request->shard.count && request->failed_only)
        error = (Error){.code = ERROR_USAGE,
                        .message = S("--shard cannot split --failed, which differs between "
                                     "machines\nLeave out --shard.")};
    for (size_t i = 0; i < request->timings_paths.count && !error.code; i++)
        error =
            timings_read(&planner->timings, planner->system->host, request->timings_paths.items[i]);
    if (error.code) array_push(planner->out, &planner->plan.errors, error);
}

static void count_files(Planner *planner, const ScopePlan *scope, FileSelectionList selected,
                        TestFileList *files) {
    Selection selection = scope->selection;
    selection.files = selected;
    planner->plan.test_count += selection_count(&selection);
    for (size_t i = 0; i < selected.count; i++) {
        const TestFile *file = selected.items[i]->file;
        if (selected.items[i]->is_repeat) continue;
        const Affected *affected = map_get(&scope->effect.affected, file->path);
        const Str *reason = map_get(&scope->reused.reasons, file->path);
        if (affected) reason = &affected->reason;
        if (reason)
            array_push(planner->out, &planner->plan.picked,
                       (DueFile){file->path, .reason = *reason});
        array_push(planner->out, files, file);
    }
}

// After a bad target nothing runs, except steps, which may yet make the tests that are missing.
static void finish_scripts(Planner *planner, TestFileList *files) {
    const RunRequest *request = planner->request;
    RunPlan *plan = &planner->plan;
    ScriptPlan *scripts = &plan->scripts;
    for (size_t i = 0; request->is_strict && i < plan->errors.count; i++) {
        scripts->scripts.count = 0;
        if (plan->errors.items[i].code != ERROR_ABSENT || request->only_plans)
            scripts->steps.count = 0;
    }
    for (size_t i = 0; i < scripts->scripts.count; i++) {
        PlannedScript *script = scripts->scripts.items[i];
        const ScopePlan *scope = plan->scopes.items[script->scope];
        count_files(planner, scope, script->files, files);
        if (script->test)
            count_files(planner, scope, (FileSelectionList){&script->test, 1, 1}, files);
    }
    planner->has_search |= scripts->scripts.count > 0;
    array_append(planner->out, &plan->notes, scripts->notes);
    if (scripts->notes.count > 0)
        planner->emptiness.message = request->only_plans
                                         ? S("No listed test is left to run.\nOnly a real run "
                                             "finds the files that a build makes.")
                                         : S("No test is left to run.");
    if (request->only_plans)
        script_plan_show(planner->out, scripts, request->options.debug.is_on, &plan->terminal);
}

// A script that the user has named runs as it would by itself, thresholds and all.
static bool chosen_script_measures(const Planner *planner, const ScopePlan *scope) {
    const RunRequest *request = planner->request;
    if (!workspace_choosing(scope->search.workspace)->script.len || planner->order->kind ||
        !scope->is_open_ended || request->reuses_passes || request->is_further_run)
        return false;
    for (size_t i = 0; i < scope->selection.files.count; i++) {
        const CoverageLaunch *coverage =
            &scope->selection.files.items[i]->file->project->launch.coverage;
        if (coverage->is_asked || coverage->wrapper.len) return true;
    }
    return false;
}

// A process for each file would change the verdicts of files that use one another's leftovers.
static Map bound_in_series(Planner *planner, const ScopePlan *scope, const PlanOptions *options) {
    Arena *out = planner->out;
    ImpactQuery query = {scope->search.host, .workspace = scope->search.workspace};
    for (size_t i = 0; i < scope->selection.files.count; i++) {
        const TestFile *file = scope->selection.files.items[i]->file;
        if (plan_runs_in_series(options, file->project)) array_push(out, &query.files, file);
    }
    BondList bonds = impact_bonds(out, query, &(Map){0});
    Map paths = bonds_files(out, bonds);
    for (size_t i = 0; i < bonds.count; i++) {
        if (!bonds.items[i].needs_leaver) continue;
        Str message = str_format(
            out,
            "%zu test files share a process and store no coverage of their own, because %.*s sets "
            "%.*s and does not put it back.",
            paths.count, STR_ARG(path_relative(out, scope->search.root, bonds.items[i].source)),
            STR_ARG(bonds.items[i].name));
        array_push(out, &planner->plan.notes, (Error){.message = message});
        break;
    }
    return paths;
}

static void finish_scope(Planner *planner, ScopePlan *scope, TestFileList *files) {
    Arena *out = planner->out;
    RunPlan *plan = &planner->plan;
    Selection *selection = &scope->selection;
    PlanOptions options = planner->request->options;
    options.coverage |= chosen_script_measures(planner, scope);
    if (planner->request->is_strict && plan->errors.count > 0) {
        selection->files.count = 0;
    } else {
        reused_take_from(out, scope, planner->request);
        if (scope->found) found_files_open(scope->found);
    }
    planner->has_search |= selection->search != NULL;
    selection->ids_may_be_gone = planner->request->failed_only || planner->order->kind;
    if (planner->order->kind)
        options.leading_files = watch_order_files(out, scope->search.workspace, selection,
                                                  planner->order, &scope->verdicts);
    if (!planner->request->only_plans)
        options.bound_files = bound_in_series(planner, scope, &options);
    scope->plan = plan_new(out, planner->system, selection, options);
    count_files(planner, scope, selection->files, files);
    if (!planner->request->only_plans)
        count_files(planner, scope, scope->reused.files, files);
    else if (scope->reused.files.count > 0)
        planner->nothing_left = S("Every picked file has a pass on record for today's inputs.");
    if (planner->request->only_plans) terminal_plan_add(out, &plan->terminal, &scope->plan);
}

static void explain_emptiness(Planner *planner) {
    RunPlan *plan = &planner->plan;
    Error error = {.code = ERROR_ABSENT, .message = planner->emptiness.message};
    if (planner->nothing_left.len) error = (Error){.message = planner->nothing_left};
    if (!error.message.len)
        error.message = planner->plan.scopes.count > 0 ? S("Every picked test is excluded.")
                                                       : S("Open a folder, or name a file.");
    ErrorList *list = error.code ? &plan->errors : &plan->notes;
    plan->emptiness = error;
    if (!planner->has_search) array_push(planner->out, list, error);
}

RunPlan run_plan_make(Arena *out, const System *system, const RunRequest *request,
                      const WatchOrder *order) {
    Planner planner = {out, system, request, order, .timings = {.arena = out}};
    RunPlan *plan = &planner.plan;
    read_timings(&planner);
    // Without its timings, a shard would run the files of another.
    if (plan->errors.count > 0) return *plan;
    array_append(out, &plan->errors, request->errors);
    for (size_t i = 0; i < request->scopes.count; i++)
        plan_scope(&planner, &request->scopes.items[i]);
    check_related(&planner);

    TestFileList files = {0};
    finish_scripts(&planner, &files);
    for (size_t i = 0; i < plan->scopes.count; i++)
        finish_scope(&planner, plan->scopes.items[i], &files);
    plan->catalog = catalog_new(out, files);
    for (size_t i = 0; i < order->files.count; i++) {
        if (map_get(&plan->catalog.files, order->files.items[i].path))
            array_push(out, &plan->picked, order->files.items[i]);
    }
    // A save may well affect only tests that are no longer there, or that are not watched.
    if (order_names_files(order->kind))
        plan->errors.count = 0;
    else if (files.count + plan->errors.count == 0)
        explain_emptiness(&planner);

    // The outer run has already said the rest.
    if (request->inner.outer) {
        plan->errors.count = plan->notes.count = 0;
        if (!request->inner.leg) array_append(out, &plan->notes, plan->scripts.notes);
    }
    array_append(out, &plan->errors, plan->terminal.problems);
    for (size_t i = 0; i < plan->terminal.notices.count; i++)
        array_push(out, &plan->notes, (Error){.message = plan->terminal.notices.items[i]});
    return *plan;
}

Selection run_plan_widen(const ScopePlan *plan, const RunRequest *request, const Scope *scope,
                         const Map *paths) {
    const Search *search = &plan->search;
    SelectionRequest wanted = {search->root, search->files, scope->picks,
                               .name_pattern = request->name_pattern};
    Selection selection = selection_without(search->arena, wanted, &plan->exclusions).selection;
    selection_keep_files(&selection, paths);
    selection.ids_may_be_gone = true;
    return selection;
}

void run_plan_close(RunPlan *plan) {
    for (size_t i = 0; i < plan->scopes.count; i++) search_close(&plan->scopes.items[i]->search);
}
