// What the flags and configs of c8 and nyc ask for, which a start without these tools would lose.
#pragma once

#include "framework/config.h"
#include "framework/launch.h"

typedef struct {
    bool may_preload; // it may load modules into each process, before the framework
    bool has_thresholds;
} ToolSettings;

// For the tool in `coverage.wrapper`. Adds the modules that it preloads to the reader's `loading`.
ToolSettings coverage_tool_read(ConfigReader *reader, const CoverageLaunch *coverage);
