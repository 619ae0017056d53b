// From reports, through a store on disk, to marks.
#include "base/check_testing.h"
#include "base/path.h"
#include "coverage/marks.h"
#include "coverage/run_reports.h"
#include "coverage/state.h"
#include "impact/bodies.h"
#include "os/cache.h"
#include "os/files.h"
#include "os/temporary.h"
#include "os/writing.h"

typedef struct {
    Arena arena; // first, so that the state is an Arena too
    TemporaryFolder folder;
    CoverageStore store;
} Fixture;

static const char LIB[] = "top\nin f\nin g\nin h\n";
static const char RAN_F[] =
    "SF:lib.js\nFN:2,f\nFNDA:1,f\nDA:1,1\nDA:2,1\nDA:3,0\nDA:4,0\nend_of_record\n";
static const char RAN_G[] =
    "SF:lib.js\nFN:3,g\nFNDA:1,g\nDA:1,1\nDA:2,0\nDA:3,1\nDA:4,0\nend_of_record\n";
static const char LOADED[] = "SF:lib.js\nFN:3,g\nDA:1,1\nDA:2,0\nDA:3,0\nDA:4,0\nend_of_record\n";
static const char OTHER[] = "SF:other.js\nDA:1,1\nend_of_record\n";

static Str path_in(Fixture *fixture, const char *name) {
    return path_child(&fixture->arena, fixture->folder.path, str_from(name));
}

static Str put(Fixture *fixture, const char *name, const char *text) {
    assert_true(cache_write(path_in(fixture, name), str_from(text)));
    return path_in(fixture, name);
}

static int start(void **state) {
    Fixture *fixture = *state = heap_alloc(sizeof(Fixture));
    fixture->folder = temporary_folder_make(&fixture->arena);
    fixture->store = (CoverageStore){&host_system, fixture->folder.path,
                                     path_in(fixture, "cache/coverage/store")};
    put(fixture, "lib.js", LIB);
    put(fixture, "other.js", "other\n");
    put(fixture, "a.test.js", "a");
    put(fixture, "b.test.js", "b");
    return 0;
}

static int end(void **state) {
    temporary_folder_remove(((Fixture *)*state)->folder);
    return arena_test_end(state);
}

#define STORE_TEST(name) FIXTURE_TEST(name, start, end)

static void add_report(Fixture *fixture, RunReports *reports, const char *test, const char *lcov) {
    ReportFile report = {.read = lcov_read,
                         .file = put(fixture, "report", lcov),
                         .base = fixture->folder.path,
                         .test_path = test ? path_in(fixture, test) : S("")};
    run_reports_add(reports, &report);
}

static void save(RunReports *reports) {
    run_reports_save(reports, &(Map){0}, &(Map){0});
    run_reports_delete(reports);
}

static void run(Fixture *fixture, const char *test, const char *lcov) {
    RunReports *reports = run_reports_new(&fixture->store);
    add_report(fixture, reports, test, lcov);
    save(reports);
}

static const char *both(Fixture *fixture, const char *first, const char *second) {
    return str_concat(&fixture->arena, str_from(first), str_from(second)).ptr;
}

// A character for each line: + covered, - uncovered, ~ stale.
static const char *marks(Fixture *fixture, const char *name) {
    Arena *arena = &fixture->arena;
    Str path = path_in(fixture, name);
    CoverageState snapshot =
        coverage_state_load(arena, &fixture->store, &host_system, edit_is_in_bodies);
    const KnownFile *known = map_get(&snapshot.files, path);
    MarkList list = coverage_marks(arena, &fixture->store, known ? known->layers : (Coverage){0},
                                   host_system.read_file(&host_system, arena, path).text);
    StrBuf text = {.arena = arena};
    for (size_t i = 0; i < list.count; i++) strbuf_add_byte(&text, " +-~"[list.items[i]]);
    return strbuf_str(&text).ptr;
}

STORE_TEST(contributions_add_up_and_are_replaced) {
    run(*state, "a.test.js", RAN_F);
    run(*state, "b.test.js", RAN_G);
    assert_string_equal(marks(*state, "lib.js"), "+++-");
    run(*state, "a.test.js", LOADED);
    assert_string_equal(marks(*state, "lib.js"), "+-+-");
    run(*state, "b.test.js", "SF:lib.js\nDA:1,");
    assert_string_equal(marks(*state, "lib.js"), "+-+-");
    file_remove(path_in(*state, "b.test.js"));
    assert_string_equal(marks(*state, "lib.js"), "+---");
}

STORE_TEST(projects_of_one_test_file_share_its_contribution) {
    Fixture *fixture = *state;
    RunReports *reports = run_reports_new(&fixture->store);
    add_report(fixture, reports, "a.test.js", RAN_F);
    add_report(fixture, reports, "a.test.js", LOADED);
    save(reports);
    Trace trace;
    assert_true(
        coverage_store_trace(*state, &fixture->store, path_in(fixture, "a.test.js"), &trace));
    assert_int_equal(trace.sources.count, 1);
    assert_true(trace.sources.items[0].ran_functions);
    assert_str(state, coverage_store_text(*state, &fixture->store, trace.sources.items[0].version),
               LIB);
    assert_string_equal(marks(fixture, "lib.js"), "++--");
}

