#include "plan/plan.h"

#include "framework/held.h"
#include "framework/updating.h"
#include "os/program.h"
#include "plan/filter.h"
#include "plan/turns.h"

typedef struct {
    Invocation invocation;
    size_t bytes; // of its files as arguments
} Batch;

typedef struct {
    Arena *out;
    const Selection *selection;
    bool for_terminal;
    const PlanOptions *options;
    const Host *host; // may be NULL
    Array(Batch *) batches;
    Map open;                          // the batch that the next file of a project and filter joins
    Array(const Searcher *) searching; // those that have a batch
    StrList notices;
    ErrorList obstacles;
} Planner;

static size_t argument_budget(const Planner *planner, const Project *project) {
    return program_argument_budget(project->launch.runtime, planner->for_terminal);
}

static bool has_filter_flag(const Runner *runner, const Launch *launch) {
    return arguments_have(launch->args, runner->filter_flags) ||
           arguments_have(launch->runtime_args, runner->filter_flags);
}

// Files share a process only if this text is the same for them.
static Str choose_filter(Planner *planner, const FileSelection *file, NameFilter *filter) {
    const Project *project = file->file->project;
    const Runner *runner = project->framework->runner;
    if (!runner || (runner->selects_tests && !planner->for_terminal)) return S("");
    Str separator =
        runner->title_separator ? runner->title_separator(project->launch.version) : (Str){0};
    *filter = filter_for_file(planner->out, planner->selection, file, separator);
    Str regex = name_filter_regex(planner->out, *filter, S(" > "));
    if (regex.len > argument_budget(planner, project)) {
        *filter = (NameFilter){0};
        array_push(planner->out, &planner->notices,
                   str_format(planner->out,
                              "All of %.*s runs: the picked titles do not fit on a command line.",
                              STR_ARG(file->id_path)));
        return S("");
    }
    // A runner may select by line or by subtest, which the regex does not show.
    return filter->tests.count > 0 && (name_filter_has_twins(*filter) || separator.len == 0)
               ? file->file->path
               : regex;
}

// A framework that updates part of a file may delete the snapshots of the tests that it skips.
// Only injected code prevents that, and only in the versions that it knows.
static Error find_problem(const Planner *planner, const FileSelection *file) {
    const Launch *launch = &file->file->project->launch;
    const Framework *framework = file->file->project->framework;
    if (launch->problem.code) return launch->problem;
    if (!framework->runner)
        return (Error){.code = ERROR_SETUP,
                       .message = str_format(planner->out,
                                             "jtr does not run %s tests. Use its own command.",
                                             framework->label)};
    RunnerRequest asked = {.launch = launch,
                           .host = planner->host,
                           .update_snapshots = planner->options->update_snapshots,
                           .extra_args = planner->options->extra_args};
    bool is_filtered = runner_filters_update(framework->runner, &asked);
    bool is_narrowed = is_filtered || file->branches.count > 0 || planner->selection->name_regex;
    bool is_guarded =
        !planner->for_terminal && !runner_is_untested(framework->runner, launch->version);
    if (!is_narrowed || is_guarded || !runner_updates_snapshots(framework->runner, &asked))
        return (Error){0};
    return (Error){
        .code = ERROR_SETUP,
        .message = str_format(planner->out,
                              "Updating only some tests of a file could delete or rewrite the "
                              "snapshots of the others, as %s %s. Update the whole file instead%s.",
                              planner->for_terminal ? "a printed command leaves that to"
                                                    : "jtr was not tested with this version of",
                              framework->label,
                              is_filtered ? ", with no filter in the script or after --" : "")};
}

static Batch *add_batch(Planner *planner, Invocation invocation) {
    const Project *project = invocation.project;
    const Runner *runner = project->framework->runner;
    Batch *batch = arena_new(planner->out, Batch);
    batch->invocation = invocation;
    batch->invocation.is_untested = runner && runner_is_untested(runner, project->launch.version);
    array_push(planner->out, &planner->batches, batch);
    return batch;
}

