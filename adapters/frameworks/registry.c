#include "framework/framework.h"

extern const Framework framework_jest, framework_vitest, framework_node, framework_bun,
    framework_deno;

const Framework *const frameworks[] = {
    &framework_jest, &framework_vitest, &framework_node, &framework_bun, &framework_deno, NULL,
};
