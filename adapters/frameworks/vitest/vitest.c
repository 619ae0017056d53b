#include "framework/api.h"
#include "frameworks/vitest/titles.h"

static const ApiFunction functions[] = {
    {"describe", ROLE_SUITE, MODE_NORMAL},  {"suite", ROLE_SUITE, MODE_NORMAL},
    {"it", ROLE_TEST, MODE_NORMAL},         {"test", ROLE_TEST, MODE_NORMAL},
    {"beforeAll", ROLE_INERT, MODE_NORMAL}, {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"afterAll", ROLE_INERT, MODE_NORMAL},  {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"aroundAll", ROLE_INERT, MODE_NORMAL}, {"aroundEach", ROLE_INERT, MODE_NORMAL},
    {"expect", ROLE_INERT, MODE_NORMAL},    {"vi", ROLE_INERT, MODE_NORMAL},
    {"vitest", ROLE_INERT, MODE_NORMAL},    {0},
};

static const ApiModifier modifiers[] = {
    {"skip", MODIFIER_MODE, MODE_SKIP},          {"only", MODIFIER_MODE, MODE_ONLY},
    {"todo", MODIFIER_MODE, MODE_TODO},          {"skipIf", MODIFIER_MODE_IF, MODE_SKIP},
    {"runIf", MODIFIER_MODE_ELSE, MODE_SKIP},    {"concurrent", MODIFIER_PLAIN, MODE_NORMAL},
    {"sequential", MODIFIER_PLAIN, MODE_NORMAL}, {"shuffle", MODIFIER_PLAIN, MODE_NORMAL},
    {"fails", MODIFIER_PLAIN, MODE_NORMAL},      {"each", MODIFIER_EACH, MODE_NORMAL},
    {"for", MODIFIER_FOR, MODE_NORMAL},          {"extend", MODIFIER_DERIVE, MODE_NORMAL},
    {"override", MODIFIER_DERIVE, MODE_NORMAL},  {0},
};

const TestApi vitest_api = {
    .functions = functions,
    .modifiers = modifiers,
    .module_mockers = (const char *const[]){"mock", "doMock", NULL},
    .has_globals = true,
    .title = vitest_title,
    .row_title = vitest_row_title,
    .has_members = true,
    .suites_run_later = true,
    .takes_options = true,
    .tag_option = "tags",
    .tag_pragma = "@module-tag ",
    .mode_without_body = MODE_TODO,
};

extern const Runner vitest_runner;
extern const FileLister files_only_lister;

extern const Detection vitest_detection;

const Framework framework_vitest = {
    .name = "vitest",
    .label = "Vitest",
    .imports = (const char *const[]){"vitest", "vite-plus/test", NULL},
    .api = &vitest_api,
    .detection = &vitest_detection,
    .runner = &vitest_runner,
    .lister = &files_only_lister,
    .calls[CALL_MOCKS] = "mock doMock importMock",
    .calls[CALL_HOISTED] = "hoisted unmock",
    .calls[CALL_LOADS] = "importActual",
    .calls[CALL_READS] = "toMatchFileSnapshot",
    .calls[CALL_PRAGMA] = "@vitest-environment",
    .plain_tools =
        "^(vite(st|-plus|-tsconfig-paths)?|@vitest/[^/]+|@vitejs/"
        "plugin-(react(-swc|-oxc)?|vue2?(-jsx)?)|"
        "@sveltejs/(kit|vite-plugin-svelte|adapter-[^/]+)|@testing-library/svelte|@preact/"
        "preset-vite|"
        "vite-plugin-(solid|dts|svgr|vue-devtools)|unplugin-(swc|auto-import|vue-components)|"
        "@rollup/plugin-(alias|replace)|@tailwindcss/vite|@nuxt/test-utils|@nx/vite|"
        "@storybook/[^/]+)(/|$)",
};
