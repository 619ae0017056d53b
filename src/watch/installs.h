// Notices that packages were installed, without watching inside any of them.
#pragma once

#include "os/host.h"

// The node_modules folder, if the path is that folder, a package in it, or a file that package
// managers write when they finish. Otherwise it is empty.
Str install_folder_of(Str path);
// A digest that differs after an install. It adds the folder and its scopes to `folders`.
uint64_t install_digest(Arena *out, const Host *host, Str folder, StrList *folders);
