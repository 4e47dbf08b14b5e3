#include "client/solver/coverage.h"

#define STILL_COUNTS 1.0 /* seconds after a member was last in sight */
#define SHARE_RATE 5.0   /* the natural frequency of a member's coming and going */
#define SHARE_METRES 4.0 /* and its greatest speed, in a second */

/* Metres from the lead within which a member that is out of sight may soon appear: the camera takes
 * the side from which it would be seen, and then the lens makes room for it. */
#define NEAR_FOR_CAMERA 25.0
#define NEAR_FOR_LENS 14.0
#define LEAD_TIME 0.2 /* seconds ahead of a member at which it is planned for */

#define SAFE_AREA 0.6 /* the middle share of the picture in which the lens holds the members */
#define PAN_RATE 24.0
#define ZOOM_RATE 12.0

static cs_vec bone_of(const cs_subject *subject, uint32_t member) {
    return subject->members[member].tracker.last.bone;
}

static double from_lead(const cs_subject *subject, uint32_t member) {
    return cs_distance(bone_of(subject, member), bone_of(subject, subject->lead));
}

static bool is_other(const cs_subject *subject, uint32_t member) {
    return member != subject->lead && subject->members[member].present;
}

static bool counts(const cs_covered *member) {
    return member->unseen < STILL_COUNTS;
}

/* The members -----------------------------------------------------------------------------------*/

bool cs_coverage_jumped(const cs_coverage *coverage, const cs_subject *subject) {
    if (!coverage->started)
        return false;
    for (uint32_t i = 0; i < subject->count; i++)
        if (subject->members[i].tracker.jumps != coverage->members[i].jumps &&
            (i == subject->lead || coverage->members[i].share.value > 0.01))
            return true;
    return coverage->lead != subject->lead && coverage->members[subject->lead].share.value < 0.99;
}

static bool in_sight(const cs_subject *subject, uint32_t member, const cs_scene *scene,
                     const cs_steer *steer) {
    cs_vec bone = bone_of(subject, member);
    return !is_other(subject, member) ||
           (steer->placed && steer->still < CS_STEER_STILL &&
            cs_no_wall_between(scene, bone, steer->position)) ||
           cs_no_wall_between(scene, bone, bone_of(subject, subject->lead));
}

static void step_share(cs_covered *member, double apart, double dt) {
    double from = member->share.value, most = SHARE_METRES * dt / cs_max(apart, 1);
    cs_spring_step(&member->share, counts(member), SHARE_RATE, dt);
    member->share.value = cs_clamp(cs_clamp(member->share.value, from - most, from + most), 0, 1);
}

void cs_coverage_step(cs_coverage *coverage, const cs_subject *subject, const cs_scene *scene,
                      const cs_steer *steer, bool look, double dt) {
    for (uint32_t i = 0; i < subject->count; i++) {
        cs_covered *member = &coverage->members[i];
        bool jumped = member->jumps != subject->members[i].tracker.jumps;
        member->jumps = subject->members[i].tracker.jumps;
        if (subject->members[i].presence == 0) {
            member->share = (cs_spring){0, 0};
            continue;
        }
        if (look || jumped || !coverage->started)
            member->in_sight = in_sight(subject, i, scene, steer);
        if (member->in_sight)
            member->unseen = 0;
        else
            member->unseen += jumped || !coverage->started ? STILL_COUNTS : dt;
        if (!coverage->started)
            member->share = (cs_spring){member->in_sight, 0};
        step_share(member, from_lead(subject, i), dt);
    }
    coverage->lead = subject->lead;
    coverage->started = true;
}

cs_companions cs_coverage_companions(const cs_coverage *coverage, const cs_subject *subject) {
    cs_companions companions = {
        .group = true, .all_framed = true, .velocity = cs_subject_lead(subject)->velocity};
    for (uint32_t i = 0; i < subject->count; i++) {
        const cs_covered *member = &coverage->members[i];
        if (!is_other(subject, i))
            continue;
        cs_vec velocity = subject->members[i].tracker.velocity;
        if (cs_length(velocity) < cs_length(companions.velocity))
            companions.velocity = velocity;
        companions.all_framed &= member->share.value > 0.9;
        if (companions.count == CS_COMPANIONS_MAX ||
            !(counts(member) || from_lead(subject, i) < NEAR_FOR_CAMERA))
            continue;
        companions.in_sight[companions.count] = counts(member);
        companions.bones[companions.count++] = cs_along(bone_of(subject, i), velocity, LEAD_TIME);
    }
    return companions;
}

/* The lens --------------------------------------------------------------------------------------*/

