#include "frameworks/common/flags.h"

#include "base/json.h"
#include "framework/updating.h"

#define REPORTER_FLAGS "--reporter --reporters"

static bool is_among(Str flag, const char *names) {
    return arguments_have((StrList){&flag, 1, 1}, names);
}

static Str value_of(Str flag) {
    (void)str_cut(&flag, '=');
    return flag;
}

StrList flags_for_run(Arena *out, const Runner *runner, const RunnerRequest *request,
                      const char *search_flags) {
    StrList flags = request->launch->args;
    if (!request->searches) flags = arguments_without(out, flags, search_flags);
    bool holds_back = arguments_update_wish(runner, flags) == UPDATE_DECLINED &&
                      !runner_updates_snapshots(runner, request);
    return holds_back ? flags : arguments_without_update(out, runner, flags);
}

StrList flags_with_plain_update(Arena *out, const Runner *runner, const RunnerRequest *request,
                                StrList flags) {
    Str names = str_from(runner->update_flags);
    Str name = str_cut(&names, '|');
    bool is_declined = arguments_update_wish(runner, flags) == UPDATE_DECLINED;
    flags = arguments_without_update(out, runner, flags);
    bool updates = runner_updates_snapshots(runner, request);
    if (updates && !request->reporting) array_push(out, &flags, name);
    if (!updates && is_declined) array_push(out, &flags, str_concat(out, name, S("=false")));
    return flags;
}

void flags_pass_list(Arena *out, Command *command, Str variable, StrList list) {
    StrBuf json = {.arena = out};
    json_write_strings(&(JsonWriter){.out = &json}, NULL, list);
    array_push(out, &command->env,
               (Variable){.name = variable, .value = list.count ? strbuf_str(&json) : (Str){0}});
}

StrList flags_pass_reporters(Arena *out, Command *command, StrList flags) {
    StrList names = {0};
    for (size_t i = 0; i < flags.count; i++) {
        if (is_among(flags.items[i], REPORTER_FLAGS))
            array_push(out, &names, value_of(flags.items[i]));
    }
    flags_pass_list(out, command, S("JTR_SCRIPT_REPORTERS"), names);
    return arguments_without(out, flags, REPORTER_FLAGS);
}

StrList flags_before_separator(Arena *out, const RunnerRequest *request) {
    StrList own = request->launch->args;
    StrList flags = {0};
    size_t at = 0;
    for (; at < own.count && !str_is(own.items[at], "--"); at++)
        array_push(out, &flags, own.items[at]);
    array_append(out, &flags, request->extra_args);
    for (; at < own.count; at++) array_push(out, &flags, own.items[at]);
    return flags;
}

Str flags_file_as_glob(Arena *out, Str file) {
    StrBuf glob = {.arena = out};
    for (size_t at = 0; at < file.len; at++) {
        char byte = file.ptr[at];
        if (strchr("{},!\\", byte)) byte = '?'; // these cannot be escaped
        strbuf_format(&glob, strchr("[(*", byte) ? "[%c]" : "%c", byte);
    }
    return strbuf_str(&glob);
}
