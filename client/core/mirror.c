/* Keeps `view` equal to the room at play time, whenever its records arrive.
 *
 * A live viewer may have played past a record's time before the record comes, and may by then have
 * applied a scheduled change that should follow it, or that it cancels. So a second copy,
 * `settled`, goes no further than the newest commit, and the view is made again from it when that
 * happens.
 */
#include "client/core/client.h"

#include <string.h>

enum { RECORDS_KEPT_BYTES = 64 << 20 };

static void keep(camsync_client *client, unsigned kind, cs_bytes bytes) {
    if (!client->keeps_records)
        return;
    if (client->records_taken == client->records.size)
        client->records.size = client->records_taken = 0;
    cs_write_varint(&client->records, kind);
    cs_write_blob(&client->records, bytes);
}

/* While there is none, records are not acknowledged, and so wait in the daemon's log. */
bool cs_mirror_has_space(const camsync_client *client) {
    return client->records.size < RECORDS_KEPT_BYTES;
}

int32_t camsync_next_record(camsync_client *client, const void **data, uint32_t *size) {
    if (!client)
        return CS_E_INVALID;
    if (!client->keeps_records || !data || !size)
        return cs_fail(&client->error, CS_E_INVALID,
                       "camsync_next_record needs CAMSYNC_OPEN_RECORDS, and no NULL");
    if (client->records.failed)
        return cs_fail_memory(&client->error);
    cs_reader reader = cs_reader_on(cs_written(&client->records));
    cs_read_raw(&reader, client->records_taken);
    if (!cs_read_more(&reader)) {
        client->records.size = client->records_taken = 0;
        return 0;
    }
    int32_t kind = (int32_t)cs_read_varint(&reader);
    cs_bytes bytes = cs_read_blob(&reader);
    client->records_taken = (size_t)(reader.at - client->records.data);
    *data = bytes.data;
    *size = (uint32_t)bytes.size;
    return kind;
}

static void announce(camsync_client *client, const cs_record *record) {
    if (!client->playing || (record->kind != CS_TAKE && record->kind != CS_MARK))
        return;
    camsync_event *event = cs_event_add(
        client, record->kind == CS_TAKE ? CAMSYNC_EVENT_TAKE : CAMSYNC_EVENT_MARK, record->name);
    event->rev = record->rev;
    event->time = (double)record->time_us / CS_SECOND;
}

/* Tells the seats of a record that the view has just applied. */
static int note_applied(camsync_client *client, const cs_record *record) {
    cs_seat *seat = record->kind == CS_SET ? cs_seat_find(client, record->name) : NULL;
    cs_pen_applied(client, record);
    announce(client, record);
    if (record->kind == CS_TAKE)
        client->take_fade = (cs_fade){0};
    if (!seat || !seat->camera)
        return record->kind == CS_MARK || record->kind == CS_ROSTER ? CS_OK : cs_seats_sync(client);
    if (!record->blend_us)
        cs_seat_cut(seat, record->mask);
    cs_pen_compose(seat);
    seat->stale = true;
    return CS_OK;
}

static int remake_view(camsync_client *client) {
    client->view_broken = cs_room_copy(&client->view, &client->settled) ||
                          (client->playing && cs_room_advance(&client->view, cs_play_us(client)));
    return cs_seats_sync(client) || client->view_broken ? CS_E_MEMORY : CS_OK;
}

int cs_mirror_apply(camsync_client *client, int64_t play_us) {
    int result = client->view_broken ? remake_view(client) : CS_OK;
    if (!result && client->seats_broken)
        result = cs_seats_sync(client);
    for (cs_record record; !result && cs_room_due(&client->view, play_us);)
        if ((result = cs_room_step(&client->view, play_us, &record)) > 0)
            result = note_applied(client, &record);
    play_us = cs_earlier(play_us, client->settled.commit_us);
    if (!result && cs_room_due(&client->settled, play_us))
        result = cs_room_advance(&client->settled, play_us);
    return result ? cs_fail_memory(&client->error) : CS_OK;
}

/* What a late record would make jump is eased in, unless the record is itself a cut. */
static void catch_up(camsync_client *client, const cs_record *record, bool everywhere) {
    for (uint32_t i = 0; i < client->seat_count; i++) {
        cs_seat *seat = client->seats[i];
        bool named = record->kind == CS_SET && strcmp(seat->name, record->name) == 0;
        if (!named && !everywhere)
            continue;
        const cs_camera *camera = cs_seat_camera(seat);
        if (named && record->blend_us && camera &&
            camera->layers[camera->layer_count - 1].blend.start_us == record->time_us)
            seat->layer_fade = cs_fade_into(client, record);
        cs_seat_catch_up(client, seat, named && !record->blend_us ? record->mask : 0);
    }
    if (record->kind == CS_TAKE)
        client->take_fade = cs_fade_into(client, record);
}

static int push_live(camsync_client *client, cs_bytes bytes, cs_record *record, cs_error *error) {
    int result = cs_room_push(&client->settled, bytes, record, error);
    if (result)
        return result;
    keep(client, CAMSYNC_RECORD_CHANGE, bytes);
    cs_pen_received(client, record);
    bool late = client->playing && record->time_us <= cs_play_us(client);
    bool overtaken = record->kind == CS_CANCEL ? !cs_room_waiting(&client->view, record->id)
                                               : record->time_us < client->view.time_us;
    if (overtaken || client->view_broken || cs_room_push(&client->view, bytes, record, NULL)) {
        overtaken = true;
        result = remake_view(client);
        if (late && !result)
            result = note_applied(client, record);
    } else if (late) {
        result = cs_mirror_advance(client);
    }
    if (client->playing && (late || overtaken))
        catch_up(client, record, overtaken);
    return result ? cs_fail_memory(error) : CS_OK;
}

int cs_mirror_push(camsync_client *client, cs_bytes bytes, cs_error *error) {
    cs_record record;
    if (client->link)
        return push_live(client, bytes, &record, error);
    int result = cs_room_push(&client->view, bytes, &record, error);
    if (result)
        return result;
    keep(client, CAMSYNC_RECORD_CHANGE, bytes);
    cs_pen_received(client, &record);
    return CS_OK;
}

int cs_mirror_replace(camsync_client *client, cs_bytes snapshot, uint64_t epoch, cs_error *error) {
    int result = cs_snapshot_decode(snapshot, &client->settled, error);
    if (result)
        return result;
    keep(client, CAMSYNC_RECORD_SNAPSHOT, snapshot);
    cs_event_add(client, CAMSYNC_EVENT_SNAPSHOT, "")->rev = client->settled.rev;
    bool another = (client->playing || client->epoch) && epoch != client->epoch;
    client->epoch = epoch;
    cs_pens_forget(client, another);
    result = remake_view(client);
    if (another)
        cs_seats_restart(client);
    return result ? cs_fail_memory(error) : CS_OK;
}
