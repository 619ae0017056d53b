#include "engine/script_plan.h"

#include "engine/script_sorter.h"
#include "project/searchers.h"
#include "run/step.h"

static bool skips_steps(const Sorter *sorter) {
    return sorter->request->skips_steps || sorter->request->options.collect_only ||
           sorter->is_nested;
}

// One start of a task runner serves all packages.
static void add_step(Arena *out, StepList *list, const Step *step) {
    for (size_t i = 0; step->shared_line.len && i < list->count; i++) {
        Step *joined = &list->items[i];
        if (!str_eq(joined->shared_line, step->shared_line) || !str_eq(joined->cwd, step->cwd))
            continue;
        Str word = str_skip(step->line, step->shared_line.len);
        if (!str_contains(str_concat(out, joined->line, S(" ")), str_concat(out, word, S(" "))))
            joined->line = str_concat(out, joined->line, word);
        return;
    }
    array_push(out, list, *step);
}

static void add_steps(Sorter *sorter, StepList *list, const Launch *launch) {
    script_notes_add(sorter, launch);
    for (size_t i = 0; !skips_steps(sorter) && i < launch->steps.count; i++) {
        const Step *step = &launch->steps.items[i];
        if ((!step->only_for_folder.len || picks_folder(sorter, step->only_for_folder)) &&
            (!step->is_suite ||
             (runs_whole_folder(sorter, launch->cwd) && sorter->request->shard.number <= 1)) &&
            !outer_tests_have(sorter->outer_tests, step->only_for_folder) &&
            !steps_contain(*list, step))
            add_step(sorter->out, list, step);
    }
}

static void add_other_targets(Sorter *sorter) {
    const RunRequest *request = sorter->request;
    if (skips_steps(sorter) || request_replaces_framework(request) || request->shard.number > 1)
        return;
    Workspace *workspace = sorter->scope->search.workspace;
    const Choosing *choosing = workspace_choosing(workspace);
    if (choosing->projects.count + choosing->frameworks.count > 0) return;
    StepList targets = workspace_other_targets(workspace, sorter->out);
    for (size_t i = 0; i < targets.count; i++) {
        const Step *step = &targets.items[i];
        if (runs_whole_folder(sorter, step->only_for_folder) &&
            !outer_test_of(sorter->outer_tests, &(Launch){.package = step->only_for_folder}, false))
            array_push(sorter->out, &sorter->plan->steps, *step);
    }
}

// Whether no target or filter narrows the run of the folder, apart from a shard.
static bool asks_for_all(const Sorter *sorter, Str folder) {
    const RunRequest *request = sorter->request;
    const Scope *scope = &request->scopes.items[sorter->index];
    return picks_folder(sorter, folder) && !request->name_pattern.len && !request->failed_only &&
           !request_names_changes(request) &&
           scope->excluded.count + scope->excluded_globs.count == 0;
}

// The launch that decides when this one runs.
static const Launch *leader_of(const Sorter *sorter, const Launch *launch) {
    const Launch *outer = outer_test_of(sorter->outer_tests, launch, false);
    return outer ? outer : launch;
}

// NULL unless the run is split.
static PlannedScript *planned_leg(Sorter *sorter, const Launch *launch) {
    if (!sorter->scope->legs) return NULL;
    Leg *leg = leg_of(sorter->scope->legs, leader_of(sorter, launch));
    leg_add_path(sorter->out, leg,
                 launch->package.len ? launch->package : sorter->scope->search.root);
    for (size_t i = 0; i < sorter->legs.count; i++) {
        if (sorter->legs.items[i]->leg == leg) return sorter->legs.items[i];
    }
    array_push(sorter->out, &sorter->legs,
               arena_copy(sorter->out, (PlannedScript){.scope = sorter->index, .leg = leg}));
    return array_last(&sorter->legs);
}

