/* Players, walls and hands in, and poses out, in the engine's axes. */
#include "client/api/axes.h"
#include "client/api/sized.h"
#include "client/frame/dragging.h"
#include "client/frame/feed_samples.h"
#include "client/frame/publish.h"
#include "client/frame/shots.h"

#include <math.h>

/* The others say which fields of a camsync_pose_ex are set, or came with it. */
enum {
    PLAIN_POSE_FLAGS =
        CAMSYNC_POSE_READY | CAMSYNC_POSE_LOST | CAMSYNC_POSE_VISIBLE | CAMSYNC_POSE_BLENDING
};

static int put(camsync_client *client, camsync_player_ex *player) {
    cs_axes_player_in(client->axes, player);
    if (client->flags & (CAMSYNC_OPEN_FEED_PRECISION | CAMSYNC_OPEN_PUBLISH))
        cs_player_round_as_feed(player);
    int result = cs_shots_put(client, player);
    if (!result)
        cs_publish_player(client, player);
    return result;
}

int32_t camsync_put_player(camsync_client *client, const camsync_player *player) {
    if (!client)
        return CS_E_INVALID;
    if (!player)
        return cs_fail(&client->error, CS_E_INVALID, "the player is NULL");
    return put(client, &(camsync_player_ex){.player = *player});
}

int32_t camsync_put_player_ex(camsync_client *client, const camsync_player_ex *player) {
    camsync_player_ex given;
    if (!client || CS_SIZED_READ(camsync_player_ex, &given, player, &client->error))
        return CS_E_INVALID;
    return put(client, &given);
}

int32_t camsync_remove_player(camsync_client *client, uint64_t id) {
    int result =
        client ? cs_players_remove(client->timing.players, id, &client->error) : CS_E_INVALID;
    if (!result)
        cs_publish_removal(client, id);
    return result;
}

int32_t camsync_player_at(camsync_client *client, uint32_t index, camsync_player_ex *player) {
    cs_shown_player shown;
    if (!client || CS_SIZED_CHECK(camsync_player_ex, player, &client->error))
        return CS_E_INVALID;
    if (index >= cs_players_count(client->timing.players) ||
        !cs_players_at(client->timing.players, index, &shown))
        return cs_fail(&client->error, CS_E_NOT_FOUND, "there is no player number %u",
                       (unsigned)index);
    camsync_player_ex found = {.player.flags = shown.warped ? CAMSYNC_PLAYER_WARP : 0};
    cs_sample_to_player(&shown.sample, shown.player->id, &found);
    cs_axes_player_out(client->axes, &found);
    CS_SIZED_WRITE(player, &found);
    return CS_OK;
}

static double cast_in_engine(void *user, const double *from, const double *to, double radius) {
    const cs_engine_cast *walls = user;
    double start[3] = {from[0], from[1], from[2]}, end[3] = {to[0], to[1], to[2]};
    cs_axes_point_out(walls->axes, start);
    cs_axes_point_out(walls->axes, end);
    return walls->cast(walls->user, start, end, radius * cs_axes_units(walls->axes));
}

int32_t camsync_set_walls(camsync_client *client, camsync_cast_fn cast, void *user) {
    if (!client)
        return CS_E_INVALID;
    client->walls = (cs_engine_cast){client->axes, cast, user};
    client->walls_in_own_axes = (cs_walls){cast ? cast_in_engine : NULL, &client->walls};
    return CS_OK;
}

static int solve(camsync_client *client, const char *camera, double aspect, const void *theirs,
                 camsync_pose_ex *pose) {
    if (!theirs || !(aspect >= 0.01 && aspect <= 100))
        return cs_fail(&client->error, CS_E_INVALID,
                       "camsync_solve needs a pose, and an aspect from 0.01 to 100, not %g",
                       aspect);
    *pose = (camsync_pose_ex){0};
    int result = cs_shots_solve(client, camera, aspect, pose);
    cs_axes_pose_out(client->axes, &pose->pose);
    pose->focus *= cs_axes_units(client->axes);
    return result;
}

int32_t camsync_solve(camsync_client *client, const char *camera, double aspect,
                      camsync_pose *pose) {
    camsync_pose_ex solved;
    int result = client ? solve(client, camera, aspect, pose, &solved) : CS_E_INVALID;
    if (result == CS_E_INVALID)
        return result;
    *pose = solved.pose;
    pose->flags &= PLAIN_POSE_FLAGS;
    return result;
}

int32_t camsync_solve_ex(camsync_client *client, const char *camera, double aspect,
                         camsync_pose_ex *pose) {
    camsync_pose_ex solved;
    if (!client || CS_SIZED_CHECK(camsync_pose_ex, pose, &client->error))
        return CS_E_INVALID;
    int result = solve(client, camera, aspect, pose, &solved);
    if (result != CS_E_INVALID)
        CS_SIZED_WRITE(pose, &solved);
    return result;
}

static bool hand_is_sound(const camsync_hand *hand) {
    double length = 0;
    for (size_t i = 0; i < 3; i++) {
        length += fabs(hand->forward[i]);
        if (!(fabs(hand->position[i]) <= 1e12))
            return false;
    }
    return length >= 1e-100 && length <= 1e100 &&
           (hand->aspect == 0 || (hand->aspect >= 0.01 && hand->aspect <= 100));
}

static int grab(camsync_client *client, const char *camera, camsync_hand_ex *hand) {
    if (!hand_is_sound(&hand->hand))
        return cs_fail(&client->error, CS_E_INVALID,
                       "a hand needs a finite position, a forward that is not zero, and an aspect "
                       "of 0 or from 0.01 to 100");
    if (hand->hand.aspect == 0)
        hand->hand.aspect = 16.0 / 9;
    if (!cs_vec_in_space(cs_vec_from(hand->up)))
        return cs_fail(&client->error, CS_E_INVALID, "a hand's up must be finite");
    cs_axes_hand_in(client->axes, hand);
    return cs_dragging_grab(client, camera, hand);
}

int32_t camsync_grab(camsync_client *client, const char *camera, const camsync_hand *hand) {
    camsync_hand_ex given = {0};
    if (hand)
        given.hand = *hand;
    return client ? grab(client, camera, &given) : CS_E_INVALID;
}

int32_t camsync_grab_ex(camsync_client *client, const char *camera, const camsync_hand_ex *hand) {
    camsync_hand_ex given;
    if (!client || CS_SIZED_READ(camsync_hand_ex, &given, hand, &client->error))
        return CS_E_INVALID;
    return grab(client, camera, &given);
}
