/* A camera is written as a record that sets it to its goals, then what is still in motion. */
#include "proto/room.h"

#include <math.h>
#include <string.h>

enum {
    ROOM_REV = 1,
    ROOM_COMMIT,
    ROOM_TIME,
    ROOM_RECORD,
    ROOM_CAMERA,
    ROOM_TAKE,
    ROOM_WAITING,
    ROOM_TIE,
    ROOM_REWIND,
    ROOM_MARK
};
enum { CAMERA_LAYER = 1, CAMERA_CURVE, CAMERA_SPIN, CAMERA_TRAVEL };

/* Beyond the longest travel at the greatest speed, and far from overflowing. */
static const int64_t STEPS_MAX = INT64_C(100000000000000000);

static void put_record(cs_buffer *out, unsigned tag, const cs_record *record) {
    size_t opened = cs_put_open(out, tag);
    cs_record_encode(record, out);
    cs_put_close(out, opened);
}

static void start_record(cs_record *record, cs_kind kind, const char *name, const cs_blend *blend) {
    cs_record_begin(record, kind, name);
    if (blend) {
        record->time_us = blend->start_us;
        record->blend_us = blend->length_us;
        record->ease = blend->ease;
    }
}

/* Sets what differs from the defaults: the eased goals of `camera`, or else `rig`. */
static void describe(cs_record *record, const cs_camera *camera, const cs_rig *rig) {
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        cs_value value;
        if (param->eased != !rig)
            continue;
        if (rig)
            cs_rig_get(rig, param, &value);
        else
            cs_camera_goal(camera, param, &value);
        if (!cs_value_is_initial(param, &value))
            cs_record_set(record, param->id, &value);
    }
}

static void put_numbers(cs_buffer *out, unsigned tag, const int64_t *numbers, size_t count) {
    size_t opened = cs_put_open(out, tag);
    for (size_t i = 0; i < count; i++)
        cs_write_varint(out, cs_zigzag(numbers[i]));
    cs_put_close(out, opened);
}

static void put_curve(cs_buffer *out, const cs_curve *curve, size_t slot, int64_t time_us) {
    const cs_param *param = cs_param_of_slot(slot);
    const cs_blend *blend = &curve->blend;
    /* A rate's blend is part of its phase for as long as the phase stands. */
    bool rate = param->id == CS_SPIN || param->id == CS_RAIL_SPEED;
    if (!blend->length_us || (!rate && blend->start_us + blend->length_us <= time_us))
        return;
    int64_t axis = (int64_t)(slot - param->offset / sizeof(double));
    int64_t numbers[] = {param->id,        axis,       curve->from, blend->start_us,
                         blend->length_us, blend->ease};
    put_numbers(out, CAMERA_CURVE, numbers, 6);
}

static void put_phase(cs_buffer *out, unsigned tag, const cs_phase *phase, const cs_curve *rate) {
    if (phase->steps || rate->from || rate->to)
        put_numbers(out, tag, (int64_t[]){phase->steps, phase->stamp_us}, 2);
}

static void put_camera(cs_buffer *out, const cs_camera *camera, int64_t time_us,
                       cs_record *record) {
    start_record(record, CS_SET, camera->name, NULL);
    describe(record, camera, NULL);
    put_record(out, ROOM_RECORD, record);
    size_t opened = cs_put_open(out, ROOM_CAMERA);
    for (uint32_t i = 0; i < camera->layer_count; i++) {
        start_record(record, CS_SET, "-", &camera->layers[i].blend);
        describe(record, camera, &camera->layers[i].rig);
        put_record(out, CAMERA_LAYER, record);
    }
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++)
        put_curve(out, &camera->curves[slot], slot, time_us);
    put_phase(out, CAMERA_SPIN, &camera->spin, &camera->curves[CS_SLOT(spin)]);
    put_phase(out, CAMERA_TRAVEL, &camera->travel, &camera->curves[CS_SLOT(rail_speed)]);
    cs_put_close(out, opened);
}

static void put_match(cs_buffer *out, const cs_room *room, cs_record *record) {
    const cs_rewind *rewind = &room->rewind;
    if (room->level[0])
        put_record(out, ROOM_RECORD, cs_record_begin(record, CS_LEVEL, room->level));
    for (const cs_tie *tie = room->ties.at; tie < room->ties.at + room->ties.count; tie++)
        put_numbers(out, ROOM_TIE, (int64_t[]){tie->room_us, tie->game_us, tie->rate}, 3);
    if (rewind->end_us)
        put_numbers(out, ROOM_REWIND,
                    (int64_t[]){rewind->start_us, rewind->end_us, rewind->from_us,
                                rewind->length_us, rewind->speed},
                    5);
    for (uint32_t i = 0; i < room->mark_count; i++) {
        size_t opened = cs_put_open(out, ROOM_MARK);
        cs_write_varint(out, cs_zigzag(room->marks[i].game_us));
        cs_write_raw(out, room->marks[i].name, strlen(room->marks[i].name));
        cs_put_close(out, opened);
    }
}

