#include "base/path.h"
#include "eval/source.h"
#include "os/text.h"

#include <stdlib.h>

enum { FIRST_LIMIT = 12 << 20, LAST_LIMIT = 192 << 20 };

Sources *sources_new(const Host *host, ParseMode mode) {
    Sources *sources = heap_alloc(sizeof(Sources));
    *sources = (Sources){.host = host, .mode = mode, .parser = parser_new(), .limit = FIRST_LIMIT};
    return sources;
}

void sources_delete(Sources *sources) {
    if (!sources) return;
    parser_delete(sources->parser);
    arena_free(&sources->arena);
    arena_free(&sources->scratch);
    arena_free(&sources->lasting);
    free(sources);
}

void sources_trim(Sources *sources) {
    sources->round++;
    if (sources->arena.used < sources->limit) return;
    // Files that come back after a trim are a library that most tests use, and it does not fit.
    if (sources->repeated > FIRST_LIMIT / 8 && sources->arena.used < LAST_LIMIT) {
        sources->limit = 2 * sources->arena.used;
        if (sources->limit > LAST_LIMIT) sources->limit = LAST_LIMIT;
        return;
    }
    arena_reset(&sources->lasting);
    sources->dropped = (Map){0};
    sources->repeated = 0;
    StrList paths = map_keys(&sources->arena, &sources->by_path);
    for (size_t i = 0; i < paths.count; i++)
        map_add(&sources->lasting, &sources->dropped, paths.items[i], 1);
    arena_reset(&sources->arena);
    sources->by_path = sources->kinds = sources->real_paths = sources->resolutions = (Map){0};
}

Source *source_from_text(Sources *sources, Arena *out, Str path, Str text) {
    Source *source = arena_copy(out, (Source){.path = str_copy(out, path), .text = text});
    if (str_starts_with(path_extension(path), S(".json"))) {
        JsonResult parsed = json_parse(out, source->text, JSON_WITH_COMMENTS);
        source->json = parsed.root;
        source->error = parsed.error;
        source->error.where.path = source->path;
    } else {
        source->document =
            document_new(out, sources->parser, path, source->text, sources->mode == PARSE_FULLY);
    }
    return source;
}

Source *source_read(Sources *sources, Arena *out, Str path) {
    FileResult file = host_read_text(sources->host, out, path);
    if (!file.error.code) return source_from_text(sources, out, path, file.text);
    Source *source = arena_copy(out, (Source){.path = str_copy(out, path), .error = file.error});
    source->error.where.path = source->path;
    return source;
}

// Blocks are parsed on entry, and an evaluation must not report the errors that another found.
static bool has_foreign_flaws(const Sources *sources, const Source *source) {
    return source->round != sources->round && source->document &&
           source->document->prescan.flaws.count > 0;
}

Source *sources_get(Sources *sources, Str path) {
    Source *source = map_get(&sources->by_path, path);
    if (!source || has_foreign_flaws(sources, source)) {
        bool is_back = !source && map_get(&sources->dropped, path);
        source = source_read(sources, &sources->arena, path);
        if (is_back) sources->repeated += source->text.len;
        map_put(&sources->arena, &sources->by_path, source->path, source);
    }
    source->round = sources->round;
    return source;
}

FileKind sources_kind_of(Sources *sources, Str path) {
    FileKind *kind = map_get(&sources->kinds, path);
    if (!kind) {
        kind = map_add(&sources->arena, &sources->kinds, path, sizeof(FileKind));
        *kind = sources->host->kind_of(sources->host, path);
    }
    return *kind;
}

Location source_location(Source *source, uint32_t offset) {
    if (!source->document) return (Location){.path = source->path};
    Position position = lines_position(document_lines(source->document), offset);
    return (Location){source->path, position.line, position.column};
}

Source *sources_import(Sources *sources, const Resolution *resolution) {
    if (!resolution->is_own_code) return NULL;
    Source *source = sources_get(sources, resolution->path);
    return source->error.code ? NULL : source;
}
