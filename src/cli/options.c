#include "cli/options.h"

#include "base/suggest.h"

#include <stdlib.h>

enum { MOST_JOBS = 9999 };

static const FlagId FLAGS_OF_EVERY_COMMAND = FLAG_HELP | FLAG_VERSION;
// Their value can only follow an `=`.
static const FlagId FLAGS_WITH_OPTIONAL_VALUE = FLAG_CHANGED | FLAG_BAIL;

static const char *store_id(Arena *out, Options *options, Str value) {
    array_push(out, &options->ids, value);
    return NULL;
}

static const char *store_excluded(Arena *out, Options *options, Str value) {
    array_push(out, &options->excluded, value);
    return NULL;
}

static const char *store_excluded_id(Arena *out, Options *options, Str value) {
    array_push(out, &options->excluded_ids, value);
    return NULL;
}

static const char *store_name_pattern(Arena *out, Options *options, Str value) {
    (void)out;
    if (options_have(options, FLAG_NAME_PATTERN))
        return "can be given only once; join patterns with |";
    options->name_pattern = value;
    return NULL;
}

// 0 unless the text is a number from 1 to `most`.
static unsigned number_up_to(Str text, unsigned most) {
    unsigned number = 0;
    size_t at = 0;
    for (; at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '9' && number <= most; at++)
        number = number * 10 + (unsigned)(text.ptr[at] - '0');
    return at < text.len || number > most ? 0 : number;
}

static const char *store_jobs(Arena *out, Options *options, Str value) {
    (void)out;
    options->jobs = number_up_to(value, MOST_JOBS);
    return options->jobs ? NULL : "needs a number from 1 to 9999";
}

static const char *store_name(Arena *out, StrList *names, Str value) {
    array_push(out, names, value);
    return value.len && value.ptr[0] != '-' ? NULL : "needs a name";
}

static const char *store_script(Arena *out, Options *options, Str value) {
    if (options->choosing.script.len) return "can be given only once";
    options->choosing.script = value;
    return store_name(out, &(StrList){0}, value);
}

static const char *store_project(Arena *out, Options *options, Str value) {
    return store_name(out, &options->choosing.projects, value);
}

static const char *store_framework(Arena *out, Options *options, Str value) {
    return store_name(out, &options->choosing.frameworks, value);
}

static const char *store_tag(Arena *out, Options *options, Str value) {
    return store_name(out, &options->choosing.tags, value);
}

static const char *store_count(unsigned *count, Str value) {
    *count = number_up_to(value, MOST_ATTEMPTS);
    return *count ? NULL : "needs a number from 1 to 9999";
}

static const char *store_bail(Arena *out, Options *options, Str value) {
    (void)out;
    return store_count(&options->control.bail, value);
}

static const char *store_retries(Arena *out, Options *options, Str value) {
    (void)out;
    if (options->control.repeats) return "cannot go with --repeat, which counts every failure";
    bool is_number = !store_count(&options->control.retries, value) || str_is(value, "0");
    return is_number ? NULL : "needs a number from 0 to 9999";
}

static const char *store_repeat(Arena *out, Options *options, Str value) {
    (void)out;
    if (options->control.retries) return "cannot go with --retries, as it counts every failure";
    return store_count(&options->control.repeats, value);
}

static const char *store_timeout(Arena *out, Options *options, Str value) {
    char *end = NULL;
    double seconds = options->timeout_seconds = strtod(str_to_c(out, value), &end);
    return !*end && seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS
               ? NULL
               : "needs a number of seconds, as in 30 or 0.5";
}

static const char *store_shard(Arena *out, Options *options, Str value) {
    (void)out;
    Str number = str_cut(&value, '/');
    options->shard.count = number_up_to(value, MOST_SHARDS);
    options->shard.number = number_up_to(number, options->shard.count);
    return options->shard.number ? NULL : "needs K/N, as in 2/4, with K from 1 to N";
}

static const char *store_path(Str *path, Str value) {
    *path = value;
    bool is_option = value.len > 1 && value.ptr[0] == '-';
    return value.len && !is_option ? NULL : "needs the name of a file";
}

static const char *store_timings(Arena *out, Options *options, Str value) {
    array_push(out, &options->timings_paths, value);
    return store_path(&array_last(&options->timings_paths), value);
}

static const char *store_save_timings(Arena *out, Options *options, Str value) {
    (void)out;
    return store_path(&options->save_timings_path, value);
}

static const char *store_junit(Arena *out, Options *options, Str value) {
    (void)out;
    return store_path(&options->junit_path, value);
}

static const char *store_port(Arena *out, Options *options, Str value) {
    (void)out;
    options->port = number_up_to(value, UINT16_MAX);
    return options->port ? NULL : "needs a number from 1 to 65535";
}

