/* What a rig follows: its target, the fallback, a group, or with none of them the anchor; and the
 * player that it looks at.
 *
 * Each member has a tracker, which a step takes through every sample of that player in turn.
 */
#ifndef CS_SUBJECT_H
#define CS_SUBJECT_H

#include "client/solver/fit.h"
#include "client/solver/tracker.h"

/* A group's members, and the fallback that stands in when all have gone. */
enum { CS_MEMBERS_MAX = CS_GROUP_MAX + 1 };

typedef struct cs_member {
    bool present;
    double presence; /* 0 to 1: a member fades in and out of its group */
    cs_tracker tracker;
} cs_member;

/* The `look_at` player. While it is absent, the bone stays where it was last. */
typedef struct cs_look_at {
    bool seen;
    bool steers; /* F has been following the direction to it */
    cs_observation last;
} cs_look_at;

/* Zeroed, it has seen nobody. A lone target, or its fallback, is member 0. */
typedef struct cs_subject {
    bool seen; /* somebody has been; until then the pivot is at the anchor */
    bool lost;
    cs_bone bone;
    uint32_t count;           /* of members in use */
    uint32_t lead;            /* the first member that is present, or that was last */
    uint32_t jumps;           /* of a lone target */
    cs_vec point, bone_point; /* the smoothed and the true middle, before `height` and `side` */
    cs_look_at look_at;
    uint32_t shown_count;
    uint64_t shown[CS_MEMBERS_MAX + 1]; /* ids of the members that are present, and of `look_at` */
    cs_member members[CS_MEMBERS_MAX];  /* last, so that a copy can leave out the unused ones */
} cs_subject;

/* Starts at rest on the players at the end of the scene's step. */
void cs_subject_start(cs_subject *subject, const cs_scene *scene, const cs_rig *rig,
                      const cs_numbers *numbers);
void cs_subject_step(cs_subject *subject, const cs_scene *scene, const cs_rig *rig,
                     const cs_numbers *numbers, double dt);

/* The bytes at the start of a subject that are in use under that rig. */
static inline size_t cs_subject_size(const cs_rig *rig) {
    return offsetof(cs_subject, members) + (rig->group.count + 1) * sizeof(cs_member);
}

static inline const cs_tracker *cs_subject_lead(const cs_subject *subject) {
    return &subject->members[subject->lead].tracker;
}

static inline double cs_member_weight(const cs_rig *rig, uint32_t member) {
    return member < rig->weights.count && member < rig->group.count ? rig->weights.at[member] : 1;
}

/* The spheres that a fit keeps in view, one for each member that counts. */
typedef struct cs_spheres {
    uint32_t count;
    double softness; /* for cs_shapes */
    cs_shape at[CS_MEMBERS_MAX];
} cs_spheres;

/* `shares`, if not NULL, says for each member how far it counts: at 0 it is drawn onto the lead. */
void cs_subject_spheres(const cs_subject *subject, const cs_rig *rig, const cs_numbers *numbers,
                        const double *shares, cs_spheres *spheres);
cs_shapes cs_spheres_shapes(const cs_spheres *spheres);

#endif
