#include "os/local_socket.h"

#include <uv.h>

unsigned port_find_free(void) {
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) return 0;
    uv_tcp_t socket;
    (void)uv_tcp_init(&loop, &socket);
    struct sockaddr_in address;
    int size = sizeof address;
    bool is_bound = uv_ip4_addr("127.0.0.1", 0, &address) == 0 &&
                    uv_tcp_bind(&socket, (struct sockaddr *)&address, 0) == 0 &&
                    uv_tcp_getsockname(&socket, (struct sockaddr *)&address, &size) == 0;
    uv_close((uv_handle_t *)&socket, NULL);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&loop);
    return is_bound ? ntohs(address.sin_port) : 0;
}
