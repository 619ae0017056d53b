#include "server/planning.h"

#include "base/path.h"
#include "front/failed.h"
#include "plan/outline.h"
#include "server/documents.h"
#include "server/folders.h"
#include "watch/narrowing.h"

#include <stdlib.h>

static void add_error(Planning *planning, Str path, Str message) {
    array_push(&planning->arena, &planning->errors, (Error){ERROR_ABSENT, message, {.path = path}});
}

// A line counts in the text that the client sees, so it is turned into ids here.
static StrList ids_at_line(Request *request, const Json *target, Str uri) {
    uint32_t line = param_count(request, target, "line") + 1;
    const TestFile *file = documents_tests(request->server, request->arena, uri);
    TestList nodes = file ? outline_at_line(request->arena, file, line) : (TestList){0};
    StrList ids = {0};
    for (size_t i = 0; i < nodes.count; i++) array_push(request->arena, &ids, nodes.items[i]->id);
    return ids;
}

static void write_with_ids(JsonWriter *json, Request *request, const Json *target) {
    Str uri = param_string(request, target, "uri");
    bool has_line = param_optional(request, target, "line", JSON_NUMBER) != NULL;
    StrList ids = has_line ? ids_at_line(request, target, uri) : (StrList){0};
    if (ids.count == 0) {
        json_write_raw(json, NULL, json_to_text(request->arena, target));
        return;
    }
    json_open_object(json, NULL);
    json_write_string(json, "uri", uri);
    json_write_strings(json, "ids", ids);
    json_close_object(json);
}

Str selection_with_ids(Request *request, const Json *selection) {
    JsonWriter *json = object_begin(request->arena);
    for (size_t i = 0; i < selection->count; i++) {
        const Json *member = &selection->items[i];
        const char *key = str_to_c(request->arena, member->key);
        if (member->kind != JSON_ARRAY ||
            !(str_is(member->key, "include") || str_is(member->key, "exclude"))) {
            json_write_raw(json, key, json_to_text(request->arena, member));
            continue;
        }
        json_open_array(json, key);
        for (size_t j = 0; j < member->count; j++) write_with_ids(json, request, &member->items[j]);
        json_close_array(json);
    }
    return object_end(json);
}

// Adds the picks of one target, and returns the reason if it has none.
static Error read_target(Planning *planning, Request *request, const Json *target,
                         PickList *picks) {
    Arena *arena = &planning->arena;
    Str *uri = arena_new(arena, Str);
    *uri = str_copy(arena, param_string(request, target, "uri"));
    Str path = real_path_of_uri(arena, *uri);
    if (path.len == 0) request_fail(request, RPC_INVALID_PARAMS, "\"uri\" must be a file: URI");
    bool has_line = param_optional(request, target, "line", JSON_NUMBER) != NULL;
    StrList ids =
        has_line ? ids_at_line(request, target, *uri) : param_strings(request, target, "ids");
    if (ids.count == 0 && param_optional(request, target, "ids", JSON_ARRAY) && !has_line)
        request_fail(request, RPC_INVALID_PARAMS,
                     "\"ids\" is empty; leave it out for a whole file");
    if (request->code) return (Error){0};
    map_put(arena, &planning->uris, path, uri);
    const char *problem = NULL;
    if (has_line && ids.count == 0) problem = "No test or suite is at that line of";
    if (host_system.kind_of(&host_system, path) == FILE_ABSENT) problem = "Nothing is saved at";
    if (problem)
        return (Error){
            ERROR_ABSENT, str_format(arena, "%s %.*s.", problem, STR_ARG(path)), {.path = path}};
    if (ids.count == 0) array_push(arena, picks, (Pick){.path = path, .label = path});
    for (size_t i = 0; i < ids.count; i++) {
        Str id = str_copy(arena, ids.items[i]);
        if (!test_id_parse(request->arena, id, &(TestId){0}))
            request_fail(request, RPC_INVALID_PARAMS, "\"ids\" holds what is no id: %.*s",
                         STR_ARG(id));
        array_push(arena, picks, (Pick){.path = path, .id = id, .label = id});
    }
    return (Error){0};
}

static PlanPart *part_for(Planning *planning, Str folder) {
    for (size_t i = 0; i < planning->parts.count; i++) {
        if (str_eq(planning->parts.items[i]->folder, folder)) return planning->parts.items[i];
    }
    PlanPart *part = arena_new(&planning->arena, PlanPart);
    part->folder = str_copy(&planning->arena, folder);
    part->settings = settings_config(planning->server, &planning->arena, folder);
    array_push(&planning->arena, &planning->parts, part);
    return part;
}

