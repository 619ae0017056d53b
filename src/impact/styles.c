#include "impact/styles.h"

#include "base/path.h"
#include "syntax/scanner.h"

bool path_is_style_sheet(Str path) {
    static const char *const styles[] = {".css", ".scss", ".sass", ".less", ".styl", ".pcss", NULL};
    return str_ends_with_any(path, styles);
}

// Reads `@import (less) 'a', 'b'`, `composes: c from 'd'`, `load-css('e')` and `url(f)`.
static void add_paths(Arena *out, StrList *paths, Str text, Str word, size_t end) {
    ScopedArena scratch = {0};
    Tokens tokens = tokens_of_statement(&scratch, text, end);
    bool is_call = str_is(word, "url") || str_is(word, "css");
    size_t at = is_call;
    if (str_is(word, "import") && tokens_is(&tokens, 0, "(")) at = tokens_closer(&tokens, 0) + 1;
    Literal path = tokens_literal(out, &tokens, at);
    if (is_call && !path.is_whole) {
        Str rest = str_skip(tokens.text, 1);
        path = (Literal){str_trim(str_cut(&rest, ')')), true};
    }
    for (; path.is_whole; path = tokens_literal(out, &tokens, at += 2)) {
        bool is_remote = str_contains(path.value, S(":")) || text_at(path.value, 0) == '#';
        if (!is_call || !is_remote) array_push(out, paths, path.value);
        if (is_call || !tokens_is(&tokens, at + 1, ",")) break;
    }
}

StrList styles_named(Arena *out, Str text, bool is_sheet) {
    StrList paths = {0};
    for (size_t at = 0, end; at < text.len; at = end + 1) {
        end = skip_word(text, at);
        Str word = str_slice(text, at, end);
        bool is_rule = text_at(text, at - 1) == '@' && !str_is(word, "charset");
        bool is_call = (str_is(word, "url") || str_is(word, "css")) && text_at(text, end) == '(';
        if (is_rule || (is_sheet && (is_call || str_is(word, "from"))))
            add_paths(out, &paths, text, word, end);
    }
    return paths;
}

EntryList styles_find(Disk *disk, Entry *folder, Str specifier) {
    static const char *const endings[] = {"", ".css", ".scss", ".sass", ".less", ".styl", ".pcss"};
    Str name = path_name(specifier);
    Entry *parent = disk_find(disk, folder, str_slice(specifier, 0, specifier.len - name.len));
    Entry *inner = name.len ? disk_child(disk, parent, name) : NULL;
    const struct {
        Entry *folder;
        Str stem;
    } places[] = {{parent, name},
                  {parent, str_concat(disk->arena, S("_"), name)},
                  {inner, S("index")},
                  {inner, S("_index")}};
    EntryList files = {0};
    for (size_t i = 0; name.len && i < COUNT_OF(places); i++) {
        for (size_t j = 0; entry_is_folder(places[i].folder) && j < COUNT_OF(endings); j++) {
            Entry *file = disk_child(disk, places[i].folder,
                                     str_concat(disk->arena, places[i].stem, str_from(endings[j])));
            if (file && !entry_is_folder(file)) array_push(disk->arena, &files, file);
        }
    }
    return files;
}
