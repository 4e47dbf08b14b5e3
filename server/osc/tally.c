#include "server/osc/tally.h"

#include "server/osc/address.h"

#include <lo/lo.h>
#include <stdio.h>
#include <string.h>

enum { ADDRESS_SIZE = 3 * CS_OSC_PART_SIZE };

/* Sends /camsync/ROOM/WORD, or with a camera /camsync/ROOM/CAMERA/WORD. The argument is `text`, or
 * `on` if that is NULL. */
static void send_one(const cs_tally *tally, const char *camera, const char *word, const char *text,
                     bool on) {
    char room_part[CS_OSC_PART_SIZE] = "", camera_part[CS_OSC_PART_SIZE] = "";
    char address[ADDRESS_SIZE], datagram[ADDRESS_SIZE + 2 * CS_NAME_SIZE];
    lo_message message = lo_message_new();
    if (!message)
        return;
    cs_osc_escape(tally->room_name, room_part);
    cs_osc_escape(camera, camera_part);
    snprintf(address, sizeof address, "/camsync/%s/%s%s%s", room_part, camera_part,
             *camera ? "/" : "", word);
    size_t size = 0;
    if ((text ? lo_message_add_string(message, text) : lo_message_add_int32(message, on)) == 0 &&
        lo_message_serialise(message, address, datagram, &size)) {
        uv_buf_t buffer = uv_buf_init(datagram, (unsigned)size);
        uv_udp_try_send(tally->socket, &buffer, 1, (const struct sockaddr *)&tally->to);
    }
    lo_message_free(message);
}

static bool shows(const cs_on_air *on_air, const char *camera) {
    for (size_t i = 0; i < CS_LAYERS_MAX; i++)
        if (strcmp(on_air->cameras[i], camera) == 0)
            return true;
    return false;
}

static void send_all(const cs_tally *tally, const cs_on_air *now) {
    const cs_room *room = &tally->room;
    const char *program = cs_room_program(room);
    for (size_t i = 0; i < CS_LAYERS_MAX; i++) {
        const char *camera = tally->reported.cameras[i];
        if (*camera && !cs_room_camera(room, camera)) /* it was removed while its lamp was lit */
            send_one(tally, camera, "tally", NULL, false);
    }
    for (uint32_t i = 0; i < room->camera_count; i++)
        send_one(tally, room->cameras[i]->name, "tally", NULL, shows(now, room->cameras[i]->name));
    send_one(tally, "", "rewinding", NULL, now->rewinding);
    send_one(tally, "", "program", program ? program : "", false);
}

static cs_on_air on_air_at(const cs_room *room, int64_t time_us) {
    int64_t game_us;
    cs_on_air on_air = {.rewinding = cs_rewind_shown(&room->rewind, time_us, &game_us),
                        .camera_count = room->camera_count};
    uint32_t first = cs_room_first_take(room, (double)time_us);
    for (uint32_t i = first; i < room->take_count; i++)
        cs_name_copy(on_air.cameras[i - first], room->takes[i].camera);
    return on_air;
}

static bool same_on_air(const cs_on_air *a, const cs_on_air *b) {
    return a->rewinding == b->rewinding && a->camera_count == b->camera_count &&
           memcmp(a->cameras, b->cameras, sizeof a->cameras) == 0;
}

static void notice_change(void *context, const cs_room_info *info) {
    cs_tally *tally = context;
    if (strcmp(info->name, tally->room_name) != 0)
        return;
    tally->has_room &= info->rev == tally->room.rev && info->epoch == tally->epoch;
    tally->epoch = info->epoch;
}

int cs_tally_update(cs_tally *tally, int64_t now_us, cs_error *error) {
    cs_hub_each_room(tally->hub, notice_change, tally);
    if (!tally->has_room) {
        int64_t time_us;
        int status =
            cs_hub_read(tally->hub, tally->grant, tally->room_name, &tally->room, &time_us, error);
        if (status < 0)
            return status;
        tally->has_room = true;
        tally->offset_us = time_us - now_us;
    }
    if (cs_room_advance(&tally->room, now_us + tally->offset_us))
        return cs_fail_memory(error);
    cs_on_air now = on_air_at(&tally->room, now_us + tally->offset_us);
    if (now_us < tally->repeat_us && same_on_air(&now, &tally->reported))
        return CS_OK;
    send_all(tally, &now);
    tally->reported = now;
    tally->repeat_us = now_us + CS_SECOND;
    return CS_OK;
}

void cs_tally_free(cs_tally *tally) {
    cs_room_free(&tally->room);
}
