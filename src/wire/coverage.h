// Coverage as the JSON that the front ends share.
#pragma once

#include "base/json.h"
#include "coverage/model.h"

// The members `lines`, `branches` and `functions`, into an open object.
void coverage_json_totals(JsonWriter *json, CoverageTotals totals);
