// Reads the options of Angular's unit-test builder.
#pragma once

#include "framework/config.h"

// Launch.details of a launch of the builder.
typedef struct {
    Str target;    // as the command takes it
    Str workspace; // the folder that `--include` starts at, for the files inside `source_root`
    Str source_root;
    Str reporters; // the target's, as JSON; empty if it has none
    bool is_in_nx;
} BuilderDetails;

void angular_read_config(ConfigReader *reader);
