#include "engine/related.h"

#include "base/path.h"
#include "coverage/callers.h"
#include "impact/bodies.h"
#include "os/text.h"
#include "tree/test_index.h"

// What the lines pick in one test file.
typedef struct {
    bool is_whole;
    Map ids;
} FilePart;

typedef struct {
    Search *search;
    Arena *arena;
    CoverageStore store;
    Map versions; // present ones, by path
    Map parts;    // FilePart, by path
    RelatedTests result;
} Narrower;

// The text that was measured, for a source that has been edited since.
typedef struct {
    SourceFunctions source;
    IndexList functions; // that hold both the line's functions and the edit; none if some does not
} EarlierText;

typedef struct {
    Pick pick;
    Str label;
    SourceFunctions source;
    IndexList functions;
    Map earlier; // EarlierText, by the bytes of its version
    StrList whole_files[WHOLE_COUNT];
} Line;

static TextVersion version_now(void *context, Str path) {
    Narrower *narrower = context;
    TextVersion *version = map_get(&narrower->versions, path);
    if (version) return *version;
    version = map_add(narrower->arena, &narrower->versions, path, sizeof(TextVersion));
    *version = input_version(narrower->search->host, path);
    return *version;
}

// The function of the earlier text that is this one, if the texts differ only inside its body.
static uint32_t same_function(const SourceFunctions *before, const SourceFunctions *after,
                              const SourceFunction *function) {
    Str tail = str_skip(after->text, function->end);
    if (!str_starts_with(before->text, str_slice(after->text, 0, function->body)) ||
        !str_ends_with(before->text, tail))
        return NO_FUNCTION;
    for (uint32_t i = 0; i < before->list.count; i++) {
        const SourceFunction *old = &before->list.items[i];
        if (old->start == function->start && old->end + tail.len == before->text.len) return i;
    }
    return NO_FUNCTION;
}

static const EarlierText *earlier_text(Narrower *narrower, Line *line, TextVersion version) {
    Arena *arena = narrower->arena;
    Str key = {(const char *)&version, sizeof(version)};
    EarlierText *earlier = map_get(&line->earlier, key);
    if (earlier) return earlier;
    earlier = map_add(arena, &line->earlier, key, sizeof(EarlierText));
    Str text = coverage_store_text(arena, &narrower->store, version);
    if (!text.ptr || !edit_is_in_bodies(line->pick.path, text, line->source.text)) return earlier;
    earlier->source = source_functions_of(arena, line->pick.path, text);
    IndexList found = {0};
    for (size_t i = 0; i < line->functions.count; i++) {
        const SourceFunction *list = line->source.list.items;
        uint32_t same = NO_FUNCTION;
        for (uint32_t at = line->functions.items[i]; at != NO_FUNCTION && same == NO_FUNCTION;
             at = list[at].parent)
            same = same_function(&earlier->source, &line->source, &list[at]);
        if (same == NO_FUNCTION) return earlier;
        array_push(arena, &found, same);
    }
    if (earlier->source.is_sound) earlier->functions = found;
    return earlier;
}

typedef struct {
    WholeReason whole;
    StrList ids; // of the nodes to pick
    size_t test_count;
} Callers;

static Callers callers_of(Arena *out, const PackedCalls *calls, Str path,
                          const SourceFunctions *source, IndexList functions) {
    const Reach *reaches =
        source_functions_reach(out, source, calls_unpack_source(out, calls, path));
    bool *is_caller = arena_new_array(out, bool, calls->callers.count + 1);
    Callers found = {0};
    for (size_t i = 0; i < functions.count && !found.whole; i++)
        found.whole = callers_mark(calls, &reaches[functions.items[i]], is_caller);
    for (size_t i = 0; i < calls->callers.count && !found.whole; i++) {
        if (!is_caller[i]) continue;
        Str id = calls->callers.items[i].node_id;
        if (id.len == 0) found.whole = WHOLE_UNLISTED;
        array_push(out, &found.ids, id);
        found.test_count++;
    }
    return found;
}

