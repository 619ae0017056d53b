#include "engine/verdict_log.h"

#include "base/path.h"
#include "base/table.h"
#include "base/utf8.h"
#include "engine/masking.h"
#include "engine/problems.h"
#include "engine/settling.h"
#include "engine/verdict_inputs.h"
#include "os/digest.h"
#include "os/files.h"
#include "run/names.h"

#include <stdlib.h>

enum { MOST_TEXT = 256 << 10, MOST_FAILURES = 20, MOST_FRAMES = 30, MOST_ATTACHMENTS = 50 };
// In one turn of the loop, passes beyond this many writes wait for the end of the turn.
enum { MOST_WRITES = 8 };

typedef struct {
    uint64_t text;
    uint32_t listing;
    const Mask *mask; // NULL until it is needed
    bool has_run;     // a test of it has had a result other than `errored`
} LoggedFile;

// What a test that is still running has printed.
typedef struct {
    Arena arena;
    StrBuf text;
} TestOutput;

struct VerdictLog {
    Work work;
    WorkPool *pool; // NULL unless it is traced
    LoggedRun run;
    Arena arena; // the loop's, until the log is finished
    Catalog catalog;
    TestFileList first_files;
    Map files;     // LoggedFile, by path
    Map variables; // VariableList, by the address of a project
    Table outputs; // TestOutput, by id
    InputFinder finder;
    Arena scratch;
    StrBuf unwritten;
    Str unwritten_path;
    uv_check_t turn_end; // of a traced log
    unsigned writes;     // in this turn of the loop
    Error problem;       // the first one
    bool may_skip_tests; // see FileRun
    bool is_busy;
    bool is_complete;
    Map lost;
    VerdictLogDone *done;
    void *context;
};

VerdictLog *verdict_log_new(LoggedRun run) {
    VerdictLog *log = heap_alloc(sizeof(VerdictLog));
    log->run = run;
    log->may_skip_tests = run.options.extra_args.count > 0;
    log->catalog.arena = &log->arena;
    log->unwritten.arena = &log->scratch;
    log->finder = (InputFinder){&log->arena, run.search->host, .root = run.store->root};
    for (size_t i = 0; i < run.selection->files.count; i++) {
        const FileSelection *file = run.selection->files.items[i];
        verdict_log_add_file(log, file->file);
        if (!file->is_repeat) array_push(&log->arena, &log->first_files, file->file);
    }
    return log;
}

void verdict_log_add_file(VerdictLog *log, const TestFile *file) {
    catalog_add(&log->catalog, file);
    // In some frameworks an `.only` shuts out the tests of other files too.
    log->may_skip_tests = log->may_skip_tests || tests_have_only(file->tests);
}

void verdict_log_add_basis(const VerdictLog *log, Str path, BasisKind kind, Str inputs) {
    ScopedArena scratch = {0};
    StrBuf entries = {.arena = &scratch};
    verdict_file_add_basis(&entries, &(Basis){log->run.run, kind, .inputs = inputs});
    verdict_store_append(log->run.store, path, strbuf_str(&entries));
}

static LoggedFile *logged_file(VerdictLog *log, const TestFile *tests) {
    LoggedFile *file = map_get(&log->files, tests->path);
    if (file) return file;
    file = map_add(&log->arena, &log->files, tests->path, sizeof(LoggedFile));
    file->listing = listing_of(tests->tests);
    file->text = file_digest(tests->path, UINT64_MAX);
    if (file_facts(tests->path).changed_at > log->run.run) file->text = 0;
    return file;
}

static VariableList variables_of(VerdictLog *log, const Project *project) {
    Str key = {(const char *)&project, sizeof(const Project *)};
    const VerdictStore *store = log->run.store;
    VariableList *variables = map_get(&log->variables, key);
    if (variables) return *variables;
    variables = map_add(&log->arena, &log->variables, key, sizeof(VariableList));
    *variables = variables_of_launch(&log->arena, store->system, store->root, &project->launch);
    return *variables;
}

