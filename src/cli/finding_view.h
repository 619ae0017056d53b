// What `jtr diagnose` has found out, as text or as a line of JSON.
#pragma once

#include "cli/options.h"
#include "engine/diagnosis.h"

// Returns the command's exit code.
ExitCode finding_show(Cli *cli, const Options *options, const Finding *finding);
