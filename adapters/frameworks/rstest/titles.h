// The titles that Rstest reports, for TestApi.
#pragma once

#include "framework/api.h"

Str rstest_title(Eval *eval, Version version, Value argument);
Str rstest_row_title(Eval *eval, const RowTitle *row);
