#include "frameworks/common/flags.h"

#include "base/json.h"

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
    static const char *const cautious_modes[] = {"none", "false", "new", "missing", NULL};
    StrList all = request->launch->args;
    bool updates = runner_updates_snapshots(runner, request);
    StrList kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        Str flag = all.items[i];
        if (!request->searches && is_among(flag, search_flags)) continue;
        if (is_among(flag, runner->update_flags) &&
            (updates || !str_is_any(value_of(flag), cautious_modes)))
            continue;
        array_push(out, &kept, flag);
    }
    return kept;
}

void flags_pass_list(Arena *out, Command *command, Str variable, StrList list) {
    StrBuf json = {.arena = out};
    strbuf_add(&json, S("["));
    for (size_t i = 0; i < list.count; i++) {
        if (i > 0) strbuf_add(&json, S(","));
        json_add_string(&json, list.items[i]);
    }
    strbuf_add(&json, S("]"));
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
