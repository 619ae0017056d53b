// Reads and checks jtr.json. A value that fails its check is warned about and then ignored.
#include "project/settings.h"

#include "base/path.h"
#include "base/suggest.h"
#include "os/text.h"

typedef enum { TYPE_STRING, TYPE_STRINGS, TYPE_BOOLEAN, TYPE_VARIABLES, TYPE_RULES } Type;
typedef enum { PLACE_ANY, PLACE_TOP, PLACE_OVERRIDE } Place;

typedef struct {
    const char *name;
    Type type;
    Place place;
    bool names_frameworks;
} Key;

static const Key keys[] = {
    {"$schema", TYPE_STRING, PLACE_TOP, false},
    {"overrides", TYPE_RULES, PLACE_TOP, false},
    {"onlyScript", TYPE_STRING, PLACE_TOP, false},
    {"onlyProjects", TYPE_STRINGS, PLACE_TOP, false},
    {"onlyFrameworks", TYPE_STRINGS, PLACE_TOP, true},
    {"onlyTags", TYPE_STRINGS, PLACE_TOP, false},
    {"files", TYPE_STRINGS, PLACE_OVERRIDE, false},
    {"frameworks", TYPE_STRINGS, PLACE_OVERRIDE, true},
    {"framework", TYPE_STRING, PLACE_ANY, true},
    {"disable", TYPE_STRINGS, PLACE_ANY, true},
    {"config", TYPE_STRING, PLACE_ANY, false},
    {"readConfig", TYPE_BOOLEAN, PLACE_ANY, false},
    {"warm", TYPE_BOOLEAN, PLACE_ANY, false},
    {"prepare", TYPE_BOOLEAN, PLACE_ANY, false},
    {"command", TYPE_STRING, PLACE_ANY, false},
    {"args", TYPE_STRINGS, PLACE_ANY, false},
    {"env", TYPE_VARIABLES, PLACE_ANY, false},
    {"envFile", TYPE_STRINGS, PLACE_ANY, false},
    {"cwd", TYPE_STRING, PLACE_ANY, false},
    {"include", TYPE_STRINGS, PLACE_ANY, false},
    {"exclude", TYPE_STRINGS, PLACE_ANY, false},
    {"testFunctions", TYPE_STRINGS, PLACE_ANY, false},
    {"suiteFunctions", TYPE_STRINGS, PLACE_ANY, false},
};

static const char *const type_names[] = {
    [TYPE_STRING] = "a string",
    [TYPE_STRINGS] = "a string or an array of strings",
    [TYPE_BOOLEAN] = "true or false",
    [TYPE_VARIABLES] = "an object of strings, numbers or booleans",
    [TYPE_RULES] = "an array of objects",
};

typedef struct {
    Workspace *workspace;
    const Folder *folder;
    Str file;
    Str text;
} Reader;

static void warn(const Reader *reader, const Json *at, Str message) {
    Location where = {reader->file, 1, 1};
    for (size_t i = 0; i < at->offset; i++) {
        bool is_break = reader->text.ptr[i] == '\n';
        where.line += is_break;
        where.column = is_break ? 1 : where.column + 1;
    }
    workspace_warn(reader->workspace, (Error){ERROR_USAGE, message, where});
}

static void warn_unknown(const Reader *reader, const Json *at, const char *what, Str name,
                         StrList known) {
    Arena *scratch = &reader->workspace->scratch;
    Suggestion nearest = {.typed = name};
    for (size_t i = 0; i < known.count; i++)
        suggestion_consider(&nearest, str_to_c(scratch, known.items[i]));
    Str advice = nearest.best
                     ? str_format(scratch, "did you mean \"%s\"?", nearest.best)
                     : str_concat(scratch, S("use one of "), str_join(scratch, known, S(", ")));
    warn(reader, at,
         str_format(scratch, "unknown %s \"%.*s\"; %.*s", what, STR_ARG(name), STR_ARG(advice)));
}

static bool is_array_of(const Json *value, JsonKind kind) {
    for (size_t i = 0; i < value->count; i++) {
        if (value->items[i].kind != kind) return false;
    }
    return value->kind == JSON_ARRAY;
}

