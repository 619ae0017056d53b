// Angular's unit-test builder compiles the tests, and then runs them with Vitest.
#include "framework/framework.h"

extern const Framework framework_vitest;
extern const TestApi vitest_api;
extern const Detection angular_detection;
extern const Runner angular_runner;
extern const FileLister angular_lister;

const Framework framework_angular = {
    .name = "angular",
    .label = "Angular",
    .aliases = (const char *const[]){"vitest", NULL},
    .base = &framework_vitest,
    .api = &vitest_api,
    .detection = &angular_detection,
    .runner = &angular_runner,
    .lister = &angular_lister,
    .calls[CALL_RESOURCE] = "templateUrl styleUrl styleUrls",
};
