// The titles that Vitest reports, for TestApi.
#pragma once

#include "framework/api.h"

Str vitest_title(Eval *eval, Version version, Value argument);
Str vitest_row_title(Eval *eval, const RowTitle *row);
