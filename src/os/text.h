// The one way to read a text file, whether it is on disk or in an editor's buffer.
#pragma once

#include "os/host.h"

// The file's text without a byte-order mark.
static inline FileResult host_read_text(const Host *host, Arena *out, Str path) {
    FileResult file = host->read_file(host, out, path);
    file.text = str_without_bom(file.text);
    return file;
}
