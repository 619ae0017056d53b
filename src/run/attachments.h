// Turns the attachments of a result's frame into ones that outlast its process.
#pragma once

#include "base/json.h"
#include "os/system.h"
#include "run/event.h"

// `cwd` is the process's folder. `list` may be NULL.
TestAttachmentList attachments_from_json(Arena *out, const Json *list, const System *system,
                                         Str cwd);
TestAttachmentList attachments_copy(Arena *out, TestAttachmentList attachments);