static bool holds_only_scalars(const Json *object) {
    for (size_t i = 0; i < object->count; i++) {
        JsonKind kind = object->items[i].kind;
        if (kind != JSON_STRING && kind != JSON_NUMBER && kind != JSON_BOOLEAN) return false;
    }
    return true;
}

static bool has_type(const Json *value, Type type) {
    switch (type) {
    case TYPE_STRING: return value->kind == JSON_STRING;
    case TYPE_STRINGS: return value->kind == JSON_STRING || is_array_of(value, JSON_STRING);
    case TYPE_BOOLEAN: return value->kind == JSON_BOOLEAN;
    case TYPE_VARIABLES: return value->kind == JSON_OBJECT && holds_only_scalars(value);
    case TYPE_RULES: break;
    }
    return is_array_of(value, JSON_OBJECT);
}

static bool check_frameworks(const Reader *reader, const Json *value) {
    StrList known = {0};
    for (const Framework *const *framework = frameworks; *framework; framework++)
        array_push(&reader->workspace->scratch, &known, str_from((*framework)->name));
    StrList names = settings_strings(&reader->workspace->scratch, value);
    if (str_is(value->key, "disable") || str_is(value->key, "onlyFrameworks"))
        array_push(&reader->workspace->scratch, &known, S("script"));
    for (size_t i = 0; i < names.count; i++) {
        if (strlist_contains(known, names.items[i])) continue;
        warn_unknown(reader, value, "framework", names.items[i], known);
        return false;
    }
    return true;
}

static bool check_member(const Reader *reader, const Json *member, Place place) {
    Arena *scratch = &reader->workspace->scratch;
    StrList known = {0};
    for (const Key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (key->place != PLACE_ANY && key->place != place) continue;
        array_push(scratch, &known, str_from(key->name));
        if (!str_is(member->key, key->name)) continue;
        if (has_type(member, key->type))
            return !key->names_frameworks || check_frameworks(reader, member);
        warn(reader, member,
             str_format(scratch, "\"%s\" must be %s", key->name, type_names[key->type]));
        return false;
    }
    warn_unknown(reader, member, "key", member->key, known);
    return false;
}

// Windows users type backslashes. A glob has a backslash only to escape a bracket or the like.
static Str with_forward_slashes(Arena *out, Str glob) {
    StrBuf plain = {.arena = out};
    for (size_t i = 0; i < glob.len; i++) {
        bool escapes = i + 1 < glob.len && byte_is_one_of(glob.ptr[i + 1], "[](){}!?");
        strbuf_add(&plain, glob.ptr[i] == '\\' && !escapes ? S("/") : str_slice(glob, i, i + 1));
    }
    return strbuf_str(&plain);
}

// A glob that names a folder also takes all that is below it.
static PatternList read_globs(const Reader *reader, const Json *value) {
    Workspace *workspace = reader->workspace;
    StrList globs = settings_strings(&workspace->scratch, value);
    PatternList patterns = {0};
    for (size_t i = 0; i < globs.count; i++) {
        Str text = globs.items[i];
        Str stem = with_forward_slashes(&workspace->scratch, text);
        stem.len -= str_ends_with(stem, S("/"));
        Pattern pattern;
        Error error =
            pattern_from_glob(&workspace->patterns, str_concat(&workspace->scratch, stem, S("/**")),
                              reader->folder->path, GLOB_DOT | GLOB_PICOMATCH, &pattern);
        pattern.text = text;
        pattern.origin = str_format(&workspace->arena, "%.*s in %.*s", STR_ARG(value->key),
                                    STR_ARG(workspace_display(workspace, reader->file)));
        if (error.code) {
            warn(reader, value,
                 str_format(&workspace->scratch, "the glob %.*s is left out: %.*s", STR_ARG(text),
                            STR_ARG(error.message)));
        } else {
            array_push(&workspace->arena, &patterns, pattern);
        }
    }
    return patterns;
}

