// How much a run shows. A quiet one stays within 16 KiB, for readers who pay for each line.
#pragma once

#include "cli/options.h"

typedef enum { AMOUNT_USUAL, AMOUNT_QUIET, AMOUNT_ALL } Amount;

// The shares of those 16 KiB. The rest is for the summary and the advice.
enum {
    QUIET_ONE_FAILURE = 4000,
    QUIET_FAILURES = 8500,
    QUIET_NAMES = 1500,
    QUIET_REMARKS = 3500,
    QUIET_APPENDIX = 2000,
};

// A run is quiet by default under a coding agent.
Amount amount_of(const Cli *cli, const Options *options);
// Takes the middle out of what the page has from `start` on, so that it fits in `most` bytes.
void quiet_cut(Page *page, size_t start, size_t most);
// The same for an error or a note, if the Cli is quiet.
void quiet_limit_remark(Cli *cli, Page *page, size_t start);
