#include "proto/json/roster.h"

#include <stdio.h>
#include <string.h>

int cs_context_need_room(cs_cue_context *context, cs_error *error) {
    if (context->room)
        return CS_OK;
    if (!context->load_room)
        return cs_fail(error, CS_E_NOT_READY, "a player is named, and there is no roster yet");
    int status = context->load_room(context->user, &context->loaded, error);
    context->room = status ? NULL : &context->loaded;
    return status;
}

/* An exact name wins over one in another letter case. */
int cs_roster_player(cs_cue_context *context, const char *what, const char *text, uint64_t *id,
                     cs_error *error) {
    if (cs_parse_id(text, id))
        return CS_OK;
    int status = cs_context_need_room(context, error);
    if (status)
        return status;
    const cs_room *room = context->room;
    size_t matches = 0;
    for (int loosely = 0; loosely < 2 && !matches; loosely++)
        for (uint32_t i = 0; i < room->roster_count; i++) {
            const cs_roster_entry *entry = &room->roster[i];
            if (loosely ? cs_word_is(text, entry->name) : strcmp(text, entry->name) == 0) {
                *id = entry->id;
                matches++;
            }
        }
    if (matches > 1)
        return cs_fail(error, CS_E_INVALID, "%s: %zu players are named \"%s\"; give an id", what,
                       matches, text);
    if (!matches)
        return cs_fail(error, CS_E_INVALID,
                       "%s cannot be \"%.64s\": it is neither a player id nor a name on the roster",
                       what, text);
    return CS_OK;
}

int cs_roster_value(cs_cue_context *context, const cs_param *param, const char *text,
                    cs_value *value, cs_error *error) {
    int status = cs_value_from_text_in(context->axes, param, text, value, error);
    if (!status || !cs_param_holds_ids(param) || !text[strspn(text, "0123456789,.+- ")])
        return status;
    uint64_t ids[CS_GROUP_MAX];
    size_t count = 0;
    for (const char *at = text;; at++) {
        char name[2 * CS_NAME_SIZE];
        size_t size = param->type == CS_TYPE_GROUP ? strcspn(at, ",") : strlen(at);
        snprintf(name, sizeof name, "%.*s", (int)size, at);
        if ((status =
                 cs_roster_player(context, param->name, name, &ids[count++ % CS_GROUP_MAX], error)))
            return status;
        if (!*(at += size))
            return cs_value_from_ids(param, ids, count, value, error);
    }
}
