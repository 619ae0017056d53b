// Runners that jtr knows only by their imports, so that no other framework takes their files.
#include "framework/framework.h"

const Framework framework_unsupported = {
    .name = "unsupported",
    .label = "another runner",
    .imports =
        (const char *const[]){"tape", "tape-*", "blue-tape", "tap", "uvu", "qunit", "zora",
                              "@japa/runner", "@hapi/lab", "ospec", "testcafe", "brittle", NULL},
};