// In a run that is split, this is the script's leg, whose inner run plans the script.
static PlannedScript *script_of(Sorter *sorter, const Launch *launch) {
    ScriptPlan *plan = sorter->plan;
    PlannedScript *leg = planned_leg(sorter, launch);
    if (leg) {
        script_notes_add(sorter, launch);
        return leg;
    }
    for (size_t i = 0; i < plan->scripts.count; i++) {
        if (plan->scripts.items[i]->script == launch->script) return plan->scripts.items[i];
    }
    PlannedScript *script = arena_new(sorter->out, PlannedScript);
    *script = (PlannedScript){launch->script, skips_steps(sorter) || launch->skips_steps,
                              .scope = sorter->index};
    script->is_whole = asks_for_all(sorter, launch->script->folder);
    script->takes_packages =
        launch->script->is_test && outer_tests_have(sorter->outer_tests, launch->script->folder);
    add_steps(sorter, &script->steps, launch);
    array_push(sorter->out, &plan->scripts, script);
    return script;
}

static bool needs_name(const Sorter *sorter, const Launch *launch) {
    return launch->unasked.len || is_passed_over(sorter, launch) ||
           (launch->guarded_script.len && !sorter->request->skips_steps);
}

static bool allows_steps(const FileSelection *file) {
    return file->is_named && !file->is_matched;
}

// A printed command cannot attach, so it is made from the prediction.
static bool attaches(const Sorter *sorter, const Launch *launch) {
    return launch->script && !sorter->is_nested && !sorter->request->only_plans &&
           !(sorter->request->options.collect_only &&
             (launch->script->is_test || launch->script->hides_steps));
}

static bool belongs_to_inner_run(const InnerRun *inner, const Project *project, bool is_offered) {
    const Launch *launch = &project->launch;
    if (inner->takes_strays) return launch_is_stray(inner->script, launch);
    if (inner->is_call) return launch->is_called;
    if (project->framework == &framework_script || (is_offered && !inner->takes_offers))
        return false;
    return launch->is_observed || (inner->is_last && launch->script && launch->script->is_test);
}

static bool is_for_another_run(const Sorter *sorter, const Project *project) {
    const InnerRun *inner = &sorter->request->inner;
    if (inner->leg && leg_of(inner->outer->legs, leader_of(sorter, &project->launch)) != inner->leg)
        return true;
    return inner->script && !belongs_to_inner_run(inner, project, false) &&
           !outer_test_of(sorter->outer_tests, &project->launch, false) &&
           !outer_test_of_stray(sorter->outer_tests, &project->launch);
}

static bool is_left_out(const Sorter *sorter, const Project *project) {
    const InnerRun *inner = &sorter->request->inner;
    if (inner->script && !belongs_to_inner_run(inner, project, false))
        return inner->script->is_test;
    return !request_replaces_framework(sorter->request) && needs_name(sorter, &project->launch);
}

// A file that its own script does not get to run still runs if a "test" around it runs it.
static const FileSelection *prefer_outer_test(const Sorter *sorter, const FileSelection *file) {
    const Project *project = file->file->project;
    if (allows_steps(file) || !is_left_out(sorter, project)) return file;
    SearchingProjectList outer = workspace_outer_tests(sorter->scope->search.workspace, sorter->out,
                                                       project, file->file->path);
    for (size_t i = 0; i < outer.count; i++) {
        if (path_is_inside_any(outer.items[i].script, sorter->searched) &&
            !is_left_out(sorter, outer.items[i].project))
            return file_selection_for(sorter->out, file, outer.items[i].project, false);
    }
    return file;
}

// Where the packages run by their own scripts, the script that hands over to them adds nothing.
static bool is_replaced_by_packages(const Sorter *sorter, const Launch *launch) {
    return launch->script->hands_over && !outer_tests_have(sorter->outer_tests, launch->package);
}

