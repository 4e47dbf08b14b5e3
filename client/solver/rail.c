/* Riding a rail to the place nearest the subject, without hopping between its parts. */
#include "client/solver/mount.h"

/* The dolly rides no faster than RIDE_SPEED plus RIDE_GAIN times the subject's speed. */
#define RIDE_SPEED 5.0 /* metres a second */
#define RIDE_GAIN 3.0
/* It leaves for another part of the rail when that is nearer than this share of the distance. */
#define CLEARLY_NEARER 0.7

static double gap(const cs_rail *rail, double metres, cs_vec subject) {
    return cs_length(cs_sub(cs_on_rail(rail, metres), subject));
}

void cs_dolly_step(cs_dolly *dolly, const cs_rail *rail, cs_vec subject, double dt) {
    double point[3];
    cs_vec_store(subject, point);
    double nearest = cs_rail_nearest(rail, point);
    if (!dolly->placed || dolly->rail_length != rail->length) {
        *dolly = (cs_dolly){true, nearest, nearest, rail->length, subject};
        return;
    }
    dolly->goal = cs_rail_slide(rail, point, dolly->goal);
    if (gap(rail, nearest, subject) < CLEARLY_NEARER * gap(rail, dolly->goal, subject))
        dolly->goal = nearest;
    double way = dolly->goal - dolly->at;
    if (rail->points.loop && fabs(way) > rail->length / 2)
        way -= copysign(rail->length, way);
    double most = RIDE_SPEED * dt + RIDE_GAIN * cs_length(cs_sub(subject, dolly->subject));
    dolly->at = cs_rail_place(rail, dolly->at + cs_clamp(way, -most, most));
    dolly->subject = subject;
}
