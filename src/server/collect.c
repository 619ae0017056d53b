#include "server/collect.h"

#include "server/folders.h"
#include "server/selection.h"

#include <stdlib.h>

typedef struct {
    Server *server;
    Arena arena;
    Deferred *request;
    EngineRun *run;
    Progress progress;
    StrList problems;
} Collection;

static void finish(Collection *collection) {
    folders_follow_observations(collection->server);
    progress_end(collection->server, &collection->progress, S(""));
    JsonWriter *json = object_begin(&collection->arena);
    json_write_strings(json, "problems", collection->problems);
    if (collection->run->is_cancelled)
        deferred_cancelled(collection->request);
    else
        deferred_answer(collection->request, object_end(json));
    arena_free(&collection->arena);
    free(collection);
}

static void on_event(void *context, const Event *event) {
    Collection *collection = context;
    Arena *arena = &collection->arena;
    if (event->kind == EVENT_ERROR)
        array_push(arena, &collection->problems,
                   str_format(arena, "%.*s%s%.*s", STR_ARG(event->path),
                              event->path.len ? ": " : "", STR_ARG(event->text)));
    if (event->kind == EVENT_END) finish(collection);
}

static void cancel(void *collection) {
    engine_cancel(((Collection *)collection)->run);
}

void handle_collect(Request *request) {
    Server *server = request->server;
    RunRequest asked = selection_read(request, request->params).request;
    if (request->code) return;
    asked.control = (Control){0};
    asked.options = (PlanOptions){.collect_only = true, .jobs = asked.options.jobs};
    Collection *collection = heap_alloc(sizeof(Collection));
    collection->server = server;
    collection->request = request_defer(request, cancel, collection);
    progress_begin(
        server, &collection->progress,
        (ProgressOptions){"Collecting tests", .token = json_get(request->params, "workDoneToken")});
    collection->run = engine_run(&server->engine, &asked, (EventSink){collection, on_event});
}
