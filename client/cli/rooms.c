/* The command that lists a daemon's rooms. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "proto/json/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_room(const camsync_room_info *room, cs_buffer *text) {
    char numbers[128];
    snprintf(numbers, sizeof numbers,
             ",\"viewers\":%" PRIu32 ",\"rev\":%" PRIu64 ",\"time\":%.6f}\n", room->viewers,
             room->rev, room->time);
    cs_write_raw(text, "{\"room\":", strlen("{\"room\":"));
    cs_json_print_string(room->name, text);
    cs_write_raw(text, numbers, strlen(numbers));
}

int cs_command_rooms(const cs_options *options) {
    cs_connection connection;
    cs_buffer text = {0};
    camsync_room_info room = {.size = sizeof room};
    int status = cs_connection_open(&connection, options, CAMSYNC_OPEN_ROOMS, 0);
    for (uint32_t i = 0; !status && camsync_room_at(connection.client, i, &room) == CAMSYNC_OK; i++)
        print_room(&room, &text);
    if (!status)
        status = cs_print(&text);
    cs_connection_close(&connection);
    cs_buffer_free(&text);
    return status;
}
