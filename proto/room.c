#include "proto/room.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A viewer may be drawing, and a joiner catching up on, game time that is this old. */
static const int64_t TIES_KEPT_US = 60 * CS_SECOND;

void cs_room_free(cs_room *room) {
    for (uint32_t i = 0; i < room->camera_count; i++)
        free(room->cameras[i]);
    for (uint32_t i = 0; i < room->rail_count; i++)
        cs_rail_release(room->rails[i]);
    for (size_t i = room->queue_first; i < room->queue_end; i++)
        free(room->queue[i].data);
    free(room->cameras);
    free(room->rails);
    free(room->roster);
    free(room->marks);
    free(room->queue);
    *room = (cs_room){0};
}

static void remove_item(void *items, uint32_t *count, uint32_t index, size_t size) {
    char *item = (char *)items + index * size;
    memmove(item, item + size, (--*count - index) * size);
}

/* Each of these gives the count if there is no such entry. */

static uint32_t camera_index(const cs_room *room, const char *name) {
    uint32_t i = 0;
    while (i < room->camera_count && strcmp(room->cameras[i]->name, name) != 0)
        i++;
    return i;
}

static uint32_t rail_index(const cs_room *room, const char *name) {
    uint32_t i = 0;
    while (i < room->rail_count && strcmp(room->rails[i]->name, name) != 0)
        i++;
    return i;
}

uint32_t cs_room_roster_index(const cs_room *room, uint64_t id) {
    uint32_t i = 0;
    while (i < room->roster_count && room->roster[i].id != id)
        i++;
    return i;
}

cs_camera *cs_room_camera(const cs_room *room, const char *name) {
    uint32_t i = camera_index(room, name);
    return i < room->camera_count ? room->cameras[i] : NULL;
}

const cs_rail *cs_room_rail(const cs_room *room, const char *name) {
    uint32_t i = rail_index(room, name);
    return i < room->rail_count ? room->rails[i] : NULL;
}

const char *cs_room_program(const cs_room *room) {
    return room->take_count ? room->takes[room->take_count - 1].camera : NULL;
}

uint32_t cs_room_first_take(const cs_room *room, double time_us) {
    uint32_t first = room->take_count ? room->take_count - 1 : 0;
    while (first > 0 && cs_blend_weight(&room->takes[first].blend, time_us) < 1)
        first--;
    return first;
}

static cs_camera *add_camera(cs_room *room, const char *name) {
    cs_camera **cameras = realloc(room->cameras, (room->camera_count + 1) * sizeof(cs_camera *));
    if (!cameras)
        return NULL;
    room->cameras = cameras;
    cs_camera *camera = malloc(sizeof *camera);
    if (!camera)
        return NULL;
    cs_camera_init(camera, name);
    return cameras[room->camera_count++] = camera;
}

/* Forgets the takes that lie beneath a finished blend. */
static void prune_takes(cs_room *room) {
    uint32_t first = cs_room_first_take(room, (double)room->time_us);
    room->take_count -= first;
    memmove(room->takes, room->takes + first, room->take_count * sizeof(cs_take));
}

static void take(cs_room *room, const char *camera, cs_blend blend) {
    if (!blend.length_us)
        room->take_count = 0;
    if (room->take_count && strcmp(cs_room_program(room), camera) == 0)
        return;
    prune_takes(room);
    if (room->take_count == CS_LAYERS_MAX)
        remove_item(room->takes, &room->take_count, 0, sizeof(cs_take));
    cs_name_copy(room->takes[room->take_count].camera, camera);
    room->takes[room->take_count++].blend = blend;
}

static int apply_set(cs_room *room, const cs_record *record) {
    cs_camera *camera = cs_room_camera(room, record->name);
    if (!camera && (record->flags & CS_IF_EXISTS || room->camera_count == CS_CAMERAS_MAX))
        return CS_OK;
    if (!camera && !(camera = add_camera(room, record->name)))
        return CS_E_MEMORY;
    if (!room->take_count)
        take(room, record->name, (cs_blend){.start_us = record->time_us});
    cs_camera_apply(camera, record, cs_room_rail(room, cs_camera_rig(camera)->rail));
    return CS_OK;
}