// Adds the steps of a direct start. Returns its leg, or NULL if the run is not split.
static PlannedScript *plan_direct_start(Sorter *sorter, const Launch *launch) {
    PlannedScript *leg = planned_leg(sorter, launch);
    add_steps(sorter, leg ? &leg->steps : &sorter->plan->steps, launch);
    return leg;
}

// The script that must end first; NULL for none.
static PlannedScript *script_before_stray(Sorter *sorter, const Launch *launch) {
    const Launch *outer =
        sorter->request->only_plans ? NULL : outer_test_of_stray(sorter->outer_tests, launch);
    PlannedScript *script = outer ? script_of(sorter, outer) : NULL;
    if (script) script->has_strays = true;
    return script;
}

// True if the file stays in the selection.
static bool sort_file(Sorter *sorter, const FileSelection *file) {
    const Project *project = file->file->project;
    const Launch *launch = &project->launch;
    const RunRequest *request = sorter->request;
    if (request_replaces_framework(request))
        return belongs_to_inner_run(&request->inner, project, file->doubt.len > 0);
    if (is_for_another_run(sorter, project)) return false;
    bool is_script = project->framework == &framework_script;
    const Launch *outer = outer_test_of(sorter->outer_tests, launch, file->is_named);
    if (outer) {
        PlannedScript *script = script_of(sorter, outer);
        if (!is_script) array_push(sorter->out, &script->files, file);
        script->has_script_tests |= is_script;
        return false;
    }
    if (is_script && !file->is_named && is_replaced_by_packages(sorter, launch)) return false;
    if ((is_script ? is_passed_over(sorter, launch) : needs_name(sorter, launch)) &&
        !allows_steps(file)) {
        script_notes_leave_out(sorter, launch);
        return false;
    }
    if (is_script) {
        if (!sorter->is_nested && !request->options.collect_only)
            script_of(sorter, launch)->test = file;
        return false;
    }
    // The printed line of such a script stands for all its files.
    if (request->only_plans && launch->script && launch->script->is_listed && !file->is_named &&
        !request->options.debug.is_on && picks_folder(sorter, launch->script->folder) &&
        !request_names_changes(request) && !request->name_pattern.len && !request->failed_only)
        return false;
    PlannedScript *script = file->is_named ? NULL : script_before_stray(sorter, launch);
    if (!script)
        script = attaches(sorter, launch) ? script_of(sorter, launch)
                                          : plan_direct_start(sorter, launch);
    if (script) array_push(sorter->out, &script->files, file);
    return !script;
}

// Only "test" is worth its steps and its wrappers for files that nothing predicts.
static bool sort_searcher(Sorter *sorter, const Searcher *searcher) {
    const Launch *launch = &searcher->project->launch;
    if (request_replaces_framework(sorter->request)) return launch->is_observed;
    if (is_for_another_run(sorter, searcher->project)) return false;
    const Launch *outer = outer_test_of(sorter->outer_tests, launch, false);
    if (outer && outer->script->hands_over) (void)script_of(sorter, outer);
    if (outer || needs_name(sorter, launch)) return false;
    if (attaches(sorter, launch)) {
        if (searcher->script.len) (void)script_of(sorter, launch);
        return false;
    }
    return !script_before_stray(sorter, launch) && !plan_direct_start(sorter, launch);
}

static bool has_predicted_files(const Sorter *sorter, const Script *script) {
    TestFileList files = sorter->scope->search.files;
    for (size_t i = 0; i < files.count; i++) {
        const TestFile *file = files.items[i];
        const Launch *launch = &file->project->launch;
        if (!file->is_observed && file->project->framework != &framework_script &&
            (launch->script == script || (script->hands_over && script_may_enter(script, launch))))
            return true;
    }
    return false;
}

