// Recognizes a framework's command, and sorts its arguments.
#include "project/start.h"

#include "base/path.h"
#include "base/shell.h"
#include "os/text.h"
#include "project/choice.h"

#include <ctype.h>

Start start_new(Workspace *workspace, const Framework *framework, Str cwd) {
    return (Start){.framework = framework,
                   .cwd = cwd,
                   .environment = environment_new(&workspace->arena, workspace->host)};
}

Str start_innermost_script(const Start *start) {
    VariableList implied = start->environment.implied;
    for (size_t i = 0; i < implied.count; i++) {
        if (str_is(implied.items[i].name, "npm_lifecycle_event")) return implied.items[i].value;
    }
    return S("");
}

Str command_name(Str word) {
    Str name = path_name(word);
    name = str_cut(&name, '@');
    Str extension = path_extension(name);
    if (str_is_any(extension, (const char *const[]){".js", ".mjs", ".cjs", ".cmd", ".exe", NULL}))
        name.len -= extension.len;
    return name;
}

bool start_load_env(Workspace *workspace, Start *start, Str path, unsigned flags) {
    Arena *arena = &workspace->arena;
    Str masked = secrets_mask(start->environment.secrets, path);
    if (!path_is_absolute(path)) masked = path_resolve(arena, start->cwd, masked);
    EnvFile file = {path_resolve(arena, start->cwd, path), masked,
                    references_spell(arena, workspace_display(workspace, masked)), .flags = flags};
    return environment_load(arena, &start->environment, file);
}

void start_add_step(Workspace *workspace, Start *start, Str cwd, Str line) {
    Arena *arena = &workspace->arena;
    StepList steps = {0};
    array_push(arena, &steps, (Step){.line = str_copy(arena, line), .cwd = str_copy(arena, cwd)});
    array_append(arena, &steps, start->steps);
    start->steps = steps;
    start->has_usual_steps = false;
}

Str real_folder(Workspace *workspace, Str cwd, Str name) {
    Str path = path_resolve(&workspace->scratch, cwd, name);
    Str real = workspace->host->real_path(workspace->host, &workspace->scratch, path);
    return str_copy(&workspace->arena, real.len ? real : path);
}

void start_note_unknown(Workspace *workspace, Start *start, Word word) {
    start_note(workspace, start, word.text, "is known only when the script runs");
}

void start_note(Workspace *workspace, Start *start, Str part, const char *remark) {
    part = secrets_hide(start->environment.secrets, part);
    Str message = str_format(&workspace->arena, "%.*s in %.*s %s", STR_ARG(part),
                             STR_ARG(start->origin), remark);
    start->problems.capacity = start->problems.count;
    array_push(&workspace->arena, &start->problems,
               (Error){ERROR_UNKNOWN_VALUE, message, {.path = start->file}});
}

typedef struct {
    Arena *arena;
    Str cwd;
    size_t limit;
    StrList paths; // spelled as the pattern is
} Matches;

static void match_below(const Host *host, Matches *matches, Str prefix, Str pattern) {
    Arena *arena = matches->arena;
    bool is_last = !str_contains(pattern, S("/"));
    Str segment = str_cut(&pattern, '/');
    StrList names = {&segment, 1, 1};
    if (glob_has_wildcards(segment)) {
        names = (StrList){0};
        const Glob *glob = glob_compile(arena, segment, 0).glob;
        FolderResult listing =
            host->read_folder(host, arena, path_resolve(arena, matches->cwd, prefix));
        for (size_t i = 0; glob && i < listing.entries.count; i++) {
            Str name = listing.entries.items[i].name;
            if (glob_matches(glob, name)) array_push(arena, &names, name);
        }
    }
    for (size_t i = 0; i < names.count && matches->paths.count < matches->limit; i++) {
        Str path = str_concat(arena, prefix, names.items[i]);
        if (!is_last)
            match_below(host, matches, str_concat(arena, path, S("/")), pattern);
        else if (host->kind_of(host, path_resolve(arena, matches->cwd, path)) != FILE_ABSENT)
            array_push(arena, &matches->paths, path);
    }
}

StrList start_shell_arguments(Workspace *workspace, Arena *out, const Start *start) {
    Matches matches = {out, start->cwd, .limit = SIZE_MAX};
    for (size_t i = 0; i < start->arguments.count; i++) {
        Str argument = start->arguments.items[i];
        size_t count = matches.paths.count;
        if (strlist_contains(start->expanded, argument))
            match_below(workspace->host, &matches, S(""), argument);
        if (matches.paths.count == count) array_push(out, &matches.paths, argument);
    }
    return matches.paths;
}

