#include "os/local_socket.h"

#include "base/path.h"

Str local_socket_name(Arena *out, Str folder) {
    return str_format(out, "\\\\.\\pipe\\%.*s-socket", STR_ARG(path_name(folder)));
}
