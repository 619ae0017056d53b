// Reads all the scripts and tasks of a folder, and keeps what its "test" script means for the
// others.
#include "base/path.h"
#include "project/hand_overs.h"
#include "project/held_call.h"
#include "project/script_reader.h"

enum { RANK_MAIN, RANK_UNIT, RANK_TEST, RANK_OTHER, RANK_SPECIAL, RANK_COUNT };

static bool is_for_tests(Str name) {
    return name_list_find("test*", name, &name);
}

static int rank_of(Str name, StrList main) {
    static const char *const special[] = {"watch",  "debug", "inspect", "cov",
                                          "update", ":ci",   ":ui"};
    if (strlist_contains(main, name)) return RANK_MAIN;
    for (size_t i = 0; i < COUNT_OF(special); i++) {
        if (str_contains(name, str_from(special[i]))) return RANK_SPECIAL;
    }
    if (str_ends_with(name, S("unit"))) return RANK_UNIT;
    return is_for_tests(name) ? RANK_TEST : RANK_OTHER;
}

// Whether the package manager has started jtr from this very script, and so has run its steps.
static bool is_running(Workspace *workspace, Str file, Str name) {
    const Host *host = workspace->host;
    Str manifest = host->variable(host, &workspace->scratch, S("npm_package_json"));
    return str_eq(host->variable(host, &workspace->scratch, S("npm_lifecycle_event")), name) &&
           (!manifest.len || str_eq(host->real_path(host, &workspace->scratch, manifest), file));
}

// A script that hands over to jtr or to other packages prepares for all the tests below it.
static void keep_shared_steps(const Reader *reader, Folder *folder, const Start *context,
                              Str name) {
    Workspace *workspace = reader->workspace;
    if (!reader->hands_over) return;
    if (is_running(workspace, context->file, name)) {
        array_append(&workspace->arena, &workspace->finished_steps, reader->steps_for_all);
    } else if (context->is_main) {
        folder->shared_steps = reader->steps_for_all;
        folder->hand_overs = reader->hand_overs;
        for (size_t i = 0; i < folder->hand_overs.count; i++)
            folder->hand_overs.items[i].home = folder;
        if (!folder->hand_overs.items[0].has_entered)
            folder->shared_environment = reader->environment_for_all;
        for (size_t i = 0; !reader->roles[ROLE_JTR] && i < folder->shared_steps.count; i++)
            folder->shared_steps.items[i].only_for_folder = folder->path;
    }
}

static void keep_test_script(const Reader *reader, Folder *folder, const Start *context,
                             Script *script, StepList steps) {
    script->origin = context->origin;
    script->folder = folder->path;
    script->is_test = true;
    script->name = context->task;
    // A package has one such test, so that of an earlier script becomes a step.
    if (folder->test_script && folder->test_script->is_listed) {
        Arena *arena = &reader->workspace->arena;
        StepList own = steps;
        steps = (StepList){0};
        array_append(arena, &steps, folder->test_steps);
        array_push(arena, &steps, folder->test_script->step);
        array_append(arena, &steps, own);
    }
    script->called_packages = reader->called_packages;
    folder->test_script = script;
    folder->test_caller = context->caller;
    folder->test_steps = steps;
}

// `npm init` and `pnpm init` write this script, and tools that copy it vary only its quotes.
static bool is_placeholder(Workspace *workspace, const Start *context, Str script) {
    static const char *const commands[] = {"echo Error: no test specified", "exit 1"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        WordList words;
        StrList texts = {0};
        (void)words_next_command(&workspace->scratch, &context->environment, &script, &words);
        for (size_t j = 0; j < words.count; j++)
            array_push(&workspace->scratch, &texts, words.items[j].text);
        if (!str_is(str_join(&workspace->scratch, texts, S(" ")), commands[i])) return false;
    }
    return str_trim(script).len == 0;
}

// Such a package often has a script that only says to run the tests from the root.
static bool is_tested_from_above(const Folder *folder) {
    for (folder = folder->outer; folder; folder = folder->outer) {
        if (package_script(folder, folder->main_scripts.items[0]).len)
            return folder->runs_own_tests;
    }
    return false;
}

static void keep_left_out(Workspace *workspace, Folder *folder, StepList commands, size_t first) {
    for (size_t i = first; i < commands.count; i++) {
        Step command = {.line = commands.items[i].line, .only_for_folder = folder->path};
        array_push(&workspace->arena, &folder->left_out_commands, command);
    }
}

// `npm test` inside a package has no filter of the script around it, and runs only once.
static bool is_called_from_here(const Workspace *workspace, const HandOver *caller) {
    return caller && (caller->is_called || path_is_inside(caller->home->path, workspace->start));
}

static WordList arguments_for(const Workspace *workspace, const Start *context) {
    return is_called_from_here(workspace, context->caller) ? hand_over_arguments(context->caller)
                                                           : (WordList){0};
}

