// The cache on a real disk, seen through a host that notes what is read.
#include "base/check_testing.h"
#include "base/path.h"
#include "discover/index.h"
#include "discover/reading.h"
#include "os/cache.h"
#include "os/stamp.h"
#include "os/temporary.h"
#include "os/thread.h"

#include <stdio.h>
#include <time.h>
#include <uv.h>

typedef struct {
    Host host;
    Arena arena;
    TemporaryFolder home;
    Str root;
    Mutex *lock;
    Arena log;
    StrList read;                 // files, relative to the root
    StrList listed;               // folders
    const char *overwritten_with; // the text that a.test.js gets just after it is next read
} Fixture;

static Str inside(Fixture *fixture, const char *name) {
    return path_resolve(&fixture->arena, fixture->root, str_from(name));
}

static void note(Fixture *fixture, StrList *log, Str path) {
    if (!path_is_inside(path, fixture->root)) return;
    mutex_lock(fixture->lock);
    Str name = path_relative(&fixture->log, fixture->root, path);
    array_push(&fixture->log, log, str_copy(&fixture->log, name));
    mutex_unlock(fixture->lock);
}

// In place, so that the inode stays, and with the same mtime each time.
static void overwrite(Arena *scratch, Str path, Str text) {
    const char *name = str_to_c(scratch, path);
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(text.ptr, 1, text.len, file), text.len);
    assert_int_equal(fclose(file), 0);
    uv_fs_t request;
    assert_int_equal(uv_fs_utime(NULL, &request, name, 1e9, 1e9, NULL), 0);
    uv_fs_req_cleanup(&request);
}

static void wait_for_stamp(Str path) {
    for (int left = 1000; file_stamp(path) == STAMP_NONE; left--) {
        assert_true(left > 0);
        uv_sleep(10);
    }
}

static FileResult read_file(const Host *host, Arena *out, Str path) {
    Fixture *fixture = (Fixture *)host;
    note(fixture, &fixture->read, path);
    FileResult file = host_system.read_file(&host_system, out, path);
    if (str_ends_with(path, S("/a.test.js")) && fixture->overwritten_with) {
        overwrite(out, path, str_from(fixture->overwritten_with));
        wait_for_stamp(path);
        fixture->overwritten_with = NULL;
    }
    return file;
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    Fixture *fixture = (Fixture *)host;
    note(fixture, &fixture->listed, path);
    return host_system.read_folder(&host_system, out, path);
}

static void add_file(Fixture *fixture, const char *name, const char *text) {
    assert_true(cache_write(inside(fixture, name), str_from(text)));
}

static int start(void **state) {
    Fixture *fixture = *state = heap_alloc(sizeof(Fixture));
    fixture->host = host_system;
    fixture->host.read_file = read_file;
    fixture->host.read_folder = read_folder;
    fixture->lock = mutex_new();
    fixture->home = temporary_folder_make(&fixture->arena);
    fixture->root = path_child(&fixture->arena, fixture->home.path, S("project"));
    add_file(fixture, ".git/HEAD", "");
    add_file(fixture, "package.json", "{\"scripts\":{\"test\":\"jest\"}}");
    add_file(fixture, "one/a.test.js", "it('old', () => {});");
    add_file(fixture, "two/helper.js", "exports.declare = () => it('from afar', () => {});");
    add_file(fixture, "two/b.test.js",
             "describe('é: #1', () => { it.each([1, 2])('row %d', () => {}); it.todo(''); });\n"
             "describe.skip('twins', () => { it('a', () => {}); it('a', () => {}); });\n"
             "if (Math.random()) it.only(`is ${unknown} here`, () => {});\n"
             "require('./helper').declare();\n"
             "it('broken', () => { ( });");
    return 0;
}

static int end(void **state) {
    Fixture *fixture = *state;
    temporary_folder_remove(fixture->home);
    mutex_delete(fixture->lock);
    arena_free(&fixture->log);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

static void add_range(StrBuf *out, Range range) {
    strbuf_format(out, " %u:%u-%u:%u/%u-%u", range.line, range.column, range.end_line,
                  range.end_column, range.utf16_column, range.utf16_end_column);
}

static void add_nodes(StrBuf *out, TestList nodes, const TestNode *parent) {
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        assert_ptr_equal(node->parent, parent);
        strbuf_format(out, "'%.*s' %.*s [%s] %d %d %d %d %d %.*s:%u:%u %u", STR_ARG(node->title),
                      STR_ARG(node->id), str_join(out->arena, node->title_pieces, S("|")).ptr,
                      node->kind, node->mode, node->is_dynamic, node->is_conditional, node->is_row,
                      STR_ARG(node->declared.path), node->declared.line, node->declared.column,
                      node->arguments_line);
        add_range(out, node->range);
        add_range(out, node->row);
        add_range(out, node->caller);
        strbuf_add(out, S(" {\n"));
        add_nodes(out, node->children, node);
        strbuf_add(out, S("}\n"));
    }
}

