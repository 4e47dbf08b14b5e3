#include "proto/params.h"

#include <string.h>

#define CHOICE_NAME(NAME, name) #name,
const char *const cs_bone_names[] = {CS_BONES(CHOICE_NAME) NULL};
const char *const cs_mode_names[] = {CS_MODES(CHOICE_NAME) NULL};
const char *const cs_fit_names[] = {CS_FITS(CHOICE_NAME) NULL};
const char *const cs_style_names[] = {CS_STYLES(CHOICE_NAME) NULL};
const char *const cs_ease_names[] = {CS_EASES(CHOICE_NAME) NULL};
const char *const cs_role_names[] = {CS_ROLES(CHOICE_NAME) NULL};

#define UNIT_NONE .unit = "", .steps = 1
#define UNIT_DEGREES .unit = "deg", .steps = 1e3
#define UNIT_DEGREES_PER_SECOND .unit = "deg/s", .steps = 1e3
#define UNIT_METRES .unit = "m", .steps = 1e4
#define UNIT_METRES_PER_SECOND .unit = "m/s", .steps = 1e4
#define UNIT_SECONDS .unit = "s", .steps = 1e6
#define UNIT_HERTZ .unit = "Hz", .steps = 1e6
#define UNIT_RATIO .unit = "", .steps = 1e3
#define UNIT_SHARE .unit = "", .steps = 1e6

#define CS_TYPE_BONE CS_TYPE_CHOICE, .choices = cs_bone_names
#define CS_TYPE_MODE CS_TYPE_CHOICE, .choices = cs_mode_names
#define CS_TYPE_FIT CS_TYPE_CHOICE, .choices = cs_fit_names
#define CS_TYPE_STYLE CS_TYPE_CHOICE, .choices = cs_style_names

#define ROW(is_eased, holder, number, NAME, field, kind, in, low, high, start, from, to, set,      \
            text)                                                                                  \
    [number] = {.id = CS_##NAME,                                                                   \
                .type = CS_TYPE_##kind,                                                            \
                .eased = (is_eased),                                                               \
                .offset = offsetof(holder, field),                                                 \
                .name = #field,                                                                    \
                UNIT_##in,                                                                         \
                .group = (set),                                                                    \
                .help = (text),                                                                    \
                .min = (low),                                                                      \
                .max = (high),                                                                     \
                .initial = (start),                                                                \
                .fader_min = (from),                                                               \
                .fader_max = (to)},

static const cs_param table[CS_PARAM_END] = {
#define CS_EASED(...) ROW(true, cs_numbers, __VA_ARGS__)
#define CS_RIG(...) ROW(false, cs_rig, __VA_ARGS__)
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
};

const cs_param *cs_param_by_id(uint64_t id) {
    return id > 0 && id < CS_PARAM_END ? &table[id] : NULL;
}

#define SLOTS_NUMBER(id) (id),
#define SLOTS_ANGLE SLOTS_NUMBER
#define SLOTS_TURN SLOTS_NUMBER
#define SLOTS_VECTOR(id) (id), (id), (id),

const cs_param *cs_param_of_slot(size_t slot) {
    static const uint8_t ids[CS_SLOT_COUNT] = {
#define CS_EASED(id, NAME, name, type, ...) SLOTS_##type(id)
#define CS_RIG(...)
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
    };
    return &table[ids[slot]];
}

const cs_param *cs_param_by_name(const char *name, cs_error *error) {
    const char *names[CS_PARAM_END] = {0};
    for (int id = 1; id < CS_PARAM_END; id++) {
        if (strcmp(name, table[id].name) == 0)
            return &table[id];
        names[id - 1] = table[id].name;
    }
    int index = cs_word_find(name, names, "", NULL);
    if (index >= 0)
        return &table[index + 1];
    const char *nearest = cs_word_nearest(name, names);
    if (nearest)
        cs_error_set(error, CS_E_INVALID, "unknown parameter \"%.64s\"; did you mean \"%s\"?", name,
                     nearest);
    else
        cs_error_set(error, CS_E_INVALID, "unknown parameter \"%.64s\"", name);
    return NULL;
}
