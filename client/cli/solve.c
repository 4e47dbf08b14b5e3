#include "client/cli/commands.h"
#include "client/cli/input.h"
#include "client/cli/view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double warm_up = 10; /* seconds of following before the first frame shown */

typedef struct solver {
    const cs_options *options;
    cs_recording recording;
    cs_view view;
    camsync_client *client;
} solver;

static int no_such_camera(const solver *s, const cs_room *room) {
    const char *names[CS_CAMERAS_MAX + 1] = {0}, *wanted = s->options->camera;
    for (size_t i = 0; i < room->camera_count; i++)
        names[i] = room->cameras[i]->name;
    const char *nearest = cs_word_nearest(wanted, names);
    if (nearest)
        return cs_complain(CS_BAD_INPUT, "%s has no camera \"%s\"; did you mean \"%s\"?",
                           s->recording.path, wanted, nearest);
    return cs_complain(CS_BAD_INPUT, "%s has no camera \"%s\"", s->recording.path, wanted);
}

/* 1 if the log ever sets the camera, 0 if not, or an error. */
static int find_camera(cs_log *log, const char *name, cs_room *room, cs_error *error) {
    cs_record record;
    cs_frame frame;
    int read;
    cs_room_free(room);
    log->offset = log->first;
    while ((read = cs_log_next(log, &frame, error)) > 0) {
        if (cs_log_apply(&frame, room, &record, error))
            return error->code;
        if (cs_room_advance(room, frame.commit_us))
            return cs_fail_memory(error);
        if (cs_room_camera(room, name))
            return 1;
    }
    if (!read && cs_room_advance(room, CS_TIME_MAX))
        return cs_fail_memory(error);
    return read < 0 ? read : cs_room_camera(room, name) != NULL;
}

static void warn_of_missing_rails(const cs_room *room) {
    for (size_t i = 0; i < room->camera_count; i++)
        if (cs_camera_rig(room->cameras[i])->mode == CS_MODE_RAIL)
            cs_warn_of_missing_rail(room, cs_camera_rig(room->cameras[i])->rail);
}

/* The time of the first frame that is not before `time_us`. */
static double frame_showing(const cs_options *options, int64_t time_us) {
    double seconds = (double)time_us / CS_SECOND - options->from;
    return options->from + ceil((seconds - 5e-7) * options->fps) / options->fps;
}

/* Reads the part of the log that is to be solved, so that a fault in it stops all output. Without
 * --to, it finds the end. */
static int survey(solver *s, cs_room *room, double *to) {
    const cs_options *options = s->options;
    cs_log *log = &s->recording.log;
    cs_error error;
    bool bounded = options->given & CS_OPT(TO);
    int64_t start_us = llround(fmax(options->from - warm_up, 0) * CS_SECOND);
    if (cs_log_seek(log, start_us, room, &error))
        return cs_recording_fault(&s->recording, &error);
    bool seen = !options->camera || cs_room_camera(room, options->camera);
    if (cs_log_play(log, bounded ? llround(options->to * CS_SECOND) : CS_TIME_MAX, room, &error))
        return cs_recording_fault(&s->recording, &error);
    cs_recording_warn_if_torn(&s->recording);
    warn_of_missing_rails(room);
    double end = fmax(frame_showing(options, cs_room_end_us(room)), cs_view_end(&s->view));
    *to = bounded ? options->to : fmax(end, options->from);
    int found = seen || cs_room_camera(room, options->camera)
                    ? 1
                    : find_camera(log, options->camera, room, &error);
    return found < 0 ? cs_recording_fault(&s->recording, &error)
           : found   ? CS_DONE
                     : no_such_camera(s, room);
}

static int open_client(solver *s) {
    const cs_recording *recording = &s->recording;
    camsync_config config = {.size = sizeof config,
                             .log = recording->file >= 0 ? recording->path : NULL,
                             .log_data = recording->bytes.data,
                             .log_size = recording->bytes.size};
    if (camsync_open(&config, &s->client) < 0)
        return cs_complain(CS_FAILED, "%s: %s", recording->path, camsync_last_error(NULL));
    return CS_DONE;
}

static int advance(solver *s, double time, bool first) {
    camsync_step step = {.size = sizeof step,
                         .flags = CAMSYNC_STEP_PLAY_TIME,
                         .dt = first ? 0 : 1 / s->options->fps,
                         .play_time = time};
    int status = cs_view_put_players(&s->view, s->client, time);
    if (!status &&
        ((first && camsync_seek(s->client, time) < 0) || camsync_update_step(s->client, &step) < 0))
        return cs_complain(CS_FAILED, "%s: %s", s->recording.path, camsync_last_error(s->client));
    return status;
}

/* The slack keeps a last frame that falls on `to` but for rounding. */
static int64_t frames_within(double seconds, double fps) {
    return (int64_t)floor((seconds + 5e-7) * fps);
}

static int solve_frames(solver *s, double to) {
    double from = s->options->from, fps = s->options->fps;
    int64_t first = -frames_within(fmin(from, warm_up), fps), last = frames_within(to - from, fps);
    int status = CS_DONE;
    cs_catch_signals();
    for (int64_t k = first; k <= last && !status && !cs_stopping(); k++) {
        double time = fmax(from + (double)k / fps, 0);
        status = advance(s, time, k == first);
        camsync_pose unshown; /* solved so that following knows the aspect */
        if (!status && k == first)
            camsync_solve(s->client, NULL, s->view.aspect, &unshown);
        if (!status && k >= 0)
            status = cs_view_show(&s->view, s->client, time);
        cs_progress("solving", time - from, to - from);
    }
    return !status && cs_interrupted() ? cs_complain(CS_FAILED, "interrupted") : status;
}

static void summarise(const cs_view *view) {
    if (!view->ready)
        cs_warn("there is no camera at any of these times");
    else if (view->lost == view->frames)
        cs_warn("the target is absent throughout; --track or --player supplies it");
    cs_say("the subject is visible in %.1f%% of frames (%" PRIu64 " of %" PRIu64 ")",
           100 * (double)view->visible / (double)view->frames, view->visible, view->frames);
}

int cs_command_solve(const cs_options *options) {
    solver s = {.options = options};
    cs_room room = {0};
    double to = 0;
    if (options->given & CS_OPT(TO) && options->to < options->from)
        return cs_complain(CS_BAD_INPUT, "--to %g is before --from %g", options->to, options->from);
    int status = cs_recording_open(&s.recording, options->arguments.word[0]);
    if (!status)
        status = cs_view_open(&s.view, options);
    if (!status)
        status = survey(&s, &room, &to);
    if (!status)
        status = open_client(&s);
    if (!status)
        status = solve_frames(&s, to);
    status = cs_view_close(&s.view, status);
    cs_flush();
    if (!status && !cs_stopping())
        summarise(&s.view);
    camsync_close(s.client);
    cs_room_free(&room);
    cs_recording_close(&s.recording);
    return status;
}
