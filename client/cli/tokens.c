/* The commands that make keys and tokens. */
#include "client/cli/commands.h"
#include "client/cli/input.h"
#include "client/include/camsync.h"
#include "proto/token.h"

#include <stdio.h>

int cs_command_keygen(const cs_options *options) {
    (void)options;
    char key[CAMSYNC_TOKEN_SIZE];
    if (camsync_make_key(key) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(NULL));
    puts(key);
    return CS_DONE;
}

/* As a string. It is checked here so that a fault in it is told with the file's name. */
static int read_keys(const char *path, cs_buffer *text) {
    cs_keys keys;
    cs_fault fault = {0};
    if (cs_is_key(path))
        return cs_complain(CS_BAD_INPUT, "--key takes the path of a file, not the key itself");
    int status = cs_input_text(path, 1 << 20, text);
    if (!status && cs_keys_parse(cs_written(text), &keys, &fault.error))
        return cs_input_fault(path, &fault);
    cs_write_raw(text, "", 1);
    return !status && text->failed ? cs_complain_memory() : status;
}

int cs_command_token(const cs_options *options) {
    cs_error error;
    char room[CS_NAME_SIZE], token[CAMSYNC_TOKEN_SIZE];
    if (!options->key || !options->role)
        return cs_complain(CS_BAD_INPUT, "token needs %s",
                           options->key ? "--role viewer, operator or director" : "--key FILE");
    if (options->all_rooms && options->given & CS_OPT(ROOM))
        return cs_complain(CS_BAD_INPUT, "give --room or --all-rooms, not both");
    camsync_grant grant = {.size = sizeof grant,
                           .role = cs_word_find(options->role, cs_role_names, "--role", &error),
                           .room = options->all_rooms ? NULL : options->room,
                           .flags = (options->all_rooms ? CAMSYNC_GRANT_ALL_ROOMS : 0) |
                                    (options->feed ? CAMSYNC_GRANT_FEED : 0),
                           .name = options->name,
                           .ttl = options->ttl,
                           .min_delay = options->min_delay};
    if (grant.role < 0 || (grant.room && cs_name_set(room, grant.room, "room", &error)))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    cs_buffer keys = {0};
    int status = read_keys(options->key, &keys);
    if (!status && camsync_make_token((const char *)keys.data, &grant, token) < 0)
        status = cs_complain(CS_BAD_INPUT, "%s", camsync_last_error(NULL));
    if (!status)
        puts(token);
    cs_buffer_free(&keys);
    return status;
}
