#include "client/demo/show.h"

#include "client/cli/terminal.h"
#include "client/demo/daemon.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/* Seconds by which a cue is sent early, so that a busy machine still cuts on time. */
static const double LEAD = 2;
static const double OVERRUN = 30; /* seconds past its end at which the show is given up */

typedef struct run {
    cs_show *show;
    cs_demo_daemon daemon;
    cs_demo_director director;
    size_t called, told; /* cues of the running order */
    double due[CS_VIEWERS];
} run;

static void tell(const cs_record *cue) {
    if (cue->kind == CS_TAKE && cue->blend_us)
        printf("%5.1f s  blend to %s, over %g s\n", cs_cue_time(cue), cue->name,
               (double)cue->blend_us / CS_SECOND);
    else if (cue->kind == CS_TAKE)
        printf("%5.1f s  cut to %s\n", cs_cue_time(cue), cue->name);
    cs_flush();
}

static int keep_stored(run *r) {
    const void *data;
    uint32_t size;
    cs_record record;
    for (int32_t kind; (kind = camsync_next_record(r->director.client, &data, &size)) > 0;)
        if (kind == CAMSYNC_RECORD_CHANGE &&
            !cs_record_decode((cs_bytes){data, size}, &record, NULL))
            cs_write_raw(&r->show->stored, &record, sizeof record);
    return r->show->stored.failed ? cs_complain_memory() : CS_DONE;
}

static int direct(run *r) {
    const cs_record *order = cs_cues(&r->director.order);
    size_t count = cs_cue_count(&r->director.order);
    int status = CS_DONE;
    while (!status && r->called < count &&
           cs_cue_time(&order[r->called]) <= r->director.status.room_time + LEAD)
        status = cs_demo_director_call(&r->director, &order[r->called++]);
    if (!status)
        status = cs_demo_director_update(&r->director, 0);
    if (!status)
        status = keep_stored(r);
    return status ? status : cs_demo_director_check(&r->director);
}

static int join(run *r, int which) {
    r->due[which] = cs_seconds();
    return cs_demo_viewer_open(&r->show->live[which],
                               (camsync_config){.server = r->daemon.address});
}

/* Follows the running order as the first viewer sees it. */
static int narrate(run *r) {
    const cs_buffer *order = &r->director.order;
    for (; r->told < cs_cue_count(order); r->told++) {
        const cs_record *cue = &cs_cues(order)[r->told];
        if (cs_cue_time(cue) > r->show->live[CS_FIRST].status.play_time)
            break;
        tell(cue);
        if (cue->kind == CS_MARK && !strcmp(cue->name, "join") && join(r, CS_JOINER))
            return CS_FAILED;
    }
    return CS_DONE;
}

static int step_viewer(run *r, int which) {
    cs_demo_viewer *viewer = &r->show->live[which];
    double now = cs_seconds();
    if (now < r->due[which])
        return CS_DONE;
    r->due[which] += (floor((now - r->due[which]) * viewer->fps) + 1) / viewer->fps;
    size_t before = cs_frame_count(viewer);
    int status = cs_demo_viewer_live_frame(viewer);
    if (which == CS_JOINER && !before && cs_frame_count(viewer))
        printf("%5.1f s  a second viewer, at %g fps, joins%s\n", cs_frames(viewer)->time,
               viewer->fps,
               cs_frames(viewer)->flags & CAMSYNC_POSE_BLENDING ? " in mid-blend" : "");
    return status;
}

static void sleep_until(double time) {
    double left = time - cs_seconds();
    if (left > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(left * 1e9)}, NULL);
}

static int play(run *r) {
    size_t count = cs_cue_count(&r->director.order);
    double deadline = cs_seconds() + cs_cue_time(&cs_cues(&r->director.order)[count - 1]) + OVERRUN;
    int status = join(r, CS_FIRST);
    while (!status && (r->told < count || !cs_frame_count(&r->show->live[CS_JOINER]))) {
        if (cs_interrupted() || cs_seconds() > deadline)
            return cs_complain(CS_FAILED, cs_interrupted() ? "interrupted" : "the show stalled");
        sleep_until(cs_min(r->due[CS_FIRST], r->due[CS_JOINER]));
        status = cs_demo_daemon_check(&r->daemon);
        if (!status)
            status = direct(r);
        for (int i = 0; i < CS_VIEWERS && !status; i++)
            status = step_viewer(r, i);
        if (!status)
            status = narrate(r);
    }
    return status;
}

static size_t count_cameras(camsync_client *client) {
    camsync_camera_info info = {.size = sizeof info};
    uint32_t count = 0;
    while (camsync_camera_at(client, count, &info) >= 0)
        count++;
    return count;
}

static int run_live(cs_show *show, const char *folder, const char *log) {
    run r = {.show = show, .due = {INFINITY, INFINITY}};
    int status = cs_demo_daemon_start(&r.daemon, folder, false);
    if (!status)
        status =
            cs_demo_director_open(&r.director, r.daemon.address, CAMSYNC_OPEN_RECORDS, show->cast);
    if (!status) {
        show->cameras = count_cameras(r.director.client);
        printf("A director runs %zu cameras on camsyncd at %s. A viewer watches at %g fps.\n\n",
               show->cameras, r.daemon.address, show->live[CS_FIRST].fps);
        status = play(&r);
    }
    cs_demo_director_close(&r.director);
    int stopped = cs_demo_daemon_stop(&r.daemon, log);
    return status ? status : stopped;
}

static int replay(cs_demo_viewer *viewer, const cs_demo_viewer *live, const char *log) {
    int status = cs_demo_viewer_open(viewer, (camsync_config){.log = log});
    for (size_t i = 0; i < cs_frame_count(live) && !status; i++)
        status = cs_demo_viewer_replay_frame(viewer, cs_frames(live)[i].time);
    return status;
}

int cs_show_run(cs_show *show, const char *folder, const char *log) {
    for (int i = 0; i < CS_VIEWERS; i++)
        show->live[i] = show->replays[i] =
            (cs_demo_viewer){.cast = show->cast, .fps = i == CS_FIRST ? 144 : 30};
    int status = run_live(show, folder, log);
    for (int i = 0; i < CS_VIEWERS && !status; i++)
        status = replay(&show->replays[i], &show->live[i], log);
    return status;
}

void cs_show_close(cs_show *show) {
    for (int i = 0; i < CS_VIEWERS; i++) {
        cs_demo_viewer_close(&show->live[i]);
        cs_demo_viewer_close(&show->replays[i]);
    }
    cs_buffer_free(&show->stored);
}
