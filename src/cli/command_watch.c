#include "base/path.h"
#include "cli/commands.h"
#include "cli/session.h"
#include "cli/targets.h"
#include "cli/watch_filter.h"
#include "engine/watch_picks.h"
#include "os/keys.h"

typedef struct {
    Session session;
    Keys *keys; // may be NULL
    Arena notes_arena;
    StrList notes; // these wait for the run's end, as its progress is drawn over other text
    size_t shown_postponed;
    WatchFilter filter;
    ExitCode code;
} WatchCommand;

static void show_hint(WatchCommand *command) {
    static const char *const hints[][2] = {{"a", "all"},   {"f", "failed"},    {"p", "path"},
                                           {"t", "title"}, {"u", "snapshots"}, {"q", "quit"}};
    Output *out = &command->session.cli->out;
    size_t postponed = command->shown_postponed;
    page_end_line(&out->page);
    if (postponed > 0) {
        page_add_count(&out->page, STYLE_PLAIN, postponed, "end-to-end file");
        page_format(&out->page, STYLE_PLAIN, " %s due. Press d to run %s.",
                    postponed == 1 ? "is" : "are", postponed == 1 ? "it" : "them");
        page_end_line(&out->page);
    }
    watch_filter_add_status(&command->filter, &out->page);
    page_add(&out->page, STYLE_DIM, S("Waiting for changes."));
    for (size_t i = 0; keys_are_typed(command->keys) && i < COUNT_OF(hints); i++) {
        page_format(&out->page, STYLE_BOLD, "  %s", hints[i][0]);
        page_format(&out->page, STYLE_DIM, " %s", hints[i][1]);
    }
    page_end_line(&out->page);
    output_flush(out);
}

// Standard output may be JSON, and a run that is being stopped still draws there.
static void show_prompt(WatchCommand *command) {
    Output *err = &command->session.cli->err;
    if (command->session.output || !keys_are_typed(command->keys)) return;
    strbuf_add_c(&err->page.text, "\r\x1b[K");
    watch_filter_add_prompt(&command->filter, &err->page);
    if (!command->filter.is_typing) page_end_line(&err->page);
    output_flush(err);
}

static void show_waiting(WatchCommand *command) {
    Session *session = &command->session;
    if (command->filter.is_typing) {
        show_prompt(command);
        return;
    }
    WatchStatus status = watch_status(session->engine.watch);
    if (status.is_running || status.due_files > status.postponed_files) return;
    bool has_changed = command->shown_postponed != status.postponed_files;
    command->shown_postponed = status.postponed_files;
    Output *out = &session->cli->out;
    if (!options_have(session->options, FLAG_JSON)) {
        show_hint(command);
    } else if (has_changed) {
        page_format(&out->page, STYLE_PLAIN, "{\"event\":\"due\",\"files\":%zu}",
                    status.postponed_files);
        page_end_line(&out->page);
        output_flush(out);
    }
}

// A save may affect only postponed files, and so cause no run.
static void on_status(void *context) {
    WatchCommand *command = context;
    const Watch *watch = command->session.engine.watch;
    if (watch_status(watch).postponed_files != command->shown_postponed) show_waiting(command);
}

static void show_notes(WatchCommand *command) {
    for (size_t i = 0; i < command->notes.count; i++)
        cli_print_note(command->session.cli, (Error){.message = command->notes.items[i]});
    arena_free(&command->notes_arena);
    command->notes = (StrList){0};
}

static void on_notice(void *context, Str message) {
    WatchCommand *command = context;
    array_push(&command->notes_arena, &command->notes, str_copy(&command->notes_arena, message));
    if (!command->session.output) show_notes(command);
}

static void close_keys(WatchCommand *command) {
    if (command->keys) keys_close(command->keys);
    command->keys = NULL;
}

// A second call kills what the first has asked to stop.
static void quit(WatchCommand *command, ExitCode code) {
    Session *session = &command->session;
    if (session->is_ending) {
        engine_cancel_all(&session->engine);
        return;
    }
    command->code = code;
    engine_watch_stop(&session->engine);
    if (!session->output) close_keys(command);
    session_end(session);
}

static void on_interrupt(void *context) {
    quit(context, EXIT_INTERRUPTED);
}