// A file that never entered an edited function runs as before. In one that did, the new code may
// lead any later test there.
static Callers find_callers(Narrower *narrower, Arena *out, Line *line, Str test_path) {
    if (!line->source.is_sound) return (Callers){.whole = WHOLE_UNPARSED};
    if (line->functions.count == 0) return (Callers){.whole = WHOLE_TOP_LEVEL};
    Str path = line->pick.path;
    StoredCalls stored;
    if (!coverage_store_calls(out, &narrower->store, test_path, &stored))
        return (Callers){.whole =
                             coverage_store_trace(out, &narrower->store, test_path, &stored.trace)
                                 ? WHOLE_NO_CALLS
                                 : WHOLE_NO_COVERAGE};
    if (!trace_is_current(&stored.trace, (PresentVersions){narrower, version_now}, path))
        return (Callers){.whole = WHOLE_STALE};
    const TracedSource *measured = trace_source(&stored.trace, path);
    if (!measured) return (Callers){.whole = WHOLE_UNMEASURED_SOURCE};
    if (measured->version == text_version(line->source.text))
        return callers_of(out, &stored.calls, path, &line->source, line->functions);
    const EarlierText *earlier = earlier_text(narrower, line, measured->version);
    if (earlier->functions.count == 0) return (Callers){.whole = WHOLE_STALE};
    Callers before = callers_of(out, &stored.calls, path, &earlier->source, earlier->functions);
    return (Callers){.whole = before.whole || before.ids.count > 0 ? WHOLE_EDITED : WHOLE_NO};
}

static Str function_label(Arena *out, const Line *line) {
    Str name = line->source.list.items[line->functions.items[0]].name;
    if (name.len == 0) name = S("the function");
    return str_format(out, "%.*s at %.*s", STR_ARG(name), STR_ARG(line->label));
}

static FilePart *add_file(Narrower *narrower, Affected affected) {
    Map *files = &narrower->result.effect.affected;
    Str path = affected.file->path;
    if (!map_get(files, path))
        map_put(narrower->arena, files, path, arena_copy(narrower->arena, affected));
    return map_add(narrower->arena, &narrower->parts, path, sizeof(FilePart));
}

static void pick_for_line(Narrower *narrower, Line *line, const Affected *affected) {
    Arena *arena = narrower->arena;
    ScopedArena scratch = {0};
    Str path = affected->file->path;
    Callers callers = find_callers(narrower, &scratch, line, path);
    if (callers.whole) {
        add_file(narrower, *affected)->is_whole = true;
        array_push(arena, &line->whole_files[callers.whole], path);
        return;
    }
    if (callers.ids.count == 0) return;
    Affected reached = *affected;
    reached.is_unsure = false;
    reached.reason =
        str_format(arena, "%zu test%s reached %.*s", callers.test_count,
                   callers.test_count == 1 ? "" : "s", STR_ARG(function_label(arena, line)));
    FilePart *part = add_file(narrower, reached);
    for (size_t i = 0; i < callers.ids.count; i++)
        map_add_key(arena, &part->ids, str_copy(arena, callers.ids.items[i]));
}

static const struct {
    const char *before_files;
    const char *after_files; // NULL for a reason that is the same for all files
    bool is_mended_by_run;
} REASONS[WHOLE_COUNT] = {
    [WHOLE_TOP_LEVEL] = {"the line is code of the top level", NULL, false},
    [WHOLE_UNPARSED] = {"jtr cannot read the functions of that file", NULL, false},
    [WHOLE_NO_COVERAGE] = {"no coverage is stored for ", "", true},
    [WHOLE_NO_CALLS] = {"the framework does not measure single tests in ", "", false},
    [WHOLE_UNMEASURED_SOURCE] = {"the coverage of ", " leaves that source out", false},
    [WHOLE_STALE] = {"the coverage of ", " is stale", true},
    [WHOLE_EDITED] = {"the function has changed since ", " ran it", true},
    [WHOLE_OVERLAP] = {"the tests of ", " overlap in time or start processes", false},
    [WHOLE_OUTSIDE] = {"the function ran outside any test in ", "", false},
    [WHOLE_IGNORED] = {"a comment may hide the function from coverage", NULL, false},
    [WHOLE_UNLISTED] = {"only a run can name the tests of ", "", false},
};

