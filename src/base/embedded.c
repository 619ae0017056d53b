#include "base/embedded.h"

Str embedded_text(const char *path) {
    for (size_t i = 0; i < embedded_file_count; i++) {
        const EmbeddedFile *file = &embedded_files[i];
        if (strcmp(file->path, path) == 0) return (Str){file->text, file->len};
    }
    return (Str){0};
}
