#include "engine/report.h"

#include "base/path.h"
#include "engine/settling.h"
#include "engine/verdict_inputs.h"
#include "recording/present.h"

typedef Array(FileVerdicts) FileVerdictsList;

typedef struct {
    Arena *arena;
    Report report;
    Present present;
    Map staleness; // bool, by a file's path and a run
} Reader;

static bool has_changed(Reader *reader, VerdictInput input) {
    return present_answer(&reader->present, NULL, input.ask, input.path, &(StampedText){0}) !=
           input.answer;
}

static bool is_stale(Reader *reader, const FileVerdicts *file, const Verdict *verdict) {
    ScopedArena scratch = {0};
    Str key =
        str_concat(&scratch, file->path, (Str){(const char *)&verdict->run, sizeof(RunStamp)});
    bool *known = map_get(&reader->staleness, key);
    if (known) return *known;
    VerdictInputList inputs = verdict_inputs_of(&scratch, file, verdict);
    known = map_add(reader->arena, &reader->staleness, key, sizeof(bool));
    for (size_t i = 0; i < inputs.count && !*known; i++)
        *known = has_changed(reader, inputs.items[i]);
    return *known;
}

static void add_verdict(Reader *reader, const FileVerdicts *file, const Verdict *verdict,
                        const TestNode *node) {
    Event event = verdict_as_event(file->path, verdict);
    if (node) event.line = node->range.line;
    event.is_stale = is_stale(reader, file, verdict);
    reader->report.stale += event.is_stale;
    Event output = {
        EVENT_OUTPUT,           event.id, event.path, event.titles, .project = event.project,
        .text = verdict->output};
    if (output.text.len) array_push(reader->arena, &reader->report.events, output);
    array_push(reader->arena, &reader->report.events, event);
}

static void add_file(Reader *reader, const Selection *wanted, const FileSelection *file,
                     FileVerdicts *verdicts) {
    const CatalogFile *tree = catalog_file(&reader->report.catalog, verdicts->path);
    size_t before = reader->report.events.count;
    verdicts_follow_tree(verdicts, tree);
    for (size_t i = 0; i < verdicts->errors.count; i++)
        add_verdict(reader, verdicts, &verdicts->errors.items[i], NULL);
    for (size_t i = 0; i < verdicts->tests.count; i++) {
        const Verdict *verdict = &verdicts->tests.items[i];
        if (selection_has_verdict(reader->arena, wanted, file, tree, verdict))
            add_verdict(reader, verdicts, verdict, map_get(&tree->nodes, verdict->id));
    }
    if (reader->report.events.count > before)
        array_push(reader->arena, &reader->report.events,
                   (Event){.kind = EVENT_FILE_END, .path = verdicts->path});
}

static bool meets(PickList picks, Str path) {
    for (size_t i = 0; i < picks.count; i++) {
        if (path_is_inside(path, picks.items[i].path) || path_is_inside(picks.items[i].path, path))
            return true;
    }
    return false;
}

// A problem of no one file has the folder that it befell as its title.
static void add_problems(Reader *reader, PickList picks, VerdictList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Event event = verdict_as_event(S(""), &problems.items[i]);
        bool is_near = event.titles.count > 0 && meets(picks, event.titles.items[0]);
        event.titles.count = 0;
        if (is_near) array_push(reader->arena, &reader->report.events, event);
    }
}

static FileVerdictsList read_files(Reader *reader, const Search *search) {
    VerdictStore store = verdict_store_of(search->arena, search->system, search->root);
    StrList slots = verdict_store_slots(search->arena, &store);
    FileVerdictsList files = {0};
    for (size_t i = 0; i < slots.count; i++) {
        FileVerdicts file = verdict_slot_read(search->arena, slots.items[i]);
        if (str_eq(file.path, search->root))
            add_problems(reader, search->picks, file.errors);
        else if (meets(search->picks, file.path) &&
                 search->host->kind_of(search->host, file.path) == FILE_REGULAR)
            array_push(search->arena, &files, file);
    }
    array_sort(files, str_compare_keys);
    return files;
}

static void add_files(Reader *reader, Search *search, FileVerdictsList files) {
    PickList picks = search->picks;
    search->picks = (PickList){0};
    for (size_t i = 0; i < files.count; i++)
        array_push(search->arena, &search->picks, (Pick){.path = files.items[i].path});
    search_scan(search);
    search->errors.count = 0; // a file that has stopped being a test is simply left out
    reader->report.catalog = catalog_new(search->arena, search->files);
    SelectionResult wanted = selection_new(
        search->arena, (SelectionRequest){search->root, search->files, .picks = picks});
    for (size_t i = 0; i < wanted.selection.files.count; i++) {
        const FileSelection *file = wanted.selection.files.items[i];
        FileVerdicts *verdicts = array_search(files, &file->file->path, str_compare_keys);
        if (verdicts) add_file(reader, &wanted.selection, file, verdicts);
    }
    if (reader->report.events.count == 0)
        array_append(search->arena, &search->errors, wanted.errors);
}

Report report_read(Search *search) {
    Reader reader = {search->arena,
                     .present = {search->system, search->workspace, .root = search->root}};
    if (search->picks.count == 0)
        array_push(search->arena, &search->picks, (Pick){.path = search->start});
    FileVerdictsList files = read_files(&reader, search);
    if (files.count > 0) add_files(&reader, search, files);
    present_free(&reader.present);
    if (reader.report.events.count + search->errors.count == 0)
        array_push(search->arena, &search->errors,
                   (Error){ERROR_ABSENT,
                           .message = S(
                               "No verdict is on record for these tests. `jtr run` makes them.")});
    return reader.report;
}
