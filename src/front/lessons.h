// What earlier runs can tell a decision about affected tests.
#pragma once

#include "impact/impact.h"

// Sets the query's `store` and `failed`. `cwd` is what a relative cache folder starts from.
void lessons_add(Arena *out, ImpactQuery *query, const System *system);
