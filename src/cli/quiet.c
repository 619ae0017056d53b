#include "cli/quiet.h"

#include "base/utf8.h"

enum { LONGEST_REMARK = 2000, SHORTEST_REMARK = 200 };

// Coding agents set these for the commands that they start.
static const char *const AGENT_VARIABLES[] = {
    "AI_AGENT",        "AUGMENT_AGENT", "CLAUDECODE",  "CLAUDE_CODE",  "CODEX_SANDBOX",
    "CODEX_THREAD_ID", "COPILOT_AGENT", "COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI",
    "GOOSE_PROVIDER",  "JUNIE_DATA",    "OPENCODE"};

Amount amount_of(const Cli *cli, const Options *options) {
    if (options_have(options, FLAG_VERBOSE)) return AMOUNT_ALL;
    if (options_have(options, FLAG_NO_QUIET | FLAG_JSON | FLAG_DRY_RUN)) return AMOUNT_USUAL;
    bool is_quiet = options_have(options, FLAG_QUIET) || cli->out.captured;
    for (size_t i = 0; i < COUNT_OF(AGENT_VARIABLES) && (options->command->flags & FLAG_QUIET); i++)
        is_quiet |=
            cli->host->variable(cli->host, cli->arena, str_from(AGENT_VARIABLES[i])).len > 0;
    return is_quiet ? AMOUNT_QUIET : AMOUNT_USUAL;
}

void quiet_cut(Page *page, size_t start, size_t most) {
    Str text = str_skip(strbuf_str(&page->text), start);
    if (text.len <= most) return;
    Str mark = page->has_color ? S("\x1b[0m\n  ⋮\n") : S("\n  ⋮\n");
    size_t room = most - mark.len;
    Str head = str_slice(text, 0, utf8_floor(text, room * 2 / 3));
    head = str_slice(head, 0, str_find_last(head, '\n'));
    Str tail = str_skip(text, text.len - (room - head.len));
    (void)str_cut(&tail, '\n');
    ScopedArena scratch = {0};
    tail = str_concat(&scratch, mark, tail);
    page->text.len = start + head.len;
    strbuf_add(&page->text, tail);
    page_note_cut(page);
}

void quiet_limit_remark(Cli *cli, Page *page, size_t start) {
    if (!cli->is_quiet) return;
    size_t left = QUIET_REMARKS - size_min(cli->remark_bytes, QUIET_REMARKS);
    if (left >= SHORTEST_REMARK) {
        quiet_cut(page, start, size_min(left, LONGEST_REMARK));
        cli->remark_bytes += page->text.len - start;
        return;
    }
    page->text.len = start;
    if (cli->remark_bytes <= QUIET_REMARKS)
        page_add_lines(page, STYLE_DIM,
                       S("Further errors and notes are left out; --no-quiet shows them."), 0);
    cli->remark_bytes = QUIET_REMARKS + 1;
}
