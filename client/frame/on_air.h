/* Which cameras are in the program's picture, and with what weights. */
#ifndef CS_ON_AIR_H
#define CS_ON_AIR_H

#include "client/frame/client.h"

/* Oldest first. */
typedef struct cs_on_air {
    uint32_t count;
    cs_camera_state *states[CS_LAYERS_MAX];
    int64_t taken_us[CS_LAYERS_MAX];
    cs_program_layer layers[CS_LAYERS_MAX]; /* each with its state's own shot */
} cs_on_air;

/* At a room time that the replica has not gone past. */
void cs_on_air_at(const camsync_client *client, double time_us, cs_on_air *on_air);
/* The same at play time, with a take that came late eased in. */
void cs_on_air_now(const camsync_client *client, cs_on_air *on_air);
uint32_t cs_program_layers(camsync_client *client, cs_camera_state **states, double *weights);

/* The state of a camera that there is to see, the program's for NULL; or NULL and an error. */
cs_camera_state *cs_camera_shown(camsync_client *client, const char *name);

#endif