static const Mask *mask_of(VerdictLog *log, const TestFile *tests) {
    LoggedFile *file = logged_file(log, tests);
    if (file->mask) return file->mask;
    InputFinder *finder = &log->finder;
    if (!finder->sources) finder->sources = sources_new(finder->host, PARSE_ON_DEMAND);
    Str path = tests->path;
    StrList modules =
        input_finder_find(finder, (StrList){&path, 1, 1}, tests->project->launch.cwd).modules;
    VariableList variables = variables_of(log, tests->project);
    Mask mask = mask_new(&log->arena, variables, hidden_values(finder, variables, modules));
    file->mask = arena_copy(&log->arena, mask);
    return file->mask;
}

// The text is cut twice, so that the last cut cannot leave the start of a secret.
static Str storable_text(Arena *out, const Mask *mask, Str text) {
    text = mask_apply(out, mask, str_slice(text, 0, utf8_floor(text, (size_t)MOST_TEXT * 2)));
    size_t end = utf8_floor(text, MOST_TEXT);
    return end < text.len ? str_concat(out, str_slice(text, 0, end), S("…")) : text;
}

static Failure storable_failure(Arena *out, const Mask *mask, const Failure *failure) {
    Failure stored = {storable_text(out, mask, failure->message),
                      failure->has_values,
                      storable_text(out, mask, failure->expected),
                      storable_text(out, mask, failure->actual),
                      .where = failure->where,
                      .step = storable_text(out, mask, failure->step)};
    for (size_t i = 0; i < failure->stack.count && i < MOST_FRAMES; i++) {
        StackFrame frame = failure->stack.items[i];
        frame.function = storable_text(out, mask, frame.function);
        if (!path_is_absolute(frame.where.path))
            frame.where.path = storable_text(out, mask, frame.where.path);
        array_push(out, &stored.stack, frame);
    }
    return stored;
}

// A computed title can hold the value of a variable.
static void mask_titles(Arena *out, const Mask *mask, Verdict *verdict) {
    StrList titles = {0};
    for (size_t i = 0; i < verdict->titles.count; i++) {
        array_push(out, &titles, mask_apply(out, mask, verdict->titles.items[i]));
        verdict->is_masked |= !str_eq(titles.items[i], verdict->titles.items[i]);
    }
    verdict->titles = titles;
    TestId id = {0};
    if (!verdict->is_masked || !test_id_parse(out, verdict->id, &id)) return;
    id.titles = titles;
    verdict->id = test_id_format(out, id);
}

// A little more is kept than is stored, so that the cut is marked and splits no secret.
static void keep_output(VerdictLog *log, const Event *event) {
    TestOutput *output = table_add(&log->outputs, event->id, sizeof(TestOutput));
    output->text.arena = &output->arena;
    strbuf_add(&output->text,
               str_slice(event->text, 0, ((size_t)MOST_TEXT * 2) - output->text.len));
}

static void drop_output(VerdictLog *log, TestOutput *output) {
    if (!output) return;
    arena_free(&output->arena);
    table_remove(&log->outputs, output);
}

