// All that the server knows. Only its loop touches it.
#pragma once

#include "base/table.h"
#include "os/overlay.h"
#include "os/pool.h"
#include "os/stdio_link.h"
#include "run/run.h"
#include "server/progress.h"
#include "server/rpc.h"
#include "server/settings.h"

typedef enum {
    PHASE_NEW,
    PHASE_SERVING,
    PHASE_SHUT_DOWN, // only `exit` is left to come
    PHASE_STOPPING,
} Phase;

// What `initialize` said.
typedef struct {
    Encoding encoding;
    bool is_trusted;
    bool has_own_commands;
    bool wants_run_events;
    bool is_watcher; // in place of the server
    bool can_watch;
    bool shows_progress;
    bool refreshes_lenses;
    bool has_action_literals;
    bool has_symbol_trees;
    bool labels_symbols;
    bool shows_related_information;
    bool checks_diagnostic_versions;
    bool answers_configuration;
    bool registers_configuration;
    uv_pid_t process; // 0 when there is none to follow
} Client;

typedef struct RunCoverage RunCoverage;
typedef struct StoredCoverage StoredCoverage;

typedef struct Continuous Continuous;

struct Server {
    const System *system;
    uv_loop_t *loop;
    WorkPool *pool;
    StdioLink *link;
    Phase phase;
    bool was_shut_down;
    Client client;
    ServerSettings settings;
    QuestionId settings_question; // whose answer still counts

    Table deferred; // rpc.c, by id
    size_t questions;

    size_t progress_tokens; // progress.c
    Table held_progress;    // by the id of the question

    Table documents; // documents.c, by the path as the client spells it
    Overlay *overlay;
    bool lenses_are_stale;

    Table folders;               // folders.c, by real path
    Table shown_warnings;        // warnings.c
    QuestionId watcher_question; // changes.c; empty until the client is asked to watch

    bool has_tree_subscriber; // tree.c
    Table unsent_files;
    Table sent_files;
    Table scan_waiters;
    Progress scan_progress;

    Table marked_files; // diagnostics.c, by real path

    StoredCoverage *stored_coverage; // stored_coverage.c; NULL until the client asks
    RunCoverage *run_coverage;       // run_coverage.c, the latest first

    RunGroup run_group; // runs.c
    Table runs;
    size_t run_count;
    size_t open_tasks; // plans and runs, which must end before the server can
    Arena last_run_arena;
    Str last_run; // its Selection, as JSON

    Continuous *continuous; // continuous.c; NULL while nothing is watched

    uv_timer_t flush_timer;
};

// Has all that waits to be sent go out soon, and together.
void server_flush_soon(Server *server);
// Ends all runs, and then the loop.
void server_stop(Server *server);
