#include "client/solver/steer.h"

/* Speeds are in metres or degrees a second, and rates are the natural frequencies of springs. */
#define SENSING 0.05 /* seconds over which the subject's velocity is measured */
#define SWING_DEGREES 300.0
#define SWING_METRES 10.0
#define SLIDE_METRES 14.0
#define SLIDE_IN_RATE 14.0
#define SLIDE_OUT_RATE 6.0
#define ESCAPE_RATE 10.0   /* sliding out from nearer than CS_STEER_ROOM */
#define PUSH_DEGREES 400.0 /* away from a wall that leaves less room than that */
#define DETOUR_METRES 16.0
#define FASTEST 26.0 /* whatever the cause; against a lone subject */
#define LENS_RATE 14.0
#define LENS_DEGREES 215.0 /* with the wanted arm's own turning */
#define LENS_WAIT 50.0     /* degrees behind: from half of this on, the swing waits for the lens */
#define LENS_SLACK 0.85    /* the share of the picture by which the lens may be behind */

#define CUSHION                                                                                    \
    0.1         /* metres more than `avoid` from a wall at which the camera starts to give way */
#define FAR 6.0 /* metres behind an obstacle: too far to hurry round it */
#define PATIENCE                                                                                   \
    0.5             /* seconds that the subject may be hidden before a cut; twice that when far    \
                     */
#define CROWDED 0.5 /* seconds for which a player in the way is sat out */

static cs_offset offset_of(const cs_steer *steer) {
    return (cs_offset){steer->azimuth.value, steer->elevation.value};
}

static const cs_scene *scene_of(const cs_steering *s) {
    return s->clearance.obstacles.scene;
}

static cs_vec place_on_arm(const cs_steer *steer, const cs_steering *s) {
    return cs_steer_scaled(steer, cs_swung_position(&s->wanted, offset_of(steer)));
}

cs_vec cs_steer_scaled(const cs_steer *steer, cs_vec point) {
    return steer->share.value == 1 ? point : cs_between(steer->origin, point, steer->share.value);
}

/* The view is scaled about the subject, which therefore keeps its place in the picture. */
void cs_steer_apply(const cs_steer *steer, cs_view *view) {
    *view = cs_swung(view, offset_of(steer));
    view->heading += steer->lens_azimuth.value;
    view->tilt -= steer->lens_elevation.value;
    view->pivot = cs_steer_scaled(steer, view->pivot);
    view->distance *= steer->share.value;
}

/* Planning --------------------------------------------------------------------------------------*/

/* Returns how far the wanted place has moved against the subject. A cut of the camera's own
 * parameters starts steering afresh. */
static double sense(cs_steer *steer, const cs_steering *s, double dt) {
    cs_vec origin = s->clearance.origin, wanted = cs_sub(cs_view_position(&s->wanted), origin);
    double moved = cs_distance(wanted, steer->wanted);
    if (moved > cs_max(1, cs_length(wanted) / 4) + 2 * FASTEST * dt)
        *steer = (cs_steer){.velocity = steer->velocity};
    if (steer->placed && dt > 1e-9) {
        double gain = 1 - exp(-dt / SENSING);
        double turn = cs_wrap_degrees(s->wanted.azimuth - steer->facing) / dt;
        steer->velocity =
            cs_between(steer->velocity, cs_scale(cs_sub(origin, steer->origin), 1 / dt), gain);
        steer->turn_rate = cs_lerp(steer->turn_rate, cs_clamp(turn, -360, 360), gain);
    }
    steer->still = cs_length(steer->velocity) < 0.5 ? steer->still + dt : 0;
    steer->origin = origin;
    steer->wanted = wanted;
    steer->facing = s->wanted.azimuth;
    return moved;
}

