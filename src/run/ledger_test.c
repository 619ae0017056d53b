// The matcher, the verdicts and the ledger together: frames in, events out.
#include "base/check_testing.h"
#include "plan/tree_testing.h"
#include "run/ledger.h"

// Frames are written with ' for ", one to a line.
#define RESULT(rest) "{'type':'result','file':'a'," rest "}\n"
#define PASS(rest) RESULT("'status':'passed'," rest)
#define FINISH "{'type':'fileEnd','file':'a'}\n{'type':'end'}\n"

typedef struct {
    const char *tree; // of the file `a`
    const char *target;
    const char *pattern;
    const char *frames;
    bool has_more_files; // `b` and `c`
    bool stops_at_broken_file;
    ProcessEnd end;
    const char *events;
} Story;

static void on_event(void *context, const Event *event) {
    static const char *const names[] = {"passed",  "failed", "errored",
                                        "skipped", "todo",   "cancelled"};
    if (event->kind == EVENT_RESULT)
        strbuf_format(context, "%.*s %s; ", STR_ARG(event->id), names[event->status]);
    if (event->kind == EVENT_ERROR) strbuf_format(context, "error %.*s; ", STR_ARG(event->text));
    if (event->kind == EVENT_NOTICE) strbuf_add_c(context, "notice; ");
}

static void send_frames(Arena *arena, Ledger *ledger, const char *frames) {
    StrBuf json = {.arena = arena};
    for (; frames && *frames; frames++)
        strbuf_add(&json, *frames == '\'' ? S("\"") : (Str){frames, 1});
    for (Str rest = strbuf_str(&json); rest.len > 0;)
        ledger_add_frame(ledger, str_cut(&rest, '\n'));
}

static void check(void **state, Story story) {
    Arena *arena = *state;
    Runner runner = {.stops_at_broken_file = story.stops_at_broken_file};
    Framework framework = {.label = "Tool", .runner = &runner};
    Project project = {.framework = &framework, .launch = {.cwd = S("/w")}};
    TestFileList files = {0};
    array_push(arena, &files, testing_file(arena, &project, "a", story.tree));
    if (story.has_more_files) {
        array_push(arena, &files, testing_file(arena, &project, "b", "test 1-1 x"));
        array_push(arena, &files, testing_file(arena, &project, "c", "test 1-1 x"));
    }
    Selection selection =
        testing_select(arena, files, (const char *const[]){story.target, NULL}, story.pattern)
            .selection;
    StrBuf seen = {.arena = arena};
    Tally tally = {.sink = {&seen, on_event}};
    Ledger *ledger =
        ledger_new(&tally, &(Plan){&(System){.host = &host_system}, .selection = &selection},
                   &(Invocation){.project = &project, .files = selection.files}, S(""));
    send_frames(arena, ledger, story.frames);
    story.end.how = S("left");
    Retries retries = ledger_close(ledger, arena, story.end);
    for (size_t i = 0; i < COUNT_OF(retries.groups) && retries.groups[i].count; i++) {
        strbuf_format(&seen, "retry %zu; ", retries.groups[i].count);
    }
    assert_str(state, strbuf_str(&seen), story.events);
}

UNIT_TEST(twins_go_by_line_then_by_order) {
    const char *tree = "test 1-1 t\ntest 2-2 t";
    check(state,
          (Story){.tree = tree,
                  .frames = PASS("'titles':['t'],'line':2") PASS("'titles':['t'],'line':1") FINISH,
                  .events = "a::t#2 passed; a::t passed; "});
    check(state, (Story){.tree = tree,
                         .frames = PASS("'titles':['t']") PASS("'titles':['t']")
                             PASS("'titles':['t']") FINISH,
                         .events = "a::t passed; a::t#2 passed; a::t#5 passed; "});
    check(state, (Story){.tree = "test 1-1c t\ntest 2-2c t",
                         .frames = PASS("'titles':['t'],'line':2,'twin':0") FINISH,
                         .events = "a::t#2 passed; "});
}

