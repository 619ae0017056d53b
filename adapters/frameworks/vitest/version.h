// Angular's builder runs Vitest too, with the same reporter.
#pragma once

#define VITEST_TESTED_VERSION                                                                      \
    { 5, 1, 2 }
