#include "portals.h"

#include <string.h>

enum { CALL_LINK = 30, CALL_UNLINK = 31 };
enum { SEND_BY_MASK = 2, SEND_PORTAL = 64 };
enum { MOVEMENT_SPECTATOR = 2, MOVEMENT_FOLLOWS_A_PLAYER = 4096 };

server_entity *entity_at(const game_data *data, int number) {
    return (server_entity *)(data->entities + number * data->entity_stride);
}

/* Returns a bit for each spectator. */
static int32_t gather_spectators(const game_data *data, const float *place) {
    int32_t mask = 0;
    for (int slot = 0; slot < data->slots; slot++) {
        player_state *body = (player_state *)(data->clients + slot * data->client_stride);
        if (body->movement != MOVEMENT_SPECTATOR ||
            body->movement_flags & MOVEMENT_FOLLOWS_A_PLAYER)
            continue;
        memcpy(body->origin, place, sizeof body->origin);
        body->view_height = 0;
        mask |= 1 << slot;
    }
    return mask;
}

static void set_portal(const game_data *data, int index, int32_t spectators, const float *place,
                       const float *view) {
    server_entity *portal = entity_at(data, SLOTS_MAX + index);
    portal->state.number = SLOTS_MAX + index;
    if (!spectators || !view) {
        engine(CALL_UNLINK, portal);
        return;
    }
    portal->send_flags = SEND_BY_MASK | SEND_PORTAL;
    portal->client_mask = spectators;
    memcpy(portal->origin, place, sizeof portal->origin);
    memcpy(portal->state.portal_view, view, sizeof portal->state.portal_view);
    engine(CALL_LINK, portal);
}

void place_portals(const game_data *data, const entity_state *const players[CLIENTS_MAX],
                   const double *camera) {
    /* Any player's place will do: it is never inside a wall. */
    const float *place = NULL;
    for (int id = 0; id < data->slots && !place; id++)
        place = players[id] ? players[id]->position.base : NULL;
    int32_t spectators = place ? gather_spectators(data, place) : 0;
    for (int id = 0; id < data->slots; id++)
        set_portal(data, id, spectators, place, players[id] ? players[id]->position.base : NULL);
    set_portal(data, SLOTS_MAX, spectators, place,
               camera ? (float[]){camera[0], camera[1], camera[2]} : NULL);
}