static Verdict verdict_of(VerdictLog *log, const CatalogFile *tree, const Event *event) {
    Arena *scratch = &log->scratch;
    LoggedFile *file = logged_file(log, tree->file);
    Verdict verdict = {log->run.run, file->text, .titles = event->titles, .project = event->project,
                       .status = STATUS_ERRORED};
    FailureList failures = event->failures;
    Failure error = failures.count > 0 ? failures.items[0] : (Failure){0};
    if (event->kind == EVENT_ERROR) {
        error.message = event->text;
        failures = (FailureList){&error, 1, 1};
    } else {
        verdict.id = event->id;
        verdict.status = event->status;
        verdict.line = event->line;
        verdict.duration_ms = event->duration_ms;
        verdict.is_flaky = event->is_flaky;
        const TestNode *node = map_get(&tree->nodes, verdict.id);
        verdict.is_shut_out = event->status == STATUS_SKIPPED &&
                              (log->may_skip_tests || event->may_be_filtered) &&
                              !(node && node->mode == MODE_SKIP);
        file->has_run |= event->status != STATUS_ERRORED && event->status != STATUS_CANCELLED;
    }
    if (map_get(&tree->nodes, verdict.id))
        verdict.listing = file->listing;
    else
        mask_titles(scratch, mask_of(log, tree->file), &verdict);
    for (size_t i = 0; i < failures.count && i < MOST_FAILURES; i++)
        array_push(scratch, &verdict.failures,
                   storable_failure(scratch, mask_of(log, tree->file), &failures.items[i]));
    TestOutput *output = table_get(&log->outputs, verdict.id);
    if (output && status_is_failure(verdict.status))
        verdict.output = str_copy(
            scratch, storable_text(scratch, mask_of(log, tree->file), strbuf_str(&output->text)));
    drop_output(log, output);
    size_t attachments = status_is_failure(verdict.status) ? event->attachments.count : 0;
    for (size_t i = 0; i < attachments && i < MOST_ATTACHMENTS; i++) {
        TestAttachment attachment = event->attachments.items[i];
        attachment.name = storable_text(scratch, mask_of(log, tree->file), attachment.name);
        attachment.text = storable_text(scratch, mask_of(log, tree->file), attachment.text);
        array_push(scratch, &verdict.attachments, attachment);
    }
    return verdict;
}

static void write_out(VerdictLog *log) {
    if (log->unwritten.len == 0) return;
    verdict_store_append(log->run.store, log->unwritten_path, strbuf_str(&log->unwritten));
    arena_reset(&log->scratch);
    log->unwritten = (StrBuf){.arena = &log->scratch};
    log->writes++;
}

static void on_turn_end(uv_check_t *handle) {
    VerdictLog *log = handle->data;
    write_out(log);
    log->writes = 0;
}

// Reused results come all at once, so they are written together at the end of their file.
void verdict_log_event(VerdictLog *log, const Event *event) {
    bool is_error = event->kind == EVENT_ERROR;
    if (event->kind == EVENT_OUTPUT && event->id.len) keep_output(log, event);
    if (!is_error && event->kind != EVENT_RESULT && event->kind != EVENT_FILE_END) return;
    // A set-up error about one file says only that a pick was wrong.
    if (log->run.options.collect_only || (event->is_setup_error && event->path.len > 0)) return;
    const CatalogFile *tree = catalog_file(&log->catalog, event->path);
    if (!tree && is_error && !log->problem.code) {
        Location where = event->failures.count > 0 ? event->failures.items[0].where : (Location){0};
        log->problem = error_copy(&log->arena, (Error){ERROR_SETUP, event->text, where});
    }
    if (!tree) return;
    if (!str_eq(log->unwritten_path, tree->file->path)) write_out(log);
    log->unwritten_path = tree->file->path;
    if (event->kind != EVENT_FILE_END) {
        Verdict verdict = verdict_of(log, tree, event);
        verdict_file_add_verdict(&log->unwritten, &verdict);
    }
    bool may_wait = log->pool && log->writes >= MOST_WRITES && event->kind == EVENT_RESULT &&
                    event->status == STATUS_PASSED;
    if (!event->is_cached && !may_wait) write_out(log);
}

// The problem goes under the folder of the projects whose files did not run, or else of them all.
static void record_problem(VerdictLog *log, bool has_unrun) {
    Str folder = {0};
    VariableList variables = {0};
    Map seen = {0};
    FileSelectionList files = log->run.selection->files;
    for (size_t i = 0; i < files.count; i++) {
        const TestFile *tests = files.items[i]->file;
        Str cwd = tests->project->launch.cwd;
        VariableList own = variables_of(log, tests->project);
        if (map_add_key(&log->arena, &seen,
                        (Str){(const char *)&tests->project, sizeof(const Project *)}))
            array_append(&log->arena, &variables, own);
        const LoggedFile *file = map_get(&log->files, tests->path);
        if (has_unrun && file && file->has_run) continue;
        if (!folder.len) folder = cwd;
        while (!path_is_inside(cwd, folder) && !path_is_root(folder)) folder = path_parent(folder);
    }
    problem_record(log->run.store, log->run.run, folder.len ? folder : log->run.search->start,
                   log->problem, variables);
}

