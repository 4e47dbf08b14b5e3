#include "client/director/takeover.h"

#include "proto/crc.h"
#include "proto/params.h"

#include <string.h>

static uint32_t checksum_of_settings(camsync_client *client, const char *camera) {
    uint32_t sum = 0;
    for (int32_t id = 1; id < CS_PARAM_END; id++) {
        union {
            double numbers[CS_GROUP_MAX];
            uint64_t players[CS_GROUP_MAX];
            char text[CAMSYNC_NAME_SIZE];
        } value = {0};
        cs_type type = cs_param_by_id(id)->type;
        if (type == CS_TYPE_PLAYER || type == CS_TYPE_GROUP)
            camsync_get_players(client, camera, id, value.players, CS_GROUP_MAX);
        else if (type == CS_TYPE_NAME)
            camsync_get_text(client, camera, id, value.text);
        else if (type == CS_TYPE_LIST)
            camsync_get_numbers(client, camera, id, value.numbers, CS_GROUP_MAX);
        else
            camsync_get(client, camera, id, value.numbers);
        sum = 31 * sum + cs_crc32c((cs_bytes){(const uint8_t *)&value, sizeof value});
    }
    return sum;
}

void cs_takeover_expect(cs_takeover *takeover, camsync_client *client, const char *camera) {
    cs_name_copy(takeover->expected, camera);
    takeover->expected_settings = checksum_of_settings(client, camera);
}

int32_t cs_takeover_take(cs_takeover *takeover, camsync_client *client, const char *camera) {
    cs_takeover_expect(takeover, client, camera);
    int32_t result = camsync_take(client, camera, NULL);
    takeover->taking = result >= 0;
    return result;
}

static bool somebody_else_took(cs_takeover *takeover, uint64_t takes) {
    uint64_t played = takes - takeover->takes, own = takeover->taking ? 1 : 0;
    takeover->takes = takes;
    if (played > 0)
        takeover->taking = false;
    return takeover->program[0] && played > own;
}

bool cs_takeover_check(cs_takeover *takeover, camsync_client *client, uint64_t takes) {
    bool taken = somebody_else_took(takeover, takes);
    camsync_camera_info info = {.size = sizeof info};
    if (camsync_camera_named(client, NULL, &info) != CAMSYNC_OK) {
        takeover->program[0] = '\0';
        return false;
    }
    uint32_t settings = checksum_of_settings(client, info.name);
    bool acted = settings != takeover->settings;
    if (strcmp(info.name, takeover->program) != 0) {
        bool expected = strcmp(info.name, takeover->expected) == 0;
        acted = expected ? settings != takeover->expected_settings : takeover->program[0] != '\0';
        if (expected)
            takeover->expected[0] = '\0';
    }
    cs_name_copy(takeover->program, info.name);
    takeover->settings = settings;
    return taken || acted || info.flags & CAMSYNC_CAMERA_HELD;
}
