/* ./run demo: a show on a real daemon, measured and drawn. */
#include "client/cli/terminal.h"
#include "client/demo/scenery.h"
#include "client/demo/show.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: ./run demo [CLIP.bvh]...         run the show, over generated performers or the clips\n"
    "       ./run demo --console             keep a show running, and serve the console\n"
    "       ./run demo --draw SHEET.jsonl... draw each cue sheet over the generated performers\n"
    "\n"
    "  --out DIR   where the files go, in place of build/demo\n";

static const double TRACK_SECONDS = 18;

typedef struct request {
    bool console, draw, help;
    const char *folder;
    char *const *files;
    size_t file_count;
} request;

typedef struct path {
    char text[PATH_MAX + 2 * CAMSYNC_NAME_SIZE];
} path;

static path output(const request *r, const char *name, const char *extension) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s.%s", r->folder, name, extension);
    return joined;
}

static int read_request(int count, char **words, request *r) {
    static const struct option options[] = {{"console", no_argument, NULL, 'c'},
                                            {"draw", no_argument, NULL, 'd'},
                                            {"out", required_argument, NULL, 'o'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    *r = (request){.folder = CS_BUILD "/demo"};
    for (int option; (option = getopt_long(count, words, "h", options, NULL)) != -1;) {
        if (option == '?')
            return cs_complain(CS_BAD_INPUT, "./run demo --help lists the options");
        r->console |= option == 'c';
        r->draw |= option == 'd';
        r->help |= option == 'h';
        r->folder = option == 'o' ? optarg : r->folder;
    }
    r->files = words + optind;
    r->file_count = (size_t)(count - optind);
    if (r->console && (r->draw || r->file_count))
        return cs_complain(CS_BAD_INPUT,
                           "--console takes no files: it publishes the generated performers");
    if (r->draw && !r->file_count && !r->help)
        return cs_complain(CS_BAD_INPUT,
                           "--draw needs a cue sheet, such as docs/shots/crane.jsonl");
    return CS_DONE;
}

/* There is a daemon to clear up after, also when the terminal closes, or when a signal comes twice,
 * as `timeout` sends it. */
static void catch_signals(void) {
    struct sigaction action;
    cs_catch_signals();
    sigaction(SIGINT, NULL, &action);
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

static int write_track(const request *r, const cs_cast *cast) {
    path track = output(r, "performers", "jsonl");
    int status = cs_cast_record(cast, TRACK_SECONDS, track.text);
    if (!status)
        printf("Performers     %s\n", track.text);
    return status;
}

static int draw_sheets(const request *r, const cs_cast *cast) {
    for (size_t i = 0; i < r->file_count; i++) {
        char name[CAMSYNC_NAME_SIZE];
        cs_name_from_path(r->files[i], name);
        path picture = output(r, name, "svg");
        int status = cs_shot_draw(cast, r->files[i], picture.text);
        if (status)
            return status;
        printf("Picture        %s\n", picture.text);
    }
    path level = output(r, "scenery", "obj");
    if (cs_scenery_write(level.text))
        return CS_FAILED;
    printf("Level          %s\n", level.text);
    return write_track(r, cast);
}

/* A show that is beyond its bounds is still drawn, since the picture may say why. */
static int run_show(const request *r, const cs_cast *cast) {
    path log = output(r, "demo", "camlog"), picture = output(r, "demo", "svg");
    cs_show show = {.cast = cast};
    catch_signals();
    int status = cs_show_run(&show, r->folder, log.text);
    int verdict = status ? status : cs_show_report(&show);
    if (!status)
        status = cs_show_draw(&show, picture.text);
    if (!status) {
        printf("\nContact sheet  %s\nLog            %s\n", picture.text, log.text);
        status = write_track(r, cast);
    }
    cs_show_close(&show);
    return status ? status : verdict;
}

static int run_console(const request *r, const cs_cast *cast) {
    path log = output(r, "console", "camlog");
    catch_signals();
    int status = cs_show_loop(cast, r->folder, log.text);
    if (!status)
        printf("\nLog            %s\n", log.text);
    return status;
}

static int serve(const request *r) {
    cs_cast cast;
    int status = cs_cast_open(&cast, r->files, r->draw ? 0 : r->file_count);
    cast.has_glider = r->draw;
    if (!status && mkdir(r->folder, 0777) && errno != EEXIST)
        status = cs_complain(CS_FAILED, "cannot make %s: %s", r->folder, strerror(errno));
    if (!status)
        status = r->draw      ? draw_sheets(r, &cast)
                 : r->console ? run_console(r, &cast)
                              : run_show(r, &cast);
    cs_cast_close(&cast);
    return status;
}

int main(int count, char **words) {
    request r;
    cs_terminal_open();
    int status = read_request(count, words, &r);
    if (!status && r.help)
        fputs(usage, stdout);
    else if (!status)
        status = serve(&r);
    return cs_terminal_close(status);
}
