#include "discover/script_test_file.h"

#include "base/json.h"
#include "tree/id.h"

// The key of the script.
static Range range_at(Str text, size_t offset, Str key) {
    uint32_t line = 1;
    uint32_t column = 1;
    uint32_t utf16_column = 1;
    for (size_t i = 0; i < offset && i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        line += byte == '\n';
        column = byte == '\n' ? 1 : column + 1;
        utf16_column = byte == '\n' ? 1 : utf16_column + ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
    }
    uint32_t length = (uint32_t)key.len + 2;
    return (Range){line, column, line, column + length, utf16_column, utf16_column + length};
}

TestFile *script_test_file(Arena *out, const Project *project, Str path, Str text, Str id_path) {
    Arena scratch = {0};
    Str name = project->launch.script->name;
    const Json *script =
        json_get_str(json_get(json_parse(&scratch, text, JSON_STRICT).root, "scripts"), name);
    TestFile *file = arena_new(out, TestFile);
    *file = (TestFile){.path = str_copy(out, path), .project = project};
    TestNode *node = arena_new(out, TestNode);
    *node = (TestNode){KIND_TEST, .title = str_copy(out, name),
                       .range = range_at(text, script ? script->offset : 0, name)};
    node->declared = (Location){file->path, node->range.line, node->range.column};
    array_push(out, &file->tests, node);
    test_id_assign(out, id_path, file->tests);
    arena_free(&scratch);
    return file;
}
