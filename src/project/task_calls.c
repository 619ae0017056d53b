#include "project/task_calls.h"

#include "base/shell.h"
#include "os/platform.h"
#include "project/member_scripts.h"
#include "project/package_filters.h"
#include "project/roles.h"

static bool is_of_nx(WordList words) {
    return str_is(command_name(words_at(words, 0)), "nx");
}

bool command_is_task_runner(WordList words) {
    return is_of_nx(words) || str_is(command_name(words_at(words, 0)), "turbo");
}

// A filter applies to all tasks of a command.
static bool has_one_task(WordList words) {
    Str first = {0};
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        Str task = words.items[i].text;
        if (str_starts_with(task, S("-")) || str_is(task, "run")) continue;
        str_cut(&task, '#');
        if (!task.len || (first.len && !str_eq(first, task))) return false;
        first = task;
    }
    return true;
}

WordList task_call_spell_out(Arena *out, WordList words) {
    bool is_nx = is_of_nx(words);
    if (!command_is_task_runner(words) || (!is_nx && !has_one_task(words))) return words;
    WordList spelled = {0};
    size_t i = 0;
    for (; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        Word word = words.items[i];
        Str task = word.text;
        Str project = str_cut(&task, is_nx ? ':' : '#');
        bool is_pair =
            is_nx ? i == 2 && str_is(words_at(words, 1), "run") && task.len
                  : name_list_find("test test:*", task, &(Str){0}) && !str_is(project, "//");
        if (is_pair) {
            word.text = str_concat(out, is_nx ? S("--projects=") : S("--filter="), project);
            array_push(out, &spelled, (Word){.text = task});
        }
        array_push(out, &spelled, word);
    }
    array_append(out, &spelled, words_skip(words, i));
    return spelled;
}

// `is_need` says that the value lies under a "dependsOn".
static bool has_need_of_tests(const Json *value, bool is_need) {
    if (!value) return false;
    is_need |= str_is(value->key, "dependsOn");
    if (is_need && value->kind == JSON_STRING) {
        Str task = str_skip(value->string, str_find_last(value->string, '#') + 1);
        task = str_skip(task, str_starts_with(task, S("^")));
        return script_name_is_test(task) && !str_starts_with(value->string, S("//#")) &&
               (task.len < value->string.len || str_is(value->key, "target"));
    }
    bool has_items = value->kind == JSON_OBJECT || value->kind == JSON_ARRAY;
    for (size_t i = 0; has_items && i < value->count; i++) {
        if (has_need_of_tests(&value->items[i], is_need)) return true;
    }
    return false;
}

bool task_call_needs_other_packages(Workspace *workspace, HandOver command) {
    static const char *const configs[] = {"turbo.json", "turbo.jsonc", "nx.json", "project.json"};
    if (!command_is_task_runner(command.words) || !filter_flags(workspace, command).count)
        return false;
    StrList places = filter_candidates(workspace, command);
    array_push(&workspace->scratch, &places, command.cwd);
    bool has_need = false;
    for (size_t i = 0; i < places.count; i++) {
        const Folder *folder = folder_get(workspace, places.items[i]);
        has_need |= has_need_of_tests(json_get(folder->manifest, "nx"), false);
        for (size_t j = 0; j < COUNT_OF(configs); j++) {
            if (!folder_has(workspace, folder, configs[j])) continue;
            Str path = folder_file(workspace, folder, configs[j]);
            has_need |=
                has_need_of_tests(workspace_json(workspace, path, JSON_WITH_COMMENTS), false);
        }
    }
    return has_need;
}

Str task_call_rest(Workspace *workspace, HandOver command) {
    if (!command_is_task_runner(command.words)) return S("");
    Arena *scratch = &workspace->scratch;
    bool is_nx = is_of_nx(command.words);
    StrList words = command_task_words(scratch, command.words);
    StrList line = {0};
    array_push(scratch, &line, is_nx ? S("nx") : S("turbo"));
    bool is_affected = is_nx && strlist_contains(words, S("affected"));
    array_push(scratch, &line, is_affected ? S("affected") : is_nx ? S("run-many") : S("run"));
    if (is_nx) array_push(scratch, &line, S("-t"));
    size_t count = line.count;
    for (size_t i = 0; i < words.count && !str_is(words.items[i], "--"); i++) {
        Str task = words.items[i];
        if (!str_starts_with(task, S("-")) && !strlist_contains(command.tasks, task) &&
            (str_contains(task, S("#")) || members_doings(workspace, command, task).works))
            array_push(scratch, &line, task);
    }
    if (line.count == count) return S("");
    StrList filter = filter_flags(workspace, command);
    array_append(scratch, &line, filter);
    StrBuf text = {.arena = &workspace->arena};
    for (size_t i = 0; i < line.count; i++) {
        if (i > 0) strbuf_add_byte(&text, ' ');
        (platform_is_windows ? shell_cmd : shell_posix).add_word(&text, line.items[i]);
    }
    return strbuf_str(&text);
}
