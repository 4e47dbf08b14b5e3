/* Measures how well a shot shows its subject, for `solve --report`.
 *
 * Each frame is judged from the camera's position and directions, the players' bones and the
 * level. The pose's own flags are not read, so the score also checks the solver. */
#ifndef CS_SCORE_H
#define CS_SCORE_H

#include "client/cli/viewer.h"

#define CS_JUMP 0.5     /* metres in one frame */
#define CS_CLOSE 0.8    /* metres from the head */
#define CS_TOGETHER 12. /* metres within which members who see each other should all be seen */

/* It starts zeroed. */
typedef struct cs_scorer {
    cs_buffer frames;
    char camera[CAMSYNC_NAME_SIZE]; /* of the last frame, like the next three */
    bool rewinding;
    uint64_t members; /* a hash of the ids of those present */
    uint64_t casts;   /* the viewer's count */
} cs_scorer;

/* Shares are of the frames scored, from 0 to 1. A measure of no frames is NaN. */
typedef struct cs_score {
    uint64_t frames;      /* with a subject, and not beside a warp or a cut */
    uint64_t left_out;    /* all the others */
    uint64_t inside_wall; /* frames */
    bool has_walls, has_group;
    double seen;               /* a member's head is in the picture, with no wall in the way */
    double behind_player;      /* seen, but only through another player */
    double all_seen;           /* every member's head is seen */
    double together;           /* the members all see each other, from under CS_TOGETHER */
    double seen_together;      /* all seen, as a share of those frames */
    double close;              /* nearer than CS_CLOSE to a member's head */
    double median_distance;    /* metres to the nearest member's head */
    double jumps_a_minute;     /* over CS_JUMP, both in the world and against the subject */
    double turn_p99, turn_max; /* degrees a second */
    double acceleration_max;   /* metres a second squared */
    double casts_mean, casts_max;
} cs_score;

int cs_scorer_add(cs_scorer *scorer, const cs_pose_frame *frame);
int cs_scorer_total(const cs_scorer *scorer, double fps, cs_score *score);
void cs_scorer_free(cs_scorer *scorer);

double cs_distance(const double a[3], const double b[3]);
/* Degrees between two unit vectors. */
double cs_degrees_between(const double a[3], const double b[3]);

#endif
