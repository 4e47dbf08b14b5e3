#include "client/director/action.h"

#include "camsync_level.h"
#include "proto/axes.h"

#include <stddef.h>

#define SMOOTHING 0.4 /* seconds: the time constant of interest and speed */
#define MEMORY 10.0   /* seconds: that of fame and pressure */
#define NEAR 12.0     /* metres at which an encounter counts for half */
#define NEAR_BALL 5.0 /* the same for a player and the ball */
#define RUNNING 4.0   /* metres a second */

enum { SIGHT_TESTS = 3 }; /* for each player: of its likeliest encounters */

static uint32_t index_of(const cs_action *action, uint64_t id, uint32_t from) {
    while (from < action->count && action->actors[from].id != id)
        from++;
    return from;
}

const cs_actor *cs_action_find(const cs_action *action, uint64_t id) {
    uint32_t index = index_of(action, id, 0);
    return index < action->count ? &action->actors[index] : NULL;
}

void cs_action_credit(cs_action *action, uint64_t doer, uint64_t victim) {
    for (cs_actor *actor = action->actors; actor < action->actors + action->count; actor++) {
        actor->fame += actor->id == doer && doer != victim;
        if (actor->id == victim)
            actor->pressure = 0;
    }
}

bool cs_action_in_sight(const cs_action *action, cs_vec from, cs_vec to) {
    double start[3], end[3];
    cs_vec_store(from, start);
    cs_vec_store(to, end);
    cs_axes_point_out(action->axes, start);
    cs_axes_point_out(action->axes, end);
    return camsync_cast(action->client, start, end, 0) >= 1;
}

/* Reading the players ---------------------------------------------------------------------------*/

/* The head, or the highest bone that there is: they are numbered from the top. */
static cs_vec head_of(const camsync_player *player, int32_t axes) {
    int bone = CAMSYNC_BONE_HEAD;
    while (bone < CAMSYNC_BONE_RIGHT_FOOT && !(player->bone_mask >> bone & 1))
        bone++;
    double head[3] = {player->bones[bone][0], player->bones[bone][1], player->bones[bone][2]};
    cs_axes_point_in(axes, head);
    return cs_vec_from(head);
}

/* Puts the player's actor at `index`, from among those after it or afresh. */
static cs_actor *actor_at(cs_action *action, uint32_t index, uint64_t id, cs_vec head) {
    uint32_t found = index_of(action, id, index);
    cs_actor actor = {.id = id, .head = head};
    if (found < action->count)
        actor = action->actors[found];
    else if (action->count < CS_ACTORS_MAX)
        action->count++;
    if (found < action->count && found != index)
        action->actors[found] = action->actors[index];
    action->actors[index] = actor;
    return &action->actors[index];
}

static void read_players(cs_action *action, double dt, double share) {
    camsync_player_ex seen = {.size = sizeof seen};
    uint32_t count = 0;
    for (; count < CS_ACTORS_MAX && camsync_player_at(action->client, count, &seen) == 0; count++) {
        cs_vec head = head_of(&seen.player, action->axes);
        cs_actor *actor = actor_at(action, count, seen.player.id, head);
        double speed = dt > 0 ? cs_length(cs_sub(head, actor->head)) / dt : 0;
        double facing = cs_axes_facing_in(action->axes, seen.player.facing);
        actor->speed = cs_lerp(actor->speed, cs_min(speed, RUNNING), share);
        actor->head = head;
        actor->aim = cs_basis_of(facing + 180, seen.aim_pitch).forward;
        actor->fame *= exp(-dt / MEMORY);
        actor->pressure = actor->pressure * exp(-dt / MEMORY) + actor->encounter * dt;
    }
    action->count = count;
}

/* Interest --------------------------------------------------------------------------------------*/

static double nearness(double distance, double half_at) {
    return 1 / (1 + distance * distance / (half_at * half_at));
}

/* 1 for an aim dead on, half at about 20 degrees off, and a little for any aim at all. */
static double aiming(const cs_actor *actor, cs_vec direction) {
    return 0.1 + 0.9 / (1 + 16 * (1 - cs_dot(actor->aim, direction)));
}

static double strength(const cs_actor *a, const cs_actor *b) {
    cs_vec way = cs_sub(b->head, a->head);
    double distance = cs_length(way);
    way = cs_scale(way, 1 / cs_max(distance, 1e-6));
    double stirring = cs_min(0.3 + cs_min(a->speed, b->speed), 1);
    return (aiming(a, way) + aiming(b, cs_scale(way, -1))) * nearness(distance, NEAR) * stirring;
}

typedef struct encounter {
    const cs_actor *with;
    double strength;
} encounter;

/* Notes the actor's strongest encounter, and returns the strength of its others. */
static double find_encounters(const cs_action *action, cs_actor *actor) {
    encounter likeliest[SIGHT_TESTS] = {{0}};
    for (const cs_actor *other = action->actors; other < action->actors + action->count; other++) {
        encounter moved = {other, other == actor ? 0 : strength(actor, other)};
        for (int i = 0; i < SIGHT_TESTS; i++)
            if (moved.strength > likeliest[i].strength) {
                encounter weaker = likeliest[i];
                likeliest[i] = moved;
                moved = weaker;
            }
    }
    double others = actor->encounter = 0;
    for (const encounter *e = likeliest; e < likeliest + SIGHT_TESTS && e->with; e++) {
        if (!cs_action_in_sight(action, actor->head, e->with->head))
            continue;
        if (actor->encounter > 0) {
            others += e->strength;
            continue;
        }
        actor->encounter = e->strength;
        actor->rival = e->with->id;
        actor->rival_distance = cs_length(cs_sub(e->with->head, actor->head));
    }
    return others;
}

static double interest_now(const cs_action *action, cs_actor *actor, const cs_actor *ball) {
    double own = 0.1 + 0.15 * actor->speed / RUNNING + 0.1 * cs_min(actor->fame, 3);
    if (!ball) {
        double others = find_encounters(action, actor);
        const cs_actor *rival = actor->encounter > 0 ? cs_action_find(action, actor->rival) : actor;
        double pressure = cs_min(cs_max(actor->pressure, rival->pressure) / 3, 1.5);
        return own + (actor->encounter + 0.3 * others) * (0.4 + pressure);
    }
    actor->encounter = 0;
    if (actor == ball)
        return 3;
    return own + 2 * nearness(cs_length(cs_sub(ball->head, actor->head)), NEAR_BALL);
}

void cs_action_update(cs_action *action, const camsync_direct_rules *rules, double dt) {
    double share = 1 - exp(-dt / SMOOTHING);
    read_players(action, dt, share);
    const cs_actor *ball =
        rules->flags & CAMSYNC_DIRECT_BALL ? cs_action_find(action, rules->ball) : NULL;
    for (cs_actor *actor = action->actors; actor < action->actors + action->count; actor++)
        actor->interest = cs_lerp(actor->interest, interest_now(action, actor, ball),
                                  actor->interest > 0 ? share : 1);
}
