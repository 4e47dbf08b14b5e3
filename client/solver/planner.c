#include "client/solver/planner.h"

enum { INSTANTS = 4, LAST = INSTANTS - 1 };

/* Seconds ahead at which the arm is swept, and how much each instant counts. */
static const double AHEAD[INSTANTS] = {0.1, 0.2, 0.34, 0.5};
static const double WEIGHT[INSTANTS] = {1, 1, 0.7, 0.5};

/* A subject seldom keeps its course for long, and a jump soon turns into a fall. */
#define RUNS_ON 0.25 /* seconds */
#define TURNS_ON 0.15
#define VERTICAL_SHARE 0.4
#define BODY_RADIUS 0.3 /* metres that it stays from a wall ahead */

#define SWING_SPEED 170.0 /* degrees a second, on average over a long swing */
#define SWING_BONUS 0.12  /* seconds more at the last instant, so that a far goal shows its gain */
#define MARGIN 0.05       /* metres more than `avoid` */
#define CLOSING_SPEED 3.0 /* metres a second at which the camera makes room for what is to come */
#define OPENING_SPEED 6.0
#define BESIDE_LEAD 1.6 /* metres: from here the camera sees about what the lead sees */

/* What things cost. An angle is counted in quarter turns. */
typedef struct prices {
    double azimuth, elevation; /* away from the wanted angle */
    double swing;              /* from the present offset */
    double off_path; /* away from where the subject came from, while walls press the camera */
    double lost;     /* the square of the share of the arm that is lost */
    double close; /* coming nearer than the least distance; and for each share of it, five times */
} prices;

/* A group has no side that is behind, and cares more for seeing everyone. */
static const prices LONE = {1.2, 0.6, 0.2, 0.5, 1, 1}, GROUP = {0.15, 0.6, 0.2, 0, 0.5, 0.5};

#define PRICE_OF_CHANGE 0.05
#define PRICE_OF_PLAYER 1.0
#define PRICE_OF_HIDDEN 2.5 /* all companions behind a wall */
#define PRICE_OF_SPREAD 2.5 /* a companion 75 degrees from the lead, as the camera sees them */
#define UNSEEN_SHARE 0.6    /* of that price, for one that has yet to come into sight */

static const cs_offset OFFSETS[] = {{0, 0},    {0, -15},  {0, 20},    {20, 0},    {-20, 0},
                                    {45, 0},   {-45, 0},  {0, 45},    {30, 25},   {-30, 25},
                                    {70, 0},   {-70, 0},  {60, 35},   {-60, 35},  {100, 0},
                                    {-100, 0}, {100, 35}, {-100, 35}, {130, 0},   {-130, 0},
                                    {155, 0},  {-155, 0}, {145, 30},  {-145, 30}, {180, 0}};

typedef struct search {
    const cs_steering *steering;
    const cs_outlook *outlook;
    const cs_scene *scene;
    const prices *prices;
    cs_vec moves[INSTANTS]; /* of the subject, by each instant */
    cs_plan best;
    double least;
} search;

cs_view cs_swung(const cs_view *view, cs_offset offset) {
    cs_view swung = *view;
    double steepest = cs_max(CS_STEER_STEEPEST, fabs(view->elevation));
    swung.elevation = cs_clamp(view->elevation + offset.elevation, -steepest, steepest);
    swung.tilt -= swung.elevation - view->elevation;
    swung.azimuth += offset.azimuth;
    swung.heading += offset.azimuth;
    return swung;
}

cs_vec cs_swung_position(const cs_view *view, cs_offset offset) {
    cs_view swung = cs_swung(view, offset);
    return cs_view_position(&swung);
}

static cs_offset offset_between(cs_offset from, cs_offset to) {
    return (cs_offset){cs_turn_between(from.azimuth, to.azimuth), to.elevation - from.elevation};
}

static double size_of(cs_offset offset) {
    return hypot(offset.azimuth, offset.elevation);
}

/* Looking ahead ---------------------------------------------------------------------------------*/

static void predict_subject(search *s) {
    cs_vec origin = s->steering->clearance.origin, velocity = s->outlook->velocity;
    velocity.y *= VERTICAL_SHARE;
    double until = RUNS_ON * cs_sweep_walls(s->scene, origin, cs_along(origin, velocity, RUNS_ON),
                                            BODY_RADIUS);
    for (int i = 0; i < INSTANTS; i++)
        s->moves[i] = cs_scale(velocity, cs_min(AHEAD[i], until));
}

/* Where the arm will be at an instant of its swing, as an offset from where it is wanted now. */
static cs_offset predict_arm(const cs_outlook *outlook, cs_offset goal, int instant) {
    cs_offset from = outlook->swings ? outlook->offset : goal, way = offset_between(from, goal);
    double time = AHEAD[instant] + (instant == LAST ? SWING_BONUS : 0), x = CS_SWING_RATE * time;
    double share = cs_min(1 - (1 + x) * exp(-x), SWING_SPEED * time / cs_max(size_of(way), 1));
    return (cs_offset){from.azimuth + way.azimuth * share +
                           outlook->turn_rate * cs_min(AHEAD[instant], TURNS_ON),
                       from.elevation + way.elevation * share};
}

/* Costs -----------------------------------------------------------------------------------------*/

