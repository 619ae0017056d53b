#include "framework/api.h"

// The members of `Deno`, and the exports of @std/testing/bdd.
static const ApiFunction functions[] = {
    {"test", ROLE_TEST, MODE_NORMAL},
    {"it", ROLE_TEST, MODE_NORMAL},
    {"describe", ROLE_SUITE, MODE_NORMAL},
    {"sanitizer", ROLE_INERT, MODE_NORMAL},
    {"beforeAll", ROLE_INERT, MODE_NORMAL},
    {"afterAll", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},
    {"before", ROLE_INERT, MODE_NORMAL},
    {"after", ROLE_INERT, MODE_NORMAL},
    {0},
};

static const ApiModifier modifiers[] = {
    {"ignore", MODIFIER_MODE, MODE_SKIP},
    {"skip", MODIFIER_MODE, MODE_SKIP},
    {"only", MODIFIER_MODE, MODE_ONLY},
    {0},
};

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .has_members = true,
    .takes_options = true,
    .title_is_optional = true,
    .skip_option = "ignore",
    .subtest_method = "step",
    .untitled = "",
};

extern const Detection deno_detection;
extern const Runner deno_runner;
extern const FileLister deno_lister;

const Framework framework_deno = {
    .name = "deno",
    .label = "Deno",
    .imports = (const char *const[]){"@std/testing/bdd", "jsr:@std/testing*/bdd",
                                     "*/testing/bdd.ts", NULL},
    .marker_global = "Deno",
    .api = &api,
    .detection = &deno_detection,
    .runner = &deno_runner,
    .lister = &deno_lister,
    .calls[CALL_READS] =
        ("readTextFile readTextFileSync readDir readDirSync Deno.open Deno.openSync "
         "Deno.stat Deno.statSync Deno.lstat Deno.lstatSync Deno.realPath Deno.realPathSync "
         "Deno.readLink Deno.readLinkSync Deno.copyFile Deno.copyFileSync Deno.openKv Deno.dlopen"),
    .calls[CALL_SPAWNS] =
        "Deno.Command Deno.spawn Deno.spawnAndWait Deno.spawnAndWaitSync Deno.run",
};
