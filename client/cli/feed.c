/* The commands that stand in for a game server: `level` stores the walls, and `feed` publishes the
 * players and events of some files, in real time. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "client/cli/world.h"

#include <math.h>
#include <stdlib.h>

/* All in seconds. Readers need each player's next sample, so samples go out this much early. */
static const double lead = 0.1;
/* A player's samples are thinned to the first of these, and a gap over the second is filled in. */
static const double closest = 1.0 / 250, widest = 0.1, filled = 0.05;
static const double stale = 1; /* samples that a stall has left this far behind are not sent */

static int store_level(cs_connection *connection, const camsync_level *level) {
    if (camsync_set_level(connection->client, level) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(connection->client));
    return cs_connection_finish(connection);
}

int cs_command_level(const cs_options *options) {
    cs_connection connection = {0};
    camsync_level *level = NULL;
    if (options->remove == (options->arguments.count > 0))
        return cs_complain(CS_BAD_INPUT, "give either a level's file or --remove");
    int status = options->remove
                     ? CS_DONE
                     : cs_world_read_level(options->arguments.word[0], options->axes, &level);
    if (!status)
        status = cs_connection_open(&connection, options, 0, 0);
    if (!status)
        status = store_level(&connection, level);
    cs_connection_close(&connection);
    camsync_level_close(level);
    return status;
}

/* How much of one player has been published. */
typedef struct progress {
    uint64_t next; /* the index of its next sample */
    double time;   /* of the last one put */
} progress;

typedef struct publisher {
    const cs_options *options;
    cs_connection connection;
    cs_world world;
    progress *players;
    cs_buffer events; /* encoded records, as blobs, in order of time */
    double end;       /* of the files, in game time */
    double period;    /* with --loop, from one start of the tracks and events to the next */

    uint64_t epoch;       /* of the room whose clock is tied */
    double start;         /* the room time of game time 0 */
    cs_reader next_event; /* in `events` */
    double events_offset; /* seconds added to their times, in this round of the loop */
} publisher;

/* Events ----------------------------------------------------------------------------------------*/

