/* JSON as people write it: keys in any letter case, and numbers with or without quotes. */
#ifndef CS_JSON_PARSE_H
#define CS_JSON_PARSE_H

#include "proto/json/roster.h"

#include <json-c/json_object.h>

enum { CS_JSON_MAX = 1 << 20 /* bytes in one object */, CS_JSON_KEYS_MAX = 48 };

/* The members of an object, by the position of their keys in a list. A JSON null is NULL. */
typedef struct cs_members {
    uint64_t given; /* a bit for each */
    json_object *value[CS_JSON_KEYS_MAX];
} cs_members;

/* `text` is one object and nothing more. Release `*object` with json_object_put. */
int cs_json_parse(cs_bytes text, json_object **object, cs_error *error);

/* `keys` ends with NULL. Any other key is an error that suggests the nearest. */
int cs_json_members(json_object *object, const char *const *keys, cs_members *members,
                    cs_error *error);

static inline bool cs_members_have(const cs_members *members, int key) {
    return members->given >> key & 1;
}

/* In each of these, `what` names the value in an error. */
int cs_json_number(json_object *json, const char *what, double *number, cs_error *error);
int cs_json_vector(json_object *json, const char *what, double xyz[3], cs_error *error);
int cs_json_id(json_object *json, const char *what, uint64_t *id, cs_error *error);
int cs_json_flag(json_object *json, const char *what, bool *flag, cs_error *error);
int cs_json_name(json_object *json, const char *what, char name[CS_NAME_SIZE], cs_error *error);
/* A position in the context's axes, converted to camsync's. */
int cs_json_point(json_object *json, const cs_cue_context *context, const char *what, double xyz[3],
                  cs_error *error);
/* A list of players, a lone one, or null. `*count` may exceed the CS_GROUP_MAX that are read. */
int cs_json_players(json_object *json, cs_cue_context *context, const char *what,
                    uint64_t ids[CS_GROUP_MAX], size_t *count, cs_error *error);
int cs_json_value(json_object *json, cs_cue_context *context, const cs_param *param,
                  cs_value *value, cs_error *error);
/* Gives `points` their keys, from a list with an object for each point. */
int cs_json_read_rail_keys(json_object *json, cs_rail_points *points, cs_error *error);

/* Fails with "WHAT must be WANTED, not JSON". */
int cs_json_mismatch(json_object *json, const char *what, const char *wanted, cs_error *error);

#endif
