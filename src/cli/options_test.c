#include "base/check_testing.h"
#include "cli/help.h"
#include "cli/options.h"

static const CliCommand COMMANDS[] = {
    {.name = "list", .flags = FLAG_JSON},
    {.name = "run", .flags = ~(unsigned)FLAG_NO_CACHE},
    {0},
};

static OptionsResult parse(void **state, const char *line) {
    StrList arguments = {0};
    for (Str rest = str_from(line); rest.len > 0;)
        array_push(*state, &arguments, str_cut(&rest, ' '));
    return options_parse(*state, COMMANDS, arguments);
}

UNIT_TEST(reads_values_in_every_form) {
    static const char *const lines[] = {"run -u -j 4 -t a=b", "run -uj4 -ta=b", "run -j=4 -ut a=b",
                                        "run --jobs=4 --test-name-pattern=a=b --update-snapshots",
                                        "run --jobs 4 -u -t=a=b"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Options options = parse(state, lines[i]).options;
        assert_int_equal(options.flags, FLAG_JOBS | FLAG_NAME_PATTERN | FLAG_UPDATE_SNAPSHOTS);
        assert_int_equal(options.jobs, 4);
        assert_str(state, options.name_pattern, "a=b");
    }
}

UNIT_TEST(keeps_targets_ids_and_the_rest_apart) {
    Options run = parse(state, "run a --id x help --id=y -t --json -- -u -- c").options;
    assert_str(state, str_join(*state, run.targets, S(" ")), "a help");
    assert_str(state, str_join(*state, run.ids, S(" ")), "x y");
    assert_str(state, str_join(*state, run.framework_args, S(" ")), "-u -- c");
    assert_int_equal(run.flags, FLAG_ID | FLAG_NAME_PATTERN);

    Options list = parse(state, "list a -- --json").options;
    assert_str(state, str_join(*state, list.targets, S(" ")), "a --json");
}

UNIT_TEST(finds_the_command_to_explain) {
    assert_ptr_equal(parse(state, "help run").options.command, &COMMANDS[1]);
    assert_int_equal(parse(state, "help run").options.flags, FLAG_HELP);
    assert_int_equal(parse(state, "list -h").options.flags, FLAG_HELP);
    assert_int_equal(parse(state, "--version").options.flags, FLAG_VERSION);
}

UNIT_TEST(explains_mistakes) {
    static const char *const cases[][2] = {
        {"rnu", "'rnu' is not a command\nDid you mean jtr run?\nSee jtr --help."},
        {"frobnicate", "'frobnicate' is not a command\nSee jtr --help."},
        {"a.test.js", "Did you mean jtr run a.test.js?"},
        {"run --faild", "jtr run has no option --faild\nDid you mean --failed?"},
        {"run --dry", "Did you mean --dry-run?"},
        {"run -json", "Did you mean --json?"},
        {"run --seed=1", "To pass it to the framework: jtr run -- --seed"},
        {"list --failed", "jtr list has no option --failed\nSee jtr list --help."},
        {"--json list", "Options go after the command."},
        {"run --json=1", "--json takes no value"},
        {"run -t", "-t needs a value"},
        {"run --lcov --json", "--lcov needs the name of a file"},
        {"run -t a -t b", "only once"},
        {"run -j0", "-j needs a number from 1 to 9999"},
        {"run --jobs=2x", "--jobs needs a number"},
        {"run --jobs=", "--jobs needs a number"},
        {"run -j 4294967297", "-j needs a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = parse(state, cases[i][0]).error;
        assert_int_equal(error.code, ERROR_USAGE);
        if (!str_contains(error.message, str_from(cases[i][1])))
            fail_msg("%s: %.*s", cases[i][0], STR_ARG(error.message));
    }
}

UNIT_TEST(has_help_for_every_flag) {
    Str help = str_format(*state, "%s%s%s%s%s%s", help_watch, help_overview, help_list, help_run,
                          help_debug, help_serve);
    for (const Flag *flag = cli_flags; flag->name; flag++) {
        Str entry = flag->letter ? str_format(*state, "-%c, --%s ", flag->letter, flag->name)
                                 : str_format(*state, "  --%s", flag->name);
        if (!str_contains(help, entry)) fail_msg("no help for --%s", flag->name);
    }
}
