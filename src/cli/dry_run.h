// `--dry-run`: a plan as lines for a shell, or as JSON.
#pragma once

#include "cli/cli.h"
#include "framework/command.h"

// The values of secret variables are left out, and a note names them.
void dry_run_print(Cli *cli, const Command *command, bool as_json);
