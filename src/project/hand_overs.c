#include "project/hand_overs.h"

#include "base/glob.h"
#include "base/path.h"
#include "project/fixtures.h"
#include "project/member_scripts.h"
#include "project/roles.h"
#include "project/script_names.h"

// The flags with which a tool chooses packages. Each member is a list for name_list_find.
typedef struct {
    const char *selecting; // by name or by path
    const char *excluding;
    const char *entering; // a folder to run in
    const char *widening; // beyond what the other flags say
} FilterFlags;

// NULL for a tool whose filters jtr does not read.
static const FilterFlags *flags_of(Str tool) {
    static const FilterFlags npm = {"-w --workspace", "", "--prefix -C", ""};
    static const FilterFlags yarn = {"workspace --include", "--exclude", "--cwd", "-R --recursive"};
    static const FilterFlags lerna = {"--scope", "--ignore", "", "--include-*"};
    static const FilterFlags like_pnpm = {"--filter -F --filter-prod", "", "--dir -C --cwd",
                                          "-w --workspace-root"};
    if (str_is(tool, "npm")) return &npm;
    if (str_is(tool, "yarn")) return &yarn;
    if (str_is(tool, "lerna")) return &lerna;
    return command_is_package_manager(tool) ? &like_pnpm : NULL;
}

typedef struct {
    Str folder;
    StrList selected;
    StrList excluded;
    bool is_open; // it may reach any package
} Filter;

// pnpm's `a...` follows dependencies, and its `[main]` asks git.
static bool is_plain_selector(Str selector) {
    return !str_contains(selector, S("...")) && !str_contains(selector, S("[")) &&
           (!str_contains(selector, S("{")) || str_contains(selector, S(",")));
}

static void add_selector(Arena *out, Filter *filter, Str selector, bool excludes) {
    if (str_starts_with(selector, S("!"))) {
        selector = str_skip(selector, 1);
        excludes = true;
    }
    if (str_starts_with(selector, S("{")) && str_ends_with(selector, S("}")) &&
        !str_contains(selector, S(",")))
        selector = str_slice(selector, 1, selector.len - 1);
    if (is_plain_selector(selector))
        array_push(out, excludes ? &filter->excluded : &filter->selected, selector);
    else
        filter->is_open |= !excludes;
}

static Filter read_filter(Workspace *workspace, const FilterFlags *flags, HandOver command) {
    Arena *scratch = &workspace->scratch;
    WordList words = command.words;
    Filter filter = {.folder = command.cwd};
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        Str value = words.items[i].text;
        Str flag = str_cut(&value, '=');
        if (!value.len) value = words_at(words, i + 1);
        Str found;
        filter.is_open |=
            words.items[i].is_unknown || name_list_find(flags->widening, flag, &found);
        if (name_list_find(flags->selecting, flag, &found))
            add_selector(scratch, &filter, value, false);
        if (name_list_find(flags->excluding, flag, &found))
            add_selector(scratch, &filter, value, true);
        if (name_list_find(flags->entering, flag, &found))
            filter.folder = real_folder(workspace, command.cwd, value);
    }
    return filter;
}

static bool fits_glob(Arena *scratch, Str pattern, Str text) {
    const Glob *glob = glob_compile(scratch, pattern, GLOB_DOT).glob;
    return glob && glob_matches(glob, text);
}

// A name may lack its scope, and a path may be that of a folder of packages. Some tools accept
// less, so an exclusion must be exact.
static bool selects(Arena *scratch, const Filter *filter, Str selector, const Folder *package,
                    bool is_exact) {
    Str name = json_string(json_get(package->manifest, "name"));
    Str path = path_relative(scratch, filter->folder, package->path);
    Str named = path_resolve(scratch, filter->folder, selector);
    if (fits_glob(scratch, selector, name) ||
        (!is_exact && fits_glob(scratch, selector, path_name(name))))
        return true;
    if (is_exact && !str_contains(selector, S("/"))) return false;
    return fits_glob(scratch, path_relative(scratch, filter->folder, named), path) ||
           (!is_exact && path_is_inside(package->path, named));
}

static bool has_selector(Arena *scratch, const Filter *filter, const Folder *package,
                         bool excludes) {
    StrList selectors = excludes ? filter->excluded : filter->selected;
    for (size_t i = 0; i < selectors.count; i++) {
        if (selects(scratch, filter, selectors.items[i], package, excludes)) return true;
    }
    return false;
}

static bool reaches(Workspace *workspace, HandOver command, const Folder *package) {
    Arena *scratch = &workspace->scratch;
    const FilterFlags *flags = flags_of(command_name(words_at(command.words, 0)));
    if (!flags) return true;
    Filter filter = read_filter(workspace, flags, command);
    if (filter.is_open || !filter.folder.len) return true;
    if (has_selector(scratch, &filter, package, true)) return false;
    return filter.selected.count ? has_selector(scratch, &filter, package, false)
                                 : path_is_inside(package->path, filter.folder);
}

// The script of a package that is reached may go on to the packages inside it.
static bool is_reached_from(Workspace *workspace, const Folder *root, const Folder *package) {
    for (; package != root; package = package->outer) {
        for (size_t i = 0; package->manifest && i < root->hand_overs.count; i++) {
            if (reaches(workspace, root->hand_overs.items[i], package)) return true;
        }
    }
    return false;
}

