#include "plan/request.h"

#include "base/json.h"
#include "framework/held.h"
#include "framework/runner.h"
#include "framework/updating.h"
#include "tree/test_index.h"

static void write_title_path(JsonWriter *json, const char *key, TitlePath path) {
    json_open_array(json, key);
    for (size_t i = 0; i < path.count; i++) json_write_strings(json, NULL, path.items[i].pieces);
    json_close_array(json);
}

static size_t count_outer_suites(const TestNode *node) {
    while (node_is_subtest(node)) node = node->parent;
    return node_depth(node->parent);
}

static void write_branch(JsonWriter *json, const Branch *branch) {
    json_open_object(json, NULL);
    write_title_path(json, "titles", branch->titles);
    json_write_boolean(json, "suite", branch->kind == KIND_SUITE);
    if (branch->node)
        json_write_number(json, "outerSuites", (double)count_outer_suites(branch->node));
    if (branch->twin >= 0) {
        json_write_number(json, "twin", (double)branch->twin);
    } else if (branch->node && (branch->has_wildcard || branch->has_twin)) {
        const Range ranges[] = {branch->node->range, branch->node->caller};
        json_open_array(json, "within");
        for (size_t i = 0; i < COUNT_OF(ranges) && ranges[i].line; i++) {
            json_open_array(json, NULL);
            json_write_number(json, NULL, ranges[i].line);
            json_write_number(json, NULL, ranges[i].end_line);
            json_close_array(json);
        }
        json_close_array(json);
    }
    json_close_object(json);
}

// The tests that must run, whatever their own names, for a subtest to meet the name pattern.
static void write_parents(JsonWriter *json, const Selection *selection, const FileSelection *file) {
    Arena scratch = {0};
    TestList nodes = test_file_nodes(&scratch, file->file);
    json_open_array(json, "parents");
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (!node_is_subtest(node) || !selection_covers(file, node)) continue;
        if (node_has_wildcard(node) || selection_name_fits_node(selection, &scratch, node)) {
            write_title_path(json, NULL, node_title_path(&scratch, node->parent));
        }
    }
    json_close_array(json);
    arena_free(&scratch);
}

static void write_suites(JsonWriter *json, TestList siblings) {
    Arena scratch = {0};
    for (size_t i = 0; i < siblings.count; i++) {
        const TestNode *node = siblings.items[i];
        if (node->kind != KIND_SUITE) continue;
        size_t place = 0;
        for (size_t j = 0; j < i; j++) place += str_eq(siblings.items[j]->title, node->title);
        json_open_object(json, NULL);
        write_title_path(json, "titles", node_title_path(&scratch, node));
        if (!node_has_wildcard(node)) json_write_number(json, "place", (double)place);
        json_close_object(json);
        write_suites(json, node->children);
    }
    arena_free(&scratch);
}

static void write_file(JsonWriter *json, const Selection *selection, const FileSelection *file) {
    json_open_object(json, NULL);
    json_write_string(json, "path", file->file->path);
    if (file->names_tests) json_write_boolean(json, "namesTests", true);
    size_t declarations = 0;
    for (size_t i = 0; i < file->file->tests.count; i++) {
        if (!file->file->tests.items[i]->is_conditional) declarations++;
    }
    json_write_number(json, "declarations", (double)declarations);
    const TestList *tests = &file->file->tests;
    json_write_boolean(json, "isOpenEnded",
                       tests->count > 0 && node_is_uncertain(array_last(tests)));
    if (file->branches.count > 0) {
        json_open_array(json, "picks");
        for (size_t i = 0; i < file->branches.count; i++)
            write_branch(json, &file->branches.items[i]);
        json_close_array(json);
        json_open_array(json, "lines");
        for (size_t i = 0; i < file->lines.count; i++)
            json_write_number(json, NULL, file->lines.items[i]);
        json_close_array(json);
    }
    if (selection->name_regex) write_parents(json, selection, file);
    const Runner *runner = file->file->project->framework->runner;
    if (runner && runner->runs_suites_as_tests) {
        json_open_array(json, "suites");
        write_suites(json, file->file->tests);
        json_close_array(json);
    }
    json_close_object(json);
}

Str request_json(Arena *out, const Selection *selection, const Invocation *invocation,
                 const RunnerRequest *request) {
    FileSelectionList files = invocation->files;
    StrBuf text = {.arena = out};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    if (request->workers) json_write_number(&json, "workers", request->workers);
    if (request->debug.is_on) json_write_number(&json, "debugPort", request->debug.port);
    // A held framework was started by its script, and so without the debugger's variables.
    if (request->debug.session && !launch_is_held(request->launch) &&
        invocation->project->framework->runner->debugging.debugger == DEBUGGER_NODE)
        json_write_boolean(&json, "hasDebugger", true);
    if (request->bail) json_write_number(&json, "bail", request->bail);
    if (request->may_retry) json_write_boolean(&json, "mayRetry", true);
    if (request->has_timeout) json_write_boolean(&json, "hasTimeout", true);
    if (request->is_untested) json_write_boolean(&json, "isUntested", true);
    if (runner_updates_snapshots(invocation->project->framework->runner, request))
        json_write_boolean(&json, "updatesSnapshots", true);
    if (runner_filters_update(invocation->project->framework->runner, request))
        json_write_boolean(&json, "isFiltered", true);
    if (request->searches) json_write_strings(&json, "folders", request->folders);
    if (invocation->only_searches) json_write_boolean(&json, "onlySearches", true);
    if (invocation->is_whole) json_write_boolean(&json, "isWhole", true);
    if (request->must_find_files) json_write_boolean(&json, "mustFindFiles", true);
    if (request->collect_only) json_write_boolean(&json, "collectOnly", true);
    if (selection->name_regex) {
        json_write_string(&json, "pattern", selection->name_pattern);
        json_write_string(&json, "flags", selection->name_flags);
    }
    json_open_array(&json, "files");
    for (size_t i = 0; i < files.count; i++) write_file(&json, selection, files.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    return strbuf_str(&text);
}
