// A Host that remembers what it was asked, to tell later whether a change makes its answers stale.
#pragma once

#include "os/host.h"

typedef struct Recorder Recorder;

Recorder *recorder_new(const Host *below);
void recorder_delete(Recorder *recorder);
const Host *recorder_host(const Recorder *recorder);

bool recorder_was_asked(Recorder *recorder, Str path);
// Whether any of these paths was asked about, or the nearest listed folder above one now has
// other entries.
bool recorder_is_outdated(Recorder *recorder, StrList changed_paths);
// The folders in which a change could matter, as far as earlier calls have not given them. They
// need not exist, and live as long as the recorder.
StrList recorder_take_folders(Recorder *recorder, Arena *out);