bool cs_room_can_remove(const cs_room *room, const char *camera) {
    return cs_room_camera(room, camera) &&
           (room->camera_count == 1 || strcmp(cs_room_program(room), camera) != 0);
}

static void remove_camera(cs_room *room, const char *name) {
    prune_takes(room);
    for (uint32_t i = room->take_count; i-- > 0;)
        if (strcmp(room->takes[i].camera, name) == 0)
            remove_item(room->takes, &room->take_count, i, sizeof(cs_take));
    uint32_t index = camera_index(room, name);
    free(room->cameras[index]);
    remove_item(room->cameras, &room->camera_count, index, sizeof(cs_camera *));
}

/* Takes over one reference to `rail`. */
static int add_rail(cs_room *room, cs_rail *rail) {
    cs_rail **rails = realloc(room->rails, (room->rail_count + 1) * sizeof(cs_rail *));
    if (!rails) {
        cs_rail_release(rail);
        return CS_E_MEMORY;
    }
    room->rails = rails;
    rails[room->rail_count++] = rail;
    return CS_OK;
}

static int apply_points(cs_room *room, const cs_record *record) {
    uint32_t index = rail_index(room, record->name);
    bool exists = index < room->rail_count;
    if (!exists && (!record->points.count || room->rail_count == CS_RAILS_MAX))
        return CS_OK;
    cs_rail *rail = NULL;
    if (record->points.count && !(rail = cs_rail_create(record->name, &record->points)))
        return CS_E_MEMORY;
    if (!exists)
        return add_rail(room, rail);
    for (uint32_t i = 0; i < room->camera_count; i++)
        cs_camera_leave_rail(room->cameras[i], room->rails[index], record->time_us);
    cs_rail_release(room->rails[index]);
    room->rails[index] = rail;
    if (!rail)
        remove_item(room->rails, &room->rail_count, index, sizeof(cs_rail *));
    return CS_OK;
}

static int name_player(cs_room *room, uint64_t id, const char *name) {
    uint32_t index = cs_room_roster_index(room, id);
    if (index == room->roster_count) {
        if (!name[0] || index == CS_ROSTER_MAX)
            return CS_OK;
        cs_roster_entry *roster = realloc(room->roster, (index + 1) * sizeof *roster);
        if (!roster)
            return CS_E_MEMORY;
        room->roster = roster;
        roster[room->roster_count++].id = id;
    }
    cs_name_copy(room->roster[index].name, name);
    if (!name[0])
        remove_item(room->roster, &room->roster_count, index, sizeof(cs_roster_entry));
    return CS_OK;
}

const cs_kept_mark *cs_room_mark(const cs_room *room, const char *name) {
    for (uint32_t i = 0; i < room->mark_count; i++)
        if (strcmp(room->marks[i].name, name) == 0)
            return &room->marks[i];
    return NULL;
}

int cs_room_keep_mark(cs_room *room, const char *name, int64_t game_us) {
    if (!room->marks && !(room->marks = calloc(CS_MARKS_KEPT, sizeof(cs_kept_mark))))
        return CS_E_MEMORY;
    const cs_kept_mark *earlier = cs_room_mark(room, name);
    if (earlier || room->mark_count == CS_MARKS_KEPT)
        remove_item(room->marks, &room->mark_count, earlier ? (uint32_t)(earlier - room->marks) : 0,
                    sizeof(cs_kept_mark));
    cs_name_copy(room->marks[room->mark_count].name, name);
    room->marks[room->mark_count++].game_us = game_us;
    return CS_OK;
}

static int apply_mark(cs_room *room, const cs_record *record) {
    int64_t game_us;
    cs_ties_game_time(&room->ties, record->time_us, &game_us);
    return cs_room_keep_mark(room, record->name, game_us);
}

static void apply_clock(cs_room *room, const cs_record *record) {
    cs_ties_add(&room->ties, cs_tie_of(record));
    cs_rewind_retie(&room->rewind, &room->ties, record->time_us);
    cs_ties_forget(&room->ties, record->time_us - TIES_KEPT_US);
}

