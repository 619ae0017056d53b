#include "framework/framework.h"

extern const Framework framework_jest, framework_vitest, framework_node;

const Framework *const frameworks[] = {
    &framework_jest,
    &framework_vitest,
    &framework_node,
    NULL,
};
