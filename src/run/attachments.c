#include "run/attachments.h"

#include "base/display.h"
#include "base/path.h"
#include "base/shell.h"
#include "os/cache.h"
#include "os/files.h"
#include "os/platform.h"

#include <inttypes.h>

enum { LARGEST_BODY = 256 << 20 };

// A process's private folder goes with it, so a body that lies there is moved to the cache.
static Str keep_body(Arena *out, const System *system, Str path) {
    ScopedArena scratch = {0};
    FileResult body = file_read_large(&scratch, path, LARGEST_BODY);
    Str kept =
        str_format(out, "%.*s/attachments/%016" PRIx64 "/%.*s", STR_ARG(system->cache_folder),
                   str_hash(body.text), STR_ARG(path_name(path)));
    return system->cache_folder.len && !body.error.code && cache_write(kept, body.text) ? kept
                                                                                        : S("");
}

static Str viewer_line(Arena *out, const Json *words, Str cwd, Str path) {
    const Shell *shell = platform_is_windows ? &shell_cmd : &shell_posix;
    StrBuf line = {.arena = out};
    for (size_t i = 0; i < words->count; i++) {
        shell->add_word(&line, json_string(&words->items[i]));
        strbuf_add_byte(&line, ' ');
    }
    shell->add_word(&line, path_is_inside(path, cwd) ? path_relative(out, cwd, path) : path);
    return strbuf_str(&line);
}

TestAttachmentList attachments_from_json(Arena *out, const Json *list, const System *system,
                                         Str cwd) {
    TestAttachmentList attachments = {0};
    for (size_t i = 0; list && i < list->count; i++) {
        const Json *item = &list->items[i];
        TestAttachment attachment = {
            .name = json_string(json_get(item, "name")),
            .content_type = json_string(json_get(item, "contentType")),
            .text = display_without_colours(out, json_string(json_get(item, "text")))};
        Str path = json_string(json_get(item, "path"));
        if (path.len) path = path_resolve(out, cwd, path);
        bool is_private = json_is_true(json_get(item, "isPrivate"));
        attachment.path = is_private ? keep_body(out, system, path) : path;
        if (is_private && !attachment.path.len)
            attachment.text = S("(not kept, as jtr could not write it to its cache folder)");
        const Json *viewer = json_get(item, "viewer");
        if (viewer && attachment.path.len) {
            attachment.viewer = viewer_line(out, viewer, cwd, attachment.path);
            attachment.folder = cwd;
        }
        array_push(out, &attachments, attachment);
    }
    return attachments;
}

TestAttachmentList attachments_copy(Arena *out, TestAttachmentList attachments) {
    TestAttachmentList copy = {0};
    for (size_t i = 0; i < attachments.count; i++) {
        TestAttachment one = attachments.items[i];
        array_push(out, &copy,
                   (TestAttachment){str_copy(out, one.name), str_copy(out, one.content_type),
                                    str_copy(out, one.path), str_copy(out, one.text),
                                    str_copy(out, one.viewer), str_copy(out, one.folder)});
    }
    return copy;
}
