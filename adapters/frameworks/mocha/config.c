#include "config.h"

#include "base/path.h"
#include "frameworks/common/yaml_config.h"
#include "opts.h"

// Mocha matches --ignore against a path as it was found, without resolving either of them.
typedef enum { SPELLED_PLAIN, SPELLED_DOTTED, SPELLED_ABSOLUTE, SPELLING_COUNT } Spelling;

// Mocha reads its flags, MOCHA_OPTIONS, an rc file and package.json. It joins their lists; of other
// values the first counts.
typedef struct {
    ConfigReader *reader;
    struct {
        Value value;
        Str path;
    } files[2];
    FileSet *sets[SPELLING_COUNT];
} Layers;

static bool has_flag(ConfigReader *reader, const char *name) {
    return config_option(reader, name).values.count > 0;
}

static FileKind kind_of(const ConfigReader *reader, Str path) {
    return reader->host->kind_of(reader->host, path);
}

static Str find_rc(ConfigReader *reader) {
    if (has_flag(reader, "--no-config")) return S("");
    if (!str_is(path_name(reader->config), "package.json")) return reader->config;
    for (Str folder = path_parent(reader->config);; folder = path_parent(folder)) {
        Str path = config_find(reader, folder);
        if (path.len || path_is_root(folder)) return path;
    }
}

static Str find_manifest(ConfigReader *reader) {
    Str named = config_last_option(reader, "--package");
    if (named.len) return path_resolve(reader->scratch, reader->cwd, named);
    if (has_flag(reader, "--no-package") || !reader->config.len) return S("");
    for (Str folder = reader->cwd;; folder = path_parent(folder)) {
        Str path = path_child(reader->scratch, folder, S("package.json"));
        if (kind_of(reader, path) == FILE_REGULAR) return path;
        if (path_is_root(folder)) return S("");
    }
}

static Layers load_layers(ConfigReader *reader) {
    Layers layers = {reader, .files = {{.path = find_rc(reader)}, {.path = find_manifest(reader)}}};
    Str rc = layers.files[0].path;
    layers.files[0].value =
        str_is_any(path_extension(rc), (const char *const[]){".yml", ".yaml", NULL})
            ? yaml_config_load(reader, rc)
            : config_load(reader, rc, value_undefined());
    Str manifest = layers.files[1].path;
    if (manifest.len)
        layers.files[1].value =
            config_get(reader, eval_module(reader->eval, manifest).main, "mocha");
    return layers;
}

static void append(ConfigReader *reader, Setting *setting, Setting more) {
    if (!setting->values.count) setting->origin = more.origin;
    array_append(reader->scratch, &setting->values, more.values);
}

static Setting from_files(const Layers *layers, const char *key) {
    ConfigReader *reader = layers->reader;
    Setting all = {0};
    for (size_t i = 0; i < COUNT_OF(layers->files); i++) {
        Setting one = config_strings(reader, layers->files[i].value, key, NULL);
        one.origin = str_format(reader->scratch, "%s in %.*s", key,
                                STR_ARG(path_name(layers->files[i].path)));
        append(reader, &all, one);
    }
    return all;
}

static Setting list_of(const Layers *layers, const char *flag) {
    Setting all = config_option(layers->reader, flag);
    append(layers->reader, &all, config_variable_option(layers->reader, flag));
    append(layers->reader, &all, from_files(layers, flag + strlen("--")));
    return all;
}

// For the lists whose items may also be separated by commas.
static Setting split_list_of(const Layers *layers, const char *flag) {
    Setting joined = list_of(layers, flag);
    Setting split = {.origin = joined.origin};
    for (size_t i = 0; i < joined.values.count; i++) {
        for (Str rest = joined.values.items[i]; rest.len;)
            array_push(layers->reader->scratch, &split.values, str_trim(str_cut(&rest, ',')));
    }
    return split;
}

