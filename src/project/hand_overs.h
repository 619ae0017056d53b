// Tells which packages a "test" script reaches when it hands over, as in `npm test -w web`.
#pragma once

#include "project/folder.h"

// The package around `package` whose "test" hands over only to others; empty for none. A filter
// that jtr cannot decide reaches every package. The caller holds the workspace's lock.
Str package_filtered_out_by(Workspace *workspace, const Folder *package);
// Adds the scripts that those around the package run in it, as `pnpm -r test:unit` does.
void hand_overs_add_scripts(Workspace *workspace, const Folder *package, StrList *names);
// Whether the script of the package is among those.
bool hand_overs_run(Workspace *workspace, const Folder *package, Str script);
