#include "framework/api.h"
#include "frameworks/bun/titles.h"

static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL},   {"xdescribe", ROLE_SUITE, MODE_SKIP},
    {"test", ROLE_TEST, MODE_NORMAL},        {"xtest", ROLE_TEST, MODE_SKIP},
    {"it", ROLE_TEST, MODE_NORMAL},          {"xit", ROLE_TEST, MODE_SKIP},
    {"beforeAll", ROLE_INERT, MODE_NORMAL},  {"afterAll", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL}, {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"mock", ROLE_INERT, MODE_NORMAL},       {"spyOn", ROLE_INERT, MODE_NORMAL},
    {"jest", ROLE_INERT, MODE_NORMAL},       {"vi", ROLE_INERT, MODE_NORMAL},
    {"expect", ROLE_INERT, MODE_NORMAL},     {0},
};

static const ApiModifier modifiers[] = {
    {"skip", MODIFIER_MODE, MODE_SKIP},
    {"skipIf", MODIFIER_MODE_IF, MODE_SKIP},
    {"if", MODIFIER_MODE_ELSE, MODE_SKIP},
    {"todo", MODIFIER_MODE, MODE_TODO},
    {"todoIf", MODIFIER_MODE_IF, MODE_TODO},
    {"only", MODIFIER_MODE, MODE_ONLY},
    {"each", MODIFIER_EACH, MODE_NORMAL},
    {"failing", MODIFIER_PLAIN, MODE_NORMAL},
    {"failingIf", MODIFIER_DERIVE, MODE_NORMAL},
    {"concurrent", MODIFIER_PLAIN, MODE_NORMAL},
    {"concurrentIf", MODIFIER_DERIVE, MODE_NORMAL},
    {"serial", MODIFIER_PLAIN, MODE_NORMAL},
    {"serialIf", MODIFIER_DERIVE, MODE_NORMAL},
    {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .module_mockers = (const char *const[]){"module", "mock", NULL},
    .has_globals = true,
    .suites_run_later = true,
    .title = bun_title,
    .row_title = bun_row_title,
};

extern const Detection bun_detection;
extern const Runner bun_runner;
extern const FileLister bun_lister;

const Framework framework_bun = {
    .name = "bun",
    .label = "Bun",
    .imports = (const char *const[]){"bun:test", NULL},
    .aliases = (const char *const[]){"@jest/globals", "vitest", NULL},
    .api = &api,
    .detection = &bun_detection,
    .runner = &bun_runner,
    .lister = &bun_lister,
    .calls[CALL_MOCKS] = "module",
    .calls[CALL_READS] = "Bun.file Bun.Glob Bun.build Bun.mmap Bun.plugin Bun.FileSystemRouter",
    .calls[CALL_FILE_MODULE] = "bun bun:sqlite bun:ffi",
    .calls[CALL_SPAWNS] = "Bun.spawn Bun.spawnSync",
};
