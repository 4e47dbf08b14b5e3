#include "client/director/shot.h"

#include "proto/axes.h"
#include "proto/text.h"

#include <string.h>

#define ASPECT (16.0 / 9)
#define CLOSE_PAIR 7.0 /* metres between two players who can be framed together */
#define FULL_SIZE 6.0  /* metres: half the picture's height, at a player who counts in full */

cs_picture cs_picture_of(const cs_action *action, const char *camera) {
    camsync_pose pose;
    if (camsync_solve(action->client, camera, ASPECT, &pose) != CAMSYNC_OK)
        return (cs_picture){0};
    cs_axes_point_in(pose.axes, pose.position);
    cs_axes_point_in(pose.axes, pose.pivot);
    cs_vec position = cs_vec_from(pose.position);
    return (cs_picture){.ready = true,
                        .shows_subject = pose.flags & CAMSYNC_POSE_VISIBLE,
                        .position = position,
                        .basis = cs_basis_of(pose.heading, pose.tilt),
                        .lens = cs_lens_of(pose.fov),
                        .subject_distance = cs_length(cs_sub(cs_vec_from(pose.pivot), position))};
}

bool cs_is_jump_cut(const cs_picture *from, const cs_picture *to) {
    if (!from->ready || !to->ready)
        return false;
    double reach = cs_max(cs_max(from->subject_distance, to->subject_distance), 1);
    return cs_dot(from->basis.forward, to->basis.forward) > cs_turn_of(30).cos &&
           cs_length(cs_sub(from->position, to->position)) < 0.6 * reach &&
           cs_max(from->lens / to->lens, to->lens / from->lens) < 1.5;
}

bool cs_shot_shows(const cs_direct_shot *shot, uint64_t id) {
    for (uint32_t i = 0; i < shot->count; i++)
        if (shot->players[i] == id)
            return true;
    return false;
}

/* Framings --------------------------------------------------------------------------------------*/

/* A pair is worth a little more than either player alone, until they part or lose sight. */
static double framed_worth(const cs_action *action, const cs_direct_shot *shot) {
    const cs_actor *subject = cs_action_find(action, shot->players[0]);
    const cs_actor *other = shot->count > 1 ? cs_action_find(action, shot->players[1]) : subject;
    if (!subject || !other)
        return 0;
    if (shot->framing == CS_FRAMING_SHOULDER)
        return 0.6 * (other->interest + subject->interest);
    if (shot->framing != CS_FRAMING_PAIR)
        return subject->interest;
    bool together = cs_length(cs_sub(subject->head, other->head)) < 2 * CLOSE_PAIR &&
                    cs_action_in_sight(action, subject->head, other->head);
    return subject->interest * (together ? 1.1 : 0.5);
}

static void add_framed(const cs_action *action, cs_direct_shot shot, cs_direct_shots *shots) {
    shot.worth = framed_worth(action, &shot);
    if (shot.worth > 0)
        shots->at[shots->count++] = shot;
}

void cs_shots_framed(const cs_action *action, const camsync_direct_rules *rules,
                     cs_direct_shots *shots) {
    shots->count = 0;
    for (const cs_actor *a = action->actors; a < action->actors + action->count; a++) {
        bool is_ball = cs_is_ball(rules, a->id);
        cs_direct_shot shot = {is_ball ? CS_FRAMING_BALL : CS_FRAMING_FOLLOW, .count = 1,
                               .players = {a->id}};
        add_framed(action, shot, shots);
        shot.count = 2;
        if (a->encounter > 0 && a->rival_distance < CLOSE_PAIR) {
            shot.framing = CS_FRAMING_PAIR;
            shot.players[1] = a->rival;
            add_framed(action, shot, shots);
        } else if (rules->flags & CAMSYNC_DIRECT_BALL && !is_ball) {
            shot.framing = CS_FRAMING_SHOULDER;
            shot.players[1] = rules->ball;
            add_framed(action, shot, shots);
        }
    }
}

/* The room's cameras ----------------------------------------------------------------------------*/

/* From 1 for a player who is large in the picture, to 0 for one who is outside it or hidden. */
static double prominence(const cs_action *action, const cs_picture *picture, cs_vec head) {
    cs_vec seen = cs_seen_from(&picture->basis, cs_sub(head, picture->position));
    double half_height = seen.z * picture->lens;
    if (fabs(seen.y) >= half_height || fabs(seen.x) >= half_height * ASPECT ||
        !cs_action_in_sight(action, picture->position, head))
        return 0;
    return cs_min(FULL_SIZE / half_height, 1);
}

/* The main player counts in full, and the others for a little. */
static void assess_given(const cs_action *action, const cs_picture *picture, cs_direct_shot *shot) {
    double most = 0, sum = 0;
    shot->count = 0;
    for (const cs_actor *a = action->actors; a < action->actors + action->count; a++) {
        double size = prominence(action, picture, a->head);
        most = cs_max(most, size * a->interest);
        sum += size * a->interest;
        if (size > 0.4 && shot->count < CS_SHOT_PLAYERS_MAX)
            shot->players[shot->count++] = a->id;
    }
    shot->worth = most + 0.3 * cs_min(sum - most, most);
}

void cs_shots_given(const cs_action *action, const char *on_air, cs_direct_shots *shots) {
    cs_picture now = on_air ? cs_picture_of(action, on_air) : (cs_picture){0};
    camsync_camera_info info = {.size = sizeof info};
    shots->count = 0;
    for (uint32_t i = 0; i < CS_SHOTS_MAX && camsync_camera_at(action->client, i, &info) == 0;
         i++) {
        if (on_air && strcmp(info.name, on_air) == 0)
            continue;
        cs_direct_shot *shot = &shots->at[shots->count];
        cs_picture picture = cs_picture_of(action, info.name);
        shot->framing = CS_FRAMING_GIVEN;
        cs_name_copy(shot->camera, info.name);
        assess_given(action, &picture, shot);
        if (cs_is_jump_cut(&now, &picture))
            shot->worth /= 4;
        shots->count += shot->worth > 0;
    }
}

void cs_shot_reassess(const cs_action *action, cs_direct_shot *shot) {
    cs_picture picture = cs_picture_of(action, shot->camera);
    if (shot->framing == CS_FRAMING_GIVEN)
        assess_given(action, &picture, shot);
    else
        shot->worth = framed_worth(action, shot) * (picture.shows_subject ? 1 : 0.7);
}