static bool is_recursive(const Layers *layers) {
    ConfigReader *reader = layers->reader;
    Setting (*sources[])(ConfigReader *, const char *) = {config_option, config_variable_option};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (sources[i](reader, "--no-recursive").values.count) return false;
        StrList values = sources[i](reader, "--recursive").values;
        if (values.count) return !str_is(array_last(&values), "false");
    }
    for (size_t i = 0; i < COUNT_OF(layers->files); i++) {
        Value value = config_get(reader, layers->files[i].value, "recursive");
        if (!value_is_nullish(value)) return value_truth(value) == TRUTH_YES;
    }
    return false;
}

// A glob for the endings of names, such as `.{js,spec.ts}`.
static Str endings_of(const Layers *layers) {
    Arena *scratch = layers->reader->scratch;
    StrList extensions = split_list_of(layers, "--extension").values;
    if (!extensions.count) return S(".{js,cjs,mjs}");
    for (size_t i = 0; i < extensions.count; i++)
        extensions.items[i] =
            str_skip(extensions.items[i], str_starts_with(extensions.items[i], S(".")));
    return str_format(scratch, extensions.count > 1 ? ".{%.*s}" : ".%.*s",
                      STR_ARG(str_join(scratch, extensions, S(","))));
}

static Spelling spelling_of(Str path) {
    if (path_is_absolute(path)) return SPELLED_ABSOLUTE;
    return str_starts_with(path, S("./")) ? SPELLED_DOTTED : SPELLED_PLAIN;
}

// A folder's files lose the `./`. From version 11 on so do a glob's, unless the shell expanded it.
static Spelling spelling_of_files(const ConfigReader *reader, Str spec) {
    Spelling spelling = spelling_of(spec);
    if (spelling != SPELLED_DOTTED) return spelling;
    FileKind kind = kind_of(reader, path_resolve(reader->scratch, reader->cwd, spec));
    bool is_from_shell = strlist_contains(reader->arguments, spec) && !str_contains(spec, S("**"));
    bool keeps_dot =
        kind == FILE_REGULAR || is_from_shell || version_is_below(reader->version, 11, 0);
    return keeps_dot && kind != FILE_FOLDER ? SPELLED_DOTTED : SPELLED_PLAIN;
}

static FileSet *set_for(Layers *layers, Spelling spelling) {
    if (layers->sets[spelling]) return layers->sets[spelling];
    ConfigReader *reader = layers->reader;
    FileSet *set = layers->sets[spelling] = config_new_set(reader);
    Setting ignored = list_of(layers, "--ignore");
    append(reader, &ignored, from_files(layers, "exclude"));
    Setting fitting = {.origin = ignored.origin};
    for (size_t i = 0; i < ignored.values.count; i++) {
        Str glob = ignored.values.items[i];
        if (spelling_of(str_skip(glob, glob_is_negated(glob))) == spelling ||
            (spelling == SPELLED_ABSOLUTE && str_starts_with(glob, S("**"))))
            array_push(reader->scratch, &fitting.values, glob);
    }
    config_add_globs(reader, &set->exclude, fitting, reader->cwd, 0);
    return set;
}

// A spec is a file, a folder, a glob, or a file's name without its extension.
static void add_spec(const Layers *layers, FileSet *set, Str spec, Str origin) {
    ConfigReader *reader = layers->reader;
    Str base = reader->cwd;
    Str path = path_resolve(reader->scratch, base, spec);
    Str glob = spec;
    unsigned flags = 0;
    Setting one = {{&glob, 1, 1}, origin, false};
    FileKind kind = kind_of(reader, path);
    if (kind == FILE_REGULAR) {
        config_add_paths(reader, &set->include, one, base);
        return;
    }
    if (kind == FILE_FOLDER) {
        base = path;
        // It skips hidden files, but enters hidden folders.
        glob = str_concat(reader->scratch, is_recursive(layers) ? S("**/[!.]*") : S("*"),
                          endings_of(layers));
        if (is_recursive(layers)) flags = GLOB_DOT;
    } else if (glob_is_negated(spec)) {
        return; // Mocha takes it for a file's name
    } else if (!glob_has_wildcards(spec)) {
        glob = str_concat(reader->scratch, spec, endings_of(layers));
    }
    size_t count = set->include.count;
    config_add_globs(reader, &set->include, one, base, flags);
    if (kind == FILE_FOLDER && set->include.count > count)
        array_last(&set->include).text = path_child(reader->arena, spec, glob);
}

