#include "proto/record.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    TAG_REV = 1,
    TAG_COMMIT,
    TAG_WAIT,
    TAG_FLAGS,
    TAG_NAME,
    TAG_BY,
    TAG_BLEND,
    TAG_EASE,
    TAG_TURNS,
    TAG_ID,
    TAG_POINTS,
    TAG_LOOP,
    TAG_PARAMS = 16 /* plus the parameter's id */
};

static const double POINT_MAX = 1e6; /* metres */

void cs_record_init(cs_record *record, cs_kind kind) {
    memset(record, 0, offsetof(cs_record, points.at));
    record->kind = kind;
}

cs_record *cs_record_begin(cs_record *record, cs_kind kind, const char *name) {
    cs_record_init(record, kind);
    cs_name_copy(record->name, name);
    return record;
}

void cs_record_set(cs_record *record, cs_param_id id, const cs_value *value) {
    record->values[id] = *value;
    record->mask |= CS_BIT(id);
}

int cs_time_from_seconds(double seconds, int64_t max_us, const char *what, int64_t *time_us,
                         cs_error *error) {
    if (!(seconds >= 0 && round(seconds * CS_SECOND) <= (double)max_us))
        return cs_fail(error, CS_E_INVALID, "%s must be from 0 to %" PRId64 " seconds, not %.15g",
                       what, max_us / CS_SECOND, seconds);
    *time_us = llround(seconds * CS_SECOND);
    return CS_OK;
}

int cs_record_set_blend(cs_record *record, double seconds, int ease, int64_t turns,
                        cs_error *error) {
    if (ease < 0 || ease >= CS_EASE_COUNT)
        return cs_fail(error, CS_E_INVALID, "there is no ease number %d", ease);
    if (turns < -CS_TURNS_MAX || turns > CS_TURNS_MAX)
        return cs_fail(error, CS_E_INVALID, "turns %" PRId64 " is out of range: %d to %d", turns,
                       -CS_TURNS_MAX, CS_TURNS_MAX);
    record->ease = (cs_ease)ease;
    record->turns = (int32_t)turns;
    return cs_time_from_seconds(seconds, CS_BLEND_MAX, "blend", &record->blend_us, error);
}

int cs_record_set_points(cs_record *record, const double *points, size_t count, bool loop,
                         cs_error *error) {
    if (count == 1 || count > CS_RAIL_POINTS_MAX)
        return cs_fail(error, CS_E_INVALID, "a rail has 2 to %d points, not %zu",
                       CS_RAIL_POINTS_MAX, count);
    for (size_t i = 0; i < count * 3; i++) {
        if (!(fabs(points[i]) <= POINT_MAX))
            return cs_fail(error, CS_E_INVALID,
                           "rail point %zu has %.15g, which is not within %.0f m of the origin",
                           i / 3 + 1, points[i], POINT_MAX);
        record->points.at[i / 3][i % 3] = llround(points[i] * CS_STEPS_PER_METRE);
    }
    record->points.count = (uint32_t)count;
    record->points.loop = loop && count;
    return CS_OK;
}

static void put_points(cs_buffer *out, const cs_rail_points *points) {
    if (!points->count)
        return;
    size_t opened = cs_put_open(out, TAG_POINTS);
    for (size_t i = 0; i < points->count * 3; i++)
        cs_write_varint(out, cs_zigzag(points->at[i / 3][i % 3]));
    cs_put_close(out, opened);
    cs_put_number(out, TAG_LOOP, points->loop);
}

void cs_record_encode(const cs_record *record, cs_buffer *out) {
    cs_write_varint(out, record->kind);
    cs_put_number(out, TAG_REV, record->rev);
    cs_put_number(out, TAG_COMMIT, (uint64_t)record->commit_us);
    if (record->time_us > record->commit_us)
        cs_put_number(out, TAG_WAIT, (uint64_t)(record->time_us - record->commit_us));
    cs_put_number(out, TAG_FLAGS, record->flags);
    cs_put_text(out, TAG_NAME, record->name);
    cs_put_text(out, TAG_BY, record->by);
    cs_put_number(out, TAG_BLEND, (uint64_t)record->blend_us);
    cs_put_number(out, TAG_EASE, record->ease);
    cs_put_number(out, TAG_TURNS, cs_zigzag(record->turns));
    cs_put_number(out, TAG_ID, record->id);
    put_points(out, &record->points);
    for (unsigned id = 1; record->mask >> id; id++)
        if (record->mask & CS_BIT(id))
            cs_value_put(out, TAG_PARAMS + id, cs_param_by_id(id), &record->values[id]);
}