static void explain_whole_files(Narrower *narrower, const Line *line) {
    Arena *arena = narrower->arena;
    StrList clauses = {0};
    bool is_mended_by_run = false;
    for (WholeReason reason = WHOLE_NO; reason < WHOLE_COUNT; reason++) {
        StrList files = line->whole_files[reason];
        if (files.count == 0) continue;
        StrBuf clause = {.arena = arena};
        strbuf_add_c(&clause, REASONS[reason].before_files);
        if (REASONS[reason].after_files) {
            strbuf_add(&clause, path_relative(arena, narrower->search->root, files.items[0]));
            if (files.count > 1) strbuf_format(&clause, " and %zu more", files.count - 1);
            strbuf_add_c(&clause, REASONS[reason].after_files);
        }
        array_push(arena, &clauses, strbuf_str(&clause));
        is_mended_by_run |= REASONS[reason].is_mended_by_run;
    }
    if (clauses.count == 0) return;
    Str message = str_format(arena, "Picked whole test files for %.*s: %.*s.%s",
                             STR_ARG(line->label), STR_ARG(str_join(arena, clauses, S("; "))),
                             is_mended_by_run ? " A run with coverage narrows this." : "");
    array_push(arena, &narrower->result.notes, (Error){.message = message});
}

static size_t count_lines(Str text) {
    size_t count = 0;
    for (; text.len > 0; count++) (void)str_cut(&text, '\n');
    return count;
}

static void add_line(Narrower *narrower, Pick pick, const Selection *selection,
                     const Map *affected) {
    Arena *arena = narrower->arena;
    const Search *search = narrower->search;
    Str text = host_read_text(search->host, arena, pick.path).text;
    if (pick.line > count_lines(text)) return;
    Line line = {pick, .source = source_functions_of(arena, pick.path, text)};
    line.label = str_format(arena, "%.*s:%u",
                            STR_ARG(path_relative(arena, search->root, pick.path)), pick.line);
    line.functions = source_functions_at(arena, &line.source, pick.line);
    bool has_files = false;
    for (size_t i = 0; i < selection->files.count; i++) {
        const Affected *file = map_get(affected, selection->files.items[i]->file->path);
        if (file) pick_for_line(narrower, &line, file);
        has_files |= file != NULL;
    }
    explain_whole_files(narrower, &line);
    if (has_files && line.functions.count > 0)
        narrower->result.nothing =
            str_format(arena, "No test reached %.*s.", STR_ARG(function_label(arena, &line)));
}

static bool is_inside(Arena *scratch, const Branch *branch, const TestNode *outer) {
    TestId id = {0};
    if (!branch->node)
        return test_id_parse(scratch, branch->id, &id) &&
               title_path_leads_to(node_title_path(scratch, outer), id.titles);
    const TestNode *node = branch->node;
    while (node && node != outer) node = node->parent;
    return node != NULL;
}