// To sh, `**` is only `*`. The framework sees the word itself only if that matches nothing.
static Str expand_as_shell(Workspace *workspace, Start *start, Word word) {
    if (!word.is_pattern || str_contains(word.text, S("{"))) return word.text;
    TrackedText pattern = {start->environment.secrets, .text.arena = &workspace->arena};
    for (size_t i = 0; i < word.text.len; i++) {
        if (!str_starts_with(str_skip(word.text, i), S("**")))
            tracked_add(&pattern, str_slice(word.text, i, i + 1));
    }
    Str flat = tracked_finish(&pattern);
    Matches matches = {&workspace->scratch, start->cwd, .limit = 1};
    match_below(workspace->host, &matches, S(""), flat);
    if (!matches.paths.count) return word.text;
    start->expanded.capacity = start->expanded.count;
    array_push(&workspace->arena, &start->expanded, flat);
    return flat;
}

static FlagGroup find_flag(const Start *start, Str *name) {
    if (start->wrapper && start->wrapper->config_flag && str_is(*name, start->wrapper->config_flag))
        return (FlagGroup){TAKES_VALUE, FLAG_KEEP, NULL};
    const FlagGroup *lists[] = {start->wrapper ? start->wrapper->flags : NULL,
                                start->framework->detection->flags};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const FlagGroup *group = lists[i]; group && group->names; group++) {
            if (name_list_find(group->names, *name, name)) return *group;
        }
    }
    return (FlagGroup){TAKES_NOTHING, FLAG_KEEP, NULL};
}

void start_add_flag(const Start *start, StrList *flags, Option option) {
    Secrets *secrets = start->environment.secrets;
    Str sign = option.value.ptr ? S("=") : S("");
    // The word's own `=` may be part of a secret.
    if (sign.len && option.name.ptr + option.name.len + 1 == option.value.ptr)
        sign.ptr = option.value.ptr - 1;
    flags->capacity = flags->count; // another start may share the items
    array_push(secrets->arena, flags, secrets_join(secrets, option.name, sign, option.value));
}

static void add_option(Workspace *workspace, Start *start, FlagEffect effect, Option option) {
    Arena *arena = &workspace->arena;
    array_push(arena, &start->options, option);
    if (effect == FLAG_CONFIG) start->config = option.value;
    if (effect == FLAG_FOLDER) start->cwd = real_folder(workspace, start->cwd, option.value);
    if (effect == FLAG_MEASURE) start_add_flag(start, &start->coverage.args, option);
    // A flag that turns coverage off overrules a config that turns it on.
    bool turns_off =
        effect == FLAG_DROP && str_is(option.value, "false") &&
        name_list_find("--coverage --coverage.enabled --collectCoverage", option.name, &(Str){0});
    if (name_list_find(
            "--coverage --coverage.enabled --collectCoverage --experimental-test-coverage",
            option.name, &(Str){0}))
        start->coverage.is_asked = !turns_off;
    if (effect != FLAG_KEEP && !turns_off) return;
    const Wrapper *wrapper = start->wrapper;
    if (wrapper && wrapper->variable && str_is(option.name, wrapper->variable_flag)) {
        environment_set(
            arena, &start->environment,
            (Variable){str_from(wrapper->variable), option.value, .origin = start->origin});
        return;
    }
    if (option.value.ptr && str_starts_with(option.name, S("--"))) {
        start_add_flag(start, &start->args, option);
        return;
    }
    array_push(arena, &start->args, option.name);
    if (option.value.ptr) array_push(arena, &start->args, option.value);
}

static bool is_flag(Str word) {
    return word.len > 1 && word.ptr[0] == '-';
}

// A number or a boolean is never a file filter, so it is the value of the flag before it.
static bool is_plain_value(Str word) {
    size_t digits = 0;
    while (digits < word.len && word.ptr[digits] >= '0' && word.ptr[digits] <= '9') digits++;
    return (digits && digits == word.len) || str_is(word, "true") || str_is(word, "false");
}

static size_t count_values(FlagArity arity, WordList following) {
    if (arity == TAKES_VALUE) return following.count > 0;
    size_t count = 0;
    if (arity == TAKES_NOTHING) return is_plain_value(words_at(following, 0));
    while (count < following.count && !is_flag(following.items[count].text)) count++;
    return arity == TAKES_OPTIONAL ? count > 0 : count;
}

static bool is_listed(const Start *start, Str name) {
    FlagGroup flag = find_flag(start, &name);
    return flag.names || flag.arity != TAKES_NOTHING;
}

