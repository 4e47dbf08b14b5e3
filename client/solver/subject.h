/* What a rig follows: its target, the fallback, a group, or with none of them the anchor. */
#ifndef CS_SUBJECT_H
#define CS_SUBJECT_H

#include "client/solver/avoid.h"
#include "client/solver/fit.h"
#include "client/solver/follow.h"

/* A group's members, and the fallback that stands in when all have gone. */
enum { CS_MEMBERS_MAX = CS_GROUP_MAX + 1 };

enum { CS_ASPECTS_MAX = 4 };

/* The players, as the solver sees them. `sight` is false for one that is absent. It gives the bone
 * as it was `ago` of the way back to the frame before. */
typedef struct cs_players {
    bool (*sight)(const struct cs_players *players, uint64_t id, cs_bone bone, double ago,
                  cs_sighting *seen);
    cs_obstacles obstacles;
    double aspects[CS_ASPECTS_MAX]; /* the last that were solved for, or 0 */
} cs_players;

typedef struct cs_member {
    bool present;
    double presence; /* 0 to 1: a member fades in and out of its group */
    cs_trail trail;
} cs_member;

/* Zeroed, it has seen nobody. A lone target, or its fallback, is member 0. */
typedef struct cs_subject {
    bool seen; /* somebody has been; until then the pivot is at the anchor */
    bool lost;
    cs_bone bone;
    uint32_t count, jumps;
    cs_vec point, bone_point; /* the smoothed and the true middle, before `height` */
    uint64_t shown_count, shown[CS_MEMBERS_MAX]; /* the ids of the members that are present */
    cs_member members[CS_MEMBERS_MAX];
} cs_subject;

/* Starts at rest on where the players were `ago` of the way back to the frame before. */
void cs_subject_start(cs_subject *subject, const cs_players *players, const cs_rig *rig,
                      const cs_numbers *numbers, double ago);
void cs_subject_step(cs_subject *subject, const cs_players *players, const cs_rig *rig,
                     const cs_numbers *numbers, const cs_pace *pace);

/* Writes up to CS_MEMBERS_MAX spheres that a fit keeps in view, and returns how many. */
uint32_t cs_subject_shapes(const cs_subject *subject, const cs_numbers *numbers, cs_shape *shapes);
bool cs_subject_visible(const cs_subject *subject, const cs_players *players,
                        const camsync_pose *pose);

static inline cs_spared cs_subject_spared(const cs_subject *subject) {
    return (cs_spared){subject->shown, subject->shown_count};
}

#endif
