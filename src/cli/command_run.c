#include "cli/command_run.h"

#include "cli/commands.h"
#include "cli/debuggee.h"
#include "cli/json_lines.h"
#include "cli/session.h"
#include "cli/targets.h"

#include <stdlib.h>

typedef struct {
    Session session;
    CiRun ci;
    EventRelay *relay; // may be NULL
    EngineRun *run;    // NULL once it has ended
    bool is_planned;
    ExitCode code;
} RunCommand;

// Planning cannot be stopped, but it leaves nothing to clean up.
static _Noreturn void leave_planning(const RunCommand *command) {
    Cli *cli = command->session.cli;
    Event end = {.kind = EVENT_END, .duration_ms = engine_elapsed_ms(command->run)};
    if (options_have(command->session.options, FLAG_JSON))
        json_add_event(&cli->out.page.text, cli->arena, cli->cwd, &end);
    output_flush(&cli->out);
    _Exit(EXIT_INTERRUPTED);
}

static void on_interrupt(void *context) {
    RunCommand *command = context;
    if (!command->is_planned) leave_planning(command);
    if (command->run) engine_cancel(command->run);
}

static void on_event(void *context, const Event *event) {
    RunCommand *command = context;
    Session *session = &command->session;
    command->is_planned = true;
    if (command->relay) event_relay_add(command->relay, command->run, event);
    command->code = run_output_event(session->output, event);
    if (event->kind != EVENT_END) return;
    if (!ci_run_close(&command->ci, &command->run->plan) && command->code != EXIT_INTERRUPTED)
        command->code = EXIT_CANNOT_RUN;
    command->run = NULL;
    session->output = NULL;
    session->is_ending = true;
}

ExitCode run_request(Cli *cli, const Options *options, const RunRequest *request,
                     EventRelay *relay) {
    RunCommand command = {.session = {cli, options, &command, .on_interrupt = on_interrupt},
                          .relay = relay};
    Session *session = &command.session;
    Error error = report_files_check(cli, options);
    if (!error.code) error = ci_run_open(&command.ci, cli, options);
    if (!error.code) error = session_open(session);
    if (error.code) return run_output_refuse(cli, options, error_list_of(&error));
    if (request->options.debug.session) session->engine.executor = debuggee_executor;
    if (relay) event_relay_open(relay, &session->loop);
    command.run = engine_run(&session->engine, request, (EventSink){&command, on_event});
    session_show(session, run_output_new(cli, options, command.run, &command.ci));
    session_wait(session);
    return command.code;
}

ExitCode command_run(Cli *cli, const Options *options) {
    RunRequest request = request_from_options(cli, options);
    request.options.only_totals = !options_have(options, FLAG_COVERAGE);
    return run_request(cli, options, &request, NULL);
}

ExitCode command_debug(Cli *cli, const Options *options) {
    RunRequest request = request_from_options(cli, options);
    request.options.debug = (DebugMode){true, .port = options->port};
    request.only_plans = options_have(options, FLAG_JSON);
    return run_request(cli, options, &request, NULL);
}
