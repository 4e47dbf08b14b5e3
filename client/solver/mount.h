/* Cameras that stand somewhere and aim at their subject: on a turret, or riding a rail. */
#ifndef CS_MOUNT_H
#define CS_MOUNT_H

#include "proto/rail.h"
#include "proto/vector.h"

/* A pan-and-tilt head. Zeroed, it takes its first aim at once. */
typedef struct cs_head {
    bool aimed;
    cs_vec way; /* to the subject, of length 1 */
    double heading, tilt;
} cs_head;

/* A dolly that keeps abreast of the subject. Zeroed, it starts at the nearest place. */
typedef struct cs_dolly {
    bool placed;
    double at, goal; /* places on the rail */
    double rail_end;
    cs_vec subject;
} cs_dolly;

/* `way` is from the camera to what it aims at. With no length it leaves the head unaimed. */
void cs_head_step(cs_head *head, cs_vec way, double dt);
void cs_dolly_step(cs_dolly *dolly, const cs_rail *rail, cs_vec subject, double dt);

/* How far it is along the rail from one place to another; on a loop, the shorter way. */
double cs_rail_way(const cs_rail *rail, double from, double to);

static inline cs_vec cs_on_rail(const cs_rail *rail, double place) {
    double position[3];
    cs_rail_position(rail, place, position);
    return cs_vec_from(position);
}

#endif
