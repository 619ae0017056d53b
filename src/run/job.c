#include "run/job.h"

#include "base/display.h"
#include "base/path.h"
#include "framework/held.h"
#include "os/cache.h"
#include "os/channel.h"
#include "os/temporary.h"
#include "plan/coverage_request.h"
#include "plan/request.h"
#include "run/compile_cache.h"
#include "run/frames.h"
#include "run/interceptor.h"
#include "run/reporters.h"
#include "run/stream.h"

// After its last test, a framework that writes reports or tears down may be silent this long.
enum { EXIT_GRACE_MS = 60000, COVERAGE_GRACE_MS = 600000 };
// Loading a file and its hooks may take this much longer than a test.
enum { HOOK_GRACE_SECONDS = 60 };
enum { LONGEST_LINE = 16 << 20, TIMEOUT_CHECK_MS = 50 };

struct Job {
    Arena arena;
    JobOptions options;
    const Runner *runner;
    TemporaryFolder folder;
    Reporting reporting;
    RunnerRequest request;
    Ledger *ledger;
    FrameDecoder decoder;
    Channel *channel;
    Lease *process;          // NULL once it has exited
    uv_timer_t deadline;     // for the tests that run, and after the last one for the exit
    uint64_t resumed_ns;     // a test is not to blame for a pause
    uint64_t heard_ns;       // of the last frame, or of the end of a pause
    OutputStream streams[2]; // stdout, stderr
    StrBuf open_lines[2];    // for the reader: the parts so far of a long line
    void *reader_state;
    Retries retries;
    bool lacks_hook;
    bool is_cancelled;
    bool has_timed_out;
    bool is_past_banner;
    bool is_paused;
    bool was_overdue;
};

static void on_overdue(uv_timer_t *timer) {
    Job *job = timer->data;
    job->was_overdue = true;
    lease_stop(job->process);
}

static void check_timeout(uv_timer_t *timer) {
    Job *job = timer->data;
    double seconds = job->options.plan->options.timeout_seconds;
    uint64_t limit_ns = (uint64_t)(seconds * 1e9);
    channel_drain(job->channel);
    uint64_t now = uv_hrtime();
    if (now - job->resumed_ns < limit_ns || job->is_cancelled || ledger_has_ended(job->ledger))
        return;
    double most_silence = seconds + HOOK_GRACE_SECONDS;
    bool is_stalled = (double)(now - job->heard_ns) / 1e9 > most_silence;
    if (!ledger_time_out(job->ledger, now - limit_ns, seconds) &&
        !(is_stalled && ledger_end_stalled_files(job->ledger, most_silence)))
        return;
    job->has_timed_out = true;
    uv_timer_stop(timer);
    lease_stop(job->process);
}

static void extend_deadline(Job *job) {
    // A debugger may stop in a test or a teardown.
    if (job->request.debug.is_on || !job->process || job->is_paused || job->has_timed_out) return;
    if (ledger_has_ended(job->ledger))
        uv_timer_start(&job->deadline, on_overdue,
                       job->request.coverage ? COVERAGE_GRACE_MS : EXIT_GRACE_MS, 0);
    else if (job->options.plan->options.timeout_seconds > 0 &&
             !uv_is_active((uv_handle_t *)&job->deadline))
        uv_timer_start(&job->deadline, check_timeout, TIMEOUT_CHECK_MS, TIMEOUT_CHECK_MS);
}

static bool is_stopping(const Job *job) {
    return job->is_cancelled || job->has_timed_out;
}

// What a framework says while it is being stopped is no verdict.
static void on_frame(void *context, Str json) {
    Job *job = context;
    if (is_stopping(job)) return;
    job->heard_ns = uv_hrtime();
    ledger_add_frame(job->ledger, json);
    extend_deadline(job);
}

static void on_fault(void *context, Str problem) {
    Job *job = context;
    if (!is_stopping(job)) ledger_add_fault(job->ledger, problem);
}

static void on_answer(void *context, Str name, Str text) {
    Job *job = context;
    if (cache_write(path_child(&job->arena, job->reporting.folder, name), text)) return;
    on_fault(job, S("a question that jtr could not answer on a full disk"));
    if (job->process) lease_stop(job->process);
}

static void on_channel_bytes(void *context, Str bytes) {
    frame_decoder_add(&((Job *)context)->decoder, bytes);
}

// Drops the framework's banner and the blank lines around it.
static Str without_banner(Job *job, Str text) {
    while (!job->is_past_banner && text.len > 0) {
        Str rest = text;
        Str line = str_trim(display_without_colours(&job->arena, str_cut(&rest, '\n')));
        job->is_past_banner = line.len > 0 && !str_starts_with(line, str_from(job->runner->banner));
        if (!job->is_past_banner) text = rest;
    }
    return text;
}

