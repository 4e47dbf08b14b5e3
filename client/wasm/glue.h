/* What the console calls beside camsync.h. tools/wasm_abi.py reads this file to give TypeScript its
 * constants, signatures and struct layouts. An error's cause is in camsync_last_error(NULL). */
#ifndef CS_WASM_GLUE_H
#define CS_WASM_GLUE_H

#include "client/formats/motion.h"
#include "client/include/camsync.h"
#include "proto/record.h"

CAMSYNC_API void *cs_wasm_allocate(uint32_t bytes);
CAMSYNC_API void cs_wasm_free(void *memory);

/* socket.c. A live client over the page's WebSocket, of which there is one at a time; or NULL. */
CAMSYNC_API camsync_client *cs_wasm_join(const char *server, const char *room, const char *token,
                                         const char *name);

/* table.c */
typedef struct cs_wasm_param {
    int32_t id, type, eased;
    const char *name, *unit, *group, *help;
    double min, max, initial, fader_min, fader_max;
} cs_wasm_param;

/* In the order shown to people. CS_E_NOT_FOUND past the last. */
CAMSYNC_API int32_t cs_wasm_param_at(uint32_t index, cs_wasm_param *info);
/* Each is empty past the last. */
CAMSYNC_API const char *cs_wasm_choice(int32_t param, uint32_t index);
CAMSYNC_API const char *cs_wasm_ease(uint32_t index);
CAMSYNC_API const char *cs_wasm_role(uint32_t index);

/* tape.c: the page's copy of the room's log. */
typedef struct cs_wasm_cue {
    int32_t kind;
    uint64_t rev, id;
    double time;
    char name[CAMSYNC_NAME_SIZE];
} cs_wasm_cue;

/* Takes over `bytes`, from cs_wasm_allocate. An open replay reads on into a longer copy. */
CAMSYNC_API int32_t cs_wasm_tape_load(void *bytes, uint32_t size);
/* 1 and the next record since the load, 0 at the end, or an error. */
CAMSYNC_API int32_t cs_wasm_tape_next(cs_wasm_cue *cue);
CAMSYNC_API camsync_client *cs_wasm_tape_replay(void);

/* queue.c: the changes that have been stored and have yet to take effect. */
typedef struct cs_wasm_change {
    int32_t kind;
    uint64_t rev, mask;
    double stored, time, blend;
    char name[CAMSYNC_NAME_SIZE];
} cs_wasm_change;

/* Soonest first. CS_E_NOT_FOUND past the last. */
CAMSYNC_API int32_t cs_wasm_queue_at(const camsync_client *client, uint32_t index,
                                     cs_wasm_change *change);

/* motion.c. Those that make a motion give NULL on failure. */
CAMSYNC_API cs_motion *cs_wasm_motion_from_bvh(const void *text, uint32_t size);
CAMSYNC_API cs_motion *cs_wasm_motion_create(void);
CAMSYNC_API void cs_wasm_motion_destroy(cs_motion *motion);
/* What a sample leaves out is NaN, or a `bone_mask` of 0. */
CAMSYNC_API int32_t cs_wasm_motion_add(cs_motion *motion, const camsync_player *sample,
                                       int32_t gone, uint32_t line);
CAMSYNC_API int32_t cs_wasm_motion_seal(cs_motion *motion);
CAMSYNC_API double cs_wasm_motion_end(const cs_motion *motion);
/* 1 and the player, or 0 while it is absent. */
CAMSYNC_API int32_t cs_wasm_motion_at(const cs_motion *motion, double previous, double time,
                                      camsync_player *player);

#endif
