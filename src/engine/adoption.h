// Takes a file's verdicts from the record of a workspace into that of the workspace around it.
#pragma once

#include "engine/verdict_store.h"

// `slot` is one of `inner`. Of two verdicts for one test, that of the later run stands.
void verdicts_adopt(const VerdictStore *outer, const VerdictStore *inner, Str slot);
