#include "server/debug.h"

static void refuse(Request *request) {
    request_fail(request, RPC_FAILED, "This version of jtr cannot debug tests.");
}

void handle_debug_configurations(Request *request) {
    refuse(request);
}

void debug_start(Request *request, const Json *selection) {
    (void)selection;
    refuse(request);
}
