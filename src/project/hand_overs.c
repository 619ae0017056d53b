#include "project/hand_overs.h"

#include "base/path.h"
#include "project/manager.h"
#include "project/member_scripts.h"
#include "project/package_filters.h"
#include "project/roles.h"
#include "project/script_names.h"
#include "project/setup.h"
#include "project/task_runners.h"

// The script of a package that is reached may go on to the packages inside it.
static bool is_reached_from(Workspace *workspace, const Folder *root, const Folder *package) {
    for (; package != root; package = package->outer) {
        for (size_t i = 0; package->manifest && i < root->hand_overs.count; i++) {
            if (filter_reaches(workspace, root->hand_overs.items[i], package)) return true;
        }
    }
    return false;
}

static bool starts_sub_projects(const Folder *root) {
    for (size_t i = 0; i < root->setups.count; i++) {
        const Setup *setup = root->setups.items[i];
        if (setup->start.is_main && setup->members.count) return true;
    }
    return false;
}

Str package_filtered_out_by(Workspace *workspace, const Folder *package) {
    for (const Folder *root = package->outer; root; root = root->outer) {
        if (root->hand_overs.count && !starts_sub_projects(root) &&
            !is_reached_from(workspace, root, package))
            return root->path;
    }
    return S("");
}

static bool only_prepares(Workspace *workspace, HandOver command, Str task) {
    if (!str_starts_with(task, S("test:")) || script_name_runs_tests(task) ||
        str_eq(task, workspace->choosing.script))
        return false;
    Doings doings = members_doings(workspace, command, task);
    return doings.exists && !doings.runs_tests;
}

// A task that prepares in some package must stay a step, which runs it in all of them.
StrList hand_over_tasks(Workspace *workspace, HandOver command, bool reads_members) {
    StrList named = command_test_tasks(workspace, command.words);
    StrList tasks = {0};
    for (size_t i = 0; i < named.count; i++) {
        if (!reads_members || !only_prepares(workspace, command, named.items[i]))
            array_push(&workspace->scratch, &tasks, named.items[i]);
    }
    StrList words = command_task_words(&workspace->scratch, command.words);
    for (size_t i = 0; reads_members && i < words.count && !str_is(words.items[i], "--"); i++) {
        Str word = words.items[i];
        if (!strlist_contains(tasks, word) &&
            !name_list_find("-* run run-* workspace* foreach t build* lint*", word, &(Str){0}) &&
            members_doings(workspace, command, word).is_suite)
            array_push(&workspace->scratch, &tasks, word);
    }
    task_runner_add_needed_tests(workspace, command, &tasks);
    for (size_t i = 0; i < tasks.count; i++)
        tasks.items[i] = str_copy(&workspace->arena, tasks.items[i]);
    StrList kept = {0};
    array_append(&workspace->arena, &kept, tasks);
    return kept;
}

static void add_scripts(Workspace *workspace, HandOver command, const Folder *package,
                        StrList *names) {
    if (command.is_conditional || !filter_reaches(workspace, command, package)) return;
    for (size_t i = 0; i < command.tasks.count; i++) {
        Str task = command.tasks.items[i];
        StrList scripts = {&task, 1, 1};
        if (str_starts_with(task, S("/")))
            scripts =
                scripts_matching(&workspace->scratch, package, (NamePattern){task, NAMES_BY_REGEX});
        for (size_t j = 0; j < scripts.count; j++) {
            if (!strlist_contains(*names, scripts.items[j]))
                array_push(&workspace->arena, names, scripts.items[j]);
        }
    }
}

void hand_overs_add_scripts(Workspace *workspace, const Folder *package, StrList *names) {
    for (const Folder *root = package->outer; root; root = root->outer) {
        for (size_t i = 0; i < root->hand_overs.count; i++)
            add_scripts(workspace, root->hand_overs.items[i], package, names);
    }
}

// A command that only may select the package counts if no other command runs such a script.
static CallerList callers_in(Workspace *workspace, const Folder *root, const Folder *package,
                             Str script) {
    CallerList callers = {0};
    const HandOver *guess = NULL;
    size_t count = 0;
    for (size_t i = 0; i < root->hand_overs.count; i++) {
        const HandOver *command = &root->hand_overs.items[i];
        StrList names = {0};
        add_scripts(workspace, *command, package, &names);
        if (!strlist_contains(names, script)) continue;
        FilterVerdict verdict = filter_verdict(workspace, *command, package);
        if (verdict == FILTER_SELECTS) array_push(&workspace->scratch, &callers, command);
        if (verdict == FILTER_MAY_SELECT) guess = command;
        count += verdict != FILTER_MISSES;
    }
    if (guess && count == 1) array_push(&workspace->scratch, &callers, guess);
    return callers;
}

