// Which tests were asked for: folders, files, lines, ids and a name pattern, applied to test trees.
#pragma once

#include "base/regex.h"
#include "discover/id.h"

// A folder, a file, a line of a file, or one id. The picks of a selection add up.
typedef struct {
    Str path;      // real and absolute; scan it before selection_new
    uint32_t line; // 0 for all of it
    Str id;        // set by pick_from_id
    Str label;     // how the user wrote it, for errors; the path when empty
} Pick;

typedef Array(Pick) PickList;

// False if the text is not an id. `root` is the workspace's.
bool pick_from_id(Arena *out, Str root, Str id, Pick *pick);

// One title on the way to a picked test: known pieces, with any text between two of them.
typedef struct {
    StrList pieces;
} TitlePattern;

// A picked test or suite, with all that is inside it.
typedef struct {
    Array(TitlePattern) titles; // from the outermost suite down
    const TestNode *node;       // NULL for an id that only a run has seen
    TestKind kind;
    uint32_t twin;
    bool has_wildcard;
} Branch;

typedef struct {
    const TestFile *file;
    Str id_path;            // the file as ids name it
    Array(Branch) branches; // none when the whole file is picked
} FileSelection;

typedef Array(const FileSelection *) FileSelectionList;

typedef struct {
    FileSelectionList files; // in the order of the scan
    Str name_pattern;        // narrows every pick; empty for none
    const Regex *name_regex;
} Selection;

typedef struct {
    Str root; // the workspace's
    TestFileList files;
    PickList picks; // with none, every file is picked
    // A JavaScript regex, searched for in a test's titles joined by " " and joined by " > ".
    // Case matters, unless it is written as /pattern/i.
    Str name_pattern;
} SelectionRequest;

typedef struct {
    Selection selection;
    // ERROR_ABSENT for each pick that names no test; the selection holds the other picks.
    // ERROR_USAGE for a bad pattern. Never empty when the selection has no files.
    ErrorList errors;
} SelectionResult;

// The result borrows the files.
SelectionResult selection_new(Arena *out, SelectionRequest request);

// How many results to expect. A run can find more, and a dynamic test counts as one.
size_t selection_count(const Selection *selection);

// Whether a name pattern, if there is one, fits these titles or those of a suite around them.
bool selection_name_fits(const Selection *selection, Arena *scratch, StrList titles);
bool title_pattern_fits(TitlePattern pattern, Str title);
