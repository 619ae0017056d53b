#include "project/package_filters.h"

#include "base/glob.h"
#include "base/path.h"
#include "project/fixtures.h"
#include "project/member_scripts.h"

// The flags with which a tool chooses packages. Each member is a list for name_list_find.
typedef struct {
    const char *selecting; // by name or by path
    const char *excluding;
    const char *entering; // a folder to run in
    const char *widening; // beyond what the other flags say
} FilterFlags;

// NULL for a tool whose filters jtr does not read.
static const FilterFlags *flags_of(HandOver command) {
    static const FilterFlags npm = {"-w --workspace", "", "--prefix -C", ""};
    static const FilterFlags yarn = {"workspace --include", "--exclude", "--cwd",
                                     "-R --recursive --since --from --no-private"};
    static const FilterFlags lerna = {"--scope", "--ignore", "", "--include-*"};
    static const FilterFlags like_pnpm = {"--filter -F --filter-prod", "", "--dir -C --cwd",
                                          "-w --workspace-root --include-workspace-root"};
    static const FilterFlags turbo = {"--filter -F", "", "--cwd", "--affected"};
    static const FilterFlags nx = {"-p --projects test", "--exclude", "", "affected"};
    Str tool = command_name(words_at(command.words, 0));
    if (str_is(tool, "turbo")) return &turbo;
    if (str_is(tool, "nx")) return &nx;
    if (str_is(tool, "npm")) return &npm;
    if (str_is(tool, "yarn")) return &yarn;
    if (str_is(tool, "lerna")) return &lerna;
    return command_is_package_manager(tool) ? &like_pnpm : NULL;
}

typedef struct {
    Str folder;
    StrList selected;
    StrList excluded;
    StrList flags; // that choose the same packages again
    bool is_open;  // it may reach any package
    bool is_of_nx; // which takes lists, as in `-p a,b` and `-p a b`, and has its own names
} Filter;

// pnpm's `a...` follows dependencies, its `[main]` asks git, and Nx's `tag:a` is no name.
static bool is_plain_selector(Str selector) {
    return !str_contains(selector, S("...")) && !str_contains(selector, S("[")) &&
           !str_contains(selector, S(":")) &&
           (!str_contains(selector, S("{")) || str_contains(selector, S(",")));
}

