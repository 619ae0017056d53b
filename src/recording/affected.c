#include "recording/affected.h"

#include "base/path.h"
#include "impact/bonds.h"
#include "os/files.h"
#include "recording/reuse.h"

// A question that a changed path bears on.
typedef struct {
    Str changed;
    bool is_sure; // otherwise it counts only where the answer differs from the recorded one
} Touch;

typedef struct {
    Arena *out;
    Arena *scratch;
    Shelf *shelf;
    RecordedQuery query;
    Map added;
    Map folders; // changed paths that may stand for files below them
    Map touches; // by the address of a Question
    Map books;   // those whose questions are among the touches, by path
} Judge;

static void touch(Judge *judge, const Question *question, Touch how) {
    if (!question) return;
    Str key = {(const char *)&question, sizeof(const Question *)};
    Touch *kept = map_add(judge->scratch, &judge->touches, key, sizeof(Touch));
    if (!kept->is_sure) *kept = how;
}

// These depend on whether the path exists, and not on its text.
static void touch_places(Judge *judge, const Book *book, Str path, Touch how) {
    Arena *scratch = judge->scratch;
    Str folder = path_parent(path);
    Str stem = path_stem(path);
    Str name = import_name(str_skip(path, book->present->root.len));
    touch(judge, book_find(book, scratch, ASK_KIND, path), how);
    touch(judge, book_find(book, scratch, ASK_ENTRIES, folder), how);
    if (str_ends_with(path, S(".md"))) return;
    touch(judge, book_find(book, scratch, ASK_NAMESAKES, stem), how);
    if (str_is(path_name(folder), "__mocks__"))
        touch(judge,
              book_find(book, scratch, ASK_NAMESAKES,
                        path_child(scratch, path_parent(folder), path_name(stem))),
              how);
    if (!path_is_inside(path, book->launch->cwd)) return;
    touch(judge, book_find(book, scratch, ASK_NAMED, name), how);
    if (path_is_mock(path))
        touch(judge, book_find(book, scratch, ASK_NAMED, mock_name(scratch, name)), how);
}

static void touch_below_folders(Judge *judge, const Book *book) {
    for (size_t i = 0; judge->folders.count > 0 && i < book->questions.capacity; i++) {
        const Question *question = book->questions.slots[i].value;
        if (!book->questions.slots[i].hash || !ask_has_path(question->ask)) continue;
        Str path = question_subject(book, judge->scratch, question);
        for (; !path_is_root(path); path = path_parent(path)) {
            if (map_get(&judge->folders, path)) touch(judge, question, (Touch){path, true});
        }
    }
}

static void touch_book(Judge *judge, const Book *book) {
    if (!map_add_key(judge->scratch, &judge->books, book->path)) return;
    StrList changed = judge->query.query.changed;
    touch_below_folders(judge, book);
    for (size_t i = 0; book->questions.count > 0 && i < changed.count; i++) {
        Str path = changed.items[i];
        touch(judge, book_find(book, judge->scratch, ASK_TEXT, path), (Touch){path, true});
        touch(judge, book_find(book, judge->scratch, ASK_GLOBALS, path), (Touch){path, false});
        for (Str at = path; path_is_inside(at, book->present->root) && !path_is_root(at);
             at = path_parent(at)) {
            bool came_or_went = map_get(&judge->added, at) || !file_facts(at).exists;
            touch_places(judge, book, at, (Touch){path, came_or_went});
        }
    }
}

// A recording that was made after the change holds today's answers. If it failed, the change may
// be the cause.
static Affected pick_for_changes(Judge *judge, Book *book, const Recording *recording) {
    for (size_t i = 0; i < COUNT_OF(recording->sets); i++) {
        for (size_t j = 0; j < recording->sets[i]->inputs.count; j++) {
            const Input *input = recording->sets[i]->inputs.items[j];
            const Touch *how = map_get(
                &judge->touches, (Str){(const char *)&input->question, sizeof(const Question *)});
            if (!how) continue;
            bool is_doubt = !how->is_sure && input_holds_now(book, input);
            if (is_doubt && !recording->has_failed) continue;
            Str reason =
                is_doubt ? str_concat(judge->out, S("its last run failed, and looked at "),
                                      input->question->subject)
                : input->question->ask == ASK_TEXT
                    ? str_concat(judge->out, S("its last run used "), input->question->subject)
                    : input_describe_change(book, judge->out, input);
            return (Affected){.changed = str_copy(judge->out, how->changed), .reason = reason};
        }
    }
    return (Affected){0};
}

static bool is_untracked(Judge *judge, Book *book, const Question *question) {
    if (ask_is_of_variables(question->ask)) return true;
    if (question->ask != ASK_TEXT && question->ask != ASK_KIND && question->ask != ASK_ENTRIES)
        return false;
    Str path = question_subject(book, judge->scratch, question);
    if (question->ask == ASK_ENTRIES) path = path_child(judge->scratch, path, S("entry"));
    return !path_is_installed(path) && present_is_untracked(book->present, path);
}

