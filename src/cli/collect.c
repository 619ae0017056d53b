#include "cli/collect.h"

#include "cli/session.h"
#include "cli/targets.h"

typedef struct {
    Session session;
    EngineRun *run; // NULL once it has ended
    ExitCode code;
} Collection;

static void on_interrupt(void *context) {
    Collection *collection = context;
    collection->code = EXIT_INTERRUPTED;
    if (collection->run) engine_cancel(collection->run);
}

static bool is_from_planning(const RunPlan *plan, const Event *event) {
    return event->totals.errors <= plan->errors.count;
}

static void on_event(void *context, const Event *event) {
    Collection *collection = context;
    Cli *cli = collection->session.cli;
    if (event->kind == EVENT_END) {
        collection->run = NULL;
        collection->session.is_ending = true;
    }
    // The listing that follows reports the targets that name no test.
    if (event->kind != EVENT_ERROR || is_from_planning(&collection->run->plan, event)) return;
    cli_print_error(cli, (Error){.message = event->text, .where.path = event->path});
    if (collection->code == EXIT_OK) collection->code = EXIT_CANNOT_RUN;
}

ExitCode collect_into_cache(Cli *cli, const Options *options) {
    RunRequest request = request_from_options(cli, options);
    request.options.collect_only = true;
    request.is_strict = false;
    // A line may hold a test that is not known yet.
    PickList picks = request.scopes.items[0].picks;
    for (size_t i = 0; i < picks.count; i++) picks.items[i].line = 0;
    if (request.errors.count > 0) return EXIT_OK;
    Collection collection = {.session = {cli, options, &collection, .on_interrupt = on_interrupt}};
    Error error = session_open(&collection.session);
    if (error.code) {
        cli_print_error(cli, error);
        return EXIT_CANNOT_RUN;
    }
    collection.run =
        engine_run(&collection.session.engine, &request, (EventSink){&collection, on_event});
    session_wait(&collection.session);
    return collection.code;
}
