#include "server/selection.h"

#include "base/path.h"
#include "engine/choosing.h"
#include "os/text.h"
#include "server/documents.h"
#include "server/folders.h"
#include "tree/test_index.h"

// A line counts in the text that the client sees, so it is turned into ids here.
static StrList ids_at_line(Request *request, const Json *target, Str uri) {
    uint32_t line = param_count(request, target, "line") + 1;
    const TestFile *file = documents_tests(request->server, request->arena, uri);
    TestList nodes = file ? tests_at_line(request->arena, file, line) : (TestList){0};
    StrList ids = {0};
    // The next target's reading may free this tree.
    for (size_t i = 0; i < nodes.count; i++)
        array_push(request->arena, &ids, str_copy(request->arena, nodes.items[i]->id));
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
static Error read_target(Request *request, Map *uris, const Json *target, PickList *picks) {
    Arena *arena = request->arena;
    const Host *host = server_of(request)->system->host;
    Str *uri = arena_new(arena, Str);
    *uri = param_string(request, target, "uri");
    Str path = real_path_of_uri(request->server, arena, *uri);
    if (path.len == 0) request_fail(request, RPC_INVALID_PARAMS, "\"uri\" must be a file: URI");
    bool has_line = param_optional(request, target, "line", JSON_NUMBER) != NULL;
    StrList ids =
        has_line ? ids_at_line(request, target, *uri) : param_strings(request, target, "ids");
    if (ids.count == 0 && param_optional(request, target, "ids", JSON_ARRAY) && !has_line)
        request_fail(request, RPC_INVALID_PARAMS,
                     "\"ids\" is empty; leave it out for a whole file");
    if (request->code) return (Error){0};
    map_put(arena, uris, path, uri);
    const char *problem = NULL;
    if (has_line && ids.count == 0) problem = "No test or suite is at that line of";
    if (host->kind_of(host, path) == FILE_ABSENT) problem = "Nothing is saved at";
    if (problem)
        return (Error){
            ERROR_ABSENT, str_format(arena, "%s %.*s.", problem, STR_ARG(path)), {.path = path}};
    if (ids.count == 0) array_push(arena, picks, (Pick){.path = path, .label = path});
    for (size_t i = 0; i < ids.count; i++) {
        Str id = ids.items[i];
        if (!test_id_parse(request->arena, id, &(TestId){0}))
            request_fail(request, RPC_INVALID_PARAMS, "\"ids\" holds what is no id: %.*s",
                         STR_ARG(id));
        array_push(arena, picks, (Pick){.path = path, .id = id, .label = id});
    }
    return (Error){0};
}

static void add_pick(Request *request, RunRequest *run, Str folder, Pick pick) {
    Arena *arena = request->arena;
    size_t at = 0;
    while (at < run->scopes.count && !str_eq(run->scopes.items[at].folder, folder)) at++;
    if (at == run->scopes.count)
        array_push(arena, &run->scopes,
                   (Scope){folder, .settings = settings_config(request->server, arena, folder)});
    array_push(arena, &run->scopes.items[at].picks, pick);
}

static void pick_whole_folder(Request *request, RunRequest *run, Str folder) {
    add_pick(request, run, folder, (Pick){.path = folder, .label = folder});
}

static bool is_below(Str path, Str folder) {
    return path.len > folder.len && path_is_inside(path, folder);
}

// Each file falls to the innermost workspace folder around it, whose settings it has in the tree.
static void share_out(Request *request, RunRequest *run, ServerFolderList folders, Pick pick) {
    const Server *server = request->server;
    const Host *host = server->system->host;
    const ServerFolder *around = folders_around(server, pick.path);
    bool is_loose_file = !around && host->kind_of(host, pick.path) != FILE_FOLDER;
    add_pick(request, run,
             around          ? around->path
             : is_loose_file ? path_parent(pick.path)
                             : pick.path,
             pick);
    for (size_t i = 0; i < folders.count; i++) {
        if (is_below(folders.items[i]->path, pick.path))
            pick_whole_folder(request, run, folders.items[i]->path);
    }
}

static void exclude_from_scopes(Request *request, RunRequest *run, PickList excluded,
                                StrList globs) {
    for (size_t i = 0; i < run->scopes.count; i++) {
        Scope *scope = &run->scopes.items[i];
        scope->excluded_globs = globs;
        array_append(request->arena, &scope->excluded, excluded);
        for (size_t j = 0; j < run->scopes.count; j++) {
            Str other = run->scopes.items[j].folder;
            if (is_below(other, scope->folder) && folders_around(request->server, other))
                array_push(request->arena, &scope->excluded, (Pick){.path = other});
        }
    }
}

static void read_scopes(Request *request, const Json *selection, ClientSelection *read) {
    RunRequest *run = &read->request;
    const Json *include = param_optional(request, selection, "include", JSON_ARRAY);
    const Json *exclude = param_optional(request, selection, "exclude", JSON_ARRAY);
    if (include && include->count == 0)
        request_fail(request, RPC_INVALID_PARAMS, "\"include\" is empty; leave it out for all");
    PickList included = {0};
    PickList excluded = {0};
    for (size_t i = 0; include && i < include->count; i++) {
        Error error = read_target(request, &read->uris, &include->items[i], &included);
        if (error.code) array_push(request->arena, &run->errors, error);
    }
    for (size_t i = 0; exclude && i < exclude->count; i++)
        (void)read_target(request, &read->uris, &exclude->items[i], &excluded);
    ServerFolderList folders = folders_list(request->server, request->arena, false);
    for (size_t i = 0; i < included.count; i++) share_out(request, run, folders, included.items[i]);
    for (size_t i = 0; !include && i < folders.count; i++)
        pick_whole_folder(request, run, folders.items[i]->path);
    exclude_from_scopes(request, run, excluded, param_strings(request, selection, "excludeGlobs"));
}

static StrList read_paths(Request *request, const Json *selection, const char *name) {
    StrList paths = param_strings(request, selection, name);
    for (size_t i = 0; i < paths.count; i++) {
        paths.items[i] = real_path_of_uri(request->server, request->arena, paths.items[i]);
        if (paths.items[i].len == 0)
            request_fail(request, RPC_INVALID_PARAMS, "\"%s\" must hold file: URIs", name);
    }
    return paths;
}

// A line of an unsaved text may be another function's on disk, so the whole file takes its place.
static Pick read_related(Request *request, const Json *item) {
    const Server *server = request->server;
    Arena *arena = request->arena;
    bool is_object = item->kind == JSON_OBJECT;
    Str uri = is_object ? param_string(request, item, "uri") : json_string(item);
    Str path = real_path_of_uri(server, arena, uri);
    if (path.len == 0)
        request_fail(request, RPC_INVALID_PARAMS, "\"related\" must hold file: URIs");
    Pick pick = {.path = path, .label = path};
    if (!is_object || !param_optional(request, item, "line", JSON_NUMBER)) return pick;
    uint32_t line = param_count(request, item, "line") + 1;
    if (text_version(host_read_text(server->system->host, arena, path).text) !=
        text_version(host_read_text(overlay_host(server->overlay), arena, path).text))
        return pick;
    return (Pick){path, line, .label = str_format(arena, "%.*s:%u", STR_ARG(path), line)};
}

static void read_narrowing(Request *request, const Json *selection, RunRequest *run) {
    run->name_pattern = json_string(param_optional(request, selection, "pattern", JSON_STRING));
    run->failed_only = param_flag(request, selection, "failed");
    run->reuses_passes = param_flag(request, selection, "cached");
    const Json *changed = json_get(selection, "changed");
    run->changed_since = json_string(changed);
    run->changed_only = run->changed_since.len > 0 || param_flag(request, selection, "changed");
    const Json *related = param_optional(request, selection, "related", JSON_ARRAY);
    for (size_t i = 0; related && i < related->count; i++)
        array_push(request->arena, &run->related, read_related(request, &related->items[i]));
    const Json *shard = param_optional(request, selection, "shard", JSON_OBJECT);
    if (!shard) return;
    run->shard.number = param_count(request, shard, "number");
    run->shard.count = param_count(request, shard, "count");
    run->timings_paths = read_paths(request, shard, "timings");
    if (run->shard.number == 0 || run->shard.number > run->shard.count ||
        run->shard.count > MOST_SHARDS)
        request_fail(request, RPC_INVALID_PARAMS,
                     "\"shard\" needs a number from 1 to its count, and a count up to %d",
                     MOST_SHARDS);
}

static double read_number(Request *request, const Json *selection, const char *name, double most) {
    double number = json_number(param_optional(request, selection, name, JSON_NUMBER), 0);
    if (number >= 0 && number <= most) return number;
    request_fail(request, RPC_INVALID_PARAMS, "\"%s\" needs a number from 0 to %.0f", name, most);
    return 0;
}

static void read_control(Request *request, const Json *selection, RunRequest *run) {
    run->control = (Control){(unsigned)read_number(request, selection, "bail", MOST_ATTEMPTS),
                             (unsigned)read_number(request, selection, "retries", MOST_ATTEMPTS),
                             (unsigned)read_number(request, selection, "repeat", MOST_ATTEMPTS),
                             param_flag(request, selection, "failOnFlaky")};
    run->options.timeout_seconds =
        read_number(request, selection, "timeout", LONGEST_TIMEOUT_SECONDS);
    if (run->control.retries && run->control.repeats > 1)
        request_fail(request, RPC_INVALID_PARAMS, "\"retries\" and \"repeat\" exclude each other");
}

static Choosing read_choosing(Request *request, const Json *selection, RunRequest *run) {
    const Server *server = request->server;
    Choosing choosing = {json_string(param_optional(request, selection, "script", JSON_STRING)),
                         param_strings(request, selection, "projects"),
                         param_strings(request, selection, "frameworks"),
                         param_strings(request, selection, "tags")};
    for (size_t i = 0; i < run->scopes.count; i++) {
        Error error = scope_choose(request->arena, server->system, &run->scopes.items[i], choosing);
        if (error.code) request_fail(request, RPC_INVALID_PARAMS, "%.*s", STR_ARG(error.message));
    }
    return choosing;
}

ClientSelection selection_read(Request *request, const Json *selection) {
    const Server *server = request->server;
    ClientSelection read = {0};
    if (!server->client.is_trusted) {
        request_fail(request, LSP_FAILED,
                     "This workspace is not trusted, so jtr runs nothing in it.");
        return read;
    }
    PlanOptions *options = &read.request.options;
    options->jobs = server->settings.jobs;
    options->update_snapshots = param_flag(request, selection, "updateSnapshots");
    read.request.skips_steps = param_flag(request, selection, "noPrepare");
    options->coverage = param_flag(request, selection, "coverage");
    options->extra_args = param_strings(request, selection, "args");
    read_narrowing(request, selection, &read.request);
    read_control(request, selection, &read.request);
    read_scopes(request, selection, &read);
    read.choosing = read_choosing(request, selection, &read.request);
    return read;
}

Map selection_copy_uris(Arena *out, const Map *uris) {
    Map copy = {0};
    for (size_t i = 0; i < uris->capacity; i++) {
        if (!uris->slots[i].hash) continue;
        Str *uri = arena_new(out, Str);
        *uri = str_copy(out, *(const Str *)uris->slots[i].value);
        map_put(out, &copy, str_copy(out, uris->slots[i].key), uri);
    }
    return copy;
}
