// Sorts the segments of a script into steps, direct starts, and lines that need the real shell.
#include "os/platform.h"
#include "project/script_reader.h"
#include "project/segments.h"

static Progress progress_of(const Reader *reader) {
    Progress progress = {.starts = reader->starts->count,
                         .steps = reader->steps.count,
                         .other_runners = reader->other_runners,
                         .other_tests = reader->other_tests.count,
                         .later_tests = reader->later_tests,
                         .compilers = reader->compilers};
    memcpy(progress.roles, reader->roles, sizeof(progress.roles));
    return progress;
}

static bool has_met(const Reader *reader, Progress since, Role role) {
    return reader->roles[role] > since.roles[role];
}

static bool has_started(const Reader *reader, Progress since) {
    return reader->starts->count > since.starts;
}

// Earlier starts share the items, so the next step must not overwrite them.
static void drop_steps(Reader *reader, Progress since) {
    reader->steps.count = reader->steps.capacity = since.steps;
}

static void take_back(Reader *reader, Progress since) {
    drop_steps(reader, since);
    reader->starts->count = since.starts;
    reader->other_tests.count = since.other_tests;
    memcpy(reader->roles, since.roles, sizeof(since.roles));
}

static Str with_arguments(Arena *out, Str text, WordList extra) {
    StrBuf line = {.arena = out};
    strbuf_add(&line, text);
    for (size_t i = 0; i < extra.count; i++) {
        strbuf_add_byte(&line, ' ');
        Word word = extra.items[i];
        if (word.variable.len) word.text = reference_to(out, word.variable);
        if (word.is_pattern)
            strbuf_add(&line, word.text);
        else
            (platform_is_windows ? shell_cmd : shell_posix).add_word(&line, word.text);
    }
    return strbuf_str(&line);
}

static Step step_of(Reader *reader, const Start *context, Str text, WordList extra) {
    Arena *arena = &reader->workspace->arena;
    return (Step){.line = with_arguments(arena, text, extra),
                  .cwd = context->cwd,
                  .env = context->environment.added,
                  .implied = context->environment.implied,
                  .is_of_script = true};
}

// A command that only prints does work when its output goes to a file.
static bool does_work(const Reader *reader, Progress since, Str text) {
    if (has_met(reader, since, ROLE_WORK)) return true;
    if (has_met(reader, since, ROLE_CHECK)) return false;
    return has_met(reader, since, ROLE_CONDITION) || str_contains(text, S(">"));
}

// A script that the segment calls runs through its package manager, unless a part is left out.
static void add_step(Reader *reader, const Start *context, Progress since, Str text,
                     WordList extra) {
    bool hands_over = has_met(reader, since, ROLE_JTR) || has_met(reader, since, ROLE_FAN_OUT);
    if (reader->other_tests.count > since.other_tests) return;
    if (context->is_main && reader->other_runners > since.other_runners) {
        drop_steps(reader, since);
        reader->steps_before_other_test = reader->steps;
        array_push(&reader->workspace->arena, &reader->other_tests,
                   step_of(reader, context, text, extra));
        return;
    }
    for (size_t i = since.steps; i < reader->steps.count; i++) {
        if (reader->steps.items[i].is_suite) return;
    }
    if (hands_over || (has_met(reader, since, ROLE_CHECK) && reader->steps.count > since.steps))
        return;
    drop_steps(reader, since);
    if (!reader->skips_steps && does_work(reader, since, text))
        array_push(&reader->workspace->arena, &reader->steps,
                   step_of(reader, context, text, extra));
}

// Notes a part of a script that comes after its last tests.
static void leave_out(Reader *reader, Str text) {
    if (reader_is_past_launches(reader))
        array_push(&reader->workspace->arena, &reader->left_out, (Step){.line = text});
}

static bool has_launches_to_come(const Reader *reader) {
    return !reader->hands_over && reader_launches(reader) < reader->launch_count;
}

