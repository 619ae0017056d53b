// Runs the fixtures of testdata/discovery. In one, `=== FRAMEWORK: name` starts a case, each
// `-- path --` line a file, and `-- tree --` what discover_testing.h should make of the first file.
#include "base/check_testing.h"
#include "base/path.h"
#include "discover/discover_testing.h"
#include "os/host.h"

typedef struct {
    const char *framework;
    Array(const char *) files;
    const char *tree;
} Case;

static void run_case(void **state) {
    const Case *fixture = *state;
    check_tree(fixture->framework, fixture->files.items, fixture->tree);
}

static Str cut_before(Str *rest, Str marker) {
    size_t at = str_find(*rest, marker, 0);
    Str before = str_slice(*rest, 0, at == STR_NOT_FOUND ? at : at + 1);
    *rest = at == STR_NOT_FOUND ? S("") : str_skip(*rest, at + marker.len);
    return before;
}

static struct CMUnitTest read_case(Arena *arena, Str text) {
    Case *fixture = arena_new(arena, Case);
    Str name = str_trim(cut_before(&text, S("\n-- ")));
    fixture->framework = str_to_c(arena, str_slice(name, 0, str_find(name, S(":"), 0)));
    while (text.len) {
        Str body = cut_before(&text, S("\n-- "));
        Str path = str_cut(&body, '\n');
        path.len -= strlen(" --");
        if (str_is(path, "tree")) {
            fixture->tree =
                str_concat(arena, str_trim(body), str_trim(body).len ? S("\n") : S("")).ptr;
            continue;
        }
        array_push(arena, &fixture->files, path_child(arena, S("/project"), path).ptr);
        array_push(arena, &fixture->files,
                   str_to_c(arena, str_starts_with(body, S("->")) ? str_trim(body) : body));
    }
    array_push(arena, &fixture->files, NULL);
    return (struct CMUnitTest){str_to_c(arena, name), run_case, .initial_state = fixture};
}

int main(void) {
    Arena arena = {0};
    Array(struct CMUnitTest) tests = {0};
    FolderResult folder = host_system.read_folder(&host_system, &arena, S("testdata/discovery"));
    for (size_t i = 0; i < folder.entries.count; i++) {
        Str path = path_child(&arena, S("testdata/discovery"), folder.entries.items[i].name);
        Str text = str_skip(host_system.read_file(&host_system, &arena, path).text, strlen("=== "));
        while (text.len)
            array_push(&arena, &tests, read_case(&arena, cut_before(&text, S("\n=== "))));
    }
    int failures = _cmocka_run_group_tests("discovery", tests.items, tests.count, NULL, NULL);
    arena_free(&arena);
    return failures;
}
