/* The command that solves a recording: it prints or exports the poses, or reports on them. */
#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/report.h"
#include "client/cli/span.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct solver {
    const cs_options *options;
    cs_recording recording;
    cs_world world;
    cs_playhead playhead;
    cs_output output;
    cs_scorer scorer;
    cs_span span;
    double start; /* where following begins, at or before --from */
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
static double frame_showing(const solver *s, int64_t time_us) {
    double seconds = (double)time_us / CS_SECOND - s->span.from;
    return s->span.from + ceil((seconds - 5e-7) * s->options->fps) / s->options->fps;
}

/* The room time at which the last track or clip, or the feed, ends. `room` is at the end of its
 * log. */
static double players_end(const solver *s, const cs_room *room) {
    camsync_status played = {.size = sizeof played};
    if (s->options->feed && camsync_get_status(s->playhead.viewer.client, &played) >= 0)
        return played.end_time;
    double game_time = cs_world_end(&s->world);
    int64_t room_us;
    if (cs_world_count(&s->world) &&
        cs_ties_room_time(&room->ties, llround(game_time * CS_SECOND), room->time_us, &room_us))
        return fmin((double)room_us, CS_TIME_MAX) / CS_SECOND;
    return game_time;
}

/* Reads the part of the log that is to be solved, so that a fault in it stops all output. Without
 * --to, it finds the end. */
static int survey(solver *s, cs_room *room) {
    const cs_options *options = s->options;
    cs_log *log = &s->recording.log;
    cs_error error;
    bool bounded = options->given & CS_OPT(TO);
    s->start = cs_playhead_start_for(options, &s->world, s->span.from);
    if (cs_log_seek(log, llround(s->start * CS_SECOND), room, &error))
        return cs_recording_fault(&s->recording, &error);
    bool seen = !options->camera || cs_room_camera(room, options->camera);
    if (cs_log_play(log, bounded ? llround(s->span.to * CS_SECOND) : CS_TIME_MAX, room, &error))
        return cs_recording_fault(&s->recording, &error);
    cs_recording_warn_if_torn(&s->recording);
    warn_of_missing_rails(room);
    int status = cs_playhead_open(&s->playhead, options, &s->world, &s->recording, s->start);
    if (status)
        return status;
    double end = fmax(frame_showing(s, cs_room_end_us(room)), players_end(s, room));
    s->span.to = bounded ? s->span.to : fmax(end, s->span.from);
    int found = seen || cs_room_camera(room, options->camera)
                    ? 1
                    : find_camera(log, options->camera, room, &error);
    return found < 0 ? cs_recording_fault(&s->recording, &error)
           : found   ? CS_DONE
                     : no_such_camera(s, room);
}

static int solve_frames(solver *s) {
    double from = s->span.from, to = s->span.to, fps = s->options->fps;
    /* The slack keeps a last frame that falls on `to` but for rounding. */
    int64_t last = (int64_t)floor((to - from + 5e-7) * fps);
    int status = CS_DONE;
    cs_catch_signals();
    for (int64_t k = 0; k <= last && !status && !cs_stopping(); k++) {
        cs_pose_frame frame;
        status = cs_playhead_frame(&s->playhead, from + (double)k / fps, &frame);
        if (!status && !cs_interrupted())
            status = cs_output_write(&s->output, &frame);
        if (!status && s->options->report)
            status = cs_scorer_add(&s->scorer, &frame);
        cs_progress("solving", frame.time - from, to - from);
    }
    return !status && cs_interrupted() ? cs_complain(CS_FAILED, "interrupted") : status;
}

static void summarise(const cs_output *output) {
    if (!output->ready)
        cs_warn("there is no camera at any of these times");
    else if (output->lost == output->frames)
        cs_warn("the target is absent throughout; --feed, --track or --player supplies it");
    if (!output->options->report)
        cs_say("the subject is visible in %.1f%% of frames (%" PRIu64 " of %" PRIu64 ")",
               100 * (double)output->visible / (double)output->frames, output->visible,
               output->frames);
}

static int check_options(const cs_options *options) {
    if (options->json && !options->report)
        return cs_complain(CS_BAD_INPUT, "--json needs --report; poses are JSON Lines already");
    if (options->report && options->format != CS_FORMAT_JSONL)
        return cs_complain(CS_BAD_INPUT, "--report prints a table or JSON, and exports nothing");
    return cs_span_check(options);
}

int cs_command_solve(const cs_options *options) {
    solver s = {.options = options};
    cs_room room = {0};
    if (check_options(options))
        return CS_BAD_INPUT;
    int status = cs_recording_open(&s.recording, options->arguments.word[0], options->axes);
    if (!status)
        status = cs_span_find(options, &s.recording, &s.span);
    if (!status)
        status = cs_output_open(&s.output, options);
    if (!status)
        status = cs_world_open(&s.world, options);
    if (!status)
        status = survey(&s, &room);
    if (!status)
        status = solve_frames(&s);
    if (!status && options->report)
        status = cs_report(&s.playhead, &s.scorer, s.span.from, s.span.to);
    status = cs_output_close(&s.output, status);
    cs_flush();
    if (!status && !cs_stopping())
        summarise(&s.output);
    cs_scorer_free(&s.scorer);
    cs_playhead_close(&s.playhead);
    cs_world_close(&s.world);
    cs_room_free(&room);
    cs_recording_close(&s.recording);
    return status;
}