// Splits `-ic` into `-i -c`, and `-w2` into `-w 2`. Empty if the word is not of that kind.
static WordList split_short_flags(Workspace *workspace, const Start *start, Str word) {
    WordList words = {0};
    bool has_listed = false;
    if (word.len < 3 || word.ptr[1] == '-' || word.ptr[2] == '=' || is_listed(start, word))
        return words;
    for (size_t i = 1; i < word.len; i++) {
        if (!isalpha((unsigned char)word.ptr[i])) return (WordList){0};
        Str name = str_format(&workspace->arena, "-%c", word.ptr[i]);
        array_push(&workspace->arena, &words, (Word){.text = name});
        has_listed |= is_listed(start, name);
        if (find_flag(start, &name).arity != TAKES_VALUE || i + 1 == word.len) continue;
        array_push(&workspace->arena, &words,
                   (Word){.text = str_skip(word, i + 1 + (word.ptr[i + 1] == '='))});
        break;
    }
    return has_listed ? words : (WordList){0};
}

// Returns how many words the flag took.
static size_t add_flag(Workspace *workspace, Start *start, WordList words) {
    Word word = words.items[0];
    Str value = word.text;
    Str name = str_cut(&value, '=');
    bool has_value = name.len < word.text.len;
    FlagGroup flag = find_flag(start, &name);
    if (str_starts_with(word.text, name)) name.ptr = word.text.ptr; // keeps it tracked
    size_t count = has_value ? 0 : count_values(flag.arity, words_skip(words, 1));
    for (size_t i = count > 0; i <= count; i++) {
        Option option = {name, i ? words.items[i].text : has_value ? value : (Str){0}};
        if (!words.items[i].is_unknown) {
            add_option(workspace, start, flag.effect, option);
        } else if (flag.effect != FLAG_DROP && flag.effect != FLAG_MEASURE) {
            start_note_unknown(workspace, start, words.items[i]);
        }
    }
    return count + 1;
}

void start_add_arguments(Workspace *workspace, Start *start, WordList words) {
    start->options.capacity = start->options.count;
    start->args.capacity = start->args.count;
    start->arguments.capacity = start->arguments.count;
    while (words.count) {
        Word word = words.items[0];
        size_t taken = 1;
        WordList joined =
            is_flag(word.text) ? split_short_flags(workspace, start, word.text) : (WordList){0};
        if (str_is(word.text, "--") && start->framework->detection->forwards_arguments) {
            for (taken = 0; taken < words.count; taken++)
                array_push(&workspace->arena, &start->args, words.items[taken].text);
        } else if (str_is(word.text, "--") && start->framework->detection->ignores_after_dashes) {
            taken = words.count;
        } else if (joined.count) {
            array_append(&workspace->arena, &joined, words_skip(words, 1));
            words = joined;
            taken = 0;
        } else if (is_flag(word.text)) {
            if (!str_is(word.text, "--")) taken = add_flag(workspace, start, words);
        } else if (word.is_unknown) {
            start_note_unknown(workspace, start, word);
        } else {
            array_push(&workspace->arena, &start->arguments,
                       expand_as_shell(workspace, start, word));
        }
        words = words_skip(words, taken);
    }
}

// Removes the word that makes the command one for tests. False if it is not there.
static bool take_subcommand(Workspace *workspace, WordList *words, const char *subcommand) {
    if (!subcommand) return true;
    WordList others = {0};
    bool is_found = false;
    for (size_t i = 0; i < words->count; i++) {
        Str text = words->items[i].text;
        if (!is_found && str_is(text, subcommand)) {
            is_found = true;
            continue;
        }
        // A word before it that is no flag, nor a flag's value, is another subcommand or a script.
        if (!is_found && !is_flag(text) && (i == 0 || !is_flag(words->items[i - 1].text)))
            return false;
        array_push(&workspace->arena, &others, words->items[i]);
    }
    if (is_found) *words = others;
    return is_found;
}

static bool has_proof(Workspace *workspace, const Start *start, const Wrapper *wrapper) {
    if (!wrapper->proof_file) return true;
    Folder *folder =
        folder_nearest(workspace, folder_get(workspace, start->cwd), wrapper->proof_file);
    if (!folder) return false;
    FileResult file = host_read_text(workspace->host, &workspace->scratch,
                                     folder_file(workspace, folder, wrapper->proof_file));
    return str_contains(file.text, str_from(wrapper->proof_text));
}

// Removes an optional first word such as "run". False if the first word is one that runs no tests.
static bool take_other_subcommand(const Detection *detection, WordList *words) {
    if (str_is_any(words_at(*words, 0), detection->unrelated_commands)) return false;
    if (str_is_any(words_at(*words, 0), detection->other_subcommands))
        *words = words_skip(*words, 1);
    return true;
}

