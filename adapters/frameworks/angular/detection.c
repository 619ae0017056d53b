#include "config.h"
#include "targets.h"

static const FlagGroup flags[] = {
    {TAKES_NOTHING, FLAG_DROP, "--watch --no-watch --ui --debug --progress --coverage --listTests"},
    {TAKES_VALUE, FLAG_DROP, "--project"},
    {TAKES_LIST, FLAG_DROP, "--coverageReporters"},
    {TAKES_LIST, FLAG_MEASURE, "--coverageInclude --coverageExclude"},
    {TAKES_LIST, FLAG_KEEP, "--include --exclude --browsers --reporters --setupFiles --polyfills"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--runnerConfig"},
    {TAKES_VALUE, FLAG_KEEP,
     "--configuration|-c --buildTarget --tsConfig --runner --browserViewport --filter --outputFile "
     "--providersFile"},
    {0},
};

static const Wrapper nx = {"nx", "run", "nx", .entry = "bin/nx.js"};

extern const Shim vitest_shims[];

const Detection angular_detection = {
    .packages = (const char *const[]){"@angular/cli", NULL},
    .entry = "bin/ng.js",
    .commands = (const char *const[]){"ng", NULL},
    .subcommand = "test",
    .flags = flags,
    .wrappers = (const Wrapper[]){{"ng", "run", "@angular/cli", .entry = "bin/ng.js"}, {0}},
    .executors = (const NxExecutor[]){{"@angular/build:unit-test", .wrapper = &nx},
                                      {"@nx/angular:unit-test", .wrapper = &nx},
                                      {0}},
    .is_started_by = targets_start_vitest,
    .shared_config_names = (const char *const[]){"angular.json", NULL},
    .config_search = SEARCH_ANCESTORS,
    .shims = vitest_shims,
    .read_config = angular_read_config,
};