static void plan(cs_steer *steer, const cs_steering *s) {
    cs_outlook outlook = {.velocity = steer->velocity,
                          .turn_rate = steer->turn_rate,
                          .players = steer->crowded > CROWDED,
                          .swings = steer->placed && steer->still < CS_STEER_STILL,
                          .offset = offset_of(steer),
                          .goal = steer->plan.goal,
                          .length = cs_distance(steer->position, steer->origin),
                          .share = steer->share.value};
    steer->plan = cs_plan_ahead(s, &outlook);
}

/* Swinging --------------------------------------------------------------------------------------*/

/* Takes back as much of a step of two springs as makes it no longer than `most`. */
static void limit_step(cs_spring *a, cs_spring *b, cs_offset from, double most) {
    double moved = hypot(a->value - from.azimuth, b->value - from.elevation);
    if (moved <= most)
        return;
    double share = most / moved;
    *a = (cs_spring){cs_lerp(from.azimuth, a->value, share), a->speed * share};
    *b = (cs_spring){cs_lerp(from.elevation, b->value, share), b->speed * share};
}

static void swing(cs_steer *steer, double dt) {
    cs_offset from = offset_of(steer), goal = steer->plan.goal;
    double length = cs_max(cs_distance(steer->position, steer->origin), 0.1);
    cs_spring_step(&steer->azimuth, from.azimuth + cs_turn_between(from.azimuth, goal.azimuth),
                   CS_SWING_RATE, dt);
    cs_spring_step(&steer->elevation, goal.elevation, CS_SWING_RATE, dt);
    double behind = hypot(steer->lens_azimuth.value, steer->lens_elevation.value);
    double fastest = SWING_DEGREES * cs_clamp(2 - 2 * behind / LENS_WAIT, 0.2, 1);
    limit_step(&steer->azimuth, &steer->elevation, from,
               cs_min(fastest, SWING_METRES / length * CS_RADIAN) * dt);
    steer->azimuth.value = cs_wrap_degrees(steer->azimuth.value);
}

static bool has_room(const cs_steer *steer, const cs_steering *s, cs_offset way, double share) {
    cs_offset offset = {steer->azimuth.value + way.azimuth * share,
                        steer->elevation.value + way.elevation * share};
    cs_vec end = cs_within(cs_swung_position(&s->wanted, offset), steer->origin, CS_STEER_ROOM);
    return cs_sweep_walls(scene_of(s), steer->origin, end, s->clearance.radius) >= 1;
}

static void push(cs_spring *spring, double by) {
    spring->value += by;
    if (spring->speed * by < 0)
        spring->speed = 0;
}

/* A wall that would squeeze the camera against the subject pushes the arm along itself instead. */
static void keep_room(cs_steer *steer, const cs_steering *s, double dt) {
    static const cs_offset ways[] = {{12, 0},  {-12, 0}, {0, 12},  {0, -12}, {30, 0},
                                     {-30, 0}, {0, 30},  {0, -30}, {60, 0},  {-60, 0},
                                     {0, 60},  {100, 0}, {-100, 0}};
    const cs_offset *way = ways, *end = ways + sizeof ways / sizeof *ways;
    if (s->wanted.mounting.mounted || steer->still > CS_STEER_STILL || dt == 0 ||
        has_room(steer, s, *way, 0))
        return;
    while (way < end && !has_room(steer, s, *way, 1))
        way++;
    if (way == end)
        return;
    double tight = 0, roomy = cs_min(PUSH_DEGREES * dt / hypot(way->azimuth, way->elevation), 1);
    for (int i = 0; i < 4; i++) {
        double middle = (tight + roomy) / 2;
        *(has_room(steer, s, *way, middle) ? &roomy : &tight) = middle;
    }
    push(&steer->azimuth, way->azimuth * roomy);
    push(&steer->elevation, way->elevation * roomy);
}

