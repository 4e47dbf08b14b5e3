#include "client/cli/gltf_scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TRANSLATION, ROTATION, SCALE, PATHS, KEY_BYTES = (3 + 4 + 3) * sizeof(float) };
enum { RINGS = 6, SLICES = 10 }; /* of the ball */

typedef struct part {
    uint64_t frames; /* for which it has keys; 0 if it has never been seen */
    double rotation[4];
    cs_buffer keys[PATHS];
} part;

typedef struct figure {
    uint64_t id;
    char name[CAMSYNC_NAME_SIZE];
    part parts[CS_BONE_COUNT];
} figure;

typedef struct placement {
    double middle[3], rotation[4], scale[3];
} placement;

static figure *figures_of(const cs_gltf_scene *scene) {
    return (figure *)(void *)scene->figures.data;
}

static size_t figure_count(const cs_gltf_scene *scene) {
    return scene->figures.size / sizeof(figure);
}

static figure *find_figure(cs_gltf_scene *scene, uint64_t id, camsync_client *client) {
    for (size_t i = 0; i < figure_count(scene); i++)
        if (figures_of(scene)[i].id == id)
            return &figures_of(scene)[i];
    figure made = {.id = id};
    uint64_t named = ~id;
    for (uint32_t i = 0; named != id && camsync_roster_at(client, i, &named, made.name) >= 0; i++)
        continue;
    if (named != id)
        snprintf(made.name, sizeof made.name, "player %" PRIu64, id);
    cs_write_raw(&scene->figures, &made, sizeof made);
    return scene->figures.failed ? NULL : &figures_of(scene)[figure_count(scene) - 1];
}

/* The nearest bone toward the head that the player has, or -1. */
static int bone_above(uint32_t mask, int bone) {
    static const int above[CS_BONE_COUNT] = {[CS_BONE_HEAD] = -1,
                                             [CS_BONE_NECK] = CS_BONE_HEAD,
                                             [CS_BONE_CHEST] = CS_BONE_NECK,
                                             [CS_BONE_HIPS] = CS_BONE_CHEST,
                                             [CS_BONE_ROOT] = CS_BONE_HIPS,
                                             [CS_BONE_LEFT_HAND] = CS_BONE_NECK,
                                             [CS_BONE_RIGHT_HAND] = CS_BONE_NECK,
                                             [CS_BONE_LEFT_FOOT] = CS_BONE_HIPS,
                                             [CS_BONE_RIGHT_FOOT] = CS_BONE_HIPS};
    do
        bone = above[bone];
    while (bone >= 0 && !(mask >> bone & 1));
    return bone;
}

