#include "os/local_socket.h"

#include "base/path.h"

#include <sys/un.h>

Str local_socket_name(Arena *out, Str folder) {
    Str name = path_child(out, folder, S("socket"));
    return name.len < sizeof((struct sockaddr_un){0}.sun_path) ? name : S("");
}
