#include "client/solver/subject.h"

#include <string.h>

#define FADE 1.0 /* seconds that a member takes to join or leave its group */
/* Metres: within this, the direction to `look_at` says less and less, and F turns ever more slowly.
 */
#define TOWARD_NEAR 1.0

/* One step of following. */
typedef struct step {
    const cs_scene *scene;
    const cs_rig *rig;
    const cs_numbers *numbers;
    cs_damping damping;
} step;

static bool observe(const step *s, uint64_t id, double share, cs_observation *observation) {
    cs_query query = {(cs_bone)s->rig->bone, s->numbers->teleport};
    return s->scene->observe(s->scene, id, query, share, observation);
}

static bool observe_if_set(const step *s, const cs_maybe_id *player, cs_observation *now) {
    return player->count > 0 && observe(s, player->id[0], 1, now);
}

/* A group orbits in world axes, whatever its mode. */
static cs_mode mode_of(const step *s) {
    return s->rig->group.count > 0 ? CS_MODE_WORLD : (cs_mode)s->rig->mode;
}

static void track(cs_tracker *tracker, const cs_observation *now, const step *s, double share) {
    cs_damping damping = share < 1 ? cs_damping_of(s->numbers, s->damping.dt * share) : s->damping;
    cs_tracker_step(tracker, now, s->numbers, &damping, mode_of(s));
}

/* Goes through each of the player's samples within the step, and then to `now`, at its end. */
static void track_samples(cs_tracker *tracker, const cs_observation *now, const step *s) {
    double done = 0, next = 0;
    cs_observation sample;
    while ((next = s->scene->next_sample(s->scene, now->id, next)) < 1)
        if (observe(s, now->id, next, &sample)) {
            track(tracker, &sample, s, next - done);
            done = next;
        }
    track(tracker, now, s, 1 - done);
}

/* While the rest of a group holds the picture, a member that is back never cuts it. */
static void take_up(const cs_subject *subject, cs_member *member, const cs_observation *now,
                    const step *s) {
    bool among_others = s->rig->group.count > 0 && !subject->lost;
    if (member->presence == 0 ||
        (!among_others && cs_tracker_would_jump(&member->tracker, now, s->numbers)))
        cs_tracker_start(&member->tracker, now);
    else
        cs_tracker_resume(&member->tracker, now);
    track(&member->tracker, now, s, 1);
}

/* `now` is NULL for a member that is absent, whose tracker holds still. */
static void follow_member(cs_subject *subject, uint32_t index, const cs_observation *now,
                          const step *s) {
    cs_member *member = &subject->members[index];
    if (now) {
        if (member->presence > 0 && member->present && member->tracker.last.id == now->id)
            track_samples(&member->tracker, now, s);
        else
            take_up(subject, member, now, s);
        if (subject->shown_count == 0)
            subject->lead = index;
        subject->shown[subject->shown_count++] = now->id;
    }
    member->present = now != NULL;
}

static void follow_target(cs_subject *subject, const step *s) {
    cs_member *member = &subject->members[0];
    cs_observation now;
    subject->lost = !observe_if_set(s, &s->rig->target, &now);
    bool present = !subject->lost || observe_if_set(s, &s->rig->fallback, &now);
    if (present && subject->bone != (cs_bone)s->rig->bone)
        member->presence = 0;
    follow_member(subject, 0, present ? &now : NULL, s);
    if (!present)
        return;
    member->presence = 1;
    subject->count = 1;
    subject->jumps = member->tracker.jumps;
    subject->point = cs_tracker_point(&member->tracker, s->numbers);
    subject->bone_point = cs_tracker_bone(&member->tracker);
}

static void fade_members(cs_subject *subject, double dt) {
    for (uint32_t i = 0; i < subject->count; i++) {
        cs_member *member = &subject->members[i];
        double change = subject->seen ? dt / FADE : 1;
        member->presence = cs_clamp(member->presence + (member->present ? change : -change), 0, 1);
    }
}

/* A weight of 0 still counts for a trace, so that a group with no other has a middle. */
static void find_middle(cs_subject *subject, const step *s) {
    cs_vec point = {0, 0, 0}, bone = point;
    double total = 0;
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_member *member = &subject->members[i];
        double weight = cs_smooth(member->presence) * cs_max(cs_member_weight(s->rig, i), 1e-12);
        if (weight == 0)
            continue;
        total += weight;
        point = cs_between(point, cs_tracker_point(&member->tracker, s->numbers), weight / total);
        bone = cs_between(bone, cs_tracker_bone(&member->tracker), weight / total);
    }
    if (total == 0)
        return;
    subject->point = point;
    subject->bone_point = bone;
}

static void follow_group(cs_subject *subject, const step *s) {
    const cs_ids *group = &s->rig->group;
    cs_observation now;
    for (uint32_t i = 0; i < group->count; i++)
        follow_member(subject, i, observe(s, group->id[i], 1, &now) ? &now : NULL, s);
    subject->lost = subject->shown_count == 0;
    follow_member(subject, (uint32_t)group->count,
                  subject->lost && observe_if_set(s, &s->rig->fallback, &now) ? &now : NULL, s);
    subject->count = (uint32_t)group->count + 1;
    if (subject->shown_count == 0)
        return;
    fade_members(subject, s->damping.dt);
    find_middle(subject, s);
}