/* The lens stays where it was when the arm swings from `from`, and catches up at its own pace. */
static void follow_with_lens(cs_steer *steer, const cs_steering *s, cs_offset from, double dt) {
    cs_spring *across = &steer->lens_azimuth, *up = &steer->lens_elevation;
    across->value -= cs_wrap_degrees(steer->azimuth.value - from.azimuth);
    up->value -= steer->elevation.value - from.elevation;
    cs_offset behind = {across->value, up->value};
    cs_spring_step(across, 0, LENS_RATE, dt);
    cs_spring_step(up, 0, LENS_RATE, dt);
    double pan = across->value - behind.azimuth, moved = hypot(pan, up->value - behind.elevation);
    double turning = steer->turn_rate, along = moved > 0 ? turning * pan / moved : 0;
    double spare = LENS_DEGREES * LENS_DEGREES - turning * turning + along * along;
    limit_step(across, up, behind, cs_max(sqrt(cs_max(spare, 0)) - along, 0) * dt);
    double slack = cs_lens_of(s->wanted.fov) * LENS_SLACK;
    double most_across = cs_fov_of(slack * CS_USUAL_ASPECT) / 2;
    double most_up = cs_fov_of(slack) / 2;
    across->value = cs_clamp(across->value, -most_across, most_across);
    up->value = cs_clamp(up->value, -most_up, most_up);
}

/* Sliding, and checking the place ---------------------------------------------------------------*/

/* Returns whether the whole arm is clear, with room to spare. */
static bool slide(cs_steer *steer, const cs_steering *s, double dt) {
    cs_vec end = cs_swung_position(&s->wanted, offset_of(steer));
    double whole = cs_max(cs_distance(end, steer->origin), 1e-9), from = steer->share.value;
    bool passed;
    double clear = cs_sweep_past_poles(scene_of(s), steer->origin, end,
                                       s->clearance.radius + CUSHION, &passed);
    double goal =
        cs_min(cs_max(clear, CS_STEER_ROOM / whole), cs_min(steer->plan.length / whole, 1));
    double rate = goal < from                    ? SLIDE_IN_RATE
                  : from * whole < CS_STEER_ROOM ? ESCAPE_RATE
                                                 : SLIDE_OUT_RATE;
    double most = SLIDE_METRES * dt / whole;
    cs_spring_step(&steer->share, goal, rate, dt);
    steer->share.value =
        cs_clamp(cs_clamp(steer->share.value, from - most, from + most), 0, cs_max(from, 1));
    return clear >= 1 && !passed && steer->share.value <= 1;
}

/* Finds the offset and the share that put the camera at `position`, if there are any. */
static bool move_to(cs_steer *steer, const cs_view *wanted, cs_vec position) {
    cs_vec way = cs_sub(position, steer->origin), start = cs_sub(steer->origin, wanted->pivot);
    double a = cs_dot(way, way), b = cs_dot(way, start);
    double discriminant = b * b - a * (cs_dot(start, start) - wanted->distance * wanted->distance);
    if (a < 1e-6 || discriminant < 0 || wanted->mounting.mounted)
        return false;
    double times = (sqrt(discriminant) - b) / a;
    cs_view view = *wanted;
    cs_reach(&view, cs_along(steer->origin, way, times));
    if (times < 0.005 || fabs(view.elevation) > CS_STEER_STEEPEST)
        return false;
    steer->azimuth.value = cs_wrap_degrees(view.azimuth - wanted->azimuth);
    steer->elevation.value = view.elevation - wanted->elevation;
    steer->share.value = 1 / times;
    return true;
}

/* A hair narrower than `avoid`, since the camera may be resting against a wall. */
static bool is_clear(const cs_steering *s, cs_vec from, cs_vec to) {
    return cs_sweep_walls(scene_of(s), from, to, s->clearance.radius * 0.999) >= 1;
}

/* Puts the camera `share` of the way from the subject to `position`, which has been swept. */
static void settle(cs_steer *steer, cs_vec position, double share) {
    if (share < 1)
        steer->share = (cs_spring){steer->share.value * share, cs_min(steer->share.speed, 0)};
    steer->position = cs_between(steer->origin, position, share);
    steer->waypoint = steer->origin;
    steer->hidden = 0;
}

