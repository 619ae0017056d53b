// borp finds files by patterns of its own and hands them to node:test, which jtr starts directly.
#pragma once

#include "framework/config.h"

#define BORP "borp"

extern const FlagGroup borp_flags[];

void borp_add_files(ConfigReader *reader, FileSet *set);