void cs_room_ties(const cs_room *room, cs_ties *ties) {
    cs_record record;
    *ties = room->ties;
    for (size_t i = room->queue_first; i < room->queue_end; i++) {
        const cs_waiting *entry = &room->queue[i];
        if (entry->kind != CS_CLOCK)
            continue;
        if (ties->count == CS_TIES_MAX && ties->at[1].room_us > room->time_us)
            return; /* one more would push out the tie that is in force */
        cs_record_decode((cs_bytes){entry->data, entry->size}, &record, NULL);
        cs_ties_add(ties, cs_tie_of(&record));
    }
}

/* A scheduled record may find the room no longer as it was admitted to: then it does nothing. */
int cs_room_apply(cs_room *room, const cs_record *record) {
    if (record->time_us > room->time_us)
        room->time_us = record->time_us;
    switch (record->kind) {
    case CS_SET:
        return apply_set(room, record);
    case CS_TAKE:
        if (cs_room_camera(room, record->name))
            take(room, record->name, (cs_blend){record->time_us, record->blend_us, record->ease});
        return CS_OK;
    case CS_REMOVE:
        if (cs_room_can_remove(room, record->name))
            remove_camera(room, record->name);
        return CS_OK;
    case CS_POINTS:
        return apply_points(room, record);
    case CS_ROSTER:
        return name_player(room, record->id, record->name);
    case CS_MARK:
        return apply_mark(room, record);
    case CS_CLOCK:
        apply_clock(room, record);
        return CS_OK;
    case CS_REWIND:
        room->rewind = cs_rewind_of(record, &room->ties);
        return CS_OK;
    case CS_LIVE:
        if (room->rewind.end_us > record->time_us)
            room->rewind.end_us = record->time_us;
        return CS_OK;
    case CS_LEVEL:
        cs_name_copy(room->level, record->name);
        return CS_OK;
    default:
        return CS_OK;
    }
}

static bool make_queue_space(cs_room *room) {
    if (room->queue_end < room->queue_capacity)
        return true;
    size_t count = room->queue_end - room->queue_first;
    if (count >= room->queue_capacity / 2) {
        size_t capacity = room->queue_capacity * 2 + 4;
        cs_waiting *queue = realloc(room->queue, capacity * sizeof *queue);
        if (!queue)
            return false;
        room->queue = queue;
        room->queue_capacity = capacity;
    }
    memmove(room->queue, room->queue + room->queue_first, count * sizeof(cs_waiting));
    room->queue_first = 0;
    room->queue_end = count;
    return true;
}

static int enqueue(cs_room *room, cs_bytes bytes, int64_t time_us, uint64_t rev, uint32_t kind) {
    cs_waiting entry = {time_us, rev, make_queue_space(room) ? malloc(bytes.size) : NULL,
                        bytes.size, kind};
    if (!entry.data)
        return CS_E_MEMORY;
    memcpy(entry.data, bytes.data, bytes.size);
    size_t at = room->queue_end++;
    for (; at > room->queue_first && room->queue[at - 1].time_us > time_us; at--)
        room->queue[at] = room->queue[at - 1];
    room->queue[at] = entry;
    return CS_OK;
}

int cs_room_enqueue(cs_room *room, cs_bytes bytes, const cs_record *record) {
    return enqueue(room, bytes, record->time_us, record->rev, record->kind);
}

const cs_waiting *cs_room_waiting(const cs_room *room, uint64_t rev) {
    for (size_t i = room->queue_end; i-- > room->queue_first;)
        if (room->queue[i].rev == rev)
            return &room->queue[i];
    return NULL;
}

static void cancel(cs_room *room, uint64_t rev) {
    const cs_waiting *entry = cs_room_waiting(room, rev);
    if (!entry)
        return;
    size_t at = (size_t)(entry - room->queue);
    free(entry->data);
    memmove(&room->queue[at], entry + 1, (--room->queue_end - at) * sizeof *entry);
}

int cs_room_push(cs_room *room, cs_bytes bytes, cs_record *record, cs_error *error) {
    if (cs_record_decode(bytes, record, error))
        return CS_E_DAMAGED;
    if (record->rev != room->rev + 1 || record->commit_us < room->commit_us)
        return cs_fail(error, CS_E_DAMAGED,
                       "revision %" PRIu64 " does not follow revision %" PRIu64, record->rev,
                       room->rev);
    if (record->kind == CS_CANCEL)
        cancel(room, record->id);
    else if (cs_room_enqueue(room, bytes, record))
        return cs_fail_memory(error);
    room->rev = record->rev;
    room->commit_us = record->commit_us;
    return CS_OK;
}

