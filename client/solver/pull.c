#include "client/solver/pull.h"

#define EASE_OUT 0.4      /* seconds: the time constant of the way back out */
#define PIVOT_MARGIN 0.01 /* metres, so that the arm's sweep does not start in contact */
enum { BISECTIONS = 8 };

/* Of the two ways to ease, the longer wins: so a change of `distance` is not smoothed. */
static void step_boom(cs_boom *boom, double wanted, double clear, double dt) {
    double kept = exp(-dt / EASE_OUT);
    double eased = cs_max(cs_lerp(clear, boom->length, kept), wanted - boom->short_by * kept);
    if (clear < wanted && boom->short_by > 0)
        eased = cs_lerp(clear, boom->length, kept);
    boom->length = eased < clear - 1e-6 ? eased : clear;
    boom->short_by = wanted - boom->length;
}

static double share_of(const cs_boom *boom) {
    return boom->short_by > 0 ? boom->length / (boom->length + boom->short_by) : 1;
}

static double clear_to_pivot(const cs_clearance *clearance, const cs_view *view) {
    return cs_sweep_walls(clearance->obstacles.scene, clearance->origin, view->pivot,
                          clearance->radius + PIVOT_MARGIN);
}

static void hold_pivot(const cs_clearance *clearance, cs_view *view, double share) {
    if (share >= 1)
        return;
    cs_vec position = cs_view_position(view);
    view->pivot = cs_between(clearance->origin, view->pivot, share);
    if (!clearance->carried)
        cs_reach(view, position);
}

/* The share of the arm that is clear, and from whose end the subject can be seen. A pivot that has
 * yet to round a corner sees the subject, but the end of a clear arm may not. */
static double clear_arm(const cs_clearance *clearance, const cs_view *view) {
    const cs_scene *scene = clearance->obstacles.scene;
    cs_vec end = cs_view_position(view);
    double seen = 0, hidden = cs_sweep(&clearance->obstacles, view->pivot, end, clearance->radius);
    if (cs_distance(view->pivot, clearance->origin) < clearance->radius ||
        cs_no_wall_between(scene, clearance->origin, cs_between(view->pivot, end, hidden)))
        return hidden;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (seen + hidden) / 2;
        if (cs_no_wall_between(scene, clearance->origin, cs_between(view->pivot, end, middle)))
            seen = middle;
        else
            hidden = middle;
    }
    return seen;
}

void cs_pull_step(cs_pull *pull, const cs_clearance *clearance, const cs_view *wanted, double dt) {
    cs_view view = *wanted;
    double to_pivot = cs_distance(view.pivot, clearance->origin);
    step_boom(&pull->pivot, to_pivot, to_pivot * clear_to_pivot(clearance, &view), dt);
    hold_pivot(clearance, &view, share_of(&pull->pivot));
    step_boom(&pull->arm, view.distance, view.distance * clear_arm(clearance, &view), dt);
}

void cs_pull_apply(const cs_pull *pull, const cs_clearance *clearance, cs_view *view) {
    hold_pivot(clearance, view, share_of(&pull->pivot));
    view->distance *= share_of(&pull->arm);
}

void cs_pull_at_once(const cs_clearance *clearance, cs_view *view) {
    hold_pivot(clearance, view, clear_to_pivot(clearance, view));
    view->distance *= clear_arm(clearance, view);
}