static void settle_problems(VerdictLog *log) {
    CleanRun clean = {.run = log->run.run};
    FileSelectionList files = log->run.selection->files;
    for (size_t i = 0; i < files.count; i++) {
        const LoggedFile *file = map_get(&log->files, files.items[i]->file->path);
        if (file && file->has_run) array_push(&log->arena, &clean.ran, files.items[i]->file->path);
    }
    const Search *search = log->run.search;
    // Only a run in which the frameworks search has been through all that lies in its folders.
    bool covers = log->is_complete && log->run.selection->search && !log->problem.code;
    for (size_t i = 0; covers && i < search->picks.count; i++)
        array_push(&log->arena, &clean.covered, search->picks.items[i].path);
    problems_clear(log->run.store, clean);
    if (log->problem.code) record_problem(log, clean.ran.count < files.count);
}

static void settle(Work *work) {
    VerdictLog *log = (VerdictLog *)work;
    LoggedRun run = log->run;
    if (run.options.collect_only) return;
    TestFileList untraced = {0};
    for (size_t i = 0; i < run.selection->files.count; i++) {
        const FileSelection *file = run.selection->files.items[i];
        Settled settled = settle_file(
            run.store, (FileRun){run.selection, file, run.run, log->is_complete,
                                 run.options.extra_args.count > 0, log->may_skip_tests});
        if (settled.has_lost_failure) map_add_key(&log->arena, &log->lost, file->file->path);
        if (settled.lacks_basis && log->pool) array_push(&log->arena, &untraced, file->file);
    }
    verdict_inputs_trace(run.store, run.search, untraced, run.run,
                         run.options.update_snapshots ? INT64_MAX : run.run);
    settle_problems(log);
    if (run.selection->search) verdict_store_prune(run.store, map_keys(&log->arena, &log->files));
}

static void release(VerdictLog *log) {
    RecordList outputs = table_records(&log->arena, &log->outputs);
    for (size_t i = 0; i < outputs.count; i++) drop_output(log, outputs.items[i]);
    table_free(&log->outputs);
    if (log->finder.sources) sources_delete(log->finder.sources);
    arena_free(&log->scratch);
    arena_free(&log->arena);
    free(log);
}

static void on_closed(uv_handle_t *handle) {
    VerdictLog *log = handle->data;
    log->done(log->context, &log->lost);
    release(log);
}

static void on_settled(Work *work) {
    uv_close((uv_handle_t *)&((VerdictLog *)work)->turn_end, on_closed);
}

static void settle_if_due(VerdictLog *log) {
    if (log->is_busy || !log->done) return;
    log->work = (Work){.run = settle, .done = on_settled};
    work_pool_submit(log->pool, &log->work, true);
}

static void trace(Work *work) {
    const VerdictLog *log = (VerdictLog *)work;
    verdict_inputs_trace(log->run.store, log->run.search, log->first_files, log->run.run,
                         INT64_MAX);
}

static void on_traced(Work *work) {
    VerdictLog *log = (VerdictLog *)work;
    log->is_busy = false;
    settle_if_due(log);
}

// A run that updates snapshots may rewrite its test files, so it is traced only at its end.
void verdict_log_trace(VerdictLog *log, uv_loop_t *loop, WorkPool *pool) {
    log->pool = pool;
    uv_check_init(loop, &log->turn_end);
    log->turn_end.data = log;
    uv_check_start(&log->turn_end, on_turn_end);
    uv_unref((uv_handle_t *)&log->turn_end);
    if (log->run.options.collect_only || log->run.options.update_snapshots) return;
    log->is_busy = true;
    log->work = (Work){.run = trace, .done = on_traced};
    work_pool_submit(pool, &log->work, true);
}

void verdict_log_finish(VerdictLog *log, bool is_complete, VerdictLogDone *done, void *context) {
    log->is_complete = is_complete;
    write_out(log);
    uv_check_stop(&log->turn_end);
    log->done = done;
    log->context = context;
    settle_if_due(log);
}

void verdict_log_close(VerdictLog *log, bool is_complete) {
    log->is_complete = is_complete;
    settle(&log->work);
    release(log);
}
