#include "discover/ignore.h"

#include "base/check_testing.h"
#include "os/host_testing.h"

// A path that ends with a slash is a folder, and one that starts with `!` is not ignored.
static void expect(void **state, const char *const *files, const char *paths) {
    GitIgnore ignore = {.host = host_in_memory(*state, files)};
    for (Str rest = str_from(paths); rest.len > 0;) {
        Str word = str_cut(&rest, ' ');
        bool is_kept = str_starts_with(word, S("!"));
        bool is_folder = str_ends_with(word, S("/"));
        Str path = str_concat(*state, S("/r/"), str_slice(word, is_kept, word.len - is_folder));
        if (git_ignores(&ignore, S("/r"), path, is_folder) == is_kept)
            fail_msg("%.*s", STR_ARG(word));
    }
    git_ignore_free(&ignore);
}

UNIT_TEST(reads_patterns_as_git_does) {
    const char *rules = "#note\n*.log\r\n!keep.log\nout/\n/top  \ndoc/*.md\n**/gen/x\nlib/**\n"
                        "!lib/kept\n{a,b}*\n[cd]?.js\n\\#hash\n\\!bang\n/\n!\n";
    expect(state, (const char *const[]){"/r/.gitignore", rules, NULL},
           "!#note a.log .log x/a.log !keep.log out/ !out x/out/ out/keep.log top !x/top doc/a.md "
           "!doc/x/a.md !x/doc/a.md gen/x y/z/gen/x !lib/ lib/a lib/a/b !lib/kept {a,b}1 !a1 "
           "c1.js !e1.js #hash x/!bang");
}

UNIT_TEST(lets_the_nearest_file_win) {
    expect(state,
           (const char *const[]){"$HOME", "/h", "/h/.config/git/ignore", "mine",
                                 "/r/.git/info/exclude", "local\nback", "/r/.gitignore",
                                 "*.gen\n!back", "/r/a/.gitignore", "!*.gen\n/here",
                                 "/r/sub/.git/HEAD", "", "/.gitignore", "above", NULL},
           "mine local !back x.gen !a/x.gen a/here !here !a/b/here !sub/x.gen !above");
}

UNIT_TEST(follows_a_worktree_to_its_repository) {
    expect(state,
           (const char *const[]){"/r/.git", "gitdir: /main/.git/worktrees/r\n",
                                 "/main/.git/worktrees/r/commondir", "../..\n",
                                 "/main/.git/info/exclude", "local", NULL},
           "local !other");
}
