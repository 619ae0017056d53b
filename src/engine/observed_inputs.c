#include "engine/observed_inputs.h"

#include "base/path.h"
#include "eval/source.h"
#include "impact/references.h"
#include "os/text.h"

// Every listing checks the inputs, so only the nearest count. A whole run corrects what the others
// change.
enum { MOST_MODULES = 100, MOST_DATA = 100 };

typedef struct {
    Str text;
    StrList imports;
    StrList names; // strings that may be paths
    Map words;     // a bool for each word that was searched for: whether the text has it
} Module;

static const Module *read_module(InputFinder *finder, Str path) {
    Arena *arena = finder->arena;
    Module *module = map_get(&finder->modules, path);
    if (module) return module;
    module = arena_new(arena, Module);
    map_put(arena, &finder->modules, path, module);
    if (!extension_is_script(path_extension(path))) return module;
    module->text = host_read_text(finder->host, arena, path).text;
    References found = references_scan(arena, path, module->text);
    for (size_t i = 0; i < found.list.count; i++) {
        Reference reference = found.list.items[i];
        if (reference.kind == REFERENCE_PREFIX || reference.kind == REFERENCE_GLOB)
            array_push(arena, &module->names, reference.text);
        if (reference.kind != REFERENCE_IMPORT) continue;
        const Resolution *target = sources_resolve(finder->sources, path, reference.text);
        if (target->is_own_code) array_push(arena, &module->imports, str_copy(arena, target->path));
    }
    if (found.reads_files || found.builds_paths) array_append(arena, &module->names, found.strings);
    return module;
}

// A glob stands for the folder before its first wildcard. Empty for a name such as "..".
static Str path_in(Str name) {
    size_t wildcard = str_find(name, S("*"), 0);
    if (wildcard != STR_NOT_FOUND) name = path_parent(str_slice(name, 0, wildcard + 1));
    while (str_starts_with(name, S("/"))) name = str_skip(name, 1);
    for (size_t at = 0; at < name.len; at++) {
        if (!byte_is_one_of(name.ptr[at], "./")) return name;
    }
    return S("");
}

static void add_data(InputFinder *finder, FoundInputs *found, Map *seen, Str path) {
    if (found->data.count == MOST_DATA || !path_is_inside(path, finder->root) ||
        extension_is_script(path_extension(path)) || str_contains(path, S("/node_modules")) ||
        !map_add_key(finder->arena, seen, path))
        return;
    FileKind kind = finder->host->kind_of(finder->host, path);
    if (kind == FILE_FOLDER || kind == FILE_REGULAR) array_push(finder->arena, &found->data, path);
}

FoundInputs input_finder_find(InputFinder *finder, StrList files, Str cwd) {
    Arena *arena = finder->arena;
    FoundInputs found = {0};
    Map seen = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (map_add_key(arena, &seen, files.items[i]))
            array_push(arena, &found.modules, files.items[i]);
    }
    for (size_t i = 0; i < found.modules.count; i++) {
        Str path = found.modules.items[i];
        const Module *module = read_module(finder, path);
        for (size_t j = 0; j < module->imports.count && found.modules.count < MOST_MODULES; j++) {
            if (map_add_key(arena, &seen, module->imports.items[j]))
                array_push(arena, &found.modules, module->imports.items[j]);
        }
        for (size_t j = 0; j < module->names.count; j++) {
            Str name = path_in(module->names.items[j]);
            if (name.len == 0) continue;
            add_data(finder, &found, &seen, path_resolve(arena, path_parent(path), name));
            add_data(finder, &found, &seen, path_resolve(arena, cwd, name));
        }
    }
    return found;
}

bool input_finder_mentions(const InputFinder *finder, StrList modules, Str word) {
    for (size_t i = 0; i < modules.count; i++) {
        Module *module = map_get(&finder->modules, modules.items[i]);
        if (!module) continue;
        bool *has_word = map_get(&module->words, word);
        if (!has_word) {
            has_word = map_add(finder->arena, &module->words, word, sizeof(bool));
            *has_word = str_contains(module->text, word);
        }
        if (*has_word) return true;
    }
    return false;
}
