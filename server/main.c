#include "server/daemon.h"
#include "server/diagnostics.h"
#include "server/stderr_queue.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

enum { OWN_FILES = 32 }; /* more than the loop, the sockets and the libraries keep open */

/* Each room in use holds a file. The ceiling keeps tables that are sized by the limit small. */
static int raise_file_limit(uint32_t rooms, cs_error *error) {
    const rlim_t ceiling = 1 << 20;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files))
        return CS_OK;
    files.rlim_cur = files.rlim_max < ceiling ? files.rlim_max : ceiling;
    setrlimit(RLIMIT_NOFILE, &files);
    unsigned limit = (unsigned)files.rlim_cur, needed = rooms + OWN_FILES;
    cs_error_set(error, CS_E_LIMIT,
                 "the limit on open files is %u, and --max-rooms %u needs %u: raise it with "
                 "ulimit -n or LimitNOFILE=",
                 limit, rooms, needed);
    if (limit <= OWN_FILES)
        return CS_E_LIMIT;
    if (limit < needed)
        cs_say(CS_WARNING, NULL, "%s", error->text);
    return CS_OK;
}

/* Otherwise a socket or a log would get one of these numbers, and be printed to. */
static void fill_standard_descriptors(void) {
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(int count, char **arguments) {
    cs_options options;
    cs_error error;
    fill_standard_descriptors();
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
    cs_diagnostics_configure((cs_severity)options.log_level, options.log_format == CS_FORMAT_JSON);
    /* A closed socket or a full quota is then an error from the write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    cs_stderr_queue_open();
    cs_options_warn_of_strays();
    int status = raise_file_limit(options.limits.rooms, &error);
    status = status ? status : cs_daemon_run(&options, &error);
    if (status)
        cs_say(CS_FAULT, NULL, "%s", error.text);
    cs_stderr_queue_close();
    return status == CS_OK ? EXIT_DONE : status == CS_E_INVALID ? EXIT_USAGE : EXIT_FAILED;
}
