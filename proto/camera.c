/* What is stored here is rounded from + - * / on doubles, so it is the same on every machine. */
#include "proto/camera.h"

#include <math.h>
#include <string.h>

static double progress(const cs_blend *blend, double time_us) {
    double elapsed = time_us - (double)blend->start_us;
    if (!blend->length_us || elapsed >= (double)blend->length_us)
        return 1;
    return elapsed > 0 ? elapsed / (double)blend->length_us : 0;
}

double cs_blend_weight(const cs_blend *blend, double time_us) {
    double x = progress(blend, time_us);
    switch (blend->ease) {
    case CS_EASE_LINEAR:
        return x;
    case CS_EASE_IN:
        return x * x;
    case CS_EASE_OUT:
        return x * (2 - x);
    default:
        return x * x * (3 - 2 * x);
    }
}

/* The integral of (1 - weight) from the blend's start, in microseconds. */
static double blend_shortfall_us(const cs_blend *blend, double time_us) {
    double x = progress(blend, time_us), cube = x * x * x;
    double area = blend->ease == CS_EASE_LINEAR ? x * x / 2
                  : blend->ease == CS_EASE_IN   ? cube / 3
                  : blend->ease == CS_EASE_OUT  ? x * x - cube / 3
                                                : cube - cube * x / 2;
    return (x - area) * (double)blend->length_us;
}

static double curve_at(const cs_curve *curve, double time_us) {
    double weight = cs_blend_weight(&curve->blend, time_us);
    return (double)curve->to + (double)(curve->from - curve->to) * (1 - weight);
}

bool cs_slot_zero_is_off(size_t slot) {
    return slot == CS_SLOT(max_lag) || slot == CS_SLOT(keep_in) || slot == CS_SLOT(max_turn) ||
           slot == CS_SLOT(recenter) || slot == CS_SLOT(focus) || slot == CS_SLOT(aperture);
}

/* A blend from or to "off" eases the value's reciprocal. Passing through small values instead
 * would, with `max_lag`, snatch the pivot onto the bone. */
static double slot_at(const cs_camera *camera, size_t slot, double time_us) {
    const cs_curve *curve = &camera->curves[slot];
    double steps = curve_at(curve, time_us);
    if (!cs_slot_zero_is_off(slot) || steps == 0 || (curve->from && curve->to))
        return steps;
    const cs_param *param = cs_param_of_slot(slot);
    double limit = (double)(curve->from + curve->to);
    return fmin(limit * limit / steps, param->max * param->steps);
}

static double phase_at(const cs_phase *phase, const cs_curve *rate, double time_us) {
    double stamp_us = (double)phase->stamp_us;
    if (time_us <= stamp_us)
        return (double)phase->steps;
    double shortfall_us =
        blend_shortfall_us(&rate->blend, time_us) - blend_shortfall_us(&rate->blend, stamp_us);
    double gained =
        (double)rate->to * (time_us - stamp_us) + (double)(rate->from - rate->to) * shortfall_us;
    return (double)phase->steps + gained / CS_SECOND;
}

static size_t first_slot(const cs_param *param) {
    return param->offset / sizeof(double);
}

static uint32_t slot_count(const cs_param *param) {
    return param->type == CS_TYPE_VECTOR ? 3 : 1;
}

void cs_camera_init(cs_camera *camera, const char *name) {
    memset(camera, 0, sizeof *camera);
    cs_name_copy(camera->name, name);
    camera->layer_count = 1;
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        cs_value value;
        cs_value_initial(param, &value);
        if (!param->eased)
            cs_rig_set(&camera->layers[0].rig, param, &value);
        for (size_t i = 0; param->eased && i < value.count; i++)
            camera->curves[first_slot(param) + i] =
                (cs_curve){.from = value.steps[i], .to = value.steps[i]};
    }
}

static cs_blend blend_of(const cs_record *record) {
    return (cs_blend){record->time_us, record->blend_us, record->ease};
}

