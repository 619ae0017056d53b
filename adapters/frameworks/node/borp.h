// borp finds files by patterns of its own and hands them to node:test.
#pragma once

#include "framework/command.h"
#include "framework/config.h"

#define BORP "borp"

extern const FlagGroup borp_flags[];

bool borp_starts(const Launch *launch);
// `starter` is a program that starts borp's entry; it may be empty.
Command borp_command(Arena *out, const Launch *launch, StrList arguments, Str starter);
void borp_add_files(ConfigReader *reader, FileSet *set);
