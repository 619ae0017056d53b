// The engine, with an executor that starts no process: a picked test fails if its title has "bad".
#include "base/check_testing.h"
#include "base/path.h"
#include "engine/engine.h"
#include "os/temporary.h"
#include "os/writing.h"
#include "run/names.h"
#include "tree/test_index.h"

static struct {
    Arena arena;
    TemporaryFolder folder;
    const System *system;
    Engine engine;
    EngineRun *run;
    StrBuf seen;
    const char *unlisted;  // the title of a further test, which a file that runs whole declares
    EventKind cancels_at;  // unless it is EVENT_STARTED
    const char *next_text; // for a.test.js, after the first run of a watch
} the;

struct Run {
    uv_timer_t timer;
    const Plan *plan;
    EventSink sink;
    bool is_cancelled;
};

static void report(const Run *run, Str path, Str id, Str title) {
    TestStatus status = str_contains(title, S("bad")) ? STATUS_FAILED : STATUS_PASSED;
    Event event = {EVENT_RESULT,
                   id,
                   path,
                   {&title, 1, 1},
                   .status = run->is_cancelled ? STATUS_CANCELLED : status};
    run->sink.on_event(run->sink.context, &event);
}

static void report_all(uv_handle_t *timer) {
    const Run *run = (Run *)timer;
    for (size_t i = 0; i < run->plan->selection->files.count; i++) {
        const FileSelection *file = run->plan->selection->files.items[i];
        TestList nodes = test_file_nodes(&the.arena, file->file);
        for (size_t j = 0; j < nodes.count; j++) {
            if (selection_covers(file, nodes.items[j]))
                report(run, file->file->path, nodes.items[j]->id, nodes.items[j]->title);
        }
        Str title = str_from(the.unlisted);
        Str id = test_id_format(&the.arena, (TestId){file->id_path, .titles = {&title, 1, 1}});
        if (title.len && (file->branches.count == 0 || map_get(&file->picked, id)))
            report(run, file->file->path, id, title);
    }
    run->sink.on_event(run->sink.context, &(Event){.kind = EVENT_END});
}

static Run *fake_start(RunGroup *group, uv_loop_t *loop, const Plan *plan, EventSink sink) {
    (void)group;
    Run *run = arena_new(&the.arena, Run);
    *run = (Run){.plan = plan, .sink = sink};
    uv_timer_init(loop, &run->timer);
    uv_close((uv_handle_t *)&run->timer, report_all);
    return run;
}

static void fake_cancel(Run *run) {
    run->is_cancelled = true;
}

static Str path_of(const char *name) {
    return path_child(&the.arena, the.folder.path, str_from(name));
}

// Each word is a test, on a line of its own from line 2.
static void write_tests(const char *name, const char *titles) {
    StrBuf text = {.arena = &the.arena};
    strbuf_add_c(&text, "import { test } from 'node:test';\n");
    for (Str rest = str_from(titles); rest.len > 0;) {
        Str title = str_cut(&rest, ' ');
        strbuf_format(&text, "test('%.*s', () => {});\n", STR_ARG(title));
    }
    assert_false(file_write(&the.arena, path_of(name), strbuf_str(&text)).code);
}

static void on_event(void *context, const Event *event) {
    (void)context;
    static const char *const names[EVENT_END + 1] = {[EVENT_PICKED] = "picked",
                                                     [EVENT_NOTICE] = "notice",
                                                     [EVENT_ERROR] = "error",
                                                     [EVENT_MEASURED] = "measured",
                                                     [EVENT_END] = "end"};
    if (names[event->kind]) strbuf_format(&the.seen, "%s ", names[event->kind]);
    if (event->kind == EVENT_RESULT)
        strbuf_format(&the.seen, "%.*s:%s ", STR_ARG(event->titles.items[0]),
                      status_name(event->status));
    if (event->kind == the.cancels_at) engine_cancel(the.run);
    if (event->kind != EVENT_END) return;
    if (the.next_text)
        write_tests("a.test.js", the.next_text);
    else
        engine_watch_stop(&the.engine);
    the.next_text = NULL;
}

static void on_idle(void *context) {
    (void)context;
    if (!the.engine.watch) work_pool_close(the.engine.pool);
}

static EventSink on_watch_run(void *context, EngineRun *run) {
    the.run = run;
    return (EventSink){context, on_event};
}

