/* The shots that the automatic director can choose from, and what each is worth.
 *
 * With cameras of its own, a shot is a framing of certain players, and is worth their interest;
 * framings.h turns it into parameters. With the room's cameras, a shot is a camera as it stands. It
 * is solved, and is worth the interest of the players that it really shows, the less the smaller
 * they are.
 */
#ifndef CS_DIRECTOR_SHOT_H
#define CS_DIRECTOR_SHOT_H

#include "client/director/action.h"

enum { CS_SHOT_PLAYERS_MAX = 8, CS_SHOTS_MAX = 2 * CS_ACTORS_MAX };

typedef enum {
    CS_FRAMING_FOLLOW,   /* behind one player */
    CS_FRAMING_PAIR,     /* two players */
    CS_FRAMING_BALL,     /* the ball, from afar */
    CS_FRAMING_SHOULDER, /* past a player, at the ball */
    CS_FRAMING_GIVEN     /* one of the room's cameras */
} cs_framing;

typedef struct cs_direct_shot {
    cs_framing framing;
    char camera[CAMSYNC_NAME_SIZE]; /* empty while no camera has been set up for it */
    uint32_t count;
    uint64_t players[CS_SHOT_PLAYERS_MAX]; /* that it shows; a framing's subject is first */
    double worth;
} cs_direct_shot;

typedef struct cs_direct_shots {
    uint32_t count;
    cs_direct_shot at[CS_SHOTS_MAX];
} cs_direct_shots;

/* A solved camera, in camsync's own axes. */
typedef struct cs_picture {
    bool ready, shows_subject;
    cs_vec position;
    cs_basis basis;
    double lens;             /* the tangent of half the FOV */
    double subject_distance; /* from the lens */
} cs_picture;

void cs_shots_framed(const cs_action *action, const camsync_direct_rules *rules,
                     cs_direct_shots *shots);
/* A camera that would be a jump cut from `on_air`, which may be NULL, is worth less. */
void cs_shots_given(const cs_action *action, const char *on_air, cs_direct_shots *shots);
/* Brings up to date what a shot that has a camera is worth, and whom a given camera shows. */
void cs_shot_reassess(const cs_action *action, cs_direct_shot *shot);
bool cs_shot_shows(const cs_direct_shot *shot, uint64_t id);

cs_picture cs_picture_of(const cs_action *action, const char *camera);
/* A cut between two pictures so alike that it looks like a fault: under 30 degrees apart, from much
 * the same place, with much the same lens. */
bool cs_is_jump_cut(const cs_picture *from, const cs_picture *to);

#endif
