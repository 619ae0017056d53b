#include "framework/framework.h"

extern const Framework framework_jest, framework_vitest, framework_angular, framework_node,
    framework_bun, framework_deno, framework_playwright, framework_rstest, framework_mocha,
    framework_jasmine, framework_ava, framework_cypress, framework_unsupported;

const Framework *const frameworks[] = {
    &framework_jest,        &framework_vitest,
    &framework_angular,     &framework_node,
    &framework_bun,         &framework_deno,
    &framework_playwright,  &framework_rstest,
    &framework_mocha,       &framework_jasmine,
    &framework_ava,         &framework_cypress,
    &framework_unsupported, NULL,
};
