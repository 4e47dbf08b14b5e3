/* Changes are sent a little early, each scheduled for its own time, so that neither this process
 * nor the network shows in their timing. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "proto/json/restate.h"

#include <inttypes.h>
#include <math.h>

enum { AHEAD_MAX = CS_SCHEDULED_MAX / 4 }; /* changes; other writers schedule too */
static const double lead = 0.1;            /* seconds early, beside the round trip */

typedef struct replay {
    cs_recording recording;
    cs_connection connection;
    cs_room room; /* the recording's, as sent so far */
    cs_room live; /* as it was at the start */
    cs_record record;
    bool afresh;        /* the recording's cameras keep nothing of the live room's */
    uint64_t base_revs; /* of the recording's records, those that stand for the live room */
    bool hinted;
    double speed; /* infinite for max */
    int64_t from_us, end_us;
    uint64_t end_offset; /* of the log at first: it may be that of the room played into */

    uint64_t epoch;
    double start;          /* of the replay, on the live room's clock, like the next two */
    double due[AHEAD_MAX]; /* of the last changes sent */
    double removal;        /* of the last camera removed */
} replay;

static int read_speed(const char *text, double *speed) {
    *speed = text && cs_word_is(text, "max") ? INFINITY : 1;
    if (text && !isinf(*speed) && !(cs_parse_number(text, speed) && *speed >= 0.001))
        return cs_complain(CS_BAD_INPUT,
                           "--speed must be max or a number from 0.001 up, not \"%s\"", text);
    return CS_DONE;
}

/* Reads the whole recording first, so that a damaged one changes nothing. */
static int survey(replay *r) {
    cs_log *log = &r->recording.log;
    r->end_offset = log->source.size(log->source.context);
    cs_error error;
    cs_frame frame;
    int read;
    while ((read = cs_log_next(log, &frame, &error)) > 0) {
        if (frame.kind == CS_FRAME_SNAPSHOT && frame.rev > r->room.rev && !r->room.rev)
            r->from_us = r->from_us > frame.commit_us ? r->from_us : frame.commit_us + 1;
        if (cs_log_apply(&frame, &r->room, &r->record, &error))
            return cs_recording_fault(&r->recording, &error);
        if (cs_room_advance(&r->room, frame.commit_us))
            return cs_complain_memory();
    }
    if (read < 0)
        return cs_recording_fault(&r->recording, &error);
    cs_recording_warn_if_torn(&r->recording);
    if (cs_room_advance(&r->room, CS_TIME_MAX))
        return cs_complain_memory();
    r->end_us = r->room.time_us;
    return cs_log_seek(log, r->from_us - 1, &r->room, &error)
               ? cs_recording_fault(&r->recording, &error)
               : CS_DONE;
}

static double live_time(const replay *r, int64_t time_us) {
    return r->start + (double)(time_us - r->from_us) / CS_SECOND / r->speed;
}

static int wait_until(replay *r, double time) {
    const camsync_status *live = &r->connection.status;
    int status = CS_DONE;
    while (!status && !cs_interrupted() && live->epoch == r->epoch && live->room_time < time) {
        status = cs_connection_update(&r->connection, cs_seconds());
        if (!status)
            status = cs_connection_wait(&r->connection, time - live->room_time);
        cs_progress("replaying", (live->room_time - r->start) * r->speed,
                    (double)(r->end_us - r->from_us) / CS_SECOND);
    }
    if (!status && live->epoch != r->epoch)
        return cs_complain(CS_FAILED, "the room was reset during the replay");
    return status;
}

/* A scheduled set does nothing if its camera goes first, so one that makes a camera again is held
 * until the removal is past. */
static int await_turn(replay *r, double due, bool makes_camera) {
    const double clock_error = 0.01;
    const camsync_status *live = &r->connection.status;
    double *earlier = &r->due[r->connection.sent % AHEAD_MAX];
    double time = fmax(due - lead - live->round_trip, *earlier);
    if (makes_camera && r->removal > 0)
        time = fmax(time, r->removal + clock_error);
    if (!r->hinted && time - live->room_time > (r->connection.sent ? 30 : 5)) {
        cs_say("the %s change is at %g s; --from skips the wait",
               r->connection.sent ? "next" : "first", (double)r->record.time_us / CS_SECOND);
        r->hinted = true;
    }
    *earlier = due;
    if (r->record.kind == CS_REMOVE)
        r->removal = due;
    return wait_until(r, time);
}

static int send_record(replay *r, bool makes_camera) {
    cs_record *record = &r->record;
    bool timed = isfinite(r->speed);
    double due = live_time(r, record->time_us);
    int status = timed ? await_turn(r, due, makes_camera) : CS_DONE;
    if (status || cs_interrupted())
        return status;
    if (!timed)
        cs_progress("replaying", (double)(record->time_us - r->from_us) / CS_SECOND,
                    (double)(r->end_us - r->from_us) / CS_SECOND);
    record->time_us = timed ? llround(fmin(due * CS_SECOND, CS_TIME_MAX)) : 0;
    record->blend_us = llround(fmin((double)record->blend_us / r->speed, CS_BLEND_MAX));
    record->rev = 0;
    record->commit_us = 0;
    record->flags = 0;
    record->by[0] = '\0';
    cs_connection_drop_records(&r->connection);
    return cs_connection_send(&r->connection, record);
}

