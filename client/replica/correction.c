#include "client/replica/correction.h"

#include <math.h>

static const double FADE_US = 300e3;

cs_fade cs_fade_into(const cs_record *late, double play_us) {
    double left_us = (double)(late->time_us + late->blend_us) - play_us;
    return (cs_fade){play_us, fmin(left_us, FADE_US)};
}

double cs_fade_left(const cs_fade *fade, double play_us) {
    if (fade->length_us <= 0 || play_us >= fade->start_us + fade->length_us)
        return 0;
    double left = 1 - fmax(play_us - fade->start_us, 0) / fade->length_us;
    return left * left;
}

/* Two places on a rail that differ by laps, or lie past its end, are the same place. */
static double rail_gap(const cs_rail *rail, double from, double to) {
    if (!rail || rail->end <= 0)
        return 0;
    if (rail->points.loop)
        return remainder(from - to, rail->end);
    return cs_rail_place(rail, from) - cs_rail_place(rail, to);
}

static double gap(size_t slot, double from, const cs_shot *right) {
    const cs_param *param = cs_param_of_slot(slot);
    double to = right->slots[slot];
    if (param->id == CS_RAIL_AT)
        return rail_gap(right->layers[right->layer_count - 1].rail, from, to);
    if (cs_slot_zero_is_off(slot) && (from == 0 || to == 0))
        return 0;
    return cs_param_is_angle(param) ? cs_wrap_degrees(from - to) : from - to;
}

bool cs_correction_begin(cs_correction *correction, const cs_shot *shown, const cs_shot *right,
                         uint64_t cuts, double play_us) {
    bool differs = false;
    for (size_t slot = 0; shown->layer_count && right->layer_count && slot < CS_SLOT_COUNT;
         slot++) {
        const cs_param *param = cs_param_of_slot(slot);
        correction->offsets[slot] =
            cuts & CS_BIT(param->id) ? 0 : gap(slot, shown->slots[slot], right);
        differs |= correction->offsets[slot] != 0;
    }
    correction->offset_fade = (cs_fade){play_us, differs ? FADE_US : 0};
    return differs;
}

void cs_correction_cut(cs_correction *correction, uint64_t mask) {
    for (size_t slot = 0; correction->offset_fade.length_us > 0 && slot < CS_SLOT_COUNT; slot++)
        if (mask & CS_BIT(cs_param_of_slot(slot)->id))
            correction->offsets[slot] = 0;
}

bool cs_correction_apply(const cs_correction *correction, double play_us, cs_shot *shot) {
    if (shot->layer_count > 1)
        shot->layers[shot->layer_count - 1].weight *=
            1 - cs_fade_left(&correction->layer_fade, play_us);
    double share = cs_fade_left(&correction->offset_fade, play_us);
    for (size_t slot = 0; share > 0 && slot < CS_SLOT_COUNT; slot++) {
        const cs_param *param = cs_param_of_slot(slot);
        double value = shot->slots[slot] + share * correction->offsets[slot];
        if (cs_param_is_angle(param))
            value = cs_wrap_degrees(value);
        else if (param->id != CS_RAIL_AT)
            value = fmax(param->min, fmin(value, param->max));
        shot->slots[slot] = value;
    }
    return share > 0;
}
