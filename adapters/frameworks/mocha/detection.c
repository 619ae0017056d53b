#include "config.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config"},
    {TAKES_NOTHING, FLAG_DROP,
     "--watch|-w --color|--colors|-c --no-color|--no-colors|-C --growl|-G --inspect* "
     "--inline-diffs"},
    {TAKES_VALUE, FLAG_DROP, "--watch-files --watch-ignore"},
    {TAKES_NOTHING, FLAG_KEEP, "--bail|-b --invert|-i"},
    {TAKES_VALUE, FLAG_KEEP,
     "--reporter|-R --reporter-option|--reporter-options|-O --grep|-g --fgrep|-f --spec"},
    {TAKES_VALUE, FLAG_KEEP,
     "--require|-r --ui|-u --timeout|--timeouts|-t --slow|-s --retries --jobs|-j --file "
     "--extension --ignore|--exclude --global|--globals --package --node-option|-n --import "
     "--loader --experimental-loader --conditions --env-file --project --opts --compilers"},
    {0},
};

static const Wrapper wrappers[] = {
    {"ts-mocha", NULL, "ts-mocha", "bin/ts-mocha", .config_flag = "-p"},
    {0},
};

const Detection mocha_detection = {
    .packages = (const char *const[]){"mocha", NULL},
    .entry = "bin/mocha.js",
    .commands = (const char *const[]){"mocha", "_mocha", NULL},
    .unrelated_commands = (const char *const[]){"init", NULL},
    .flags = flags,
    .options_variable = "MOCHA_OPTIONS",
    .wrappers = wrappers,
    .config_names =
        (const char *const[]){".mocharc.cjs", ".mocharc.js", ".mocharc.mjs", ".mocharc.yaml",
                              ".mocharc.yml", ".mocharc.jsonc", ".mocharc.json", NULL},
    .manifest_key = "mocha",
    .config_search = SEARCH_ANCESTORS,
    .read_config = mocha_read_config,
};