// A called script without tests may still build what the tests of later packages need.
static void keep_preparer(Workspace *workspace, Folder *folder, const Start *context,
                          StepList steps) {
    if (!steps.count || folder->test_script) return;
    if (!folder->test_steps.count) array_push(&workspace->arena, &workspace->preparers, folder);
    array_append(&workspace->arena, &folder->test_steps, steps);
    folder->test_caller = context->caller;
}

// All of "test" runs in its shell. `launch_count` is 0 if jtr has seen no tests in it.
static void read_test_script(Workspace *workspace, Folder *folder, Start context, StartList *starts,
                             size_t launch_count) {
    Str name = context.task;
    Str text = package_script(folder, name);
    if (is_placeholder(workspace, &context, text)) return;
    Reader reader = {workspace, .starts = starts};
    reader_run_hook(&reader, context, folder, S("pre"), name);
    StepList steps = reader.steps;
    reader = (Reader){workspace, starts, .guesses = !launch_count, .launch_count = launch_count,
                      .keeps_hand_overs = launch_count > 0};
    size_t first = starts->count;
    Script *script = reader_whole_line(&reader, reader_enter_script(&reader, context, folder, name),
                                       text, arguments_for(workspace, &context));
    bool does_more = reader.roles[ROLE_WORK] > reader.compilers || launch_count > 0 ||
                     (script->only_decides && !is_tested_from_above(folder));
    if ((reader.hands_over && !launch_count) || (!does_more && starts->count == first)) {
        starts->count = first;
        if (reader.hands_over || !context.caller) return;
        if (reader.compilers) array_push(&workspace->arena, &steps, script->step);
        keep_preparer(workspace, folder, &context, steps);
        return;
    }
    script->is_listed = does_more;
    script->hands_over = reader.hands_over || reader.has_unclear_call;
    script->calls_jtr = reader.calls_jtr;
    script->is_standalone =
        !reader.hands_over &&
        (reader.other_runners > reader.called_packages.count || script->only_decides) &&
        starts->count == first;
    for (size_t i = first; i < starts->count; i++) starts->items[i].script = script;
    keep_left_out(workspace, folder, reader.left_out, 0);
    keep_test_script(&reader, folder, &context, script, steps);
}

// Beside frameworks, the last other runner is the script's own test, and any before it are its
// steps.
static void keep_other_tests(const Reader *reader, Folder *folder, const Start *context) {
    Arena *arena = &reader->workspace->arena;
    StepList steps = {0};
    StepList tests = reader->other_tests;
    Step last = tests.items[--tests.count];
    array_append(arena, &steps, reader->steps_before_other_test);
    array_append(arena, &steps, tests);
    Script *script = arena_new(arena, Script);
    *script = (Script){last, last.line, .is_listed = true, .is_standalone = true};
    script->follows_tests = reader->starts->count > 0 && reader->steps_before_other_test.count >
                                                             reader->steps_before_last_launch;
    keep_test_script(reader, folder, context, script, steps);
}

// Sorts what "test" has besides its frameworks into its own test and what is left out.
static void read_main_script(Reader *reader, Folder *folder, Start context) {
    Workspace *workspace = reader->workspace;
    StartList *starts = reader->starts;
    Reader fresh = *reader;
    reader_run_named(reader, context, context.task, arguments_for(workspace, &context), true);
    if (reader->goes_on) {
        fresh.launch_count = reader_launches(reader);
        *reader = fresh;
        starts->count = 0;
        reader_run_named(reader, context, context.task, arguments_for(workspace, &context), true);
    }
    if (reader->has_unclear_call ||
        (!reader->hands_over && (starts->count == 0 || reader->needs_whole_shell))) {
        size_t launch_count = reader_launches(reader);
        starts->count = 0;
        read_test_script(workspace, folder, context, starts, launch_count);
    } else {
        if (reader->other_tests.count) keep_other_tests(reader, folder, &context);
        size_t used = reader->steps_before_last_launch;
        if (reader->steps_before_other_test.count > used)
            used = reader->steps_before_other_test.count;
        keep_left_out(workspace, folder, reader->left_out, 0);
        keep_left_out(workspace, folder, reader->steps, used);
    }
    folder->runs_own_tests |= !reader->hands_over && (starts->count > 0 || folder->test_script);
}

static void read_script(Workspace *workspace, Folder *folder, Start context, const Json *script,
                        StartList *starts) {
    Str name = script->key;
    StartList own = {0}; // a main script counts its starts from none
    Reader reader = {workspace, context.is_main ? &own : starts,
                     .skips_steps = !context.is_main && !context.caller && !is_for_tests(name)};
    const Host *host = workspace->host;
    if (reader.skips_steps)
        reader.skips_steps =
            !str_eq(host->variable(host, &workspace->scratch, S("npm_lifecycle_event")), name) ||
            !str_contains(task_command(script), S("jtr"));
    if (str_is(path_name(context.file), "package.json")) {
        if (context.is_main && !is_running(workspace, context.file, name))
            read_main_script(&reader, folder, context);
        else
            reader_run_named(&reader, context, name, arguments_for(workspace, &context), true);
    } else {
        Str runner = path_name(context.file);
        reader_run_dependencies(&reader, context, script,
                                str_concat(&workspace->scratch, str_cut(&runner, '.'), S(" task")));
        reader_run_script(&reader, context, task_command(script), (WordList){0});
    }
    array_append(&workspace->scratch, starts, own);
    array_append(&workspace->scratch, starts, reader.claims);
    keep_shared_steps(&reader, folder, &context, name);
}

