#include "cli/json_events.h"

#include "base/json.h"
#include "base/path.h"
#include "cli/names.h"

#include <math.h>

typedef struct {
    JsonWriter json;
    Arena *scratch;
    Str cwd;
} EventWriter;

static const char *const EVENT_NAMES[EVENT_END + 1] = {
    [EVENT_STARTED] = "started", [EVENT_OUTPUT] = "output", [EVENT_RESULT] = "result",
    [EVENT_ERROR] = "error",     [EVENT_NOTICE] = "notice", [EVENT_END] = "end",
};

static void write_if_given(EventWriter *writer, const char *key, Str text) {
    if (text.len > 0) json_write_string(&writer->json, key, text);
}

static void write_location(EventWriter *writer, Location where) {
    if (where.path.len == 0) return;
    bool is_file = path_is_absolute(where.path);
    write_if_given(writer, "file",
                   is_file ? path_relative(writer->scratch, writer->cwd, where.path) : where.path);
    if (where.line) json_write_number(&writer->json, "line", where.line);
    if (where.column) json_write_number(&writer->json, "column", where.column);
}

static void write_failure(EventWriter *writer, const Failure *failure) {
    JsonWriter *json = &writer->json;
    json_open_object(json, NULL);
    json_write_string(json, "message", failure->message);
    if (failure->has_values) {
        json_write_string(json, "expected", failure->expected);
        json_write_string(json, "actual", failure->actual);
    }
    write_location(writer, failure->where);
    json_open_array(json, "stack");
    for (size_t i = 0; i < failure->stack.count; i++) {
        json_open_object(json, NULL);
        write_if_given(writer, "function", failure->stack.items[i].function);
        write_location(writer, failure->stack.items[i].where);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_failures(EventWriter *writer, FailureList failures) {
    if (failures.count == 0) return;
    json_open_array(&writer->json, "failures");
    for (size_t i = 0; i < failures.count; i++) write_failure(writer, &failures.items[i]);
    json_close_array(&writer->json);
}

static void write_duration(JsonWriter *json, double milliseconds) {
    json_write_number(json, "durationMs", round(milliseconds * 1000) / 1000);
}

static void write_test(EventWriter *writer, const Event *event) {
    json_write_strings(&writer->json, "titles", event->titles);
    if (event->line) json_write_number(&writer->json, "line", event->line);
    write_if_given(writer, "project", event->project);
}

static void write_details(EventWriter *writer, const Event *event) {
    JsonWriter *json = &writer->json;
    switch (event->kind) {
    case EVENT_STARTED: write_test(writer, event); break;
    case EVENT_OUTPUT: json_write_string(json, "text", event->text); break;
    case EVENT_RESULT:
        write_test(writer, event);
        json_write_string(json, "status", str_from(status_name(event->status)));
        if (event->is_flaky) json_write_boolean(json, "flaky", true);
        write_duration(json, event->duration_ms);
        break;
    case EVENT_END:
        for (TestStatus status = 0; status < STATUS_COUNT; status++)
            json_write_number(json, status_name(status), (double)event->totals.by_status[status]);
        write_duration(json, event->duration_ms);
        break;
    default: json_write_string(json, "message", event->text); break;
    }
}

void json_add_event(StrBuf *out, Arena *scratch, Str cwd, const Event *event) {
    if (!EVENT_NAMES[event->kind]) return;
    EventWriter writer = {.json = {.out = out}, .scratch = scratch, .cwd = cwd};
    json_open_object(&writer.json, NULL);
    json_write_string(&writer.json, "event", str_from(EVENT_NAMES[event->kind]));
    write_if_given(&writer, "id", event->id);
    write_location(&writer, (Location){.path = event->path});
    write_details(&writer, event);
    write_failures(&writer, event->failures);
    json_close_object(&writer.json);
    strbuf_add_byte(out, '\n');
}