/* Returns whether the player is a new one, or has warped. */
static bool follow_look_at(cs_subject *subject, const step *s) {
    cs_look_at *look_at = &subject->look_at;
    cs_observation now;
    look_at->seen &= s->rig->look_at.count > 0 && s->rig->look_at.id[0] == look_at->last.id;
    if (!observe_if_set(s, &s->rig->look_at, &now))
        return false;
    bool jumped = !look_at->seen || now.warps != look_at->last.warps ||
                  cs_distance(now.bone, look_at->last.bone) > s->numbers->teleport;
    look_at->seen = true;
    look_at->last = now;
    subject->shown[subject->shown_count++] = now.id;
    return jumped;
}

/* F in mode `toward`. With nobody to look at, it is the target's own facing. */
static void turn_toward(cs_subject *subject, const step *s, bool cut) {
    cs_tracker *tracker = &subject->members[0].tracker;
    double goal = tracker->last.facing, trust = 1;
    if (subject->look_at.seen) {
        cs_vec way = cs_sub(subject->look_at.last.bone, tracker->last.bone);
        trust = cs_smooth(cs_min(cs_level_length(way) / TOWARD_NEAR, 1));
        goal = trust > 0 ? cs_atan2(way.x, way.z) : tracker->course;
    }
    if (cut)
        tracker->course = goal;
    cs_tracker_turn(tracker,
                    cs_turn_between(tracker->course, goal) * (1 - s->damping.rotation.kept) * trust,
                    s->numbers, s->damping.dt);
}

void cs_subject_step(cs_subject *subject, const cs_scene *scene, const cs_rig *rig,
                     const cs_numbers *numbers, double dt) {
    step s = {scene, rig, numbers, cs_damping_of(numbers, dt)};
    uint32_t jumps = subject->jumps;
    subject->shown_count = 0;
    if (rig->group.count > 0)
        follow_group(subject, &s);
    else if (rig->target.count > 0)
        follow_target(subject, &s);
    if (subject->shown_count > 0) {
        subject->seen = true;
        subject->bone = (cs_bone)rig->bone;
    }
    bool jumped = follow_look_at(subject, &s) || subject->jumps != jumps;
    bool toward = mode_of(&s) == CS_MODE_TOWARD && subject->seen;
    if (toward && subject->members[0].present)
        turn_toward(subject, &s, jumped || !subject->look_at.steers);
    subject->look_at.steers = toward;
}

void cs_subject_start(cs_subject *subject, const cs_scene *scene, const cs_rig *rig,
                      const cs_numbers *numbers) {
    memset(subject, 0, cs_subject_size(rig));
    cs_subject_step(subject, scene, rig, numbers, 0);
}

/* Framing ---------------------------------------------------------------------------------------*/

static cs_vec framed_point(const cs_tracker *tracker, const cs_numbers *numbers) {
    return cs_between(cs_tracker_point(tracker, numbers), cs_tracker_bone(tracker),
                      numbers->aim_lock);
}

/* How far the members move against each other in the time that smoothing takes. A fit rounds off
 * the change from one outermost member to the next over that distance, and is exact at rest. */
static double softness_of(const cs_subject *subject, const cs_numbers *numbers) {
    cs_vec mean = {0, 0, 0};
    double total = 0, squares = 0;
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_member *member = &subject->members[i];
        double weight = cs_smooth(member->presence);
        mean = cs_along(mean, member->tracker.velocity, weight);
        squares += cs_dot(member->tracker.velocity, member->tracker.velocity) * weight;
        total += weight;
    }
    double variance = total > 0 ? (squares - cs_dot(mean, mean) / total) / total : 0;
    return numbers->position_smoothing * sqrt(cs_max(variance, 0));
}

/* A member that is fading, or that weighs less than 1, is drawn toward the middle, where it has no
 * effect on a fit. */
void cs_subject_spheres(const cs_subject *subject, const cs_rig *rig, const cs_numbers *numbers,
                        const double *shares, cs_spheres *spheres) {
    cs_vec middle = cs_between(subject->point, subject->bone_point, numbers->aim_lock);
    cs_vec lead = framed_point(cs_subject_lead(subject), numbers);
    spheres->count = 0;
    spheres->softness = softness_of(subject, numbers);
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_member *member = &subject->members[i];
        if (member->presence == 0)
            continue;
        double counts = cs_smooth(member->presence) * cs_min(cs_member_weight(rig, i), 1);
        cs_vec centre = cs_between(middle, framed_point(&member->tracker, numbers), counts);
        double own = i < rig->radii.count && i < rig->group.count ? rig->radii.at[i] : -1;
        double radius =
            own < 0 ? numbers->padding : cs_lerp(cs_min(own, numbers->padding), own, counts);
        spheres->at[spheres->count++] = (cs_shape){
            .centre = shares ? cs_between(lead, centre, shares[i]) : centre, .radius = radius};
    }
}

static cs_shape sphere_at(const void *spheres, uint32_t index) {
    return ((const cs_spheres *)spheres)->at[index];
}

cs_shapes cs_spheres_shapes(const cs_spheres *spheres) {
    return (cs_shapes){
        .at = sphere_at, .source = spheres, .count = spheres->count, .softness = spheres->softness};
}
