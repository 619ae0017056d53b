// The words for modes and statuses, which JSON and the terminal share.
#pragma once

#include "run/event.h"

static inline const char *mode_name(TestMode mode) {
    static const char *const names[] = {
        [MODE_NORMAL] = "", [MODE_SKIP] = "skip", [MODE_ONLY] = "only", [MODE_TODO] = "todo"};
    return names[mode];
}

static inline const char *status_name(TestStatus status) {
    static const char *const names[] = {
        [STATUS_PASSED] = "passed",   [STATUS_FAILED] = "failed", [STATUS_ERRORED] = "errored",
        [STATUS_SKIPPED] = "skipped", [STATUS_TODO] = "todo",     [STATUS_CANCELLED] = "cancelled"};
    return names[status];
}

static inline bool status_is_failure(TestStatus status) {
    return status == STATUS_FAILED || status == STATUS_ERRORED;
}
