// Maps from specifiers to paths: `exports`, `imports`, tsconfig's `paths` and import maps.
#pragma once

#include "base/json.h"

// The member whose key fits best, or NULL. `star` gets what its `*` stood for, and `rest` what
// follows a key that ends with a slash. With no `rest`, such keys fit only themselves.
const Json *specifier_map_find(const Json *map, Str name, Str *star, Str *rest);
