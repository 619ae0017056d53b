// node:test has no config: its files are the arguments of `node --test`, or its default patterns.
#include "base/path.h"
#include "framework/config.h"
#include "frameworks/node/borp.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_DROP, "--inspect-publish-uid"},
    {TAKES_NOTHING, FLAG_DROP,
     "--watch --watch-preserve-output --inspect* --experimental-test-coverage "
     "--test-update-snapshots"},
    {TAKES_VALUE, FLAG_MEASURE, "--test-coverage-*"},
    {TAKES_VALUE, FLAG_DROP, "--watch-path --watch-kill-signal"},
    {TAKES_VALUE, FLAG_KEEP,
     "--test-reporter --test-reporter-destination --test-name-pattern --test-shard "
     "--test-rerun-failures"},
    {TAKES_VALUE, FLAG_KEEP,
     "--require|-r --import --loader --experimental-loader --conditions|-C --env-file "
     "--env-file-if-exists --test-concurrency --test-timeout --test-isolation "
     "--experimental-test-isolation --test-skip-pattern --test-global-setup --disable-warning "
     "--unhandled-rejections --experimental-default-type --experimental-config-file --tsconfig "
     "--dns-result-order --stack-trace-limit --max-http-header-size --localstorage-file "
     "--title --redirect-warnings --icu-data-dir --input-type --test-random-seed "
     "--allow-fs-read --allow-fs-write --cpu-prof-* --heap-prof-* --heapsnapshot-signal "
     "--diagnostic-dir --disable-proto --openssl-config --report-dir|--report-directory "
     "--report-filename --report-signal --snapshot-blob --tls-cipher-list --tls-keylog "
     "--trace-event-categories --trace-event-file-pattern --trace-require-module --use-largepages"},
    {0},
};

static const Wrapper wrappers[] = {
    {.command = "tsx",
     .subcommand = "--test",
     .runtime_args = (const char *const[]){"--import=tsx", NULL},
     .variable_flag = "--tsconfig",
     .variable = "TSX_TSCONFIG_PATH"},
    {.command = BORP, .package = BORP, .entry = "borp.js", .flags = borp_flags},
    {0},
};

static bool loads_typescript(ConfigReader *reader) {
    if (reader->is_assumed || reader->wrapper) return true;
    if (config_last_option(reader, "--no-experimental-strip-types").len) return false;
    if (config_last_option(reader, "--experimental-strip-types").len ||
        config_last_option(reader, "--experimental-transform-types").len)
        return true;
    return !version_is_below(reader->version, 22, 18);
}

static void add_defaults(ConfigReader *reader, FileSet *set, Str folder) {
    static const char *const stems[] = {"**/*[._-]test", "**/test",   "**/test-*",
                                        "**/test/**/*",  "**/*.spec", "**/__tests__/**/*"};
    // Where only the import tells, another tool picks the files, so any usual name counts.
    size_t count = COUNT_OF(stems) - (reader->is_assumed ? 0 : 2);
    const char *extensions = reader->is_assumed         ? "{js,mjs,cjs,ts,mts,cts,jsx,tsx}"
                             : loads_typescript(reader) ? "{js,mjs,cjs,ts,mts,cts}"
                                                        : "{js,mjs,cjs}";
    Setting globs = config_defaults(reader, NULL);
    for (size_t i = 0; i < count; i++)
        array_push(reader->scratch, &globs.values,
                   str_format(reader->scratch, "%s.%s", stems[i], extensions));
    config_add_globs(reader, &set->include, globs, folder,
                     version_is_below(reader->version, 21, 0) ? GLOB_DOT : 0);
}

static void add_argument(ConfigReader *reader, FileSet *set, Str argument) {
    Str path = path_resolve(reader->scratch, reader->cwd, argument);
    Setting one = {.values = {.items = &argument, .count = 1}, .origin = reader->script};
    FileKind kind = reader->host->kind_of(reader->host, path);
    if (kind == FILE_REGULAR) {
        config_add_paths(reader, &set->include, one, reader->cwd);
    } else if (kind != FILE_FOLDER) {
        config_add_globs(reader, &set->include, one, reader->cwd, 0);
    } else if (str_is(path_name(path), "test")) {
        argument = S("**/*.{js,mjs,cjs}");
        config_add_globs(reader, &set->include, one, path, GLOB_DOT);
    } else {
        add_defaults(reader, set, path);
    }
}

static bool has_thresholds(const ConfigReader *reader) {
    static const char names[] = "--test-coverage-lines --test-coverage-branches "
                                "--test-coverage-functions --check-coverage";
    for (size_t i = 0; i < reader->options.count; i++) {
        if (name_list_find(names, reader->options.items[i].name, &(Str){0})) return true;
    }
    return false;
}

static void read_config(ConfigReader *reader) {
    reader->has_thresholds = has_thresholds(reader);
    FileSet *set = config_new_set(reader);
    reader->loading.shares_process =
        str_is(config_last_option(reader, "--test-isolation"), "none") ||
        str_is(config_last_option(reader, "--experimental-test-isolation"), "none");
    if (reader->wrapper && reader->wrapper->flags == borp_flags) {
        borp_add_files(reader, set);
        return;
    }
    for (size_t i = 0; i < reader->arguments.count; i++)
        add_argument(reader, set, reader->arguments.items[i]);
    if (!reader->arguments.count) add_defaults(reader, set, reader->cwd);
}

const Detection node_detection = {
    .is_built_in = true,
    .commands = (const char *const[]){"node", NULL},
    .subcommand = "--test",
    .runs_one_file = true,
    .flags = flags,
    .wrappers = wrappers,
    .read_config = read_config,
};
