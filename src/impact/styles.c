#include "impact/styles.h"

#include "base/path.h"

bool entry_is_style_sheet(const Entry *file) {
    return extension_is_style(path_extension(file->name));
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
