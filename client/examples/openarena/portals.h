/* Keeps in the spectators' snapshots whatever a camera may show.
 *
 * The server sends a client only the entities that its body might see, and a spectator's body is
 * not where the camera is. A portal entity adds what can be seen from a second place, and can be
 * for some clients only. So each tick the spectators' bodies are gathered in one place, with a
 * portal to the program camera and one to each player. Those who play get nothing extra, and so
 * cannot see through walls.
 *
 * camsync_needed_players would allow fewer portals, but an instant replay may turn to any player,
 * and a spectator can replay only what it was sent. */
#ifndef OPENARENA_PORTALS_H
#define OPENARENA_PORTALS_H

#include "engine.h"

/* The portals use the entities of the client slots from here on, so sv_maxclients is at most this.
 */
enum { SLOTS_MAX = 31 };

/* An entity as the server keeps it. */
typedef struct {
    entity_state state, unused1;
    int32_t linked, unused2, send_flags, client_mask, unused3[14];
    float origin[3];
} server_entity;

/* Where the game keeps its arrays. */
typedef struct {
    char *entities, *clients;
    int entity_stride, client_stride, slots;
} game_data;

server_entity *entity_at(const game_data *data, int number);
/* `players` is by client number. `camera` is x, y, z, or NULL while there is no program. */
void place_portals(const game_data *data, const entity_state *const players[CLIENTS_MAX],
                   const double *camera);

#endif