static Rule read_rule(const Reader *reader, const Json *object, Place place) {
    Arena *arena = &reader->workspace->arena;
    Json *values = arena_new(arena, Json);
    *values = (Json){.kind = JSON_OBJECT, .items = arena_new_array(arena, Json, object->count)};
    for (size_t i = 0; i < object->count; i++) {
        if (check_member(reader, &object->items[i], place))
            values->items[values->count++] = object->items[i];
    }
    return (Rule){
        .values = values,
        .folder = reader->folder,
        .file = reader->file,
        .files = read_globs(reader, json_get(values, "files")),
        .frameworks = settings_strings(arena, json_get(values, "frameworks")),
        .include = read_globs(reader, json_get(values, "include")),
        .exclude = read_globs(reader, json_get(values, "exclude")),
    };
}

static bool check_override(const Reader *reader, const Json *object, const Rule *rule) {
    static const char *const choosing[] = {"framework", "disable", "include", "exclude", NULL};
    bool has_scope = rule->files.count || rule->frameworks.count;
    if (!has_scope)
        warn(reader, object, S("an override needs \"files\" or \"frameworks\" to apply to"));
    for (size_t i = 0; rule->frameworks.count && i < rule->values->count; i++) {
        const Json *member = &rule->values->items[i];
        if (!str_is_any(member->key, choosing)) continue;
        warn(reader, member,
             str_format(&reader->workspace->scratch,
                        "\"%.*s\" has no effect beside \"frameworks\"; give it its own override",
                        STR_ARG(member->key)));
    }
    // An override whose condition was invalid is dropped, or it would apply to too many files.
    return has_scope && (rule->files.count || !json_get(object, "files")) &&
           (rule->frameworks.count || !json_get(object, "frameworks"));
}

StrList settings_strings(Arena *out, const Json *value) {
    StrList strings = {0};
    if (value && value->kind == JSON_STRING) array_push(out, &strings, value->string);
    for (size_t i = 0; value && i < value->count; i++)
        array_push(out, &strings, value->items[i].string);
    return strings;
}

static const Settings *parse_settings(Workspace *workspace, const Folder *folder, Str path,
                                      FileResult file) {
    Arena *arena = &workspace->arena;
    JsonResult document = file.error.code ? (JsonResult){.error = file.error}
                                          : json_parse(arena, file.text, JSON_WITH_COMMENTS);
    if (document.root && document.root->kind != JSON_OBJECT)
        document.error = (Error){ERROR_SYNTAX, S("the settings must be an object"), {path, 1, 1}};
    Settings *settings = arena_new(arena, Settings);
    if (document.error.code || !document.root) {
        settings->error = document.error;
        settings->error.where.path = path;
        workspace_warn(workspace, settings->error);
        return settings;
    }
    Reader reader = {workspace, folder, path, file.text};
    Rule top = read_rule(&reader, document.root, PLACE_TOP);
    array_push(arena, &settings->rules, top);
    const Json *overrides = json_get(top.values, "overrides");
    for (size_t i = 0; overrides && i < overrides->count; i++) {
        Rule rule = read_rule(&reader, &overrides->items[i], PLACE_OVERRIDE);
        if (check_override(&reader, &overrides->items[i], &rule))
            array_push(arena, &settings->rules, rule);
    }
    return settings;
}

const Settings *settings_read(Workspace *workspace, const Folder *folder) {
    if (!folder_has(workspace, folder, "jtr.json")) return NULL;
    Str path = path_child(&workspace->arena, folder->path, S("jtr.json"));
    return parse_settings(workspace, folder, path,
                          host_read_text(workspace->host, &workspace->arena, path));
}

void workspace_override(Workspace *workspace, Str folder_path, Str settings) {
    if (settings.len == 0) return;
    Folder *folder = folder_get(workspace, folder_path);
    FileResult file = {.text = str_copy(&workspace->arena, settings)};
    folder->editor_settings = parse_settings(workspace, folder, S("the editor's settings"), file);
    if (folder->editor_settings->error.code) return;
    Arena *arena = &workspace->arena;
    const Json *values = folder->editor_settings->rules.items[0].values;
    workspace->choosing = (Choosing){json_string(json_get(values, "onlyScript")),
                                     settings_strings(arena, json_get(values, "onlyProjects")),
                                     settings_strings(arena, json_get(values, "onlyFrameworks")),
                                     settings_strings(arena, json_get(values, "onlyTags"))};
}