Str package_filtered_out_by(Workspace *workspace, const Folder *package) {
    for (const Folder *root = package->outer; root; root = root->outer) {
        if (root->hand_overs.count && !is_reached_from(workspace, root, package)) return root->path;
    }
    return S("");
}

// The packages that the command may go to.
static StrList places_of(Workspace *workspace, HandOver command) {
    const FilterFlags *flags = flags_of(command_name(words_at(command.words, 0)));
    Str entered = flags ? read_filter(workspace, flags, command).folder : command.cwd;
    if (!entered.len) return (StrList){0};
    Folder *root = folder_get(workspace, entered);
    StrList places = root->manifest
                         ? member_folders(workspace, root, folder_member_globs(workspace, root))
                         : (StrList){0};
    if (!str_eq(entered, command.cwd)) array_push(&workspace->scratch, &places, entered);
    return places;
}

// A task that only builds in some package must stay a step, which runs it in all of them.
static bool is_suite(Workspace *workspace, HandOver command, Str task) {
    StrList places = places_of(workspace, command);
    bool is_found = false;
    for (size_t i = 0; i < places.count; i++) {
        Folder *package = folder_get(workspace, places.items[i]);
        if (!json_get_str(json_get(package->manifest, "scripts"), task) ||
            !reaches(workspace, command, package))
            continue;
        if (!package_script_starts_framework(workspace, package, task)) return false;
        is_found = true;
    }
    return is_found;
}

StrList hand_over_tasks(Workspace *workspace, HandOver command, bool reads_members) {
    StrList tasks = command_test_tasks(workspace, command.words);
    StrList words = command_task_words(&workspace->scratch, command.words);
    for (size_t i = 0; reads_members && i < words.count && !str_is(words.items[i], "--"); i++) {
        Str word = words.items[i];
        if (!strlist_contains(tasks, word) &&
            !name_list_find("-* run run-* workspace* foreach t build* lint*", word, &(Str){0}) &&
            is_suite(workspace, command, word))
            array_push(&workspace->scratch, &tasks, word);
    }
    for (size_t i = 0; i < tasks.count; i++)
        tasks.items[i] = str_copy(&workspace->arena, tasks.items[i]);
    StrList kept = {0};
    array_append(&workspace->arena, &kept, tasks);
    return kept;
}

static void add_scripts(Workspace *workspace, HandOver command, const Folder *package,
                        StrList *names) {
    for (size_t i = 0; i < command.tasks.count && reaches(workspace, command, package); i++) {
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

static bool has_filter_flag(WordList words) {
    for (size_t i = 1; i < words.count; i++) {
        if (name_list_find("--filter* -F --projects* -p --exclude* --scope*", words.items[i].text,
                           &(Str){0}))
            return true;
    }
    return false;
}

// Whether `reaches` is more than a guess for this command.
static bool is_certain(Workspace *workspace, HandOver command) {
    const FilterFlags *flags = flags_of(command_name(words_at(command.words, 0)));
    return flags ? !read_filter(workspace, flags, command).is_open
                 : !has_filter_flag(command.words);
}

CallerList hand_overs_calling(Workspace *workspace, const Folder *package, Str script) {
    CallerList callers = {0};
    for (const Folder *root = package->outer; root && !callers.count; root = root->outer) {
        const HandOver *guess = NULL;
        for (size_t i = 0; i < root->hand_overs.count; i++) {
            const HandOver *command = &root->hand_overs.items[i];
            StrList names = {0};
            add_scripts(workspace, *command, package, &names);
            if (!strlist_contains(names, script)) continue;
            if (is_certain(workspace, *command))
                array_push(&workspace->scratch, &callers, command);
            else if (!guess)
                guess = command;
        }
        if (guess && !callers.count) array_push(&workspace->scratch, &callers, guess);
    }
    return callers;
}

bool hand_overs_run(Workspace *workspace, const Folder *package, Str script) {
    return hand_overs_calling(workspace, package, script).count > 0;
}

WordList hand_over_arguments(const HandOver *command) {
    WordList words = command->words;
    Str tool = command_name(words_at(words, 0));
    // npm and the task runners pass on what follows `--`, and the others all after the script's
    // name.
    bool passes_rest = command_is_package_manager(tool) && !str_is(tool, "npm");
    for (size_t i = 1; i < words.count; i++) {
        if (str_is(words.items[i].text, "--")) return words_skip(words, i + 1);
        if (passes_rest && strlist_contains(command->tasks, words.items[i].text) &&
            !name_list_find("--filter -F -C --dir --cwd workspace", words_at(words, i - 1),
                            &(Str){0}))
            return words_skip(words, i + 1 + str_is(words_at(words, i + 1), "--"));
    }
    return (WordList){0};
}

bool hand_over_takes_turns(const HandOver *command) {
    Str tool = command_name(words_at(command->words, 0));
    for (size_t i = 1; str_is(tool, "yarn") && i < command->words.count; i++) {
        Str word = command->words.items[i].text;
        bool is_short = str_starts_with(word, S("-")) && !str_starts_with(word, S("--"));
        if (str_is(word, "--parallel") || (is_short && str_contains(word, S("p")))) return false;
    }
    return str_is(tool, "npm") || str_is(tool, "yarn");
}
