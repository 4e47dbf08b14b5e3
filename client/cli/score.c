#include "client/cli/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double girth = 0.15; /* a player's radius, as a share of its height */

typedef struct judged {
    double position[3], forward[3];
    double middle[3]; /* of the members' heads */
    double distance;  /* to the nearest of them */
    uint32_t members, seen, clear_of_players, casts;
    bool breaks; /* a warp or a cut came since the frame before */
    bool together, inside_wall, has_walls;
} judged;

typedef struct subject {
    uint32_t count;
    uint64_t ids[CS_GROUP_MAX];
    double heads[CS_GROUP_MAX][3];
    bool warped;
} subject;

/* Geometry --------------------------------------------------------------------------------------*/

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double *subtract(const double a[3], const double b[3], double difference[3]) {
    for (int i = 0; i < 3; i++)
        difference[i] = a[i] - b[i];
    return difference;
}

double cs_distance(const double a[3], const double b[3]) {
    double d[3];
    subtract(a, b, d);
    return sqrt(dot(d, d));
}

double cs_degrees_between(const double a[3], const double b[3]) {
    return 360 / M_PI * asin(fmin(cs_distance(a, b) / 2, 1));
}

static bool in_picture(const camsync_pose *pose, const double point[3]) {
    const double *f = pose->forward, *u = pose->up;
    double right[3] = {f[1] * u[2] - f[2] * u[1], f[2] * u[0] - f[0] * u[2],
                       f[0] * u[1] - f[1] * u[0]};
    double d[3];
    subtract(point, pose->position, d);
    double half_height = dot(d, f) * tan(pose->fov * M_PI / 360);
    return half_height > 0 && fabs(dot(d, u)) <= half_height &&
           fabs(dot(d, right)) <= half_height * pose->aspect;
}

static bool no_wall_between(camsync_level *level, const double from[3], const double to[3]) {
    return !level || camsync_level_cast(level, from, to, 0) >= 1;
}

static double distance_to_line(const double point[3], const double from[3], const double to[3]) {
    double way[3], d[3];
    subtract(to, from, way);
    subtract(point, from, d);
    double share = fmax(0, fmin(dot(d, way) / fmax(dot(way, way), 1e-12), 1));
    for (int i = 0; i < 3; i++)
        d[i] -= share * way[i];
    return sqrt(dot(d, d));
}

/* One frame -------------------------------------------------------------------------------------*/

/* Or the highest bone that it has. */
static const double *head_of(const camsync_player *player) {
    int bone = 0;
    while (bone < CAMSYNC_BONE_RIGHT_FOOT && !(player->bone_mask >> bone & 1))
        bone++;
    return player->bones[bone];
}

/* A body is a ball around each of its bones from the head to the hips. */
static bool body_between(const camsync_player *player, const double from[3], const double to[3]) {
    for (int bone = CAMSYNC_BONE_HEAD; bone <= CAMSYNC_BONE_HIPS; bone++)
        if (player->bone_mask >> bone & 1 &&
            distance_to_line(player->bones[bone], from, to) < girth * player->height)
            return true;
    return false;
}

static bool no_player_between(const cs_pose_frame *frame, uint64_t id, const double head[3]) {
    camsync_player other;
    for (int i = 0, present; (present = cs_viewer_player(frame->viewer, i, &other)) >= 0; i++)
        if (present && other.id != id && body_between(&other, frame->solved.pose.position, head))
            return false;
    return true;
}

static void find_present(const cs_viewer *viewer, const uint64_t *ids, int32_t count, subject *s) {
    camsync_player player;
    for (int i = 0, present; (present = cs_viewer_player(viewer, i, &player)) >= 0; i++)
        for (int32_t k = 0; present && k < count && s->count < CS_GROUP_MAX; k++)
            if (player.id == ids[k]) {
                s->warped |= player.flags & CAMSYNC_PLAYER_WARP;
                s->ids[s->count] = player.id;
                memcpy(s->heads[s->count++], head_of(&player), sizeof s->heads[0]);
            }
}

/* The shot is of the first of these that names a player who is present. */
static void find_subject(const cs_pose_frame *frame, subject *s) {
    static const int32_t params[] = {CAMSYNC_LOOK_AT, CAMSYNC_GROUP, CAMSYNC_TARGET,
                                     CAMSYNC_FALLBACK};
    uint64_t ids[CS_GROUP_MAX];
    for (size_t i = 0; i < sizeof params / sizeof *params && *frame->camera; i++) {
        int32_t count =
            camsync_get_players(frame->viewer->client, frame->camera, params[i], ids, CS_GROUP_MAX);
        /* The camera also jumps with a player that places it while it looks at another. */
        subject placing = {0};
        bool looks_away = s->count > 0;
        if (count > 0)
            find_present(frame->viewer, ids, count, looks_away ? &placing : s);
        s->warped |= placing.warped;
        if (i > 0 && (placing.count > 0 || (!looks_away && s->count > 0)))
            return;
    }
}

