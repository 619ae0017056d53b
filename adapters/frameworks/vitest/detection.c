#include "config.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config|-c"},
    {TAKES_NOTHING, FLAG_DROP,
     "--watch|-w --no-watch --run --ui --open --coverage --coverage.enabled --standalone --color "
     "--no-color --hideSkippedTests --clearScreen --logHeapUsage --includeTaskLocation "
     "--clearCache"},
    {TAKES_NOTHING, FLAG_MEASURE,
     "--coverage.all --coverage.allowExternal --coverage.excludeAfterRemap "
     "--coverage.ignoreEmptyLines --coverage.experimentalAstAwareRemapping "
     "--coverage.autoAttachSubprocess"},
    {TAKES_VALUE, FLAG_MEASURE,
     "--coverage.provider --coverage.include --coverage.exclude --coverage.extension "
     "--coverage.ignoreClassMethods"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--coverage.thresholds.* --changed --update|-u --bail"},
    {TAKES_OPTIONAL, FLAG_DROP,
     "--silent --api* --coverage.* --mergeReports --inspect* --listTags"},
    {TAKES_VALUE, FLAG_KEEP, "--reporter|--reporters --outputFile* --testNamePattern|-t --shard"},
    {TAKES_VALUE, FLAG_KEEP,
     "--root|-r --dir --project|-p --mode --exclude --workspace --environment --pool --maxWorkers "
     "--minWorkers --maxConcurrency --testTimeout --hookTimeout --teardownTimeout --retry "
     "--slowTestThreshold --configLoader --execArgv --sequence.seed --sequence.hooks "
     "--browser.name --typecheck.tsconfig --typecheck.checker --tagsFilter "
     "--attachmentsDir --fsModuleCachePath --vmMemoryLimit --sequence.setupFiles "
     "--browser.provider --browser.trace --browser.traceView.mode --browser.detailsPanelPosition "
     "--retry.* --diff --experimental.vcsProvider --experimental.importDurations.print"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--browser --browser.api* --poolOptions.* --diff.*"},
    {0},
};

static const Wrapper wrappers[] = {
    {"vp", "test", .carrier = "vite-plus",
     .flags = (const FlagGroup[]){{TAKES_VALUE, FLAG_FOLDER, "-C"}, {0}}},
    {0},
};

const Shim vitest_shims[] = {
    {"vitest/config vite vite-plus vite-plus/test/config astro/config @nuxt/test-utils/config "
     "@cloudflare/vitest-pool-workers/config",
     "adapters/frameworks/vitest/config.shim.js"},
    {"@storybook/addon-vitest/vitest-plugin @storybook/experimental-addon-test/vitest-plugin",
     "adapters/frameworks/vitest/storybook.shim.js"},
    {0},
};

const Detection vitest_detection = {
    .packages = (const char *const[]){"vitest", "vite-plus", NULL},
    .entry = "vitest.mjs",
    .commands = (const char *const[]){"vitest", NULL},
    .other_subcommands = (const char *const[]){"run", "watch", "dev", NULL},
    .unrelated_commands =
        (const char *const[]){"bench", "doctor", "init", "list", "related", "typecheck", NULL},
    .flags = flags,
    .project_flag = "--project",
    .ignores_after_dashes = true,
    .wrappers = wrappers,
    .executors = (const NxExecutor[]){{"@nx/vite:test", "configFile", .runs_in_project = true},
                                      {"@nx/vitest:test", "configFile", .runs_in_project = true},
                                      {"@nrwl/vite:test", "config", .runs_in_project = true},
                                      {0}},
    .config_names =
        (const char *const[]){"vitest.config.ts", "vitest.config.mts", "vitest.config.cts",
                              "vitest.config.js", "vitest.config.mjs", "vitest.config.cjs", NULL},
    .shared_config_names =
        (const char *const[]){"vite.config.ts", "vite.config.mts", "vite.config.cts",
                              "vite.config.js", "vite.config.mjs", "vite.config.cjs", NULL},
    .config_search = SEARCH_ANCESTORS,
    .stops_searching_in = 5,
    .shims = vitest_shims,
    .config_variables =
        (const char *const[]){"NODE_ENV", "test", "VITEST", "true", "TEST", "true", NULL},
    .read_config = vitest_read_config,
};
