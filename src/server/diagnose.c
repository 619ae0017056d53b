#include "server/diagnose.h"

#include "base/path.h"
#include "engine/diagnosis.h"
#include "server/folders.h"
#include "server/selection.h"
#include "server/wire.h"

#include <stdlib.h>

typedef struct {
    Server *server;
    Arena arena;
    Deferred *request;
    Diagnosis *diagnosis;
    Progress progress;
    Map uris;
    StrList framework_args;
    Choosing choosing;
} ServerDiagnosis;

static void write_suspect(const Wire *wire, const char *key, Suspect suspect) {
    json_open_object(wire->json, key);
    wire->write_file(wire, suspect.path);
    if (suspect.id.len) json_write_string(wire->json, "id", suspect.id);
    if (suspect.id.len) json_write_strings(wire->json, "titles", suspect.titles);
    if (suspect.line) wire->write_position(wire, (Location){suspect.path, suspect.line, 0});
    json_close_object(wire->json);
}

static void write_command(ServerDiagnosis *asked, JsonWriter *json, const Finding *finding) {
    const ServerFolder *around = folders_around(asked->server, finding->test.path);
    Str folder = around ? around->path : path_parent(finding->test.path);
    Rerun rerun = {finding->catalog, asked->server->system->host, folder, asked->framework_args,
                   asked->choosing};
    json_write_string(json, "command", finding_command(&asked->arena, finding, &rerun));
    json_write_string(json, "cwd", folder);
}

static Str answer_of(ServerDiagnosis *asked, const Finding *finding) {
    Arena *arena = &asked->arena;
    JsonWriter *json = object_begin(arena);
    Spelling spelling = {asked->server, &asked->uris};
    Wire wire = lsp_wire(json, arena, &spelling);
    bool is_found = finding->kind != FINDING_NONE;
    json_write_string(json, "finding", str_from(finding_name(finding->kind)));
    json_write_string(json, "summary",
                      is_found ? finding_sentence(arena, finding)
                               : finding->errors.items[0].message);
    json_write_number(json, "runs", finding->runs);
    json_write_number(json, "failedRuns", finding->failed_runs);
    if (is_found && finding->test.id.len) {
        write_suspect(&wire, "test", finding->test);
        write_command(asked, json, finding);
    }
    wire_failures(&wire, finding->failures);
    json_open_array(json, "others");
    for (size_t i = 0; is_found && i < finding->others.count; i++)
        write_suspect(&wire, NULL, finding->others.items[i]);
    json_close_array(json);
    return object_end(json);
}

static void on_done(void *context, const Finding *finding) {
    ServerDiagnosis *asked = context;
    progress_end(asked->server, &asked->progress, S(""));
    if (finding->is_cancelled)
        deferred_cancelled(asked->request);
    else
        deferred_answer(asked->request, answer_of(asked, finding));
    arena_free(&asked->arena);
    free(asked);
}

static void on_stage(void *context, Str text) {
    ServerDiagnosis *asked = context;
    progress_report(asked->server, &asked->progress, text, -1);
}

static void cancel(void *asked) {
    diagnosis_cancel(((ServerDiagnosis *)asked)->diagnosis);
}

void handle_diagnose(Request *request) {
    Server *server = request->server;
    ClientSelection read = selection_read(request, request->params);
    if (!request->code && !param_optional(request, request->params, "include", JSON_ARRAY))
        request_fail(request, RPC_INVALID_PARAMS, "\"include\" must name a test or a file");
    if (request->code) return;
    ServerDiagnosis *asked = heap_alloc(sizeof(ServerDiagnosis));
    asked->server = server;
    asked->uris = selection_copy_uris(&asked->arena, &read.uris);
    strlist_add_copies(&asked->arena, &asked->framework_args, read.request.options.extra_args);
    asked->choosing.script = str_copy(&asked->arena, read.choosing.script);
    strlist_add_copies(&asked->arena, &asked->choosing.projects, read.choosing.projects);
    asked->request = request_defer(request, cancel, asked);
    progress_begin(server, &asked->progress,
                   (ProgressOptions){"Diagnosing a test",
                                     .token = json_get(request->params, "workDoneToken")});
    asked->diagnosis = diagnosis_start(&server->engine, &read.request,
                                       (DiagnosisListener){asked, on_stage, on_done});
}