static const char *store_lcov(Arena *out, Options *options, Str value) {
    (void)out;
    return store_path(&options->lcov_path, value);
}

static const char *store_config_variable(Arena *out, Options *options, Str value) {
    (void)out;
    options->config_variable = value;
    return value.len && value.ptr[0] != '-' ? NULL : "needs the name of a variable";
}

static const char *store_related(Arena *out, Options *options, Str value) {
    array_push(out, &options->related_paths, value);
    return store_path(&array_last(&options->related_paths), value);
}

static const char *store_changed(Arena *out, Options *options, Str value) {
    (void)out;
    if (options->changed_ref.len) return "can compare with only one commit";
    options->changed_ref = value;
    return value.len && value.ptr[0] != '-' ? NULL : "needs a branch, a tag or a hash after the =";
}

const Flag cli_flags[] = {
    {"help", 'h', FLAG_HELP, NULL},
    {"version", 'V', FLAG_VERSION, NULL},
    {"json", 0, FLAG_JSON, NULL},
    {"no-cache", 0, FLAG_NO_CACHE, NULL},
    {"collect", 0, FLAG_COLLECT, NULL},
    {"verify", 0, FLAG_VERIFY, NULL},
    {"id", 0, FLAG_ID, store_id},
    {"exclude", 0, FLAG_EXCLUDE, store_excluded},
    {"exclude-id", 0, FLAG_EXCLUDE, store_excluded_id},
    {"script", 0, FLAG_CHOOSING, store_script},
    {"project", 0, FLAG_CHOOSING, store_project},
    {"framework", 0, FLAG_CHOOSING, store_framework},
    {"tag", 0, FLAG_CHOOSING, store_tag},
    {"test-name-pattern", 't', FLAG_NAME_PATTERN, store_name_pattern},
    {"no-prepare", 0, FLAG_NO_PREPARE, NULL},
    {"failed", 0, FLAG_FAILED, NULL},
    {"related", 0, FLAG_RELATED, store_related},
    {"changed", 0, FLAG_CHANGED, store_changed},
    {"cached", 0, FLAG_CACHED, NULL},
    {"coverage", 0, FLAG_COVERAGE, NULL},
    {"lcov", 0, FLAG_LCOV, store_lcov},
    {"update-snapshots", 'u', FLAG_UPDATE_SNAPSHOTS, NULL},
    {"jobs", 'j', FLAG_JOBS, store_jobs},
    {"bail", 0, FLAG_BAIL, store_bail},
    {"retries", 0, FLAG_RETRIES, store_retries},
    {"fail-on-flaky", 0, FLAG_FAIL_ON_FLAKY, NULL},
    {"repeat", 0, FLAG_REPEAT, store_repeat},
    {"timeout", 0, FLAG_TIMEOUT, store_timeout},
    {"shard", 0, FLAG_SHARD, store_shard},
    {"timings", 0, FLAG_TIMINGS, store_timings},
    {"save-timings", 0, FLAG_SAVE_TIMINGS, store_save_timings},
    {"junit", 0, FLAG_JUNIT, store_junit},
    {"config-env", 0, FLAG_CONFIG_ENV, store_config_variable},
    {"dry-run", 0, FLAG_DRY_RUN, NULL},
    {"verbose", 0, FLAG_VERBOSE, NULL},
    {"quiet", 'q', FLAG_QUIET, NULL},
    {"no-quiet", 0, FLAG_NO_QUIET, NULL},
    {"port", 0, FLAG_PORT, store_port},
    {"stdio", 0, FLAG_STDIO, NULL},
    {"all", 0, FLAG_ALL, NULL},
    {0},
};

typedef struct {
    Arena *out;
    const CliCommand *commands;
    StrList arguments;
    size_t next;
    Options options;
    Str problem;
} Parser;

static bool takes(const Parser *parser, FlagId id) {
    const CliCommand *command = parser->options.command;
    return ((FLAGS_OF_EVERY_COMMAND | (command ? command->flags : 0)) & id) != 0;
}

static const Flag *find_flag(Str name, char letter) {
    for (const Flag *flag = cli_flags; flag->name; flag++) {
        if (letter ? flag->letter == letter : str_is(name, flag->name)) return flag;
    }
    return NULL;
}

static void reject_flag(Parser *parser, Str written) {
    const CliCommand *command = parser->options.command;
    Str name = str_skip(written, str_starts_with(written, S("--")) ? 2 : 1);
    Suggestion nearest = {.typed = name};
    for (const Flag *flag = cli_flags; flag->name; flag++) {
        if (takes(parser, flag->id)) suggestion_consider(&nearest, flag->name);
    }
    StrBuf problem = {.arena = parser->out};
    strbuf_format(&problem, "jtr%s%s has no option %.*s", command ? " " : "",
                  command ? command->name : "", STR_ARG(written));
    if (nearest.best)
        strbuf_format(&problem, "\nDid you mean --%s?", nearest.best);
    else if (!command)
        strbuf_add(&problem, S("\nOptions go after the command."));
    else if (takes(parser, FLAG_FRAMEWORK_ARGS))
        strbuf_format(&problem, "\nTo pass it to the framework: jtr %s -- %.*s", command->name,
                      STR_ARG(written));
    parser->problem = strbuf_str(&problem);
}

