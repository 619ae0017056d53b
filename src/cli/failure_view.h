// One failure in full: its message, a diff, the code where it happened, and the way there.
#pragma once

#include "base/page.h"
#include "os/host.h"
#include "run/event.h"

enum { FAILURE_INDENT = 2 };

// Every part is followed by an empty line.
void failure_view_add(Page *page, Arena *scratch, const Host *host, const Failure *failure);
