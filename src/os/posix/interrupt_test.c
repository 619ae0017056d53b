#include "base/check_testing.h"
#include "os/interrupt.h"

#include <signal.h>

static void count(void *context) {
    (*(int *)context)++;
}

static void interrupt(uv_loop_t *loop, int times) {
    uv_idle_t alive; // the watch alone does not make the loop turn
    uv_idle_init(loop, &alive);
    for (int i = 0; i < times; i++) assert_int_equal(raise(SIGINT), 0);
    uv_close((uv_handle_t *)&alive, NULL);
    uv_run(loop, UV_RUN_NOWAIT);
}

UNIT_TEST(takes_an_echo_for_the_same_request) {
    uv_loop_t loop;
    assert_int_equal(uv_loop_init(&loop), 0);
    int requests = 0;
    InterruptWatch *watch = interrupt_watch_start(&loop, count, &requests);
    interrupt(&loop, 2);
    assert_int_equal(requests, 1);
    uv_sleep(60); // the time itself is what makes the next one new
    interrupt(&loop, 1);
    assert_int_equal(requests, 2);
    interrupt_watch_stop(watch);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
}
