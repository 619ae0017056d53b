#include "server/progress.h"

#include "server/state.h"

#include <stdio.h>

enum { MOST_UNANSWERED = 64 };

// A client that accepts a token late still gets its end, or it would show the work for ever.
struct HeldProgress {
    Arena arena;
    Progress *progress; // NULL once it has ended
    StrList notifications;
};

static JsonWriter *begin_value(Arena *scratch, const Progress *progress, Str kind, Str message) {
    JsonWriter *json = object_begin(scratch);
    json_write_raw(json, "token", str_from(progress->token));
    json_open_object(json, "value");
    json_write_string(json, "kind", kind);
    if (message.len > 0) json_write_string(json, "message", message);
    return json;
}

static void send_value(Server *server, const Progress *progress, JsonWriter *json) {
    json_close_object(json);
    Str params = object_end(json);
    HeldProgress *held = progress->held;
    if (held)
        array_push(&held->arena, &held->notifications, str_copy(&held->arena, params));
    else
        rpc_notify(&server->rpc, "$/progress", params);
}

static void choose_token(Server *server, Arena *scratch, Progress *progress,
                         ProgressOptions options) {
    if (options.token &&
        (options.token->kind == JSON_STRING || options.token->kind == JSON_NUMBER)) {
        Str token = json_to_text(scratch, options.token);
        if (token.len < sizeof(progress->token)) memcpy(progress->token, token.ptr, token.len + 1);
    } else if (options.is_unasked && server->client.shows_progress &&
               table_count(&server->held_progress) < MOST_UNANSWERED) {
        (void)snprintf(progress->token, sizeof(progress->token), "\"jtr:%zu\"",
                       ++server->progress_tokens);
        QuestionId id = rpc_ask(&server->rpc, "window/workDoneProgress/create",
                                str_format(scratch, "{\"token\":%s}", progress->token));
        progress->held = table_add(&server->held_progress, str_from(id.text), sizeof(HeldProgress));
        progress->held->progress = progress;
    }
}

void progress_begin(Server *server, Progress *progress, ProgressOptions options) {
    ScopedArena scratch = {0};
    choose_token(server, &scratch, progress, options);
    if (progress->token[0]) {
        JsonWriter *json = begin_value(&scratch, progress, S("begin"), S(""));
        json_write_string(json, "title", str_from(options.title));
        json_write_boolean(json, "cancellable", options.is_cancellable);
        if (options.is_cancellable) json_write_number(json, "percentage", 0);
        send_value(server, progress, json);
    }
}

void progress_report(Server *server, const Progress *progress, Str message, double percentage) {
    if (!progress->token[0] || progress->held) return;
    ScopedArena scratch = {0};
    JsonWriter *json = begin_value(&scratch, progress, S("report"), message);
    if (percentage >= 0) json_write_number(json, "percentage", (int)percentage);
    send_value(server, progress, json);
}

void progress_end(Server *server, Progress *progress, Str message) {
    if (!progress->token[0]) return;
    ScopedArena scratch = {0};
    send_value(server, progress, begin_value(&scratch, progress, S("end"), message));
    if (progress->held) progress->held->progress = NULL;
    *progress = (Progress){0};
}

void progress_take_response(Server *server, Str id, bool is_accepted) {
    HeldProgress *held = table_get(&server->held_progress, id);
    if (!held) return;
    for (size_t i = 0; is_accepted && i < held->notifications.count; i++)
        rpc_notify(&server->rpc, "$/progress", held->notifications.items[i]);
    if (held->progress) {
        held->progress->held = NULL;
        if (!is_accepted) held->progress->token[0] = '\0';
    }
    arena_free(&held->arena);
    table_remove(&server->held_progress, held);
}

void progress_free(Server *server) {
    ScopedArena scratch = {0};
    RecordList all = table_records(&scratch, &server->held_progress);
    for (size_t i = 0; i < all.count; i++) arena_free(&((HeldProgress *)all.items[i])->arena);
    table_free(&server->held_progress);
}
