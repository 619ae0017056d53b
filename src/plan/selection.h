// Which tests were asked for: folders, files, lines, ids and a name pattern, applied to test trees.
#pragma once

#include "base/map.h"
#include "base/regex.h"
#include "framework/name_filter.h"
#include "tree/id.h"

// A folder, a file, a line of a file, or one id. The picks of a selection add up.
typedef struct {
    Str path;        // real and absolute; scan it before selection_new
    uint32_t line;   // 0 for all of it
    Str id;          // set by pick_from_id
    Str label;       // how the user wrote it, for errors; the path when empty
    bool is_matched; // the user gave only a part of the path, which does not allow its steps
} Pick;

typedef Array(Pick) PickList;

// False if the text is not an id. `root` is the workspace's.
bool pick_from_id(Arena *out, Str root, Str id, Pick *pick);
bool picks_have_ids(PickList picks);
// Whether a pick is the path, or a folder around it.
bool picks_cover(PickList picks, Str path);
Error no_test_at_line(Arena *out, Pick pick);

// A picked test or suite, with all that is inside it.
typedef struct {
    TitlePath titles;
    const TestNode *node; // NULL for an id that is not in the tree
    Str id;
    TestKind kind;
    bool has_wildcard;
    bool is_by_line;  // so it stands for every turn of a loop, where an id means the first
    bool has_twin;    // titles alone would pick other nodes too
    bool may_be_gone; // only an earlier run had it, so this one need not
    // Its place among the twins that a run declares; -1 when that is not sure, or not needed.
    int64_t twin;
} Branch;

typedef struct {
    const TestFile *file;
    Str id_path;            // the file as ids name it
    Array(Branch) branches; // none when the whole file is picked
    Map picked;             // the ids of the branches
    // Lines that declare picked nodes and no others. What a run declares there is picked whatever
    // its title, in case the tree has the title wrong.
    Array(uint32_t) lines;
    bool is_named;    // by the user, so it is an error if the framework leaves it out
    bool is_matched;  // it is named only by a part of its path
    bool names_tests; // the user picked its tests by line or id
    bool is_searched; // it runs only if its framework's own search finds it
    bool is_repeat;   // the script starts the framework again, and runs the file again
    Str doubt;        // for a named file that is not known to be a test: why not
} FileSelection;

typedef Array(const FileSelection *) FileSelectionList;

typedef struct FileSearch FileSearch; // plan/file_search.h

typedef struct {
    FileSelectionList files; // in the order of the scan
    Str name_pattern;        // narrows every pick; empty for none
    Str name_flags;
    const Regex *name_regex;
    bool ids_may_be_gone;     // an id that the run does not find is then no error
    const FileSearch *search; // NULL unless frameworks may add files
    bool knows_name; // the name pattern fits a listed test, here or in the run around this one
} Selection;

typedef struct {
    Str root; // the workspace's
    TestFileList files;
    PickList picks; // with none, every file is picked
    // A JavaScript regex, searched for in a test's titles joined by " " and joined by " > ".
    // Case matters, unless it is written as /pattern/i.
    Str name_pattern;
    bool knows_name; // see Selection.knows_name
} SelectionRequest;

typedef struct {
    Selection selection;
    // ERROR_ABSENT for each pick that names no test; the selection holds the other picks.
    // ERROR_USAGE for a bad pattern. Never empty when the selection has no files.
    ErrorList errors;
} SelectionResult;

// The result borrows the files.
SelectionResult selection_new(Arena *out, SelectionRequest request);

// The same picks, for another project's run of the file.
const FileSelection *file_selection_for(Arena *out, const FileSelection *file,
                                        const Project *project, bool is_repeat);

// Leaves out the files whose paths are not in the map.
void selection_keep_files(Selection *selection, const Map *paths);

// How many results to expect. A run can find more, and a dynamic test counts as one.
size_t selection_count(const Selection *selection);

// Whether the name pattern, if there is one, fits these titles.
bool selection_name_fits(const Selection *selection, Arena *scratch, StrList titles);
// The same for a node, which also fits when it is a subtest of a test that does.
bool selection_name_fits_node(const Selection *selection, Arena *scratch, const TestNode *node);
// Whether the node is picked, or inside one that is. The name pattern plays no part.
bool selection_covers(const FileSelection *file, const TestNode *node);
