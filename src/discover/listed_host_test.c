// A listed must answer as the real disk does.
#include "base/check_testing.h"
#include "base/path.h"
#include "discover/listed_host.h"
#include "os/cache.h"
#include "os/temporary.h"

#include <uv.h>

typedef struct {
    Host host;
    size_t questions; // that reached the disk
    Arena arena;
    TemporaryFolder home;
    Str root;
    ListedHost *listed;
} Fixture;

static const char *const FILES[] = {"file", "a/file", "a/b/file", "unlisted/file", "a/\xC3\xA9"};
static const char *const LISTED[] = {".", "a", "a/b"};
static const char *const LINKS[][2] = {
    {"deep", "a/b"},          {"a/b/up", "../.."},  {"a/twice", "../deep/file"},
    {"beside", "deep/../b"},  {"loop", "loop"},     {"gone", "nowhere"},
    {"out", "unlisted/file"}, {"a/slash", "file/"}, {"unlisted/up", ".."},
};

static FileKind kind_of(const Host *host, Str path) {
    ((Fixture *)host)->questions++;
    return host_system.kind_of(&host_system, path);
}

static Str inside(Fixture *fixture, const char *name) {
    return path_resolve(&fixture->arena, fixture->root, str_from(name));
}

static int start(void **state) {
    Fixture *fixture = *state = heap_alloc(sizeof(Fixture));
    Arena *arena = &fixture->arena;
    fixture->host = host_system;
    fixture->host.kind_of = kind_of;
    fixture->home = temporary_folder_make(arena);
    fixture->root = host_system.real_path(&host_system, arena, fixture->home.path);
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        assert_true(cache_write(inside(fixture, FILES[i]), S("")));
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        uv_fs_t request;
        const char *link = str_to_c(arena, inside(fixture, LINKS[i][0]));
        assert_int_equal(uv_fs_symlink(NULL, &request, LINKS[i][1], link, 0, NULL), 0);
        uv_fs_req_cleanup(&request);
    }
    fixture->listed = listed_host_new(&fixture->host, 1);
    for (size_t i = 0; i < COUNT_OF(LISTED); i++)
        listed_host_list(fixture->listed, 0, inside(fixture, LISTED[i]));
    return 0;
}

static int end(void **state) {
    Fixture *fixture = *state;
    listed_host_delete(fixture->listed);
    temporary_folder_remove(fixture->home);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

static void compare_below(Fixture *fixture, Str path, int depth) {
    static const char *const names[] = {"a",   "b",    "file", "deep",    "up",       "twice",
                                        "out", "loop", "gone", "slash",   "unlisted", "beside",
                                        "A",   "..",   "",     "\xC3\xA9"};
    Arena *arena = &fixture->arena;
    const Host *host = listed_host_get(fixture->listed);
    if (host->kind_of(host, path) != host_system.kind_of(&host_system, path) ||
        !str_eq(host->real_path(host, arena, path),
                host_system.real_path(&host_system, arena, path)))
        fail_msg("another answer for %s", str_to_c(arena, path));
    for (size_t i = 0; depth > 0 && i < COUNT_OF(names); i++)
        compare_below(fixture, str_format(arena, "%.*s/%s", STR_ARG(path), names[i]), depth - 1);
}

static void answers_as_the_disk_does(void **state) {
    compare_below(*state, inside(*state, "."), 3);
}

static size_t questions_for(Fixture *fixture, const char *name) {
    const Host *host = listed_host_get(fixture->listed);
    fixture->questions = 0;
    host->kind_of(host, inside(fixture, name));
    return fixture->questions;
}

static void asks_only_what_a_listing_cannot_tell(void **state) {
    static const char *const known[] = {"a/file", "a/none.ts", "none/a/b", "deep/up/a/twice"};
    static const char *const spellings[] = {"FILE", "A/file", "file.", "FILE~1", "a/e\xCC\x81"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_int_equal(questions_for(*state, known[i]), 0);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_int_equal(questions_for(*state, spellings[i]), 1);
    assert_int_equal(questions_for(*state, "unlisted/file"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_as_the_disk_does),
        cmocka_unit_test(asks_only_what_a_listing_cannot_tell),
    };
    return cmocka_run_group_tests(tests, start, end);
}