/* The unit ball's Y axis is turned to run along the limb. */
static placement place_part(const camsync_player *player, int bone) {
    const double person = 0.6; /* metres: anything shorter is a ball */
    int other = bone_above(player->bone_mask, bone);
    const double *from = player->bones[bone], *to = player->bones[other < 0 ? bone : other];
    double radius = player->height * (player->height < person                        ? 0.5
                                      : bone <= CS_BONE_ROOT && bone != CS_BONE_NECK ? 0.08
                                                                                     : 0.035);
    double way[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    double length = hypot(hypot(way[0], way[2]), way[1]), sign = way[1] < 0 ? -1 : 1;
    placement p = {.rotation = {sign * way[2], 0, -sign * way[0], length + fabs(way[1]) + 1e-9},
                   .scale = {radius, other < 0 ? radius : (length + radius) / 2, radius}};
    double size = hypot(hypot(p.rotation[0], p.rotation[2]), p.rotation[3]);
    for (int i = 0; i < 4; i++)
        p.rotation[i] /= size;
    for (int i = 0; i < 3; i++)
        p.middle[i] = from[i] + way[i] / 2;
    return p;
}

static bool put_key(cs_gltf_scene *scene, part *to, const placement *p) {
    cs_gltf_put_floats(&to->keys[TRANSLATION], p->middle, 3);
    cs_gltf_put_rotation(&to->keys[ROTATION], to->rotation, p->rotation);
    cs_gltf_put_floats(&to->keys[SCALE], p->scale, 3);
    to->frames++;
    scene->bytes += KEY_BYTES;
    return !to->keys[TRANSLATION].failed && !to->keys[ROTATION].failed && !to->keys[SCALE].failed;
}

static bool hide_until(cs_gltf_scene *scene, part *hidden, uint64_t frames) {
    bool kept = true;
    while (kept && hidden->frames < frames)
        kept = put_key(scene, hidden, &(placement){.rotation[3] = 1});
    return kept;
}

static bool add_player(cs_gltf_scene *scene, const cs_pose_frame *frame,
                       const camsync_player *player) {
    figure *f = find_figure(scene, player->id, frame->viewer->client);
    bool has_feet = player->bone_mask >> CS_BONE_LEFT_FOOT & 1, kept = f;
    for (int bone = 0; bone < CS_BONE_COUNT && kept; bone++) {
        if (!(player->bone_mask >> bone & 1) || (bone == CS_BONE_ROOT && has_feet))
            continue;
        placement p = place_part(player, bone);
        kept =
            hide_until(scene, &f->parts[bone], frame->index) && put_key(scene, &f->parts[bone], &p);
    }
    return kept;
}

static bool keep_level(cs_gltf_scene *scene, const camsync_level *level) {
    const float *xyz;
    const uint32_t *indices;
    uint32_t vertices, triangles;
    if (!level || scene->level_xyz.size ||
        camsync_level_mesh(level, &xyz, &vertices, &indices, &triangles) < 0)
        return true;
    cs_write_raw(&scene->level_xyz, xyz, vertices * sizeof(float[3]));
    cs_write_raw(&scene->level_indices, indices, triangles * sizeof(uint32_t[3]));
    scene->bytes += scene->level_xyz.size + scene->level_indices.size;
    return !scene->level_xyz.failed && !scene->level_indices.failed;
}

int cs_gltf_scene_add_frame(cs_gltf_scene *scene, const cs_pose_frame *frame) {
    camsync_player player;
    bool kept = keep_level(scene, cs_viewer_level(frame->viewer));
    for (int i = 0, present; kept && (present = cs_viewer_player(frame->viewer, i, &player)) >= 0;
         i++)
        kept = !present || add_player(scene, frame, &player);
    for (size_t i = 0; i < figure_count(scene); i++)
        for (part *p = figures_of(scene)[i].parts; p < figures_of(scene)[i].parts + CS_BONE_COUNT;
             p++)
            kept = kept && (!p->frames || hide_until(scene, p, frame->index + 1));
    if (scene->bytes > CS_GLTF_BYTES_MAX)
        return cs_complain(CS_BAD_INPUT,
                           "the players and the level take more than %d MiB of a glTF file; use "
                           "--from and --to, or a lower --fps",
                           CS_GLTF_BYTES_MAX >> 20);
    return kept ? CS_DONE : cs_complain_memory();
}

/* Rings run from pole to pole, so the first and the last have triangles on one side only. */
static int64_t add_ball(cs_gltf *gltf, const double colour[3]) {
    float xyz[RINGS + 1][SLICES][3];
    uint32_t indices[2 * (RINGS - 1) * SLICES][3], count = 0;
    for (uint32_t ring = 0; ring <= RINGS; ring++)
        for (uint32_t slice = 0; slice < SLICES; slice++) {
            double down = M_PI * ring / RINGS, round = 2 * M_PI * slice / SLICES;
            memcpy(xyz[ring][slice],
                   (float[]){sin(down) * sin(round), cos(down), sin(down) * cos(round)},
                   sizeof xyz[0][0]);
            uint32_t here = ring * SLICES + slice, next = ring * SLICES + (slice + 1) % SLICES;
            if (ring == 0 || ring == RINGS)
                continue;
            memcpy(indices[count++], (uint32_t[]){here, next, here - SLICES}, sizeof *indices);
            memcpy(indices[count++], (uint32_t[]){here, next + SLICES, next}, sizeof *indices);
        }
    return cs_gltf_add_mesh(gltf, (cs_bytes){(const uint8_t *)xyz, sizeof xyz},
                            (cs_bytes){(const uint8_t *)indices, sizeof indices}, colour);
}

static void write_figure(const figure *f, size_t index, cs_gltf *gltf) {
    static const char *const paths[PATHS] = {"translation", "rotation", "scale"};
    const double golden_angle = 2.39996; /* radians: hues this far apart never repeat */
    double colour[3];
    for (int i = 0; i < 3; i++)
        colour[i] = 0.5 + 0.45 * cos(golden_angle * (double)index - 2 * M_PI * i / 3);
    int64_t mesh = add_ball(gltf, colour), at;
    json_object *parts =
        cs_add_list(&gltf->document, cs_gltf_add_node(gltf, NULL, f->name, NULL), "children");
    for (int bone = 0; bone < CS_BONE_COUNT; bone++) {
        char name[2 * CAMSYNC_NAME_SIZE];
        if (!f->parts[bone].frames)
            continue;
        snprintf(name, sizeof name, "%s %s", f->name, cs_bone_names[bone]);
        json_object *node = cs_gltf_add_node(gltf, parts, name, &at);
        cs_add_whole(&gltf->document, node, "mesh", mesh);
        for (int path = 0; path < PATHS; path++)
            cs_gltf_animate(gltf, node, at, paths[path], &f->parts[bone].keys[path]);
    }
}

void cs_gltf_scene_write(const cs_gltf_scene *scene, cs_gltf *gltf) {
    static const double grey[3] = {0.55, 0.55, 0.6};
    if (scene->level_indices.size)
        cs_add_whole(&gltf->document, cs_gltf_add_node(gltf, NULL, "level", NULL), "mesh",
                     cs_gltf_add_mesh(gltf, cs_written(&scene->level_xyz),
                                      cs_written(&scene->level_indices), grey));
    for (size_t i = 0; i < figure_count(scene); i++)
        write_figure(&figures_of(scene)[i], i, gltf);
}

void cs_gltf_scene_free(cs_gltf_scene *scene) {
    for (size_t i = 0; i < figure_count(scene); i++)
        for (int bone = 0; bone < CS_BONE_COUNT; bone++)
            for (int path = 0; path < PATHS; path++)
                cs_buffer_free(&figures_of(scene)[i].parts[bone].keys[path]);
    cs_buffer_free(&scene->figures);
    cs_buffer_free(&scene->level_xyz);
    cs_buffer_free(&scene->level_indices);
}
