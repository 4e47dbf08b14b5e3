/* The functions that client.gd calls. Each takes the client first, and returns a camsync result. */
#include "client/bindings/godot/variant.h"

#include <camsync.h>
#include <stdlib.h>

typedef struct session {
    camsync_client *client;
    cs_variant walls; /* zeroed, it is null */
} session;

#define FUNCTION(name)                                                                             \
    static int64_t run_##name(session *s, cs_call *call);                                          \
    CS_GODOT_EXPORT cs_variant camsync_godot_##name(void *array);                                  \
    cs_variant camsync_godot_##name(void *array) {                                                 \
        cs_call call = {.array = array};                                                           \
        session *s = session_of(&call);                                                            \
        return cs_call_end(&call, run_##name(s, &call));                                           \
    }                                                                                              \
    static int64_t run_##name(session *s, cs_call *call)

#define GIVE(type, from, field) cs_call_give_##type(call, #field, (from).field)

static session closed; /* for the calls that need no client */

static session *session_of(cs_call *call) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a script can hold a pointer in no other way */
    session *s = (session *)(intptr_t)cs_call_int(call);
    return s ? s : &closed;
}

/* Takes over a client that api.gd has opened. */
FUNCTION(adopt) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a script can hold a pointer in no other way */
    camsync_client *client = (camsync_client *)(intptr_t)cs_call_int(call);
    if (!(s = calloc(1, sizeof *s))) {
        camsync_close(client);
        return CAMSYNC_E_MEMORY;
    }
    s->client = client;
    return (intptr_t)s;
}

FUNCTION(close) {
    (void)call;
    if (s != &closed) {
        camsync_close(s->client);
        cs_variant_free(&s->walls);
        free(s);
    }
    return CAMSYNC_OK;
}

FUNCTION(last_error) {
    cs_call_give_text(call, "text", camsync_last_error(s->client));
    return CAMSYNC_OK;
}

FUNCTION(param_id) {
    (void)s;
    return camsync_param_id(cs_call_text(call));
}

#define TAKING(type, name)                                                                         \
    FUNCTION(name) {                                                                               \
        return camsync_##name(s->client, cs_call_##type(call));                                    \
    }

TAKING(text, set_token)
TAKING(text, remove)
TAKING(text, drag)
TAKING(text, release)
TAKING(int, remove_player)
TAKING(real, seek)
TAKING(real, set_speed)

FUNCTION(put_player) {
    camsync_player_ex whole = {.size = sizeof whole};
    camsync_player *player = &whole.player;
    player->id = cs_call_int(call);
    player->flags = cs_call_int(call);
    player->facing = cs_call_real(call);
    player->height = cs_call_real(call);
    player->time = cs_call_real(call);
    whole.aim_pitch = cs_call_real(call);
    whole.aim_roll = cs_call_real(call);
    for (size_t i = 0; i < 4; i++)
        whole.orientation[i] = cs_call_real(call);
    player->bone_mask = cs_call_int(call);
    for (size_t bone = 0; bone < sizeof player->bones / sizeof *player->bones; bone++)
        if (player->bone_mask >> bone & 1)
            cs_call_vector(call, player->bones[bone]);
    return camsync_put_player_ex(s->client, &whole);
}

FUNCTION(update) {
    camsync_step step = {.size = sizeof step, .flags = cs_call_int(call)};
    step.dt = cs_call_real(call);
    step.follow_dt = cs_call_real(call);
    step.game_time = cs_call_real(call);
    return camsync_update_step(s->client, &step);
}

FUNCTION(solve) {
    camsync_pose_ex whole = {.size = sizeof whole};
    const char *camera = cs_call_text(call);
    int result = camsync_solve_ex(s->client, camera, cs_call_real(call), &whole);
    GIVE(vector, whole.pose, position);
    GIVE(vector, whole.pose, forward);
    GIVE(vector, whole.pose, pivot);
    GIVE(quat, whole.pose, rotation);
    GIVE(real, whole.pose, fov);
    GIVE(real, whole.pose, time);
    GIVE(int, whole.pose, flags);
    GIVE(real, whole, roll);
    GIVE(real, whole, focus);
    GIVE(real, whole, aperture);
    GIVE(real, whole, game_time);
    GIVE(int, whole, hide);
    GIVE(int, whole, seen);
    GIVE(int, whole, members);
    return result == CAMSYNC_E_NOT_READY ? CAMSYNC_OK : result;
}

FUNCTION(set_walls) {
    if (!s->client)
        return CAMSYNC_E_INVALID;
    cs_variant_free(&s->walls);
    s->walls = cs_call_variant(call);
    return camsync_set_walls(s->client, cs_call_int(call) ? cs_variant_cast : NULL, &s->walls);
}

