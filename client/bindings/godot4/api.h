/* What tools/godot4_api.py generates from camsync's headers when the extension is built, and the
 * methods in methods.c that its tables refer to. */
#ifndef CS_GODOT4_API_H
#define CS_GODOT4_API_H

#include "client/bindings/godot4/instance.h"

typedef struct cs_constant {
    const char *name;
    int64_t value;
} cs_constant;

extern const cs_constant cs_constants[];   /* ends in one with no name */
extern const cs_class *const cs_classes[]; /* ends in NULL */
extern const cs_class cs_class_client, cs_class_level;
extern const cs_type cs_type_blend;

typedef enum cs_param_kind {
    CS_PARAM_NUMBER,
    CS_PARAM_FLAG,
    CS_PARAM_TEXT,
    CS_PARAM_VECTOR,
    CS_PARAM_PLAYER,
    CS_PARAM_GROUP,
    CS_PARAM_LIST
} cs_param_kind;

cs_param_kind cs_param_kind_of(int32_t param);

gd_variant cs_run_close(cs_call *call);
gd_variant cs_run_is_open(cs_call *call);
gd_variant cs_run_last_error(cs_call *call);
gd_variant cs_run_last_code(cs_call *call);
gd_variant cs_run_stage(cs_call *call);
gd_variant cs_run_set_camera(cs_call *call);
gd_variant cs_run_get_value(cs_call *call);
gd_variant cs_run_get_current(cs_call *call);
gd_variant cs_run_set_walls(cs_call *call);
gd_variant cs_run_room_level(cs_call *call);
gd_variant cs_run_next_record(cs_call *call);
gd_variant cs_run_mesh(cs_call *call);

#endif
