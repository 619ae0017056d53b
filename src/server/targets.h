// Reads the Targets of a client's Selection.
#pragma once

#include "server/planning.h"

// Shares them out among the workspace folders, as the planning's parts.
void targets_read(Planning *planning, Request *request, const Json *selection);
// A valid Selection as JSON, with ids in place of lines, so that it outlasts edits.
Str selection_with_ids(Request *request, const Json *selection);
