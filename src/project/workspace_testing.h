// A workspace in memory at /w, for unit tests. Its state is a Fixture, which starts with an Arena.
#pragma once

#include "base/check_testing.h"
#include "project/workspace.h"

typedef struct {
    Arena arena;
    Workspace *workspace;
} Fixture;

int fixture_start(void **state);
int fixture_end(void **state);
#define WORKSPACE_TEST(name) FIXTURE_TEST(name, fixture_start, fixture_end)

// Paths and texts in turn, as for host_in_memory; a relative path is below /w. Node 24 is on PATH.
#define given(state, ...) fixture_open(state, (const char *const[]){__VA_ARGS__, NULL})
void fixture_open(void **state, const char *const *files);

// `file` is a path below /w, which may be followed by " < " and a module that the file imports.
Assignment fixture_assign(void **state, const char *file);
// "FRAMEWORK FOLDER [CONFIG]", or the reason why the file is not a test.
const char *owner_of(void **state, const char *file);
// The variables, runtime arguments and arguments of the file's launch; a secret ends with `!`.
const char *launch_of(void **state, const char *file);
// Each as "PATH:LINE MESSAGE", on a line of its own.
const char *problems_text(void **state, ErrorList problems);
const char *problems_of(void **state, const char *file);
// Those of `files`, which are separated by spaces, that a walk would take for tests.
const char *tests_among(void **state, const char *files);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_ = (text);                                                               \
        if (!strstr(whole_, part)) fail_msg("\"%s\" is not in \"%s\"", part, whole_);              \
    } while (0)
