// A Host in which an editor's buffers stand in for their files.
#pragma once

#include "os/host.h"

typedef struct Overlay Overlay;

Overlay *overlay_new(const Host *below);
void overlay_delete(Overlay *overlay);
const Host *overlay_host(const Overlay *overlay);
// `path` is real. The text is copied; one with a NULL `ptr` uncovers the file again.
void overlay_set(Overlay *overlay, Str path, Str text);