// All that a scan gives, as text.
static const char *scan(Fixture *fixture, const char *target, bool is_cached) {
    fixture->read = fixture->listed = (StrList){0};
    Workspace *workspace = workspace_new(&fixture->host, fixture->root);
    Index *index = index_new(&fixture->host, workspace, PARSE_ON_DEMAND);
    if (is_cached) index_use_cache(index, inside(fixture, "../cache"));
    Str path = inside(fixture, target);
    TestFileList files = index_scan(index, (StrList){&path, 1, 1}).files;
    StrBuf text = {.arena = &fixture->arena};
    for (size_t i = 0; i < files.count; i++) {
        const TestFile *file = files.items[i];
        strbuf_format(&text, "%.*s %s\n", STR_ARG(file->path), file->project->framework->name);
        add_nodes(&text, file->tests, NULL);
        for (size_t j = 0; j < file->problems.count; j++) {
            Error problem = file->problems.items[j];
            strbuf_format(&text, "! %d %.*s %.*s:%u:%u\n", problem.code, STR_ARG(problem.message),
                          STR_ARG(problem.where.path), problem.where.line, problem.where.column);
        }
    }
    index_delete(index);
    workspace_delete(workspace);
    return str_to_c(&fixture->arena, strbuf_str(&text));
}

static const char *sorted(Fixture *fixture, StrList names) {
    strlist_sort(names);
    return str_to_c(&fixture->arena, str_join(&fixture->arena, names, S(" ")));
}

static const char *what_was_read(Fixture *fixture) {
    return sorted(fixture, fixture->read);
}

static const char *fill(Fixture *fixture) {
    wait_for_stamp(inside(fixture, "two/b.test.js")); // the last to be written, as is its folder
    return scan(fixture, ".", true);
}

static void gives_the_same_trees_without_reading_them(void **state) {
    const char *expected = scan(*state, ".", false);
    static const char *const parts[] = {"'row 2'", "'from afar'", "[is | here]", "\n! "};
    for (size_t i = 0; i < COUNT_OF(parts); i++) assert_non_null(strstr(expected, parts[i]));
    assert_string_equal(fill(*state), expected);
    assert_string_equal(scan(*state, ".", true), expected);
    assert_string_equal(what_was_read(*state), "package.json");
}

static void sees_an_edit_that_keeps_size_and_mtime(void **state) {
    Fixture *fixture = *state;
    Str path = inside(fixture, "one/a.test.js");
    overwrite(&fixture->arena, path, S("it('old', () => {});"));
    wait_for_stamp(path);
    fill(fixture);
    overwrite(&fixture->arena, path, S("it('new', () => {});"));
    wait_for_stamp(path);
    assert_non_null(strstr(scan(fixture, ".", true), "'new'"));
    assert_null(strstr(what_was_read(fixture), "b.test.js"));
}

static void sees_an_edit_made_during_the_reading(void **state) {
    Fixture *fixture = *state;
    fixture->overwritten_with = "it('new', () => {});";
    assert_non_null(strstr(fill(fixture), "'old'"));
    assert_non_null(strstr(scan(fixture, ".", true), "'new'"));
}

static void has_no_stamp_while_a_write_could_go_unseen(void **state) {
    Fixture *fixture = *state;
    Str path = inside(fixture, "one/a.test.js");
    uint64_t before = uv_hrtime();
    overwrite(&fixture->arena, path, S(""));
    wait_for_stamp(path);
    assert_true(uv_hrtime() - before > 50000000);

    // A time in whole seconds may come from a clock that ticks every two.
    time_t written = time(NULL) - 1;
    uv_fs_t request;
    assert_int_equal(uv_fs_utime(NULL, &request, str_to_c(&fixture->arena, path), (double)written,
                                 (double)written, NULL),
                     0);
    uv_fs_req_cleanup(&request);
    wait_for_stamp(path);
    assert_true(time(NULL) >= written + 2);
}

static void lists_only_the_folders_that_changed(void **state) {
    Fixture *fixture = *state;
    bool has_stamps = folder_stamps_work(fixture->root, &(uint64_t){0});
    fill(fixture);
    add_file(fixture, "one/new.test.js", "it('added', () => {});");
    wait_for_stamp(inside(fixture, "one/new.test.js"));
    assert_non_null(strstr(scan(fixture, ".", true), "'added'"));
    assert_string_equal(sorted(fixture, fixture->listed), has_stamps ? "one" : ". one two");
}

