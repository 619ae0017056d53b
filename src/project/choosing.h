// Narrows a workspace to one script, or to some frameworks or projects, as the settings of
// workspace_override ask.
#pragma once

#include "project/setup.h"

// These need no lock, but for the first and the last.

// The scripts that stand for `npm test` in the folder, if it has them.
StrList choosing_main_scripts(Workspace *workspace, const Folder *folder);
// Whether the chosen script may start it.
bool choosing_admits(const Workspace *workspace, const Setup *setup);
// Whether the framework and the package are among those chosen.
bool choosing_keeps(const Workspace *workspace, const Framework *framework, const Folder *folder);
// Both of these, and whether its config can have the chosen projects.
bool choosing_has(const Workspace *workspace, const Setup *setup);
// Whether the framework is given the chosen projects, as its package is not one of them.
bool choosing_passes_projects(const Workspace *workspace, const Framework *framework,
                              const Folder *folder);
// Puts those projects in place of the start's own.
void choosing_amend(Workspace *workspace, const Folder *folder, Start *start);
