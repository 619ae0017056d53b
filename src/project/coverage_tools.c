#include "project/coverage_tools.h"

#include "base/path.h"
#include "framework/runner.h"
#include "os/text.h"

// Configs may extend each other in a circle.
enum { MOST_LAYERS = 32 };

static const char *const c8_configs[] = {".c8rc", ".c8rc.json", ".nycrc", ".nycrc.json", NULL};
static const char *const nyc_configs[] = {
    ".nycrc",        ".nycrc.json",    ".nycrc.yml",     ".nycrc.yaml",
    "nyc.config.js", "nyc.config.cjs", "nyc.config.mjs", NULL};

typedef struct {
    ConfigReader *reader;
    ValueList configs; // a later one wins
    Loading found;     // its files, and whether something in them is unknown
} Layers;

static Str find_upwards(ConfigReader *reader, Str folder, const char *const *names) {
    for (;; folder = path_parent(folder)) {
        for (const char *const *name = names; *name; name++) {
            Str path = path_resolve(reader->scratch, folder, str_from(*name));
            if (reader->host->kind_of(reader->host, path) == FILE_REGULAR) return path;
        }
        if (path_is_root(folder)) return S("");
    }
}

static Str unquoted(Str word) {
    bool is_quoted = word.len > 1 && (word.ptr[0] == '"' || word.ptr[0] == '\'');
    return is_quoted ? str_slice(word, 1, word.len - 1) : word;
}

// Only a word on its key's line is read. Any other value is unknown.
static Value load_yaml(ConfigReader *reader, Str text) {
    Eval *eval = reader->eval;
    Value config = eval_new_object(eval);
    while (text.len) {
        Str line = str_cut(&text, '\n');
        line = str_trim(str_cut(&line, '#'));
        if (str_starts_with(line, S("{"))) return eval_unknown(eval);
        Str key = unquoted(str_trim(str_cut(&line, ':')));
        Str word = str_trim(line);
        Value value = value_string(unquoted(word));
        if (!word.len || strchr("[{&*|>!", word.ptr[0])) value = eval_unknown(eval);
        if (str_is(word, "true") || str_is(word, "false"))
            value = value_boolean(str_is(word, "true"));
        eval_set(eval, config, key, value);
    }
    return config;
}

static Value load(ConfigReader *reader, Str path) {
    Str extension = path_extension(path);
    if (str_is_any(extension, (const char *const[]){".js", ".cjs", ".mjs", NULL}))
        return eval_module(reader->eval, path).main;
    Str text = host_read_text(reader->host, reader->scratch, path).text;
    if (str_is(extension, ".yml") || str_is(extension, ".yaml")) return load_yaml(reader, text);
    Str source = str_concat(reader->arena, S("module.exports = "), text);
    return eval_module_text(reader->eval, source, source).main;
}

static void add_file(Layers *layers, Str path);

static void add_config(Layers *layers, Value config, Str path) {
    ConfigReader *reader = layers->reader;
    array_push(reader->scratch, &layers->configs, config);
    StrList bases = loading_strings(reader, &layers->found, config, "extends");
    layers->found.is_partial |=
        !value_is(config, OBJECT_PLAIN) || layers->configs.count > MOST_LAYERS;
    for (size_t i = 0; i < bases.count && layers->configs.count <= MOST_LAYERS; i++) {
        Str base = reader->resolve(reader->eval, path, bases.items[i]);
        Str beside = path_resolve(reader->scratch, path_parent(path), bases.items[i]);
        add_file(layers, base.len ? base : beside);
    }
}

static void add_file(Layers *layers, Str path) {
    array_push(layers->reader->scratch, &layers->found.configs, path);
    add_config(layers, load(layers->reader, path), path);
}

static bool turns_on(const Layers *layers, StrList flags, const char *const *names) {
    bool is_on = false;
    for (size_t i = 0; i < layers->configs.count; i++) {
        for (const char *const *name = names; *name; name++) {
            Value value =
                loading_get(layers->reader, &(Loading){0}, layers->configs.items[i], *name);
            if (!value_is_nullish(value)) is_on = value_truth(value) == TRUTH_YES;
        }
    }
    for (size_t i = 0; i < flags.count; i++) {
        Str value = flags.items[i];
        Str name = str_cut(&value, '=');
        bool is_negated = str_starts_with(name, S("--no-"));
        if (str_is_any(str_skip(name, strlen(is_negated ? "--no-" : "--")), names))
            is_on = !is_negated && !str_is(value, "false");
    }
    return is_on;
}

// The real nyc then decides which of them load, so a doubt costs only time.
static bool add_preloads(Layers *layers, StrList flags, Str folder) {
    ConfigReader *reader = layers->reader;
    StrList modules = arguments_values(reader->scratch, flags, "--require|-i");
    for (size_t i = 0; i < layers->configs.count; i++)
        array_append(reader->scratch, &modules,
                     loading_strings(reader, &layers->found, layers->configs.items[i], "require"));
    if (!modules.count && !layers->found.is_partial) return false;
    loading_add_preloads(reader, &reader->loading, modules, folder);
    loading_keep(reader, &reader->loading.configs, layers->found.configs);
    reader->loading.is_partial |= layers->found.is_partial;
    return true;
}

ToolSettings coverage_tool_read(ConfigReader *reader, const CoverageLaunch *coverage) {
    Arena *scratch = reader->scratch;
    StrList flags = coverage->wrapper_args;
    bool is_nyc = str_is(coverage->wrapper, "nyc");
    Layers layers = {.reader = reader};
    Str folder = path_resolve(scratch, reader->cwd, arguments_value(flags, S("--cwd")));
    Str manifest = find_upwards(reader, folder, (const char *const[]){"package.json", NULL});
    if (manifest.len) {
        Value section =
            eval_get(reader->eval, eval_module(reader->eval, manifest).main, coverage->wrapper);
        if (section.kind == VALUE_OBJECT) add_config(&layers, section, manifest);
        if (is_nyc) folder = path_parent(manifest);
    }
    Str named = arguments_value(flags, is_nyc ? S("--nycrc-path") : S("--config"));
    const char *const only[] = {named.len ? str_to_c(scratch, named) : NULL, NULL};
    Str path = find_upwards(reader, folder, named.len ? only : is_nyc ? nyc_configs : c8_configs);
    if (path.len) add_file(&layers, path);

    static const char *const checks[] = {"check-coverage", "checkCoverage", NULL};
    static const char *const demands_all[] = {"100", NULL};
    return (ToolSettings){
        .may_preload = is_nyc && add_preloads(&layers, flags, folder),
        .has_thresholds =
            turns_on(&layers, flags, checks) || (!is_nyc && turns_on(&layers, flags, demands_all)),
    };
}