bool plan_runs_in_series(const PlanOptions *options, const Project *project) {
    const Runner *runner = project->framework->runner;
    if (!options->coverage || !runner || launch_is_held(&project->launch)) return false;
    const Measuring *measuring = &runner->measuring;
    return measuring_needs_series(measuring, &project->launch) &&
           measuring_is_possible(measuring, &project->launch) &&
           !(options->only_totals && measuring->needs_tool);
}

// A framework that runs all it finds cannot give each predicted file a process of its own.
static bool searches_apart(const Planner *planner, const Project *project) {
    const Runner *runner = project->framework->runner;
    return (planner->options->debug.is_on && runner->debugging.needs_process_per_file) ||
           (plan_runs_in_series(planner->options, project) && runner->finding == FINDS_AND_RUNS &&
            !runner->can_only_search);
}

static void give_search(Planner *planner, Batch *batch, const Searcher *searcher) {
    Invocation *invocation = &batch->invocation;
    bool is_apart = searches_apart(planner, searcher->project);
    invocation->searcher = searcher;
    invocation->only_searches =
        !is_apart && plan_runs_in_series(planner->options, searcher->project);
    invocation->is_whole = !is_apart && searcher->is_whole;
    array_push(planner->out, &planner->searching, searcher);
}

static bool has_batch(const Planner *planner, const Searcher *searcher) {
    for (size_t i = 0; i < planner->searching.count; i++) {
        if (planner->searching.items[i] == searcher) return true;
    }
    return false;
}

// Returns the batch that the file has joined.
static Batch *add_file(Planner *planner, const FileSelection *file) {
    Arena *out = planner->out;
    const Project *project = file->file->project;
    const Runner *runner = project->framework->runner;
    NameFilter filter = {0};
    Error problem = find_problem(planner, file);
    Str filter_key = problem.code ? problem.message : choose_filter(planner, file, &filter);
    if (planner->options->debug.is_on && runner && runner->debugging.needs_process_per_file)
        filter_key = file->file->path;
    const Searcher *searcher = file_search_of(planner->selection->search, project);
    bool is_searched = searcher && (file->is_searched || launch_is_held(&project->launch)) &&
                       !planner->for_terminal && !problem.code && !filter_key.len &&
                       !searches_apart(planner, project);
    bool drops_filter = file->names_tests && runner && has_filter_flag(runner, &project->launch);
    Str key = str_format(out, "%p %d %d ", (const void *)project, is_searched, drops_filter);
    key = str_concat(out, key, filter_key);
    bool is_untested = runner && runner_is_untested(runner, project->launch.version);
    bool is_unlimited =
        problem.code || launch_is_held(&project->launch) ||
        (runner && runner->reads_file_list && !planner->for_terminal && !is_untested);
    Batch *batch = map_get(&planner->open, key);
    if (!batch || (!is_unlimited && !batch->invocation.searcher &&
                   batch->bytes + file->file->path.len > argument_budget(planner, project))) {
        batch = add_batch(planner, (Invocation){project, problem, .filter = filter});
        map_put(out, &planner->open, key, batch);
        if (is_searched && !has_batch(planner, searcher)) give_search(planner, batch, searcher);
    }
    batch->bytes += file->file->path.len + 1;
    array_push(out, &batch->invocation.files, file);
    return batch;
}

// A search goes with its project's first batch. The projects that have none get one here.
static void add_searches(Planner *planner) {
    const FileSearch *search = planner->selection->search;
    bool is_debugging_files = planner->options->debug.is_on && planner->batches.count > 0;
    for (size_t i = 0; search && !is_debugging_files && i < search->searchers.count; i++) {
        const Searcher *searcher = &search->searchers.items[i];
        if (has_batch(planner, searcher)) continue;
        Invocation invocation = {.project = searcher->project};
        if (!searcher->project->framework->runner->selects_tests)
            invocation.filter =
                (NameFilter){.pattern = planner->selection->name_pattern,
                             .ignores_case = planner->selection->name_flags.len > 0};
        give_search(planner, add_batch(planner, invocation), searcher);
    }
}