/* With something between the subject and `position`: goes there all the same if the obstacle is a
 * pole, is far off, or leaves the subject in sight; or else goes after the subject. */
static bool go_round(cs_steer *steer, const cs_steering *s, cs_vec position, bool sits_out,
                     double dt) {
    bool may_go = sits_out || (cs_no_wall_between(scene_of(s), steer->origin, position) &&
                               is_clear(s, position, steer->waypoint));
    if (!may_go || !is_clear(s, steer->position, position)) {
        position = cs_within(steer->waypoint, steer->position, DETOUR_METRES * dt);
        if (!is_clear(s, steer->position, position) || !move_to(steer, &s->wanted, position))
            return false;
    }
    steer->position = position;
    return true;
}

/* `carried` is where the camera would be if it had only gone along with the subject. */
static void travel(cs_steer *steer, const cs_steering *s, cs_vec carried, double dt) {
    bool open = slide(steer, s, dt), passed = false;
    double most = FASTEST * dt + 1e-9;
    double radius = s->clearance.radius;
    cs_vec position = place_on_arm(steer, s), slowed = cs_within(position, carried, most);
    if (cs_distance(position, carried) > most && move_to(steer, &s->wanted, slowed)) {
        position = slowed;
        open = false;
    }
    double clear =
        open ? 1 : cs_sweep_past_poles(scene_of(s), steer->origin, position, radius, &passed);
    cs_vec seen = cs_between(steer->origin, position, clear);
    if (!passed && (clear >= 1 || cs_distance(seen, carried) <= most)) {
        settle(steer, position, clear);
        return;
    }
    bool far = cs_distance(seen, position) > FAR;
    steer->hidden += passed ? 0 : dt;
    if (steer->hidden >= (far ? 2 : 1) * PATIENCE ||
        !go_round(steer, s, position, passed || far, dt))
        settle(steer, position, cs_sweep_walls(scene_of(s), steer->origin, position, radius));
}

/* It does not start beyond a pole: only a camera that has moved there knows that place to be free.
 */
static void start(cs_steer *steer, const cs_steering *s) {
    plan(steer, s);
    steer->placed = true;
    steer->azimuth.value = steer->plan.goal.azimuth;
    steer->elevation.value = steer->plan.goal.elevation;
    steer->share.value = 1;
    cs_vec end = place_on_arm(steer, s);
    settle(steer, end, cs_sweep_walls(scene_of(s), steer->origin, end, s->clearance.radius));
}

/* A lone subject's camera goes as fast as its own parameters take it, as on a long crane. A
 * group's is carried along only if all its members are too fast to keep up with, so it does not
 * dive after one who falls. */
void cs_steer_step(cs_steer *steer, const cs_steering *s, bool replan, double dt) {
    cs_vec carried = cs_add(steer->position, cs_sub(s->clearance.origin, steer->origin));
    double driven = sense(steer, s, dt) * steer->share.value;
    if (!steer->placed) {
        start(steer, s);
        return;
    }
    double too_fast = cs_clamp(cs_length(s->companions.velocity) / FASTEST - 1, 0, 0.5) * 2;
    if (s->companions.group)
        carried = cs_along(steer->position, s->companions.velocity, too_fast * dt);
    else if (driven > (FASTEST - SWING_METRES / 2) * dt)
        carried = place_on_arm(steer, s);
    if (replan)
        plan(steer, s);
    cs_offset from = offset_of(steer);
    swing(steer, dt);
    keep_room(steer, s, dt);
    travel(steer, s, carried, dt);
    follow_with_lens(steer, s, from, dt);
    bool crowded = cs_sweep_players(&s->clearance.obstacles, steer->origin,
                                    cs_add(steer->origin, steer->wanted), 0) < 1;
    steer->crowded = crowded ? steer->crowded + dt : 0;
}
