/* Clips and tracks that are dropped on the page. */
#include "client/api/client.h"
#include "client/formats/bvh.h"
#include "client/wasm/glue.h"

#include <stdlib.h>

cs_motion *cs_wasm_motion_create(void) {
    cs_motion *motion = calloc(1, sizeof *motion);
    if (!motion)
        (void)cs_fail_memory(cs_thread_error());
    return motion;
}

void cs_wasm_motion_destroy(cs_motion *motion) {
    cs_motion_free(motion);
    free(motion);
}

static int read_upright(cs_bytes text, cs_clip *clip, cs_fault *fault) {
    int result = cs_bvh_read(text, (cs_bvh_options){0}, clip, fault);
    cs_clip turned;
    if (result || !clip->lying_down ||
        cs_bvh_read(text, (cs_bvh_options){.z_up = true}, &turned, fault))
        return result;
    cs_motion_free(turned.lying_down ? &turned.motion : &clip->motion);
    if (!turned.lying_down)
        *clip = turned;
    return CS_OK;
}

cs_motion *cs_wasm_motion_from_bvh(const void *text, uint32_t size) {
    cs_clip clip;
    cs_fault fault;
    if (read_upright((cs_bytes){text, size}, &clip, &fault)) {
        *cs_thread_error() = fault.error;
        if (fault.line)
            cs_error_set(cs_thread_error(), fault.error.code, "line %zu: %s", fault.line,
                         fault.error.text);
        return NULL;
    }
    cs_motion *motion = cs_wasm_motion_create();
    if (motion)
        *motion = clip.motion;
    else
        cs_motion_free(&clip.motion);
    return motion;
}

int32_t cs_wasm_motion_add(cs_motion *motion, const camsync_player *sample, int32_t gone,
                           uint32_t line) {
    cs_sample added = {.time = sample->time,
                       .facing = sample->facing,
                       .height = sample->height,
                       .bone_mask = sample->bone_mask,
                       .warp = sample->flags & CAMSYNC_PLAYER_WARP,
                       .gone = gone,
                       .line = line};
    return cs_motion_add(motion, &added, &sample->bones[0][0]) ? CS_OK
                                                               : cs_fail_memory(cs_thread_error());
}

int32_t cs_wasm_motion_seal(cs_motion *motion) {
    const cs_sample *boneless = cs_motion_seal(motion);
    if (!boneless)
        return CS_OK;
    return cs_fail(cs_thread_error(), CS_E_INVALID,
                   "line %zu: a player's first sample needs a bone, such as \"head\":[0,1.6,0]",
                   boneless->line);
}

double cs_wasm_motion_end(const cs_motion *motion) {
    return cs_motion_end(motion);
}

int32_t cs_wasm_motion_at(const cs_motion *motion, double previous, double time,
                          camsync_player *player) {
    return cs_motion_at(motion, previous, time, player);
}