static double cost_of_goal(const search *s, cs_offset goal) {
    const cs_outlook *outlook = s->outlook;
    double cost =
        s->prices->azimuth * fabs(goal.azimuth) + s->prices->elevation * fabs(goal.elevation);
    if (outlook->swings) {
        double path = cs_atan2(-outlook->velocity.x, -outlook->velocity.z);
        double pressed = cs_clamp(3 * (1 - outlook->share), 0, 1);
        double running = cs_min(cs_level_length(outlook->velocity) / 5, 1);
        cost += s->prices->swing * size_of(offset_between(outlook->offset, goal)) +
                s->prices->off_path * pressed * running *
                    fabs(cs_wrap_degrees(s->steering->wanted.azimuth + goal.azimuth - path));
    }
    return cost / 90;
}

static double cost_of_length(const search *s, double whole, double share) {
    double least = cs_min(cs_max(s->steering->min_distance, CS_STEER_ROOM), whole);
    double cost = s->prices->lost * (1 - share) * (1 - share), clear = share * whole;
    return clear < least ? cost + s->prices->close * (1 + 5 * (1 - clear / least)) : cost;
}

static double cost_of_spread(const cs_companions *companions, cs_vec lead, cs_vec camera) {
    cs_vec to_lead = cs_sub(lead, camera);
    double cost = 0;
    for (uint32_t i = 0; i < companions->count; i++) {
        cs_vec to_other = cs_sub(companions->bones[i], camera);
        double apart =
            cs_atan2(cs_length(cs_cross(to_lead, to_other)), cs_dot(to_lead, to_other)) / 75;
        cost += apart * cs_min(apart, 1.2) * (companions->in_sight[i] ? 1 : UNSEEN_SHARE);
    }
    return companions->count > 0 ? PRICE_OF_SPREAD * cost / companions->count : 0;
}

static double hidden_share(const search *s, cs_vec camera) {
    const cs_companions *companions = &s->steering->companions;
    double share = 0;
    for (uint32_t i = 0; i < companions->count; i++)
        if (companions->in_sight[i] && !cs_no_wall_between(s->scene, companions->bones[i], camera))
            share += 1.0 / companions->count;
    return share;
}

/* A companion that is hidden from the arm's end may be seen from beside the lead, at half price. */
static double cost_of_hiding(const search *s, cs_vec lead, cs_vec camera, double *length) {
    double hidden = hidden_share(s, camera);
    if (hidden > 0 && hidden_share(s, cs_within(camera, lead, BESIDE_LEAD)) < hidden) {
        *length = cs_min(*length, cs_max(BESIDE_LEAD, s->steering->min_distance));
        hidden /= 2;
    }
    return PRICE_OF_HIDDEN * hidden;
}

/* The search ------------------------------------------------------------------------------------*/

/* Only the present goal is worth the casts that tell a pole from a wall. A pole that hides a
 * subject who keeps still is as bad as one. */
static double cost_at(const search *s, int instant, bool present, cs_plan *plan) {
    const cs_steering *steering = s->steering;
    const cs_clearance *clearance = &steering->clearance;
    cs_vec end = cs_swung_position(&steering->wanted, predict_arm(s->outlook, plan->goal, instant));
    cs_vec from = cs_add(clearance->origin, s->moves[instant]), to = cs_add(end, s->moves[instant]);
    double radius = clearance->radius + MARGIN, whole = cs_distance(from, to);
    double share = present && s->outlook->swings
                       ? cs_sweep_past_poles(s->scene, from, to, radius, NULL)
                       : cs_sweep_walls(s->scene, from, to, radius);
    double cost = WEIGHT[instant] * cost_of_length(s, whole, share);
    if (share < 1)
        plan->length =
            cs_min(plan->length, cs_max(share * whole + CLOSING_SPEED * (AHEAD[instant] - AHEAD[0]),
                                        CS_STEER_ROOM + 2 * MARGIN));
    if (instant == LAST && s->outlook->players &&
        cs_sweep_players(&clearance->obstacles, clearance->origin, end, MARGIN) < 1)
        cost += PRICE_OF_PLAYER;
    cs_vec camera = cs_between(from, to, share);
    double reach = s->outlook->swings ? s->outlook->length + OPENING_SPEED * AHEAD[instant] : whole;
    if (share < 1 || !steering->companions.all_framed || size_of(plan->goal) > 0)
        cost += cost_of_spread(&steering->companions, from, cs_within(camera, from, reach));
    return instant == LAST && cost < s->least
               ? cost + cost_of_hiding(s, from, camera, &plan->length)
               : cost;
}

static void try_goal(search *s, cs_offset goal, bool present) {
    cs_plan plan = {goal, INFINITY};
    double cost = cost_of_goal(s, goal) + (present ? 0 : PRICE_OF_CHANGE);
    for (int instant = LAST; instant >= 0 && cost < s->least; instant--)
        cost += cost_at(s, instant, present, &plan);
    if (cost < s->least) {
        s->least = cost;
        s->best = plan;
    }
}

cs_plan cs_plan_ahead(const cs_steering *steering, const cs_outlook *outlook) {
    search s = {.steering = steering,
                .outlook = outlook,
                .scene = steering->clearance.obstacles.scene,
                .prices = steering->companions.group ? &GROUP : &LONE,
                .best = {.length = INFINITY},
                .least = INFINITY};
    bool fixed = steering->wanted.mounting.mounted;
    cs_offset first = outlook->swings && !fixed ? outlook->goal : OFFSETS[0];
    predict_subject(&s);
    try_goal(&s, first, true);
    for (size_t i = 0; i < sizeof OFFSETS / sizeof *OFFSETS && !fixed; i++)
        if (size_of(offset_between(first, OFFSETS[i])) > 0)
            try_goal(&s, OFFSETS[i], false);
    return s.best;
}
