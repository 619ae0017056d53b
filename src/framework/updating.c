#include "framework/updating.h"

#include "framework/config.h"

static const char *const DECLINING_MODES[] = {"false", "none", "new", "missing", NULL};

static bool is_listed(const char *flags, Str name) {
    return flags && name_list_find(flags, name, &name);
}

static bool is_filter(const Runner *runner, Str name) {
    return is_listed(runner->filter_flags, name) ||
           is_listed(runner->measuring.narrowing_flags, name);
}

// Short flags can be joined, as in `-iu`. Returns where the first letter that filters, or else that
// is among `flags`, lies in such a name; 0 if there is none. What follows a filter is its value.
static size_t find_letter(const Runner *runner, Str name, const char *flags) {
    for (size_t at = 1; at < name.len && name.ptr[0] == '-'; at++) {
        char letter = name.ptr[at];
        if ((letter < 'a' || letter > 'z') && (letter < 'A' || letter > 'Z')) break;
        Str flag = {(const char[]){'-', letter}, 2};
        if (is_filter(runner, flag) || is_listed(flags, flag)) return at;
    }
    return 0;
}

typedef struct {
    UpdateWish wish;
    size_t words; // the argument, and the next one if that is its value
    Str rest;     // the other short flags that it is joined to
} UpdateFlag;

static UpdateFlag read_flag(Arena *out, const Runner *runner, StrList arguments, size_t at) {
    Str argument = arguments.items[at];
    Str value = argument;
    Str name = str_cut(&value, '=');
    UpdateFlag flag = {.words = 1};
    if (str_starts_with(name, S("--no-"))) {
        if (is_listed(runner->update_flags, str_concat(out, S("--"), str_skip(name, 5))))
            flag.wish = UPDATE_DECLINED;
        return flag;
    }
    size_t letter = find_letter(runner, name, runner->update_flags);
    bool is_short = letter && !is_filter(runner, (Str){(const char[]){'-', name.ptr[letter]}, 2});
    if (!is_short && !is_listed(runner->update_flags, name)) return flag;
    flag.wish = UPDATE_ASKED;
    if (is_short && letter + 1 < name.len) {
        flag.rest = str_concat(out, str_slice(name, 0, letter), str_skip(argument, letter + 1));
        return flag;
    }
    if (letter > 1) flag.rest = str_slice(name, 0, letter);
    if (!runner->update_takes_mode) return flag;
    Str next =
        name.len == argument.len && at + 1 < arguments.count ? arguments.items[at + 1] : S("");
    if (str_is(next, "true") || str_is_any(next, DECLINING_MODES)) {
        value = next;
        flag.words = 2;
    }
    if (str_is_any(value, DECLINING_MODES)) flag.wish = UPDATE_DECLINED;
    return flag;
}

UpdateWish arguments_update_wish(const Runner *runner, StrList arguments) {
    Arena scratch = {0};
    UpdateWish wish = UPDATE_UNSAID;
    for (size_t i = 0; i < arguments.count; i++) {
        UpdateFlag flag = read_flag(&scratch, runner, arguments, i);
        if (flag.wish) wish = flag.wish;
    }
    arena_free(&scratch);
    return wish;
}

StrList arguments_without_update(Arena *out, const Runner *runner, StrList arguments) {
    StrList kept = {0};
    for (size_t i = 0; i < arguments.count;) {
        UpdateFlag flag = read_flag(out, runner, arguments, i);
        if (!flag.wish || flag.rest.len)
            array_push(out, &kept, flag.wish ? flag.rest : arguments.items[i]);
        i += flag.words;
    }
    return kept;
}

// The flags that reach the runtime without being among the framework's arguments.
static StrList runtime_flags(Arena *out, const Runner *runner, const RunnerRequest *request) {
    StrList flags = {0};
    Str name = str_from(runner->options_variable ? runner->options_variable : "");
    Str text =
        name.len && request->host ? request->host->variable(request->host, out, name) : S("");
    VariableList env = request->launch->env;
    for (size_t i = 0; name.len && i < env.count; i++) {
        if (str_eq(env.items[i].name, name)) text = env.items[i].value;
    }
    while (text.len) array_push(out, &flags, str_cut(&text, ' '));
    array_append(out, &flags, request->launch->runtime_args);
    return flags;
}

bool runner_updates_snapshots(const Runner *runner, const RunnerRequest *request) {
    if (!runner->update_flags) return false;
    Arena scratch = {0};
    StrList flags = runtime_flags(&scratch, runner, request);
    array_append(&scratch, &flags, request->extra_args);
    bool is_asked = arguments_update_wish(runner, flags) == UPDATE_ASKED;
    arena_free(&scratch);
    return is_asked || request->update_snapshots;
}

static bool have_filter(const Runner *runner, StrList arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = arguments.items[i];
        Str name = str_cut(&argument, '=');
        if (is_filter(runner, name) || find_letter(runner, name, NULL)) return true;
    }
    return false;
}

bool runner_filters_update(const Runner *runner, const RunnerRequest *request) {
    if (!runner->update_flags) return false;
    if (have_filter(runner, request->extra_args)) return true;
    Version since = runner->spares_filtered_since;
    if ((since.major || since.minor) &&
        !version_is_below(request->launch->version, since.major, since.minor))
        return false;
    Arena scratch = {0};
    bool has_filter = have_filter(runner, request->launch->args) ||
                      have_filter(runner, runtime_flags(&scratch, runner, request));
    arena_free(&scratch);
    return has_filter;
}