static Planner make_batches(Arena *out, const Plan *plan, bool for_terminal) {
    const Selection *selection = plan->selection;
    Planner planner = {.out = out,
                       .selection = selection,
                       .for_terminal = for_terminal,
                       .options = &plan->options,
                       .host = plan->system ? plan->system->host : NULL};
    bool is_leading = plan->options.leading_files > 0;

    for (size_t i = 0; i < selection->files.count; i++) {
        Error obstacle = test_file_obstacle(selection->files.items[i]->file);
        if (obstacle.code) {
            array_push(out, &planner.obstacles, obstacle);
            continue;
        }
        bool is_behind = is_leading && i >= plan->options.leading_files &&
                         !launch_is_held(&selection->files.items[i]->file->project->launch);
        is_leading &= !is_behind;
        if (is_behind) planner.open = (Map){0};
        Batch *batch = add_file(&planner, selection->files.items[i]);
        // A script starts its framework again only when it has ended.
        batch->invocation.waits |= is_behind || selection->files.items[i]->is_repeat;
    }
    if (!for_terminal) add_searches(&planner);
    return planner;
}

static InvocationList invocations_of(const Planner *planner) {
    InvocationList invocations = {0};
    for (size_t i = 0; i < planner->batches.count; i++)
        array_push(planner->out, &invocations, planner->batches.items[i]->invocation);
    invocations_take_turns(invocations, planner->options);
    return invocations;
}

Plan plan_new(Arena *out, const System *system, const Selection *selection, PlanOptions options) {
    if (options.debug.is_on) options.jobs = 1;
    if (options.debug.is_on || options.collect_only) options.coverage = false;
    Plan plan = {system, selection, .options = options};
    Planner planner = make_batches(out, &plan, false);
    plan.obstacles = planner.obstacles;
    plan.invocations = invocations_of(&planner);
    return plan;
}

bool plan_measures(const Plan *plan, const Project *project) {
    const Runner *runner = project->framework->runner;
    return plan->options.coverage && runner &&
           measuring_is_possible(&runner->measuring, &project->launch);
}

Str plan_coverage_notice(Arena *out, const Plan *plan, const Project *project) {
    const Framework *framework = project->framework;
    if (!plan->options.coverage || !framework->runner || plan_measures(plan, project)) return S("");
    return measuring_why_impossible(out, &framework->runner->measuring, &project->launch,
                                    framework->label);
}

static const Launch *without_flags(Arena *out, const Launch *launch, const char *flags) {
    Launch *amended = arena_new(out, Launch);
    *amended = *launch;
    amended->args = arguments_without(out, launch->args, flags);
    amended->runtime_args = arguments_without(out, launch->runtime_args, flags);
    return amended;
}

static StrList left_out_of(Arena *out, const Searcher *searcher, StrList files) {
    Map own = {0};
    for (size_t i = 0; i < files.count; i++) map_add_key(out, &own, files.items[i]);
    StrList paths = {0};
    for (size_t i = 0; i < searcher->left_out.count; i++) {
        if (!map_get(&own, searcher->left_out.items[i]))
            array_push(out, &paths, searcher->left_out.items[i]);
    }
    return paths;
}

// The engine stops a run in any case, but only the framework can keep its next test from starting.
static void add_bail_flag(Arena *out, const Runner *runner, RunnerRequest *request) {
    unsigned bail = request->bail;
    Str flag = str_from(runner->bail_flag);
    bool takes_number = str_ends_with(flag, S("="));
    if (!bail || !flag.len || (bail > 1 && !takes_number) || launch_is_held(request->launch))
        return;
    StrList args = {0};
    array_push(out, &args, takes_number ? str_format(out, "%s%u", flag.ptr, bail) : flag);
    array_append(out, &args, request->extra_args);
    request->extra_args = args;
    request->has_bail_flag = true;
    // A framework may refuse a flag that comes twice.
    request->launch = without_flags(out, request->launch, str_to_c(out, str_cut(&flag, '=')));
}

