#include "framework/api.h"
#include "frameworks/jest/titles.h"

static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL},
    {"fdescribe", ROLE_SUITE, MODE_ONLY},
    {"xdescribe", ROLE_SUITE, MODE_SKIP},
    {"it", ROLE_TEST, MODE_NORMAL},
    {"test", ROLE_TEST, MODE_NORMAL},
    {"fit", ROLE_TEST, MODE_ONLY},
    {"xit", ROLE_TEST, MODE_SKIP},
    {"xtest", ROLE_TEST, MODE_SKIP},
    {"beforeAll", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"afterAll", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"expect", ROLE_INERT, MODE_NORMAL},
    {"jest", ROLE_INERT, MODE_NORMAL},
    {0},
};

static const ApiModifier modifiers[] = {
    {"skip", MODIFIER_MODE, MODE_SKIP},
    {"only", MODIFIER_MODE, MODE_ONLY},
    {"todo", MODIFIER_MODE, MODE_TODO},
    {"concurrent", MODIFIER_PLAIN, MODE_NORMAL},
    {"failing", MODIFIER_PLAIN, MODE_NORMAL},
    {"each", MODIFIER_EACH, MODE_NORMAL},
    {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .module_mockers = (const char *const[]){"mock", "doMock", "unstable_mockModule", NULL},
    .has_globals = true,
    .title = jest_title,
    .row_title = jest_row_title,
};

extern const Runner jest_runner;
extern const FileLister jest_lister;

extern const Detection jest_detection;

const Framework framework_jest = {
    .name = "jest",
    .label = "Jest",
    .imports = (const char *const[]){"@jest/globals", NULL},
    .api = &api,
    .detection = &jest_detection,
    .runner = &jest_runner,
    .lister = &jest_lister,
    .calls[CALL_MOCKS] =
        "mock doMock mockModule unstable_mockModule requireMock createMockFromModule",
    .calls[CALL_HOISTED] = "unmock deepUnmock enableAutomock disableAutomock",
    .calls[CALL_LOADS] = "requireActual",
    .calls[CALL_PRAGMA] = "@jest-environment",
    .plain_tools =
        "^(jest(-(config|circus|jasmine2|runner|expo|preset-angular|environment-(node|jsdom)))?|"
        "(ts|babel|esbuild|vue)-jest|@(swc|nx|nrwl)/jest|@vue/vue[23]-jest|@happy-dom/"
        "jest-environment|"
        "svelte-jester|next/(jest(\\.js)?|babel)|react-native)(/|$)",
};
