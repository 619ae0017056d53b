#include "config.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config|-c"},
    {TAKES_NOTHING, FLAG_DROP,
     "--watch|-w --coverage --coverage.enabled --update|-u "
     "--hideSkippedTests --hideSkippedTestFiles --logHeapUsage --includeTaskLocation --trace"},
    {TAKES_NOTHING, FLAG_MEASURE, "--coverage.allowExternal"},
    {TAKES_VALUE, FLAG_MEASURE, "--coverage.provider --coverage.include --coverage.exclude"},
    {TAKES_OPTIONAL, FLAG_DROP, "--coverage.* --silent"},
    {TAKES_NOTHING, FLAG_KEEP, "--onlyFailures|-f"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--changed --bail"},
    {TAKES_VALUE, FLAG_KEEP, "--reporter|--reporters --testNamePattern|-t --shard"},
    {TAKES_VALUE, FLAG_KEEP,
     "--root|-r --include --exclude --project --config-loader --testEnvironment --testTimeout "
     "--hookTimeout --teardownTimeout --retry --maxConcurrency --slowTestThreshold --pool "
     "--pool.* --browser.name --browser.port --browser.providerOptions.* --source.tsconfigPath"},
    {0},
};

const Detection rstest_detection = {
    .packages = (const char *const[]){"@rstest/core", NULL},
    .entry = "bin/rstest.js",
    .commands = (const char *const[]){"rstest", NULL},
    .other_subcommands = (const char *const[]){"run", "watch", NULL},
    .unrelated_commands = (const char *const[]){"init", "list", "merge-reports", NULL},
    .flags = flags,
    .project_flag = "--project",
    .ignores_after_dashes = true,
    .config_names =
        (const char *const[]){"rstest.config.mts", "rstest.config.mjs", "rstest.config.ts",
                              "rstest.config.js", "rstest.config.cjs", "rstest.config.cts", NULL},
    .shims =
        (const Shim[]){
            {"@rstest/core @rstest/adapter-*", "adapters/frameworks/rstest/config.shim.js"}, {0}},
    .config_variables = (const char *const[]){"NODE_ENV", "test", "RSTEST", "true", NULL},
    .read_config = rstest_read_config,
};