static bool are_together(const subject *s, camsync_level *level) {
    for (uint32_t i = 0; i < s->count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (cs_distance(s->heads[i], s->heads[k]) >= CS_TOGETHER ||
                !no_wall_between(level, s->heads[i], s->heads[k]))
                return false;
    return s->count > 1;
}

static void judge_member(const cs_pose_frame *frame, const subject *s, uint32_t index, judged *j) {
    const double *head = s->heads[index];
    bool seen = in_picture(&frame->solved.pose, head) &&
                no_wall_between(cs_viewer_level(frame->viewer), head, j->position);
    j->seen += seen;
    j->clear_of_players += seen && no_player_between(frame, s->ids[index], head);
    j->distance = fmin(j->distance, cs_distance(head, j->position));
    for (int i = 0; i < 3; i++)
        j->middle[i] += head[i] / s->count;
}

int cs_scorer_add(cs_scorer *scorer, const cs_pose_frame *frame) {
    const camsync_pose *pose = &frame->solved.pose;
    const cs_viewer *viewer = frame->viewer;
    camsync_level *level = cs_viewer_level(viewer);
    subject s = {0};
    find_subject(frame, &s);
    judged j = {.distance = INFINITY,
                .members = s.count,
                .casts = scorer->frames.size ? (uint32_t)(viewer->casts - scorer->casts) : 0,
                .together = are_together(&s, level),
                .inside_wall = level && camsync_level_contains(level, pose->position) > 0,
                .has_walls = level};
    memcpy(j.position, pose->position, sizeof j.position);
    memcpy(j.forward, pose->forward, sizeof j.forward);
    uint64_t members = s.count;
    for (uint32_t i = 0; i < s.count; i++) {
        judge_member(frame, &s, i, &j);
        members = members * UINT64_C(0x9e3779b97f4a7c15) + s.ids[i];
    }
    bool rewinding = pose->flags & CAMSYNC_POSE_REWIND;
    j.breaks = scorer->frames.size &&
               (s.warped || rewinding != scorer->rewinding || members != scorer->members ||
                viewer->shown < viewer->shown_before || strcmp(scorer->camera, frame->camera) != 0);
    scorer->rewinding = rewinding;
    scorer->members = members;
    scorer->casts = viewer->casts;
    cs_name_copy(scorer->camera, frame->camera);
    cs_write_raw(&scorer->frames, &j, sizeof j);
    return scorer->frames.failed ? cs_complain_memory() : CS_DONE;
}

/* All frames ------------------------------------------------------------------------------------*/

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The least value that `share` of the values do not exceed. */
static double percentile(cs_buffer *values, double share) {
    size_t count = values->size / sizeof(double);
    if (!count)
        return NAN;
    qsort(values->data, count, sizeof(double), ascending);
    return ((const double *)(void *)values->data)[(size_t)ceil(share * (double)count) - 1];
}

static bool jumped(const judged *before, const judged *now) {
    double was[3], is[3];
    return cs_distance(before->position, now->position) > CS_JUMP &&
           cs_distance(subtract(before->position, before->middle, was),
                       subtract(now->position, now->middle, is)) > CS_JUMP;
}

static double change_of_step(const judged *now) {
    double before[3], after[3];
    return cs_distance(subtract(now[-1].position, now[-2].position, before),
                       subtract(now->position, now[-1].position, after));
}

static void count_frame(const judged *j, cs_score *sums) {
    sums->frames++;
    sums->inside_wall += j->inside_wall;
    sums->has_walls |= j->has_walls;
    sums->has_group |= j->members > 1;
    sums->seen += j->seen > 0;
    sums->behind_player += j->seen && !j->clear_of_players;
    sums->all_seen += j->seen == j->members;
    sums->together += j->together;
    sums->seen_together += j->together && j->seen == j->members;
    sums->close += j->distance < CS_CLOSE;
}

static void make_shares(cs_score *score, double fps) {
    double frames = score->frames ? (double)score->frames : NAN;
    score->seen_together = score->together > 0 ? score->seen_together / score->together : NAN;
    score->seen /= frames;
    score->behind_player /= frames;
    score->all_seen /= frames;
    score->together /= frames;
    score->close /= frames;
    score->jumps_a_minute *= 60 * fps / frames;
}

int cs_scorer_total(const cs_scorer *scorer, double fps, cs_score *score) {
    const judged *frames = (const judged *)(void *)scorer->frames.data;
    size_t count = scorer->frames.size / sizeof *frames;
    cs_buffer distances = {0}, turns = {0};
    *score = (cs_score){.acceleration_max = NAN};
    for (size_t i = 0; i < count; i++) {
        const judged *j = &frames[i];
        score->casts_mean += j->casts / fmax((double)count - 1, 1);
        score->casts_max = fmax(score->casts_max, j->casts);
        if (!j->members || j->breaks || (i + 1 < count && j[1].breaks))
            continue;
        count_frame(j, score);
        cs_write_raw(&distances, &j->distance, sizeof j->distance);
        if (i == 0)
            continue;
        double turn = cs_degrees_between(j[-1].forward, j->forward) * fps;
        cs_write_raw(&turns, &turn, sizeof turn);
        score->jumps_a_minute += jumped(j - 1, j);
        if (i > 1 && !j[-1].breaks)
            score->acceleration_max = fmax(score->acceleration_max, change_of_step(j) * fps * fps);
    }
    make_shares(score, fps);
    score->left_out = count - score->frames;
    score->median_distance = percentile(&distances, 0.5);
    score->turn_p99 = percentile(&turns, 0.99);
    score->turn_max = percentile(&turns, 1);
    bool failed = distances.failed || turns.failed;
    cs_buffer_free(&distances);
    cs_buffer_free(&turns);
    return failed ? cs_complain_memory() : CS_DONE;
}

void cs_scorer_free(cs_scorer *scorer) {
    cs_buffer_free(&scorer->frames);
}