static void end_line(Job *job, bool is_stderr) {
    StrBuf *line = &job->open_lines[is_stderr];
    job->runner->reader->on_line(job->reader_state, strbuf_str(line), is_stderr);
    line->len = 0;
}

static void read_lines(Job *job, Str text, bool is_stderr) {
    StrBuf *line = &job->open_lines[is_stderr];
    line->arena = &job->arena;
    while (text.len > 0) {
        size_t available = text.len;
        Str part = str_cut(&text, '\n');
        strbuf_add(line, part);
        if (part.len < available || line->len >= LONGEST_LINE) end_line(job, is_stderr);
    }
}

static void on_text(Job *job, Str text, bool is_stderr) {
    if (job->runner->banner && !is_stderr) text = without_banner(job, text);
    if (text.len == 0 || is_stopping(job)) return;
    if (!job->runner->hides_output)
        tally_emit(job->options.tally, (Event){.kind = EVENT_OUTPUT, .text = text});
    if (job->runner->reader) read_lines(job, text, is_stderr);
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    Job *job = context;
    channel_drain(job->channel); // the frames sent before this text come first
    while (bytes.len > 0) on_text(job, stream_take(&job->streams[is_stderr], &bytes), is_stderr);
    extend_deadline(job);
}

static void release(Job *job) {
    if (job->channel) channel_close(job->channel);
    temporary_folder_remove(job->folder);
    frame_decoder_free(&job->decoder);
}

static void free_job(Job *job) {
    Arena arena = job->arena;
    arena_free(&arena);
}

static void on_closed(uv_handle_t *timer) {
    Job *job = timer->data;
    job->options.on_done(job->options.context, job->retries);
    free_job(job);
}

static Str cannot_start(Job *job, Str problem) {
    return str_format(&job->arena, "Could not start %s: %.*s",
                      job->options.invocation.project->framework->label, STR_ARG(problem));
}

static ProcessEnd describe_exit(Job *job, ProcessExit exit, Str explanation) {
    ProcessEnd end = {.is_cancelled = job->is_cancelled,
                      .never_started = exit.problem.len > 0,
                      .has_failed = exit.code != 0 || exit.signal.len > 0 || job->was_overdue};
    if (end.never_started) {
        end.how = cannot_start(job, exit.problem);
    } else if (job->was_overdue) {
        end.how = S("did not exit after its last test, and was stopped,");
    } else if (exit.signal.len) {
        end.how = str_format(&job->arena, "was killed by %.*s", STR_ARG(exit.signal));
    } else {
        end.how = str_format(&job->arena, "exited with code %lld", (long long)exit.code);
    }
    end.last_output =
        explanation.len ? explanation : str_trim(stream_tail(&job->arena, &job->streams[1]));
    // To a reader, stdout is data.
    if (!end.last_output.len && !job->runner->reader)
        end.last_output = stream_tail(&job->arena, &job->streams[0]);
    return end;
}

static void on_process_exit(void *context, ProcessExit exit) {
    Job *job = context;
    job->process = NULL;
    channel_drain(job->channel);
    for (size_t i = 0; i < COUNT_OF(job->streams); i++) {
        on_text(job, stream_flush(&job->streams[i]), i == 1);
        if (job->open_lines[i].len > 0) end_line(job, i == 1);
    }
    const OutputReader *reader = job->runner->reader;
    Str explanation = reader ? reader->on_exit(job->reader_state, exit.code) : S("");
    job->lacks_hook = ledger_lacks_hook(job->ledger);
    job->retries = ledger_close(job->ledger, &job->arena, describe_exit(job, exit, explanation));
    release(job);
    uv_close((uv_handle_t *)&job->deadline, on_closed);
}

static Error cannot_write(Job *job) {
    return (Error){.code = ERROR_IO,
                   .message = str_format(&job->arena, "cannot write to %.*s. Is the disk full?",
                                         STR_ARG(job->reporting.folder))};
}

static Error prepare_reporting(Job *job) {
    Arena *arena = &job->arena;
    Reporting *reporting = &job->reporting;
    TemporaryFolder folder = temporary_folder_make(arena);
    if (folder.error.code) return folder.error;
    job->folder = folder;
    reporting->folder = folder.path;
    reporting->reporters = reporters_install(arena, job->options.plan->system, folder.path,
                                             job->options.invocation.project->framework);
    if (!reporting->reporters.len) return cannot_write(job);
    ChannelResult opened =
        channel_open(arena, job->options.loop, folder.path, (ChannelReader){job, on_channel_bytes});
    if (opened.error.code) return opened.error;
    job->channel = opened.channel;
    reporting->channel = opened.path;
    reporting->request = path_child(arena, folder.path, S("request.json"));
    Str request =
        request_json(arena, job->options.plan->selection, &job->options.invocation, &job->request);
    return cache_write(reporting->request, request) ? (Error){0} : cannot_write(job);
}

