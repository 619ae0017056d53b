#include "server/planning.h"

#include "front/failed.h"
#include "server/targets.h"
#include "watch/narrowing.h"

#include <stdlib.h>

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
    targets_read(planning, request, selection);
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
    *search = search_new(arena, planning->server->system, part->folder);
    workspace_override(search->workspace, part->folder, part->settings);
    search->picks = part->picks;
    part->failed = failed_store_of(arena, planning->server->system, search->root);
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
    part->plan = plan_new(arena, search->system, &part->selection, options);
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
    if (!emptiness.code)
        emptiness.message = planning->parts.count > 0 ? S("Every picked test is excluded.")
                                                      : S("Open a folder, or name a file.");
    array_push(arena, &planning->errors,
               (Error){.code = ERROR_ABSENT, .message = emptiness.message});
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
