#include "server/debug_sessions.h"

#include "base/path.h"
#include "server/folders.h"
#include "server/run_line.h"
#include "server/selection.h"
#include "server/uri.h"
#include "wire/debug_configuration.h"

#include <stdlib.h>

typedef struct {
    Arena arena;
    const Server *server;
    EngineRun *run;
    Deferred *request; // NULL once it is cancelled
    RunRequest asked;
    Str event_socket;
} Answer;

// The user's options differ by folder and by framework, so each pair gets a session.
typedef struct {
    const Scope *scope;
    const Framework *framework;
    size_t file_count;
    Str file; // the first
    StrList skipped_frameworks;
} Session;

typedef Array(Session) SessionList;

static void add_file(Arena *out, SessionList *sessions, const Scope *scope, const TestFile *file) {
    const Framework *framework = file->project->framework;
    size_t at = 0;
    while (at < sessions->count && sessions->items[at].framework != framework) at++;
    if (at == sessions->count)
        array_push(out, sessions, (Session){scope, framework, .file = file->path});
    sessions->items[at].file_count++;
}

static SessionList sessions_of(Arena *out, const Answer *answer, size_t index) {
    const RunPlan *plan = &answer->run->plan;
    const Scope *scope = &answer->asked.scopes.items[index];
    FileSelectionList files = plan->scopes.items[index]->selection.files;
    SessionList sessions = {0};
    for (size_t i = 0; i < files.count; i++) add_file(out, &sessions, scope, files.items[i]->file);
    for (size_t i = 0; i < plan->scripts.scripts.count; i++) {
        const PlannedScript *script = plan->scripts.scripts.items[i];
        if (script->scope == index && script->test)
            add_file(out, &sessions, scope, script->test->file);
    }
    for (size_t i = 0; i < sessions.count; i++) {
        for (size_t j = 0; j < sessions.count; j++) {
            if (j != i)
                array_push(out, &sessions.items[i].skipped_frameworks,
                           str_from(sessions.items[j].framework->name));
        }
    }
    return sessions;
}

// Editors expand `${...}` in each string of a configuration, and have no escape for it.
static Str without_dollars(Arena *out, Str json) {
    StrBuf text = {.arena = out};
    for (size_t i = 0; i < json.len; i++)
        strbuf_add(&text, json.ptr[i] == '$' ? S("\\u0024") : str_slice(json, i, i + 1));
    return strbuf_str(&text);
}

static Str order_of(Arena *out, const Answer *answer, const Session *session) {
    const Scope *scope = session->scope;
    JsonWriter *json = object_begin(out);
    json_write_strings(json, "arguments", run_line_arguments(out, &answer->asked, scope));
    json_write_strings(json, "frameworkArguments", answer->asked.options.extra_args);
    json_write_string(json, "settings", scope->settings);
    json_write_strings(json, "skippedFrameworks", session->skipped_frameworks);
    json_write_string(json, "folder", scope->folder);
    const ServerFolder *folder = folders_around(answer->server, scope->folder);
    json_write_string(json, "folderUri", folder ? folder->uri : uri_from_path(out, scope->folder));
    json_write_string(json, "eventSocket", answer->event_socket);
    return without_dollars(out, object_end(json));
}

static void write_session(JsonWriter *json, Arena *arena, const Answer *answer,
                          const Session *session) {
    const char *label = session->framework->label;
    json_open_object(json, NULL);
    json_write_string(
        json, "name",
        session->file_count > 1
            ? str_format(arena, "%s: %zu files", label, session->file_count)
            : str_format(arena, "%s: %.*s", label, STR_ARG(path_name(session->file))));
    json_write_string(json, "type", S("node"));
    json_write_string(json, "request", S("launch"));
    json_write_string(json, "runtimeExecutable", own_path(arena));
    json_write_raw(json, "args", S("[\"--\",\"--\"]"));
    json_write_string(json, "cwd", session->scope->folder);
    json_open_object(json, "env");
    json_write_string(json, DEBUGGEE_ORDER, order_of(arena, answer, session));
    json_close_object(json);
    json_write_boolean(json, "autoAttachChildProcesses", true);
    // js-debug would choose a flag by the Node on PATH, which need not be the tests' runtime.
    json_write_string(json, "experimentalNetworking", S("off"));
    debug_defaults_write(json);
    json_close_object(json);
}

static void write_messages(JsonWriter *json, const char *key, ErrorList errors) {
    json_open_array(json, key);
    for (size_t i = 0; i < errors.count; i++)
        json_write_string(json, NULL, errors.items[i].message);
    json_close_array(json);
}

static Str answer_json(Arena *arena, const Answer *answer) {
    const RunPlan *plan = &answer->run->plan;
    StrList frameworks = {0};
    StrList first_files = {0};
    JsonWriter *json = object_begin(arena);
    json_open_array(json, "configurations");
    for (size_t i = 0; i < plan->scopes.count; i++) {
        SessionList sessions = sessions_of(arena, answer, i);
        for (size_t j = 0; j < sessions.count; j++) {
            write_session(json, arena, answer, &sessions.items[j]);
            array_push(arena, &frameworks, str_from(sessions.items[j].framework->name));
            array_push(arena, &first_files, sessions.items[j].file);
        }
    }
    json_close_array(json);
    json_write_strings(json, "frameworks", frameworks);
    json_write_strings(json, "firstFiles", first_files);
    // A session reports its own problems.
    write_messages(json, "problems", frameworks.count ? answer->asked.errors : plan->errors);
    write_messages(json, "notices", frameworks.count ? (ErrorList){0} : plan->notes);
    return object_end(json);
}

static void on_event(void *context, const Event *event) {
    Answer *answer = context;
    if (event->kind != EVENT_END) return;
    if (answer->request) deferred_answer(answer->request, answer_json(&answer->arena, answer));
    arena_free(&answer->arena);
    free(answer);
}

static void cancel(void *context) {
    Answer *answer = context;
    deferred_cancelled(answer->request);
    answer->request = NULL;
    engine_cancel(answer->run);
}

void handle_debug_sessions(Request *request) {
    Server *server = request->server;
    const Json *socket = param_optional(request, request->params, "eventSocket", JSON_STRING);
    RunRequest run = selection_read(request, request->params).request;
    if (request->code) return;
    Answer *answer = heap_alloc(sizeof(Answer));
    *answer = (Answer){.server = server};
    answer->asked = request_copy(&answer->arena, &run);
    answer->event_socket = str_copy(&answer->arena, json_string(socket));
    // Each start of a session runs the steps, so this plan does not.
    run.only_plans = run.skips_steps = run.options.debug.is_on = true;
    answer->request = request_defer(request, cancel, answer);
    answer->run = engine_run(&server->engine, &run, (EventSink){answer, on_event});
}