// `hides_work` says that the line does work which even its bare form cannot leave out.
static void attach(Reader *reader, Progress since, Script model, bool hides_work) {
    Script *script = arena_new(&reader->workspace->arena, Script);
    *script = model;
    script->has_steps = (script->has_steps || hides_work) && !reader->skips_steps;
    script->hides_steps = hides_work;
    script->place = since.starts;
    script->start_count = reader->starts->count - since.starts;
    if (reader->roles[ROLE_WORK] > reader->work_before_last_start && !reader->has_loop &&
        !has_launches_to_come(reader))
        script->last_start = script->start_count;
    if (reader->skips_steps) script->step.line = script->bare_line;
    for (size_t i = since.starts; i < reader->starts->count; i++) {
        Start *start = &reader->starts->items[i];
        if (!start->needs_shell) continue;
        start->needs_shell = false;
        script->origin = start->origin;
        script->follows_tests |=
            start->is_main && since.starts > 0 &&
            reader->starts->items[since.starts - 1].origin.ptr == start->origin.ptr;
        if (hides_work && reader->skips_steps)
            start_note(reader->workspace, start, model.bare_line,
                       "does more than test, so the framework is started without it");
        else
            start->script = script;
    }
    if (script->last_start && array_last(reader->starts).script == script)
        leave_out(reader, str_concat(&reader->workspace->arena, model.step.line, S(" …")));
}

// `before` is what the line has ahead of the segment, whose text the starts were read from.
static void note_wrappings(Reader *reader, Progress since, Str before, Segment segment) {
    Str text = segment.text;
    for (size_t i = since.starts; i < reader->starts->count; i++) {
        Start *start = &reader->starts->items[i];
        size_t length = start->wrapped ? (uintptr_t)start->wrapped - (uintptr_t)text.ptr : 0;
        if (start->needs_shell && start->is_inexact && segment.kind == SEGMENT_SIMPLE &&
            length < text.len && !platform_is_windows)
            start->wrapping =
                str_concat(&reader->workspace->arena, before, str_slice(text, 0, length));
    }
}

typedef struct {
    Script script;
    bool hides_work;
    bool may_refuse; // a condition of its own can make it fail
    StrList rest;    // the segments after its end that do more than check
} Line;

// The line ends with the last segment that runs tests, if there is one and no framework follows.
static Line read_line(Reader *reader, Start context, Str rest, WordList extra) {
    Arena *arena = &reader->workspace->arena;
    Str nothing = platform_is_windows ? S("cd .") : S("true");
    Step step = step_of(reader, &context, S(""), (WordList){0});
    StrBuf full = {.arena = arena};
    StrBuf bare = {.arena = arena};
    Line line = {0};
    bool has_steps = false;
    size_t work = reader->roles[ROLE_WORK];
    context.needs_shell = true;
    for (Str separator = S(""); rest.len && reader->commands <= COMMAND_LIMIT;) {
        Segment segment = segment_next(&reader->workspace->scratch, &context.environment, &rest);
        WordList arguments = rest.len ? (WordList){0} : extra;
        Str text = with_arguments(arena, segment.text, arguments);
        Progress since = progress_of(reader);
        bool is_state =
            reader_predict(reader, &context, &(Str){segment.text.ptr, segment.text.len}, arguments);
        bool starts = has_started(reader, since) ||
                      (reader->keeps_hand_overs &&
                       (has_met(reader, since, ROLE_FAN_OUT) || has_met(reader, since, ROLE_JTR)));
        bool is_step = !starts && does_work(reader, since, text);
        bool is_check = !starts && !is_step && !is_state && has_met(reader, since, ROLE_CHECK);
        bool runs_unknown = str_contains(text, S("$(")) || str_contains(text, S("`"));
        if (!starts && is_state && runs_unknown && reader->skips_steps) is_step = true;
        strbuf_add(&full, separator);
        strbuf_add(&bare, separator);
        note_wrappings(reader, since, strbuf_str(reader->skips_steps ? &bare : &full), segment);
        strbuf_add(&full, is_check ? nothing : text);
        strbuf_add(&bare, is_check || is_step ? nothing : text);
        // The blanks matter too: to cmd, those before `&&` are part of what `set` assigns.
        const char *end = segment.text.ptr + segment.text.len;
        separator = rest.len ? (Str){end, (size_t)(rest.ptr - end)} : S("");
        if (!rest.len && str_is(segment.separator, "&")) strbuf_add(&full, S(" &"));
        has_steps |= is_step;
        line.may_refuse |= is_step && !str_ends_with(text, S("exit 0"));
        if (is_step) array_push(arena, &line.rest, text);
        bool is_needed = line.script.bare_line.len &&
                         (has_launches_to_come(reader) || reader->later_tests > since.later_tests);
        if (!(starts || is_needed) || reader->guesses) continue;
        line.rest.count = 0;
        line.hides_work |= starts && has_met(reader, since, ROLE_WORK);
        line.script = (Script){.step.line = str_copy(arena, strbuf_str(&full)),
                               .bare_line = str_copy(arena, strbuf_str(&bare)),
                               .has_steps = has_steps};
        work = reader->roles[ROLE_WORK];
    }
    step.line = line.script.bare_line.len ? line.script.step.line : strbuf_str(&full);
    line.script.step = step;
    if (line.script.bare_line.len) reader->roles[ROLE_WORK] = work;
    return line;
}

