// `jtr completions SHELL`: scripts made from the tables of commands and flags, and their help.
#include "cli/commands.h"
#include "cli/help.h"

#define SHELLS "bash zsh fish powershell"
// Deeper than any name in a help text.
#define CONTINUATION "          "

typedef struct {
    const Flag *flag;
    Str summary;
    bool takes_value;
    bool takes_path;
} Choice;

typedef Array(Choice) ChoiceList;

// Scripts put it in single quotes, and zsh in brackets too.
static Str plain_summary(Arena *out, Str text) {
    StrBuf summary = {.arena = out};
    text = str_trim(text);
    text = str_cut(&text, ';');
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\'')
            strbuf_add_c(&summary, "'\\''");
        else if (!strchr("\\[]:`$\"", text.ptr[i]))
            strbuf_add_byte(&summary, text.ptr[i]);
    }
    return strbuf_str(&summary);
}

// Finds the line `  [-x, ]NAME[ VALUE]  summary` in a help text, and returns what follows the name.
static Str help_entry(Arena *out, const char *help, Str name) {
    for (Str rest = str_from(help); rest.len > 0;) {
        Str line = str_cut(&rest, '\n');
        if (!str_starts_with(line, S("  "))) continue;
        line = str_trim(line);
        if (line.len > 4 && line.ptr[0] == '-' && line.ptr[2] == ',') line = str_skip(line, 4);
        if (line.len <= name.len || !str_starts_with(line, name) ||
            !strchr(" [", line.ptr[name.len]))
            continue;
        Str entry = str_skip(line, name.len);
        while (str_starts_with(rest, S(CONTINUATION)))
            entry = str_concat(out, str_concat(out, entry, S(" ")), str_trim(str_cut(&rest, '\n')));
        return entry;
    }
    return S("");
}

static ChoiceList choices_of(Arena *out, const CliCommand *command) {
    ChoiceList choices = {0};
    for (const Flag *flag = cli_flags; flag->name; flag++) {
        if (!((command->flags | FLAG_HELP) & flag->id)) continue;
        Str entry = help_entry(out, command->help, str_format(out, "--%s", flag->name));
        size_t gap = str_find(entry, S("  "), 0);
        Str value = str_slice(entry, 0, gap);
        array_push(
            out, &choices,
            (Choice){.flag = flag,
                     .summary = plain_summary(out, str_skip(entry, gap)),
                     .takes_value = str_starts_with(value, S(" ")),
                     .takes_path = str_starts_with(value, S(" FILE")) || str_is(value, " PATH")});
    }
    return choices;
}

static Str summary_of(Arena *out, const CliCommand *command) {
    return plain_summary(out, help_entry(out, help_overview, str_from(command->name)));
}

// Every other command is followed by paths.
static bool takes_shell(const CliCommand *command) {
    return command->execute == command_completions;
}

static void add_command_names(StrBuf *script, const CliCommand *commands) {
    for (const CliCommand *command = commands; command->name; command++)
        strbuf_format(script, "%s ", command->name);
    strbuf_add_c(script, "--help --version");
}

// For shells that offer the words that fit, and paths when none does.
static void add_words(StrBuf *script, const CliCommand *command) {
    ChoiceList choices = choices_of(script->arena, command);
    for (size_t i = 0; i < choices.count; i++)
        strbuf_format(script, "%s--%s", i ? " " : "", choices.items[i].flag->name);
}

static void write_bash(StrBuf *script, const CliCommand *commands) {
    strbuf_add_c(script, "_jtr() {\n"
                         "    local typed=${COMP_WORDS[COMP_CWORD]} flags= words= word\n"
                         "    if ((COMP_CWORD == 1)); then\n"
                         "        words='");
    add_command_names(script, commands);
    strbuf_add_c(script, "'\n    else\n        case ${COMP_WORDS[1]} in\n");
    for (const CliCommand *command = commands; command->name; command++) {
        strbuf_format(script, "        %s) flags='", command->name);
        add_words(script, command);
        strbuf_format(script, "' words='%s' ;;\n", takes_shell(command) ? SHELLS : "");
    }
    strbuf_add_c(script, "        esac\n"
                         "        if [[ $typed == -* ]]; then words=$flags; fi\n"
                         "    fi\n"
                         "    COMPREPLY=()\n"
                         "    for word in $words; do\n"
                         "        if [[ $word == \"$typed\"* ]]; then COMPREPLY+=(\"$word\"); fi\n"
                         "    done\n"
                         "}\n"
                         "complete -o default -F _jtr jtr\n");
}

static void add_zsh_flag(StrBuf *script, Str name, Choice choice) {
    const char *value = choice.takes_value ? ":value: " : "";
    strbuf_format(script, "        '*%.*s[%.*s]%s' \\\n", STR_ARG(name), STR_ARG(choice.summary),
                  choice.takes_path ? ":file:_files" : value);
}

