// Coverage as the JSON that the front ends share. Both functions write into an open object.
#pragma once

#include "coverage/model.h"
#include "wire/events.h"

// The members `lines`, `branches` and `functions`.
void coverage_json_totals(JsonWriter *json, CoverageTotals totals);
// The members of the `coverage` event.
void wire_coverage_members(const Wire *wire, Coverage coverage, bool with_uncovered_lines);
