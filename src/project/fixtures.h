// Tells the projects that are only data for tests, which may well fail on purpose.
#pragma once

#include "project/setup.h"

// Whether the folder holds a project that the test script around it ignores, that no workspace or
// script reaches, and that the user has not named. It takes the workspace's lock itself.
bool folder_is_fixture(Workspace *workspace, const Folder *parent, Str path);
// The nearest such folder that is the folder at `path` or holds it; empty for none.
Str fixture_around(Workspace *workspace, Str path);
// Whether a workspace names the folder, or an outer script or config starts a framework in it. It
// takes the workspace's lock itself.
bool folder_is_member(Workspace *workspace, const Folder *folder);
// The patterns by which a package names the members of its workspace, in the scratch arena. The
// caller holds the workspace's lock.
StrList folder_member_globs(Workspace *workspace, const Folder *root);
// Whether those of a package around it name it. The caller holds the workspace's lock.
bool package_is_in_workspace(Workspace *workspace, const Folder *package);
// Whether it lies in a folder with a name such as `examples`.
bool package_is_example(const Workspace *workspace, const Folder *package);
// The package around `package` whose "test" script starts frameworks of its own, if neither that
// nor a workspace reaches `package`; empty for none. The caller holds the workspace's lock.
Str package_passed_over_by(Workspace *workspace, const Folder *package);
