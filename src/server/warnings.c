#include "server/warnings.h"

#include "base/path.h"
#include "server/state.h"

enum { MOST_REMEMBERED_WARNINGS = 1000 };

void warnings_show_once(Server *server, MessageType type, Str text) {
    if (table_get(&server->shown_warnings, text)) return;
    if (table_count(&server->shown_warnings) == MOST_REMEMBERED_WARNINGS)
        table_free(&server->shown_warnings);
    table_add_key(&server->shown_warnings, text);
    (type == MESSAGE_LOG ? lsp_log : lsp_show)(server, type, text);
}

// A monorepo's fixtures are full of broken manifests, so only the user's own settings pop up.
void warnings_take(Server *server, Error warning) {
    ScopedArena scratch = {0};
    Str text = warning.message;
    Str place = warning.where.path;
    bool is_in_file = path_is_absolute(place);
    bool is_setting = !is_in_file || str_is(path_name(place), "jtr.json");
    if (is_in_file) place = str_format(&scratch, "%.*s:%u", STR_ARG(place), warning.where.line);
    if (warning.where.line)
        text = str_format(&scratch, "%.*s: %.*s", STR_ARG(place), STR_ARG(text));
    warnings_show_once(server, is_setting ? MESSAGE_WARNING : MESSAGE_LOG, text);
}
