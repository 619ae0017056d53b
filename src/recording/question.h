// What a test can depend on. A recording is a list of such questions, each with a digest of the
// answer that it had then.
#pragma once

#include "base/str.h"

typedef enum {
    ASK_TEXT,      // a file's bytes
    ASK_KIND,      // whether a path exists, as what, and whether it is executable
    ASK_ENTRIES,   // the names in a folder
    ASK_NAMESAKES, // the files that an import of this path, without an extension, could find
    ASK_PACKAGES,  // what is installed for a folder
    ASK_PROGRAM,   // which build an executable is
    ASK_GLOBALS,   // whether a source declares types that need no import
    ASK_MATCHES,   // the workspace's files that match this glob
    // The rest depend on the project, and their subjects are not paths.
    ASK_NAMED,          // the project's files that a specifier ending in this name could find
    ASK_FILES,          // the paths of all the project's files
    ASK_SHARED_FILES,   // which of its files set up others
    ASK_VARIABLE,       // its value
    ASK_PREFIX,         // the variables whose names start so
    ASK_VARIABLE_NAMES, // which variables there are
    ASK_COUNT,
} Ask;

// The answer about a path that does not exist, or a variable that is not set.
enum { ANSWER_NOTHING = 0 };

static inline bool ask_has_path(Ask ask) {
    return ask < ASK_NAMED;
}

static inline bool ask_is_of_variables(Ask ask) {
    return ask >= ASK_VARIABLE;
}

// For maps.
static inline Str ask_key(Arena *out, Ask ask, Str subject) {
    return str_concat(out, (Str){&(char){(char)('a' + ask)}, 1}, subject);
}
