#include "client/director/plan.h"

#define AFTERMATH 1.5 /* seconds for which a shot stays after its moment, if it can */
#define CLOSEST 0.1   /* seconds: the least that is left between a moment and a cut */
#define LEAD_IN 0.5   /* seconds by which a cut should come before its moment, at least */
#define OLD_AGE 4.0   /* times the least length of a shot */

/* Two players may have parted by the time of a moment, unless it is about them both. */
static bool covers(const cs_direct_shot *shot, const cs_direct_moment *moment) {
    uint32_t shown = 0;
    for (uint32_t i = 0; shot && i < moment->count; i++)
        shown += cs_shot_shows(shot, moment->players[i]);
    return shown > (shot && shot->framing == CS_FRAMING_PAIR);
}

static const cs_direct_moment *end_of(const cs_situation *s) {
    return s->moments->at + s->moments->count;
}

/* Of the shots that cover the moment, the one that covers the most later ones, above all those that
 * come before it could be left again; then one of the doer. */
static const cs_direct_shot *shot_for(const cs_situation *s, const cs_direct_moment *moment,
                                      double start) {
    const cs_direct_shot *best = NULL;
    double most = 0;
    for (const cs_direct_shot *shot = s->shots->at; shot < s->shots->at + s->shots->count; shot++) {
        if (!covers(shot, moment) || shot->framing == CS_FRAMING_PAIR)
            continue;
        double points = shot->worth / (1 + shot->worth) + cs_shot_shows(shot, moment->players[0]);
        for (const cs_direct_moment *later = moment + 1; later < end_of(s); later++)
            points += covers(shot, later) * (later->time < start + s->min_shot + LEAD_IN ? 8 : 2);
        if (points > most) {
            most = points;
            best = shot;
        }
    }
    return best;
}

/* `kept` is the time of the last moment before this one that the shot on air shows. The cut comes
 * halfway between the two, or sooner if the new shot must be over in time for a third. */
static cs_cut cut_for(const cs_situation *s, const cs_direct_moment *moment, double kept) {
    double earliest = s->on_air ? s->on_air_since + s->min_shot : s->now;
    cs_cut cut = {shot_for(s, moment, cs_max(cs_max(earliest, s->now), kept + CLOSEST)),
                  cs_min(kept + AFTERMATH, (kept + moment->time) / 2), moment->time - CLOSEST};
    for (const cs_direct_moment *later = moment + 1; later < end_of(s); later++) {
        double in_time = later->time - LEAD_IN - s->min_shot;
        if (!covers(cut.to, later) && in_time + LEAD_IN > kept + 2 * CLOSEST) {
            cut.time = cs_min(cut.time, cs_max(in_time, kept + CLOSEST));
            break;
        }
    }
    cut.time = cs_max(cut.time, earliest);
    if (cs_max(cut.time, s->now) >= moment->time)
        cut.to = NULL;
    return cut;
}

static cs_cut cut_by_worth(const cs_situation *s) {
    cs_cut cut = {NULL, s->on_air ? s->on_air_since + s->min_shot : s->now, INFINITY};
    double to_beat = 0;
    if (s->on_air) {
        double age = (s->now - s->on_air_since) / cs_max(s->min_shot, 2);
        to_beat = s->on_air->worth * cs_lerp(1.5, 0.7, cs_clamp((age - 1) / OLD_AGE, 0, 1));
    }
    for (const cs_direct_shot *shot = s->shots->at; shot < s->shots->at + s->shots->count; shot++) {
        bool repeats = s->on_air && shot->framing == s->on_air->framing &&
                       shot->framing != CS_FRAMING_GIVEN &&
                       cs_shot_shows(s->on_air, shot->players[0]);
        double worth = shot->worth * (repeats ? 0.85 : 1);
        if (worth > to_beat) {
            to_beat = worth;
            cut.to = shot;
        }
    }
    return cut;
}

cs_cut cs_plan_cut(const cs_situation *s) {
    double kept = -INFINITY;
    for (const cs_direct_moment *moment = s->moments->at; moment < end_of(s); moment++) {
        if (covers(s->on_air, moment)) {
            kept = moment->time;
        } else if (moment->time > s->now) {
            cs_cut cut = cut_for(s, moment, kept);
            if (cut.to)
                return cut;
        }
    }
    return s->now < kept + AFTERMATH ? (cs_cut){0} : cut_by_worth(s);
}
