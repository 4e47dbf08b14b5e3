/* The command that plays a recording into a live room.
 *
 * Changes are sent a little early, each scheduled for its own time, so that neither this process
 * nor the network shows in their timing. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "client/cli/span.h"
#include "proto/json/restate.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { AHEAD_MAX = CS_SCHEDULED_MAX / 4 }; /* changes; other writers schedule too */
static const double lead = 0.1;            /* seconds early, beside the round trip */

typedef struct replay {
    const cs_options *options;
    cs_recording recording;
    cs_connection connection;
    cs_room room; /* the recording's, as sent so far */
    cs_room live; /* as it was at the start */
    cs_record record;
    cs_sheet_base base; /* with `afresh`, the recording's cameras keep nothing of the live room's */
    bool hinted;
    double speed; /* infinite for max */
    int64_t from_us, to_us, end_us;
    uint64_t end_offset; /* of the log at first: it may be that of the room played into */

    bool cycles; /* a camera of the recording cranes or shakes */
    /* For each of the live room's cameras, the parameters that the recording sets before --from. */
    uint64_t set_before[CS_CAMERAS_MAX];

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

/* `live.camera_count` for a camera that the live room lacks. */
static uint32_t live_index(const replay *r, const char *camera) {
    uint32_t index = 0;
    while (index < r->live.camera_count && strcmp(r->live.cameras[index]->name, camera) != 0)
        index++;
    return index;
}

static bool is_borrowed(const replay *r, const char *camera) {
    uint32_t index = live_index(r, camera);
    return index < r->live.camera_count && r->base.borrowed[index];
}

static bool is_given(const cs_record *set, cs_param_id id) {
    return set->mask & CS_BIT(id) && set->values[id].steps[0];
}

static void note_set(replay *r, const cs_record *set) {
    r->cycles |= is_given(set, CS_CRANE_PERIOD) || is_given(set, CS_SHAKE);
    if (set->time_us < r->from_us && is_borrowed(r, set->name))
        r->set_before[live_index(r, set->name)] |= set->mask;
}

static int find_span(replay *r) {
    cs_span span;
    int status = cs_span_find(r->options, &r->recording, &span);
    r->from_us = llround(span.from * CS_SECOND);
    r->to_us = llround(fmin(span.to * CS_SECOND, CS_TIME_MAX));
    return status;
}

/* Reads the whole recording first, so that a damaged one changes nothing. */
static int survey(replay *r) {
    cs_log *log = &r->recording.log;
    r->end_offset = log->source.size(log->source.context);
    cs_error error;
    cs_frame frame;
    int read, status = find_span(r);
    if (status)
        return status;
    while ((read = cs_log_next(log, &frame, &error)) > 0) {
        if (frame.kind == CS_FRAME_SNAPSHOT && frame.rev > r->room.rev && !r->room.rev)
            r->from_us = r->from_us > frame.commit_us ? r->from_us : frame.commit_us + 1;
        if (cs_log_apply(&frame, &r->room, &r->record, &error))
            return cs_recording_fault(&r->recording, &error);
        if (frame.kind == CS_FRAME_RECORD && r->record.kind == CS_SET)
            note_set(r, &r->record);
        if (cs_room_advance(&r->room, frame.commit_us))
            return cs_complain_memory();
    }
    if (read < 0)
        return cs_recording_fault(&r->recording, &error);
    cs_recording_warn_if_torn(&r->recording);
    if (cs_room_advance(&r->room, CS_TIME_MAX))
        return cs_complain_memory();
    r->end_us = r->room.time_us < r->to_us ? r->room.time_us : r->to_us;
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

/* So that the crane and the shake are where they were at that time of the recording. */
static void move_cycle_start(const replay *r, cs_record *set) {
    const cs_param *param = cs_param_by_id(CS_CYCLE_START);
    double seconds =
        is_given(set, CS_CYCLE_START) ? set->values[CS_CYCLE_START].steps[0] / param->steps : 0;
    cs_value value;
    seconds += r->start - (double)r->from_us / CS_SECOND;
    if (!cs_value_from_numbers(param, &seconds, 1, &value, NULL))
        cs_record_set(set, CS_CYCLE_START, &value);
}

/* The game's clock and a rewind run as much faster as the replay does. */
static void speed_up_rate(const replay *r, cs_record *record) {
    if (record->kind == CS_REWIND && !record->rate)
        record->length_us = (int64_t)ceil((double)record->length_us / r->speed);
    record->late_us = llround((double)record->late_us / r->speed);
    record->rate = llround(fmin((double)record->rate * r->speed, CS_RATE_MAX));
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
    if (timed && cs_kind_has(record->kind, CS_HAS_GAME_TIME))
        speed_up_rate(r, record);
    if (record->kind == CS_SET && r->base.afresh && r->cycles &&
        (makes_camera || record->mask & CS_BIT(CS_CYCLE_START)))
        move_cycle_start(r, record);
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
    if (is_borrowed(r, set.name)) { /* the room has it already, and it keeps its settings */
        r->base.borrowed[live_index(r, set.name)] = false;
        return CS_DONE;
    }
    if (r->base.afresh && cs_room_camera(&r->live, set.name)) {
        r->record.blend_us = r->record.turns = 0;
        for (int id = 1; id < CS_PARAM_END; id++) {
            cs_value value;
            cs_value_initial(cs_param_by_id(id), &value);
            cs_record_set(&r->record, id, &value);
        }
        cs_camera_omit_defaults(cs_room_camera(&r->live, set.name), &r->record);
        status = send_record(r, true);
        r->record = set;
    }
    if (!status)
        status = send_record(r, true);
    if (status || !r->base.afresh || r->room.camera_count > 1 || !r->live.camera_count)
        return status;
    cs_record_begin(&r->record, CS_TAKE, set.name);
    r->record.time_us = set.time_us;
    return send_record(r, false);
}

/* The state has the recent ties and rewind at their own times. Those in force start at --from. */
static bool start_at_from(const replay *r, cs_record *record) {
    int64_t from_us = r->from_us, started_us = record->time_us, game_us = record->game_us;
    const cs_ties *ties = &r->room.ties;
    bool in_force = record->kind == CS_CLOCK
                        ? cs_tie_of(record).room_us == ties->at[ties->count - 1].room_us &&
                              cs_ties_game_time(ties, from_us, &record->game_us)
                        : cs_rewind_shown(&r->room.rewind, from_us, &record->game_us);
    if (record->length_us)
        record->length_us -= record->rate ? record->game_us - game_us : from_us - started_us;
    record->time_us = from_us;
    record->late_us = 0;
    return in_force;
}

/* Takes out of a record of the state at --from what is the live room's own. False if that is all.
 */
static bool trim_state(replay *r) {
    cs_record *record = &r->record;
    if (cs_kind_has(record->kind, CS_HAS_GAME_TIME))
        return start_at_from(r, record);
    if (record->kind == CS_ROSTER) {
        uint32_t index = cs_room_roster_index(&r->live, record->id);
        return index == r->live.roster_count ||
               strcmp(r->live.roster[index].name, record->name) != 0;
    }
    if (record->kind == CS_SET && is_borrowed(r, record->name))
        return (record->mask &= r->set_before[live_index(r, record->name)]) != 0;
    if (record->kind == CS_SET && record->mask & CS_BIT(CS_CYCLE_START)) {
        cs_camera_omit_defaults(cs_room_camera(&r->live, record->name), record);
        record->mask |= r->cycles ? CS_BIT(CS_CYCLE_START) : 0;
    }
    return record->kind != CS_LEVEL;
}

static int send_state(replay *r) {
    cs_buffer records = {0};
    cs_restate_rebase(&r->room, r->from_us);
    cs_restate(&r->room, r->from_us, &records);
    int status = records.failed ? cs_complain_memory() : CS_DONE;
    for (cs_reader reader = cs_reader_on(cs_written(&records)); !status && cs_read_more(&reader);)
        if (!cs_record_decode(cs_read_blob(&reader), &r->record, NULL) && trim_state(r))
            status = send_record(r, false);
    for (uint32_t i = 0; i < r->live.camera_count; i++)
        r->base.borrowed[i] &= !cs_room_camera(&r->room, r->live.cameras[i]->name);
    cs_buffer_free(&records);
    return status;
}

static bool lays_borrowed_rail(replay *r) {
    for (uint32_t i = 0; i < r->live.rail_count; i++)
        if (r->base.borrowed_rails[i] && strcmp(r->live.rails[i]->name, r->record.name) == 0)
            return r->record.points.count;
    return false;
}

/* A scheduled change may have found its camera gone, and a later version's has no meaning here. A
 * level is left out too: the live room's daemon may not have it. */
static bool took_effect(replay *r, uint32_t cameras_before, uint32_t rails_before) {
    switch (r->record.kind) {
    case CS_SET:
    case CS_TAKE:
        return cs_room_camera(&r->room, r->record.name);
    case CS_REMOVE:
        return r->room.camera_count < cameras_before;
    case CS_POINTS:
        return r->record.points.count ? !lays_borrowed_rail(r) : r->room.rail_count < rails_before;
    default:
        return r->record.kind == CS_MARK || r->record.kind == CS_ROSTER ||
               r->record.kind == CS_LIVE || cs_kind_has(r->record.kind, CS_HAS_GAME_TIME);
    }
}

static int send_due(replay *r, int64_t time_us) {
    int status = CS_DONE;
    while (!status && !cs_interrupted()) {
        uint32_t cameras = r->room.camera_count, rails = r->room.rail_count;
        int stepped = cs_room_step(&r->room, time_us < r->to_us ? time_us : r->to_us, &r->record);
        if (stepped <= 0)
            return stepped ? cs_complain_memory() : CS_DONE;
        if (r->record.rev > r->base.revs && took_effect(r, cameras, rails))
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
        if (read == 0 || (read > 0 && frame.commit_us > r->to_us))
            break;
        if (read > 0)
            status = send_due(r, frame.commit_us);
        if (read < 0 || (!status && cs_log_apply(&frame, &r->room, &r->record, &error)))
            status = cs_recording_fault(&r->recording, &error);
    }
    return status ? status : send_due(r, CS_TIME_MAX);
}

static int check_cycles(replay *r) {
    if (!r->base.afresh || !r->cycles)
        return CS_DONE;
    int status = cs_connection_knows(&r->connection, CS_CYCLE_START, &r->cycles);
    if (!status && !r->cycles)
        cs_warn("this daemon is too old to start a crane or a shake at the same place each time");
    return status;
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
    int status = cs_recording_read(&r->recording, path, r->options->axes);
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
    r->base.room = &r->live;
    if (!(status = cs_recording_compile(&r->recording, &r->base)))
        status = survey(r);
    return status ? status : cs_connection_update(&r->connection, cs_seconds());
}

int cs_command_replay(const cs_options *options) {
    replay r = {.options = options, .base.afresh = options->given & CS_OPT(FROM)};
    if (read_speed(options->speed, &r.speed) || cs_span_check(options))
        return CS_BAD_INPUT;
    int status = read_file(&r, options->arguments.word[0]);
    if (!status)
        status = join(&r, options);
    if (!status)
        status = check_cycles(&r);
    if (!status)
        status = play(&r);
    cs_connection_close(&r.connection);
    cs_room_free(&r.room);
    cs_room_free(&r.live);
    cs_recording_close(&r.recording);
    return status;
}
