// What the core knows about a test framework. Code asks a descriptor and never compares names.
#pragma once

#include "base/str.h"
#include "framework/calls.h"

typedef struct TestApi TestApi;       // framework/api.h: how tests are declared and titled
typedef struct Detection Detection;   // framework/detection.h: which files are its tests
typedef struct Runner Runner;         // framework/runner.h: how it is started and reports
typedef struct FileLister FileLister; // framework/lister.h: how it is asked for its files

// The zero value is "not known", which counts as the newest.
typedef struct {
    int major;
    int minor;
    int patch;
} Version;

static inline bool version_is_below(Version version, int major, int minor) {
    if (version.major == 0 && version.minor == 0) return false;
    return version.major < major || (version.major == major && version.minor < minor);
}

typedef struct Framework {
    const char *name;           // as in the JSON output
    const char *label;          // as people write it
    const char *const *imports; // modules that only its test files import; one `*` is any text
    const char *const *aliases; // other frameworks' modules, which give its own API when it runs
    const char *marker_global;  // a global whose `.test` marks a file as surely as an import
    // The framework that runs its tests, if it only builds and starts them. It then takes the files
    // that import that one, has that one's version, and may use its reporters.
    const struct Framework *base;
    const TestApi *api; // NULL, like `runner`, for one that only claims its files
    const Detection *detection;
    const Runner *runner;
    const FileLister *lister; // NULL when it has no way to say which files it would run
    // Names with spaces between them. One such as "Runtime.spawn" counts only on that object.
    const char *calls[CALL_KIND_COUNT];
    // A regex for the names of its plugins and other tools that use no file of a project, but for
    // the module that they are given and what the import graph knows of.
    const char *plain_tools;
} Framework;

static inline bool framework_stands_for(const Framework *framework, const Framework *other) {
    return framework == other || (other && framework->base == other);
}

// Defined in adapters/frameworks/registry.c; ends with NULL.
extern const Framework *const frameworks[];