// `attached` is NULL when the flag's own argument holds no value.
static void apply_flag(Parser *parser, const Flag *flag, Str written, const Str *attached) {
    const char *problem = NULL;
    if (!flag->store || (!attached && (flag->id & FLAGS_WITH_OPTIONAL_VALUE))) {
        if (attached) problem = "takes no value";
    } else if (attached || parser->next < parser->arguments.count) {
        Str value = attached ? *attached : parser->arguments.items[parser->next++];
        problem = flag->store(parser->out, &parser->options, value);
    } else {
        problem = "needs a value";
    }
    parser->options.flags |= flag->id;
    if (problem) parser->problem = str_format(parser->out, "%.*s %s", STR_ARG(written), problem);
}

static void parse_long_flag(Parser *parser, Str argument) {
    Str value = argument;
    Str written = str_cut(&value, '=');
    const Flag *flag = find_flag(str_skip(written, 2), 0);
    if (flag && takes(parser, flag->id))
        apply_flag(parser, flag, written, written.len < argument.len ? &value : NULL);
    else
        reject_flag(parser, written);
}

static void parse_letters(Parser *parser, Str argument) {
    // Otherwise -json would be read as -j with the value "son".
    if (find_flag(str_skip(argument, 1), 0)) {
        reject_flag(parser, argument);
        return;
    }
    for (size_t at = 1; at < argument.len; at++) {
        const Flag *flag = find_flag(S(""), argument.ptr[at]);
        if (!flag || !takes(parser, flag->id)) {
            reject_flag(parser, argument);
            return;
        }
        Str rest = str_skip(argument, at + 1);
        Str value = str_skip(rest, str_starts_with(rest, S("=")));
        Str written = str_format(parser->out, "-%c", flag->letter);
        apply_flag(parser, flag, written, flag->store && rest.len > 0 ? &value : NULL);
        if (flag->store) return;
    }
}

static void parse_command(Parser *parser, Str word) {
    if (str_is(word, "help")) {
        parser->options.flags |= FLAG_HELP;
        return;
    }
    Suggestion nearest = {.typed = word};
    for (const CliCommand *command = parser->commands; command->name; command++) {
        if (str_is(word, command->name)) {
            parser->options.command = command;
            return;
        }
        suggestion_consider(&nearest, command->name);
    }
    StrBuf problem = {.arena = parser->out};
    strbuf_format(&problem, "'%.*s' is not a command", STR_ARG(word));
    if (nearest.best)
        strbuf_format(&problem, "\nDid you mean jtr %s?", nearest.best);
    else if (str_contains(word, S("/")) || str_contains(word, S(".")))
        strbuf_format(&problem, "\nDid you mean jtr run %.*s?", STR_ARG(word));
    parser->problem = strbuf_str(&problem);
}

static void parse_rest(Parser *parser) {
    Options *options = &parser->options;
    StrList *list =
        takes(parser, FLAG_FRAMEWORK_ARGS) ? &options->framework_args : &options->targets;
    while (parser->next < parser->arguments.count)
        array_push(parser->out, list, parser->arguments.items[parser->next++]);
}

static void parse_argument(Parser *parser, Str argument) {
    if (str_is(argument, "--"))
        parse_rest(parser);
    else if (str_starts_with(argument, S("--")))
        parse_long_flag(parser, argument);
    else if (argument.len > 1 && argument.ptr[0] == '-')
        parse_letters(parser, argument);
    else if (parser->options.command)
        array_push(parser->out, &parser->options.targets, argument);
    else
        parse_command(parser, argument);
}

OptionsResult options_parse(Arena *out, const CliCommand *commands, StrList arguments) {
    Parser parser = {.out = out, .commands = commands, .arguments = arguments};
    parser.options.commands = commands;
    while (parser.next < arguments.count && parser.problem.len == 0)
        parse_argument(&parser, arguments.items[parser.next++]);
    if (parser.problem.len == 0) return (OptionsResult){.options = parser.options};

    const CliCommand *command = parser.options.command;
    Str message = str_format(out, "%.*s\nSee jtr %s%s--help.", STR_ARG(parser.problem),
                             command ? command->name : "", command ? " " : "");
    return (OptionsResult){.error = {.code = ERROR_USAGE, .message = message}};
}