// Nothing predicts which files a "test" script without a known framework runs. It is therefore
// tried for any change, and for any folder of its package.
static PlannedScript *try_test_script(Sorter *sorter, Str manifest, bool is_for_part) {
    const Project *project = workspace_script_test(sorter->scope->search.workspace, manifest);
    if (!project || is_passed_over(sorter, &project->launch) ||
        is_for_another_run(sorter, project) ||
        outer_test_of(sorter->outer_tests, &project->launch, false) ||
        is_replaced_by_packages(sorter, &project->launch) ||
        (is_for_part && project->launch.script->is_standalone) ||
        exclusions_have_path(&sorter->scope->exclusions, manifest))
        return NULL;
    return script_of(sorter, &project->launch);
}

static Str manifest_around(Arena *out, const Search *search, Str folder) {
    for (;; folder = path_parent(folder)) {
        Str manifest = path_child(out, folder, S("package.json"));
        if (search->host->kind_of(search->host, manifest) != FILE_ABSENT ||
            str_eq(folder, search->root) || path_is_root(folder))
            return manifest;
    }
}

static void try_test_scripts(Sorter *sorter) {
    const RunRequest *request = sorter->request;
    const Search *search = &sorter->scope->search;
    if (!sorter->scope->is_open_ended || request_replaces_framework(request) || sorter->is_nested ||
        request->options.collect_only ||
        (request_names_changes(request) && sorter->scope->effect.change_count == 0))
        return;
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = search->files.items[i];
        if (file->project->framework != &framework_script ||
            !picks_folder(sorter, path_parent(file->path)))
            continue;
        PlannedScript *script = try_test_script(sorter, file->path, false);
        SelectionRequest whole = {search->root, .files = {&search->files.items[i], 1, 1}};
        if (script && !script->test)
            script->test = selection_new(sorter->out, whole).selection.files.items[0];
    }
    // A folder whose files other scripts run needs no search by this one.
    for (size_t i = 0; sorter->scope->selection.files.count == 0 && i < sorter->folders.count;
         i++) {
        Str manifest = manifest_around(sorter->out, search, sorter->folders.items[i]);
        if (!picks_folder(sorter, path_parent(manifest)))
            (void)try_test_script(sorter, manifest, true);
    }
}

// An inner run splits the files that it really has, so every shard must start it.
static void start_on_every_shard(Sorter *sorter) {
    TestFileList files = sorter->scope->search.files;
    for (size_t i = 0; i < files.count; i++) {
        const Project *project = files.items[i]->project;
        const Launch *launch = outer_test_of(sorter->outer_tests, &project->launch, false);
        if (!launch) launch = &project->launch;
        if (sorter->scope->legs && !is_for_another_run(sorter, project)) {
            PlannedScript *leg = planned_leg(sorter, &project->launch);
            leg_add_path(sorter->out, (Leg *)leg->leg, files.items[i]->path);
        }
        if (project->framework != &framework_script && attaches(sorter, launch) &&
            !needs_name(sorter, launch) && !is_for_another_run(sorter, project))
            (void)script_of(sorter, launch);
    }
}

// A script for which no file is predicted cannot be split. It goes to the shard of its own test.
static bool is_for_this_shard(const Sorter *sorter, PlannedScript *script) {
    Shard shard = sorter->request->shard;
    script->is_unsharded = script->script->is_test && !has_predicted_files(sorter, script->script);
    script->is_whole &= script->is_unsharded || shard.count <= 1;
    if (!script->is_unsharded || !shard.count) return true;
    return script->test ? map_get(&sorter->scope->share, script->test->file->path) != NULL
                        : shard.number == 1;
}

// A runner that starts no framework has only the one name.
static bool may_fit_pattern(const Sorter *sorter, const PlannedScript *script) {
    Str title = script->script->name;
    return !script->script->is_standalone ||
           selection_name_fits(&sorter->scope->selection, sorter->out, (StrList){&title, 1, 1});
}