int cs_room_step(cs_room *room, int64_t time_us, cs_record *applied) {
    if (!cs_room_due(room, time_us))
        return 0;
    cs_waiting *next = &room->queue[room->queue_first];
    cs_record_decode((cs_bytes){next->data, next->size}, applied, NULL);
    if (cs_room_apply(room, applied))
        return CS_E_MEMORY;
    free(next->data);
    next->data = NULL;
    room->queue_first++;
    return 1;
}

int cs_room_advance(cs_room *room, int64_t time_us) {
    cs_record record;
    int result;
    do
        result = cs_room_step(room, time_us, &record);
    while (result > 0);
    return result;
}

static int copy_parts(cs_room *copy, const cs_room *room) {
    for (uint32_t i = 0; i < room->camera_count; i++) {
        cs_camera *camera = add_camera(copy, "");
        if (!camera)
            return CS_E_MEMORY;
        *camera = *room->cameras[i];
    }
    for (uint32_t i = 0; i < room->rail_count; i++) {
        room->rails[i]->references++;
        if (add_rail(copy, room->rails[i]))
            return CS_E_MEMORY;
    }
    if (room->roster_count) {
        size_t size = room->roster_count * sizeof(cs_roster_entry);
        if (!(copy->roster = malloc(size)))
            return CS_E_MEMORY;
        memcpy(copy->roster, room->roster, size);
        copy->roster_count = room->roster_count;
    }
    for (uint32_t i = 0; i < room->mark_count; i++)
        if (cs_room_keep_mark(copy, room->marks[i].name, room->marks[i].game_us))
            return CS_E_MEMORY;
    for (size_t i = room->queue_first; i < room->queue_end; i++) {
        const cs_waiting *entry = &room->queue[i];
        if (enqueue(copy, (cs_bytes){entry->data, entry->size}, entry->time_us, entry->rev,
                    entry->kind))
            return CS_E_MEMORY;
    }
    return CS_OK;
}

int cs_room_copy(cs_room *copy, const cs_room *room) {
    cs_room made = {.rev = room->rev,
                    .commit_us = room->commit_us,
                    .time_us = room->time_us,
                    .take_count = room->take_count,
                    .ties = room->ties,
                    .rewind = room->rewind};
    cs_name_copy(made.level, room->level);
    memcpy(made.takes, room->takes, sizeof made.takes);
    int result = copy_parts(&made, room);
    cs_room_free(result ? &made : copy);
    if (!result)
        *copy = made;
    return result;
}

static void reach(int64_t *end_us, int64_t start_us, int64_t length_us) {
    if (start_us + length_us > *end_us)
        *end_us = start_us + length_us;
}

static void reach_rewind(int64_t *end_us, cs_rewind rewind) {
    if (rewind.length_us)
        reach(end_us, rewind.end_us, 0);
}

int64_t cs_room_end_us(const cs_room *room) {
    int64_t end_us = room->time_us;
    cs_record record;
    reach(&end_us, room->commit_us, 0);
    reach_rewind(&end_us, room->rewind);
    for (uint32_t i = 0; i < room->take_count; i++)
        reach(&end_us, room->takes[i].blend.start_us, room->takes[i].blend.length_us);
    for (uint32_t i = 0; i < room->camera_count; i++) {
        const cs_camera *camera = room->cameras[i];
        for (const cs_curve *c = camera->curves; c < camera->curves + CS_SLOT_COUNT; c++)
            reach(&end_us, c->blend.start_us, c->blend.length_us);
        for (const cs_layer *l = camera->layers; l < camera->layers + camera->layer_count; l++)
            reach(&end_us, l->blend.start_us, l->blend.length_us);
    }
    for (size_t i = room->queue_first; i < room->queue_end; i++) {
        cs_record_decode((cs_bytes){room->queue[i].data, room->queue[i].size}, &record, NULL);
        reach(&end_us, record.time_us, record.blend_us);
        if (record.kind == CS_REWIND)
            reach_rewind(&end_us, cs_rewind_of(&record, &room->ties));
    }
    return end_us;
}
