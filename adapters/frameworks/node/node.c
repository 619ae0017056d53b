#include "framework/api.h"

static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL}, {"suite", ROLE_SUITE, MODE_NORMAL},
    {"it", ROLE_TEST, MODE_NORMAL},        {"test", ROLE_TEST, MODE_NORMAL},
    {"before", ROLE_INERT, MODE_NORMAL},   {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"after", ROLE_INERT, MODE_NORMAL},    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"mock", ROLE_INERT, MODE_NORMAL},     {0},
};

static const ApiModifier modifiers[] = {
    {"skip", MODIFIER_MODE, MODE_SKIP},
    {"only", MODIFIER_MODE, MODE_ONLY},
    {"todo", MODIFIER_MODE, MODE_TODO},
    {"expectFailure", MODIFIER_PLAIN, MODE_NORMAL},
    {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .module_mockers = (const char *const[]){"module", NULL},
    .module_is_test = true,
    .has_members = true,
    .takes_options = true,
    .title_is_optional = true,
    .skipped_suites_are_empty = true,
    .subtest_method = "test",
    .tests_nest = true,
    .untitled = "<anonymous>",
};

extern const Runner node_runner;
extern const FileLister node_lister;

extern const Detection node_detection;

const Framework framework_node = {
    .name = "node",
    .label = "node:test",
    .imports = (const char *const[]){"node:test", NULL},
    .api = &api,
    .detection = &node_detection,
    .runner = &node_runner,
    .lister = &node_lister,
    .calls[CALL_MOCKS] = "module",
    .calls[CALL_READS] = "fileSnapshot",
};
