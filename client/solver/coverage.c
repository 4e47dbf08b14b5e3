#include "client/solver/coverage.h"

#include "client/solver/lens.h"

static cs_vec bone_of(const cs_subject *subject, uint32_t member) {
    return subject->members[member].tracker.last.bone;
}

bool cs_coverage_jumped(const cs_coverage *coverage, const cs_subject *subject) {
    for (uint32_t i = 0; coverage->started && i < subject->count; i++)
        if (subject->members[i].tracker.jumps != coverage->jumps[i] &&
            (i == subject->lead || coverage->shares[i].value > 0.01))
            return true;
    return false;
}

static bool in_sight(const cs_subject *subject, uint32_t member, const cs_scene *scene,
                     const cs_steer *steer) {
    cs_vec bone = bone_of(subject, member);
    return member == subject->lead || !subject->members[member].present ||
           cs_no_wall_between(scene, bone, bone_of(subject, subject->lead)) ||
           (steer->placed && cs_no_wall_between(scene, bone, steer->position));
}

void cs_coverage_step(cs_coverage *coverage, const cs_subject *subject, const cs_scene *scene,
                      const cs_steer *steer, bool look, double dt) {
    for (uint32_t i = 0; i < subject->count; i++) {
        cs_spring *share = &coverage->shares[i];
        bool jumped = coverage->jumps[i] != subject->members[i].tracker.jumps;
        coverage->jumps[i] = subject->members[i].tracker.jumps;
        if (subject->members[i].presence == 0)
            continue;
        if (look || !coverage->started)
            coverage->in_sight[i] = in_sight(subject, i, scene, steer);
        coverage->unseen[i] = coverage->in_sight[i] ? 0 : coverage->unseen[i] + dt;
        if (!coverage->started) {
            *share = (cs_spring){coverage->in_sight[i], 0};
            coverage->unseen[i] = coverage->in_sight[i] ? 0 : 0.5;
        } else if (jumped) {
            *share = (cs_spring){0, 0};
        }
        double apart = cs_distance(bone_of(subject, i), bone_of(subject, subject->lead));
        double from = share->value, most = 8 * dt / cs_max(apart, 1);
        cs_spring_step(share, coverage->unseen[i] < 0.5, 5, dt);
        share->value = cs_clamp(cs_clamp(share->value, from - most, from + most), 0, 1);
    }
    coverage->started = true;
}

void cs_coverage_shares(const cs_coverage *coverage, uint32_t count, double *shares) {
    for (uint32_t i = 0; i < count; i++)
        shares[i] = coverage->shares[i].value;
}

static bool counts(const cs_coverage *coverage, const cs_subject *subject, uint32_t member) {
    return member != subject->lead && subject->members[member].present &&
           coverage->unseen[member] < 0.5;
}

void cs_coverage_companions(const cs_coverage *coverage, const cs_subject *subject,
                            double widest_fov, cs_companions *companions) {
    *companions = (cs_companions){.widest_fov = widest_fov};
    for (uint32_t i = 0; i < subject->count && companions->count < CS_COMPANIONS_MAX; i++)
        if (counts(coverage, subject, i))
            companions->bones[companions->count++] = bone_of(subject, i);
}

void cs_coverage_centre(cs_view *view, const cs_spheres *spheres) {
    cs_vec forward = cs_basis_of(view->azimuth, -view->elevation).forward;
    double depth = 0;
    for (uint32_t i = 0; i < spheres->count; i++)
        depth += cs_dot(cs_sub(spheres->at[i].centre, view->pivot), forward) / spheres->count;
    view->pivot = cs_along(view->pivot, forward, depth);
    view->distance += depth;
}

/* The least turn that brings a range of angles within `half` either way, or else centres it. */
static double turn_to_hold(cs_range range, double half) {
    if (range.high - range.low > 2 * half)
        return (range.low + range.high) / 2;
    return cs_clamp(0, range.high - half, range.low + half);
}

static double half_across(double fov, double share) {
    return cs_fov_of(cs_lens_of(fov) * share * CS_USUAL_ASPECT) / 2;
}

static double half_up(double fov, double share) {
    return cs_fov_of(cs_lens_of(fov) * share) / 2;
}

/* Degrees to the left of the lens, and above it. */
static cs_offset angles_to(const cs_view *view, cs_vec point) {
    cs_basis basis = cs_basis_of(view->heading, view->tilt);
    cs_vec seen = cs_seen_from(&basis, cs_sub(point, cs_view_position(view)));
    return (cs_offset){cs_atan2(-seen.x, seen.z), cs_atan2(seen.y, cs_level_length(seen))};
}

void cs_coverage_frame(cs_coverage *coverage, const cs_subject *subject, const cs_view *view,
                       double widest_fov, double dt) {
    double safe = 0.75;
    cs_offset lead = angles_to(view, bone_of(subject, subject->lead));
    cs_range across = {lead.azimuth, lead.azimuth}, up = {lead.elevation, lead.elevation};
    double most_across = 2 * half_across(widest_fov, safe), most_up = 2 * half_up(widest_fov, safe);
    for (uint32_t i = 0; i < subject->count; i++) {
        if (!counts(coverage, subject, i))
            continue;
        cs_offset other = angles_to(view, bone_of(subject, i));
        cs_range a = {cs_min(across.low, other.azimuth), cs_max(across.high, other.azimuth)};
        cs_range u = {cs_min(up.low, other.elevation), cs_max(up.high, other.elevation)};
        if (a.high - a.low <= most_across * 1.2 && u.high - u.low <= most_up * 1.2) {
            across = a;
            up = u;
        }
    }
    double lens = cs_max(cs_lens_of(cs_min(across.high - across.low, 170)) / CS_USUAL_ASPECT,
                         cs_lens_of(cs_min(up.high - up.low, 170))) /
                  safe;
    double fov = cs_clamp(cs_fov_of(lens), view->fov, cs_max(widest_fov, view->fov));
    double goals[3] = {turn_to_hold(across, half_across(fov, safe)),
                       turn_to_hold(up, half_up(fov, safe)), fov - view->fov};
    cs_spring *springs[3] = {&coverage->pan, &coverage->tilt, &coverage->widening};
    for (int i = 0; i < 3; i++)
        if (coverage->framed)
            cs_spring_step(springs[i], goals[i], i < 2 ? 9 : 6, dt);
        else
            *springs[i] = (cs_spring){goals[i], 0};
    coverage->framed = true;
}

void cs_coverage_apply(const cs_coverage *coverage, double aspect, cs_view *view) {
    view->heading += coverage->pan.value;
    view->tilt += coverage->tilt.value;
    view->fov += coverage->widening.value;
    if (aspect < CS_USUAL_ASPECT)
        view->fov = cs_fov_of(cs_lens_of(view->fov) * CS_USUAL_ASPECT / aspect);
    view->fov = cs_clamp(view->fov, CS_FOV_MIN, CS_FOV_MAX);
}