static void add_selector(Arena *out, Filter *filter, Str selector, bool excludes) {
    if (str_starts_with(selector, S("!"))) {
        filter->is_open |= excludes; // it takes back a part of an exclusion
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

static void add_lists(Arena *out, Filter *filter, Str list, WordList more, bool excludes) {
    for (size_t i = 0; list.len && !str_starts_with(list, S("-")); list = words_at(more, i++)) {
        Str flag = excludes ? S("--exclude=") : S("--projects=");
        array_push(out, &filter->flags, str_concat(out, flag, list));
        while (list.len) add_selector(out, filter, str_cut(&list, ','), excludes);
    }
}

static Filter read_filter(Workspace *workspace, const FilterFlags *flags, HandOver command) {
    Arena *scratch = &workspace->scratch;
    WordList words = command.words;
    Filter filter = {.folder = command.cwd,
                     .is_of_nx = str_is(command_name(words_at(words, 0)), "nx")};
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        Str value = words.items[i].text;
        Str flag = str_cut(&value, '=');
        WordList more = value.len ? (WordList){0} : words_skip(words, i + 2);
        if (!value.len) value = words_at(words, i + 1);
        Str found;
        filter.is_open |=
            words.items[i].is_unknown || name_list_find(flags->widening, flag, &found);
        bool excludes = name_list_find(flags->excluding, flag, &found);
        // In `nx test web` the target is followed by its project, but not in `-t test lint`.
        bool chooses = excludes || (name_list_find(flags->selecting, flag, &found) &&
                                    (i == 1 || !str_is(flag, "test")));
        if (str_is(flag, "--affected")) array_push(scratch, &filter.flags, flag);
        if (chooses && !filter.is_of_nx)
            array_push(scratch, &filter.flags, str_concat(scratch, S("--filter="), value));
        if (chooses && filter.is_of_nx)
            add_lists(scratch, &filter, value, more, excludes);
        else if (chooses)
            add_selector(scratch, &filter, value, excludes);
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
static bool selects(Workspace *workspace, const Filter *filter, Str selector, const Folder *package,
                    bool is_exact) {
    Arena *scratch = &workspace->scratch;
    Str name = json_string(json_get(package->manifest, "name"));
    Str path = path_relative(scratch, filter->folder, package->path);
    Str named = path_resolve(scratch, filter->folder, selector);
    if (fits_glob(scratch, selector, name) ||
        (filter->is_of_nx && fits_glob(scratch, selector, nx_project_name(workspace, package))) ||
        (!is_exact && fits_glob(scratch, selector, path_name(name))))
        return true;
    if (is_exact && !str_contains(selector, S("/"))) return false;
    return fits_glob(scratch, path_relative(scratch, filter->folder, named), path) ||
           (!is_exact && path_is_inside(package->path, named));
}

static bool has_selector(Workspace *workspace, const Filter *filter, StrList selectors,
                         const Folder *package, bool is_exact) {
    for (size_t i = 0; i < selectors.count; i++) {
        if (selects(workspace, filter, selectors.items[i], package, is_exact)) return true;
    }
    return false;
}

static bool stays_in_one_package(HandOver command) {
    WordList words = command.words;
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        if (name_list_find("-r --recursive recursive --parallel -w* --ws --workspace* workspace* "
                           "--filter* -F*",
                           words.items[i].text, &(Str){0}))
            return false;
    }
    return command_is_package_manager(command_name(words_at(words, 0)));
}

// A prediction also takes in the packages that lie inside those which the tool knows.
static bool tool_knows(Workspace *workspace, HandOver command, const Filter *filter,
                       const Folder *package) {
    if (stays_in_one_package(command)) return str_eq(package->path, filter->folder);
    return package != command.home &&
           (package_is_in_workspace(workspace, package) ||
            (filter->is_of_nx && folder_has(workspace, package, "project.json")));
}

FilterVerdict filter_verdict(Workspace *workspace, HandOver command, const Folder *package) {
    const FilterFlags *flags = flags_of(command);
    Filter filter = flags ? read_filter(workspace, flags, command) : (Filter){.is_open = true};
    if (command.is_exact && !tool_knows(workspace, command, &filter, package)) return FILTER_MISSES;
    if (filter.is_open || !filter.folder.len) return FILTER_MAY_SELECT;
    FilterVerdict missed = command.ignores_filter ? FILTER_MAY_SELECT : FILTER_MISSES;
    if (has_selector(workspace, &filter, filter.excluded, package, true)) return missed;
    if (!filter.selected.count)
        return path_is_inside(package->path, filter.folder) ? FILTER_SELECTS : FILTER_MISSES;
    if (!has_selector(workspace, &filter, filter.selected, package, false)) return missed;
    return !command.is_exact || has_selector(workspace, &filter, filter.selected, package, true)
               ? FILTER_SELECTS
               : FILTER_MAY_SELECT;
}

StrList filter_flags(Workspace *workspace, HandOver command) {
    return read_filter(workspace, flags_of(command), command).flags;
}

Str filter_folder(Workspace *workspace, HandOver command) {
    const FilterFlags *flags = flags_of(command);
    return flags ? read_filter(workspace, flags, command).folder : command.cwd;
}

bool filter_reaches(Workspace *workspace, HandOver command, const Folder *package) {
    return filter_verdict(workspace, command, package) != FILTER_MISSES;
}

StrList filter_candidates(Workspace *workspace, HandOver command) {
    Str entered = filter_folder(workspace, command);
    if (!entered.len) return (StrList){0};
    Folder *root = folder_get(workspace, entered);
    StrList places = root->manifest ? member_folders(workspace, root) : (StrList){0};
    if (command.has_entered || !str_eq(entered, command.cwd))
        array_push(&workspace->scratch, &places, entered);
    return places;
}

size_t filter_place(Workspace *workspace, HandOver command, const Folder *package) {
    const FilterFlags *flags = flags_of(command);
    if (!flags) return 0;
    Filter filter = read_filter(workspace, flags, command);
    StrList selectors =
        filter.selected.count ? filter.selected : folder_member_globs(workspace, command.home);
    size_t place = 0;
    while (place < selectors.count &&
           !selects(workspace, &filter, selectors.items[place], package, false))
        place++;
    return place;
}