static void keep_event(publisher *p, cs_record *event) {
    uint8_t buffer[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    if (event->kind == CS_CLOCK || event->kind == CS_LEVEL || event->kind == CS_CANCEL ||
        !cs_kind_by_id(event->kind))
        return;
    event->rev = event->flags = event->commit_us = 0;
    event->by[0] = '\0';
    cs_record_encode(event, &encoded);
    cs_write_blob(&p->events, cs_written(&encoded));
    p->end = fmax(p->end, (double)event->time_us / CS_SECOND);
}

static int keep_due(publisher *p, cs_room *room, int64_t time_us) {
    cs_record event;
    int stepped;
    while ((stepped = cs_room_step(room, time_us, &event)) > 0)
        keep_event(p, &event);
    return stepped < 0 || p->events.failed ? cs_complain_memory() : CS_DONE;
}

static int read_events(publisher *p, const char *path) {
    cs_recording recording;
    cs_room room = {0};
    cs_record record;
    cs_frame frame;
    cs_error error;
    int status = cs_recording_open(&recording, path, p->options->axes);
    for (int read; !status && (read = cs_log_next(&recording.log, &frame, &error));)
        status = read < 0 || cs_log_apply(&frame, &room, &record, &error)
                     ? cs_recording_fault(&recording, &error)
                     : keep_due(p, &room, frame.commit_us);
    if (!status)
        status = keep_due(p, &room, CS_TIME_MAX);
    cs_room_free(&room);
    cs_recording_close(&recording);
    return status;
}

/* Each is scheduled for the room time at which its game time is shown. */
static int send_events(publisher *p, double until) {
    int status = CS_DONE;
    while (!status && cs_read_more(&p->next_event)) {
        cs_reader rest = p->next_event;
        cs_record event;
        cs_record_decode(cs_read_blob(&rest), &event, NULL);
        double time = (double)event.time_us / CS_SECOND + p->events_offset;
        if (time > until)
            break;
        event.time_us = llround((p->start + time) * CS_SECOND);
        if (event.kind != CS_ROSTER || p->events_offset == 0)
            status = cs_connection_send(&p->connection, &event);
        p->next_event = rest;
        if (!cs_read_more(&rest) && p->options->loop) {
            p->next_event = cs_reader_on(cs_written(&p->events));
            p->events_offset += p->period;
        }
    }
    return status;
}

/* Players ---------------------------------------------------------------------------------------*/

/* The next sample to put: the motion's own, or one that fills a gap. False if none is due. */
static bool next_sample(const cs_motion *motion, progress *at, double until,
                        camsync_player_ex *sample) {
    bool has_own;
    while ((has_own = cs_motion_sample_at(motion, at->next, sample)) &&
           sample->player.flags == CAMSYNC_PLAYER_TIMED && sample->player.time < at->time + closest)
        at->next++;
    double own_time = has_own ? sample->player.time : INFINITY;
    camsync_player_ex filler;
    if (own_time > at->time + widest * 1.001 &&
        cs_motion_resample(motion, at->time + filled, &filler))
        *sample = filler;
    else if (own_time <= until)
        at->next++;
    else
        return false;
    if (sample->player.time > until)
        return false;
    at->time = sample->player.time;
    return true;
}

/* Goes on from `time`, with a sample of that instant if the player is present then. */
static int32_t skip_to(const cs_motion *motion, progress *at, camsync_client *client, double time) {
    camsync_player_ex sample;
    bool was_put = isfinite(at->time);
    *at = (progress){cs_motion_count_until(motion, time), time};
    if (cs_motion_resample(motion, time, &sample))
        return camsync_put_player_ex(client, &sample);
    if (was_put)
        camsync_remove_player(client, motion->id);
    at->time = -INFINITY;
    return CAMSYNC_OK;
}

static int put_players(publisher *p, double since, double until) {
    camsync_client *client = p->connection.client;
    bool skips = !(until - since <= stale);
    int32_t code = CAMSYNC_OK;
    for (size_t i = 0; i < cs_world_count(&p->world) && code >= 0; i++) {
        const cs_motion *motion = &cs_world_motions(&p->world)[i];
        camsync_player_ex sample;
        if (skips)
            code = skip_to(motion, &p->players[i], client, isfinite(since) ? until - lead : 0);
        while (code >= 0 && next_sample(motion, &p->players[i], until, &sample))
            code = camsync_put_player_ex(client, &sample);
    }
    return code < 0 ? cs_complain(CS_FAILED, "%s", camsync_last_error(client)) : CS_DONE;
}

/* Publishing ------------------------------------------------------------------------------------*/

static int begin(publisher *p) {
    const camsync_status *live = &p->connection.status;
    cs_record tie;
    int status = p->world.level ? store_level(&p->connection, p->world.level) : CS_DONE;
    p->epoch = live->epoch;
    p->start = live->room_time + lead + p->options->look_ahead;
    p->next_event = cs_reader_on(cs_written(&p->events));
    p->events_offset = 0;
    for (size_t i = 0; i < cs_world_count(&p->world); i++)
        p->players[i] = (progress){.time = -INFINITY};
    cs_record_init(&tie, CS_CLOCK);
    cs_record_set_clock(&tie, 0, 1, NULL);
    tie.time_us = llround(p->start * CS_SECOND);
    return status ? status : cs_connection_send(&p->connection, &tie);
}

static int publish(publisher *p) {
    const double tick = 1.0 / 120;
    const cs_options *options = p->options;
    const camsync_status *live = &p->connection.status;
    double last = fmin(options->duration, options->loop ? INFINITY : p->end), reached = -INFINITY;
    int status = begin(p);
    cs_catch_signals();
    while (!status && !cs_interrupted() && live->room_time - p->start < last) {
        double until = fmax(live->room_time - p->start + lead + options->look_ahead, 0);
        status = put_players(p, reached, until);
        reached = until;
        if (!status && live->state == CAMSYNC_STATE_LIVE)
            status = send_events(p, fmin(until, last));
        if (!status)
            status = cs_connection_wait(&p->connection, tick);
        if (!status && live->epoch != p->epoch) {
            reached = -INFINITY;
            status = begin(p);
        }
        cs_progress("feeding", live->room_time - p->start, isfinite(last) ? last : 0);
    }
    if (!status && !cs_interrupted())
        status = send_events(p, last);
    return status ? status : cs_connection_finish(&p->connection);
}

/* Clips already repeat, each at its own length. Tracks and events repeat together. */
static void loop_tracks(publisher *p) {
    double first = 0;
    for (size_t i = 0; i < cs_world_count(&p->world); i++)
        if (cs_world_motions(&p->world)[i].period == 0)
            first = fmin(first, cs_motion_start(&cs_world_motions(&p->world)[i]));
    p->period = p->end - first + filled;
    for (size_t i = 0; i < cs_world_count(&p->world); i++)
        if (cs_world_motions(&p->world)[i].period == 0)
            cs_world_motions(&p->world)[i].period = p->period;
}

static int read_files(publisher *p) {
    const cs_options *options = p->options;
    if (!options->tracks.count && !options->players.count && !options->events)
        return cs_complain(CS_BAD_INPUT, "feed needs --track, --player or --events");
    int status = cs_world_open(&p->world, options);
    p->end = cs_world_end(&p->world);
    if (!status && options->events)
        status = read_events(p, options->events);
    if (!status && options->loop)
        loop_tracks(p);
    if (!status && !(p->players = calloc(cs_world_count(&p->world) + 1, sizeof *p->players)))
        return cs_complain_memory();
    return status;
}

int cs_command_feed(const cs_options *options) {
    publisher p = {.options = options};
    int status = read_files(&p);
    if (!status)
        status = cs_connection_open(&p.connection, options, CAMSYNC_OPEN_PUBLISH, 0);
    if (!status)
        status = publish(&p);
    cs_connection_close(&p.connection);
    cs_world_close(&p.world);
    cs_buffer_free(&p.events);
    free(p.players);
    return status;
}