static void pick_whole_folder(Planning *planning, Str folder) {
    PlanPart *part = part_for(planning, folder);
    array_push(&planning->arena, &part->picks, (Pick){.path = part->folder, .label = part->folder});
}

static bool is_below(Str path, Str folder) {
    return path.len > folder.len && path_is_inside(path, folder);
}

// Each file falls to the innermost workspace folder around it, whose settings it has in the tree.
static void share_out(Planning *planning, ServerFolderList folders, Pick pick) {
    const ServerFolder *around = folders_around(planning->server, pick.path);
    bool is_loose_file = !around && host_system.kind_of(&host_system, pick.path) != FILE_FOLDER;
    Str folder = around ? around->path : is_loose_file ? path_parent(pick.path) : pick.path;
    PlanPart *part = part_for(planning, folder);
    array_push(&planning->arena, &part->picks, pick);
    for (size_t i = 0; i < folders.count; i++) {
        if (is_below(folders.items[i]->path, pick.path))
            pick_whole_folder(planning, folders.items[i]->path);
    }
}

static void exclude_from_parts(Planning *planning, PickList excluded) {
    for (size_t i = 0; i < planning->parts.count; i++) {
        PlanPart *part = planning->parts.items[i];
        array_append(&planning->arena, &part->excluded, excluded);
        for (size_t j = 0; j < planning->parts.count; j++) {
            Str other = planning->parts.items[j]->folder;
            if (is_below(other, part->folder) && folders_around(planning->server, other))
                array_push(&planning->arena, &part->excluded, (Pick){.path = other});
        }
    }
}

static void read_targets(Planning *planning, Request *request, const Json *selection) {
    const Json *include = param_optional(request, selection, "include", JSON_ARRAY);
    const Json *exclude = param_optional(request, selection, "exclude", JSON_ARRAY);
    if (include && include->count == 0)
        request_fail(request, RPC_INVALID_PARAMS, "\"include\" is empty; leave it out for all");
    PickList included = {0};
    PickList excluded = {0};
    for (size_t i = 0; include && i < include->count; i++) {
        Error error = read_target(planning, request, &include->items[i], &included);
        if (error.code) add_error(planning, error.where.path, error.message);
    }
    for (size_t i = 0; exclude && i < exclude->count; i++)
        (void)read_target(planning, request, &exclude->items[i], &excluded);
    ServerFolderList folders = folders_list(planning->server, request->arena, false);
    for (size_t i = 0; i < included.count; i++) share_out(planning, folders, included.items[i]);
    for (size_t i = 0; !include && i < folders.count; i++)
        pick_whole_folder(planning, folders.items[i]->path);
    exclude_from_parts(planning, excluded);
}

Planning *planning_new(Request *request, const Json *selection) {
    if (!request->server->client.is_trusted) {
        request_fail(request, RPC_FAILED,
                     "This workspace is not trusted, so jtr runs nothing in it.");
        return NULL;
    }
    Planning *planning = heap_alloc(sizeof(Planning));
    Arena *arena = &planning->arena;
    planning->server = request->server;
    request->server->open_tasks++;
    planning->picks_failed =
        json_is_true(param_optional(request, selection, "failed", JSON_BOOLEAN));
    planning->pattern =
        str_copy(arena, json_string(param_optional(request, selection, "pattern", JSON_STRING)));
    planning->options.jobs = request->server->settings.jobs;
    planning->options.update_snapshots =
        json_is_true(param_optional(request, selection, "updateSnapshots", JSON_BOOLEAN));
    planning->options.coverage =
        json_is_true(param_optional(request, selection, "coverage", JSON_BOOLEAN));
    StrList args = param_strings(request, selection, "args");
    strlist_add_copies(arena, &planning->options.extra_args, args);
    read_targets(planning, request, selection);
    if (!request->code) return planning;
    planning_delete(planning);
    return NULL;
}

static PickList without_rejected(Arena *out, PickList picks, ErrorList rejected) {
    PickList kept = {0};
    for (size_t i = 0; i < picks.count; i++) {
        size_t j = 0;
        while (j < rejected.count && !str_eq(rejected.items[j].where.path, picks.items[i].path))
            j++;
        if (j == rejected.count) array_push(out, &kept, picks.items[i]);
    }
    return kept;
}