// What both the file's picks and the ids name; NULL if that is nothing.
static const FileSelection *keep_ids(const Search *search, const FileSelection *file,
                                     const Map *ids) {
    Arena *arena = search->arena;
    Str path = file->file->path;
    TestList nodes = test_file_nodes(arena, file->file);
    PickList picks = {0};
    size_t listed = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (!map_get(ids, node->id)) continue;
        listed++;
        if (selection_covers(file, node)) array_push(arena, &picks, (Pick){path, .id = node->id});
        for (size_t j = 0; j < file->branches.count; j++) {
            if (is_inside(arena, &file->branches.items[j], node))
                array_push(arena, &picks, (Pick){path, .id = file->branches.items[j].id});
        }
    }
    // The listing can differ although no file does, as when a title holds a variable.
    if (listed < ids->count) return file;
    if (picks.count == 0) return NULL;
    SelectionRequest wanted = {
        search->root, {(const TestFile **)&file->file, 1, 1}, .picks = picks};
    FileSelection *part = (FileSelection *)selection_new(arena, wanted).selection.files.items[0];
    part->is_named = file->is_named;
    part->is_matched = file->is_matched;
    part->names_tests = file->names_tests;
    part->doubt = file->doubt;
    return part;
}

static void keep_parts(const Narrower *narrower, Selection *selection) {
    FileSelectionList *files = &selection->files;
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const FileSelection *file = files->items[i];
        const FilePart *part = map_get(&narrower->parts, file->file->path);
        if (part && !part->is_whole) file = keep_ids(narrower->search, file, &part->ids);
        if (part && file) files->items[kept++] = file;
    }
    files->count = kept;
}

RelatedTests related_narrow(Search *search, const RunRequest *request, Selection *selection) {
    Arena *arena = search->arena;
    Narrower narrower = {search, arena,
                         .store = coverage_store_of(arena, search->system, search->root)};
    ChangeEffect *effect = &narrower.result.effect;
    RunRequest part = *request;
    part.related = (PickList){0};
    for (size_t i = 0; i < request->related.count; i++) {
        if (!request->related.items[i].line)
            array_push(arena, &part.related, request->related.items[i]);
    }
    if (request_names_changes(&part)) *effect = changes_decide(search, &part);
    StrList whole = map_keys(arena, &effect->affected);
    for (size_t i = 0; i < whole.count; i++)
        map_put(arena, &narrower.parts, whole.items[i],
                arena_copy(arena, (FilePart){.is_whole = true}));
    part.changed_only = false;
    Map effects = {0}; // by source
    for (size_t i = 0; i < request->related.count; i++) {
        Pick *pick = &request->related.items[i];
        if (!pick->line) continue;
        ChangeEffect *of_source = map_add(arena, &effects, pick->path, sizeof(ChangeEffect));
        part.related = (PickList){pick, 1, 1};
        if (of_source->change_count == 0) *of_source = changes_decide(search, &part);
        effect->change_count++;
        add_line(&narrower, *pick, selection, &of_source->affected);
    }
    if (effect->change_count > 1 || effect->affected.count > 0 || !narrower.result.nothing.len)
        narrower.result.nothing = changes_explain_nothing(arena, request, effect);
    keep_parts(&narrower, selection);
    return narrower.result;
}

// Empty if nothing is wrong.
static Str problem_of(Arena *out, const Host *host, Pick pick, StrList unknown) {
    if (!pick.line)
        return strlist_contains(unknown, pick.path)
                   ? S("no such file or folder, and no test refers to it")
                   : S("");
    ScopedArena scratch = {0};
    FileResult file = host_read_text(host, &scratch, pick.path);
    if (file.error.code) return S("that is no file that can be read");
    size_t count = count_lines(file.text);
    if (pick.line <= count) return S("");
    return str_format(out, "the file has %zu line%s\nLeave out the line for the whole file.", count,
                      count == 1 ? "" : "s");
}

ErrorList related_check(Arena *out, const Host *host, const RunRequest *request, StrList unknown) {
    ErrorList errors = {0};
    for (size_t i = 0; i < request->related.count; i++) {
        Pick pick = request->related.items[i];
        Str problem = problem_of(out, host, pick, unknown);
        if (problem.len == 0) continue;
        Str message = str_format(out, "%.*s: %.*s", STR_ARG(pick.label), STR_ARG(problem));
        array_push(out, &errors, (Error){.code = ERROR_USAGE, .message = message});
    }
    return errors;
}
