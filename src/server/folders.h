// The workspace folders, each with its index, and the way between real paths and the client's URIs.
#pragma once

#include "discover/live.h"
#include "server/state.h"

typedef struct {
    Arena arena;
    Str path; // real
    // Empty for a loose folder, which only stands in for files outside all workspace folders.
    Str uri;
    StrList uris; // that and any later ones under which the client has added it
    LiveIndex *index;
} ServerFolder;

typedef Array(ServerFolder *) ServerFolderList;

// Links are resolved as far as the path exists.
Str real_path_of(const Server *server, Arena *out, Str path);
// The same; empty if the URI names no local file.
Str real_path_of_uri(const Server *server, Arena *out, Str uri);

// Its scan starts with the next folders_configure.
void folders_add(Server *server, Arena *scratch, Str uri);
// Hands the settings, and the folders inside it, to each index.
void folders_configure(Server *server, Arena *scratch);
// Takes in what runs have found since the folders were scanned.
void folders_follow_observations(const Server *server);
void folders_close(Server *server);
// Drops the loose folders in which no file is open.
void folders_drop_unused(Server *server, Arena *scratch);

// Sorted by path.
ServerFolderList folders_list(const Server *server, Arena *out, bool with_loose);
// The innermost workspace folder around a real path, or NULL.
ServerFolder *folders_around(const Server *server, Str path);
// That, or else the file's loose folder, or NULL.
ServerFolder *folders_known_home(const Server *server, Str path);
// The same, but a loose folder is made if need be.
ServerFolder *folders_home(Server *server, Arena *scratch, Str path);
// A file of the tree as it was last read; NULL if it is not in the tree.
const TestFile *folders_tests(const Server *server, Str path);
// As the tree spells it.
Str folders_uri(const Server *server, Arena *out, Str path);
bool folders_are_settled(const Server *server, Arena *scratch);

void handle_did_change_workspace_folders(Request *request);