static void add_specs(Layers *layers, Setting specs) {
    for (size_t i = 0; i < specs.values.count; i++) {
        Str spec = specs.values.items[i];
        add_spec(layers, set_for(layers, spelling_of_files(layers->reader, spec)), spec,
                 specs.origin);
    }
}

// A Node option is `import=./file.js`.
static void add_preloads(ConfigReader *reader, StrList values) {
    for (size_t i = 0; i < values.count; i++)
        values.items[i] = str_skip(values.items[i], str_find_last(values.items[i], '=') + 1);
    loading_add_preloads(reader, &reader->loading, values, reader->cwd);
}

static void add_loading(const Layers *layers) {
    static const char *const keys[] = {"require", "import", "loader",     "experimental-loader",
                                       "file",    "ui",     "node-option"};
    ConfigReader *reader = layers->reader;
    Loading *loading = &reader->loading;
    for (size_t i = 0; i < COUNT_OF(layers->files); i++) {
        if (layers->files[i].path.len)
            array_push(reader->arena, &loading->configs,
                       str_copy(reader->arena, layers->files[i].path));
        for (size_t j = 0; j < COUNT_OF(keys); j++)
            add_preloads(reader, loading_strings(reader, loading, layers->files[i].value, keys[j]));
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Str flag = str_format(reader->scratch, "--%s", keys[i]);
        add_preloads(reader, config_variable_option(reader, flag.ptr).values);
    }
    loading->shares_process = true;
    loading->hook_mark = "^((before|after)(Each)?|setup|teardown|suiteSetup|suiteTeardown)\\s*\\(";
    loading->checks_types = reader->wrapper && has_flag(reader, "--type-check");
}

static Setting configured_specs(const Layers *layers) {
    ConfigReader *reader = layers->reader;
    Setting specs = config_variable_option(reader, "--spec");
    if (!version_is_below(reader->version, 12, 0))
        append(reader, &specs, (Setting){reader->variable_arguments, S("MOCHA_OPTIONS"), false});
    if (version_is_below(reader->version, 8, 0))
        append(reader, &specs, (Setting){reader->variable_arguments, S("mocha.opts"), false});
    append(reader, &specs, from_files(layers, "spec"));
    append(reader, &specs, from_files(layers, "_"));
    return specs;
}

void mocha_read_config(ConfigReader *reader) {
    mocha_read_opts(reader);
    Layers layers = load_layers(reader);
    add_loading(&layers);
    Setting named = config_arguments(reader);
    append(reader, &named, config_option(reader, "--spec"));
    Setting configured = configured_specs(&layers);
    if (!named.values.count && !configured.values.count)
        named = config_defaults(reader, (const char *const[]){"test", NULL});
    // What is unknown in a config may be a spec, which a printed command has to leave out.
    if (!named.is_default || !reader->problems.count || version_is_below(reader->version, 6, 0))
        strlist_add_copies(reader->arena, &reader->targets, named.values);

    add_specs(&layers, named);
    add_specs(&layers, configured);
    if (reader->is_assumed && named.is_default) {
        static const char *const usual[] = {"**/*.{test,spec}.?(c|m)[jt]s", NULL};
        Setting globs = config_defaults(reader, usual);
        globs.origin = S("the usual names, since no script starts Mocha");
        config_add_globs(reader, &set_for(&layers, SPELLED_PLAIN)->include, globs, reader->cwd, 0);
    }

    Setting first = split_list_of(&layers, "--file");
    if (first.values.count)
        config_add_paths(reader, &config_new_set(reader)->include, first, reader->cwd);
    StrList interfaces = list_of(&layers, "--ui").values;
    reader->exports_are_tests = interfaces.count && str_is(interfaces.items[0], "exports");
}

// Configs that are code came with version 6. From then on reporters/mocha/default-spec.cjs adds the
// default folder, where it applies.
StrList mocha_specs(const Launch *launch, StrList arguments) {
    return !arguments.count && version_is_below(launch->version, 6, 0) ? launch->targets
                                                                       : arguments;
}
