// The titles that Jest reports, for TestApi.
#pragma once

#include "framework/api.h"

Str jest_title(Eval *eval, Version version, Value argument);
Str jest_row_title(Eval *eval, const RowTitle *row);
