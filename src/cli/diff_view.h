// An expected and an actual value as a diff, of bounded size whatever the values.
#pragma once

#include "base/page.h"

void diff_view_add(Page *page, Arena *scratch, Str expected, Str actual, size_t indent);
