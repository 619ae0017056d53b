// The same tree, on disk and in memory, must look the same through both hosts.
#include "base/check_testing.h"
#include "base/path.h"
#include "os/files.h"
#include "os/host_testing.h"
#include "os/system.h"
#include "os/temporary.h"
#include "os/writing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// Folders have no text, and come before what they hold.
static const char *const tree[][2] = {
    {"b", NULL},      {"b/file", "text"},     {"Empty", ""},
    {"link", "-> b"}, {"gone", "-> nowhere"}, {"loop", "-> loop"},
};

static const char *inside(Arena *out, Str root, const char *name) {
    return str_to_c(out, path_child(out, root, str_from(name)));
}

static FileResult read_inside(const Host *host, Arena *out, Str root, const char *name) {
    return host->read_file(host, out, str_from(inside(out, root, name)));
}

static void check_tree(void **state, const Host *host, Str root) {
    Arena *out = *state;
    FolderResult folder = host->read_folder(host, out, root);
    static const char *const kinds[] = {"absent", "file", "folder", "other"};
    StrBuf listing = {.arena = out};
    for (size_t i = 0; i < folder.entries.count; i++) {
        FolderEntry entry = folder.entries.items[i];
        strbuf_format(&listing, "%.*s%s=%s ", STR_ARG(entry.name), entry.is_link ? "@" : "",
                      kinds[entry.kind]);
    }
    assert_str(state, strbuf_str(&listing),
               "Empty=file b=folder gone@=other link@=other loop@=other ");
    assert_string_equal(read_inside(host, out, root, "link/file").text.ptr, "text");
    assert_string_equal(read_inside(host, out, root, "Empty").text.ptr, "");
    assert_int_equal(read_inside(host, out, root, "Empty/below").error.code, ERROR_ABSENT);
    assert_int_equal(read_inside(host, out, root, "b").error.code, ERROR_IO);
    Str gone = path_child(out, root, S("gone"));
    assert_int_equal(host->read_folder(host, out, gone).error.code, ERROR_ABSENT);
    assert_str(state, host->real_path(host, out, gone), "");
    assert_str(state, host->real_path(host, out, path_child(out, root, S("link/file"))),
               inside(out, root, "b/file"));
    assert_non_null(host->variable(host, out, S("JTR_EMPTY")).ptr);
    assert_null(host->variable(host, out, S("JTR_UNSET")).ptr);
}

UNIT_TEST(reads_the_disk) {
    TemporaryFolder folder = temporary_folder_make(*state);
    Str root = folder.path;
    for (size_t i = 0; i < COUNT_OF(tree); i++) {
        const char *path = inside(*state, root, tree[i][0]);
        const char *text = tree[i][1];
        if (!text)
            assert_int_equal(mkdir(path, 0700), 0);
        else if (text[0] == '-')
            assert_int_equal(symlink(text + 3, path), 0);
        else
            assert_int_equal(file_write(*state, str_from(path), str_from(text)).code, ERROR_NONE);
    }
    check_tree(state, system_new(*state, root, (StrList){&S("JTR_EMPTY="), 1, 1})->host, root);
    temporary_folder_remove(folder);
}

UNIT_TEST(reads_memory) {
    const char *files[2 * COUNT_OF(tree) + 3] = {"$JTR_EMPTY", ""};
    size_t count = 2;
    for (size_t i = 0; i < COUNT_OF(tree); i++) {
        if (!tree[i][1]) continue;
        files[count++] = inside(*state, S("/root"), tree[i][0]);
        files[count++] = tree[i][1];
    }
    check_tree(state, host_in_memory(*state, files), S("/root"));
    const Host *host = host_in_memory(*state, (const char *const[]){"/\u00E9/u\u0308", "", NULL});
    assert_str(state, typed_real_path(host, *state, S("/e\u0301/\u00FC")), "/\u00E9/u\u0308");
    assert_str(state, typed_real_path(host, *state, S("/e/\u00FC")), "");
}

UNIT_TEST(refuses_pipes_and_huge_files) {
    TemporaryFolder folder = temporary_folder_make(*state);
    Str root = folder.path;
    const char *path = inside(*state, root, "file");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_int_equal(read_inside(&host_system, *state, root, "file").error.code, ERROR_IO);
    assert_int_equal(remove(path), 0);
    assert_int_equal(file_write(*state, str_from(path), S("")).code, ERROR_NONE);
    assert_int_equal(truncate(path, HOST_FILE_LIMIT), 0);
    assert_int_equal(read_inside(&host_system, *state, root, "file").text.len, HOST_FILE_LIMIT);
    assert_int_equal(truncate(path, HOST_FILE_LIMIT + 1), 0);
    assert_int_equal(read_inside(&host_system, *state, root, "file").error.code, ERROR_TOO_LARGE);
    temporary_folder_remove(folder);
}
