#include "server/targets.h"

#include "base/path.h"
#include "plan/outline.h"
#include "server/documents.h"
#include "server/folders.h"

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

void targets_read(Planning *planning, Request *request, const Json *selection) {
    const Json *include = param_optional(request, selection, "include", JSON_ARRAY);
    const Json *exclude = param_optional(request, selection, "exclude", JSON_ARRAY);
    if (include && include->count == 0)
        request_fail(request, RPC_INVALID_PARAMS, "\"include\" is empty; leave it out for all");
    PickList included = {0};
    PickList excluded = {0};
    for (size_t i = 0; include && i < include->count; i++) {
        Error error = read_target(planning, request, &include->items[i], &included);
        if (error.code) array_push(&planning->arena, &planning->errors, error);
    }
    for (size_t i = 0; exclude && i < exclude->count; i++)
        (void)read_target(planning, request, &exclude->items[i], &excluded);
    ServerFolderList folders = folders_list(planning->server, request->arena, false);
    for (size_t i = 0; i < included.count; i++) share_out(planning, folders, included.items[i]);
    for (size_t i = 0; !include && i < folders.count; i++)
        pick_whole_folder(planning, folders.items[i]->path);
    exclude_from_parts(planning, excluded);
}
