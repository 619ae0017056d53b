#include "framework/api.h"
#include "frameworks/rstest/titles.h"

static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL},
    {"it", ROLE_TEST, MODE_NORMAL},
    {"test", ROLE_TEST, MODE_NORMAL},
    {"rs", ROLE_INERT, MODE_NORMAL},
    {"rstest", ROLE_INERT, MODE_NORMAL},
    {"expect", ROLE_INERT, MODE_NORMAL},
    {"beforeAll", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"afterAll", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {0},
};

static const ApiModifier modifiers[] = {
    {"each", MODIFIER_EACH, MODE_NORMAL},        {"for", MODIFIER_FOR, MODE_NORMAL},
    {"extend", MODIFIER_DERIVE, MODE_NORMAL},    {"fails", MODIFIER_PLAIN, MODE_NORMAL},
    {"concurrent", MODIFIER_PLAIN, MODE_NORMAL}, {"sequential", MODIFIER_PLAIN, MODE_NORMAL},
    {"only", MODIFIER_MODE, MODE_ONLY},          {"skip", MODIFIER_MODE, MODE_SKIP},
    {"todo", MODIFIER_MODE, MODE_TODO},          {"runIf", MODIFIER_MODE_ELSE, MODE_SKIP},
    {"skipIf", MODIFIER_MODE_IF, MODE_SKIP},     {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .module_mockers = (const char *const[]){"mock", "doMock", NULL},
    .has_globals = true,
    .suites_run_later = true,
    .title = rstest_title,
    .row_title = rstest_row_title,
};

extern const Detection rstest_detection;
extern const Runner rstest_runner;
extern const FileLister files_only_lister;

const Framework framework_rstest = {
    .name = "rstest",
    .label = "Rstest",
    .imports = (const char *const[]){"@rstest/core", NULL},
    .api = &api,
    .detection = &rstest_detection,
    .runner = &rstest_runner,
    .lister = &files_only_lister,
    .calls[CALL_MOCKS] = "mock doMock mockRequire doMockRequire importMock requireMock",
    .calls[CALL_HOISTED] = "hoisted unmock unmockRequire",
    .calls[CALL_LOADS] = "importActual requireActual",
    .calls[CALL_READS] = "toMatchFileSnapshot",
    .calls[CALL_PRAGMA] = "@rstest-environment",
    .plain_tools =
        "^(@rstest/[^/]+|@rsbuild/(core|plugin-(react|vue|svelte|solid|preact|sass|less)))(/|$)",
};