static Error make_command(Job *job, Command *command) {
    Arena *arena = &job->arena;
    job->reporting.series = job->options.series;
    job->request.reporting = &job->reporting;
    job->request.host = job->options.plan->system->host;
    const char *label = job->options.invocation.project->framework->label;
    RunnerCommand made = launch_is_held(job->request.launch)
                             ? held_stand_in(arena, &job->request, label)
                             : job->runner->command(arena, &job->request);
    if (job->request.coverage)
        array_push(arena, &made.files, coverage_request_file(arena, &job->request));
    for (size_t i = 0; i < made.files.count; i++) {
        if (!cache_write(made.files.items[i].path, made.files.items[i].text))
            return cannot_write(job);
    }
    for (size_t i = 0; i < made.notices.count; i++) {
        tally_emit(job->options.tally,
                   (Event){.kind = EVENT_NOTICE, .text = made.notices.items[i]});
    }
    *command = made.command;
    if (job->runner->gains_from_compile_cache)
        compile_cache_offer(arena, job->options.plan->system, &job->request, command);
    // Inside a script that another jtr runs, that jtr must not take this process for the script's.
    array_push(arena, &command->env, (Variable){.name = S(INTERCEPT_SOCKET)});
    array_push(arena, &command->env,
               (Variable){.name = S("JTR_CHANNEL"), .value = job->reporting.channel});
    array_push(arena, &command->env,
               (Variable){.name = S("JTR_REQUEST"), .value = job->reporting.request});
    return (Error){0};
}

// A runner names files by their whole paths.
static void on_cold(void *context, Str cause) {
    Job *job = context;
    Arena *arena = &job->arena;
    Str folder = str_concat(arena, job->request.launch->cwd, S("/"));
    Str line = display_without_controls(arena, str_cut(&cause, '\n'));
    Str text = str_format(arena, "%s starts cold: %.*s.",
                          job->options.invocation.project->framework->label, STR_ARG(line));
    tally_emit(job->options.tally,
               (Event){.kind = EVENT_COLD, .text = str_replace(arena, text, folder, S(""))});
}

static void spawn(Job *job, Command command) {
    ProcessOptions options = {.argv = command.argv,
                              .cwd = command.cwd,
                              .environment = job->options.plan->system->environment,
                              .variables = command_changes(&job->arena, &command),
                              .path_folders = command.path_folders,
                              .merges_output = job->runner->merges_output,
                              .context = job,
                              .on_output = on_output,
                              .on_exit = on_process_exit};
    uv_timer_init(job->options.loop, &job->deadline);
    job->deadline.data = job;
    if (job->runner->reader) {
        job->reader_state = job->runner->reader->open(&job->arena, &job->request,
                                                      (FrameSink){job, on_frame, on_answer});
    }
    job->process = lease_start(&job->arena, job->options.loop,
                               &(LeaseOptions){job->options.warm,
                                               job->runner,
                                               &job->request,
                                               options,
                                               &job->lacks_hook,
                                               {job, on_channel_bytes},
                                               job->options.invocation.waits,
                                               on_cold});
}

Job *job_start(const JobOptions *options) {
    Arena arena = {0};
    Job *job = arena_new(&arena, Job);
    job->arena = arena;
    job->options = *options;
    job->runner = options->invocation.project->framework->runner;
    job->decoder = (FrameDecoder){.context = job, .on_frame = on_frame, .on_fault = on_fault};
    job->request = plan_runner_request(&job->arena, options->plan, &options->invocation);
    job->request.workers = options->workers;
    Command command = {0};
    Error error = prepare_reporting(job);
    if (!error.code) error = make_command(job, &command);
    job->ledger =
        ledger_new(options->tally, options->plan, &options->invocation, job->reporting.reporters);
    ledger_expect_questions(job->ledger, &job->request);
    ledger_expect_coverage(job->ledger, options->plan, options->whole);
    if (!error.code) {
        spawn(job, command);
        return job;
    }
    ledger_close(job->ledger, &job->arena,
                 (ProcessEnd){.never_started = true, .how = cannot_start(job, error.message)});
    release(job);
    free_job(job);
    return NULL;
}

bool job_is_bailing(const Job *job) {
    return job->process && job->request.has_bail_flag &&
           ledger_failed_tests(job->ledger) >= job->request.bail;
}

void job_cancel(Job *job) {
    if (!job->process) return;
    channel_drain(job->channel);
    job_pause(job, false);
    job->is_cancelled = true;
    lease_stop(job->process);
}

void job_pause(Job *job, bool is_paused) {
    if (!job->process || job->is_cancelled) return;
    if (job->is_paused) job->resumed_ns = job->heard_ns = uv_hrtime();
    job->is_paused = is_paused;
    lease_pause(job->process, is_paused);
    channel_pause(job->channel, is_paused);
    uv_timer_stop(&job->deadline);
    extend_deadline(job);
}
