#include "players.h"

/* Inches above the entity's origin. */
enum { FEET = -24, TOP_STANDING = 32, TOP_DEAD = -8, EYE_BELOW_TOP = 6 };

bool is_player(const entity_state *entity) {
    return entity->number < CLIENTS_MAX &&
           (entity->type == ENTITY_PLAYER || entity->type == ENTITY_INVISIBLE);
}

/* The third byte of the packed box is its top plus 32, which is lower in a crouch. */
static int top_of(const entity_state *entity) {
    if (entity->flags & ENTITY_DEAD)
        return TOP_DEAD;
    return entity->packed_box ? (entity->packed_box >> 16 & 255) - 32 : TOP_STANDING;
}

static void place_bone(camsync_player *player, int bone, const float *origin, double above) {
    player->bone_mask |= 1U << bone;
    for (int i = 0; i < 3; i++)
        player->bones[bone][i] = origin[i] + (i == 2 ? above : 0);
}

static void describe(const entity_state *entity, camsync_player_ex *sample) {
    const float *origin = entity->position.base, *angles = entity->angles.base;
    int eye = top_of(entity) - EYE_BELOW_TOP;
    place_bone(&sample->player, CAMSYNC_BONE_HEAD, origin, eye);
    place_bone(&sample->player, CAMSYNC_BONE_CHEST, origin, eye + (FEET - eye) / 4.0);
    place_bone(&sample->player, CAMSYNC_BONE_ROOT, origin, FEET);
    sample->player.height = TOP_STANDING - FEET;
    sample->player.facing = angles[1];
    sample->aim_pitch = -angles[0];
}

void put_players(camsync_client *client, last_tick *last,
                 const entity_state *const entities[CLIENTS_MAX], int32_t time_ms) {
    for (int id = 0; id < CLIENTS_MAX; id++) {
        const entity_state *entity = entities[id];
        if (!entity && !last->present[id])
            continue;
        camsync_player_ex sample = {
            .size = sizeof sample,
            .player = {.id = (uint64_t)id, .flags = CAMSYNC_PLAYER_TIMED, .time = time_ms / 1e3}};
        if (entity) {
            describe(entity, &sample);
            if ((entity->flags ^ last->flags[id]) & ENTITY_TELEPORT_TOGGLE)
                sample.player.flags |= CAMSYNC_PLAYER_WARP;
            last->flags[id] = entity->flags;
        } else {
            sample.player.flags |= CAMSYNC_PLAYER_GONE;
        }
        last->present[id] = entity;
        if (camsync_put_player_ex(client, &sample) < 0)
            complain(camsync_last_error(client));
    }
}