static bool is_wrapped(Workspace *workspace, Start *start, const Detection *detection, Str name,
                       WordList *words) {
    for (const Wrapper *wrapper = detection->wrappers; wrapper && wrapper->command; wrapper++) {
        if (!str_is(name, wrapper->command) || !has_proof(workspace, start, wrapper) ||
            !take_subcommand(workspace, words, wrapper->subcommand))
            continue;
        if (wrapper->carrier && !take_other_subcommand(detection, words)) return false;
        start->wrapper = wrapper;
        if (wrapper->start == WRAPPER_IN_SHELL) start->needs_shell = start->is_inexact = true;
        start->runtime_args.capacity = start->runtime_args.count;
        for (const char *const *arg = wrapper->runtime_args; arg && *arg; arg++)
            array_push(&workspace->arena, &start->runtime_args, str_from(*arg));
        return true;
    }
    return false;
}

static bool is_direct(Workspace *workspace, const Detection *detection, Str name, WordList *words) {
    return str_is_any(name, detection->commands) && take_other_subcommand(detection, words) &&
           take_subcommand(workspace, words, detection->subcommand);
}

static bool is_own_test_file(Workspace *workspace, const Framework *framework, Str cwd, Str word) {
    if (is_flag(word) || !name_looks_like_test(word) || str_contains(path_name(word), S("run")))
        return false;
    Str path = path_resolve(&workspace->scratch, cwd, word);
    Str text = host_read_text(workspace->host, &workspace->scratch, path).text;
    return str_contains(text, str_from(framework->imports[0]));
}

// `node --import tsx a.test.ts` is read as if it had the subcommand.
static WordList with_subcommand(Workspace *workspace, const Start *start,
                                const Framework *framework, WordList words) {
    const Detection *detection = framework->detection;
    if (!detection->runs_one_file || !words.count) return words;
    for (size_t i = 0; i < words.count; i++) {
        if (str_is(words.items[i].text, detection->subcommand)) return words;
    }
    if (!is_own_test_file(workspace, framework, start->cwd, array_last(&words).text)) return words;
    WordList longer = {0};
    array_push(&workspace->arena, &longer, (Word){.text = str_from(detection->subcommand)});
    array_append(&workspace->arena, &longer, words);
    return longer;
}

bool start_recognize(Workspace *workspace, Start *start, WordList words) {
    Str name = command_name(words_at(words, 0));
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        if (name_list_find("--version --help --init --clearCache --showConfig --listTests",
                           words.items[i].text, &(Str){0}))
            return false;
    }
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection) continue;
        WordList rest = with_subcommand(workspace, start, *framework, words_skip(words, 1));
        bool is_lone_file = rest.count == words.count;
        Start before = *start;
        if (!is_wrapped(workspace, start, detection, name, &rest) &&
            !is_direct(workspace, detection, name, &rest))
            continue;
        start->is_lone_file = is_lone_file;
        start->framework = *framework;
        start_add_arguments(workspace, start, rest);
        if (detection->is_started_by &&
            !detection->is_started_by(&workspace->scratch, workspace->host, start->cwd,
                                      start->arguments)) {
            *start = before;
            continue;
        }
        if (start->arguments.count &&
            str_is_any(start->arguments.items[0], detection->other_subcommands) &&
            rest.count + 1 == words.count) { // it came after a flag
            start->arguments.items++;
            start->arguments.count--;
        }
        return true;
    }
    return false;
}

static bool lists_equal(StrList a, StrList b) {
    for (size_t i = 0; i < a.count && a.count == b.count; i++) {
        if (!str_eq(a.items[i], b.items[i])) return false;
    }
    return a.count == b.count;
}

bool start_equals(const Start *a, const Start *b) {
    VariableList ours = a->environment.added;
    VariableList theirs = b->environment.added;
    for (size_t i = 0; i < ours.count && ours.count == theirs.count; i++) {
        if (!str_eq(ours.items[i].name, theirs.items[i].name) ||
            !str_eq(ours.items[i].value, theirs.items[i].value))
            return false;
    }
    if (a->is_main && b->is_main && a->script != b->script) return false;
    return ours.count == theirs.count && a->framework == b->framework && a->wrapper == b->wrapper &&
           str_eq(a->cwd, b->cwd) && str_eq(a->config, b->config) &&
           lists_equal(a->args, b->args) && lists_equal(a->arguments, b->arguments) &&
           lists_equal(a->runtime_args, b->runtime_args);
}