STORE_TEST(an_edit_makes_stale_what_depends_on_it) {
    run(*state, "a.test.js", both(*state, RAN_F, OTHER));
    run(*state, "b.test.js", RAN_G);
    put(*state, "a.test.js", "edited");
    assert_string_equal(marks(*state, "lib.js"), "+~+-");
    put(*state, "a.test.js", "a");
    assert_string_equal(marks(*state, "other.js"), "+");
    put(*state, "lib.js", "new\r\ntop\r\nin F\r\nmore\r\nin g\r\n");
    assert_string_equal(marks(*state, "lib.js"), " ~~~~");
    assert_string_equal(marks(*state, "other.js"), "~");
    run(*state, "a.test.js", "SF:lib.js\nDA:2,1\nDA:3,1\nDA:4,0\nDA:5,0\nend_of_record\n");
    assert_string_equal(marks(*state, "lib.js"), " ++-~");
    run(*state, "b.test.js", OTHER);
    assert_string_equal(marks(*state, "lib.js"), " ++--");
}

STORE_TEST(a_test_that_only_loaded_a_source_depends_on_its_top_level) {
    put(*state, "lib.js", "let top = 1;\n\nfunction g() { return 1; }\n\n");
    run(*state, "a.test.js", both(*state, LOADED, OTHER));
    put(*state, "lib.js", "let top = 1;\n\nfunction g() { return 2; }\n\n");
    assert_string_equal(marks(*state, "other.js"), "+");
    put(*state, "lib.js", "let top = 2;\n\nfunction g() { return 1; }\n\n");
    assert_string_equal(marks(*state, "other.js"), "~");
    put(*state, "lib.js", "top /* istanbul ignore next */\nin f\nin g\nin h\n");
    run(*state, "a.test.js", both(*state, LOADED, OTHER));
    put(*state, "lib.js", LIB);
    assert_string_equal(marks(*state, "other.js"), "~");
}

STORE_TEST(a_source_edited_during_the_run_is_of_no_version) {
    Fixture *fixture = *state;
    RunReports *reports = run_reports_new(&fixture->store);
    int64_t started_at = files_now();
    // File times lag behind the clock by a tick.
    while (file_facts(put(fixture, "lib.js", "1\n2\n3\n4\n")).changed_at < started_at) continue;
    add_report(fixture, reports, "a.test.js", both(fixture, LOADED, OTHER));
    assert_int_equal(run_reports_problems(reports).count, 1);
    save(reports);
    Trace trace;
    assert_true(
        coverage_store_trace(*state, &fixture->store, path_in(fixture, "a.test.js"), &trace));
    TracedSource source = trace.sources.items[0];
    assert_true(source.version == VERSION_UNKNOWN && source.ran_functions);
    assert_string_equal(marks(fixture, "lib.js"), "    ");
    assert_string_equal(marks(fixture, "other.js"), "~");
}

STORE_TEST(sources_that_nothing_loaded_are_uncovered) {
    RunReports *reports = run_reports_new(&((Fixture *)*state)->store);
    add_report(*state, reports, "a.test.js", OTHER);
    add_report(*state, reports, NULL, "SF:lib.js\nDA:1,0\nDA:2,0\nend_of_record\n");
    save(reports);
    assert_string_equal(marks(*state, "lib.js"), "--  ");
    run(*state, "b.test.js", "SF:lib.js\nDA:2,1\nend_of_record\n");
    assert_string_equal(marks(*state, "lib.js"), " +  ");
}

STORE_TEST(damage_reads_as_absent_and_is_repaired) {
    Fixture *fixture = *state;
    run(fixture, "a.test.js", RAN_F);
    static const char *const parts[] = {"traces", "counts", "texts"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Str folder = path_child(*state, fixture->store.folder, str_from(parts[i]));
        FolderResult listing = host_system.read_folder(&host_system, *state, folder);
        for (size_t j = 0; j < listing.entries.count; j++) {
            Str path = path_child(*state, folder, listing.entries.items[j].name);
            Str bytes = host_system.read_file(&host_system, *state, path).text;
            ((char *)bytes.ptr)[bytes.len - 1] ^= 1;
            assert_true(cache_write(path, bytes));
        }
    }
    TextVersion version = text_version(str_from(LIB));
    assert_false(
        coverage_store_trace(*state, &fixture->store, path_in(fixture, "a.test.js"), &(Trace){0}));
    assert_null(coverage_store_text(*state, &fixture->store, version).ptr);
    assert_string_equal(marks(fixture, "lib.js"), "    ");
    run(fixture, "a.test.js", RAN_F);
    assert_str(state, coverage_store_text(*state, &fixture->store, version), LIB);
    assert_string_equal(marks(fixture, "lib.js"), "++--");
}

STORE_TEST(a_sweep_drops_what_nothing_needs) {
    const CoverageStore *store = &((Fixture *)*state)->store;
    int64_t tomorrow = files_now() + (int64_t)86400 * 1000000000;
    run(*state, "a.test.js", RAN_F);
    run(*state, "b.test.js", OTHER);
    file_remove(path_in(*state, "b.test.js"));
    coverage_store_sweep(store, tomorrow);
    assert_int_equal(coverage_store_names(*state, store).count, 1);
    assert_null(coverage_store_text(*state, store, text_version(S("other\n"))).ptr);
    assert_non_null(coverage_store_text(*state, store, text_version(str_from(LIB))).ptr);
}
