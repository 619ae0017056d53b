#include "cli/commands.h"
#include "server/server.h"

ExitCode command_serve(Cli *cli, const Options *options) {
    if (options->targets.count > 0) {
        cli_print_error(
            cli, (Error){.message = S("serve takes no target; the editor names its folders")});
        return EXIT_CANNOT_RUN;
    }
    ServerEnd end = server_serve(cli->system);
    if (!end.error.code) return end.was_shut_down ? EXIT_OK : EXIT_NOT_SHUT_DOWN;
    cli_print_error(cli, end.error);
    return EXIT_CANNOT_RUN;
}