static void read_ranked(Workspace *workspace, Folder *folder, const Json *scripts, Str file,
                        StartList *starts) {
    if (!scripts || scripts->kind != JSON_OBJECT) return;
    bool is_manifest = scripts == json_get(folder->manifest, "scripts");
    for (int rank = RANK_MAIN; rank < (workspace->choosing.script.len ? 1 : RANK_COUNT); rank++) {
        for (const Json *script = scripts->items; script < scripts->items + scripts->count;
             script++) {
            if (rank_of(script->key, folder->main_scripts) != rank) continue;
            Start context = start_new(workspace, NULL, folder->path);
            context.is_main = rank == RANK_MAIN;
            context.is_variant = rank == RANK_SPECIAL;
            context.task = script->key;
            context.file = file;
            context.origin = str_format(&workspace->arena, "the %s \"%.*s\" in %.*s",
                                        is_manifest ? "script" : "task", STR_ARG(script->key),
                                        STR_ARG(workspace_display(workspace, file)));
            CallerList callers =
                is_manifest ? hand_overs_calling(workspace, folder, script->key) : (CallerList){0};
            if (!callers.count) read_script(workspace, folder, context, script, starts);
            for (size_t i = 0; i < callers.count; i++) {
                context.caller = callers.items[i];
                context.environment = context.caller->environment;
                read_script(workspace, folder, context, script, starts);
                if (!is_called_from_here(workspace, context.caller)) break;
            }
        }
    }
}

static bool has_only_main_steps(StartList starts, const Start *start) {
    for (size_t i = 0; i < start->steps.count; i++) {
        bool is_main = false;
        for (size_t j = 0; j < starts.count; j++)
            is_main |= starts.items[j].is_main &&
                       steps_contain(starts.items[j].steps, &start->steps.items[i]);
        if (!is_main) return false;
    }
    return true;
}

static bool is_named_as_shortcut(const Start *start) {
    static const char *const endings[] = {"watch", "debug",  "inspect", "dev", "tdd",
                                          "one",   "single", "file",    NULL};
    Str last = start->task;
    for (Str rest = last; rest.len;) last = str_cut(&rest, ':');
    if (str_starts_with(last, S("test"))) last = str_skip(last, strlen("test"));
    if (str_starts_with(last, S("-"))) last = str_skip(last, 1);
    return str_is(last, start->framework->name) || str_is_any(last, endings);
}

// A bare command beside `test` with paths is there to be given a file. On its own it would find
// what those paths are meant to keep out, such as built copies and helpers.
static bool is_shortcut(StartList starts, const Start *start) {
    if (start->is_main || start->caller || start->arguments.count) return false;
    for (size_t i = 0; i < starts.count; i++) {
        const Start *usual = &starts.items[i];
        if (usual->is_main && usual->arguments.count && usual->framework == start->framework &&
            str_eq(usual->cwd, start->cwd) && str_eq(usual->config, start->config) &&
            (is_named_as_shortcut(start) || str_eq(start_innermost_script(usual), start->task)))
            return true;
    }
    return false;
}

static StartList without_shortcuts(Arena *out, StartList starts) {
    StartList kept = {0};
    for (size_t i = 0; i < starts.count; i++) {
        if (!is_shortcut(starts, &starts.items[i])) array_push(out, &kept, starts.items[i]);
    }
    return kept;
}

StartList scripts_read(Workspace *workspace, Folder *folder) {
    StartList starts = {0};
    if (folder->manifest)
        read_ranked(workspace, folder, json_get(folder->manifest, "scripts"),
                    path_child(&workspace->arena, folder->path, S("package.json")), &starts);
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if (!(*framework)->detection) continue;
        Str file = {0};
        const Json *tasks = folder_tasks(workspace, folder, (*framework)->detection, &file);
        read_ranked(workspace, folder, tasks, file, &starts);
    }
    starts = without_shortcuts(&workspace->scratch, starts);
    nx_read_targets(workspace, folder, &starts);
    for (size_t i = 0; i < starts.count; i++) {
        Start *start = &starts.items[i];
        start->has_usual_steps = has_only_main_steps(starts, start);
        if (start->script) start->script->folder = folder->path;
    }
    attaching_add(workspace, folder, &starts);
    held_call_replace(workspace, folder);
    return starts;
}
