/* Playing a log, which may still be growing. */
#include "client/core/client.h"

#include <inttypes.h>
#include <stdlib.h>

#define LOOK_AGAIN_US (100 * CS_MS) /* at the end of the log */
static const double SPEED_MAX = 1000;

int cs_replay_create(camsync_client *client, const camsync_config *config, const cs_source *source,
                     void (*close_source)(void *context)) {
    cs_replay *replay = client->replay = calloc(1, sizeof *replay);
    if (!replay) {
        if (source && close_source)
            close_source(source->context);
        return cs_fail_memory(&client->error);
    }
    replay->close = source ? close_source : NULL;
    replay->memory = (cs_bytes){config->log_data, (size_t)config->log_size};
    replay->speed = 1;
    return cs_log_open(&replay->log, source ? *source : cs_source_on(&replay->memory),
                       &client->error);
}

void cs_replay_destroy(cs_replay *replay) {
    if (!replay)
        return;
    cs_log_close(&replay->log);
    if (replay->close)
        replay->close(replay->log.source.context);
    free(replay);
}

/* Reads the log's last stretch. Returns the offset of a torn last record, or 0. */
static uint64_t measure(cs_replay *replay) {
    uint64_t size = replay->log.source.size(replay->log.source.context);
    if (size == replay->measured_size)
        return 0;
    uint64_t offset = replay->log.offset;
    cs_room room = {0};
    /* Damage is reported when play reaches it. */
    if (cs_log_seek(&replay->log, CS_TIME_MAX, &room, NULL) != CS_E_MEMORY)
        replay->measured_size = size;
    replay->end_us = cs_later(replay->end_us, cs_room_end_us(&room));
    cs_room_free(&room);
    uint64_t torn = replay->log.torn ? replay->log.offset : 0;
    replay->log.offset = offset;
    return torn;
}

int64_t cs_replay_end_us(camsync_client *client) {
    measure(client->replay);
    return client->replay->end_us;
}

int cs_replay_start(camsync_client *client) {
    uint64_t torn = measure(client->replay);
    if (torn) {
        cs_error warning;
        cs_error_set(&warning, CS_OK,
                     "the log's last record, at offset %" PRIu64 ", is torn and is left out", torn);
        cs_event_error(client, CAMSYNC_EVENT_WARNING, &warning);
    }
    client->epoch = client->replay->log.header.epoch;
    return cs_replay_seek(client, 0);
}

/* The cameras go on from the last sound record, and nothing more is read until a seek. */
static int stop_at(camsync_client *client, const cs_error *error) {
    if (error->code == CS_E_MEMORY)
        return cs_fail_memory(&client->error);
    client->replay->next_us = CS_NEVER;
    cs_event_error(client, CAMSYNC_EVENT_WARNING, error);
    return CS_OK;
}

int cs_replay_read(camsync_client *client) {
    cs_replay *replay = client->replay;
    cs_record record;
    cs_frame frame;
    cs_error error;
    int result;
    while ((result = cs_log_next(&replay->log, &frame, &error)) > 0) {
        replay->next_us = frame.commit_us;
        bool replaces = frame.kind == CS_FRAME_SNAPSHOT && frame.rev > client->view.rev;
        if (frame.commit_us > cs_play_us(client) ||
            (result = cs_log_apply(&frame, &client->view, &record, &error))) {
            replay->log.offset = frame.offset;
            return result < 0 ? stop_at(client, &error) : CS_OK;
        }
        if (replaces && cs_seats_sync(client))
            return cs_fail_memory(&client->error);
        /* Not past this commit: a record still to be read may come before a scheduled one. */
        if ((result = cs_mirror_apply(client, frame.commit_us)))
            return result;
    }
    replay->next_us = cs_play_us(client) + LOOK_AGAIN_US;
    return result ? stop_at(client, &error) : CS_OK;
}

int cs_replay_seek(camsync_client *client, double time_us) {
    cs_error error;
    client->play_us = time_us;
    client->replay->next_us = 0;
    /* What happens at that very time is left to be played, so that a mark there is an event. */
    int result = cs_log_seek(&client->replay->log, cs_play_us(client) - 1, &client->view, &error);
    int seated = cs_seats_sync(client);
    if (result)
        result = stop_at(client, &error);
    else if (seated)
        result = cs_fail_memory(&client->error);
    else if (!(result = cs_replay_read(client)))
        result = cs_mirror_advance(client);
    cs_stage_skip(client->stage);
    cs_seats_restart(client);
    return result;
}

static int check_replay(camsync_client *client) {
    if (client && !client->replay)
        cs_error_set(&client->error, CS_E_INVALID, "only a replay can seek or change its speed");
    return client && client->replay ? CS_OK : CS_E_INVALID;
}

int32_t camsync_seek(camsync_client *client, double time) {
    int64_t time_us;
    if (check_replay(client) ||
        cs_time_from_seconds(time, CS_TIME_MAX, "the time", &time_us, &client->error))
        return CS_E_INVALID;
    return cs_replay_seek(client, time * CS_SECOND);
}

int32_t camsync_set_speed(camsync_client *client, double speed) {
    if (check_replay(client))
        return CS_E_INVALID;
    if (!(speed >= 0 && speed <= SPEED_MAX))
        return cs_fail(&client->error, CS_E_INVALID, "speed must be from 0 to %.0f, not %g",
                       SPEED_MAX, speed);
    client->replay->speed = speed;
    return CS_OK;
}
