// jtr does not run Cypress. It only knows its specs, which look like those of Mocha and Jest.
#include "base/path.h"
#include "framework/config.h"

static void add_specs(ConfigReader *reader, Value section, const char *const *defaults, Str root) {
    FileSet *set = config_new_set(reader);
    config_add_globs(reader, &set->include,
                     config_strings(reader, section, "specPattern", defaults), root, GLOB_DOT);
    config_add_globs(reader, &set->exclude,
                     config_strings(reader, section, "excludeSpecPattern", NULL), root, GLOB_DOT);
}

static void read_config(ConfigReader *reader) {
    static const char *const own_folder[] = {"cypress/**", NULL};
    static const char *const own_names[] = {"**/*.cy.{js,jsx,ts,tsx}", NULL};
    Str root = reader->config.len ? path_parent(reader->config) : reader->cwd;
    Value config = config_load(reader, reader->config, value_undefined());
    add_specs(reader, config_get(reader, config, "e2e"), own_names, root);
    add_specs(reader, config_get(reader, config, "component"), own_names, root);
    add_specs(reader, value_undefined(), own_folder, root);
}

static const Detection detection = {
    .packages = (const char *const[]){"cypress", NULL},
    .commands = (const char *const[]){"cypress", NULL},
    .subcommand = "run",
    .flags = (const FlagGroup[]){{TAKES_VALUE, FLAG_CONFIG, "--config-file|-C"}, {0}},
    .config_names =
        (const char *const[]){"cypress.config.ts", "cypress.config.js", "cypress.config.mjs",
                              "cypress.config.cjs", "cypress.json", NULL},
    .shims = (const Shim[]){{"cypress @nx/cypress/plugins/cypress-preset",
                             "adapters/frameworks/cypress/config.shim.js"},
                            {0}},
    .read_config = read_config,
};

const Framework framework_cypress = {
    .name = "cypress",
    .label = "Cypress",
    .detection = &detection,
};