static const char *stream_of(RunRequest request, Scope scope, bool watches) {
    uv_loop_t loop;
    assert_int_equal(uv_loop_init(&loop), 0);
    the.engine = (Engine){the.system, &loop, work_pool_start(&loop, 2),
                          .executor = {fake_start, fake_cancel}, .on_idle = on_idle};
    the.seen = (StrBuf){.arena = &the.arena};
    scope.folder = the.folder.path;
    array_push(&the.arena, &request.scopes, scope);
    if (watches)
        engine_watch(&the.engine, &request, (WatchSettings){.listener.on_run = on_watch_run});
    else
        the.run = engine_run(&the.engine, &request, (EventSink){NULL, on_event});
    assert_int_equal(uv_run(&loop, UV_RUN_DEFAULT), 0);
    assert_int_equal(uv_loop_close(&loop), 0);
    return str_to_c(&the.arena, str_trim(strbuf_str(&the.seen)));
}

#define check(expected, scope, ...)                                                                \
    assert_string_equal(stream_of((RunRequest){__VA_ARGS__}, scope, false), expected)
#define ALL ((Scope){0})

static PickList pick(const char *name, uint32_t line) {
    PickList picks = {0};
    array_push(&the.arena, &picks,
               (Pick){.path = name ? path_of(name) : the.folder.path, .line = line});
    return picks;
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof(the));
    the.folder = temporary_folder_make(&the.arena);
    static Str environment = {"JTR_CACHE_DIR=.git/cache", 24};
    the.system = system_new(&the.arena, the.folder.path, (StrList){&environment, 1, 1});
    write_tests("a.test.js", "one bad");
    write_tests("b.test.js", "two");
    return file_write(&the.arena, path_of(".git/HEAD"), S("")).code ||
           file_write(&the.arena, path_of("package.json"), S("{}")).code;
}

static int tear_down(void **state) {
    (void)state;
    temporary_folder_remove(the.folder);
    arena_free(&the.arena);
    return 0;
}

static void narrows_the_picks(void **state) {
    (void)state;
    check("one:passed bad:failed two:passed notice measured end", ALL, .options.coverage = true);
    check("bad:failed end", ALL, .failed_only = true);
    check("one:passed two:passed end", (Scope){.excluded = pick("a.test.js", 3)},
          .is_strict = false);
    check("two:passed end", ((Scope){.excluded_globs = {&S("a.*"), 1, 1}}), .is_strict = false);
    check("picked two:passed end", ALL, .related = pick("b.test.js", 0));
    check("notice end", (Scope){.picks = pick("a.test.js", 0)}, .related = pick("b.test.js", 0));
    check("two:passed end", ALL, .shard = {2, 2});
    check("error end", (Scope){.excluded = pick(NULL, 0)}, .is_strict = false);
}

static void stops_at_a_bad_target_only_if_strict(void **state) {
    (void)state;
    Scope scope = {.picks = pick("a.test.js", 9)};
    array_push(&the.arena, &scope.picks, pick("b.test.js", 0).items[0]);
    check("error two:passed end", scope, .is_strict = false);
    check("error end", scope, .is_strict = true);
}

static void keeps_failures_through_a_cancel(void **state) {
    (void)state;
    check("bad:failed end", (Scope){.picks = pick("a.test.js", 3)}, .is_strict = false);
    the.cancels_at = EVENT_PLANNED;
    check("one:cancelled bad:cancelled two:cancelled end", ALL, .options.coverage = true);
    the.cancels_at = EVENT_STARTED;
    check("bad:failed end", ALL, .failed_only = true);
}

static void follows_a_failure_whose_title_changes(void **state) {
    (void)state;
    Scope file = {.picks = pick("a.test.js", 0)};
    the.unlisted = "bad1";
    check("one:passed bad:failed bad1:failed end", file, .is_strict = false);
    check("bad:failed bad1:failed end", ALL, .failed_only = true);
    the.unlisted = "bad2";
    check("bad:failed notice one:passed bad2:failed end", ALL, .failed_only = true);
    the.unlisted = NULL;
    write_tests("a.test.js", "one bad-renamed");
    check("one:passed bad-renamed:failed end", ALL, .failed_only = true);
    write_tests("a.test.js", "one");
    check("error end", ALL, .failed_only = true);
}

static void runs_what_a_save_affects(void **state) {
    (void)state;
    the.next_text = "mended";
    assert_string_equal(stream_of((RunRequest){0}, (Scope){.picks = pick(NULL, 0)}, true),
                        "one:passed bad:failed two:passed end picked mended:passed end");
}

int main(void) {
#define engine_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        engine_test(narrows_the_picks),
        engine_test(stops_at_a_bad_target_only_if_strict),
        engine_test(keeps_failures_through_a_cancel),
        engine_test(follows_a_failure_whose_title_changes),
        engine_test(runs_what_a_save_affects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
