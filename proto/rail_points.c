#include "proto/rail_points.h"

#include "proto/angle.h"

#include <string.h>

enum { ALL_KEYS = 2 * CS_KEY_STRAIGHT - 1 };

static int check_range(uint32_t index, const char *what, double value, double low, double high,
                       cs_error *error) {
    if (value >= low && value <= high)
        return CS_OK;
    return cs_fail(error, CS_E_INVALID, "rail point %u: %s %.15g is out of range: %.0f to %.0f",
                   (unsigned)index + 1, what, value, low, high);
}

static int32_t angle_mdeg(double degrees) {
    return (int32_t)cs_wrap_mdeg(llround(degrees * 1000));
}

static int round_key(uint32_t index, const cs_key_values *given, cs_rail_key *key,
                     cs_error *error) {
    if (given->has & ~(uint32_t)ALL_KEYS)
        return cs_fail(error, CS_E_INVALID, "rail point %u has flags that are not known: %u",
                       (unsigned)index + 1, (unsigned)given->has);
    double time = given->has & CS_KEY_TIME ? given->time : 0;
    double heading = given->has & CS_KEY_AIM ? given->heading : 0;
    double tilt = given->has & CS_KEY_AIM ? given->tilt : 0;
    double roll = given->has & CS_KEY_ROLL ? given->roll : 0;
    double fov = given->has & CS_KEY_FOV ? given->fov : 0;
    if (check_range(index, "time", time, 0, 1e6, error) ||
        check_range(index, "heading", heading, -1e6, 1e6, error) ||
        check_range(index, "tilt", tilt, -90, 90, error) ||
        check_range(index, "roll", roll, -1e6, 1e6, error) ||
        (given->has & CS_KEY_FOV && check_range(index, "fov", fov, 1, 179, error)))
        return CS_E_INVALID;
    *key = (cs_rail_key){llround(time * 1e6), angle_mdeg(heading), angle_mdeg(tilt),
                         angle_mdeg(roll),    angle_mdeg(fov),     given->has};
    return CS_OK;
}

static int check_times(const cs_rail_points *points, cs_error *error) {
    const cs_rail_key *keys = points->keys;
    for (uint32_t i = 0; i < points->count; i++) {
        if (!(keys[i].has & CS_KEY_TIME))
            return cs_fail(error, CS_E_INVALID,
                           "rail point %u has no time; give one to every point, or to none",
                           (unsigned)i + 1);
        if (i > 0 && keys[i].time_us <= keys[i - 1].time_us)
            return cs_fail(error, CS_E_INVALID,
                           "rail point %u: its time must be later than that of point %u",
                           (unsigned)i + 1, (unsigned)i);
    }
    bool returns = memcmp(points->at[0], points->at[points->count - 1], sizeof points->at[0]) == 0;
    if (points->loop && (keys[0].time_us != 0 || !returns))
        return cs_fail(error, CS_E_INVALID,
                       "a loop with times must start at time 0, and end with its first point "
                       "again, to say when it gets back there");
    return CS_OK;
}

int cs_rail_keys_set(cs_rail_points *points, const cs_key_values *keys, cs_error *error) {
    uint32_t keyed = points->keyed = 0;
    for (uint32_t i = 0; i < points->count; i++)
        keyed |= keys[i].has;
    if (!keyed)
        return CS_OK;
    if (points->count > CS_RAIL_KEYS_MAX)
        return cs_fail(error, CS_E_INVALID, "a rail with keys has 2 to %d points, not %u",
                       CS_RAIL_KEYS_MAX, (unsigned)points->count);
    for (uint32_t i = 0; i < points->count; i++)
        if (round_key(i, &keys[i], &points->keys[i], error))
            return CS_E_INVALID;
    if (keyed & CS_KEY_TIME && check_times(points, error))
        return CS_E_INVALID;
    points->keyed = keyed;
    return CS_OK;
}

cs_key_values cs_rail_key_values(const cs_rail_points *points, uint32_t index) {
    if (!points->keyed)
        return (cs_key_values){0};
    const cs_rail_key *key = &points->keys[index];
    return (cs_key_values){key->has,
                           (double)key->time_us / 1e6,
                           key->heading_mdeg / 1e3,
                           key->tilt_mdeg / 1e3,
                           key->roll_mdeg / 1e3,
                           key->fov_mdeg / 1e3};
}

/* For each point: `has`, then the zigzag varints that it names, in the order of its bits. */
void cs_rail_keys_put(cs_buffer *out, unsigned tag, const cs_rail_points *points) {
    if (!points->keyed || !points->count)
        return;
    size_t opened = cs_put_open(out, tag);
    for (const cs_rail_key *key = points->keys; key < points->keys + points->count; key++) {
        cs_write_varint(out, key->has);
        if (key->has & CS_KEY_TIME)
            cs_write_varint(out, cs_zigzag(key->time_us));
        if (key->has & CS_KEY_AIM) {
            cs_write_varint(out, cs_zigzag(key->heading_mdeg));
            cs_write_varint(out, cs_zigzag(key->tilt_mdeg));
        }
        if (key->has & CS_KEY_ROLL)
            cs_write_varint(out, cs_zigzag(key->roll_mdeg));
        if (key->has & CS_KEY_FOV)
            cs_write_varint(out, cs_zigzag(key->fov_mdeg));
    }
    cs_put_close(out, opened);
}

static double read_if(cs_reader *reader, uint32_t present, double steps_per_unit) {
    return present ? (double)cs_unzigzag(cs_read_varint(reader)) / steps_per_unit : 0;
}

bool cs_rail_keys_get(cs_bytes bytes, cs_rail_points *points) {
    points->keyed = 0;
    if (bytes.size == 0 || points->count > CS_RAIL_KEYS_MAX)
        return bytes.size == 0;
    cs_reader reader = cs_reader_on(bytes);
    cs_key_values keys[CS_RAIL_KEYS_MAX];
    for (cs_key_values *key = keys; key < keys + points->count; key++) {
        key->has = (uint32_t)cs_read_varint(&reader);
        key->time = read_if(&reader, key->has & CS_KEY_TIME, 1e6);
        key->heading = read_if(&reader, key->has & CS_KEY_AIM, 1e3);
        key->tilt = read_if(&reader, key->has & CS_KEY_AIM, 1e3);
        key->roll = read_if(&reader, key->has & CS_KEY_ROLL, 1e3);
        key->fov = read_if(&reader, key->has & CS_KEY_FOV, 1e3);
    }
    return !reader.failed && !cs_read_more(&reader) && cs_rail_keys_set(points, keys, NULL) == 0;
}
