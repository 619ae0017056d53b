// Keeps a report from replacing a file that is no such report. An option whose file name was
// forgotten takes the target after it for that name.
#pragma once

#include "cli/options.h"

Error report_files_check(const Cli *cli, const Options *options);
