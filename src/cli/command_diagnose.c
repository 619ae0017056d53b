// `jtr diagnose`.
#include "cli/commands.h"
#include "cli/finding_view.h"
#include "cli/quiet.h"
#include "cli/session.h"
#include "cli/targets.h"

typedef struct {
    Session session;
    Diagnosis *diagnosis; // NULL once it has ended
    ExitCode code;
} DiagnoseCommand;

static void on_interrupt(void *context) {
    DiagnoseCommand *command = context;
    if (command->diagnosis) diagnosis_cancel(command->diagnosis);
}

static void on_stage(void *context, Str text) {
    const Session *session = &((DiagnoseCommand *)context)->session;
    if (amount_of(session->cli, session->options) == AMOUNT_QUIET) return;
    Output *err = &session->cli->err;
    page_add(&err->page, STYLE_DIM, text);
    page_end_line(&err->page);
    output_flush(err);
}

static void on_done(void *context, const Finding *finding) {
    DiagnoseCommand *command = context;
    Session *session = &command->session;
    command->code = finding_show(session->cli, session->options, finding);
    command->diagnosis = NULL;
    session->is_ending = true;
}

ExitCode command_diagnose(Cli *cli, const Options *options) {
    DiagnoseCommand command = {.session = {cli, options, &command, .on_interrupt = on_interrupt}};
    Error error = {ERROR_USAGE,
                   .message = S("diagnose needs a test, as in `jtr diagnose src/cart.test.ts:12`")};
    if (options->targets.count + options->ids.count > 0) error = session_open(&command.session);
    if (error.code) {
        cli_print_error(cli, error);
        return EXIT_CANNOT_RUN;
    }
    RunRequest request = request_from_options(cli, options);
    command.diagnosis = diagnosis_start(&command.session.engine, &request,
                                        (DiagnosisListener){&command, on_stage, on_done});
    session_wait(&command.session);
    return command.code;
}
