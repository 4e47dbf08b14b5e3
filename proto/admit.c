/* Whether a request may become a room's next record. */
#include "proto/room.h"

#include "proto/crc.h"

#include <inttypes.h>
#include <string.h>

static int no_such_camera(const cs_room *room, const char *name, cs_error *error) {
    const char *names[CS_CAMERAS_MAX + 1] = {0};
    for (uint32_t i = 0; i < room->camera_count; i++)
        names[i] = room->cameras[i]->name;
    const char *nearest = cs_word_nearest(name, names);
    if (nearest)
        return cs_fail(error, CS_E_NOT_FOUND, "there is no camera \"%s\"; did you mean \"%s\"?",
                       name, nearest);
    return cs_fail(error, CS_E_NOT_FOUND, "there is no camera \"%s\"", name);
}

/* A scheduled take may name a camera that a scheduled set will have made by then. */
static bool made_in_time(const cs_room *room, const cs_record *request) {
    cs_record record;
    for (size_t i = room->queue_first; i < room->queue_end; i++) {
        const cs_waiting *entry = &room->queue[i];
        if (entry->time_us > request->time_us)
            break;
        if (entry->kind == CS_SET &&
            !cs_record_decode((cs_bytes){entry->data, entry->size}, &record, NULL) &&
            strcmp(record.name, request->name) == 0)
            return true;
    }
    return false;
}

/* Whether the record adds a camera, a rail or a player that the room lacks now. */
static bool adds(const cs_room *room, const cs_record *record) {
    if (record->kind == CS_SET)
        return !(record->flags & CS_IF_EXISTS) && !cs_room_camera(room, record->name);
    if (record->kind == CS_POINTS)
        return record->points.count && !cs_room_rail(room, record->name);
    return record->name[0] && cs_room_roster_index(room, record->id) == room->roster_count;
}

/* Stands for what the record adds: a player's id, or the checksum and length of a name. */
static uint64_t key_of(const cs_record *record) {
    size_t size = strlen(record->name);
    if (record->kind == CS_ROSTER)
        return record->id;
    return (uint64_t)size << 32 | cs_crc32c((cs_bytes){(const uint8_t *)record->name, size});
}

/* Whether scheduled records have claimed all the `spare` places for the request's kind. They were
 * acknowledged, so each must find a place when its time comes. */
static bool all_claimed(const cs_room *room, const cs_record *request, size_t spare) {
    uint64_t claims[CS_SCHEDULED_MAX];
    size_t count = 0;
    cs_record record;
    if (room->queue_end - room->queue_first < spare)
        return false;
    for (size_t i = room->queue_first; i < room->queue_end && count < CS_SCHEDULED_MAX; i++) {
        const cs_waiting *entry = &room->queue[i];
        if (entry->kind != request->kind ||
            cs_record_decode((cs_bytes){entry->data, entry->size}, &record, NULL) ||
            !adds(room, &record))
            continue;
        size_t seen = 0;
        claims[count] = key_of(&record);
        if (claims[count] == key_of(request))
            return false;
        while (claims[seen] != claims[count])
            seen++;
        count += seen == count;
    }
    return count >= spare;
}

static int full(const char *what, int limit, cs_error *error) {
    return cs_fail(error, CS_E_LIMIT, "the room has %d %s, which is the limit", limit, what);
}

/* `count` is how many the room has of what the request may add. */
static int check_limit(const cs_room *room, const cs_record *request, const char *what,
                       uint32_t count, int limit, cs_error *error) {
    if (!adds(room, request))
        return CS_OK;
    if (count == (uint32_t)limit)
        return full(what, limit, error);
    if (all_claimed(room, request, (size_t)limit - count))
        return cs_fail(error, CS_E_LIMIT,
                       "with its scheduled changes, the room will have %d %s, which is the limit",
                       limit, what);
    return CS_OK;
}

static int check_set(const cs_room *room, const cs_record *request, cs_error *error) {
    const cs_param *param = cs_param_by_id(request->skipped);
    if (param)
        return cs_fail(error, CS_E_INVALID, "the value of %s is out of range", param->name);
    if (request->skipped)
        return cs_fail(error, CS_E_VERSION, "this version has no parameter number %" PRIu64,
                       request->skipped);
    return check_limit(room, request, "cameras", room->camera_count, CS_CAMERAS_MAX, error);
}

static int check_camera(const cs_room *room, const cs_record *request, cs_error *error) {
    if (!cs_room_camera(room, request->name) && !made_in_time(room, request))
        return no_such_camera(room, request->name, error);
    if (request->kind == CS_REMOVE && request->time_us == request->commit_us &&
        !cs_room_can_remove(room, request->name))
        return cs_fail(error, CS_E_CONFLICT,
                       "camera \"%s\" is the program: take another camera first", request->name);
    return CS_OK;
}

static int check_points(const cs_room *room, const cs_record *request, cs_error *error) {
    if (cs_word_is(request->name, "none") || cs_word_is(request->name, ""))
        return cs_fail(error, CS_E_INVALID, "a rail cannot be named \"%s\", which means no rail",
                       request->name);
    if (cs_room_rail(room, request->name))
        return CS_OK;
    if (!request->points.count && request->time_us == request->commit_us)
        return cs_fail(error, CS_E_NOT_FOUND, "there is no rail \"%s\"", request->name);
    return check_limit(room, request, "rails", room->rail_count, CS_RAILS_MAX, error);
}