FUNCTION(set_number) {
    const char *camera = cs_call_text(call);
    int32_t param = cs_call_int(call);
    return camsync_set(s->client, camera, param, cs_call_real(call));
}

FUNCTION(set_vector) {
    const char *camera = cs_call_text(call);
    int32_t param = cs_call_int(call);
    double xyz[3];
    cs_call_vector(call, xyz);
    return camsync_set_vector(s->client, camera, param, xyz);
}

FUNCTION(set_text) {
    const char *camera = cs_call_text(call);
    int32_t param = cs_call_int(call);
    const char *text = cs_call_text(call);
    return camsync_set_text(s->client, camera, param, text ? text : "");
}

FUNCTION(set_players) {
    const char *camera = cs_call_text(call);
    int32_t param = cs_call_int(call);
    uint32_t count = cs_call_int(call);
    uint64_t *ids = calloc(count + 1, sizeof *ids);
    if (!ids)
        return CAMSYNC_E_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        ids[i] = cs_call_int(call);
    int result = camsync_set_players(s->client, camera, param, ids, count);
    free(ids);
    return result;
}

FUNCTION(discard) {
    (void)call;
    camsync_discard(s->client);
    return CAMSYNC_OK;
}

static camsync_blend read_blend(cs_call *call) {
    camsync_blend blend = {.size = sizeof blend};
    blend.seconds = cs_call_real(call);
    blend.ease = cs_call_int(call);
    blend.after = cs_call_real(call);
    blend.turns = cs_call_int(call);
    blend.deadline = cs_call_real(call);
    return blend;
}

FUNCTION(commit) {
    camsync_blend blend = read_blend(call);
    return camsync_commit(s->client, &blend);
}

FUNCTION(last_ticket) {
    (void)call;
    return (int64_t)camsync_last_ticket(s->client);
}

FUNCTION(take) {
    const char *camera = cs_call_text(call);
    camsync_blend blend = read_blend(call);
    return camsync_take(s->client, camera, &blend);
}

FUNCTION(set_rail) {
    const char *rail = cs_call_text(call);
    int32_t loop = cs_call_int(call);
    uint32_t count = cs_call_int(call);
    double *points = calloc(count + 1, sizeof(double[3]));
    if (!points)
        return CAMSYNC_E_MEMORY;
    for (size_t i = 0; i < count; i++)
        cs_call_vector(call, points + 3 * i);
    int result = camsync_set_rail(s->client, rail, points, count, loop);
    free(points);
    return result;
}

FUNCTION(name_player) {
    uint64_t id = cs_call_int(call);
    return camsync_name_player(s->client, id, cs_call_text(call));
}

FUNCTION(grab) {
    const char *camera = cs_call_text(call);
    camsync_hand hand = {.aspect = cs_call_real(call)};
    cs_call_vector(call, hand.position);
    cs_call_vector(call, hand.forward);
    return camsync_grab(s->client, camera, &hand);
}

FUNCTION(get_numbers) {
    const char *camera = cs_call_text(call);
    double values[3] = {0};
    int result = camsync_get(s->client, camera, cs_call_int(call), values);
    cs_call_give_real(call, "number", values[0]);
    cs_call_give_vector(call, "vector", values);
    return result;
}

FUNCTION(get_text) {
    const char *camera = cs_call_text(call);
    char text[CAMSYNC_NAME_SIZE] = "";
    int result = camsync_get_text(s->client, camera, cs_call_int(call), text);
    cs_call_give_text(call, "text", text);
    return result;
}

FUNCTION(get_players) {
    const char *camera = cs_call_text(call);
    int32_t param = cs_call_int(call);
    int count = camsync_get_players(s->client, camera, param, NULL, 0);
    uint64_t *ids = count > 0 ? calloc(count, sizeof *ids) : NULL;
    if (!ids)
        return count > 0 ? CAMSYNC_E_MEMORY : count;
    camsync_get_players(s->client, camera, param, ids, count);
    for (int i = 0; i < count; i++)
        cs_call_give_int(call, "id", (int64_t)ids[i]);
    free(ids);
    return count;
}

FUNCTION(poll) {
    camsync_event event = {.size = sizeof event};
    int result = camsync_poll(s->client, &event);
    if (result <= 0)
        return result;
    GIVE(int, event, type);
    GIVE(int, event, code);
    GIVE(int, event, ticket);
    GIVE(int, event, rev);
    GIVE(int, event, player);
    GIVE(real, event, time);
    GIVE(real, event, game_time);
    GIVE(text, event, name);
    GIVE(text, event, text);
    return result;
}
