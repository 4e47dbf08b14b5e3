/* The list of targets, and what several of them do. */
#include "tests/fuzz/targets.h"

#include <math.h>
#include <string.h>

const fuzz_target *const fuzz_targets[] = {&fuzz_to_daemon,
                                           &fuzz_to_client,
                                           &fuzz_snapshot,
                                           &fuzz_log,
                                           &fuzz_feed,
                                           &fuzz_feed_file,
                                           &fuzz_mesh,
                                           &fuzz_token,
                                           &fuzz_cues,
                                           &fuzz_track,
                                           &fuzz_bvh,
                                           &fuzz_obj,
#ifdef CS_HAVE_TINYGLTF
                                           &fuzz_gltf,
#endif
                                           NULL};

static void check_pose(camsync_client *client, const char *camera) {
    camsync_pose pose;
    camsync_solve(client, camera, 1.5, &pose);
    for (size_t i = 0; i < 3; i++)
        promise(isfinite(pose.position[i] + pose.forward[i] + pose.rotation[i] + pose.pivot[i]));
    promise(pose.fov > 0 && pose.fov < 180);
}

static void check_text(const char *text) {
    char clean[CAMSYNC_TEXT_SIZE];
    snprintf(clean, sizeof clean, "%s", text);
    cs_text_clean(clean);
    promise(strcmp(clean, text) == 0);
}

int fuzz_frame(camsync_client *client, double dt) {
    for (uint64_t id = 0; id < 3; id++) {
        camsync_player player = {.id = id, .bone_mask = 1, .bones = {{(double)id, 1.6, dt}}};
        camsync_put_player(client, &player);
    }
    int result = camsync_update(client, dt);
    camsync_camera_info info = {.size = sizeof info};
    check_pose(client, NULL);
    for (uint32_t i = 0; camsync_camera_at(client, i, &info) == CAMSYNC_OK; i++)
        check_pose(client, info.name);
    for (camsync_event event = {.size = sizeof event}; camsync_poll(client, &event) == 1;) {
        check_text(event.name);
        check_text(event.text);
        if (event.type == CAMSYNC_EVENT_WARNING || event.type == CAMSYNC_EVENT_DISCONNECTED)
            result = event.code ? event.code : CS_E_DAMAGED;
    }
    return result;
}

int fuzz_replay(cs_bytes log) {
    camsync_config config = {
        .size = sizeof config, .log_data = log.size ? log.data : (void *)"", .log_size = log.size};
    camsync_status status = {.size = sizeof status};
    camsync_client *client;
    int result = camsync_open(&config, &client);
    if (result)
        return result;
    camsync_get_status(client, &status);
    double end = fmin(status.end_time, 4e9);
    for (int frame = 0; frame < 10; frame++) {
        int sought = frame < 6 ? CS_OK : camsync_seek(client, end / (frame - 5));
        int played = fuzz_frame(client, 0.4);
        result = result ? result : sought ? sought : played;
    }
    camsync_close(client);
    return result;
}

void fuzz_script_add(cs_buffer *script, uint8_t how, const cs_message *message) {
    cs_write_raw(script, &how, 1);
    cs_item_write(script, message);
}

cs_buffer fuzz_script_wire(cs_bytes message, int lane, uint16_t *counter) {
    size_t size = message.size + (lane == CS_LANE_FAST ? 2 : 0);
    /* Of the exact size, so that a sanitizer sees a read past the end. */
    uint8_t *exact = size ? malloc(size) : NULL;
    cs_buffer wire = {.data = exact, .capacity = exact ? size : 0, .failed = !exact};
    if (lane == CS_LANE_FAST)
        cs_write_fixed(&wire, ++*counter, 2);
    cs_write_raw(&wire, message.data, message.size);
    return wire;
}