static void run_in_shell(Reader *reader, Start context, Str rest, WordList extra) {
    Progress since = progress_of(reader);
    Line line = read_line(reader, context, rest, extra);
    if (!has_started(reader, since)) {
        add_step(reader, &context, since, line.script.step.line, (WordList){0});
        return;
    }
    attach(reader, since, line.script, line.hides_work);
    for (size_t i = 0; i < line.rest.count; i++) leave_out(reader, line.rest.items[i]);
}

void reader_run_test(Reader *reader, Start context, Str script, WordList extra) {
    if (reader->depth >= DEPTH_LIMIT) return;
    Reader before = *reader;
    Progress since = progress_of(reader);
    size_t launches = reader_launches(reader);
    Line line = read_line(reader, context, script, extra);
    if (reader_launches(reader) > launches ||
        reader->roles[ROLE_WORK] - since.roles[ROLE_WORK] <= reader->compilers - since.compilers) {
        before.commands = reader->commands;
        *reader = before;
        take_back(reader, since);
        reader_run_script(reader, context, script, extra);
        return;
    }
    reader->other_runners++;
    reader->later_tests++;
    if (!context.needs_shell)
        add_step(reader, &context, since, line.script.step.line, (WordList){0});
}

Script *reader_whole_line(Reader *reader, Start context, Str script, WordList extra) {
    Script *whole = arena_new(&reader->workspace->arena, Script);
    Line line = read_line(reader, context, script, extra);
    *whole = line.script;
    if (!reader->hands_over || !whole->bare_line.len) whole->bare_line = whole->step.line;
    whole->only_decides = line.may_refuse && !reader->roles[ROLE_WORK] && !reader_launches(reader);
    for (size_t i = 0; i < line.rest.count; i++) leave_out(reader, line.rest.items[i]);
    return whole;
}

// False if the command changes the shell in a way that only the shell can follow.
static bool run_simple(Reader *reader, Start *context, Str text, WordList extra) {
    WordList words = reader_words(reader, context, &(Str){text.ptr, text.len}, extra);
    Start changed = *context;
    if (reader_change_context(reader, &changed, words)) {
        if (!changed.needs_shell) *context = changed;
        return !changed.needs_shell;
    }
    Progress since = progress_of(reader);
    reader_run_command(reader, *context, words);
    if (!has_started(reader, since)) {
        add_step(reader, context, since, text, extra);
        return true;
    }
    Step step = step_of(reader, context, text, extra);
    note_wrappings(reader, since, S(""), (Segment){SEGMENT_SIMPLE, .text = text});
    attach(reader, since, (Script){step, .bare_line = step.line},
           has_met(reader, since, ROLE_WORK));
    return true;
}