/* In the recording, a new camera starts from the defaults, and the first one goes on air. */
static int send_new_camera(replay *r) {
    const cs_record set = r->record;
    int status = CS_DONE;
    if (r->afresh && cs_room_camera(&r->live, set.name)) {
        r->record.blend_us = r->record.turns = 0;
        for (int id = 1; id < CS_PARAM_END; id++) {
            cs_value value;
            cs_value_initial(cs_param_by_id(id), &value);
            cs_record_set(&r->record, id, &value);
        }
        status = send_record(r, true);
        r->record = set;
    }
    if (!status)
        status = send_record(r, true);
    if (status || !r->afresh || r->room.camera_count > 1 || !r->live.camera_count)
        return status;
    cs_record_begin(&r->record, CS_TAKE, set.name);
    r->record.time_us = set.time_us;
    return send_record(r, false);
}

static int send_state(replay *r) {
    cs_buffer records = {0};
    cs_restate_rebase(&r->room, r->from_us);
    cs_restate(&r->room, r->from_us, &records);
    int status = records.failed ? cs_complain_memory() : CS_DONE;
    for (cs_reader reader = cs_reader_on(cs_written(&records)); !status && cs_read_more(&reader);)
        if (!cs_record_decode(cs_read_blob(&reader), &r->record, NULL))
            status = send_record(r, false);
    cs_buffer_free(&records);
    return status;
}

/* A scheduled change may have found its camera gone, and a later version's has no meaning here. */
static bool took_effect(const replay *r, uint32_t cameras_before, uint32_t rails_before) {
    switch (r->record.kind) {
    case CS_SET:
    case CS_TAKE:
        return cs_room_camera(&r->room, r->record.name);
    case CS_REMOVE:
        return r->room.camera_count < cameras_before;
    case CS_POINTS:
        return r->record.points.count || r->room.rail_count < rails_before;
    default:
        return r->record.kind == CS_MARK || r->record.kind == CS_ROSTER;
    }
}

static int send_due(replay *r, int64_t time_us) {
    int status = CS_DONE;
    while (!status && !cs_interrupted()) {
        uint32_t cameras = r->room.camera_count, rails = r->room.rail_count;
        int stepped = cs_room_step(&r->room, time_us, &r->record);
        if (stepped <= 0)
            return stepped ? cs_complain_memory() : CS_DONE;
        if (r->record.rev > r->base_revs && took_effect(r, cameras, rails))
            status = r->room.camera_count > cameras ? send_new_camera(r) : send_record(r, false);
    }
    return status;
}

static int send_changes(replay *r) {
    cs_log *log = &r->recording.log;
    cs_frame frame;
    cs_error error;
    int status = CS_DONE;
    while (!status && !cs_interrupted() && log->offset < r->end_offset) {
        int read = cs_log_next(log, &frame, &error);
        if (read == 0)
            break;
        if (read > 0)
            status = send_due(r, frame.commit_us);
        if (read < 0 || (!status && cs_log_apply(&frame, &r->room, &r->record, &error)))
            status = cs_recording_fault(&r->recording, &error);
    }
    return status ? status : send_due(r, CS_TIME_MAX);
}

static int play(replay *r) {
    const camsync_status *live = &r->connection.status;
    cs_catch_signals();
    r->epoch = live->epoch;
    r->start = live->room_time + lead + live->round_trip;
    int status = send_state(r);
    if (!status)
        status = send_changes(r);
    if (!status)
        status = cs_connection_finish(&r->connection);
    if (!status && isfinite(r->speed) && r->connection.sent)
        status = wait_until(r, r->connection.last_stored.time + 0.01);
    if (!status && cs_interrupted())
        return cs_complain(CS_FAILED, "interrupted; changes sent: %" PRIu64, r->connection.sent);
    if (!status && r->connection.held)
        return cs_complain(CS_FAILED, "changes left out for a held camera: %" PRIu64,
                           r->connection.held);
    return status;
}

/* Finds all that is wrong with the file, short of what takes the live room to tell. */
static int read_file(replay *r, const char *path) {
    int status = (r->afresh ? cs_recording_open : cs_recording_read)(&r->recording, path);
    return status || r->recording.sheet.data ? status : survey(r);
}

static int join(replay *r, const cs_options *options) {
    int64_t time_us;
    int status = cs_connection_open(&r->connection, options, CAMSYNC_OPEN_RECORDS, 0);
    r->connection.passes_holds = true;
    if (!status)
        status = cs_connection_room(&r->connection, &r->live, &time_us);
    if (status || !r->recording.sheet.data)
        return status;
    r->base_revs = cs_sheet_base_revs(&r->live);
    if (!(status = cs_recording_compile(&r->recording, &r->live)))
        status = survey(r);
    return status ? status : cs_connection_update(&r->connection, cs_seconds());
}

int cs_command_replay(const cs_options *options) {
    replay r = {.from_us = llround(options->from * CS_SECOND),
                .afresh = options->given & CS_OPT(FROM)};
    if (read_speed(options->speed, &r.speed))
        return CS_BAD_INPUT;
    int status = read_file(&r, options->arguments.word[0]);
    if (!status)
        status = join(&r, options);
    if (!status)
        status = play(&r);
    cs_connection_close(&r.connection);
    cs_room_free(&r.room);
    cs_room_free(&r.live);
    cs_recording_close(&r.recording);
    return status;
}