static void start_curve(cs_curve *curve, int64_t from, int64_t to, const cs_record *record) {
    *curve = record->blend_us && from != to ? (cs_curve){from, to, blend_of(record)}
                                            : (cs_curve){.from = to, .to = to};
}

static void stamp_spin(cs_camera *camera, int64_t time_us) {
    double total = phase_at(&camera->spin, &camera->curves[CS_SLOT(spin)], (double)time_us);
    camera->spin = (cs_phase){cs_wrap_mdeg(llround(total)), time_us};
}

/* Travel past the end of an open rail is forgotten, so that reversing starts back at once. */
static int64_t travel_at(const cs_camera *camera, int64_t time_us, const cs_rail *rail) {
    double total = phase_at(&camera->travel, &camera->curves[CS_SLOT(rail_speed)], (double)time_us);
    if (rail && total != 0) {
        double base = curve_at(&camera->curves[CS_SLOT(rail_at)], (double)time_us);
        total =
            cs_rail_place(rail, (base + total) / CS_STEPS_PER_METRE) * CS_STEPS_PER_METRE - base;
    }
    return llround(total);
}

/* `value` is NULL for `turns` with no yaw, which goes round to where it started. */
static void ease_param(cs_camera *camera, const cs_param *param, const cs_value *value,
                       const cs_record *record) {
    cs_phase *phase = param->id == CS_YAW       ? &camera->spin
                      : param->id == CS_RAIL_AT ? &camera->travel
                                                : NULL;
    for (size_t i = 0; i < slot_count(param); i++) {
        cs_curve *curve = &camera->curves[first_slot(param) + i];
        int64_t from = llround(slot_at(camera, first_slot(param) + i, (double)record->time_us));
        if (phase) {
            from += phase->steps;
            phase->steps = 0;
        }
        int64_t to = value ? value->steps[i] : cs_wrap_mdeg(from);
        if (cs_param_is_angle(param))
            from = to - cs_wrap_mdeg(to - from);
        if (param->id == CS_YAW)
            from -= (int64_t)record->turns * 360000;
        start_curve(curve, from, to, record);
    }
}

/* Returns whether the rig changed. */
static bool set_rig(cs_rig *rig, const cs_record *record) {
    cs_rig before = *rig;
    for (unsigned id = 1; record->mask >> id; id++)
        if (record->mask & CS_BIT(id) && !cs_param_by_id(id)->eased)
            cs_rig_set(rig, cs_param_by_id(id), &record->values[id]);
    return !cs_rig_equal(&before, rig);
}

static void drop_layers(cs_camera *camera, uint32_t first, uint32_t count) {
    camera->layer_count -= count;
    memmove(&camera->layers[first], &camera->layers[first + count],
            (camera->layer_count - first) * sizeof(cs_layer));
}

/* A cut reaches into both sides of a running blend, which goes on for what still differs. */
static void cut_rig(cs_camera *camera, const cs_record *record) {
    bool changed = false;
    for (uint32_t i = 0; i < camera->layer_count; i++)
        changed |= set_rig(&camera->layers[i].rig, record);
    while (camera->layer_count > 1 && cs_rig_equal(&camera->layers[0].rig, &camera->layers[1].rig))
        drop_layers(camera, 0, 1);
    if (changed && camera->layer_count == 1)
        camera->layers[0].blend = (cs_blend){.start_us = record->time_us};
}

static void blend_rig(cs_camera *camera, const cs_record *record) {
    cs_layer layer = {*cs_camera_rig(camera), blend_of(record)};
    if (!set_rig(&layer.rig, record))
        return;
    if (camera->layer_count == CS_LAYERS_MAX)
        drop_layers(camera, 0, 1);
    camera->layers[camera->layer_count++] = layer;
}

/* The oldest layer that still shows. */
static uint32_t first_shown(const cs_camera *camera, double time_us) {
    uint32_t first = camera->layer_count - 1;
    while (first > 0 && progress(&camera->layers[first].blend, time_us) < 1)
        first--;
    return first;
}