void cs_snapshot_encode(const cs_room *room, cs_buffer *out) {
    cs_record record;
    cs_put_number(out, ROOM_REV, room->rev);
    cs_put_number(out, ROOM_COMMIT, (uint64_t)room->commit_us);
    cs_put_number(out, ROOM_TIME, (uint64_t)room->time_us);
    for (uint32_t i = 0; i < room->camera_count; i++)
        put_camera(out, room->cameras[i], room->time_us, &record);
    for (uint32_t i = 0; i < room->rail_count; i++) {
        start_record(&record, CS_POINTS, room->rails[i]->name, NULL);
        record.points = room->rails[i]->points;
        put_record(out, ROOM_RECORD, &record);
    }
    for (uint32_t i = 0; i < room->roster_count; i++) {
        start_record(&record, CS_ROSTER, room->roster[i].name, NULL);
        record.id = room->roster[i].id;
        put_record(out, ROOM_RECORD, &record);
    }
    for (uint32_t i = 0; i < room->take_count; i++) {
        start_record(&record, CS_TAKE, room->takes[i].camera, &room->takes[i].blend);
        put_record(out, ROOM_TAKE, &record);
    }
    put_match(out, room, &record);
    for (size_t i = room->queue_first; i < room->queue_end; i++)
        cs_put_bytes(out, ROOM_WAITING, (cs_bytes){room->queue[i].data, room->queue[i].size});
}

static bool get_numbers(cs_bytes bytes, int64_t *numbers, size_t count) {
    cs_reader reader = cs_reader_on(bytes);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = cs_unzigzag(cs_read_varint(&reader));
        reader.failed |= numbers[i] < -STEPS_MAX || numbers[i] > STEPS_MAX;
    }
    return !reader.failed;
}

static bool within(int64_t number, int64_t max) {
    return number >= 0 && number <= max;
}

/* Angles start whole turns away, and rail_at wherever travel had brought it. */
static bool can_start_from(const cs_param *param, int64_t from) {
    if (cs_param_is_angle(param))
        return fabs((double)from) <= (CS_TURNS_MAX + 1) * 360000.0;
    return param->id == CS_RAIL_AT || cs_param_allows(param, (double)from);
}

static bool get_curve(cs_bytes bytes, cs_camera *camera) {
    enum { ID, AXIS, FROM, START, LENGTH, EASE, COUNT };
    int64_t n[COUNT];
    if (!get_numbers(bytes, n, COUNT))
        return false;
    const cs_param *param = cs_param_by_id((uint64_t)n[ID]);
    if (!param)
        return true;
    if (!param->eased || !within(n[AXIS], param->type == CS_TYPE_VECTOR ? 2 : 0) ||
        !can_start_from(param, n[FROM]) || !within(n[START], CS_TIME_MAX) ||
        !within(n[LENGTH], CS_BLEND_MAX))
        return false;
    cs_curve *curve = &camera->curves[param->offset / sizeof(double) + (size_t)n[AXIS]];
    cs_ease ease = within(n[EASE], CS_EASE_COUNT - 1) ? (cs_ease)n[EASE] : CS_EASE_SMOOTH;
    *curve = (cs_curve){n[FROM], curve->to, {n[START], n[LENGTH], ease}};
    return true;
}

static bool get_phase(cs_bytes bytes, cs_phase *phase) {
    int64_t numbers[2];
    if (!get_numbers(bytes, numbers, 2) || !within(numbers[1], CS_TIME_MAX))
        return false;
    *phase = (cs_phase){numbers[0], numbers[1]};
    return true;
}

static bool get_layer(cs_bytes bytes, cs_layer *layer, cs_record *record) {
    if (cs_record_decode(bytes, record, NULL))
        return false;
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        if (param->eased)
            continue;
        if (!(record->mask & CS_BIT(id)))
            cs_value_initial(param, &record->values[id]);
        cs_rig_set(&layer->rig, param, &record->values[id]);
    }
    layer->blend = (cs_blend){record->time_us, record->blend_us, record->ease};
    return true;
}

static bool get_camera(cs_bytes bytes, cs_camera *camera, cs_record *record) {
    cs_reader reader = cs_reader_on(bytes);
    uint32_t layers = 0;
    bool sound = true;
    for (cs_field field; sound && cs_read_field(&reader, &field);) {
        if (field.tag == CAMERA_LAYER)
            sound =
                layers < CS_LAYERS_MAX && get_layer(field.bytes, &camera->layers[layers++], record);
        else if (field.tag == CAMERA_CURVE)
            sound = get_curve(field.bytes, camera);
        else if (field.tag == CAMERA_SPIN || field.tag == CAMERA_TRAVEL)
            sound =
                get_phase(field.bytes, field.tag == CAMERA_SPIN ? &camera->spin : &camera->travel);
    }
    camera->layer_count = layers ? layers : 1;
    return sound && !reader.failed;
}

