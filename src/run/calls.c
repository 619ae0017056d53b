#include "run/calls.h"

#include "tree/test_index.h"

struct HeldCalls {
    Str project;
    Str by_key;
    Str by_titles;
    ReportedCalls calls;
};

struct RanTest {
    Event event;
    bool owes_calls;
};

typedef Array(RanTest *) RanTestList;

static Str name_by_key(Arena *out, Str project, ReportedTest reported) {
    return str_format(out, "key %zu %.*s%.*s", project.len, STR_ARG(project),
                      STR_ARG(reported.key));
}

static Str name_by_titles(Arena *out, Str project, ReportedTest reported) {
    return str_concat(out, str_format(out, "titles %zu %.*s", project.len, STR_ARG(project)),
                      test_index_key(out, KIND_TEST, reported.titles));
}

static uint32_t count_at(const Json *pair, size_t index) {
    double number = index < pair->count ? json_number(&pair->items[index], 0) : 0;
    return number > 0 && number <= INT32_MAX ? (uint32_t)number : 0;
}

static CalledSource source_of(CallFrames *frames, const Json *starts) {
    Arena *arena = frames->arena;
    Str *path = map_add(arena, &frames->paths, starts->key, sizeof(Str));
    if (!path->ptr) *path = str_copy(arena, starts->key);
    CalledSource source = {*path, arena_new_array(arena, FunctionStart, starts->count + 1),
                           starts->count};
    for (size_t i = 0; i < starts->count; i++)
        source.starts[i] =
            (FunctionStart){count_at(&starts->items[i], 0), count_at(&starts->items[i], 1)};
    return source;
}

void call_frames_add(CallFrames *frames, Str project, ReportedTest reported, const Json *frame) {
    Arena *arena = frames->arena;
    HeldCalls *held = arena_new(arena, HeldCalls);
    *held = (HeldCalls){str_copy(arena, project), name_by_key(arena, project, reported),
                        name_by_titles(arena, project, reported),
                        .calls.overlaps = json_is_true(json_get(frame, "overlaps"))};
    const Json *functions = json_get(frame, "functions");
    for (size_t i = 0; functions && functions->kind == JSON_OBJECT && i < functions->count; i++)
        array_push(arena, &held->calls.sources, source_of(frames, &functions->items[i]));
    array_push(arena, &frames->frames, held);
    if (reported.key.len + reported.titles.count == 0)
        map_add_key(arena, &frames->ended_projects, held->project);
}

static void add_name(CallFrames *frames, Str name, RanTest *test) {
    RanTestList *tests = map_add(frames->arena, &frames->by_name, name, sizeof(RanTestList));
    array_push(frames->arena, tests, test);
}

void call_frames_add_result(CallFrames *frames, Str project, ReportedTest reported,
                            const MatchedTest *test, TestStatus status) {
    Arena *arena = frames->arena;
    RanTest *ran = arena_new(arena, RanTest);
    ran->event = (Event){EVENT_CALLS, str_copy(arena, test->id), .line = test->line};
    strlist_add_copies(arena, &ran->event.titles, test->titles);
    ran->owes_calls = status != STATUS_SKIPPED && status != STATUS_TODO;
    array_push(arena, &frames->tests, ran);
    ScopedArena scratch = {0};
    if (reported.key.len > 0) add_name(frames, name_by_key(&scratch, project, reported), ran);
    add_name(frames, name_by_titles(&scratch, project, reported), ran);
}

static void emit(Tally *tally, Event event, Str path, const ReportedCalls *calls) {
    event.path = path;
    event.calls = calls;
    tally_emit(tally, event);
}

// A frame whose key no result had counts for all tests with its titles. If there is none, its
// functions count as having run outside any test.
void call_frames_emit(CallFrames *frames, Tally *tally, Str path) {
    if (frames->ended_projects.count == 0) return;
    for (size_t i = 0; i < frames->frames.count; i++) {
        const HeldCalls *held = frames->frames.items[i];
        if (!map_get(&frames->ended_projects, held->project)) continue;
        const RanTestList *tests = map_get(&frames->by_name, held->by_key);
        if (!tests) tests = map_get(&frames->by_name, held->by_titles);
        if (!tests) emit(tally, (Event){.kind = EVENT_CALLS}, path, &held->calls);
        for (size_t j = 0; tests && j < tests->count; j++) {
            tests->items[j]->owes_calls = false;
            emit(tally, tests->items[j]->event, path, &held->calls);
        }
    }
    for (size_t i = 0; i < frames->tests.count; i++) {
        const RanTest *test = frames->tests.items[i];
        if (test->owes_calls) emit(tally, test->event, path, &(ReportedCalls){.are_unknown = true});
    }
}