UNIT_TEST(only_picked_tests_are_reported) {
    check(state, (Story){.tree = "test 1-1 t\ntest 2-2 t",
                         .target = "a:2",
                         .frames = PASS("'titles':['t']") RESULT("'titles':['t'],'status':'failed'")
                             FINISH,
                         .events = "a::t#2 failed; notice; "});
    check(state, (Story){.tree = "test 1-1 r *\ntest 2-2 r x\ntest 3-3 * y",
                         .target = "a:1",
                         .frames = PASS("'titles':['r 1'],'line':1") PASS("'titles':['r x']")
                             PASS("'titles':['r y'],'line':3") FINISH,
                         .events = "a::r 1 passed; notice; "});
    check(state, (Story){.tree = "test 1-1 *",
                         .pattern = "new",
                         .frames = PASS("'titles':['new']")
                             RESULT("'titles':['old'],'status':'skipped'") FINISH,
                         .events = "a::new passed; "});
}

UNIT_TEST(an_id_from_a_run_works_later) {
    const char *frames = PASS("'titles':['t'],'twin':0") PASS("'titles':['t'],'twin':1") FINISH;
    check(
        state,
        (Story){.tree = "test 1-1 t", .frames = frames, .events = "a::t passed; a::t#3 passed; "});
    check(state, (Story){.tree = "test 1-1 t",
                         .target = "a::t#3",
                         .frames = frames,
                         .events = "a::t#3 passed; notice; "});
    check(state,
          (Story){.tree = "test 1-1 t",
                  .target = "a::gone",
                  .frames = FINISH,
                  .events =
                      "error No test has the id a::gone. `jtr list --json` shows today's ids.; "});
}

UNIT_TEST(a_wrong_title_is_matched_by_its_line) {
    check(state, (Story){.tree = "test 1-1 wrong\ntest 2-2 row 1\ntest 2-2 row 2",
                         .frames = PASS("'titles':['right'],'line':1")
                             PASS("'titles':['row A'],'line':2") FINISH,
                         .events = "a::wrong passed; a::row A passed; "});
}

UNIT_TEST(silence_is_never_a_pass) {
    check(state,
          (Story){.tree = "test 1-3 t\n  test 2-2 sub\ntest 4-4c maybe\ntest 5-5 *\ntest 6-6s off",
                  .frames = FINISH,
                  .events = "a::t errored; a::off skipped; "});
    check(state, (Story){.tree = "test 1-1o t\ntest 2-2 other",
                         .frames = RESULT("'titles':['t'],'status':'great'") FINISH,
                         .events = "a::t errored; a::other skipped; "});
}

UNIT_TEST(a_parent_that_fails_explains_its_missing_subtest) {
    check(state, (Story){.tree = "test 1-3 t\n  test 2-2 sub",
                         .target = "a:2",
                         .frames = RESULT(
                             "'titles':['t'],'status':'failed','errors':[{'message':'no'}]") FINISH,
                         .events = "error The enclosing test \"t\" failed: no; "});
}

UNIT_TEST(each_project_has_its_own_verdict) {
    check(state,
          (Story){.tree = "test 1-1 t",
                  .frames = PASS("'titles':['t'],'project':'p'") "{'type':'fileEnd','file':'a','"
                                                                 "project':'p'}\n" FINISH,
                  .events = "a::t passed; a::t errored; "});
}

UNIT_TEST(a_loop_s_second_turn_is_not_the_next_twin) {
    Story story = {.tree = "test 1-1c t\ntest 2-2 t",
                   .frames = PASS("'titles':['t'],'line':1,'twin':0")
                       RESULT("'status':'failed','titles':['t'],'line':1,'twin':1")
                           PASS("'titles':['t'],'line':2,'twin':2") FINISH};
    story.events = "a::t passed; a::t#4 failed; a::t#2 passed; ";
    check(state, story);
    story.target = "a:1";
    story.events = "a::t passed; a::t#4 failed; notice; ";
    check(state, story);
    story.target = "a::t";
    story.events = "a::t passed; notice; ";
    check(state, story);
}

