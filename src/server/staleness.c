#include "server/staleness.h"

#include "base/path.h"
#include "coverage/model.h"
#include "os/digest.h"
#include "os/text.h"
#include "server/documents.h"

enum { POLLED_AT_ONCE = 50, ASKED_AT_ONCE = 100 };

struct FollowedInput {
    Ask ask;
    Str path;
    Str root;
    StampedText on_disk;
    uint64_t answer;
    size_t round; // in which it was last asked, from 1
    bool is_touched;
};

// An editor may hold a saved file with other line ends, or without its byte-order mark.
static uint64_t answer_in_buffer(const Server *server, Str path, uint64_t on_disk) {
    const OpenDocument *document = documents_find(server, path);
    if (!document) return on_disk;
    ScopedArena scratch = {0};
    Str saved = host_read_text(server->system->host, &scratch, path).text;
    Str shown = str_without_bom(document->text);
    // Some editors end every line, also the last one of a file that does not.
    if (!str_ends_with(saved, S("\n")) && str_ends_with(shown, S("\n")))
        saved = str_concat(&scratch, saved, S("\n"));
    return text_version(saved) == text_version(shown) ? on_disk : text_digest(document->text);
}

static void ask(Staleness *staleness, const Server *server, FollowedInput *input) {
    if (input->round == staleness->round + 1) return;
    staleness->present.system = server->system;
    staleness->present.root = input->root;
    uint64_t answer =
        present_answer(&staleness->present, NULL, input->ask, input->path, &input->on_disk);
    if (input->ask == ASK_TEXT) answer = answer_in_buffer(server, input->path, answer);
    staleness->has_changed |= input->round > 0 && answer != input->answer;
    input->answer = answer;
    input->round = staleness->round + 1;
}

static FollowedInput *follow(Staleness *staleness, Arena *scratch, Str root, VerdictInput wanted) {
    Arena *arena = &staleness->arena;
    FollowedInput *input =
        map_add(arena, &staleness->inputs, ask_key(scratch, wanted.ask, wanted.path),
                sizeof(FollowedInput));
    if (input->path.len) return input;
    *input = (FollowedInput){wanted.ask, str_copy(arena, wanted.path), .root = root};
    array_push(arena, &staleness->all, input);
    for (Str at = path_parent(input->path); map_add_key(arena, &staleness->folders, at);)
        at = path_parent(at);
    return input;
}

// The run may know of a change that the server has not heard of, so a difference is checked.
static void expect(Staleness *staleness, const Server *server, Arena *out, Str root,
                   Footing *footing, VerdictInputList inputs) {
    ScopedArena scratch = {0};
    for (size_t i = 0; i < inputs.count; i++, arena_reset(&scratch)) {
        FollowedInput *input = follow(staleness, &scratch, root, inputs.items[i]);
        uint64_t answer = inputs.items[i].answer;
        if (!input->round || input->answer != answer) ask(staleness, server, input);
        footing->is_stale |= input->answer != answer;
        array_push(out, &footing->expected, (Expectation){input, answer});
    }
}

static const Footing *footing_of(FootingList footings, RunStamp run) {
    for (size_t i = 0; i < footings.count; i++) {
        if (footings.items[i].run == run) return &footings.items[i];
    }
    return NULL;
}

FootingList staleness_footings(Staleness *staleness, const Server *server, Arena *out, Str root,
                               const FileVerdicts *file) {
    ScopedArena scratch = {0};
    FootingList footings = {0};
    for (size_t i = 0; i < file->tests.count + file->errors.count; i++) {
        const Verdict *verdict = i < file->tests.count ? &file->tests.items[i]
                                                       : &file->errors.items[i - file->tests.count];
        if (footing_of(footings, verdict->run)) continue;
        Footing footing = {.run = verdict->run};
        expect(staleness, server, out, root, &footing, verdict_inputs_of(&scratch, file, verdict));
        array_push(out, &footings, footing);
    }
    return footings;
}

bool footings_are_stale(FootingList footings, RunStamp run) {
    const Footing *footing = footing_of(footings, run);
    return footing && footing->is_stale;
}

bool footings_have_turned(FootingList footings) {
    for (size_t i = 0; i < footings.count; i++) {
        const Footing *footing = &footings.items[i];
        bool is_stale = false;
        for (size_t j = 0; j < footing->expected.count && !is_stale; j++)
            is_stale =
                footing->expected.items[j].input->answer != footing->expected.items[j].answer;
        if (is_stale != footing->is_stale) return true;
    }
    return false;
}

static void touch(Staleness *staleness, FollowedInput *input) {
    if (!input || input->is_touched) return;
    input->is_touched = true;
    array_push(&staleness->arena, &staleness->touched, input);
}

bool staleness_touch(Staleness *staleness, Str path) {
    ScopedArena scratch = {0};
    const Str keys[] = {ask_key(&scratch, ASK_TEXT, path), ask_key(&scratch, ASK_KIND, path),
                        ask_key(&scratch, ASK_ENTRIES, path),
                        ask_key(&scratch, ASK_ENTRIES, path_parent(path)),
                        ask_key(&scratch, ASK_NAMESAKES, path_stem(path))};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        touch(staleness, map_get(&staleness->inputs, keys[i]));
    bool is_folder = map_get(&staleness->folders, path) != NULL;
    for (size_t i = 0; is_folder && i < staleness->all.count; i++) {
        if (path_is_inside(staleness->all.items[i]->path, path))
            touch(staleness, staleness->all.items[i]);
    }
    return staleness->touched.count > 0;
}

void staleness_poll(Staleness *staleness) {
    for (size_t i = 0; i < size_min(POLLED_AT_ONCE, staleness->all.count); i++)
        touch(staleness, staleness->all.items[staleness->next_polled++ % staleness->all.count]);
}

bool staleness_catch_up(Staleness *staleness, const Server *server) {
    for (size_t i = 0; i < ASKED_AT_ONCE && staleness->touched.count > 0; i++) {
        FollowedInput *input = staleness->touched.items[--staleness->touched.count];
        input->is_touched = false;
        ask(staleness, server, input);
    }
    return staleness->touched.count == 0;
}

void staleness_rest(Staleness *staleness) {
    present_free(&staleness->present);
    staleness->present = (Present){0};
    staleness->round++;
}

void staleness_free(Staleness *staleness) {
    staleness_rest(staleness);
    arena_free(&staleness->arena);
}
