#include "recording/input_maker.h"

#include "base/path.h"
#include "framework/runner.h"
#include "os/files.h"

// The runtime reads these by itself.
static const char *const RUNTIME_VARIABLES[] = {"TZ",
                                                "LANG",
                                                "LANGUAGE",
                                                "LC_ALL",
                                                "LC_COLLATE",
                                                "LC_CTYPE",
                                                "LC_MESSAGES",
                                                "LC_NUMERIC",
                                                "LC_TIME",
                                                "NODE_ENV",
                                                "NODE_OPTIONS",
                                                "NODE_PATH",
                                                "NODE_ICU_DATA",
                                                "NODE_NO_WARNINGS",
                                                "NODE_PENDING_DEPRECATION",
                                                "NODE_PRESERVE_SYMLINKS",
                                                "NODE_EXTRA_CA_CERTS",
                                                "NODE_TLS_REJECT_UNAUTHORIZED",
                                                "NODE_V8_COVERAGE",
                                                "UV_THREADPOOL_SIZE"};
static const char RUNTIME_FILE_FLAGS[] =
    "--env-file --env-file-if-exists --experimental-config-file";
// Loaders and transformers read these above a module, some of them in native code.
static const char *const SETTINGS[] = {"package.json", "tsconfig.json", "jsconfig.json"};

enum { MOST_LINKS = 40 };
// A shorter value, such as "development", is an ordinary part of a file's name.
enum { SHORTEST_SECRET = 16 };

typedef struct {
    FileKind kind;
    bool has_changed; // since the run began
} PathState;

// The making of one set.
typedef struct {
    InputMaker *maker;
    Book *book;
    Arena *scratch;
    InputSet *set;
    Map prepared; // what a global set-up wrote, which follows from that set-up's own inputs
    Map written;
    Map older;   // used before a child process could write them
    Map created; // made only if they were absent
    Map absent;
    StrList hidden_values;
    Map folders; // whose surroundings are in the set
    Str gap;
} Making;

static Str root_of(const Making *making) {
    return making->book->present->root;
}

static const PathState *state_of(const Making *making, Str path) {
    InputMaker *maker = making->maker;
    PathState *state = map_get(&maker->paths, path);
    if (state) return state;
    FileFacts facts = file_facts(path);
    state = map_add(maker->arena, &maker->paths, path, sizeof(PathState));
    *state = (PathState){facts.kind, facts.exists && facts.changed_at > maker->started_at};
    return state;
}

static void note_change(Making *making, Str path) {
    if (making->gap.len) return;
    Str name = path_is_inside(path, root_of(making))
                   ? path_relative(making->scratch, root_of(making), path)
                   : path;
    making->gap =
        str_format(making->maker->arena, "used %.*s, which changed meanwhile", STR_ARG(name));
}

// Returns whether the input is new to the set.
static bool add(Making *making, Ask ask, Str subject) {
    bool is_wide = ask == ASK_PACKAGES || ask == ASK_NAMED || ask == ASK_SHARED_FILES;
    if (is_wide && making->maker->wants_own_files_only) return false;
    Input *input = book_input(making->book, making->scratch, ask, subject);
    if (input->mark == making->book->marks) return false;
    input->mark = making->book->marks;
    array_push(making->book->arena, &making->set->inputs, input);
    return true;
}

// The text is digested before its time is looked at, so no edit can slip between the two.
static void add_text(Making *making, Str path) {
    if (add(making, ASK_TEXT, path) && state_of(making, path)->has_changed)
        note_change(making, path);
}

static bool is_among(const Map *paths, Str path) {
    for (; paths->count > 0 && !path_is_root(path); path = path_parent(path)) {
        if (map_get(paths, path)) return true;
    }
    return false;
}

static bool is_written(const Making *making, Str path) {
    return is_among(&making->prepared, path) ||
           (is_among(&making->written, path) && !map_get(&making->older, path));
}

// Code that takes either a key or its file's name tries the key as a path.
static bool refuse_secret(Making *making, Str path) {
    if (!map_get(&making->absent, path)) return false;
    Arena *scratch = making->scratch;
    Str shown = text_without_root(scratch, path, root_of(making));
    for (size_t i = 0; i < making->hidden_values.count; i++) {
        Str value = making->hidden_values.items[i];
        if (value.len < SHORTEST_SECRET || !str_contains(shown, path_normalize(scratch, value)) ||
            file_facts(path_resolve(scratch, making->book->launch->cwd, value)).exists)
            continue;
        if (!making->gap.len) making->gap = S("looked for a file named after a variable's value");
        return true;
    }
    return false;
}