static bool is_game_time(int64_t time_us) {
    return time_us >= -CS_TIME_MAX && time_us <= CS_TIME_MAX;
}

static int get_tie(cs_bytes bytes, cs_ties *ties) {
    int64_t n[3];
    if (!get_numbers(bytes, n, 3) || !within(n[0], CS_TIME_MAX) || !is_game_time(n[1]) ||
        !within(n[2], CS_RATE_MAX))
        return CS_E_DAMAGED;
    cs_ties_add(ties, (cs_tie){n[0], n[1], n[2]});
    return CS_OK;
}

static int get_rewind(cs_bytes bytes, cs_rewind *rewind) {
    int64_t n[5];
    if (!get_numbers(bytes, n, 5) || !within(n[0], CS_TIME_MAX) || !within(n[1], CS_TIME_MAX) ||
        !is_game_time(n[2]) || !within(n[3], CS_BLEND_MAX) || !within(n[4], CS_RATE_MAX))
        return CS_E_DAMAGED;
    *rewind = (cs_rewind){n[0], n[1], n[2], n[3], n[4]};
    return CS_OK;
}

static int get_mark(cs_bytes bytes, cs_room *room) {
    char name[CS_NAME_SIZE];
    cs_reader reader = cs_reader_on(bytes);
    int64_t game_us = cs_unzigzag(cs_read_varint(&reader));
    cs_field rest = {.bytes = cs_read_raw(&reader, (uint64_t)(reader.end - reader.at))};
    cs_field_name(&reader, &rest, name);
    return reader.failed || !is_game_time(game_us) ? CS_E_DAMAGED
                                                   : cs_room_keep_mark(room, name, game_us);
}

typedef struct {
    cs_room room;
    cs_take takes[CS_LAYERS_MAX];
    uint32_t take_count;
    cs_record record;
} decoder;

static int get_record(decoder *d, const cs_field *field) {
    cs_record *record = &d->record;
    cs_room *room = &d->room;
    if (cs_record_decode(field->bytes, record, NULL))
        return CS_E_DAMAGED;
    if (field->tag == ROOM_WAITING) {
        bool ordered =
            !room->queue_end || room->queue[room->queue_end - 1].time_us <= record->time_us;
        return ordered ? cs_room_enqueue(room, field->bytes, record) : CS_E_DAMAGED;
    }
    if (field->tag == ROOM_RECORD)
        return record->kind == CS_REMOVE ? CS_E_DAMAGED : cs_room_apply(room, record);
    if (d->take_count == CS_LAYERS_MAX || !cs_room_camera(room, record->name))
        return CS_E_DAMAGED;
    cs_name_copy(d->takes[d->take_count].camera, record->name);
    d->takes[d->take_count++].blend = (cs_blend){record->time_us, record->blend_us, record->ease};
    return CS_OK;
}

static int get_field(decoder *d, cs_reader *reader, const cs_field *field) {
    cs_room *room = &d->room;
    switch (field->tag) {
    case ROOM_REV:
        room->rev = (uint64_t)cs_field_number(reader, field, CS_REV_MAX);
        return CS_OK;
    case ROOM_COMMIT:
        room->commit_us = cs_field_number(reader, field, CS_TIME_MAX);
        return CS_OK;
    case ROOM_TIME:
        room->time_us = cs_field_number(reader, field, CS_TIME_MAX);
        return CS_OK;
    case ROOM_CAMERA:
        return room->camera_count &&
                       get_camera(field->bytes, room->cameras[room->camera_count - 1], &d->record)
                   ? CS_OK
                   : CS_E_DAMAGED;
    case ROOM_RECORD:
    case ROOM_TAKE:
    case ROOM_WAITING:
        return get_record(d, field);
    case ROOM_TIE:
        return get_tie(field->bytes, &room->ties);
    case ROOM_REWIND:
        return get_rewind(field->bytes, &room->rewind);
    case ROOM_MARK:
        return get_mark(field->bytes, room);
    default:
        return CS_OK;
    }
}

int cs_snapshot_decode(cs_bytes bytes, cs_room *room, cs_error *error) {
    decoder d = {0};
    cs_reader reader = cs_reader_on(bytes);
    int result = CS_OK;
    for (cs_field field; !result && cs_read_field(&reader, &field);)
        result = get_field(&d, &reader, &field);
    if (result || reader.failed || (d.room.camera_count && !d.take_count)) {
        cs_room_free(&d.room);
        return result == CS_E_MEMORY ? cs_fail_memory(error)
                                     : cs_fail(error, CS_E_DAMAGED, "a snapshot is malformed");
    }
    memcpy(d.room.takes, d.takes, sizeof d.takes);
    d.room.take_count = d.take_count;
    cs_room_free(room);
    *room = d.room;
    return CS_OK;
}
