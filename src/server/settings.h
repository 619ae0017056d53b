// The client's settings.
#pragma once

#include "server/lsp.h"

typedef enum {
    ACTION_RUN,
    ACTION_DEBUG,
    ACTION_UPDATE_SNAPSHOTS,
    ACTION_COVERAGE,
    ACTION_WATCH,
    ACTION_COUNT
} Action;

typedef struct {
    Arena arena;
    const Json *values;
    bool has_lens[ACTION_COUNT];
    bool has_function_lenses;
    bool has_diagnostics;
    bool runs_all_on_save;
    unsigned jobs; // 0 when it is not set
} ServerSettings;

// Replaces all settings. What makes no sense is said to the user, and left at its default.
void settings_apply(Server *server, Arena *scratch, const Json *values);
// The overrides of jtr.json for a real folder, as JSON; empty when there are none.
Str settings_config(const Server *server, Arena *out, Str folder);
// For a client that gave none when it started the server: asks for them, and to hear of changes.
void settings_subscribe(Server *server);
// The client's response to any question of the server.
void settings_take_response(Server *server, Arena *scratch, Str id, const Json *result);
void settings_free(ServerSettings *settings);

void handle_did_change_configuration(Request *request);
