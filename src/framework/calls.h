// What a framework's calls and comments say about the files that a module needs.
#pragma once

typedef enum {
    CALL_MOCKS,       // replaces the module that it names
    CALL_HOISTED,     // takes effect when the file loads, wherever it stands
    CALL_LOADS,       // imports the module that it names
    CALL_READS,       // looks at a file or a folder
    CALL_SPAWNS,      // starts a process
    CALL_PRAGMA,      // a word in a comment that is followed by the name of a module
    CALL_FILE_MODULE, // no call, but a built-in module that can reach files
    CALL_RESOURCE,    // no call, but a key whose strings are paths, even without a `./`
    CALL_KIND_COUNT,
} CallKind;
