// Which files `bun test` runs. Bun itself reads the rest of bunfig.toml, such as `preload`.
#include "base/path.h"
#include "framework/config.h"
#include "frameworks/bun/bunfig.h"
#include "os/text.h"

static const FlagGroup flags[] = {
    {TAKES_NOTHING, FLAG_DROP,
     "--watch --hot --no-clear-screen --coverage --update-snapshots|-u --dots --only-failures "
     "--inspect* --parallel"},
    {TAKES_VALUE, FLAG_DROP, "--coverage-*"},
    {TAKES_VALUE, FLAG_KEEP,
     "--test-name-pattern|-t|--grep --reporter --reporter-outfile --rerun-each --shard"},
    {TAKES_VALUE, FLAG_FOLDER, "--cwd"},
    {TAKES_VALUE, FLAG_CONFIG, "--config|-c"},
    {TAKES_VALUE, FLAG_KEEP,
     "--preload|-r|--require|--import --timeout --retry --seed --max-concurrency --env-file "
     "--path-ignore-patterns --conditions --define|-d --loader|-l --tsconfig-override --install "
     "--jsx-factory --jsx-fragment --jsx-import-source --jsx-runtime --unhandled-rejections "
     "--drop --feature --main-fields --extension-order --dns-result-order --title --user-agent "
     "--fetch-preconnect --cpu-prof-name --cpu-prof-dir --heap-prof-name --heap-prof-dir"},
    {0},
};

static Setting read_setting(ConfigReader *reader, const Bunfig *bunfig, const char *key) {
    return (Setting){.values = bunfig_strings(bunfig, key),
                     .origin = str_format(reader->scratch, "%s in %.*s", key,
                                          STR_ARG(path_name(reader->config)))};
}

static void add_defaults(ConfigReader *reader, FileSet *set, Str folder) {
    static const char *const tests[] = {"**/*[._]{test,spec}.{js,jsx,ts,tsx,mjs,cjs,mts,cts}",
                                        NULL};
    static const char *const hidden[] = {"**/.*/**/*", NULL};
    config_add_globs(reader, &set->include, config_defaults(reader, tests), folder,
                     GLOB_DOT | GLOB_IGNORE_CASE);
    config_add_globs(reader, &set->exclude, config_defaults(reader, hidden), folder, GLOB_DOT);
}

static FileSet *new_set(ConfigReader *reader, Setting ignored) {
    FileSet *set = config_new_set(reader);
    Setting below = {.origin = ignored.origin};
    for (size_t i = 0; i < ignored.values.count; i++) {
        array_push(reader->scratch, &below.values,
                   str_concat(reader->scratch, ignored.values.items[i], S("/**")));
    }
    config_add_globs(reader, &set->exclude, ignored, reader->cwd, GLOB_DOT);
    config_add_globs(reader, &set->exclude, below, reader->cwd, GLOB_DOT);
    return set;
}

// If one argument is written as a path, all are paths. Otherwise they are parts of paths.
static bool has_paths(StrList arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        Str word = arguments.items[i];
        if (path_is_absolute(word) || str_starts_with(word, S("./")) ||
            str_starts_with(word, S("../")))
            return true;
    }
    return false;
}

// The shell has expanded a word with wildcards before Bun sees it.
static void add_argument(ConfigReader *reader, FileSet *set, Str word, Str root) {
    Setting one = {.values = {.items = &word, .count = 1}, .origin = reader->script};
    Str path = path_resolve(reader->scratch, reader->cwd, word);
    FileKind kind = reader->host->kind_of(reader->host, path);
    if (kind == FILE_ABSENT && glob_has_wildcards(word)) {
        add_defaults(reader, set, reader->cwd);
        config_add_globs(reader, &set->filters, one, reader->cwd, 0);
        word = str_concat(reader->scratch, word, S("/**"));
        config_add_globs(reader, &set->filters, one, reader->cwd, 0);
    } else if (!has_paths(reader->arguments)) {
        add_defaults(reader, set, root);
        config_add_substrings(reader, &set->filters, one, reader->cwd);
    } else if (kind == FILE_FOLDER) {
        add_defaults(reader, set, path);
    } else {
        config_add_paths(reader, &set->include, one, reader->cwd);
    }
}

static void read_config(ConfigReader *reader) {
    Bunfig bunfig = {0};
    if (reader->config.len)
        bunfig = bunfig_parse(reader->scratch,
                              host_read_text(reader->host, reader->scratch, reader->config).text);
    if (bunfig.error.code)
        config_problem(reader, bunfig.error.code, bunfig.error.where, bunfig.error.message);
    reader->has_own_section = bunfig.has_test;
    reader->has_thresholds = map_get(&bunfig.places, S("test.coverageThreshold")) &&
                             !map_get(&bunfig.places, S("test.coverage"));
    loading_add_preloads(reader, &reader->loading, bunfig_strings(&bunfig, "test.preload"),
                         reader->cwd);
    loading_add_preloads(reader, &reader->loading, bunfig_strings(&bunfig, "preload"), reader->cwd);
    reader->loading.shares_process = true;
    StrList roots = bunfig_strings(&bunfig, "test.root");
    Str root = path_resolve(reader->scratch, reader->cwd, roots.count ? roots.items[0] : S("."));
    Setting ignored = config_option(reader, "--path-ignore-patterns");
    if (ignored.values.count == 0)
        ignored = read_setting(reader, &bunfig, "test.pathIgnorePatterns");
    for (size_t i = 0; i < reader->arguments.count; i++)
        add_argument(reader, new_set(reader, ignored), reader->arguments.items[i], root);
    if (reader->arguments.count == 0) add_defaults(reader, new_set(reader, ignored), root);
}

static const Runtime runtime = {
    .command = "bun",
    .homes = (const char *const[]){"$BUN_INSTALL/bin", "$HOME/.bun/bin", NULL},
    .install_hint = "Install it from https://bun.sh, or put it on PATH.",
};

const Detection bun_detection = {
    .is_built_in = true,
    .runtime = &runtime,
    .commands = (const char *const[]){"bun", NULL},
    .subcommand = "test",
    .unrelated_commands = (const char *const[]){"--filter", "-F", "--workspaces", NULL},
    .flags = flags,
    .shared_config_names = (const char *const[]){"bunfig.toml", NULL},
    .also_runs = (const char *const[]){"@jest/globals", "vitest", "node:test", NULL},
    .read_config = read_config,
};
