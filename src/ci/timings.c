#include "ci/timings.h"

#include "base/json.h"
#include "base/path.h"
#include "os/text.h"

enum { FORMAT_VERSION = 1, LONGEST_MS = 1000000000 };

int64_t timings_get(const Timings *timings, Str path) {
    const int64_t *known = map_get(&timings->by_path, path);
    return known ? *known : -1;
}

void timings_set(Timings *timings, Str path, double milliseconds) {
    int64_t *known = map_add(timings->arena, &timings->by_path, path, sizeof(int64_t));
    *known = milliseconds > LONGEST_MS ? LONGEST_MS : milliseconds > 0 ? (int64_t)milliseconds : 0;
}

static Error refusal(Str message) {
    return (Error){.code = ERROR_SYNTAX, .message = message};
}

Error timings_parse(Timings *timings, Str text) {
    JsonResult parsed = json_parse(timings->arena, text, JSON_WITH_COMMENTS);
    if (parsed.error.code) return parsed.error;
    const Json *files = json_get(parsed.root, "files");
    double version = json_number(json_get(parsed.root, "version"), 0);
    if (version > FORMAT_VERSION) return refusal(S("it was written by a newer jtr"));
    if (version != FORMAT_VERSION || !files || files->kind != JSON_OBJECT)
        return refusal(S("it lacks \"version\": 1 or \"files\""));
    for (size_t i = 0; i < files->count; i++) {
        const Json *file = &files->items[i];
        if (json_number(file, -1) < 0) {
            return refusal(str_format(timings->arena, "the time of %.*s is not in milliseconds",
                                      STR_ARG(file->key)));
        }
        if (file->number > (double)timings_get(timings, file->key))
            timings_set(timings, file->key, file->number);
    }
    return (Error){0};
}

static Error read_file(Timings *timings, const Host *host, Str path) {
    FileResult file = host_read_text(host, timings->arena, path);
    if (file.error.code) return file.error;
    Error error = timings_parse(timings, file.text);
    if (!error.code) return error;
    error.where.path = path;
    error.message = str_format(timings->arena,
                               "not a timings file: %.*s\njtr run --save-timings FILE writes one.",
                               STR_ARG(error.message));
    return error;
}

Error timings_read(Timings *timings, const Host *host, Str path) {
    if (host->kind_of(host, path) != FILE_FOLDER) return read_file(timings, host, path);
    FolderResult folder = host->read_folder(host, timings->arena, path);
    for (size_t i = 0; i < folder.entries.count && !folder.error.code; i++) {
        Str name = folder.entries.items[i].name;
        if (str_ends_with(name, S(".json")))
            folder.error = read_file(timings, host, path_child(timings->arena, path, name));
    }
    return folder.error;
}

// One sorted line for each file, since users commit it.
Str timings_text(Arena *out, const Timings *timings) {
    StrList paths = map_keys(out, &timings->by_path);
    StrBuf text = {.arena = out};
    strbuf_format(&text, "{\n  \"version\": %d,\n  \"files\": {", FORMAT_VERSION);
    for (size_t i = 0; i < paths.count; i++) {
        strbuf_add_c(&text, i ? ",\n    " : "\n    ");
        json_add_string(&text, paths.items[i]);
        strbuf_format(&text, ": %lld", (long long)timings_get(timings, paths.items[i]));
    }
    strbuf_add_c(&text, "\n  }\n}\n");
    return strbuf_str(&text);
}