static int check(const cs_room *room, const cs_record *request, cs_error *error) {
    if (request->time_us > CS_TIME_MAX)
        return cs_fail(error, CS_E_INVALID, "the change is too far in the future");
    if (request->time_us > request->commit_us &&
        room->queue_end - room->queue_first >= CS_SCHEDULED_MAX)
        return full("scheduled changes", CS_SCHEDULED_MAX, error);
    switch (request->kind) {
    case CS_SET:
        return check_set(room, request, error);
    case CS_TAKE:
    case CS_REMOVE:
        return check_camera(room, request, error);
    case CS_POINTS:
        return check_points(room, request, error);
    case CS_ROSTER:
        return check_limit(room, request, "players on its roster", room->roster_count,
                           CS_ROSTER_MAX, error);
    case CS_CANCEL:
        if (!cs_room_waiting(room, request->id))
            return cs_fail(error, CS_E_NOT_FOUND,
                           "revision %" PRIu64 " is not a scheduled change that is still to come",
                           request->id);
        return CS_OK;
    default:
        if (cs_kind_by_id(request->kind))
            return CS_OK;
        return cs_fail(error, CS_E_VERSION, "this version has no change of kind %" PRIu32,
                       request->kind);
    }
}

int cs_room_check_role(const cs_room *room, cs_role role, const cs_record *request,
                       cs_error *error) {
    if (role == CS_ROLE_VIEWER)
        return cs_fail(error, CS_E_FORBIDDEN, "a viewer's token cannot change the room");
    const cs_kind_info *kind = cs_kind_by_id(request->kind);
    const cs_waiting *cancelled =
        request->kind == CS_CANCEL ? cs_room_waiting(room, request->id) : NULL;
    const char *task = !kind                                    ? "make that change"
                       : kind->role > role                      ? kind->task
                       : cancelled && cancelled->kind != CS_SET ? "cancel anything but a set"
                                                                : NULL;
    if (task && role != CS_ROLE_DIRECTOR)
        return cs_fail(error, CS_E_FORBIDDEN, "an operator cannot %s: that takes a director", task);
    return CS_OK;
}

static int check_timing(const cs_record *request, int64_t now_us, cs_error *error) {
    const cs_kind_info *kind = cs_kind_by_id(request->kind);
    if (request->deadline_us && now_us > request->deadline_us)
        return cs_fail(error, CS_E_EXPIRED,
                       "the change arrived %.3f s after its deadline, and was dropped",
                       (double)(now_us - request->deadline_us) / CS_SECOND);
    if (kind && kind->immediate && request->time_us > (request->flags & CS_RELATIVE ? 0 : now_us))
        return cs_fail(error, CS_E_INVALID, "%s cannot be scheduled: send it when it is due",
                       kind->immediate);
    return CS_OK;
}

/* A tie that was asked for at a time now past still belongs to that time. */
static void stamp(cs_record *request, uint64_t rev, int64_t now_us) {
    request->rev = rev;
    request->commit_us = now_us;
    if (request->flags & CS_RELATIVE)
        request->time_us += now_us;
    if (request->kind == CS_CLOCK && request->time_us > 0 && request->time_us < now_us)
        request->late_us += now_us - request->time_us;
    if (request->late_us > CS_TIME_MAX)
        request->late_us = CS_TIME_MAX;
    if (request->time_us < now_us)
        request->time_us = now_us;
}

/* A rewind may be asked for from a mark or from the present, and is stored with its game time. */
static int resolve_offset(const cs_room *room, cs_record *request, cs_error *error) {
    const cs_kept_mark *mark = cs_room_mark(room, request->name);
    if (request->name[0] && !mark)
        return cs_fail(error, CS_E_NOT_FOUND,
                       "there is no mark \"%s\" among the last %d names marked", request->name,
                       CS_MARKS_KEPT);
    cs_ties ties;
    int64_t present_us;
    cs_room_ties(room, &ties);
    cs_ties_game_time(&ties, request->time_us, &present_us);
    request->game_us += mark ? mark->game_us : present_us;
    request->name[0] = '\0';
    if (request->game_us < -CS_TIME_MAX || request->game_us > CS_TIME_MAX)
        return cs_fail(error, CS_E_INVALID, "the rewind starts too far from the present");
    return CS_OK;
}

/* Leaves only what the kind uses, which keeps every record within CS_RECORD_MAX. */
static void strip(cs_record *request) {
    if (!cs_kind_has(request->kind, CS_HAS_PARAMS)) {
        request->mask = 0;
        request->turns = 0;
    }
    if (!cs_kind_has(request->kind, CS_HAS_BLEND))
        request->blend_us = 0;
    if (!request->blend_us)
        request->ease = CS_EASE_SMOOTH;
    if (!cs_kind_has(request->kind, CS_HAS_POINTS))
        request->points.count = 0;
    if (!cs_kind_has(request->kind, CS_HAS_PLAYERS))
        request->players.count = 0;
    request->deadline_us = 0;
    request->flags &= request->kind == CS_SET ? CS_IF_EXISTS : 0;
}

int cs_room_admit(cs_room *room, cs_record *request, int64_t now_us, cs_error *error) {
    const cs_kind_info *kind = cs_kind_by_id(request->kind);
    now_us = now_us > room->commit_us ? now_us : room->commit_us;
    now_us = now_us > room->time_us ? now_us : room->time_us;
    request->rev = 0;
    int result = check_timing(request, now_us, error);
    if (result || (kind && !kind->stored))
        return result;
    if (cs_room_advance(room, now_us))
        return cs_fail_memory(error);
    stamp(request, cs_record_is_stored(request) ? room->rev + 1 : 0, now_us);
    if (request->kind == CS_REWIND && request->flags & CS_OFFSET &&
        (result = resolve_offset(room, request, error)))
        return result;
    strip(request);
    if (request->kind == CS_SET && request->time_us > now_us && cs_room_camera(room, request->name))
        request->flags = CS_IF_EXISTS;
    return check(room, request, error);
}