// Returns what is wrong with the part's picks.
static ErrorList plan_part(Planning *planning, PlanPart *part) {
    Arena *arena = &planning->arena;
    Search *search = &part->search;
    *search = search_new(arena, &host_system, part->folder);
    workspace_override(search->workspace, part->folder, part->settings);
    search->picks = part->picks;
    part->failed = failed_store_of(arena, &host_system, part->folder, search->root);
    part->exclusions = exclusions_new(arena, part->excluded);
    if (planning->picks_failed)
        failed_scan(search, &part->failed);
    else if (planning->order.kind)
        order_scan(search, &planning->order);
    else
        search_scan(search);
    array_append(arena, &planning->notes, search->notes);
    PickList picks = without_rejected(arena, search->picks, search->errors);
    if (picks.count > 0) {
        SelectionRequest request = {search->root, search->files, picks, planning->pattern};
        SelectionResult selected = selection_without(arena, request, &part->exclusions);
        part->selection = selected.selection;
        array_append(arena, &search->errors, selected.errors);
    }
    part->selection.ids_may_be_gone = planning->picks_failed || planning->order.kind;
    PlanOptions options = planning->options;
    if (planning->order.kind)
        options.leading_files = failures_first(arena, &part->selection, &part->failed);
    part->plan = plan_new(arena, &part->selection, options);
    return search->errors;
}

static bool names_tests(const PlanPart *part) {
    for (size_t i = 0; i < part->picks.count; i++) {
        if (part->picks.items[i].id.len > 0) return true;
    }
    return false;
}

static void plan_parts(Work *work) {
    Planning *planning = (Planning *)work;
    Arena *arena = &planning->arena;
    Error emptiness = {0};
    bool has_files = false;
    for (size_t i = 0; i < planning->parts.count; i++) {
        PlanPart *part = planning->parts.items[i];
        ErrorList errors = plan_part(planning, part);
        has_files |= part->selection.files.count > 0;
        // A folder without tests, or without failures, matters only if all are like that.
        bool may_be_empty =
            part->selection.files.count == 0 && (planning->picks_failed || !names_tests(part));
        for (size_t j = 0; j < errors.count; j++) {
            if (errors.items[j].code != ERROR_ABSENT || !may_be_empty)
                array_push(arena, &planning->errors, errors.items[j]);
            else
                emptiness = errors.items[j];
        }
    }
    if (planning->order.kind == ORDER_AFFECTED) planning->errors.count = 0;
    if (has_files || planning->errors.count > 0 || planning->order.kind == ORDER_AFFECTED) return;
    if (emptiness.code)
        add_error(planning, S(""), emptiness.message);
    else
        add_error(planning, S(""),
                  planning->parts.count > 0 ? S("Every picked test is excluded.")
                                            : S("Open a folder, or name a file."));
}

static void on_planned(Work *work) {
    Planning *planning = (Planning *)work;
    planning->on_ready(planning);
}

void planning_start(Planning *planning, void (*on_ready)(Planning *planning), void *context) {
    planning->work = (Work){.run = plan_parts, .done = on_planned};
    planning->on_ready = on_ready;
    planning->context = context;
    work_pool_submit(planning->server->pool, &planning->work, true);
}

void planning_delete(Planning *planning) {
    for (size_t i = 0; i < planning->parts.count; i++)
        search_close(&planning->parts.items[i]->search);
    planning->server->open_tasks--;
    server_flush_soon(planning->server);
    arena_free(&planning->arena);
    free(planning);
}

static void cancel_answer(void *context) {
    Planning *planning = context;
    deferred_cancelled(planning->request);
    planning->request = NULL;
}

static void give_answer(Planning *planning) {
    if (planning->request) {
        StrBuf result = {.arena = &planning->arena};
        planning->answer(planning, &(JsonWriter){.out = &result});
        deferred_answer(planning->request, strbuf_str(&result));
    }
    planning_delete(planning);
}

void planning_answer_with(Planning *planning, Request *request,
                          void (*answer)(Planning *planning, JsonWriter *result), void *context) {
    planning->answer = answer;
    planning->request = request_defer(request, cancel_answer, planning);
    planning_start(planning, give_answer, context);
}

TerminalPlan planning_for_terminal(Planning *planning) {
    Arena *arena = &planning->arena;
    TerminalPlan all = {0};
    for (size_t i = 0; i < planning->errors.count; i++)
        terminal_plan_add_problem(arena, &all, planning->errors.items[i]);
    for (size_t i = 0; i < planning->notes.count; i++)
        terminal_plan_add_notice(arena, &all, planning->notes.items[i].message);
    for (size_t i = 0; i < planning->parts.count; i++)
        terminal_plan_add(arena, &all, &planning->parts.items[i]->plan);
    return all;
}

void write_terminal_messages(JsonWriter *json, const TerminalPlan *plan) {
    json_open_array(json, "problems");
    for (size_t i = 0; i < plan->problems.count; i++)
        json_write_string(json, NULL, plan->problems.items[i].message);
    json_close_array(json);
    json_write_strings(json, "notices", plan->notices);
}
