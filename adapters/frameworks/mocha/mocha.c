#include "framework/api.h"

// The bdd, tdd and qunit interfaces together: no name means different things in two of them.
static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL},
    {"context", ROLE_SUITE, MODE_NORMAL},
    {"suite", ROLE_SUITE, MODE_NORMAL},
    {"xdescribe", ROLE_SUITE, MODE_SKIP},
    {"xcontext", ROLE_SUITE, MODE_SKIP},
    {"it", ROLE_TEST, MODE_NORMAL},
    {"specify", ROLE_TEST, MODE_NORMAL},
    {"test", ROLE_TEST, MODE_NORMAL},
    {"xit", ROLE_TEST, MODE_SKIP},
    {"xspecify", ROLE_TEST, MODE_SKIP},
    {"before", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"after", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"suiteSetup", ROLE_INERT, MODE_NORMAL},
    {"setup", ROLE_INERT, MODE_NORMAL},
    {"suiteTeardown", ROLE_INERT, MODE_NORMAL},
    {"teardown", ROLE_INERT, MODE_NORMAL},
    {0},
};

static const ApiModifier modifiers[] = {
    {"skip", MODIFIER_MODE, MODE_SKIP},
    {"only", MODIFIER_MODE, MODE_ONLY},
    {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .has_globals = true,
    .allows_empty_files = true,
    .suites_may_be_flat = true,
    .mode_without_body = MODE_SKIP,
    .exported_hooks = (const char *const[]){"before", "beforeEach", "after", "afterEach", NULL},
};

extern const Detection mocha_detection;
extern const Runner mocha_runner;
extern const FileLister mocha_lister;

const Framework framework_mocha = {
    .name = "mocha",
    .label = "Mocha",
    .imports = (const char *const[]){"mocha", NULL},
    .api = &api,
    .detection = &mocha_detection,
    .runner = &mocha_runner,
    .lister = &mocha_lister,
    .plain_tools = "^(mocha|ts-mocha)(/|$)",
};