// A "test" with `cd sub && npm test` stands for the script of that package too.
static bool is_called_by_another(const Sorter *sorter, const PlannedScript *script) {
    bool is_named = script->test && script->test->is_named;
    for (size_t i = 0; i < script->files.count; i++) is_named |= script->files.items[i]->is_named;
    for (size_t i = 0; !is_named && script->script->is_test && i < sorter->plan->scripts.count;
         i++) {
        const PlannedScript *other = sorter->plan->scripts.items[i];
        if (other->test && may_fit_pattern(sorter, other) &&
            strlist_contains(other->script->called_packages, script->script->folder))
            return true;
    }
    return false;
}

static void narrow_scripts(const Sorter *sorter, size_t first) {
    ScriptPlan *plan = sorter->plan;
    bool *is_called = arena_new_array(sorter->out, bool, plan->scripts.count + 1);
    for (size_t i = first; i < plan->scripts.count; i++)
        is_called[i] = is_called_by_another(sorter, plan->scripts.items[i]);
    size_t kept = first;
    for (size_t i = first; i < plan->scripts.count; i++) {
        PlannedScript *script = plan->scripts.items[i];
        if (!is_called[i] && is_for_this_shard(sorter, script) && may_fit_pattern(sorter, script))
            plan->scripts.items[kept++] = script;
    }
    plan->scripts.count = kept;
}

static Sorter sorter_new(Arena *out, const RunRequest *request, size_t index, ScopePlan *scope) {
    const Search *search = &scope->search;
    const Scope *asked = &request->scopes.items[index];
    Sorter sorter = {out, NULL, request, index, .scope = scope};
    sorter.is_nested =
        str_eq(search->host->variable(search->host, out, S(STEP_VARIABLE)), search->root);
    if (asked->picks.count == 0) array_push(out, &sorter.folders, asked->folder);
    for (size_t i = 0; i < asked->picks.count; i++) {
        Str path = asked->picks.items[i].path;
        if (search->host->kind_of(search->host, path) == FILE_FOLDER)
            array_push(out, &sorter.folders, path);
    }
    array_append(out, &sorter.searched, sorter.folders);
    for (size_t i = 0; i < asked->picks.count; i++) {
        if (asked->picks.items[i].is_matched && !strlist_contains(sorter.searched, asked->folder))
            array_push(out, &sorter.searched, asked->folder);
    }
    return sorter;
}

static void find_preparers(Sorter *sorter) {
    const ScopePlan *scope = sorter->scope;
    if (sorter->request->inner.leg || request_replaces_framework(sorter->request) ||
        sorter->request->failed_only || (!scope->selection.files.count && !scope->found))
        return;
    ProjectPointers all = workspace_preparers(scope->search.workspace, sorter->out);
    for (size_t i = 0; i < all.count; i++) {
        const Launch *launch = &all.items[i]->launch;
        if (picks_folder(sorter, launch->package) && !is_for_another_run(sorter, all.items[i]) &&
            leader_of(sorter, launch) == launch)
            array_push(sorter->out, &sorter->preparers, all.items[i]);
    }
}

// The legs do not depend on what is selected, so that all shards have the same.
static const Leg *find_legs(const Sorter *sorter, const FileSearch *search) {
    const RunRequest *request = sorter->request;
    if (request->only_plans || skips_steps(sorter) || request->inner.leg ||
        request_replaces_framework(request))
        return NULL;
    TestFileList files = sorter->scope->search.files;
    LaunchList launches = {0};
    const Project *last = NULL;
    for (size_t i = 0; i < files.count + search->searchers.count; i++) {
        const Project *project = i < files.count ? files.items[i]->project
                                                 : search->searchers.items[i - files.count].project;
        if (project != last && !is_for_another_run(sorter, project))
            array_push(sorter->out, &launches, leader_of(sorter, &project->launch));
        last = project;
    }
    for (size_t i = 0; i < sorter->preparers.count; i++)
        array_push(sorter->out, &launches, &sorter->preparers.items[i]->launch);
    // Whoever asks for several jobs wants side by side the packages that would take turns.
    for (size_t i = 0; request->options.jobs > 1 && i < launches.count; i++) {
        if (launches.items[i]->turn.lone.len) return NULL;
    }
    return legs_find(sorter->out, launches);
}

