/* The show as a loop, behind the console. Cues are sent as they fall due, so that none is left
 * waiting when a person takes over. */
#include "client/cli/terminal.h"
#include "client/demo/daemon.h"
#include "client/demo/game.h"
#include "client/demo/show.h"

#include <stdio.h>
#include <string.h>

static const double IDLE = 60; /* seconds for which the show stands back after a person acts */

typedef struct loop {
    cs_demo_director director;
    const cs_cast *cast;
    size_t next;    /* in the running order */
    double start;   /* of this time round, on the clock of cs_seconds; ahead while standing back */
    uint64_t epoch; /* of the room */
    bool was_reset; /* since the cameras were set up */
} loop;

static bool someone_changed_a_camera(camsync_client *client) {
    const void *data;
    uint32_t size;
    cs_record record;
    bool changed = false;
    for (int32_t kind; (kind = camsync_next_record(client, &data, &size)) > 0;)
        changed |= kind == CAMSYNC_RECORD_CHANGE &&
                   !cs_record_decode((cs_bytes){data, size}, &record, NULL) &&
                   record.kind != CS_ROSTER && record.kind != CS_MARK &&
                   strcmp(record.by, CS_GAME_NAME) != 0 && strcmp(record.by, CS_DIRECTOR_NAME) != 0;
    return changed;
}

static bool someone_holds_a_camera(camsync_client *client) {
    camsync_camera_info info = {.size = sizeof info};
    for (uint32_t i = 0; camsync_camera_at(client, i, &info) >= 0; i++)
        if (info.flags & CAMSYNC_CAMERA_HELD)
            return true;
    return false;
}

static void give_way(loop *l) {
    camsync_client *client = l->director.client;
    bool reset = l->director.status.epoch != l->epoch;
    l->epoch = l->director.status.epoch;
    l->was_reset |= reset;
    if (!someone_changed_a_camera(client) && !someone_holds_a_camera(client) && !reset)
        return;
    if (l->start <= cs_seconds())
        printf("You are directing. The show starts again after %g s with no change.\n", IDLE);
    cs_flush();
    l->start = cs_seconds() + IDLE;
    l->next = 0;
}

/* A cue may be refused, if a person has removed its camera; the show goes on without it. */
static int call_next(loop *l) {
    cs_record cue = cs_cues(&l->director.order)[l->next];
    if (cs_seconds() < l->start + cs_cue_time(&cue))
        return CS_DONE;
    if (l->was_reset) {
        l->was_reset = false;
        return cs_demo_director_set_up(&l->director, l->cast);
    }
    if (++l->next == cs_cue_count(&l->director.order)) {
        l->next = 0;
        l->start = cs_seconds();
    }
    cue.time_us = 0;
    return cue.kind == CS_MARK ? CS_DONE : cs_demo_director_call(&l->director, &cue);
}

int cs_show_loop(const cs_cast *cast, const char *folder, const char *log) {
    cs_demo_daemon daemon;
    cs_demo_game game = {0};
    loop l = {.cast = cast};
    int status = cs_demo_daemon_start(&daemon, folder, true);
    if (!status)
        status = cs_demo_director_open(&l.director, daemon.address, CAMSYNC_OPEN_RECORDS, cast);
    if (!status)
        status = cs_demo_game_open(&game, daemon.address, cast);
    if (!status)
        printf("The console is at %s\nGames and the camsync command reach the room with --server "
               "%s\nThe show loops until you take or move a camera. Ctrl-C stops it.\n",
               daemon.console, daemon.address);
    cs_flush();
    l.start = cs_seconds();
    l.epoch = l.director.status.epoch;
    while (!status && !cs_interrupted() && !(status = cs_demo_daemon_check(&daemon)) &&
           !(status = cs_demo_director_update(&l.director, 0.01)) &&
           !(status = cs_demo_game_update(&game))) {
        give_way(&l);
        status = call_next(&l);
    }
    cs_demo_game_close(&game);
    cs_demo_director_close(&l.director);
    int stopped = cs_demo_daemon_stop(&daemon, log);
    return status ? status : stopped;
}