// The outermost link in the workspace that the path goes through or is; empty if there is none.
static Str first_link(const Making *making, Str path) {
    if (!path_is_inside(path, root_of(making)) || path.len == root_of(making).len) return S("");
    InputMaker *maker = making->maker;
    Str *link = map_get(&maker->links, path);
    if (link) return *link;
    Str found = first_link(making, path_parent(path));
    if (!found.len && file_link_target(making->scratch, path).len)
        found = str_copy(maker->arena, path);
    link = map_add(maker->arena, &maker->links, path, sizeof(Str));
    *link = found;
    return found;
}

// Adds the links on the way, and returns where they lead. ASK_PACKAGES covers installed ones.
static Str add_links(Making *making, Str path) {
    Arena *scratch = making->scratch;
    for (int i = 0; i < MOST_LINKS; i++) {
        Str link = first_link(making, path);
        if (!link.len) break;
        if (!path_is_installed(link) && !str_is(path_name(link), "node_modules") &&
            !is_written(making, link))
            (void)add(making, ASK_KIND, link);
        Str target = path_resolve(scratch, path_parent(link), file_link_target(scratch, link));
        path = str_concat(scratch, target, str_skip(path, link.len));
    }
    return path;
}

// Under Plug'n'Play a package's files lie in an archive.
static Str on_disk(Str path) {
    size_t at = str_find(path, S(".zip/node_modules/"), 0);
    return at == STR_NOT_FOUND ? path : str_slice(path, 0, at + S(".zip").len);
}

// `as` is ASK_TEXT, ASK_KIND or ASK_ENTRIES.
static void add_path(Making *making, Ask as, Str named) {
    Str path = on_disk(named);
    if (is_written(making, path) || refuse_secret(making, named)) return;
    bool is_of_content =
        as == ASK_ENTRIES || (as == ASK_TEXT && state_of(making, path)->kind == FILE_REGULAR);
    if (map_get(&making->created, path) && !is_of_content) return;
    // The folders above the root exist in any case, and differ from one copy to the next.
    if (as != ASK_ENTRIES && path_is_inside(root_of(making), path)) return;
    if (as == ASK_ENTRIES && !add(making, as, path)) return;
    if (as == ASK_TEXT) (void)book_input(making->book, making->scratch, as, path);
    const PathState *state = state_of(making, path);
    bool was_absent = map_get(&making->absent, named) != NULL;
    if (path.len == named.len && was_absent != (state->kind == FILE_ABSENT))
        note_change(making, path);
    if (as == ASK_ENTRIES && state->has_changed) note_change(making, path);
    bool has_text = as == ASK_TEXT && state->kind == FILE_REGULAR;
    if (has_text) add_text(making, path);
    if (!has_text || !path_is_installed(path)) (void)add(making, ASK_KIND, path);
    // Git and the watch name a changed file by its real path.
    Str real = add_links(making, path);
    if (str_eq(real, path) || path_is_installed(real) || is_written(making, real)) return;
    if (has_text || as == ASK_ENTRIES) (void)add(making, as, real);
    (void)add(making, ASK_KIND, real);
}

// The source may have gained a declaration during the run, and then its text says so.
static void add_typed(Making *making, Str path) {
    if (is_written(making, path)) return;
    if (book_input(making->book, making->scratch, ASK_GLOBALS, path)->answer == ANSWER_NOTHING)
        (void)add(making, ASK_GLOBALS, path);
    else
        add_text(making, path);
}

static void add_type_configs(Making *making, Str folder) {
    Packages *packages = &making->maker->packages;
    const TypeConfig *config =
        packages_type_config(packages, disk_find(packages->disk, NULL, folder));
    for (size_t i = 0; config && i < config->files.count; i++)
        add_text(making, config->files.items[i]->path);
}

