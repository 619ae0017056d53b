#include "wire/rerun.h"

#include "base/path.h"
#include "tree/test_index.h"
#include "wire/shown_command.h"

static bool line_picks_only(const Rerun *rerun, Str path, const TestNode *node, uint32_t line) {
    ScopedArena scratch = {0};
    const TestFile *file = catalog_file(rerun->catalog, path)->file;
    TestList picked = tests_at_line(&scratch, file, line);
    return picked.count == 1 && str_eq(picked.items[0]->id, node->id) && !node_has_wildcard(node);
}

static Str file_target(Arena *out, const Rerun *rerun, Str path) {
    Str relative = path_relative(out, rerun->cwd, path);
    return str_starts_with(relative, S("-")) ? str_concat(out, S("./"), relative) : relative;
}

// Empty when no line picks the test alone.
static Str line_target(Arena *out, const Rerun *rerun, Str path, Str id) {
    const TestNode *node = catalog_node(rerun->catalog, path, id);
    if (!node) return S("");
    uint32_t line = node->row.line ? node->row.line : node->range.line;
    Str suffix = str_format(out, ":%u", line);
    bool names_a_file = rerun->host->kind_of(rerun->host, str_concat(out, path, suffix));
    if (names_a_file || !line_picks_only(rerun, path, node, line)) return S("");
    return str_concat(out, file_target(out, rerun, path), suffix);
}

Str rerun_picks_command(Arena *out, const Rerun *rerun, PickList picks, StrList flags) {
    ShellCommand command = {0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick pick = picks.items[i];
        Str target = pick.id.len ? line_target(out, rerun, pick.path, pick.id)
                                 : file_target(out, rerun, pick.path);
        if (target.len == 0) array_push(out, &command.argv, S("--id"));
        array_push(out, &command.argv, target.len > 0 ? target : pick.id);
    }
    array_append(out, &command.argv, flags);
    if (rerun->choosing.script.len)
        array_push(out, &command.argv, str_concat(out, S("--script="), rerun->choosing.script));
    for (size_t i = 0; i < rerun->choosing.projects.count; i++)
        array_push(out, &command.argv,
                   str_concat(out, S("--project="), rerun->choosing.projects.items[i]));
    if (rerun->framework_args.count > 0) array_push(out, &command.argv, S("--"));
    array_append(out, &command.argv, rerun->framework_args);
    StrBuf line = {.arena = out};
    const Shell *shell = shell_of_user(rerun->host);
    if (!shell_can_carry(shell, &command)) shell = &shell_posix;
    strbuf_add(&line, S("jtr run"));
    for (size_t i = 0; i < command.argv.count; i++) {
        strbuf_add_byte(&line, ' ');
        shell->add_word(&line, command.argv.items[i]);
    }
    return strbuf_str(&line);
}

Str rerun_command(Arena *out, const Rerun *rerun, Str path, Str id) {
    if (!path.len)
        return rerun_picks_command(out, rerun, (PickList){0}, (StrList){&S("--failed"), 1, 1});
    return rerun_picks_command(out, rerun, (PickList){&(Pick){path, .id = id}, 1, 1}, (StrList){0});
}
