#include "cli/agent_call.h"

#include "base/display.h"
#include "base/path.h"
#include "base/table.h"
#include "cli/commands.h"
#include "cli/finding_view.h"
#include "cli/quiet.h"
#include "cli/run_output.h"
#include "cli/targets.h"
#include "cli/totals.h"
#include "run/names.h"

#include <stdlib.h>

enum { LONGEST_TEXT = 64 << 10, MOST_NAMED = 10, WIDEST_NAME = 300 };

struct AgentCall {
    Arena arena;
    const AgentHost *host;
    StrBuf text;
    Cli cli;
    Options options;
    ExitCode code;
    EngineRun *run; // these two are NULL unless they are going on
    Diagnosis *diagnosis;
    RunOutput *output;
    RunTotals totals;
    Table running;  // the names of tests
    StrList failed; // the first few, with their messages
    Str stage;      // of the diagnosis
};

static Str name_of(Arena *out, const AgentCall *call, const Event *event) {
    Str titles = display_head(str_join(out, event->titles, S(" › ")), WIDEST_NAME);
    return str_format(out, "%.*s:%u %.*s", STR_ARG(path_relative(out, call->cli.cwd, event->path)),
                      event->line, STR_ARG(titles));
}

static void follow_test(AgentCall *call, const Event *event) {
    ScopedArena scratch = {0};
    Str name = name_of(&scratch, call, event);
    void *running = table_get(&call->running, name);
    if (event->kind == EVENT_STARTED) table_add_key(&call->running, name);
    if (event->kind != EVENT_STARTED && running) table_remove(&call->running, running);
    if (event->kind != EVENT_RESULT || !status_is_failure(event->status) ||
        call->failed.count >= MOST_NAMED)
        return;
    Str message = event->failures.count > 0 ? event->failures.items[0].message : S("");
    message = display_head(str_cut(&message, '\n'), WIDEST_NAME);
    array_push(&call->arena, &call->failed,
               str_format(&call->arena, "%s: %.*s", name.ptr, STR_ARG(message)));
}

static void on_event(void *context, const Event *event) {
    AgentCall *call = context;
    call->totals = event->totals;
    if (event->kind == EVENT_STARTED || event->kind == EVENT_ATTEMPT || event->kind == EVENT_RESULT)
        follow_test(call, event);
    call->code = run_output_event(call->output, event);
    if (event->kind != EVENT_END) return;
    call->run = NULL;
    call->host->on_done(call->host->context);
}

static void on_stage(void *context, Str text) {
    AgentCall *call = context;
    call->stage = str_copy(&call->arena, text);
}

static void on_finding(void *context, const Finding *finding) {
    AgentCall *call = context;
    call->code = finding_show(&call->cli, &call->options, finding);
    if (finding->is_cancelled) strbuf_add_c(&call->text, "The diagnosis was cancelled.\n");
    call->diagnosis = NULL;
    call->host->on_done(call->host->context);
}

static void execute(AgentCall *call) {
    Cli *cli = &call->cli;
    const CliCommand *command = call->options.command;
    if (command->execute != command_run && command->execute != command_diagnose) {
        call->code = command->execute(cli, &call->options);
        return;
    }
    RunRequest request = request_from_options(cli, &call->options);
    if (command->execute == command_diagnose) {
        call->diagnosis = diagnosis_start(call->host->engine, &request,
                                          (DiagnosisListener){call, on_stage, on_finding});
        return;
    }
    call->run = engine_run(call->host->engine, &request, (EventSink){call, on_event});
    call->output = run_output_new(cli, &call->options, call->run, NULL);
}

AgentCall *agent_call_start(const AgentHost *host, const ToolCall *tool) {
    AgentCall *call = heap_alloc(sizeof(AgentCall));
    Arena *arena = &call->arena;
    call->host = host;
    call->text.arena = arena;
    call->cli = cli_capturing(arena, host->system, &call->text);
    StrList words = {0};
    strlist_add_copies(arena, &words, tool->words);
    OptionsResult parsed = options_parse(arena, host->commands, words);
    call->options = parsed.options;
    strlist_add_copies(arena, &call->options.targets, tool->targets);
    if (parsed.error.code) {
        strbuf_add(&call->text, str_cut(&parsed.error.message, '\n'));
        call->code = EXIT_CANNOT_RUN;
    } else {
        execute(call);
    }
    return call;
}

bool agent_call_is_done(const AgentCall *call) {
    return !call->run && !call->diagnosis;
}

void agent_call_cancel(AgentCall *call) {
    if (call->run) engine_cancel(call->run);
    if (call->diagnosis) diagnosis_cancel(call->diagnosis);
}

static void add_names(Page *page, const char *label, StrList names) {
    for (size_t i = 0; i < names.count && i < MOST_NAMED; i++) {
        page_add(page, STYLE_PLAIN, str_from(label));
        page_add(page, STYLE_PLAIN, names.items[i]);
        page_end_line(page);
    }
}

static void add_progress(AgentCall *call, Page *page, Arena *scratch) {
    page_add(page, STYLE_PLAIN, S("Not finished yet. "));
    if (call->diagnosis)
        page_add(page, STYLE_PLAIN, call->stage);
    else if (totals_add(page, &call->totals, SIZE_MAX) == 0)
        page_add(page, STYLE_PLAIN, S("No test has ended."));
    page_end_line(page);
    add_names(page, "Failed: ", call->failed);
    add_names(page, "Running: ", table_keys(scratch, &call->running));
}

Str agent_call_text(AgentCall *call, Arena *out) {
    Page page = page_like(out, &call->cli.out.page);
    if (!agent_call_is_done(call)) {
        add_progress(call, &page, out);
        return strbuf_str(&page.text);
    }
    strbuf_add(&page.text, strbuf_str(&call->text));
    quiet_cut(&page, 0, LONGEST_TEXT);
    if (call->text.len > LONGEST_TEXT)
        page_add_lines(
            &page, STYLE_PLAIN,
            S("The middle is cut. Name fewer targets, or use the jtr command in a shell."), 0);
    return strbuf_str(&page.text);
}

bool agent_call_has_error(const AgentCall *call) {
    return agent_call_is_done(call) && call->code == EXIT_CANNOT_RUN;
}

void agent_call_delete(AgentCall *call) {
    table_free(&call->running);
    arena_free(&call->arena);
    free(call);
}