/* Degrees to the left of the lens, and above it. */
typedef struct extent {
    cs_range across, up;
} extent;

static cs_range including(cs_range range, double value) {
    return (cs_range){cs_min(range.low, value), cs_max(range.high, value)};
}

static double width_of(cs_range range) {
    return range.high - range.low;
}

static extent extended(extent e, const cs_view *view, cs_vec point) {
    cs_basis basis = cs_basis_of(view->heading, view->tilt);
    cs_vec seen = cs_seen_from(&basis, cs_sub(point, cs_view_position(view)));
    return (extent){including(e.across, cs_atan2(-seen.x, seen.z)),
                    including(e.up, cs_atan2(seen.y, cs_level_length(seen)))};
}

/* The lead, and then each member in turn that the widest lens can hold with those before. */
static extent extent_of(const cs_coverage *coverage, const cs_subject *subject, const cs_view *view,
                        double widest_fov) {
    const cs_range none = {INFINITY, -INFINITY};
    double widest_across = cs_fov_of(cs_lens_of(widest_fov) * CS_USUAL_ASPECT);
    extent held = extended((extent){none, none}, view, bone_of(subject, subject->lead));
    for (uint32_t i = 0; i < subject->count; i++) {
        if (!is_other(subject, i) ||
            !(counts(&coverage->members[i]) || from_lead(subject, i) < NEAR_FOR_LENS))
            continue;
        extent with = extended(held, view, bone_of(subject, i));
        if (width_of(with.across) <= 1.2 * widest_across && width_of(with.up) <= 1.1 * widest_fov)
            held = with;
    }
    return held;
}

/* The least turn that brings a range of angles within the safe area, or else centres it. */
static double turn_to_hold(cs_range range, double lens) {
    double half = cs_fov_of(lens * SAFE_AREA) / 2;
    if (width_of(range) > 2 * half)
        return (range.low + range.high) / 2;
    return cs_clamp(0, range.high - half, range.low + half);
}

/* 0 where the camera is at the fitted place with every member in the fit, which needs no help. */
static double displacement(const cs_coverage *coverage, const cs_subject *subject,
                           const cs_steer *steer) {
    double away =
        hypot(steer->azimuth.value, steer->elevation.value) / 10 + 5 * fabs(1 - steer->share.value);
    for (uint32_t i = 0; i < subject->count; i++)
        away += is_other(subject, i) ? 2 * (1 - coverage->members[i].share.value) : 0;
    return cs_min(away, 1);
}

static void move(cs_spring *spring, double goal, double rate, bool at_once, double dt) {
    if (at_once)
        *spring = (cs_spring){goal, 0};
    cs_spring_step(spring, goal, rate, dt);
}

void cs_coverage_frame(cs_coverage *coverage, const cs_subject *subject, const cs_steer *steer,
                       const cs_view *wanted, double widest_fov, double dt) {
    cs_view view = *wanted;
    cs_steer_apply(steer, &view);
    widest_fov = cs_max(widest_fov, view.fov);
    extent e = extent_of(coverage, subject, &view, widest_fov);
    double needed = cs_max(cs_lens_of(cs_min(width_of(e.across), CS_FOV_MAX)) / CS_USUAL_ASPECT,
                           cs_lens_of(cs_min(width_of(e.up), CS_FOV_MAX)));
    double fov = cs_clamp(cs_fov_of(needed / SAFE_AREA), view.fov, widest_fov);
    double lens = cs_lens_of(fov), share = displacement(coverage, subject, steer);
    bool at_once = !coverage->framed;
    move(&coverage->pan, share * turn_to_hold(e.across, lens * CS_USUAL_ASPECT), PAN_RATE, at_once,
         dt);
    move(&coverage->tilt, share * turn_to_hold(e.up, lens), PAN_RATE, at_once, dt);
    move(&coverage->widening, share * (fov - view.fov), ZOOM_RATE, at_once, dt);
    coverage->widening.value = cs_clamp(coverage->widening.value, 0, widest_fov - view.fov);
    coverage->framed = true;
}

/* A narrower picture gets a wider lens, since the camera has one place for every picture. */
void cs_coverage_apply(const cs_coverage *coverage, double aspect, cs_view *view) {
    view->heading += coverage->pan.value;
    view->tilt += coverage->tilt.value;
    view->fov += coverage->widening.value;
    if (aspect < CS_USUAL_ASPECT)
        view->fov = cs_fov_of(cs_lens_of(view->fov) * CS_USUAL_ASPECT / aspect);
    view->fov = cs_clamp(view->fov, CS_FOV_MIN, CS_FOV_MAX);
}
