// The filters that a watch's user types: a part of a path, and a pattern for titles.
#pragma once

#include "cli/cli.h"
#include "engine/request.h"

typedef enum { FILTER_PATH, FILTER_TITLE, FILTER_COUNT } FilterKind;

// Start one with {.cli, .unfiltered}.
typedef struct {
    Cli *cli;
    RunRequest unfiltered;
    Str texts[FILTER_COUNT];
    bool is_typing;
    FilterKind kind; // that is being typed
    StrBuf typed;
} WatchFilter;

void watch_filter_begin(WatchFilter *filter, FilterKind kind);
// Returns whether the key has ended the typing.
bool watch_filter_take_key(WatchFilter *filter, char key);
void watch_filter_add_prompt(const WatchFilter *filter, Page *page);
// Adds a line for the filters that are on.
void watch_filter_add_status(const WatchFilter *filter, Page *page);
// Makes the typed text a filter, and gives the request to watch now. After an error, the filters
// are as before.
Error watch_filter_apply(WatchFilter *filter, Arena *out, RunRequest *request);