static void add_surroundings(Making *making, Str folder) {
    bool is_installed = path_is_installed(folder);
    if (str_is(path_name(folder), "node_modules") ||
        !map_add_key(making->scratch, &making->folders, folder))
        return;
    for (size_t i = 0; i < (is_installed ? 1 : COUNT_OF(SETTINGS)); i++) {
        Str path = path_child(making->scratch, folder, str_from(SETTINGS[i]));
        if (!is_installed || state_of(making, path)->kind) add_text(making, path);
    }
    bool is_in_root = path_is_inside(folder, root_of(making));
    if (!is_installed && is_in_root) {
        (void)add(making, ASK_PACKAGES, folder);
        add_type_configs(making, folder);
    }
    bool is_top = is_in_root
                      ? folder.len == root_of(making).len
                      : !is_installed && path_is_inside(root_of(making), path_parent(folder));
    if (!is_top) add_surroundings(making, path_parent(folder));
}

static void add_namesakes(Making *making, Str subject) {
    if (!add(making, ASK_NAMESAKES, subject)) return;
    StrList paths = present_namesakes(making->book->present, making->scratch, subject);
    for (size_t i = 0; i < paths.count; i++) {
        const PathState *state = state_of(making, paths.items[i]);
        if (state->kind == FILE_REGULAR && state->has_changed &&
            !is_written(making, paths.items[i]))
            note_change(making, paths.items[i]);
    }
}

static void add_module(Making *making, Str named) {
    Str path = on_disk(named);
    if (making->maker->wants_own_files_only && path_is_installed(named)) return;
    if (is_written(making, path) || refuse_secret(making, named)) return;
    (void)book_input(making->book, making->scratch, ASK_TEXT, path);
    FileKind kind = state_of(making, path)->kind;
    if (kind == FILE_REGULAR) add_text(making, path);
    if (path.len < named.len) return;
    add_surroundings(making, path_parent(path));
    if (path_is_installed(path)) return;
    (void)add_links(making, path);
    Str stem = path_stem(path);
    add_namesakes(making, stem);
    if (str_is(path_name(stem), "index")) add_namesakes(making, path_parent(path));
    if (kind == FILE_REGULAR) return;
    // This is a request as it was made, which may lack an extension or name a folder.
    add_namesakes(making, path);
    add_namesakes(making, path_child(making->scratch, path, S("index")));
    if (kind == FILE_FOLDER) add_text(making, path_child(making->scratch, path, S("package.json")));
    bool is_explained = kind || map_get(&making->absent, named) ||
                        present_namesakes(making->book->present, making->scratch, path).count > 0 ||
                        !state_of(making, path_parent(path))->has_changed;
    if (!is_explained) note_change(making, path);
}

static void add_specifier(Making *making, Str specifier) {
    // A specifier may lack the extension, so what looks like one may be part of the name.
    Str names[] = {import_name(specifier), path_name(specifier)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        (void)add(making, ASK_NAMED,
                  path_is_mock(specifier) ? mock_name(making->scratch, names[i]) : names[i]);
}

static void add_keys(const Making *making, Map *set, UsageList usages, UseKind kind) {
    for (size_t i = 0; i < usages.count; i++) {
        StrList names = usages.items[i]->names[kind];
        for (size_t j = 0; j < names.count; j++) map_add_key(making->scratch, set, names.items[j]);
    }
}

static void add_names(Making *making, const Usage *usage) {
    const StrList *names = usage->names;
    for (UseKind kind = 0; kind < USE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < names[kind].count; i++) {
            Str name = names[kind].items[i];
            if (kind == USE_MODULE) add_module(making, name);
            if (kind == USE_SPECIFIER) add_specifier(making, name);
            if (kind == USE_READ) add_path(making, ASK_TEXT, name);
            if (kind == USE_PROBED) add_path(making, ASK_KIND, name);
            if (kind == USE_LISTED) add_path(making, ASK_ENTRIES, name);
            if (kind == USE_TYPED) add_typed(making, name);
            if (kind == USE_GLOB) (void)add(making, ASK_MATCHES, name);
            if (kind == USE_VARIABLE) (void)add(making, ASK_VARIABLE, name);
            if (kind == USE_PREFIX) (void)add(making, ASK_PREFIX, name);
        }
    }
    if (usage->lists_variables) (void)add(making, ASK_VARIABLE_NAMES, S(""));
}

