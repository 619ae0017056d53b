#include "config.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config|-c"},
    {TAKES_NOTHING, FLAG_DROP, "--ui --headed --list --quiet"},
    {TAKES_OPTIONAL, FLAG_DROP, "--debug"},
    {TAKES_VALUE, FLAG_DROP, "--ui-host --ui-port"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--only-changed --update-snapshots|-u"},
    {TAKES_VALUE, FLAG_KEEP,
     "--reporter --add-reporter --grep|-g --grep-invert|-G --shard --max-failures --test-list "
     "--test-list-invert --last-failed-file --repeat-each"},
    {TAKES_VALUE, FLAG_KEEP,
     "--browser --global-timeout --workers|-j --output --retries --timeout --trace --tsconfig "
     "--update-source-method --run-agents"},
    {TAKES_OPTIONAL, FLAG_KEEP, "--shuffle"},
    {TAKES_LIST, FLAG_KEEP, "--project"},
    {0},
};

static const Shim shims[] = {
    {"@playwright/test playwright/test @playwright/experimental-ct-* @nx/playwright/preset",
     "adapters/frameworks/playwright/config.shim.js"},
    {0},
};

const Detection playwright_detection = {
    .packages = (const char *const[]){"@playwright/test", NULL},
    .other_package = "playwright",
    .entry = "cli.js",
    .commands = (const char *const[]){"playwright", NULL},
    .subcommand = "test",
    .flags = flags,
    .project_flag = "--project",
    .executors =
        (const NxExecutor[]){{"@nx/playwright:playwright", "config", .runs_in_project = false},
                             {0}},
    .config_names = (const char *const[]){"playwright.config.ts", "playwright.config.js",
                                          "playwright.config.mts", "playwright.config.mjs",
                                          "playwright.config.cts", "playwright.config.cjs", NULL},
    .shims = shims,
    .read_config = playwright_read_config,
};
