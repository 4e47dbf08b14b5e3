/* The auto-director: scores the players, and sets a camera's target to the best. */
#include "client/api/axes.h"
#include "client/api/sized.h"
#include "client/frame/changes.h"
#include "proto/vector.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_SHOT 3.0    /* seconds */
#define MOTION_MEMORY 1.0 /* seconds: the time constant over which motion is forgotten */
#define LEAD 1.1          /* by which a rival must beat the target's distance or motion */

/* Those who are present, and as many again who only have a priority. */
enum { CANDIDATES_MAX = 2 * CS_PLAYERS_MAX };

typedef struct candidate {
    uint64_t id;
    bool present;
    double priority, motion;
    cs_vec hips;
} candidate;

struct camsync_director {
    camsync_client *client;
    char camera[CS_NAME_SIZE];
    camsync_director_rules rules; /* in camsync's axes */
    bool camera_seen;
    cs_maybe_id target;           /* as last seen or set */
    double shot_left;             /* seconds for which the target is kept, unless it leaves */
    double yield_left;            /* seconds for which a person's choice stands */
    uint32_t count, ranked_count; /* candidates, and those with a priority */
    candidate candidates[CANDIDATES_MAX]; /* by id */
};

/* The players -----------------------------------------------------------------------------------*/

static candidate *find_or_add(camsync_director *d, uint64_t id) {
    uint32_t low = 0, high = d->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (d->candidates[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    candidate *c = &d->candidates[low];
    if (low < d->count && c->id == id)
        return c;
    if (d->count == CANDIDATES_MAX)
        return NULL;
    memmove(c + 1, c, (d->count++ - low) * sizeof *c);
    *c = (candidate){.id = id};
    return c;
}

static void forget_absent(camsync_director *d) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < d->count; i++)
        if (d->candidates[i].present || d->candidates[i].priority != 0)
            d->candidates[kept++] = d->candidates[i];
    d->count = kept;
}

/* A jump that the camera would take as a warp is not motion. */
static void survey(camsync_director *d, double dt) {
    double kept = exp(-dt / MOTION_MEMORY), warp = cs_param_by_id(CS_TELEPORT)->initial;
    for (uint32_t i = 0; i < d->count; i++) {
        candidate *c = &d->candidates[i];
        c->present = false;
        c->motion = c->motion > 1e-6 ? c->motion * kept : 0;
    }
    const cs_players *players = d->client->timing.players;
    cs_shown_player shown;
    for (uint32_t i = 0; i < cs_players_count(players); i++) {
        candidate *c = cs_players_at(players, i, &shown) ? find_or_add(d, shown.player->id) : NULL;
        if (!c)
            continue;
        double moved = cs_players_moved(players, &shown);
        c->present = true;
        c->hips = cs_sample_bone(&shown.sample, CS_BONE_HIPS);
        c->motion += moved <= warp ? moved : 0;
    }
    forget_absent(d);
}

/* Picking ---------------------------------------------------------------------------------------*/

static bool is_target(const camsync_director *d, const candidate *c) {
    return d->target.count > 0 && d->target.id[0] == c->id;
}

static bool in_zone(const camsync_director_rules *rules, cs_vec off) {
    const double *half = rules->zone_half;
    return fabs(off.x) <= fabs(half[0]) && fabs(off.y) <= fabs(half[1]) &&
           fabs(off.z) <= fabs(half[2]);
}

/* Higher is better, and -INFINITY is never picked. Of equals, the lowest id wins. */
static double score(const camsync_director *d, const candidate *c) {
    cs_vec off = cs_sub(c->hips, cs_vec_from(d->rules.point));
    double lead = is_target(d, c) ? LEAD : 1;
    switch (d->rules.pick) {
    case CAMSYNC_PICK_NEAREST:
        return -cs_length(off) / lead;
    case CAMSYNC_PICK_ZONE:
        if (!in_zone(&d->rules, off))
            return -INFINITY;
        return is_target(d, c) ? 1 : -cs_length(off);
    case CAMSYNC_PICK_MOTION:
        return c->motion * lead;
    case CAMSYNC_PICK_PRIORITY:
        return c->priority;
    default:
        return is_target(d, c) ? -1 : d->target.count > 0 && c->id > d->target.id[0];
    }
}

/* The player to change to, or NULL to keep the shot. */
static const candidate *pick(const camsync_director *d) {
    const candidate *best = NULL;
    double most = -INFINITY;
    for (const candidate *c = d->candidates; c < d->candidates + d->count; c++) {
        if (c->present && is_target(d, c) && d->shot_left > 0)
            return NULL;
        double points = c->present && c->priority >= 0 ? score(d, c) : -INFINITY;
        if (points > most || (points == most && best && is_target(d, c))) {
            most = points;
            best = c;
        }
    }
    return best && !is_target(d, best) ? best : NULL;
}

/* The camera ------------------------------------------------------------------------------------*/