void cs_camera_apply(cs_camera *camera, const cs_record *record, const cs_rail *rail) {
    if (record->turns || record->mask & (CS_BIT(CS_YAW) | CS_BIT(CS_SPIN)))
        stamp_spin(camera, record->time_us);
    if (record->mask & (CS_BIT(CS_RAIL_AT) | CS_BIT(CS_RAIL_SPEED)))
        camera->travel = (cs_phase){travel_at(camera, record->time_us, rail), record->time_us};
    if (record->turns && !(record->mask & CS_BIT(CS_YAW)))
        ease_param(camera, cs_param_by_id(CS_YAW), NULL, record);
    bool rigged = false;
    for (unsigned id = 1; record->mask >> id; id++) {
        if (!(record->mask & CS_BIT(id)))
            continue;
        if (cs_param_by_id(id)->eased)
            ease_param(camera, cs_param_by_id(id), &record->values[id], record);
        else
            rigged = true;
    }
    if (!rigged)
        return;
    drop_layers(camera, 0, first_shown(camera, (double)record->time_us));
    (record->blend_us ? blend_rig : cut_rig)(camera, record);
}

void cs_camera_leave_rail(cs_camera *camera, const cs_rail *rail, int64_t time_us) {
    if (strcmp(cs_camera_rig(camera)->rail, rail->name) != 0)
        return;
    /* The stamp stays, since only a set can move it when the room is printed as cues. */
    camera->travel.steps += travel_at(camera, time_us, rail) - travel_at(camera, time_us, NULL);
}

void cs_camera_goal(const cs_camera *camera, const cs_param *param, cs_value *value) {
    if (!param->eased) {
        cs_rig_get(cs_camera_rig(camera), param, value);
        return;
    }
    for (value->count = 0; value->count < slot_count(param); value->count++)
        value->steps[value->count] = camera->curves[first_slot(param) + value->count].to;
}

void cs_camera_omit_defaults(const cs_camera *camera, cs_record *set) {
    for (int id = CS_FIRST_LATER_PARAM; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        cs_value present;
        if (!(set->mask & CS_BIT(id)) || !cs_value_is_initial(param, &set->values[id]))
            continue;
        if (camera)
            cs_camera_goal(camera, param, &present);
        if (!camera || cs_value_is_initial(param, &present))
            set->mask &= ~CS_BIT(id);
    }
}

double cs_camera_yaw(const cs_camera *camera, double time_us) {
    return (curve_at(&camera->curves[CS_SLOT(yaw)], time_us) +
            phase_at(&camera->spin, &camera->curves[CS_SLOT(spin)], time_us)) /
           1000;
}

bool cs_camera_shot(const cs_camera *camera, double time_us, cs_shot *shot) {
    const cs_curve *spin = &camera->curves[CS_SLOT(spin)];
    const cs_curve *speed = &camera->curves[CS_SLOT(rail_speed)];
    bool moving = spin->to || speed->to;
    shot->time = time_us / CS_SECOND;
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++) {
        const cs_curve *curve = &camera->curves[slot];
        bool running = progress(&curve->blend, time_us) < 1;
        double steps = running ? slot_at(camera, slot, time_us) : (double)curve->to;
        shot->slots[slot] = steps / cs_param_of_slot(slot)->steps;
        moving |= running;
    }
    shot->now.yaw = cs_wrap_degrees(shot->now.yaw + phase_at(&camera->spin, spin, time_us) / 1000);
    shot->now.yaw_trim = cs_wrap_degrees(shot->now.yaw_trim);
    shot->now.roll = cs_wrap_degrees(shot->now.roll);
    shot->now.rail_at += phase_at(&camera->travel, speed, time_us) / CS_STEPS_PER_METRE;

    shot->layer_count = 0;
    for (uint32_t i = first_shown(camera, time_us); i < camera->layer_count; i++) {
        const cs_layer *layer = &camera->layers[i];
        double weight = shot->layer_count ? cs_blend_weight(&layer->blend, time_us) : 1;
        shot->layers[shot->layer_count++] =
            (cs_shot_layer){&layer->rig, NULL, weight, layer->blend.start_us};
    }
    return moving || shot->layer_count > 1;
}
