/* A rail as it is stored: its points, and the keys that they may carry.
 *
 * A key gives its point a time, an aim, a roll or a FOV, or makes the stretch to the next point
 * straight. Either every point has a time or none has; the rest may be given at any points. The
 * keys are encoded apart from the points, so a reader that does not know them still gets the path.
 */
#ifndef CS_RAIL_POINTS_H
#define CS_RAIL_POINTS_H

#include "proto/bytes.h"

enum {
    CS_RAIL_POINTS_MAX = 256,
    CS_RAIL_KEYS_MAX = 120, /* points of a rail that has keys: the most that fit in a record */
    CS_STEPS_PER_METRE = 10000
};

enum { CS_KEY_TIME = 1, CS_KEY_AIM = 2, CS_KEY_ROLL = 4, CS_KEY_FOV = 8, CS_KEY_STRAIGHT = 16 };

typedef struct cs_rail_key {
    int64_t time_us;
    int32_t heading_mdeg, tilt_mdeg, roll_mdeg, fov_mdeg;
    uint32_t has; /* CS_KEY_; what it does not name is 0 */
} cs_rail_key;

typedef struct cs_rail_points {
    uint32_t count; /* 2 to CS_RAIL_POINTS_MAX; in a record, 0 removes the rail */
    bool loop;
    uint32_t keyed;                     /* every CS_KEY_ that some key has; if 0, `keys` is unset */
    int64_t at[CS_RAIL_POINTS_MAX][3];  /* steps of 0.1 mm */
    cs_rail_key keys[CS_RAIL_KEYS_MAX]; /* one for each point */
} cs_rail_points;

/* A key in seconds and degrees. Heading and tilt are those of a pose, in camsync's own axes. */
typedef struct cs_key_values {
    uint32_t has;
    double time, heading, tilt, roll, fov;
} cs_key_values;

/* Checks and rounds one key for each of the points, which are already set, as `loop` is. */
int cs_rail_keys_set(cs_rail_points *points, const cs_key_values *keys, cs_error *error);
/* The key of any point; `has` is 0 on a rail with no keys. */
cs_key_values cs_rail_key_values(const cs_rail_points *points, uint32_t index);

/* Writes nothing for a rail with no keys. */
void cs_rail_keys_put(cs_buffer *out, unsigned tag, const cs_rail_points *points);
/* Reads that field, once the points and `loop` are set. False if it is damaged. */
bool cs_rail_keys_get(cs_bytes bytes, cs_rail_points *points);

#endif
