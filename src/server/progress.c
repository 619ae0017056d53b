#include "server/progress.h"

#include "server/state.h"

#include <stdio.h>

static JsonWriter *begin_value(Arena *scratch, const Progress *progress, Str kind, Str message) {
    JsonWriter *json = object_begin(scratch);
    json_write_raw(json, "token", str_from(progress->token));
    json_open_object(json, "value");
    json_write_string(json, "kind", kind);
    if (message.len > 0) json_write_string(json, "message", message);
    return json;
}

static void send_value(Server *server, JsonWriter *json) {
    json_close_object(json);
    rpc_notify(server, "$/progress", object_end(json));
}

static void choose_token(Server *server, Arena *scratch, Progress *progress,
                         ProgressOptions options) {
    if (options.token &&
        (options.token->kind == JSON_STRING || options.token->kind == JSON_NUMBER)) {
        Str token = json_to_text(scratch, options.token);
        if (token.len < sizeof(progress->token)) memcpy(progress->token, token.ptr, token.len + 1);
    } else if (options.is_unasked && server->client.shows_progress) {
        (void)snprintf(progress->token, sizeof(progress->token), "\"jtr:%zu\"",
                       ++server->progress_tokens);
        rpc_ask(server, "window/workDoneProgress/create",
                str_format(scratch, "{\"token\":%s}", progress->token));
    }
}

void progress_begin(Server *server, Progress *progress, ProgressOptions options) {
    Arena scratch = {0};
    choose_token(server, &scratch, progress, options);
    if (progress->token[0]) {
        JsonWriter *json = begin_value(&scratch, progress, S("begin"), S(""));
        json_write_string(json, "title", str_from(options.title));
        json_write_boolean(json, "cancellable", options.is_cancellable);
        if (options.is_cancellable) json_write_number(json, "percentage", 0);
        send_value(server, json);
    }
    arena_free(&scratch);
}

void progress_report(Server *server, const Progress *progress, Str message, double percentage) {
    if (!progress->token[0]) return;
    Arena scratch = {0};
    JsonWriter *json = begin_value(&scratch, progress, S("report"), message);
    if (percentage >= 0) json_write_number(json, "percentage", (int)percentage);
    send_value(server, json);
    arena_free(&scratch);
}

void progress_end(Server *server, Progress *progress, Str message) {
    if (!progress->token[0]) return;
    Arena scratch = {0};
    send_value(server, begin_value(&scratch, progress, S("end"), message));
    progress->token[0] = '\0';
    arena_free(&scratch);
}
