#include "server/daemon.h"
#include "server/diagnostics.h"

#include <signal.h>
#include <sys/resource.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

static void prepare_process(void) {
    /* A closed socket or a full quota is then an error from the write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Each room in use holds a file. The ceiling keeps tables that are sized by it small. */
    const rlim_t ceiling = 1 << 20;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max < ceiling ? files.rlim_max : ceiling;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int main(int count, char **arguments) {
    cs_options options;
    cs_error error;
    if (cs_options_parse(arguments + (count > 0), &options, &error)) {
        fprintf(stderr, "camsyncd: %s\n", error.text);
        return EXIT_USAGE;
    }
    if (options.help)
        cs_options_print_help(stdout);
    if (options.version)
        puts("camsyncd " CS_VERSION);
    if (options.help || options.version)
        return EXIT_DONE;
    cs_diagnostics_configure((cs_level)options.log_level, options.log_format == CS_FORMAT_JSON);
    prepare_process();
    int status = cs_daemon_run(&options, &error);
    if (status == CS_OK)
        return EXIT_DONE;
    cs_say(CS_FAULT, NULL, "%s", error.text);
    return status == CS_E_INVALID ? EXIT_USAGE : EXIT_FAILED;
}
