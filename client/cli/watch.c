/* The commands that print a live room: get and watch. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "proto/json/print.h"
#include "proto/json/restate.h"

#include <inttypes.h>
#include <math.h>

int cs_command_get(const cs_options *options) {
    cs_connection connection;
    cs_room room = {0};
    cs_buffer text = {0};
    int64_t time_us = 0;
    int status = cs_connection_open(&connection, options, CAMSYNC_OPEN_RECORDS, 0);
    if (!status)
        status = cs_connection_room(&connection, &room, &time_us);
    if (!status) {
        cs_json_print_room(&room, options->room, time_us, options->axes, &text);
        status = cs_print(&text);
    }
    cs_connection_close(&connection);
    cs_room_free(&room);
    cs_buffer_free(&text);
    return status;
}

typedef struct watcher {
    cs_connection connection;
    cs_room room; /* as printed so far */
    uint64_t epoch;
    int32_t axes;
    cs_buffer text;
    cs_record record;
} watcher;

/* A record with the time and revision of `room`. */
static cs_record *made_up(watcher *w, cs_kind kind, const char *name, const cs_room *room) {
    cs_record_begin(&w->record, kind, name);
    w->record.commit_us = w->record.time_us = room->time_us;
    w->record.rev = room->rev;
    return &w->record;
}

static void print_removals(watcher *w, const cs_room *now) {
    const cs_room *old = &w->room;
    for (size_t i = 0; i < old->camera_count; i++)
        if (!cs_room_camera(now, old->cameras[i]->name))
            cs_json_print_cue(made_up(w, CS_REMOVE, old->cameras[i]->name, now), true, w->axes,
                              &w->text);
    for (size_t i = 0; i < old->rail_count; i++)
        if (!cs_room_rail(now, old->rails[i]->name))
            cs_json_print_cue(made_up(w, CS_POINTS, old->rails[i]->name, now), true, w->axes,
                              &w->text);
    for (size_t i = 0; i < old->roster_count; i++)
        if (cs_room_roster_index(now, old->roster[i].id) == now->roster_count) {
            made_up(w, CS_ROSTER, "", now)->id = old->roster[i].id;
            cs_json_print_cue(&w->record, true, w->axes, &w->text);
        }
}

/* What has been printed must keep its meaning, so the new state starts no earlier than that. Its
 * scheduled changes take the place of those printed before. */
static int print_after_gap(watcher *w, const cs_room *room, cs_error *error) {
    cs_room now = {0};
    int64_t time_us = room->time_us > w->room.commit_us ? room->time_us : w->room.commit_us;
    if (cs_room_copy(&now, room) || cs_room_advance(&w->room, time_us)) {
        cs_room_free(&now);
        return cs_fail_memory(error);
    }
    cs_warn("fell behind, and missed revisions %" PRIu64 " to %" PRIu64, w->room.rev + 1,
            room->rev);
    cs_restate_rebase(&now, time_us);
    for (size_t i = w->room.queue_first; i < w->room.queue_end; i++) {
        made_up(w, CS_CANCEL, "", &now)->id = w->room.queue[i].rev;
        cs_json_print_cue(&w->record, true, w->axes, &w->text);
    }
    cs_json_print_snapshot(&now, time_us, w->axes, &w->text);
    print_removals(w, &now);
    cs_room_free(&now);
    return CS_OK;
}

static int print_snapshot(watcher *w, cs_bytes bytes, cs_error *error) {
    /* A blend counts as over only if it is so whatever the error of this side's clock. */
    const double clock_error = 0.05;
    const camsync_status *status = &w->connection.status;
    double now = status->room_time - status->delay - clock_error;
    cs_room room = {0};
    int result = cs_snapshot_decode(bytes, &room, error);
    if (result)
        return result;
    if (w->epoch != status->epoch && w->room.rev) {
        cs_room_free(&w->room);
        cs_json_print_cue(made_up(w, CS_RESET, "", &w->room), false, w->axes, &w->text);
    }
    if (!w->room.rev)
        cs_json_print_snapshot(&room, llround(now * CS_SECOND), w->axes, &w->text);
    else if (room.rev != w->room.rev)
        result = print_after_gap(w, &room, error);
    cs_room_free(&w->room);
    w->room = room;
    w->epoch = status->epoch;
    return result;
}

static int print_change(watcher *w, cs_bytes bytes, cs_error *error) {
    if (cs_room_push(&w->room, bytes, &w->record, error))
        return error->code;
    cs_json_print_cue(&w->record, false, w->axes, &w->text);
    return cs_room_advance(&w->room, w->room.commit_us) ? cs_fail_memory(error) : CS_OK;
}

static int print_arrivals(watcher *w) {
    const void *data;
    uint32_t size;
    cs_error error;
    for (int32_t kind; (kind = camsync_next_record(w->connection.client, &data, &size)) > 0;)
        if ((kind == CAMSYNC_RECORD_SNAPSHOT ? print_snapshot
                                             : print_change)(w, (cs_bytes){data, size}, &error))
            return cs_complain(CS_FAILED, "%s", error.text);
    int status = cs_print(&w->text);
    cs_flush();
    return status;
}

int cs_command_watch(const cs_options *options) {
    watcher w = {.axes = options->axes};
    int status = cs_connection_open(&w.connection, options, CAMSYNC_OPEN_RECORDS, 0);
    double end = cs_seconds() + options->duration;
    cs_catch_signals();
    while (!status && !(status = print_arrivals(&w)) && !cs_stopping() && cs_seconds() < end)
        status = cs_connection_wait(&w.connection, end - cs_seconds());
    cs_connection_close(&w.connection);
    cs_room_free(&w.room);
    cs_buffer_free(&w.text);
    return status;
}
