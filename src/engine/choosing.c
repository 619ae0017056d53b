#include "engine/choosing.h"

#include "base/json.h"
#include "base/path.h"
#include "engine/search.h"
#include "os/text.h"

static bool has_only_folders(const Host *host, PickList picks) {
    for (size_t i = 0; i < picks.count; i++) {
        if (host->kind_of(host, picks.items[i].path) != FILE_FOLDER) return false;
    }
    return true;
}

// The workspace checks these files too, and warns of their mistakes.
static const Json *read_defaults(Arena *out, const Host *host, Str folder) {
    Json *defaults = arena_copy(out, (Json){.kind = JSON_OBJECT});
    Str text = host_read_text(host, out, path_child(out, folder, S("jtr.json"))).text;
    const Json *settings = text.len ? json_parse(out, text, JSON_WITH_COMMENTS).root : NULL;
    if (settings) defaults->items = arena_new_array(out, Json, settings->count + 1);
    for (size_t i = 0; settings && i < settings->count; i++) {
        if (str_starts_with(settings->items[i].key, S("only")))
            defaults->items[defaults->count++] = settings->items[i];
    }
    if (path_is_root(folder) || host->kind_of(host, path_child(out, folder, S(".git"))))
        return defaults;
    return json_merge(out, read_defaults(out, host, path_parent(folder)), defaults);
}

static Error check_frameworks(Arena *out, StrList names) {
    StrList known = {0};
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if ((*framework)->runner) array_push(out, &known, str_from((*framework)->name));
    }
    array_push(out, &known, str_from(framework_script.name));
    for (size_t i = 0; i < names.count; i++) {
        if (!strlist_contains(known, names.items[i]))
            return (Error){
                ERROR_USAGE,
                .message = str_format(out, "there is no framework \"%.*s\"\nUse one of %s.",
                                      STR_ARG(names.items[i]), str_join(out, known, S(", ")).ptr)};
    }
    return (Error){0};
}

static const Json *choosing_as_json(Arena *out, Choosing choosing) {
    StrBuf text = {.arena = out};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    if (choosing.script.len) json_write_string(&json, "onlyScript", choosing.script);
    if (choosing.projects.count) json_write_strings(&json, "onlyProjects", choosing.projects);
    if (choosing.frameworks.count) json_write_strings(&json, "onlyFrameworks", choosing.frameworks);
    if (choosing.tags.count) json_write_strings(&json, "onlyTags", choosing.tags);
    json_close_object(&json);
    return json_parse(out, strbuf_str(&text), JSON_STRICT).root;
}

static Error apply_choosing(Arena *out, const System *system, Scope *scope, Choosing choosing) {
    const Host *host = system->host;
    const Json *defaults =
        has_only_folders(host, scope->picks) ? read_defaults(out, host, scope->folder) : NULL;
    const Json *chosen = choosing_as_json(out, choosing);
    if (chosen->count + (defaults ? defaults->count : 0) == 0) return (Error){0};
    const Json *own = json_parse(out, scope->settings, JSON_WITH_COMMENTS).root;
    scope->settings = json_to_text(out, json_merge(out, json_merge(out, defaults, own), chosen));
    return check_frameworks(out, choosing.frameworks);
}

// A config that jtr cannot evaluate may have any project.
static bool may_have_project(const System *system, Scope scope, Str name) {
    ScopedArena scratch = {0};
    scope.picks = (PickList){0};
    (void)apply_choosing(&scratch, system, &scope, (Choosing){.projects = {&name, 1, 1}});
    Search search = search_new(&scratch, system, &scope);
    index_leave_packed(search.index);
    search_scan(&search);
    bool may_have = search.files.count > 0 || search.notes.count > 0;
    search_close(&search);
    return may_have;
}

// A misspelt name among several would otherwise leave its tests out in silence.
static Error check_projects(Arena *out, const System *system, Scope scope, StrList names) {
    for (size_t i = 0; names.count > 1 && i < names.count; i++) {
        if (!may_have_project(system, scope, names.items[i]))
            return (Error){ERROR_ABSENT, .message = str_format(
                                             out,
                                             "no test files for the project %.*s\nName a "
                                             "package, or a project of a config, that has tests.",
                                             STR_ARG(names.items[i]))};
    }
    return (Error){0};
}

Error scope_choose(Arena *out, const System *system, Scope *scope, Choosing choosing) {
    Scope unchosen = *scope;
    Error error = apply_choosing(out, system, scope, choosing);
    return error.code ? error : check_projects(out, system, unchosen, choosing.projects);
}

PickList scope_files_with_part(Arena *out, const System *system, const Scope *scope, Str part) {
    ScopedArena scratch = {0};
    Search search = search_new(&scratch, system, scope);
    index_leave_packed(search.index);
    search_scan(&search);
    PickList picks = {0};
    for (size_t i = 0; i < search.files.count; i++) {
        const TestFile *file = search.files.items[i];
        if (file->project->framework != &framework_script &&
            path_has_part(file->path, scope->folder, part))
            array_push(out, &picks, (Pick){.path = str_copy(out, file->path), .is_matched = true});
    }
    search_close(&search);
    return picks;
}
