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
    TAG_KEYS,
    TAG_DEADLINE,
    TAG_GAME_TIME,
    TAG_PLAYERS,
    TAG_PARAMS = 16 /* plus the parameter's id, which is from 1 */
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
    record->points.keyed = 0;
    return CS_OK;
}

int cs_record_set_players(cs_record *record, const uint64_t *ids, size_t count, cs_error *error) {
    if (count > CS_GROUP_MAX)
        return cs_fail(error, CS_E_INVALID, "a mark names at most %d players, not %zu",
                       CS_GROUP_MAX, count);
    for (record->players.count = 0; record->players.count < count; record->players.count++)
        record->players.id[record->players.count] = ids[record->players.count];
    return CS_OK;
}

static int set_game_time(cs_record *record, double seconds, double rate, const char *rate_name,
                         cs_error *error) {
    if (!(fabs(seconds) * CS_SECOND <= (double)CS_TIME_MAX))
        return cs_fail(error, CS_E_INVALID,
                       "a game time must be within %" PRId64 " seconds of 0, not %.15g",
                       CS_TIME_MAX / CS_SECOND, seconds);
    if (!(rate >= 0 && rate * CS_RATE_ONE <= (double)CS_RATE_MAX))
        return cs_fail(error, CS_E_INVALID, "%s must be from 0 to %" PRId64 ", not %.15g",
                       rate_name, CS_RATE_MAX / CS_RATE_ONE, rate);
    record->game_us = llround(seconds * CS_SECOND);
    record->rate = llround(rate * CS_RATE_ONE);
    return CS_OK;
}

int cs_record_set_clock(cs_record *record, double game_time, double rate, cs_error *error) {
    return set_game_time(record, game_time, rate, "the clock's rate", error);
}

int cs_record_set_rewind(cs_record *record, double from, double seconds, double speed,
                         cs_error *error) {
    if (set_game_time(record, from, speed, "a rewind's speed", error))
        return CS_E_INVALID;
    return cs_time_from_seconds(seconds, CS_BLEND_MAX, "a rewind's length", &record->length_us,
                                error);
}

/* The daemon makes a file's name from it, so nothing else may pass. */
static bool names_a_level(const char *hash) {
    return !*hash || (strspn(hash, "0123456789abcdef") == CS_LEVEL_HASH_DIGITS &&
                      !hash[CS_LEVEL_HASH_DIGITS]);
}

int cs_record_set_level(cs_record *record, const char *hash, cs_error *error) {
    if (!names_a_level(hash))
        return cs_fail(error, CS_E_INVALID,
                       "a level is named by its hash, %d digits from 0-9 and a-f, not \"%.64s\"; "
                       "`camsync level FILE` stores one",
                       CS_LEVEL_HASH_DIGITS, hash);
    cs_name_copy(record->name, hash);
    return CS_OK;
}

bool cs_record_is_stored(const cs_record *request) {
    const cs_kind_info *kind = cs_kind_by_id(request->kind);
    bool only_holds = request->kind == CS_SET && request->flags & CS_HOLDING && !request->mask &&
                      !request->skipped;
    return !only_holds && (!kind || kind->stored);
}

static void put_game_time(cs_buffer *out, const cs_record *record) {
    if (!cs_kind_has(record->kind, CS_HAS_GAME_TIME))
        return;
    size_t opened = cs_put_open(out, TAG_GAME_TIME);
    cs_write_varint(out, cs_zigzag(record->game_us));
    cs_write_varint(out, (uint64_t)record->rate);
    cs_write_varint(out,
                    (uint64_t)(record->kind == CS_CLOCK ? record->late_us : record->length_us));
    cs_put_close(out, opened);
}

static void put_players(cs_buffer *out, const cs_ids *players) {
    if (!players->count)
        return;
    size_t opened = cs_put_open(out, TAG_PLAYERS);
    for (size_t i = 0; i < players->count; i++)
        cs_write_varint(out, players->id[i]);
    cs_put_close(out, opened);
}

static void put_points(cs_buffer *out, const cs_rail_points *points) {
    if (!points->count)
        return;
    size_t opened = cs_put_open(out, TAG_POINTS);
    for (size_t i = 0; i < points->count * 3; i++)
        cs_write_varint(out, cs_zigzag(points->at[i / 3][i % 3]));
    cs_put_close(out, opened);
    cs_put_number(out, TAG_LOOP, points->loop);
    cs_rail_keys_put(out, TAG_KEYS, points);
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
    cs_put_number(out, TAG_DEADLINE, (uint64_t)record->deadline_us);
    put_game_time(out, record);
    put_players(out, &record->players);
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

static bool get_game_time(cs_bytes bytes, cs_record *record) {
    cs_reader reader = cs_reader_on(bytes);
    int64_t game_us = cs_unzigzag(cs_read_varint(&reader));
    uint64_t rate = cs_read_varint(&reader), span_us = cs_read_varint(&reader);
    if (reader.failed || game_us < -CS_TIME_MAX || game_us > CS_TIME_MAX || rate > CS_RATE_MAX ||
        span_us > (record->kind == CS_CLOCK ? CS_TIME_MAX : CS_BLEND_MAX))
        return false;
    record->game_us = game_us;
    record->rate = (int64_t)rate;
    *(record->kind == CS_CLOCK ? &record->late_us : &record->length_us) = (int64_t)span_us;
    return true;
}

static bool get_players(cs_bytes bytes, cs_ids *players) {
    cs_reader reader = cs_reader_on(bytes);
    for (players->count = 0; cs_read_more(&reader) && players->count < CS_GROUP_MAX;)
        players->id[players->count++] = cs_read_varint(&reader);
    return !reader.failed && !cs_read_more(&reader);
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
    case TAG_DEADLINE:
        record->deadline_us = cs_field_number(reader, field, CS_TIME_MAX);
        break;
    case TAG_GAME_TIME:
        reader->failed |=
            cs_kind_has(record->kind, CS_HAS_GAME_TIME) && !get_game_time(field->bytes, record);
        break;
    case TAG_PLAYERS:
        reader->failed |= cs_kind_has(record->kind, CS_HAS_PLAYERS) &&
                          !get_players(field->bytes, &record->players);
        break;
    default:
        if (field->tag > TAG_PARAMS)
            get_param(field, record);
    }
}

static bool name_suits_kind(const cs_record *record) {
    const cs_kind_info *kind = cs_kind_by_id(record->kind);
    if (record->kind == CS_LEVEL)
        return names_a_level(record->name);
    return record->name[0] || !kind || !kind->subject;
}

int cs_record_decode(cs_bytes bytes, cs_record *record, cs_error *error) {
    cs_reader reader = cs_reader_on(bytes);
    uint64_t kind = cs_read_varint(&reader);
    cs_record_init(record, CS_SET);
    record->kind = (uint32_t)kind;
    cs_bytes keys = {0};
    for (cs_field field; cs_read_field(&reader, &field);)
        if (field.tag == TAG_KEYS)
            keys = field.bytes;
        else
            get_field(&reader, &field, record);
    if (keys.size && !reader.failed && cs_kind_has(kind, CS_HAS_POINTS))
        reader.failed = !cs_rail_keys_get(keys, &record->points);
    record->time_us += record->commit_us;
    if (reader.failed || kind > UINT32_MAX || bytes.size > CS_RECORD_MAX ||
        record->time_us > CS_TIME_MAX || !name_suits_kind(record))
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
