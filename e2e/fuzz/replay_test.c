// Runs each fuzz target on its saved inputs in testdata/fuzz, and on seeded mutations of them.
#include "base/check_testing.h"
#include "base/path.h"
#include "os/host.h"
#include "os/thread.h"
#include "targets.h"

enum { MUTATIONS = 300, LONGEST_SPLICE = 24 };

typedef struct {
    const FuzzTarget *target;
    StrList names;
    StrList inputs;
    Str differing; // the name of an input
    uint32_t seed;
} Replay;

static size_t random_below(Replay *replay, size_t limit) {
    replay->seed = (replay->seed * 1103515245) + 12345;
    return limit ? (replay->seed >> 8) % limit : 0;
}

// Replaces a piece of one input with a piece of another.
static Str mutation(Arena *arena, Replay *replay) {
    Str text = replay->inputs.items[random_below(replay, replay->inputs.count)];
    Str donor = replay->inputs.items[random_below(replay, replay->inputs.count)];
    size_t at = random_below(replay, text.len + 1);
    Str piece = str_skip(donor, random_below(replay, donor.len + 1));
    piece = str_slice(piece, 0, random_below(replay, LONGEST_SPLICE));
    return str_concat(arena, str_concat(arena, str_slice(text, 0, at), piece),
                      str_skip(text, at + random_below(replay, LONGEST_SPLICE)));
}

static void run_inputs(void *context, size_t worker) {
    (void)worker;
    Replay *replay = context;
    for (size_t i = 0; i < replay->inputs.count + MUTATIONS; i++) {
        Arena arena = {0};
        if (i >= replay->inputs.count)
            (void)replay->target->run(&arena, mutation(&arena, replay)); // it may not be valid
        else if (!replay->target->run(&arena, replay->inputs.items[i]))
            replay->differing = replay->names.items[i];
        arena_free(&arena);
    }
}

static void replays(void **state) {
    Arena arena = {0};
    Replay replay = {.target = *state, .seed = 1};
    Str folder = path_child(&arena, S("testdata/fuzz"), str_from(replay.target->name));
    FolderResult saved = host_system.read_folder(&host_system, &arena, folder);
    for (size_t i = 0; i < saved.entries.count; i++) {
        Str path = path_child(&arena, folder, saved.entries.items[i].name);
        array_push(&arena, &replay.names, path);
        array_push(&arena, &replay.inputs, host_system.read_file(&host_system, &arena, path).text);
    }
    assert_true(replay.inputs.count > 0);
    os_run_workers(1, run_inputs, &replay); // for the stack that the product has
    assert_string_equal(str_to_c(&arena, replay.differing), "");
    arena_free(&arena);
}

int main(void) {
    Arena arena = {0};
    Array(struct CMUnitTest) tests = {0};
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        array_push(&arena, &tests,
                   (struct CMUnitTest){target->name, replays, .initial_state = (void *)target});
    }
    int failures = _cmocka_run_group_tests("fuzz", tests.items, tests.count, NULL, NULL);
    arena_free(&arena);
    return failures;
}