static void keeps_the_rest_when_a_part_is_scanned(void **state) {
    Fixture *fixture = *state;
    fill(fixture);
    add_file(fixture, "one/a.test.js", "it('newer', () => {});");
    wait_for_stamp(inside(fixture, "one/a.test.js"));
    assert_non_null(strstr(scan(fixture, "one", true), "'newer'"));
    assert_non_null(strstr(scan(fixture, ".", true), "'from afar'"));
    assert_string_equal(what_was_read(fixture), "package.json");
}

static void reads_only_the_folders_above_a_named_file(void **state) {
    assert_non_null(strstr(scan(*state, "one/a.test.js", true), "'old'"));
    assert_string_equal(what_was_read(*state), "one/a.test.js package.json");
    assert_string_equal(sorted(*state, ((Fixture *)*state)->listed), ". one");
    assert_int_equal(host_system.kind_of(&host_system, inside(*state, "../cache")), FILE_ABSENT);
}

static void gives_a_reading_unless_it_rests_on_a_buffer(void **state) {
    Fixture *fixture = *state;
    Arena *arena = &fixture->arena;
    fill(fixture);
    static const Observations none;
    FileReader reader = {workspace_new(&host_system, fixture->root),
                         sources_new(&host_system, PARSE_ON_DEMAND), arena, .out = arena,
                         .observations = &none};
    TreeCache *cache = tree_cache_open(&host_system, inside(fixture, "../cache"), fixture->root, 2);
    Str path = inside(fixture, "two/b.test.js");
    PathSet helper = {0};
    path_set_add(arena, &helper, inside(fixture, "two/helper.js"));
    Reading reading = {0};
    assert_false(reading_from_cache(&reader, cache, helper, path, &reading));
    assert_true(reading_from_cache(&reader, cache, (PathSet){0}, path, &reading));
    tree_cache_close(cache);
    assert_true(path_sets_meet(helper, reading.inputs));
    assert_true(reading_holds(&reader, path, &reading));
    assert_true(str_is(reading.file->tests.items[1]->title, "twins"));
    reading_free(&reading);
    sources_delete(reader.sources);
    workspace_delete(reader.workspace);
}

static void repairs_damage(void **state) {
    Fixture *fixture = *state;
    Arena *arena = &fixture->arena;
    const char *expected = fill(fixture);
    Str folder = inside(fixture, "../cache/trees");
    FolderResult listing = host_system.read_folder(&host_system, arena, folder);
    assert_int_equal(listing.entries.count, 1);
    Str path = path_child(arena, folder, listing.entries.items[0].name);
    Str whole = cache_read(arena, path);
    for (size_t at = 0; at < whole.len; at += whole.len / 20) {
        Str flipped = str_copy(arena, whole);
        ((char *)flipped.ptr)[at] ^= 1;
        const Str damaged[] = {flipped, str_slice(whole, 0, at)};
        for (size_t i = 0; i < COUNT_OF(damaged); i++) {
            overwrite(arena, path, damaged[i]);
            assert_string_equal(scan(fixture, ".", true), expected);
            assert_non_null(strstr(what_was_read(fixture), "a.test.js"));
        }
    }
    scan(fixture, ".", true);
    assert_null(strstr(what_was_read(fixture), "a.test.js"));
}

// One fact stands for the modules behind an index, also after the cache was written again.
static void sees_a_test_appear_behind_an_index(void **state) {
    Fixture *fixture = *state;
    add_file(fixture, "lib/index.js", "require('./deep');");
    add_file(fixture, "lib/deep.js", "require('./index');");
    add_file(fixture, "one/c.test.js", "require('../lib'); it('c', () => {});");
    add_file(fixture, "one/d.test.js", "require('../lib/deep'); it('d', () => {});");
    add_file(fixture, "one/e.test.js", "require('../lib'); it('e', () => {});");
    wait_for_stamp(inside(fixture, "one/e.test.js"));
    fill(fixture);
    add_file(fixture, "one/a.test.js", "it('new', () => {});");
    scan(fixture, ".", true);
    assert_null(strstr(what_was_read(fixture), "lib/"));
    add_file(fixture, "lib/deep.js", "it('deep', () => {});");
    const char *expected = scan(fixture, ".", false);
    assert_non_null(strstr(expected, "one/e.test.js::deep"));
    assert_string_equal(scan(fixture, ".", true), expected);
}

#define disk_test(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        disk_test(gives_the_same_trees_without_reading_them),
        disk_test(sees_an_edit_that_keeps_size_and_mtime),
        disk_test(sees_an_edit_made_during_the_reading),
        disk_test(has_no_stamp_while_a_write_could_go_unseen),
        disk_test(lists_only_the_folders_that_changed),
        disk_test(keeps_the_rest_when_a_part_is_scanned),
        disk_test(reads_only_the_folders_above_a_named_file),
        disk_test(gives_a_reading_unless_it_rests_on_a_buffer),
        disk_test(repairs_damage),
        disk_test(sees_a_test_appear_behind_an_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
