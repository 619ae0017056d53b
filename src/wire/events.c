#include "wire/events.h"

#include "run/names.h"
#include "wire/debug_configuration.h"

#include <math.h>

void wire_node_members(const Wire *wire, const TestNode *node) {
    JsonWriter *json = wire->json;
    json_write_string(json, "id", node->id);
    json_write_string(json, "kind", node->kind == KIND_SUITE ? S("suite") : S("test"));
    json_write_string(json, "title", node->title);
    wire->write_extent(wire, node);
    if (node->mode != MODE_NORMAL) json_write_string(json, "mode", str_from(mode_name(node->mode)));
    StrList tags = {0};
    for (size_t i = 0; i < node->tags.count; i++) {
        if (node->tags.items[i].len) array_push(wire->scratch, &tags, node->tags.items[i]);
    }
    if (tags.count) json_write_strings(json, "tags", tags);
    if (node->is_dynamic) json_write_boolean(json, "dynamic", true);
    if (node->is_conditional) json_write_boolean(json, "conditional", true);
    if (node->is_observed) json_write_boolean(json, "observed", true);
}

void wire_nodes(const Wire *wire, const char *key, TestList nodes) {
    json_open_array(wire->json, key);
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        json_open_object(wire->json, NULL);
        wire_node_members(wire, node);
        if (node->kind == KIND_SUITE || node->children.count > 0)
            wire_nodes(wire, "children", node->children);
        json_close_object(wire->json);
    }
    json_close_array(wire->json);
}

static const char *const EVENT_NAMES[EVENT_END + 1] = {
    [EVENT_STARTED] = "started", [EVENT_OUTPUT] = "output",   [EVENT_RESULT] = "result",
    [EVENT_ERROR] = "error",     [EVENT_NOTICE] = "notice",   [EVENT_PICKED] = "picked",
    [EVENT_END] = "end",         [EVENT_STEP_START] = "step", [EVENT_STEP_END] = "step",
    [EVENT_COLD] = "cold",       [EVENT_ATTEMPT] = "attempt",
};

static void write_if_given(const Wire *wire, const char *key, Str text) {
    if (text.len > 0) json_write_string(wire->json, key, text);
}

static void write_location(const Wire *wire, Location where) {
    if (where.path.len == 0) return;
    wire->write_file(wire, where.path);
    if (where.line) wire->write_position(wire, where);
}

static void write_failure(const Wire *wire, const Failure *failure) {
    JsonWriter *json = wire->json;
    json_open_object(json, NULL);
    json_write_string(json, "message", failure->message);
    if (failure->has_values) {
        json_write_string(json, "expected", failure->expected);
        json_write_string(json, "actual", failure->actual);
    }
    write_if_given(wire, "step", failure->step);
    write_location(wire, failure->where);
    json_open_array(json, "stack");
    for (size_t i = 0; i < failure->stack.count; i++) {
        json_open_object(json, NULL);
        write_if_given(wire, "function", failure->stack.items[i].function);
        write_location(wire, failure->stack.items[i].where);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

void wire_failures(const Wire *wire, FailureList failures) {
    if (failures.count == 0) return;
    json_open_array(wire->json, "failures");
    for (size_t i = 0; i < failures.count; i++) write_failure(wire, &failures.items[i]);
    json_close_array(wire->json);
}

static void write_command(JsonWriter *json, const char *key, Str command, Str folder) {
    if (command.len == 0) return;
    json_open_object(json, key);
    json_write_string(json, "command", command);
    json_write_string(json, "cwd", folder);
    json_close_object(json);
}

static void write_attachments(const Wire *wire, TestAttachmentList attachments) {
    if (attachments.count == 0) return;
    json_open_array(wire->json, "attachments");
    for (size_t i = 0; i < attachments.count; i++) {
        const TestAttachment *attachment = &attachments.items[i];
        json_open_object(wire->json, NULL);
        json_write_string(wire->json, "name", attachment->name);
        write_if_given(wire, "contentType", attachment->content_type);
        if (attachment->path.len > 0)
            wire->write_file(wire, attachment->path);
        else
            json_write_string(wire->json, "text", attachment->text);
        write_command(wire->json, "open", attachment->viewer, attachment->folder);
        json_close_object(wire->json);
    }
    json_close_array(wire->json);
}

static void write_duration(JsonWriter *json, double milliseconds) {
    json_write_number(json, "durationMs", round(milliseconds * 1000) / 1000);
}

static void write_test(const Wire *wire, const Event *event) {
    json_write_strings(wire->json, "titles", event->titles);
    if (event->line) wire->write_position(wire, (Location){event->path, event->line, 0});
    write_if_given(wire, "project", event->project);
}

static void write_details(const Wire *wire, const Event *event) {
    JsonWriter *json = wire->json;
    switch (event->kind) {
    case EVENT_STARTED: write_test(wire, event); break;
    case EVENT_OUTPUT: json_write_string(json, "text", event->text); break;
    case EVENT_PICKED: json_write_string(json, "reason", event->text); break;
    case EVENT_STEP_START:
    case EVENT_STEP_END:
        json_write_string(json, "command", event->text);
        json_write_string(json, "cwd", event->folder);
        json_write_string(json, "status",
                          event->kind == EVENT_STEP_END ? str_from(status_name(event->status))
                                                        : S("running"));
        if (event->kind == EVENT_STEP_END) write_duration(json, event->duration_ms);
        break;
    case EVENT_ATTEMPT:
    case EVENT_RESULT:
        write_test(wire, event);
        json_write_string(json, "status", str_from(status_name(event->status)));
        if (event->is_flaky) json_write_boolean(json, "flaky", true);
        if (event->runs > 1) json_write_number(json, "runs", event->runs);
        if (event->runs > 1) json_write_number(json, "failedRuns", event->failed_runs);
        if (event->was_running) json_write_boolean(json, "unfinished", true);
        if (event->is_cached) json_write_boolean(json, "cached", true);
        write_duration(json, event->duration_ms);
        break;
    case EVENT_END:
        for (TestStatus status = 0; status < STATUS_COUNT; status++)
            json_write_number(json, status_name(status), (double)event->totals.by_status[status]);
        if (event->totals.flaky) json_write_number(json, "flaky", (double)event->totals.flaky);
        if (event->totals.cached) json_write_number(json, "cached", (double)event->totals.cached);
        write_duration(json, event->duration_ms);
        break;
    default: json_write_string(json, "message", event->text); break;
    }
}

bool wire_has_event(const Event *event) {
    return EVENT_NAMES[event->kind] != NULL;
}

void wire_event_members(const Wire *wire, const Event *event) {
    json_write_string(wire->json, "event", str_from(EVENT_NAMES[event->kind]));
    wire_event_content(wire, event);
}

void wire_event_content(const Wire *wire, const Event *event) {
    write_if_given(wire, "id", event->id);
    write_location(wire, (Location){.path = event->path});
    write_details(wire, event);
    if (event->is_stale) json_write_boolean(wire->json, "stale", true);
    write_if_given(wire, "inspector", event->inspector);
    if (event->inspector.len)
        debug_attach_write(wire->json, event->inspector, event->debugger_type);
    write_command(wire->json, "install", event->install, event->folder);
    wire_failures(wire, event->failures);
    write_attachments(wire, event->attachments);
}
