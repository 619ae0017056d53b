// Runs the fixtures of testdata/discovery. In one, `=== FRAMEWORK: name` starts a case, each
// `-- path --` line a file, and `-- tree --` what discover_testing.h should make of the first file.
// Given a fixture's path, it instead prints that fixture with the trees that it finds.
#include "base/check_testing.h"
#include "base/path.h"
#include "discover/discover_testing.h"
#include "os/host.h"

#include <stdio.h>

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

static Str read_cases(Arena *arena, Str path) {
    FileResult file = host_system.read_file(&host_system, arena, path);
    assert_true(str_starts_with(file.text, S("=== ")));
    return str_skip(file.text, strlen("=== "));
}

static int print_with_found_trees(Str path) {
    Arena arena = {0};
    for (Str rest = read_cases(&arena, path); rest.len;) {
        Str text = cut_before(&rest, S("\n=== "));
        const Case *fixture = read_case(&arena, text).initial_state;
        Str tree = discovered_tree(&arena, fixture->framework, fixture->files.items);
        Str input = cut_before(&text, S("\n-- tree --\n"));
        printf("=== %.*s-- tree --\n%.*s%s", STR_ARG(input), STR_ARG(tree), rest.len ? "\n" : "");
    }
    arena_free(&arena);
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1) return print_with_found_trees(str_from(argv[1]));
    Arena arena = {0};
    Array(struct CMUnitTest) tests = {0};
    FolderResult folder = host_system.read_folder(&host_system, &arena, S("testdata/discovery"));
    for (size_t i = 0; i < folder.entries.count; i++) {
        Str path = path_child(&arena, S("testdata/discovery"), folder.entries.items[i].name);
        Str text = read_cases(&arena, path);
        while (text.len)
            array_push(&arena, &tests, read_case(&arena, cut_before(&text, S("\n=== "))));
    }
    int failures = _cmocka_run_group_tests("discovery", tests.items, tests.count, NULL, NULL);
    arena_free(&arena);
    return failures;
}
