#include "cli/commands.h"
#include "engine/verdict_store.h"
#include "os/temporary.h"
#include "server/server.h"

// Diagnostics are drawn from the record of verdicts, so a temporary cache stands in for none.
static ServerEnd serve_with_cache(const Cli *cli) {
    System system = *cli->system;
    TemporaryFolder folder = {0};
    if (!verdict_stores_can_be_written(&system)) folder = temporary_folder_make(cli->arena);
    if (folder.path.len) system.cache_folder = folder.path;
    ServerEnd end = server_serve(&system);
    temporary_folder_remove(folder);
    return end;
}

ExitCode command_serve(Cli *cli, const Options *options) {
    if (options->targets.count > 0) {
        cli_print_error(
            cli, (Error){.message = S("serve takes no target; the editor names its folders")});
        return EXIT_CANNOT_RUN;
    }
    ServerEnd end = serve_with_cache(cli);
    if (!end.error.code) return end.was_shut_down ? EXIT_OK : EXIT_NOT_SHUT_DOWN;
    cli_print_error(cli, end.error);
    return EXIT_CANNOT_RUN;
}
