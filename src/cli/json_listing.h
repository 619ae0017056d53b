// Prints the lines of `jtr list --json`.
#pragma once

#include "cli/cli.h"
#include "tree/tree.h"

void json_print_files(Cli *cli, TestFileList files);
