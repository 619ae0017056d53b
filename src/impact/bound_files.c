// Which files the bonds keep together.
#include "base/path.h"
#include "impact/bonds.h"

static const TestFile *first_among(TestFileList files, const Map *paths) {
    for (size_t i = 0; i < files.count; i++) {
        if (map_get(paths, files.items[i]->path)) return files.items[i];
    }
    return NULL;
}

typedef struct {
    Arena *out;
    Str root;
    const Map *running;
    AffectedList added;
    Map paths; // of those
} Follower;

static const TestFile *first_to_run(const Follower *follower, TestFileList files) {
    const TestFile *file = first_among(files, follower->running);
    return file ? file : first_among(files, &follower->paths);
}

static void add(Follower *follower, const TestFile *file, Str changed, Str reason) {
    if (!map_get(follower->running, file->path) &&
        map_add_key(follower->out, &follower->paths, file->path))
        array_push(follower->out, &follower->added, (Affected){file, changed, .reason = reason});
}

static void add_users(Follower *follower, const Bond *bond) {
    Arena *out = follower->out;
    if (!bond->changed.len && (bond->value.len || !first_among(bond->leavers, follower->running)))
        return;
    Str reason =
        str_format(out, "it shares a process with %.*s, which sets %.*s",
                   STR_ARG(path_relative(out, follower->root, bond->source)), STR_ARG(bond->name));
    for (size_t i = 0; i < bond->users.count; i++)
        add(follower, bond->users.items[i], bond->changed.len ? bond->changed : bond->source,
            reason);
}

static void add_leavers(Follower *follower, const Bond *bond) {
    Arena *out = follower->out;
    const TestFile *user = first_to_run(follower, bond->users);
    if (!user || !bond->needs_leaver ||
        (!bond->needs_all_leavers && first_to_run(follower, bond->leavers)))
        return;
    Str reason = str_format(out, "it %s %.*s, which %.*s may use",
                            bond->needs_all_leavers ? "may set" : "sets", STR_ARG(bond->name),
                            STR_ARG(path_relative(out, follower->root, user->path)));
    for (size_t i = 0; i < bond->leavers.count && (i == 0 || bond->needs_all_leavers); i++)
        add(follower, bond->leavers.items[i], bond->source, reason);
}

AffectedList bonds_follow(Arena *out, BondList bonds, const Map *running, Str root) {
    Follower follower = {out, root, .running = running};
    for (size_t i = 0; i < bonds.count; i++) add_users(&follower, &bonds.items[i]);
    // A leaver that runs only for a user's sake may itself use what another leaves.
    for (size_t before = SIZE_MAX; before != follower.added.count;) {
        before = follower.added.count;
        for (size_t i = 0; i < bonds.count; i++) add_leavers(&follower, &bonds.items[i]);
    }
    return follower.added;
}

Map bonds_files(Arena *out, BondList bonds) {
    Map paths = {0};
    for (size_t i = 0; i < bonds.count; i++) {
        TestFileList lists[] = {bonds.items[i].leavers, bonds.items[i].users};
        for (size_t j = 0; bonds.items[i].needs_leaver && j < COUNT_OF(lists); j++) {
            for (size_t k = 0; k < lists[j].count; k++)
                map_add_key(out, &paths, lists[j].items[k]->path);
        }
    }
    return paths;
}