CallerList hand_overs_calling(Workspace *workspace, const Folder *package, Str script) {
    CallerList callers = {0};
    for (const Folder *root = package->outer; root && !callers.count; root = root->outer)
        callers = callers_in(workspace, root, package, script);
    return callers;
}

bool hand_overs_run(Workspace *workspace, const Folder *package, Str script) {
    StrList names = {0};
    hand_overs_add_scripts(workspace, package, &names);
    return strlist_contains(names, script);
}

bool hand_overs_start_here(const Workspace *workspace, const Folder *package) {
    for (const Folder *root = package->outer; root; root = root->outer) {
        if (root->hand_overs.count &&
            (root->hand_overs.items[0].is_called || path_is_inside(root->path, workspace->start)))
            return true;
    }
    return false;
}

// npm and the task runners pass on what follows `--`, and the others all after the script's name.
static WordList passed_words(const HandOver *command) {
    WordList words = command->words;
    Str tool = command_name(words_at(command->words, 0));
    bool passes_rest = command_is_package_manager(tool) && !str_is(tool, "npm");
    for (size_t i = 1; i < words.count; i++) {
        if (str_is(words.items[i].text, "--")) return words_skip(words, i + 1);
        if (passes_rest && strlist_contains(command->tasks, words.items[i].text) &&
            !name_list_find("--filter -F -C --dir --cwd workspace", words_at(words, i - 1),
                            &(Str){0}))
            return manager_script_arguments(tool, words_skip(words, i + 1));
    }
    return (WordList){0};
}

// The output of a command is known only to the real shell.
WordList hand_over_arguments(const HandOver *command) {
    WordList words = passed_words(command);
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].is_unknown) return (WordList){0};
    }
    return words;
}

bool hand_over_takes_turns(const HandOver *command) {
    Str tool = command_name(words_at(command->words, 0));
    WordList words = command->words;
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        Str value = words.items[i].text;
        Str flag = str_cut(&value, '=');
        if (!value.len) value = words_at(words, i + 1);
        bool is_short = str_starts_with(flag, S("-")) && !str_starts_with(flag, S("--"));
        bool is_limit = name_list_find("--workspace-concurrency --concurrency --parallel --jobs",
                                       flag, &(Str){0});
        if (str_is(flag, "--sequential") ||
            (is_limit && (str_is(value, "1") || str_is(value, "false"))))
            return true;
        if (str_is(tool, "yarn") &&
            (str_is(flag, "--parallel") || (is_short && str_contains(flag, S("p")))))
            return false;
    }
    return str_is(tool, "npm") || str_is(tool, "yarn");
}

bool hand_over_follows_dependencies(const HandOver *command) {
    Str tool = command_name(words_at(command->words, 0));
    bool is_yarn = str_is(tool, "yarn");
    for (size_t i = 1; i < command->words.count && !str_is(command->words.items[i].text, "--");
         i++) {
        Str flag = command->words.items[i].text;
        bool is_short = str_starts_with(flag, S("-")) && !str_starts_with(flag, S("--"));
        if (is_yarn &&
            (str_starts_with(flag, S("--topological")) || (is_short && str_contains(flag, S("t")))))
            return true;
        if (!is_yarn && name_list_find("--parallel --no-sort", flag, &(Str){0})) return false;
    }
    return str_is(tool, "lerna") ||
           (command_is_package_manager(tool) && !is_yarn && !str_is(tool, "npm"));
}

// Only a link can lead to another package of the workspace, and most dependencies are none.
static Folder *linked_package(Workspace *workspace, Folder *package, Str name) {
    const Host *host = workspace->host;
    for (Folder *folder = package; folder; folder = folder->outer) {
        if (!folder_has(workspace, folder, "node_modules")) continue;
        Str link =
            path_resolve(&workspace->scratch, folder_file(workspace, folder, "node_modules"), name);
        Str real = host->real_path(host, &workspace->scratch, link);
        if (!real.len) continue;
        bool is_own = path_is_inside(real, workspace->root) &&
                      !str_contains(str_skip(real, workspace->root.len), S("/node_modules/"));
        return is_own ? folder_get(workspace, real) : NULL;
    }
    return NULL;
}

size_t package_depth(Workspace *workspace, Folder *package) {
    static const char *const kinds[] = {"dependencies", "devDependencies", "peerDependencies"};
    if (package->depth) return package->depth;
    size_t depth = package->depth = 1; // packages may depend on each other in circles
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const Json *all = json_get(package->manifest, kinds[i]);
        for (size_t j = 0; all && all->kind == JSON_OBJECT && j < all->count; j++) {
            Str name = all->items[j].key;
            if (map_add_key(&workspace->arena, &workspace->link_names, name))
                map_put(&workspace->arena, &workspace->links, name,
                        linked_package(workspace, package, name));
            Folder *other = map_get(&workspace->links, name);
            if (other && package_depth(workspace, other) >= depth) depth = other->depth + 1;
        }
    }
    return package->depth = depth;
}