// What a run leaves in the workspace, the next one finds there. So it is an input, unlike what
// goes into `passing`.
static void add_created(Making *making, UsageList usages, Map *passing) {
    Map absent = {0};
    add_keys(making, &absent, usages, USE_ABSENT);
    add_keys(making, &making->created, usages, USE_CREATED);
    for (size_t i = 0; i < usages.count; i++) {
        StrList paths = usages.items[i]->names[USE_CREATED];
        for (size_t j = 0; j < paths.count; j++) {
            Str path = paths.items[j];
            bool is_left = path_is_inside(path, root_of(making)) && file_facts(path).exists;
            if (map_get(&absent, path) && !is_left) map_add_key(making->scratch, passing, path);
        }
    }
}

static void add_usage(Making *making, const ProcessUsage *process, const Usage *owner) {
    UsageList usages = usage_with_parts(making->scratch, process, owner);
    add_keys(making, &making->written, usages, USE_WRITTEN);
    add_keys(making, &making->absent, usages, USE_ABSENT);
    add_keys(making, &making->older, usages, USE_OLDER);
    add_created(making, usages, &making->written);
    StrList variables = {0};
    for (size_t i = 0; i < usages.count; i++)
        array_append(making->scratch, &variables, usages.items[i]->names[USE_VARIABLE]);
    HiddenValues hidden = making->maker->hidden_values;
    making->hidden_values =
        hidden.find(hidden.context, making->scratch, process->project, variables);
    for (size_t i = 0; i < usages.count; i++) add_names(making, usages.items[i]);
}

static void add_runtime_files(Making *making, StrList args) {
    StrList names = arguments_values(making->scratch, args, RUNTIME_FILE_FLAGS);
    for (size_t i = 0; i < names.count; i++)
        add_text(making, path_resolve(making->scratch, making->book->launch->cwd, names.items[i]));
}

static void add_launch(Making *making) {
    const Launch *launch = making->book->launch;
    for (size_t i = 0; i < COUNT_OF(RUNTIME_VARIABLES); i++)
        (void)add(making, ASK_VARIABLE, str_from(RUNTIME_VARIABLES[i]));
    (void)add(making, ASK_SHARED_FILES, S(""));
    add_text(making, S("/etc/localtime"));
    add_surroundings(making, launch->cwd);
    if (launch->entry.len) add_module(making, launch->entry);
    if (launch->config.len) add_module(making, launch->config);
    add_runtime_files(making, launch->runtime_args);
    add_runtime_files(making, launch->args);
    add_runtime_files(making, making->book->extra_args);
    if (arguments_have(launch->args, "--experimental-default-config-file") ||
        arguments_have(launch->runtime_args, "--experimental-default-config-file"))
        add_text(making, path_child(making->scratch, launch->cwd, S("node.config.json")));
}

static Making making_new(InputMaker *maker, Book *book, Arena *scratch, Str gap) {
    book->marks++;
    return (Making){maker, book, scratch, arena_new(book->arena, InputSet), .gap = gap};
}

MadeInputs inputs_of_process(InputMaker *maker, Book *book, const ProcessUsage *usage) {
    ScopedArena scratch = {0};
    Making making = making_new(maker, book, &scratch, usage_gap(usage, NULL));
    add_usage(&making, usage, &usage->shared);
    add_launch(&making);
    return (MadeInputs){making.set, making.gap};
}

MadeInputs inputs_of_file(InputMaker *maker, Book *book, const ProcessUsage *usage,
                          const FileUsage *file, FileUsageList leavers, const InputSet *shared) {
    ScopedArena scratch = {0};
    Making making = making_new(maker, book, &scratch, usage_gap(usage, file));
    for (size_t i = 0; i < shared->inputs.count; i++) shared->inputs.items[i]->mark = book->marks;
    UsageList set_up = usage_with_parts(&scratch, usage, &usage->shared);
    add_keys(&making, &making.prepared, set_up, USE_WRITTEN);
    add_created(&making, set_up, &making.prepared);
    add_module(&making, file->path);
    add_usage(&making, usage, &file->usage);
    for (size_t i = 0; i < leavers.count; i++) {
        if (!making.gap.len) making.gap = usage_gap(usage, leavers.items[i]);
        add_module(&making, leavers.items[i]->path);
        add_usage(&making, usage, &leavers.items[i]->usage);
    }
    return (MadeInputs){making.set, making.gap};
}