static void add_legs(Sorter *sorter) {
    for (const Leg *leg = sorter->scope->legs; leg; leg = leg->next) {
        for (size_t i = 0; i < sorter->legs.count; i++) {
            PlannedScript *planned = sorter->legs.items[i];
            if (planned->leg != leg) continue;
            for (size_t j = 0; j < planned->files.count; j++)
                leg_add_path(sorter->out, (Leg *)leg, planned->files.items[j]->file->path);
            array_push(sorter->out, &sorter->plan->scripts, planned);
        }
    }
}

void script_plan_add(Arena *out, ScriptPlan *plan, const RunRequest *request, size_t index,
                     ScopePlan *scope) {
    Sorter sorter = sorter_new(out, request, index, scope);
    sorter.plan = plan;
    if (!sorter.is_nested) {
        Str folder = sorter.folders.count ? sorter.folders.items[0] : S("");
        bool is_part = !asks_for_all(&sorter, folder) || !runs_whole_folder(&sorter, folder) ||
                       request->shard.count > 1 || request->reuses_passes;
        sorter.outer_tests = outer_tests_find(out, request, scope, sorter.folders, is_part);
    }
    FileSearch *search = scope->found ? &scope->found->search : &(FileSearch){0};
    find_preparers(&sorter);
    scope->legs = find_legs(&sorter, search);
    for (size_t i = 0; i < sorter.preparers.count; i++)
        (void)plan_direct_start(&sorter, &sorter.preparers.items[i]->launch);
    size_t first = plan->scripts.count;
    FileSelectionList *files = &scope->selection.files;
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const FileSelection *file = prefer_outer_test(&sorter, files->items[i]);
        if (sort_file(&sorter, file)) files->items[kept++] = file;
    }
    files->count = kept;
    kept = 0;
    for (size_t i = 0; i < search->searchers.count; i++) {
        if (sort_searcher(&sorter, &search->searchers.items[i]))
            search->searchers.items[kept++] = search->searchers.items[i];
    }
    search->searchers.count = kept;
    try_test_scripts(&sorter);
    add_other_targets(&sorter);
    if (request->shard.count > 1 && !request_replaces_framework(request) &&
        (!request_names_changes(request) || scope->legs))
        start_on_every_shard(&sorter);
    narrow_scripts(&sorter, first);
    add_legs(&sorter);
    script_notes_finish(&sorter);
}

static void show_step(Arena *out, StepList *shown, const Step *step, TerminalPlan *terminal) {
    if (steps_contain(*shown, step)) return;
    array_push(out, shown, *step);
    array_push(out, &terminal->commands, step_command(out, step));
    array_push(out, &terminal->invocations, NULL);
}

void script_plan_show(Arena *out, const ScriptPlan *plan, bool is_for_debugger,
                      TerminalPlan *terminal) {
    for (size_t i = 0; is_for_debugger && i < plan->scripts.count; i++) {
        Str notice = str_format(
            out,
            "jtr sees no framework in %.*s, so it has no launch configuration. Use `jtr debug`.",
            STR_ARG(plan->scripts.items[i]->script->origin));
        if (plan->scripts.items[i]->test->is_named)
            terminal_plan_add_problem(out, terminal, (Error){ERROR_SETUP, .message = notice});
        else
            terminal_plan_add_notice(out, terminal, notice);
    }
    if (is_for_debugger) return;
    StepList shown = {0};
    for (size_t i = 0; i < plan->steps.count; i++)
        show_step(out, &shown, &plan->steps.items[i], terminal);
    for (size_t i = 0; i < plan->scripts.count; i++) {
        const PlannedScript *script = plan->scripts.items[i];
        for (size_t j = 0; j < script->steps.count; j++)
            show_step(out, &shown, &script->steps.items[j], terminal);
        show_step(out, &shown, &script->script->step, terminal);
    }
}
