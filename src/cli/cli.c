#include "cli/cli.h"

#include "cli/quiet.h"

enum { WIDTH_WHEN_PIPED = 160, NARROWEST_PAGE = 40 };

typedef enum { COLOR_IF_TERMINAL, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

static ColorChoice color_choice(Arena *scratch, const Host *host) {
    if (host->variable(host, scratch, S("NO_COLOR")).len > 0) return COLOR_NEVER;
    Str forced = host->variable(host, scratch, S("FORCE_COLOR"));
    if (str_is(forced, "0") || str_is(forced, "false")) return COLOR_NEVER;
    return forced.len > 0 ? COLOR_ALWAYS : COLOR_IF_TERMINAL;
}

static Output output_new(const Cli *cli, Stream stream) {
    bool is_terminal = terminal_is_attached(stream);
    bool is_dumb = str_is(cli->host->variable(cli->host, cli->arena, S("TERM")), "dumb");
    ColorChoice choice = color_choice(cli->arena, cli->host);
    bool can_redraw = is_terminal && !is_dumb && choice != COLOR_NEVER;
    size_t width = is_terminal ? terminal_size(stream).columns : WIDTH_WHEN_PIPED;
    return (Output){
        .stream = stream,
        .can_redraw = can_redraw,
        .page = {.text = {.arena = cli->arena},
                 .has_color = can_redraw || choice == COLOR_ALWAYS,
                 .width = width < NARROWEST_PAGE ? NARROWEST_PAGE : width,
                 .cwd = cli->cwd},
    };
}

Cli cli_new(Arena *arena, const System *system) {
    Cli cli = {arena, system, system->host, .cwd = system->cwd};
    cli.out = output_new(&cli, STREAM_OUT);
    cli.err = output_new(&cli, STREAM_ERR);
    return cli;
}

Cli cli_capturing(Arena *arena, const System *system, StrBuf *text) {
    Output output = {.captured = text,
                     .page = {{.arena = arena}, .width = WIDTH_WHEN_PIPED, .cwd = system->cwd}};
    return (Cli){arena, system, system->host, system->cwd, output, .err = output};
}

Cli cli_like(Arena *arena, const Cli *model) {
    StrBuf *text = model->out.captured;
    return text ? cli_capturing(arena, model->system, text) : cli_new(arena, model->system);
}

void output_flush(Output *output) {
    if (output->captured)
        strbuf_add(output->captured, strbuf_str(&output->page.text));
    else if (output->state == STREAM_OPEN)
        output->state = terminal_write(output->stream, strbuf_str(&output->page.text));
    output->page.text.len = 0;
}

void cli_print_error(Cli *cli, Error error) {
    page_add_error(&cli->err.page, cli->arena, error);
    quiet_limit_remark(cli, &cli->err.page, 0);
    output_flush(&cli->err);
}

void cli_print_note(Cli *cli, Error note) {
    page_add_note(&cli->err.page, cli->arena, note);
    quiet_limit_remark(cli, &cli->err.page, 0);
    output_flush(&cli->err);
}

void cli_print_errors(Cli *cli, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) cli_print_error(cli, errors.items[i]);
}
