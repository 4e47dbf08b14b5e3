#include "client/demo/performers.h"

#include "proto/vector.h"

/* Seconds into each round of the athlete's. */
static const double ROUND = 6, THROW = 0.5, BRAKE = 1.7, FALL = 2.4, FETCH = 5.8;
static const double LAP_START = 0.9, LAP_END = 5.6;
static const double BALL_SPEED = 7, GRAVITY = 9.81, THROW_HEIGHT = 1.85;
static const cs_vec mound = {-4.5, 0, -3}; /* from which the ball is thrown along +X */

/* A body in its own axes: x to its left, y up, z ahead. */
typedef struct stance {
    cs_vec hips, lean, hands[2], feet[2];
} stance;

static double wave(double time, double period) {
    return sin(2 * M_PI * time / period);
}

static double ramp(double time, double from, double to) {
    return cs_smooth(cs_clamp((time - from) / (to - from), 0, 1));
}

static cs_vec in_world(cs_vec own, cs_vec place, double facing) {
    cs_turn turn = cs_turn_of(facing);
    return cs_add(place, (cs_vec){own.x * turn.cos + own.z * turn.sin, own.y,
                                  own.z * turn.cos - own.x * turn.sin});
}

static void embody(const stance *s, cs_vec place, double facing, camsync_player *player) {
    cs_vec spine = {s->lean.x, 1, s->lean.z};
    const cs_vec bones[] = {[CAMSYNC_BONE_HEAD] = cs_along(s->hips, spine, 0.64),
                            [CAMSYNC_BONE_NECK] = cs_along(s->hips, spine, 0.52),
                            [CAMSYNC_BONE_CHEST] = cs_along(s->hips, spine, 0.32),
                            [CAMSYNC_BONE_HIPS] = s->hips,
                            [CAMSYNC_BONE_ROOT] = {0, 0, 0},
                            [CAMSYNC_BONE_LEFT_HAND] = s->hands[0],
                            [CAMSYNC_BONE_RIGHT_HAND] = s->hands[1],
                            [CAMSYNC_BONE_LEFT_FOOT] = s->feet[0],
                            [CAMSYNC_BONE_RIGHT_FOOT] = s->feet[1]};
    size_t count = sizeof bones / sizeof *bones;
    *player = (camsync_player){.bone_mask = (1u << count) - 1, .facing = facing, .height = 1.75};
    for (size_t i = 0; i < count; i++)
        cs_vec_store(in_world(bones[i], place, facing), player->bones[i]);
}

/* `side` is -1 for the dancer on the audience's left, and 1 for the other. */
static void dance(double time, double side, camsync_player *player) {
    double beat = wave(time, 1.2), apart = 1 + 0.4 * wave(time, 6);
    stance s = {.hips = {0.06 * beat, 0.92 + 0.025 * wave(time + 0.15, 0.6), 0},
                .lean = {-0.1 * beat, 0, 0.04}};
    for (int i = 0; i < 2; i++) {
        double out = i ? -1 : 1, step = cs_max(-out * beat, 0);
        cs_turn arm = cs_turn_of(90 + 58 * out * wave(time + 0.5 * side, 2.4));
        s.hands[i] = (cs_vec){out * (0.18 + 0.42 * arm.sin), 1.38 - 0.48 * arm.cos, 0.16};
        s.feet[i] = (cs_vec){out * (0.17 + 0.12 * step), 0.07 + 0.16 * step * step, 0.1 * step};
    }
    cs_vec place = {side * apart, 0, side * 0.45 * wave(time, 4)};
    embody(&s, place, -side * 18 + 22 * wave(time + side, 4), player);
}

/* Drawn back at the start of a round, and swung forward to leave at the ball's speed. */
static cs_vec throwing_hand(double round_time) {
    const double swing = 0.2, reach = 0.35;
    double share = cs_clamp(1 - (THROW - round_time) / swing, 0, 1);
    return (cs_vec){-0.25, THROW_HEIGHT, reach - BALL_SPEED * swing / 2 * (1 - share * share)};
}

static void throw_and_run(double time, camsync_player *player) {
    const double long_radius = 3, short_radius = 2, strides = 7;
    double t = fmod(time, ROUND), lap = ramp(t, LAP_START, LAP_END);
    double pace = ramp(t, LAP_START, LAP_START + 0.6) - ramp(t, LAP_END - 0.6, LAP_END);
    double raised = 1 - ramp(t, THROW, LAP_START) + ramp(t, LAP_END - 0.3, FETCH);
    cs_turn round = cs_turn_of(360 * lap), stride = cs_turn_of(360 * strides * lap);
    stance s = {.hips = {0, 0.93 - 0.04 * pace, 0}, .lean = {0, 0, 0.22 * pace}};
    for (int i = 0; i < 2; i++) {
        double out = i ? -1 : 1, swing = out * stride.sin * pace;
        s.hands[i] = (cs_vec){0.25 * out, 0.92 + 0.22 * pace - 0.1 * swing, 0.15 - 0.3 * swing};
        s.feet[i] = (cs_vec){0.12 * out, 0.07 + 0.16 * pace * (1 + out * stride.cos),
                             0.5 * swing + 0.2 * out * (1 - pace)};
    }
    s.hands[1] = cs_between(s.hands[1], throwing_hand(t < LAP_START ? t : 0), raised);
    cs_vec lap_place = {long_radius * round.sin, 0, short_radius * (round.cos - 1)};
    embody(&s, cs_add(mound, lap_place),
           cs_atan2(long_radius * round.cos, -short_radius * round.sin), player);
}

void cs_performer_at(size_t index, double time, camsync_player *player) {
    if (index < 2)
        dance(time, index ? 1 : -1, player);
    else
        throw_and_run(time, player);
    player->id = index + 1;
}

/* Straight and level, then an even braking to a halt, then a free fall. */
static cs_vec flight(double t) {
    double braking = cs_clamp(t - BRAKE, 0, FALL - BRAKE), falling = cs_max(t - FALL, 0);
    cs_vec own = throwing_hand(t);
    own.z += BALL_SPEED * (cs_clamp(t, THROW, BRAKE) - THROW + braking -
                           braking * braking / (2 * (FALL - BRAKE)));
    own.y = cs_max(own.y - GRAVITY * falling * falling / 2, CS_BALL_RADIUS);
    return in_world(own, mound, 90);
}

bool cs_ball_thrown(double previous, double time) {
    return floor((time - THROW) / ROUND) > floor((previous - THROW) / ROUND);
}

void cs_ball_at(double previous, double time, camsync_player *ball) {
    double throws = floor((time - FETCH) / ROUND) + 1;
    bool fetched = throws > floor((previous - FETCH) / ROUND) + 1;
    *ball = (camsync_player){.id = CS_BALL,
                             .bone_mask = 1u << CAMSYNC_BONE_HEAD,
                             .flags = fetched ? CAMSYNC_PLAYER_WARP : 0,
                             .height = 2 * CS_BALL_RADIUS};
    cs_vec_store(flight(time - throws * ROUND), ball->bones[CAMSYNC_BONE_HEAD]);
}