// The last pass is the measure, so a file that such a change has broken is picked until it passes.
static Affected pick_for_untracked(Judge *judge, Book *book, const RecordingList *list) {
    const Recording *recording = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const Recording *other = list->items[i];
        if (!other->has_failed && !other->gap.len && !recording_broken_input(book, other))
            return (Affected){0};
        if (other->place == str_hash(book->present->root) &&
            (!recording || (recording->has_failed && !other->has_failed)))
            recording = other;
    }
    for (size_t i = 0; recording && i < COUNT_OF(recording->sets); i++) {
        for (size_t j = 0; j < recording->sets[i]->inputs.count; j++) {
            const Input *input = recording->sets[i]->inputs.items[j];
            if (input_holds_now(book, input) || !is_untracked(judge, book, input->question))
                continue;
            return (Affected){.changed = str_copy(
                                  judge->out, question_subject(book, judge->out, input->question)),
                              .reason = input_describe_change(book, judge->out, input)};
        }
    }
    return (Affected){0};
}

static const Recording *current_recording(Book *book, const RecordingList *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i]->gap.len && !recording_broken_input(book, list->items[i]))
            return list->items[i];
    }
    return NULL;
}

// Whether a recording alone decides for the file.
static bool is_settled_by_recording(Judge *judge, const TestFile *file) {
    const Launch *launch = &file->project->launch;
    const Runner *runner = file->project->framework->runner;
    if (!runner || !runner->records_inputs || (launch->script && !launch->is_observed) ||
        (judge->query.awaits_steps && launch->steps.count > 0))
        return false;
    Book *book = shelf_book(judge->shelf, file->project);
    return current_recording(book, book_recordings(book, file->path)) != NULL;
}

// The result has no reason if the file is not picked. `by_graph` may be NULL.
static Affected decide(Judge *judge, const TestFile *file, const Affected *by_graph) {
    const Runner *runner = file->project->framework->runner;
    if (!runner || !runner->records_inputs)
        return by_graph ? (Affected){.changed = by_graph->changed,
                                     .reason = by_graph->reason,
                                     .chain = by_graph->chain}
                        : (Affected){0};
    Book *book = shelf_book(judge->shelf, file->project);
    touch_book(judge, book);
    const RecordingList *list = book_recordings(book, file->path);
    const Recording *current = current_recording(book, list);
    const Recording *nearest = current || list->count == 0 ? current : list->items[0];
    Affected pick = nearest ? pick_for_changes(judge, book, nearest) : (Affected){0};
    if (!pick.reason.len && judge->query.counts_untracked)
        pick = pick_for_untracked(judge, book, list);
    bool is_settled =
        map_get(&judge->query.query.settled, file->path) && !(by_graph && by_graph->is_forced);
    // A chain of imports says more than a recording can.
    if (by_graph && (pick.reason.len ? !by_graph->is_unsure : !is_settled)) pick = *by_graph;
    // Another run would record no more than the last one did.
    if (list->count > 0 && !recording_broken_input(book, list->items[0])) pick.is_unsure = false;
    return pick;
}

// A recording shows nothing of what one file leaves in memory for another.
static AffectedList with_bound_files(Judge *judge, AffectedList picks) {
    ImpactQuery query = judge->query.query;
    if (!picks.count && !query.changed.count) return picks;
    Map by_path = {0};
    for (size_t i = 0; i < picks.count; i++)
        map_put(judge->scratch, &by_path, picks.items[i].file->path, &picks.items[i]);
    AffectedList more = bonds_follow(judge->out, impact_bonds(judge->out, query, &by_path),
                                     &by_path, judge->shelf->present.root);
    if (!more.count) return picks;
    for (size_t i = 0; i < more.count; i++)
        map_put(judge->scratch, &by_path, more.items[i].file->path, &more.items[i]);
    AffectedList all = {0};
    for (size_t i = 0; i < query.files.count; i++) {
        const Affected *pick = map_get(&by_path, query.files.items[i]->path);
        if (!pick) continue;
        array_push(judge->out, &all, *pick);
        array_last(&all).file = query.files.items[i];
    }
    return all;
}

Impact recorded_impact_of(Arena *out, Shelf *shelf, RecordedQuery query) {
    ScopedArena scratch = {0};
    Judge judge = {out, &scratch, shelf, .query = query};
    for (size_t i = 0; i < query.added.count; i++)
        map_add_key(&scratch, &judge.added, query.added.items[i]);
    const Host *host = query.query.host;
    for (size_t i = 0; i < query.query.changed.count; i++) {
        Str path = query.query.changed.items[i];
        if (host->kind_of(host, path) != FILE_REGULAR) map_add_key(&scratch, &judge.folders, path);
    }
    for (size_t i = 0; i < query.query.files.count; i++) {
        const TestFile *file = query.query.files.items[i];
        if (is_settled_by_recording(&judge, file))
            map_add_key(&scratch, &judge.query.query.settled, file->path);
    }
    Impact graph = impact_of(out, judge.query.query);
    Impact impact = {0};
    Map used = {0};
    size_t next = 0;
    for (size_t i = 0; i < query.query.files.count; i++) {
        const TestFile *file = query.query.files.items[i];
        bool is_in_graph = next < graph.affected.count && graph.affected.items[next].file == file;
        Affected pick = decide(&judge, file, is_in_graph ? &graph.affected.items[next++] : NULL);
        if (!pick.reason.len) continue;
        pick.file = file;
        array_push(out, &impact.affected, pick);
        map_add_key(&scratch, &used, pick.changed);
    }
    impact.affected = with_bound_files(&judge, impact.affected);
    for (size_t i = 0; i < graph.unknown.count; i++) {
        if (!map_get(&used, graph.unknown.items[i]))
            array_push(out, &impact.unknown, graph.unknown.items[i]);
    }
    return impact;
}
