#include "client/solver/subject.h"

#include <string.h>

#define FADE 1.0 /* seconds that a member takes to join or leave its group */

/* One frame of following. */
typedef struct frame {
    const cs_players *players;
    const cs_rig *rig;
    const cs_numbers *numbers;
    const cs_pace *pace;
    double ago;
} frame;

static bool sight(const frame *f, uint64_t id, cs_sighting *seen) {
    return f->players->sight(f->players, id, (cs_bone)f->rig->bone, f->ago, seen);
}

static bool sight_fallback(const frame *f, cs_sighting *seen) {
    return f->rig->fallback.count > 0 && sight(f, f->rig->fallback.id[0], seen);
}

/* While the rest of a group holds the picture, a member that is back never cuts it. */
static void take_up(const cs_subject *subject, cs_trail *trail, const cs_sighting *seen,
                    const frame *f) {
    bool among_others = f->rig->group.count > 0 && !subject->lost;
    if (!among_others && cs_trail_would_jump(trail, seen, f->numbers))
        cs_trail_start(trail, seen);
    else
        cs_trail_resume(trail, seen);
}

/* `seen` is NULL for a member that is absent, whose trail holds still. */
static void follow_member(cs_subject *subject, cs_member *member, const cs_sighting *seen,
                          const frame *f) {
    if (seen) {
        if (member->presence == 0)
            cs_trail_start(&member->trail, seen);
        else if (!member->present || member->trail.seen.id != seen->id)
            take_up(subject, &member->trail, seen, f);
        cs_trail_step(&member->trail, seen, f->numbers, f->pace, f->rig->mode == CS_MODE_CHASE);
        subject->shown[subject->shown_count++] = seen->id;
    }
    member->present = seen != NULL;
}

static void follow_target(cs_subject *subject, const frame *f) {
    cs_member *member = &subject->members[0];
    cs_sighting seen;
    subject->lost = !sight(f, f->rig->target.id[0], &seen);
    bool present = !subject->lost || sight_fallback(f, &seen);
    if (present && subject->bone != (cs_bone)f->rig->bone)
        member->presence = 0;
    follow_member(subject, member, present ? &seen : NULL, f);
    if (!present)
        return;
    member->presence = 1;
    subject->count = 1;
    subject->jumps = member->trail.jumps;
    subject->point = cs_trail_point(&member->trail, f->numbers);
    subject->bone_point = cs_trail_bone(&member->trail);
}

static void fade_members(cs_subject *subject, double dt) {
    for (uint32_t i = 0; i < subject->count; i++) {
        cs_member *member = &subject->members[i];
        double change = subject->seen ? dt / FADE : 1;
        member->presence = cs_clamp(member->presence + (member->present ? change : -change), 0, 1);
    }
}

static void find_middle(cs_subject *subject, const cs_numbers *numbers) {
    double total = 0;
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_member *member = &subject->members[i];
        double weight = cs_smooth(member->presence);
        if (weight == 0)
            continue;
        total += weight;
        subject->point =
            cs_between(subject->point, cs_trail_point(&member->trail, numbers), weight / total);
        subject->bone_point =
            cs_between(subject->bone_point, cs_trail_bone(&member->trail), weight / total);
    }
}

static void follow_group(cs_subject *subject, const frame *f) {
    const cs_ids *group = &f->rig->group;
    cs_sighting seen;
    for (uint64_t i = 0; i < group->count; i++)
        follow_member(subject, &subject->members[i], sight(f, group->id[i], &seen) ? &seen : NULL,
                      f);
    subject->lost = subject->shown_count == 0;
    follow_member(subject, &subject->members[group->count],
                  subject->lost && sight_fallback(f, &seen) ? &seen : NULL, f);
    subject->count = (uint32_t)group->count + 1;
    if (subject->shown_count == 0)
        return;
    fade_members(subject, f->pace->dt);
    subject->point = subject->bone_point = (cs_vec){0, 0, 0};
    find_middle(subject, f->numbers);
}

static void follow(cs_subject *subject, const frame *f) {
    subject->shown_count = 0;
    if (f->rig->group.count > 0)
        follow_group(subject, f);
    else if (f->rig->target.count > 0)
        follow_target(subject, f);
    if (subject->shown_count > 0) {
        subject->seen = true;
        subject->bone = (cs_bone)f->rig->bone;
    }
}

void cs_subject_start(cs_subject *subject, const cs_players *players, const cs_rig *rig,
                      const cs_numbers *numbers, double ago) {
    memset(subject, 0, offsetof(cs_subject, members) + (rig->group.count + 1) * sizeof(cs_member));
    cs_pace still = {0};
    cs_pace_set(&still, numbers, 0);
    follow(subject, &(frame){players, rig, numbers, &still, ago});
}

void cs_subject_step(cs_subject *subject, const cs_players *players, const cs_rig *rig,
                     const cs_numbers *numbers, const cs_pace *pace) {
    follow(subject, &(frame){players, rig, numbers, pace, 0});
}

/* A member that is fading is drawn toward the middle, where it has no effect on a fit. */
uint32_t cs_subject_shapes(const cs_subject *subject, const cs_numbers *numbers, cs_shape *shapes) {
    cs_vec middle = cs_between(subject->point, subject->bone_point, numbers->aim_lock);
    uint32_t count = 0;
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_member *member = &subject->members[i];
        if (member->presence == 0)
            continue;
        cs_vec point = cs_between(cs_trail_point(&member->trail, numbers),
                                  cs_trail_bone(&member->trail), numbers->aim_lock);
        shapes[count++] =
            (cs_shape){.centre = cs_between(middle, point, cs_smooth(member->presence)),
                       .radius = numbers->padding};
    }
    return count;
}

static bool shows(const cs_subject *subject, const cs_players *players, const camsync_pose *pose,
                  cs_vec point) {
    return cs_in_picture(pose, point) &&
           cs_in_sight(&players->obstacles, cs_subject_spared(subject), point,
                       cs_vec_from(pose->position));
}

bool cs_subject_visible(const cs_subject *subject, const cs_players *players,
                        const camsync_pose *pose) {
    if (subject->shown_count == 0)
        return !subject->lost && shows(subject, players, pose, cs_vec_from(pose->pivot));
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_member *member = &subject->members[i];
        if (member->present && !shows(subject, players, pose, member->trail.seen.bone))
            return false;
    }
    return true;
}
