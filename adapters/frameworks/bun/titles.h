// The titles that Bun reports, for TestApi.
#pragma once

#include "framework/api.h"

Str bun_title(Eval *eval, Version version, Value argument);
Str bun_row_title(Eval *eval, const RowTitle *row);
