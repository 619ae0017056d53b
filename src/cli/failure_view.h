// One failure in full: its message, a diff, the code where it happened, and the way there.
#pragma once

#include "base/page.h"
#include "os/host.h"
#include "run/event.h"

enum { FAILURE_INDENT = 2 };

// Every part is followed by an empty line.
void failure_view_add(Page *page, Arena *scratch, const Host *host, const Failure *failure);
void attachments_view_add(Page *page, Arena *scratch, const Host *host,
                          TestAttachmentList attachments, size_t indent);
// code_frame.c: a few lines of source around a place, with a caret under it. The column counts
// UTF-16 units; with 0 there is no caret. A line past the end adds nothing.
void code_frame_add(Page *page, Arena *scratch, Str source, Location where, size_t indent);
// diff_view.c: an expected and an actual value as a diff, of bounded size whatever the values.
void diff_view_add(Page *page, Arena *scratch, Str expected, Str actual, size_t indent);
