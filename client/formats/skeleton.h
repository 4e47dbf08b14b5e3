/* A hierarchy of joints, and which of them are the bones that a camera follows. */
#ifndef CS_SKELETON_H
#define CS_SKELETON_H

#include "proto/choices.h"

#include <stdint.h>

enum { CS_JOINT_NAME_SIZE = 64, CS_JOINT_CHANNELS_MAX = 9, CS_NO_JOINT = -1 };

/* The tops of the legs give the facing. */
enum { CS_LEFT_THIGH = CS_BONE_COUNT, CS_RIGHT_THIGH, CS_LANDMARK_COUNT };

typedef struct cs_joint {
    char name[CS_JOINT_NAME_SIZE]; /* the end of a longer one; empty for an End Site */
    int parent;                    /* an earlier joint, or CS_NO_JOINT */
    int channel_count;
    uint8_t channels[CS_JOINT_CHANNELS_MAX];
    double offset[3];
    double position[3], rotation[3][3]; /* in the world, in the frame last posed */
} cs_joint;

/* Fills `landmarks` with joints, or CS_NO_JOINT. The hips are always found. */
void cs_skeleton_find(const cs_joint *joints, int count, int landmarks[CS_LANDMARK_COUNT]);

/* The standing height in the skeleton's units, from any pose; 0 if it has no size. */
double cs_skeleton_stature(const cs_joint *joints, int count,
                           const int landmarks[CS_LANDMARK_COUNT]);

/* Metres for each unit: a usual unit if one makes the stature human, else what makes it 1.7 m. */
double cs_skeleton_guess_scale(double stature);

#endif