/* Notes what others have done to the camera. False if it has been removed. */
static bool watch_camera(camsync_director *d) {
    const cs_camera_state *state = cs_cameras_find(&d->client->cameras, d->camera);
    const cs_camera *camera = state ? cs_camera_seen(state) : NULL;
    if (!camera)
        return !d->camera_seen;
    camsync_camera_info info = {.size = sizeof info};
    bool held = camsync_camera_named(d->client, d->camera, &info) == CS_OK &&
                info.flags & CAMSYNC_CAMERA_HELD;
    cs_maybe_id target = cs_camera_rig(camera)->target;
    if (held || (d->camera_seen && memcmp(&target, &d->target, sizeof target) != 0))
        d->yield_left = d->rules.min_shot;
    d->target = target;
    d->camera_seen = true;
    return true;
}

static int send_target(camsync_director *d, uint64_t id) {
    cs_record set;
    cs_record_begin(&set, CS_SET, d->camera);
    cs_record_set(&set, CS_TARGET, &(cs_value){.count = 1, .ids = {id}});
    cs_record_set_blend(&set, d->rules.blend, CS_EASE_SMOOTH, 0, NULL);
    d->target = (cs_maybe_id){1, {id}};
    d->shot_left = d->rules.min_shot;
    d->camera_seen = true;
    int result = cs_changes_set(d->client, &set);
    return result == CS_OK ? 1 : result;
}

/* Frames that add up to a shot's length end it, whatever their rounding. */
static double run_down(double left, double dt) {
    return left - dt > 1e-9 ? left - dt : 0;
}

int32_t camsync_director_update(camsync_director *director, double dt) {
    if (!director)
        return CS_E_INVALID;
    camsync_client *client = director->client;
    if (!(dt >= 0 && isfinite(dt)))
        return cs_fail(&client->error, CS_E_INVALID, "dt must be 0 or more, not %g", dt);
    survey(director, dt);
    director->shot_left = run_down(director->shot_left, dt);
    director->yield_left = run_down(director->yield_left, dt);
    if (!cs_client_playing(client) || !watch_camera(director) || director->yield_left > 0)
        return 0;
    const candidate *next = pick(director);
    return next ? send_target(director, next->id) : 0;
}

/* Setting up ------------------------------------------------------------------------------------*/

static int check_rules(const camsync_director_rules *rules, cs_error *error) {
    int64_t unused;
    if (cs_time_from_seconds(rules->min_shot, CS_BLEND_MAX, "min_shot", &unused, error) != CS_OK ||
        cs_time_from_seconds(rules->blend, CS_BLEND_MAX, "blend", &unused, error) != CS_OK)
        return CS_E_INVALID;
    if (rules->pick < CAMSYNC_PICK_NEAREST || rules->pick > CAMSYNC_PICK_ROTATION)
        return cs_fail(error, CS_E_INVALID, "pick is %d, which is no CAMSYNC_PICK_ value",
                       (int)rules->pick);
    if (!cs_vec_in_space(cs_vec_from(rules->point)) ||
        !cs_vec_in_space(cs_vec_from(rules->zone_half)))
        return cs_fail(error, CS_E_INVALID, "point and zone_half must be finite, and within 1e9");
    return CS_OK;
}

int32_t camsync_director_set_rules(camsync_director *director,
                                   const camsync_director_rules *rules) {
    camsync_director_rules given;
    if (!director ||
        CS_SIZED_READ(camsync_director_rules, &given, rules, &director->client->error) != CS_OK ||
        check_rules(&given, &director->client->error) != CS_OK)
        return CS_E_INVALID;
    director->rules = given;
    if (given.min_shot == 0)
        director->rules.min_shot = USUAL_SHOT;
    director->shot_left = cs_min(director->shot_left, director->rules.min_shot);
    cs_axes_point_in(director->client->axes, director->rules.point);
    cs_axes_point_in(director->client->axes, director->rules.zone_half);
    return CS_OK;
}

int32_t camsync_director_set_priority(camsync_director *director, uint64_t id, double priority) {
    if (!director)
        return CS_E_INVALID;
    cs_error *error = &director->client->error;
    if (!isfinite(priority))
        return cs_fail(error, CS_E_INVALID, "the priority is not finite");
    if (director->count == CANDIDATES_MAX)
        forget_absent(director);
    candidate *c = find_or_add(director, id);
    uint32_t others = director->ranked_count - (c && c->priority != 0);
    if (!c || (priority != 0 && others == CS_PLAYERS_MAX))
        return cs_fail(error, CS_E_LIMIT, "%d players already have a priority other than 0",
                       CS_PLAYERS_MAX);
    director->ranked_count = others + (priority != 0);
    c->priority = priority;
    return CS_OK;
}

int32_t camsync_director_open(camsync_client *client, const char *camera,
                              const camsync_director_rules *rules, camsync_director **director) {
    if (!client)
        return CS_E_INVALID;
    if (!director)
        return cs_fail(&client->error, CS_E_INVALID, "the place for the director is NULL");
    *director = NULL;
    camsync_director *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(&client->error);
    made->client = client;
    if (cs_check_writable(client) != CS_OK ||
        cs_name_set(made->camera, camera, "camera", &client->error) != CS_OK ||
        camsync_director_set_rules(made, rules) != CS_OK) {
        free(made);
        return client->error.code;
    }
    *director = made;
    return CS_OK;
}

void camsync_director_close(camsync_director *director) {
    free(director);
}