// What follows a framework, such as `| tee log`, does not keep it from a direct start.
static bool run_compound(Reader *reader, Start *context, Str text, WordList extra) {
    Progress since = progress_of(reader);
    Start inner = *context;
    inner.needs_shell = true;
    bool is_state = reader_predict(reader, &inner, &(Str){text.ptr, text.len}, extra);
    size_t starts = reader->starts->count;
    if (starts == since.starts && !is_state) {
        add_step(reader, context, since, text, extra);
        return true;
    }
    take_back(reader, since);
    if (is_state || segment_starts_nested(text)) return false;
    Str rest = text;
    (void)reader_words(reader, context, &rest, (WordList){0});
    if (run_simple(reader, context, str_slice(text, 0, text.len - rest.len), (WordList){0}) &&
        reader->starts->count == starts) {
        // What follows `||` runs only after a failure, and these programs only pass on the output.
        rest = str_trim(rest);
        WordList next = reader_words(reader, context, &(Str){rest.ptr, rest.len}, (WordList){0});
        if (!str_starts_with(rest, S("||")) &&
            !name_list_find("tee cat tap-* faucet", words_at(next, 0), &(Str){0}))
            leave_out(reader, rest);
        return true;
    }
    take_back(reader, since);
    return false;
}

static bool run_segment(Reader *reader, Start *context, Segment segment, WordList extra) {
    Progress since = progress_of(reader);
    bool is_followed = true;
    if (segment.kind == SEGMENT_GROUP)
        reader_run_script(reader, *context, str_slice(segment.text, 1, segment.text.len - 1),
                          extra);
    else if (segment.kind == SEGMENT_SIMPLE)
        is_followed = run_simple(reader, context, segment.text, extra);
    else
        is_followed = run_compound(reader, context, segment.text, extra);
    // A step in the background, such as a server, must live as long as the tests.
    if (str_is(segment.separator, "&") && reader->steps.count > since.steps) is_followed = false;
    if (!is_followed) take_back(reader, since);
    return is_followed;
}

static bool may_end_shell(Reader *reader, const Start *context, Str text) {
    for (int i = 0; text.len && i < COMMAND_LIMIT; i++) {
        WordList words = reader_words(reader, context, &text, (WordList){0});
        for (size_t j = 0; j < words.count; j++) {
            if (name_list_find("exit exec", words.items[j].text, &(Str){0})) return true;
        }
    }
    return false;
}

void reader_run_script(Reader *reader, Start context, Str script, WordList extra) {
    if (context.needs_shell) {
        (void)reader_predict(reader, &context, &script, extra);
        return;
    }
    if (reader->depth >= DEPTH_LIMIT) return;
    reader->depth++;
    Progress list = progress_of(reader);
    Start list_context = context;
    Str list_text = script;
    while (script.len && reader->commands++ <= COMMAND_LIMIT) {
        Str rest = script;
        bool follows_step = reader->steps.count > list.steps;
        Segment segment = segment_next(&reader->workspace->scratch, &context.environment, &script);
        Progress since = progress_of(reader);
        bool is_followed =
            run_segment(reader, &context, segment, script.len ? (WordList){0} : extra);
        if (!is_followed) run_in_shell(reader, context, rest, extra);
        reader->needs_whole_shell |= has_started(reader, since) &&
                                     reader->later_tests > since.later_tests &&
                                     reader->other_tests.count == since.other_tests;
        if (!is_followed) break;
        if (str_is(segment.separator, "&&")) continue;
        // After a `;` the shell goes on whether the step before it failed or not. Only the shell
        // can follow a failure that skips other commands, or a step that ends the script.
        if (script.len && !has_started(reader, list) && reader->steps.count > list.steps) {
            if (follows_step || may_end_shell(reader, &context, segment.text)) {
                take_back(reader, list);
                run_in_shell(reader, list_context, list_text, extra);
                break;
            }
            for (size_t i = list.steps; i < reader->steps.count; i++)
                reader->steps.items[i].may_fail = true;
        }
        list = progress_of(reader);
        list_context = context;
        list_text = script;
    }
    reader->depth--;
}
