/* A camera on the timeline: its parameters as a closed-form function of the room clock. */
#ifndef CS_CAMERA_H
#define CS_CAMERA_H

#include "proto/record.h"

/* The newest rig or camera, and up to four interrupted blends beneath it. */
enum { CS_LAYERS_MAX = 5 };

typedef struct cs_blend {
    int64_t start_us, length_us;
    cs_ease ease;
} cs_blend;

/* In steps. For an angle, `from` is unwrapped, so that `to - from` is the way travelled. */
typedef struct cs_curve {
    int64_t from, to;
    cs_blend blend;
} cs_curve;

/* What a rate (spin, rail_speed) had added to its place (yaw, rail_at) by `stamp_us`. */
typedef struct cs_phase {
    int64_t steps, stamp_us;
} cs_phase;

typedef struct cs_layer {
    cs_rig rig;
    cs_blend blend; /* in over the layers beneath */
} cs_layer;

typedef struct cs_camera {
    char name[CS_NAME_SIZE];
    cs_curve curves[CS_SLOT_COUNT];
    cs_phase spin, travel;
    uint32_t layer_count;
    cs_layer layers[CS_LAYERS_MAX]; /* oldest first */
} cs_camera;

typedef struct cs_shot_layer {
    const cs_rig *rig;
    const cs_rail *rail; /* the one that `rig` names, or NULL */
    double weight;       /* over the mix of the layers beneath; 1 for the first */
    int64_t start_us;    /* when the rig was set */
} cs_shot_layer;

/* A camera at one instant: all that the solver reads. It points into the camera and its room. */
typedef struct cs_shot {
    double time; /* room seconds */
    union {
        cs_numbers now; /* yaw includes the spin so far, and rail_at the travel */
        double slots[CS_SLOT_COUNT];
    };
    uint32_t layer_count;
    cs_shot_layer layers[CS_LAYERS_MAX];
} cs_shot;

/* 0 up to the start, 1 from the end on. A cut is always 1. */
double cs_blend_weight(const cs_blend *blend, double time_us);

/* Whether, for this eased parameter, 0 means "off" and a small value is the most severe. */
bool cs_slot_zero_is_off(size_t slot);

void cs_camera_init(cs_camera *camera, const char *name);
/* Applies a CS_SET. `rail` is the one that the camera rode until now, or NULL. */
void cs_camera_apply(cs_camera *camera, const cs_record *record, const cs_rail *rail);
/* The rail is being replaced. A camera that rides it goes on from as far along as it had got. */
void cs_camera_leave_rail(cs_camera *camera, const cs_rail *rail, int64_t time_us);
/* The value last set, which a blend may not have reached. */
void cs_camera_goal(const cs_camera *camera, const cs_param *param, cs_value *value);
/* For a set of every parameter: takes out those that release 1 lacks and that are at their default
 * both in the set and in `camera` (NULL for a new one), so that a release 1 daemon accepts it. */
void cs_camera_omit_defaults(const cs_camera *camera, cs_record *set);
/* Yaw with its spin, in degrees and not wrapped. Before their last change they count as still. */
double cs_camera_yaw(const cs_camera *camera, double time_us);
/* Leaves each layer's `rail` NULL. Returns whether anything but `time` is still changing. */
bool cs_camera_shot(const cs_camera *camera, double time_us, cs_shot *shot);

static inline const cs_rig *cs_camera_rig(const cs_camera *camera) {
    return &camera->layers[camera->layer_count - 1].rig;
}

#endif