RunnerRequest plan_runner_request(Arena *out, const Plan *plan, const Invocation *invocation) {
    const Runner *runner = invocation->project->framework->runner;
    RunnerRequest request = {.launch = &invocation->project->launch,
                             .is_untested = invocation->is_untested,
                             .is_narrowed = plan->selection->name_regex != NULL,
                             .filter = invocation->filter,
                             .update_snapshots = plan->options.update_snapshots,
                             .coverage = plan_measures(plan, invocation->project) &&
                                         !invocation->only_searches,
                             .is_whole = invocation->is_whole,
                             .collect_only = plan->options.collect_only,
                             .workers = plan->options.jobs,
                             .has_timeout = plan->options.timeout_seconds > 0,
                             .may_retry = plan->options.may_retry,
                             .bail = plan->options.bail,
                             .extra_args = plan->options.extra_args,
                             .debug = plan->options.debug};
    add_bail_flag(out, runner, &request);
    if (request.coverage) request.launch = measuring_launch(out, request.launch);
    if (request.debug.is_on)
        request.launch = debugging_launch(out, &runner->debugging, request.launch,
                                          request.extra_args, request.debug.session);
    request.is_narrowed |=
        runner_filters_update(runner, &request) && runner_updates_snapshots(runner, &request);
    bool drops_filter = request.filter.tests.count > 0;
    for (size_t i = 0; i < invocation->files.count; i++) {
        const FileSelection *file = invocation->files.items[i];
        array_push(out, &request.files, file->file->path);
        request.is_narrowed |= file->branches.count > 0;
        drops_filter |= file->names_tests;
    }
    Str filters = str_from(runner->filter_flags ? runner->filter_flags : "");
    if (!drops_filter) filters = request.filter.pattern.len ? str_cut(&filters, ' ') : S("");
    if (filters.len) request.launch = without_flags(out, request.launch, str_to_c(out, filters));
    if (!invocation->searcher) return request;
    request.searches = true;
    request.only_searches = invocation->only_searches;
    request.must_find_files = invocation->searcher->is_required && invocation->searcher->is_whole;
    request.folders = plan->selection->search->folders;
    request.left_out = left_out_of(out, invocation->searcher, request.files);
    return request;
}

void terminal_plan_add_problem(Arena *out, TerminalPlan *terminal, Error problem) {
    for (size_t i = 0; i < terminal->problems.count; i++) {
        if (str_eq(terminal->problems.items[i].message, problem.message)) return;
    }
    array_push(out, &terminal->problems, problem);
}

void terminal_plan_add_notice(Arena *out, TerminalPlan *terminal, Str notice) {
    if (!strlist_contains(terminal->notices, notice)) array_push(out, &terminal->notices, notice);
}

static void add_notices(Arena *out, TerminalPlan *terminal, StrList notices) {
    for (size_t i = 0; i < notices.count; i++)
        terminal_plan_add_notice(out, terminal, notices.items[i]);
}

void terminal_plan_add(Arena *out, TerminalPlan *terminal, const Plan *plan) {
    Planner planner = make_batches(out, plan, true);
    for (size_t i = 0; i < planner.obstacles.count; i++)
        terminal_plan_add_problem(out, terminal, planner.obstacles.items[i]);
    add_notices(out, terminal, planner.notices);
    InvocationList invocations = invocations_of(&planner);
    for (size_t i = 0; i < invocations.count; i++) {
        const Invocation *invocation = &invocations.items[i];
        if (invocation->problem.code) {
            terminal_plan_add_problem(out, terminal, invocation->problem);
            continue;
        }
        Project project = *invocation->project;
        if (project.launch.shown) project.launch = *project.launch.shown;
        Invocation shown = *invocation;
        shown.project = &project;
        RunnerRequest request = plan_runner_request(out, plan, &shown);
        RunnerCommand made = invocation->project->framework->runner->command(out, &request);
        if (!plan->options.debug.is_on) command_wrap(out, &made.command, &project.launch);
        if (project.launch.is_inexact && !project.launch.wrapping.len)
            terminal_plan_add_notice(out, terminal,
                                     str_format(out,
                                                "The command lacks what only a run of %.*s can "
                                                "tell. `jtr run` and `jtr debug` have it.",
                                                STR_ARG(project.launch.script->origin)));
        array_push(out, &terminal->commands, made.command);
        array_push(out, &terminal->invocations, invocation);
        add_notices(out, terminal, made.notices);
        Str notice = plan_coverage_notice(out, plan, invocation->project);
        if (notice.len) terminal_plan_add_notice(out, terminal, notice);
    }
}

TerminalPlan plan_for_terminal(Arena *out, const Plan *plan) {
    TerminalPlan terminal = {0};
    terminal_plan_add(out, &terminal, plan);
    return terminal;
}
