#include "framework/api.h"

static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL},
    {"fdescribe", ROLE_SUITE, MODE_ONLY},
    {"xdescribe", ROLE_SUITE, MODE_SKIP},
    {"it", ROLE_TEST, MODE_NORMAL},
    {"fit", ROLE_TEST, MODE_ONLY},
    {"xit", ROLE_TEST, MODE_SKIP},
    {"beforeAll", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"afterAll", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"expect", ROLE_INERT, MODE_NORMAL},
    {"jasmine", ROLE_INERT, MODE_NORMAL},
    {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = (const ApiModifier[]){{0}},
    .has_globals = true,
    .allows_empty_files = true,
    .mode_without_body = MODE_SKIP,
};

extern const Detection jasmine_detection;
extern const Runner jasmine_runner;
extern const FileLister jasmine_lister;

// An import of `jasmine` is no sign of a spec: a program that starts Jasmine has one too.
const Framework framework_jasmine = {
    .name = "jasmine",
    .label = "Jasmine",
    .aliases = (const char *const[]){"jasmine-core", NULL},
    .api = &api,
    .detection = &jasmine_detection,
    .runner = &jasmine_runner,
    .lister = &jasmine_lister,
};