static void write_zsh(StrBuf *script, const CliCommand *commands) {
    strbuf_add_c(script, "#compdef jtr\n_jtr() {\n    local -a names=(\n");
    for (const CliCommand *command = commands; command->name; command++) {
        strbuf_format(script, "        '%s:%.*s'\n", command->name,
                      STR_ARG(summary_of(script->arena, command)));
    }
    strbuf_add_c(script, "    )\n"
                         "    if ((CURRENT == 2)); then _describe command names; return; fi\n"
                         "    shift words; ((CURRENT--))\n"
                         "    case $words[1] in\n");
    for (const CliCommand *command = commands; command->name; command++) {
        strbuf_format(script, "    %s) _arguments -S \\\n", command->name);
        ChoiceList choices = choices_of(script->arena, command);
        for (size_t i = 0; i < choices.count; i++) {
            Choice choice = choices.items[i];
            if (choice.flag->letter)
                add_zsh_flag(script, str_format(script->arena, "-%c", choice.flag->letter), choice);
            add_zsh_flag(script,
                         str_format(script->arena, "--%s%s", choice.flag->name,
                                    choice.takes_value ? "=" : ""),
                         choice);
        }
        strbuf_format(script, "        '%s' ;;\n",
                      takes_shell(command) ? ":shell:(" SHELLS ")" : "*:target:_files");
    }
    strbuf_add_c(script, "    esac\n}\n"
                         "if [[ $funcstack[1] == _jtr ]]; then _jtr; else compdef _jtr jtr; fi\n");
}

static void write_fish(StrBuf *script, const CliCommand *commands) {
    strbuf_add_c(script, "complete -c jtr -e\n");
    for (const CliCommand *command = commands; command->name; command++) {
        strbuf_format(script, "complete -c jtr -n __fish_use_subcommand -f -a %s -d '%.*s'\n",
                      command->name, STR_ARG(summary_of(script->arena, command)));
        Str start = str_format(script->arena, "complete -c jtr -n '__fish_seen_subcommand_from %s'",
                               command->name);
        if (takes_shell(command)) strbuf_format(script, "%s -f -a '" SHELLS "'\n", start.ptr);
        ChoiceList choices = choices_of(script->arena, command);
        for (size_t i = 0; i < choices.count; i++) {
            Choice choice = choices.items[i];
            strbuf_format(script, "%s -l %s", start.ptr, choice.flag->name);
            if (choice.flag->letter) strbuf_format(script, " -s %c", choice.flag->letter);
            if (choice.takes_value) strbuf_add_c(script, choice.takes_path ? " -r" : " -x");
            strbuf_format(script, " -d '%.*s'\n", STR_ARG(choice.summary));
        }
    }
}

static void write_powershell(StrBuf *script, const CliCommand *commands) {
    strbuf_add_c(script, "Register-ArgumentCompleter -Native -CommandName jtr -ScriptBlock {\n"
                         "    param($typed, $line, $cursor)\n"
                         "    $before = @($line.CommandElements | Where-Object { "
                         "$_.Extent.EndOffset -lt $cursor })\n"
                         "    $flags = $words = ''\n"
                         "    if ($before.Count -lt 2) { $flags = $words = '");
    add_command_names(script, commands);
    strbuf_add_c(script, "' }\n    switch (\"$($before[1])\") {\n");
    for (const CliCommand *command = commands; command->name; command++) {
        strbuf_format(script, "        '%s' { $flags = '", command->name);
        add_words(script, command);
        strbuf_format(script, "'; $words = '%s' }\n", takes_shell(command) ? SHELLS : "");
    }
    strbuf_add_c(script, "    }\n"
                         "    if ($typed.StartsWith('-')) { $words = $flags }\n"
                         "    -split $words | Where-Object { $_.StartsWith($typed) }\n"
                         "}\n");
}

ExitCode command_completions(Cli *cli, const Options *options) {
    static const struct {
        const char *name;
        void (*write)(StrBuf *script, const CliCommand *commands);
    } shells[] = {{"bash", write_bash},
                  {"zsh", write_zsh},
                  {"fish", write_fish},
                  {"powershell", write_powershell}};
    for (size_t i = 0; i < COUNT_OF(shells) && options->targets.count == 1; i++) {
        if (!str_is(options->targets.items[0], shells[i].name)) continue;
        shells[i].write(&cli->out.page.text, options->commands);
        output_flush(&cli->out);
        return EXIT_OK;
    }
    cli_print_error(cli, (Error){.message = S("jtr completions needs one of: " SHELLS)});
    return EXIT_CANNOT_RUN;
}