// A run of some of a file's tests leaves nothing in the store of coverage.
static bool watches_whole_files(const RunRequest *request) {
    const Scope *scope = request->scopes.items;
    return !picks_have_ids(scope->picks) && !picks_have_ids(scope->excluded) &&
           request->name_pattern.len == 0;
}

static void begin_filter(WatchCommand *command, FilterKind kind) {
    Engine *engine = &command->session.engine;
    if (!engine->watch) return;
    watch_filter_begin(&command->filter, kind);
    watch_pause(engine->watch, true);
    engine_watch_cancel(engine);
    show_prompt(command);
}

static void type_filter(WatchCommand *command, char key) {
    Engine *engine = &command->session.engine;
    bool has_ended = watch_filter_take_key(&command->filter, key);
    show_prompt(command);
    if (!has_ended) return;
    ScopedArena scratch = {0};
    RunRequest request;
    Error error = watch_filter_apply(&command->filter, &scratch, &request);
    if (error.code) {
        on_notice(command, error.message);
    } else {
        request.reports_whole_coverage = watches_whole_files(&request);
        engine_watch_update(engine, &request);
        watch_ask(engine->watch, ORDER_ALL);
    }
    watch_pause(engine->watch, false);
    if (error.code && !command->session.output) show_waiting(command);
}

static void on_key(void *context, char key) {
    WatchCommand *command = context;
    Watch *watch = command->session.engine.watch;
    if (watch && command->filter.is_typing && key != KEY_INTERRUPT && key != KEY_END_OF_INPUT) {
        type_filter(command, key);
        return;
    }
    OrderKind kind = ORDER_NONE;
    switch (key) {
    case KEY_INTERRUPT: quit(context, EXIT_INTERRUPTED); break;
    case KEY_END_OF_INPUT:
    case 'q': quit(context, EXIT_OK); break;
    case '\r':
    case '\n':
    case 'a': kind = ORDER_ALL; break;
    case 'd': kind = ORDER_POSTPONED; break;
    case 'f': kind = ORDER_FAILED; break;
    case 'p': begin_filter(command, FILTER_PATH); break;
    case 't': begin_filter(command, FILTER_TITLE); break;
    case 'u': kind = ORDER_UPDATE_SNAPSHOTS; break;
    default: break;
    }
    if (kind && watch) watch_ask(watch, kind);
}

static void on_event(void *context, const Event *event) {
    WatchCommand *command = context;
    Session *session = &command->session;
    (void)run_output_event(session->output, event);
    if (event->kind != EVENT_END) return;
    session_show(session, NULL);
    show_notes(command);
    if (session->is_ending)
        close_keys(command);
    else
        show_waiting(command);
}

static EventSink on_run(void *context, EngineRun *run) {
    Session *session = &((WatchCommand *)context)->session;
    session_show(session, run_output_new(session->cli, session->options, run, NULL));
    return (EventSink){context, on_event};
}

ExitCode command_watch(Cli *cli, const Options *options) {
    WatchCommand command = {.session = {cli, options, &command, .on_interrupt = on_interrupt}};
    Session *session = &command.session;
    RunRequest request = request_from_options(cli, options);
    ErrorList errors = request.errors;
    if (errors.count == 0)
        errors = watch_picks_prepare(cli->arena, cli->system, request.scopes.items,
                                     request.name_pattern);
    if (errors.count > 0) return run_output_refuse(cli, options, errors);
    Error error = report_files_check(cli, options);
    if (!error.code) error = session_open(session);
    if (error.code) return run_output_refuse(cli, options, error_list_of(&error));

    request.is_strict = false;
    request.reports_whole_coverage = watches_whole_files(&request);
    command.filter = (WatchFilter){cli, .unfiltered = request};
    command.filter.unfiltered.changed_only = false;
    Str lcov = options->lcov_path;
    warm_pool_switch(&session->engine.group.warm, true);
    command.keys = keys_open(&session->loop, on_key, &command);
    engine_watch(
        &session->engine, &request,
        (WatchSettings){.own_file = lcov.len > 0 ? path_resolve(cli->arena, cli->cwd, lcov) : lcov,
                        .listener = {&command, on_run, on_notice, on_status}});
    watch_set_runs_all(session->engine.watch, options_have(options, FLAG_ALL));
    session_show(session, NULL);
    session_wait(session);
    return command.code;
}