UNIT_TEST(a_namesake_is_no_parent) {
    check(state, (Story){.tree = "test 1-1 p\ntest 2-4 p\n  test 3-3 sub",
                         .target = "a:3",
                         .frames = RESULT("'status':'failed','titles':['p'],'line':1")
                             PASS("'titles':['p','sub'],'line':3") FINISH,
                         .events = "a::p::sub passed; notice; "});
}

UNIT_TEST(a_run_that_bails_says_so_once_for_each_test) {
    check(state, (Story){.tree = "test 1-1 t",
                         .has_more_files = true,
                         .frames = RESULT(
                             "'status':'failed','titles':['t']") "{'type':'fileEnd','file':'a'}\n{'"
                                                                 "type':'end','cause':'bail'}\n",
                         .events = "a::t failed; b::x errored; c::x errored; "});
}

UNIT_TEST(an_early_end_spares_the_other_files) {
    Story story = {
        .tree = "test 1-1 t\ntest 2-2 u", .has_more_files = true, .frames = PASS("'titles':['t']")};
    story.events =
        "a::t passed; error Tool left before this file had finished.; a::u errored; retry 2; ";
    check(state, story);
    story.end.is_cancelled = true;
    story.events = "a::t passed; a::u cancelled; b::x cancelled; c::x cancelled; ";
    check(state, story);
}

UNIT_TEST(a_broken_batch_is_narrowed) {
    Story story = {.tree = "test 1-1 t",
                   .has_more_files = true,
                   .end = {.has_failed = true, .last_output = S("bad flag\n")}};
    story.events = "error Tool left before it ran any test:\n\nbad flag; a::t errored; b::x "
                   "errored; c::x errored; ";
    check(state, story);
    story.stops_at_broken_file = true;
    story.events = "retry 1; retry 2; ";
    check(state, story);
    story.frames = "{'type':'error','file':'a','error':{'message':'syntax'}}\n" FINISH;
    story.events = "error syntax; a::t errored; retry 2; ";
    check(state, story);
}

UNIT_TEST(a_failing_exit_code_needs_a_cause) {
    check(state, (Story){.tree = "test 1-1 t",
                         .frames = PASS("'titles':['t']") FINISH,
                         .end = {.has_failed = true},
                         .events = "a::t passed; error Tool left although no test failed.; "});
}

UNIT_TEST(results_of_other_files_are_never_dropped_in_silence) {
    Story story = {.tree = "test 1-1 t",
                   .frames = "{'type':'result','file':'z','status':'passed','titles':['u']}\n" PASS(
                       "'titles':['t']") FINISH,
                   .events = "a::t passed; notice; "};
    check(state, story);
    story.frames =
        "{'type':'result','file':'z','status':'failed','titles':['u']}\n" PASS("'titles':['t']")
            FINISH;
    story.events =
        "error The test \"u\" was not picked, but it ran and failed. ; a::t passed; notice; ";
    check(state, story);
}

UNIT_TEST(a_file_that_the_search_leaves_out_gets_nothing) {
    Story story = {.tree = "test 1-1 t",
                   .has_more_files = true,
                   .frames = "{'type':'found','files':['a']}\n" PASS("'titles':['t']") FINISH,
                   .events = "a::t passed; "};
    check(state, story);
    story.frames = "{'type':'found','files':['a','b']}\n" PASS(
        "'titles':['t']") "{'type':'fileEnd','file':'a'}\n{'type':'end','aborted':true}\n";
    story.events = "a::t passed; error Tool left although no test failed.; retry 1; ";
    story.end.has_failed = true;
    check(state, story);
}
