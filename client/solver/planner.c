#include "client/solver/planner.h"

#define STEEPEST 80.0   /* degrees: steering takes the arm no nearer to the vertical */
#define POLE_WIDTH 0.25 /* metres */
#define BODY_RADIUS 0.3

enum { INSTANTS = 3 };

cs_view cs_swung(const cs_view *view, cs_offset offset) {
    cs_view swung = *view;
    double steepest = cs_max(STEEPEST, fabs(view->elevation));
    swung.elevation = cs_clamp(view->elevation + offset.elevation, -steepest, steepest);
    swung.tilt -= swung.elevation - view->elevation;
    swung.azimuth += offset.azimuth;
    swung.heading += offset.azimuth;
    return swung;
}

double cs_sweep_past_poles(const cs_scene *scene, cs_vec from, cs_vec to, double radius,
                           bool *passed) {
    double share = cs_sweep_walls(scene, from, to, radius);
    cs_vec path = cs_sub(to, from);
    double length = cs_length(path), level = cs_level_length(path);
    double depth = 2 * radius + POLE_WIDTH, before = share * length;
    *passed = false;
    if (share >= 1 || before < POLE_WIDTH || before + depth > length || level < length / 2)
        return share;
    cs_vec beyond = cs_scale(path, (before + depth) / length);
    cs_vec aside = cs_scale((cs_vec){path.z, 0, -path.x}, (radius + POLE_WIDTH) / level);
    *passed = cs_sweep_walls(scene, from, cs_add(from, cs_add(beyond, aside)), 0) >= 1 &&
              cs_sweep_walls(scene, from, cs_add(from, cs_sub(beyond, aside)), 0) >= 1 &&
              cs_sweep_walls(scene, to, cs_add(from, beyond), radius) >= 1;
    return *passed ? 1 : share;
}

typedef struct search {
    const cs_outlook *outlook;
    double ahead[INSTANTS];
    cs_vec moves[INSTANTS]; /* of the subject, by each instant */
    cs_plan best;
    double least;
} search;

static void predict(search *s) {
    const cs_outlook *outlook = s->outlook;
    cs_vec origin = outlook->clearance->origin, velocity = outlook->velocity;
    velocity.y *= 0.4;
    double last = s->ahead[INSTANTS - 1];
    double until = last * cs_sweep_walls(outlook->clearance->obstacles.scene, origin,
                                         cs_along(origin, velocity, last), BODY_RADIUS);
    for (int i = 0; i < INSTANTS; i++)
        s->moves[i] = cs_scale(velocity, cs_min(s->ahead[i], until));
}

static cs_offset offset_between(cs_offset from, cs_offset to) {
    return (cs_offset){cs_turn_between(from.azimuth, to.azimuth), to.elevation - from.elevation};
}

static double size_of(cs_offset offset) {
    return hypot(offset.azimuth, offset.elevation);
}

static cs_offset on_the_way(const search *s, cs_offset goal, int instant) {
    const cs_outlook *outlook = s->outlook;
    cs_offset way = offset_between(outlook->offset, goal);
    double share = 1, x = 7 * s->ahead[instant];
    if (outlook->placed && instant < INSTANTS - 1)
        share = cs_min(1 - (1 + x) * exp(-x), 150 * s->ahead[instant] / cs_max(size_of(way), 1));
    return (cs_offset){outlook->offset.azimuth + way.azimuth * share +
                           outlook->turn_rate * cs_min(s->ahead[instant], 0.3),
                       outlook->offset.elevation + way.elevation * share};
}

static double cost_of_taking(const cs_outlook *outlook, cs_offset goal) {
    double away = (outlook->companions->count ? 0.3 : 0.6) * fabs(goal.azimuth) / 90 +
                  0.6 * fabs(goal.elevation) / 90;
    if (!outlook->placed)
        return away;
    return away + 0.2 * size_of(offset_between(outlook->offset, goal)) / 90;
}

static double cost_of_length(const cs_outlook *outlook, double wanted, double clear) {
    double lost = 1 - clear / cs_max(wanted, 1e-9);
    double least = cs_min(cs_max(outlook->min_distance, 1.2), wanted);
    return 1 * lost * lost + (clear < least ? 1 + 3 * (1 - clear / least) : 0);
}

static double cost_of_companions(const cs_outlook *outlook, cs_vec origin, cs_vec camera) {
    const cs_companions *companions = outlook->companions;
    cs_vec to_lead = cs_sub(origin, camera);
    double cost = 0;
    for (uint32_t i = 0; i < companions->count; i++) {
        cs_vec to_other = cs_sub(companions->bones[i], camera);
        double apart = cs_atan2(cs_length(cs_cross(to_lead, to_other)), cs_dot(to_lead, to_other));
        double excess = cs_clamp((apart - companions->widest_fov * 1) / 40, 0, 1);
        bool seen = excess < 1 && cs_no_wall_between(outlook->clearance->obstacles.scene,
                                                     companions->bones[i], camera);
        cost += 2 * (seen ? excess : 1) / companions->count;
    }
    return cost;
}

static void try_goal(search *s, cs_offset goal, bool current) {
    const cs_outlook *outlook = s->outlook;
    const cs_clearance *clearance = outlook->clearance;
    const double weights[INSTANTS] = {1, 1, 0.6};
    double cost = cost_of_taking(outlook, goal) - (current ? 0.05 : 0), length = INFINITY;
    for (int i = INSTANTS; i-- > 0 && cost < s->least;) {
        cs_view view = cs_swung(outlook->wanted, on_the_way(s, goal, i));
        cs_vec from = cs_add(clearance->origin, s->moves[i]);
        cs_vec to = cs_add(cs_view_position(&view), s->moves[i]);
        bool passed;
        double radius = clearance->radius + 0.05;
        double share =
            current ? cs_sweep_past_poles(clearance->obstacles.scene, from, to, radius, &passed)
                    : cs_sweep_walls(clearance->obstacles.scene, from, to, radius);
        double wanted = cs_distance(from, to);
        cost += weights[i] * cost_of_length(outlook, wanted, share * wanted);
        if (share < 1)
            length = cs_min(length, share * wanted + 3 * (s->ahead[i] - s->ahead[0]));
        if (i == INSTANTS - 1 && cost < s->least) {
            if (outlook->players && cs_sweep_players(&clearance->obstacles, clearance->origin,
                                                     cs_sub(to, s->moves[i]), 0.1) < 1)
                cost += 1;
            cost += cost_of_companions(outlook, from, cs_between(from, to, share));
        }
    }
    if (cost < s->least) {
        s->least = cost;
        s->best = (cs_plan){goal, length};
    }
}

cs_plan cs_plan_ahead(const cs_outlook *outlook) {
    static const cs_offset offsets[] = {
        {0, 0},   {0, -15},  {0, 20},   {20, 0},    {-20, 0}, {45, 0},   {-45, 0},
        {0, 45},  {30, 25},  {-30, 25}, {70, 0},    {-70, 0}, {60, 35},  {-60, 35},
        {100, 0}, {-100, 0}, {100, 35}, {-100, 35}, {140, 0}, {-140, 0}, {180, 0}};
    search s = {.outlook = outlook, .ahead = {0.12, 0.3, 0.45}, .least = INFINITY};
    predict(&s);
    try_goal(&s, outlook->goal, outlook->placed);
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets && !outlook->wanted->mounting.mounted;
         i++)
        if (size_of(offset_between(outlook->goal, offsets[i])) > 0)
            try_goal(&s, offsets[i], false);
    return s.best;
}
