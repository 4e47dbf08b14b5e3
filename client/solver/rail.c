/* Riding a rail to the place nearest the subject, without hopping between its parts. */
#include "client/solver/mount.h"

/* The dolly rides no faster than RIDE_SPEED plus RIDE_GAIN times the subject's speed. */
#define RIDE_SPEED 5.0 /* metres a second */
#define RIDE_GAIN 3.0
/* It leaves for another part of the rail when that is nearer than this share of the distance. */
#define CLEARLY_NEARER 0.7

static double gap(const cs_rail *rail, double place, cs_vec subject) {
    return cs_length(cs_sub(cs_on_rail(rail, place), subject));
}

double cs_rail_way(const cs_rail *rail, double from, double to) {
    double way = cs_rail_place(rail, to) - cs_rail_place(rail, from);
    return rail->points.loop && fabs(way) > rail->end / 2 ? way - copysign(rail->end, way) : way;
}

void cs_dolly_step(cs_dolly *dolly, const cs_rail *rail, cs_vec subject, double dt) {
    double point[3];
    cs_vec_store(subject, point);
    double nearest = cs_rail_nearest(rail, point);
    if (!dolly->placed || dolly->rail_end != rail->end) {
        *dolly = (cs_dolly){true, nearest, nearest, rail->end, subject};
        return;
    }
    dolly->goal = cs_rail_slide(rail, point, dolly->goal);
    if (gap(rail, nearest, subject) < CLEARLY_NEARER * gap(rail, dolly->goal, subject))
        dolly->goal = nearest;
    double way = cs_rail_way(rail, dolly->at, dolly->goal);
    double most = RIDE_SPEED * dt + RIDE_GAIN * cs_length(cs_sub(subject, dolly->subject));
    most *= rail->length > 0 ? rail->end / rail->length : 0;
    dolly->at = cs_rail_place(rail, dolly->at + cs_clamp(way, -most, most));
    dolly->subject = subject;
}
