#include "framework/api.h"

static const ApiFunction functions[] = {
    {"test", ROLE_TEST, MODE_NORMAL},
    {"describe", ROLE_SUITE, MODE_NORMAL},
    {"mergeTests", ROLE_TEST_MAKER, MODE_NORMAL},
    {"beforeAll", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"afterAll", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"configure", ROLE_INERT, MODE_NORMAL},
    {"use", ROLE_INERT, MODE_NORMAL},
    {"slow", ROLE_INERT, MODE_NORMAL},
    {"setTimeout", ROLE_INERT, MODE_NORMAL},
    {"step", ROLE_INERT, MODE_NORMAL},
    {"expect", ROLE_INERT, MODE_NORMAL},
    {0},
};

static const ApiModifier modifiers[] = {
    {"skip", MODIFIER_MODE, MODE_SKIP},       {"fixme", MODIFIER_MODE, MODE_SKIP},
    {"only", MODIFIER_MODE, MODE_ONLY},       {"fail", MODIFIER_PLAIN, MODE_NORMAL},
    {"serial", MODIFIER_PLAIN, MODE_NORMAL},  {"parallel", MODIFIER_PLAIN, MODE_NORMAL},
    {"extend", MODIFIER_DERIVE, MODE_NORMAL}, {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .tag_option = "tag",
    .module_is_test = true,
    .has_members = true,
    .needs_body = true,
    .suites_may_be_untitled = true,
};

extern const Detection playwright_detection;
extern const Runner playwright_runner;
extern const FileLister playwright_lister;

const Framework framework_playwright = {
    .name = "playwright",
    .label = "Playwright",
    .imports = (const char *const[]){"@playwright/test", "playwright/test",
                                     "@playwright/experimental-ct-react",
                                     "@playwright/experimental-ct-vue",
                                     "@playwright/experimental-ct-svelte", NULL},
    .api = &api,
    .detection = &playwright_detection,
    .runner = &playwright_runner,
    .lister = &playwright_lister,
    .calls[CALL_READS] =
        "setInputFiles setFiles routeFromHAR addScriptTag addStyleTag electron.launch",
    .plain_tools = "^(playwright(-core)?|@playwright/[^/]+|@nx/(playwright|devkit))(/|$)",
};
