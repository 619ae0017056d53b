// What --help and --version print.
#pragma once

#include "base/page.h"

extern const char help_overview[];
extern const char help_debug[];
extern const char help_explain[];
extern const char help_list[];
extern const char help_run[];
extern const char help_report[];
extern const char help_diagnose[];
extern const char help_mcp[];
extern const char help_serve[];
extern const char help_completions[];
extern const char help_watch[];
extern const char help_version[];

void help_add(Page *page, const char *text);
