/* The parameter table, and values as they enter, travel and are stored. */
#ifndef CS_PARAMS_H
#define CS_PARAMS_H

#include "proto/angle.h"
#include "proto/bytes.h"
#include "proto/choices.h"

enum { CS_GROUP_MAX = 32 };

typedef enum {
    CS_TYPE_NUMBER,
    CS_TYPE_ANGLE, /* blends by the shortest arc */
    CS_TYPE_TURN,  /* an angle that takes any value, and wraps it into (-180, 180] */
    CS_TYPE_VECTOR,
    CS_TYPE_INTEGER,
    CS_TYPE_FLAG,
    CS_TYPE_CHOICE,
    CS_TYPE_PLAYER,
    CS_TYPE_GROUP,
    CS_TYPE_NAME,
    CS_TYPE_LIST /* up to CS_GROUP_MAX numbers, one for each member of the group */
} cs_type;

/* Rows are not in order of id, but ids leave no gap, so counting the rows gives the last id. */
enum {
#define CS_EASED(id, NAME, ...) CS_ROW_OF_##NAME,
#define CS_RIG CS_EASED
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
    CS_PARAM_COUNT
};

typedef enum {
    CS_PARAM_NONE,
#define CS_EASED(id, NAME, ...) CS_##NAME = (id),
#define CS_RIG CS_EASED
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
    CS_PARAM_END = CS_PARAM_COUNT + 1 /* ids run from 1 to CS_PARAM_END - 1 */
} cs_param_id;

/* Release 1 has the parameters below this id. */
enum { CS_FIRST_LATER_PARAM = CS_AVOID_STYLE };

#define CS_BIT(id) ((uint64_t)1 << (id))
_Static_assert(CS_PARAM_END <= 64, "sets of parameters are 64-bit masks");

typedef struct cs_ids {
    uint64_t count, id[CS_GROUP_MAX];
} cs_ids;

typedef struct cs_maybe_id {
    uint64_t count, id[1];
} cs_maybe_id;

typedef struct cs_list {
    uint64_t count;
    double at[CS_GROUP_MAX];
} cs_list;

#define CS_FIELD_NUMBER(name) double name;
#define CS_FIELD_ANGLE CS_FIELD_NUMBER
#define CS_FIELD_TURN CS_FIELD_NUMBER
#define CS_FIELD_VECTOR(name) double name[3];
#define CS_FIELD_INTEGER(name) int64_t name;
#define CS_FIELD_FLAG CS_FIELD_INTEGER
#define CS_FIELD_BONE CS_FIELD_INTEGER
#define CS_FIELD_MODE CS_FIELD_INTEGER
#define CS_FIELD_FIT CS_FIELD_INTEGER
#define CS_FIELD_STYLE CS_FIELD_INTEGER
#define CS_FIELD_LIST(name) cs_list name;
#define CS_FIELD_PLAYER(name) cs_maybe_id name;
#define CS_FIELD_GROUP(name) cs_ids name;
#define CS_FIELD_NAME(name) char name[CS_NAME_SIZE];

/* The eased parameters, by name, in their own units. */
typedef struct cs_numbers {
#define CS_EASED(id, NAME, name, type, ...) CS_FIELD_##type(name)
#define CS_RIG(...)
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
} cs_numbers;

/* Each double of cs_numbers is a slot, with a curve of its own. */
enum { CS_SLOT_COUNT = sizeof(cs_numbers) / sizeof(double) };
#define CS_SLOT(name) (offsetof(cs_numbers, name) / sizeof(double))

/* The other parameters, by name. Unused bytes are zero. */
typedef struct cs_rig {
#define CS_EASED(...)
#define CS_RIG(id, NAME, name, type, ...) CS_FIELD_##type(name)
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
} cs_rig;

typedef struct cs_param {
    cs_param_id id;
    cs_type type;
    bool eased;
    size_t offset; /* in cs_numbers if eased, else in cs_rig */
    const char *name, *unit, *group, *help;
    const char *const *choices;
    double steps; /* integer steps in one unit */
    double min, max, initial, fader_min, fader_max;
} cs_param;

/* A checked value of any parameter. Numbers are in steps; "none" has count 0. */
typedef struct cs_value {
    uint32_t count; /* numbers, ids, or bytes of the name */
    union {
        int64_t steps[CS_GROUP_MAX];
        uint64_t ids[CS_GROUP_MAX];
        char name[CS_NAME_SIZE];
    };
} cs_value;

static inline bool cs_param_holds_ids(const cs_param *param) {
    return param->type == CS_TYPE_PLAYER || param->type == CS_TYPE_GROUP;
}

/* Whether its value may be "none", which is then its default. */
static inline bool cs_param_may_be_empty(const cs_param *param) {
    return cs_param_holds_ids(param) || param->type == CS_TYPE_NAME || param->type == CS_TYPE_LIST;
}

static inline bool cs_param_is_angle(const cs_param *param) {
    return param->type == CS_TYPE_TURN || param->type == CS_TYPE_ANGLE;
}

/* NULL for an id that this build does not know. */
const cs_param *cs_param_by_id(uint64_t id);
const cs_param *cs_param_of_slot(size_t slot);
/* Ignores case. The error suggests the nearest name. */
const cs_param *cs_param_by_name(const char *name, cs_error *error);
bool cs_param_allows(const cs_param *param, double steps);

/* Where values enter: each checks type and range, and rounds. A choice or flag is its index. */
int cs_value_from_numbers(const cs_param *param, const double *numbers, size_t count,
                          cs_value *value, cs_error *error);
int cs_value_from_ids(const cs_param *param, const uint64_t *ids, size_t count, cs_value *value,
                      cs_error *error);
/* As on a command line: "90", "Chest", "none", "0,1,0", "true". */
int cs_value_from_text(const cs_param *param, const char *text, cs_value *value, cs_error *error);
/* The same with a position in an engine's axes, which is converted before its range is checked. */
int cs_value_from_text_in(int32_t axes, const cs_param *param, const char *text, cs_value *value,
                          cs_error *error);

void cs_value_initial(const cs_param *param, cs_value *value);
bool cs_value_is_initial(const cs_param *param, const cs_value *value);
bool cs_value_equal(const cs_param *param, const cs_value *a, const cs_value *b);

void cs_value_put(cs_buffer *out, unsigned tag, const cs_param *param, const cs_value *value);
/* False if the field holds nothing that this build allows for the parameter. */
bool cs_value_get(const cs_field *field, const cs_param *param, cs_value *value);

void cs_rig_get(const cs_rig *rig, const cs_param *param, cs_value *value);
void cs_rig_set(cs_rig *rig, const cs_param *param, const cs_value *value);
bool cs_rig_equal(const cs_rig *a, const cs_rig *b);

#endif