static bool get_points(cs_bytes bytes, cs_rail_points *points) {
    cs_reader reader = cs_reader_on(bytes);
    for (points->count = 0; cs_read_more(&reader); points->count++)
        for (size_t axis = 0; axis < 3; axis++) {
            int64_t steps = cs_unzigzag(cs_read_varint(&reader));
            if (points->count == CS_RAIL_POINTS_MAX ||
                fabs((double)steps) > POINT_MAX * CS_STEPS_PER_METRE)
                return false;
            points->at[points->count][axis] = steps;
        }
    return !reader.failed && points->count != 1;
}

static void get_param(const cs_field *field, cs_record *record) {
    const cs_param *param = cs_param_by_id(field->tag - TAG_PARAMS);
    cs_value value;
    if (param && cs_value_get(field, param, &value))
        cs_record_set(record, param->id, &value);
    else
        record->skipped = field->tag - TAG_PARAMS;
}

static void get_field(cs_reader *reader, const cs_field *field, cs_record *record) {
    switch (field->tag) {
    case TAG_REV:
        record->rev = (uint64_t)cs_field_number(reader, field, CS_REV_MAX);
        break;
    case TAG_COMMIT:
        record->commit_us = cs_field_number(reader, field, CS_TIME_MAX);
        break;
    case TAG_WAIT:
        record->time_us = cs_field_number(reader, field, CS_TIME_MAX);
        break;
    case TAG_FLAGS:
        record->flags = (uint32_t)field->number;
        break;
    case TAG_NAME:
        cs_field_name(reader, field, record->name);
        break;
    case TAG_BY:
        cs_field_name(reader, field, record->by);
        break;
    case TAG_BLEND:
        record->blend_us = cs_field_number(reader, field, CS_BLEND_MAX);
        break;
    case TAG_EASE:
        record->ease = field->number < CS_EASE_COUNT ? (cs_ease)field->number : CS_EASE_SMOOTH;
        break;
    case TAG_TURNS:
        record->turns =
            (int32_t)cs_unzigzag((uint64_t)cs_field_number(reader, field, 2 * CS_TURNS_MAX));
        break;
    case TAG_ID:
        record->id = field->number;
        break;
    case TAG_POINTS:
        reader->failed |= !get_points(field->bytes, &record->points);
        break;
    case TAG_LOOP:
        record->points.loop = field->number != 0;
        break;
    default:
        if (field->tag > TAG_PARAMS)
            get_param(field, record);
    }
}

static bool needs_name(uint32_t kind) {
    return kind == CS_SET || kind == CS_TAKE || kind == CS_REMOVE || kind == CS_MARK ||
           kind == CS_POINTS || kind == CS_RELEASE || kind == CS_BREAK;
}

int cs_record_decode(cs_bytes bytes, cs_record *record, cs_error *error) {
    cs_reader reader = cs_reader_on(bytes);
    uint64_t kind = cs_read_varint(&reader);
    cs_record_init(record, CS_SET);
    record->kind = (uint32_t)kind;
    for (cs_field field; cs_read_field(&reader, &field);)
        get_field(&reader, &field, record);
    record->time_us += record->commit_us;
    if (reader.failed || kind > UINT32_MAX || bytes.size > CS_RECORD_MAX ||
        record->time_us > CS_TIME_MAX || (needs_name(record->kind) && !record->name[0]))
        return cs_fail(error, CS_E_DAMAGED, "a record is malformed");
    return CS_OK;
}

bool cs_record_peek(cs_bytes bytes, uint64_t *rev, int64_t *commit_us) {
    cs_reader reader = cs_reader_on(bytes);
    cs_field field;
    cs_read_varint(&reader);
    if (!cs_read_field(&reader, &field) || field.tag != TAG_REV)
        return false;
    *rev = (uint64_t)cs_field_number(&reader, &field, CS_REV_MAX);
    bool stamped = cs_read_field(&reader, &field) && field.tag == TAG_COMMIT;
    *commit_us = stamped ? cs_field_number(&reader, &field, CS_TIME_MAX) : 0;
    return !reader.failed;
}
