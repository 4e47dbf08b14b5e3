#include "client/formats/bvh.h"

#include "client/formats/skeleton.h"
#include "proto/angle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 96 };
enum { POSITION = 0, ROTATION = 3, SCALE = 6 }; /* plus the axis, a channel */
static const double degree = 3.14159265358979323846 / 180;

/* A cursor over words, with a sticky error. */
typedef struct parser {
    cs_lines lines;
    cs_bytes rest; /* of the current line */
    char word[WORD_SIZE];
    cs_fault *fault;
    int status;

    cs_buffer joint_store;
    cs_joint *joints;
    int joint_count, landmarks[CS_LANDMARK_COUNT];
    size_t channel_count;

    double height, facing;
    cs_clip *clip;
} parser;

#define FAIL(p, code, ...)                                                                         \
    ((void)((p)->status || ((p)->status = cs_fail(&(p)->fault->error, code, __VA_ARGS__))))

static void skip(parser *p, size_t size) {
    while (size < p->rest.size && (p->rest.data[size] == ' ' || p->rest.data[size] == '\t'))
        size++;
    p->rest = (cs_bytes){p->rest.data + size, p->rest.size - size};
}

static bool more(parser *p) {
    if (!p->status && !p->rest.size) {
        int read = cs_lines_next(&p->lines, &p->rest, p->fault);
        p->status = read < 0 ? read : CS_OK;
        p->rest.size = read > 0 ? p->rest.size : 0;
    }
    return !p->status && p->rest.size;
}

static bool is_punctuation(uint8_t c) {
    return c == '{' || c == '}' || c == ':';
}

/* Leaves `word` empty at the end. One that is too long or holds a NUL matches nothing. */
static void next_word(parser *p) {
    p->word[0] = '\0';
    if (!more(p))
        return;
    const uint8_t *at = p->rest.data;
    size_t size = 1;
    while (!is_punctuation(at[0]) && size < p->rest.size && at[size] != ' ' && at[size] != '\t' &&
           !is_punctuation(at[size]))
        size++;
    size_t kept = size < WORD_SIZE ? size : WORD_SIZE - 1;
    for (size_t i = 0; i < kept; i++)
        p->word[i] = (char)(at[i] && i < WORD_SIZE - 2 ? at[i] : '?');
    p->word[kept] = '\0';
    skip(p, size);
}

static void unexpected(parser *p, const char *wanted) {
    if (p->word[0])
        FAIL(p, CS_E_INVALID, "expected %s, not \"%.40s\"", wanted, p->word);
    else
        FAIL(p, CS_E_INVALID, "expected %s, but the file ends", wanted);
}

static void expect(parser *p, const char *word) {
    next_word(p);
    if (!cs_word_is(p->word, word))
        unexpected(p, word);
}

static void expect_label(parser *p, const char *word) {
    expect(p, word);
    if (p->rest.size && p->rest.data[0] == ':')
        skip(p, 1);
}

static double next_number(parser *p) {
    double number = 0;
    next_word(p);
    char *comma = strchr(p->word, ','); /* from an exporter that obeyed its locale */
    if (comma && !strchr(comma + 1, ','))
        *comma = '.';
    if (cs_parse_number(p->word, &number) && fabs(number) <= CS_MOTION_REACH)
        return number;
    unexpected(p, "a finite number, up to 1e9");
    return 0;
}

/* The rest of the line, up to a brace: 3ds Max puts spaces in names. */
static void read_name(parser *p, char name[CS_JOINT_NAME_SIZE]) {
    if (!more(p))
        return;
    const uint8_t *brace = memchr(p->rest.data, '{', p->rest.size);
    size_t size = brace ? (size_t)(brace - p->rest.data) : p->rest.size;
    size_t kept = size < CS_JOINT_NAME_SIZE ? size : CS_JOINT_NAME_SIZE - 1;
    memcpy(name, p->rest.data + size - kept, kept);
    skip(p, size);
}

static int open_joint(parser *p, int parent, bool is_end) {
    cs_joint joint = {.parent = parent};
    read_name(p, joint.name);
    if (is_end)
        joint.name[0] = '\0';
    expect(p, "{");
    if (p->joint_count == CS_BVH_JOINTS_MAX)
        FAIL(p, CS_E_LIMIT, "a skeleton has at most %d joints", CS_BVH_JOINTS_MAX);
    cs_write_raw(&p->joint_store, &joint, sizeof joint);
    if (p->joint_store.failed)
        FAIL(p, CS_E_MEMORY, "out of memory");
    p->joints = (cs_joint *)(void *)p->joint_store.data;
    return p->status ? parent : p->joint_count++;
}

/* Values in a frame are in the order of the joints, so a joint's channels precede its children. */
static void read_channels(parser *p, int index) {
    static const char *const names[] = {"Xposition", "Yposition", "Zposition", "Xrotation",
                                        "Yrotation", "Zrotation", "Xscale",    "Yscale",
                                        "Zscale",    NULL};
    cs_joint *joint = &p->joints[index];
    double count = next_number(p);
    if (count < 0 || count > CS_JOINT_CHANNELS_MAX || count != floor(count))
        unexpected(p, "0 to 9 channels");
    if (joint->channel_count || index != p->joint_count - 1)
        FAIL(p, CS_E_INVALID, "CHANNELS must come once in a joint, before its children");
    while (!p->status && joint->channel_count < count) {
        next_word(p);
        int channel = cs_word_find(p->word, names, "", NULL);
        if (channel < 0)
            unexpected(p, "a channel, such as Xposition or Zrotation");
        joint->channels[joint->channel_count++] = (uint8_t)channel;
        p->channel_count++;
    }
}

static void read_hierarchy(parser *p) {
    int current = CS_NO_JOINT, depth = 0;
    next_word(p);
    if (!cs_word_is(p->word, "HIERARCHY"))
        FAIL(p, CS_E_INVALID, "not a BVH file, which starts with HIERARCHY");
    while (!p->status) {
        next_word(p);
        bool inside = current != CS_NO_JOINT, is_end = inside && cs_word_is(p->word, "End");
        if (is_end || cs_word_is(p->word, inside ? "JOINT" : "ROOT")) {
            if (++depth > CS_BVH_DEPTH_MAX)
                FAIL(p, CS_E_LIMIT, "joints are nested deeper than the limit of %d",
                     CS_BVH_DEPTH_MAX);
            current = open_joint(p, current, is_end);
        } else if (inside && cs_word_is(p->word, "OFFSET")) {
            for (int i = 0; i < 3; i++)
                p->joints[current].offset[i] = next_number(p);
        } else if (inside && cs_word_is(p->word, "CHANNELS")) {
            read_channels(p, current);
        } else if (inside && cs_word_is(p->word, "}")) {
            current = p->joints[current].parent;
            depth--;
        } else if (!inside && p->joint_count && cs_word_is(p->word, "MOTION")) {
            return;
        } else {
            unexpected(p, inside           ? "OFFSET, CHANNELS, JOINT, End Site or }"
                          : p->joint_count ? "MOTION"
                                           : "ROOT");
        }
    }
}

static void read_timing(parser *p) {
    expect_label(p, "Frames");
    p->clip->frames_declared = (uint64_t)fmax(next_number(p), 0);
    expect(p, "Frame");
    expect_label(p, "Time");
    p->clip->frame_time = next_number(p);
    if (p->clip->frame_time < 1e-6 || p->clip->frame_time > 1000)
        unexpected(p, "a frame time from 0.000001 to 1000 seconds");
    if (!p->channel_count)
        FAIL(p, CS_E_INVALID, "the skeleton has no channels");
}

/* Turns `rotation` about one of its own axes. */
static void turn(double rotation[3][3], int axis, double angle) {
    double c = cos(angle), s = sin(angle);
    for (int row = 0, i = (axis + 1) % 3, j = (axis + 2) % 3; row < 3; row++) {
        double a = rotation[row][i], b = rotation[row][j];
        rotation[row][i] = c * a + s * b;
        rotation[row][j] = c * b - s * a;
    }
}

static void pose_joint(cs_joint *joint, const cs_joint *parent, const double *values) {
    double offset[3];
    memcpy(offset, joint->offset, sizeof offset);
    memcpy(joint->rotation, parent->rotation, sizeof joint->rotation);
    for (int i = 0; i < joint->channel_count; i++) {
        int channel = joint->channels[i];
        if (channel < ROTATION)
            offset[channel - POSITION] = values[i];
        else if (channel < SCALE)
            turn(joint->rotation, channel - ROTATION, values[i] * degree);
    }
    for (int row = 0; row < 3; row++) {
        const double *axes = parent->rotation[row];
        joint->position[row] =
            parent->position[row] + axes[0] * offset[0] + axes[1] * offset[1] + axes[2] * offset[2];
    }
}

static void pose_skeleton(parser *p, const double *values) {
    static const cs_joint y_up = {.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    static const cs_joint z_up = {.rotation = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
    const cs_joint *world = p->clip->z_up ? &z_up : &y_up;
    for (cs_joint *joint = p->joints; joint < p->joints + p->joint_count; joint++) {
        pose_joint(joint, joint->parent == CS_NO_JOINT ? world : &p->joints[joint->parent], values);
        values += joint->channel_count;
    }
}

/* From the feet to the head, or failing those, the hips' own Y axis. */
static void find_up(const parser *p, double up[3]) {
    int head = p->landmarks[CS_BONE_HEAD];
    int left = p->landmarks[CS_BONE_LEFT_FOOT], right = p->landmarks[CS_BONE_RIGHT_FOOT];
    bool whole = head != CS_NO_JOINT && left != CS_NO_JOINT && right != CS_NO_JOINT;
    for (int i = 0; i < 3; i++)
        up[i] = whole ? p->joints[head].position[i] -
                            (p->joints[left].position[i] + p->joints[right].position[i]) / 2
                      : p->joints[p->landmarks[CS_BONE_HIPS]].rotation[i][p->clip->z_up ? 2 : 1];
}

/* Between the tops of the legs, or failing those, the hips' own X axis. */
static void find_left(const parser *p, double across[3]) {
    int left = p->landmarks[CS_LEFT_THIGH], right = p->landmarks[CS_RIGHT_THIGH];
    bool legs = left != CS_NO_JOINT && right != CS_NO_JOINT && left != right;
    for (int i = 0; i < 3; i++)
        across[i] = legs ? p->joints[left].position[i] - p->joints[right].position[i]
                         : p->joints[p->landmarks[CS_BONE_HIPS]].rotation[i][0];
}

static double length_of(const double v[3]) {
    return hypot(hypot(v[0], v[2]), v[1]);
}

/* A body that stands faces square to the line across its hips. One that leans further, as in a
 * cartwheel, faces where its front does. If its front is to the floor or the sky, it faces square
 * to that line again, on the side where it last did. */
static void find_facing(parser *p) {
    double left[3], up[3];
    find_left(p, left);
    find_up(p, up);
    double front_x = left[1] * up[2] - left[2] * up[1], front_z = left[0] * up[1] - left[1] * up[0];
    double square = atan2(-left[2], left[0]) / degree;
    bool stands = up[1] >= 0.5 * length_of(up);
    if (!stands && hypot(front_x, front_z) > 0.3 * length_of(left) * length_of(up))
        p->facing = atan2(front_x, front_z) / degree;
    else if (hypot(left[0], left[2]) > 1e-6 * fabs(left[1]))
        p->facing = stands || !p->clip->frames || fabs(cs_wrap_degrees(square - p->facing)) <= 90
                        ? square
                        : cs_wrap_degrees(square + 180);
}

static void measure(parser *p) {
    double stature = cs_skeleton_stature(p->joints, p->joint_count, p->landmarks);
    if (!(p->clip->scale > 0))
        p->clip->scale = cs_skeleton_guess_scale(stature);
    p->height = stature > 0 ? stature * p->clip->scale : NAN;
    p->clip->lying_down = p->landmarks[CS_BONE_HEAD] != CS_NO_JOINT;
}

static uint32_t find_bones(parser *p, double bones[CS_BONE_COUNT][3]) {
    uint32_t mask = 1U << CS_BONE_ROOT;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        for (int i = 0; i < 3 && p->landmarks[bone] != CS_NO_JOINT; i++) {
            mask |= 1U << bone;
            bones[bone][i] = p->joints[p->landmarks[bone]].position[i] * p->clip->scale;
            if (!(fabs(bones[bone][i]) <= CS_MOTION_REACH))
                FAIL(p, CS_E_INVALID, "the %s is more than 1e9 m away", cs_bone_names[bone]);
        }
    for (int i = 0; i < 3 && p->landmarks[CS_BONE_ROOT] == CS_NO_JOINT; i++)
        bones[CS_BONE_ROOT][i] = i == 1 ? 0 : bones[CS_BONE_HIPS][i];
    return mask;
}

static void add_frame(parser *p, const double *values) {
    cs_clip *clip = p->clip;
    double bones[CS_BONE_COUNT][3] = {{0}};
    pose_skeleton(p, values);
    if (!clip->frames)
        measure(p);
    find_facing(p);
    cs_motion_sample sample = {.time = (double)clip->frames * clip->frame_time,
                               .facing = p->facing,
                               .height = p->height,
                               .bone_mask = find_bones(p, bones)};
    clip->bone_mask = sample.bone_mask;
    const double *head = bones[CS_BONE_HEAD], *hips = bones[CS_BONE_HIPS];
    clip->lying_down &= head[1] - hips[1] < hypot(head[0] - hips[0], head[2] - hips[2]);
    if (++clip->frames > CS_BVH_FRAMES_MAX)
        FAIL(p, CS_E_LIMIT, "a clip has at most %d frames", CS_BVH_FRAMES_MAX);
    if (!cs_motion_add(&clip->motion, &sample, (const double *)bones))
        FAIL(p, CS_E_MEMORY, "out of memory");
}

/* A frame may be wrapped over several lines, but ends where a line does. So a number that is
 * missing or extra is an error at its line, and does not shift every later frame. */
static bool read_frame(parser *p, double *values) {
    size_t count = 0, first_line = p->lines.number, on_first_line = 0;
    while (!p->status && (p->rest.size || (count < p->channel_count && more(p)))) {
        double value = next_number(p);
        if (count < p->channel_count)
            values[count] = value;
        count++;
        on_first_line += p->lines.number == first_line;
    }
    if (!p->status &&
        (count > p->channel_count || (count < p->channel_count && !p->clip->frames))) {
        p->fault->line = first_line;
        FAIL(p, CS_E_INVALID, "the frame has %zu numbers, but the skeleton has %zu channels",
             on_first_line, p->channel_count);
    }
    p->clip->cut_short = count < p->channel_count;
    return !p->status && count == p->channel_count;
}

static void read_frames(parser *p) {
    double *values = calloc(p->channel_count, sizeof *values);
    if (!values) {
        FAIL(p, CS_E_MEMORY, "out of memory");
        return;
    }
    cs_skeleton_find(p->joints, p->joint_count, p->landmarks);
    while (more(p) && read_frame(p, values))
        add_frame(p, values);
    free(values);
    if (!p->clip->frames)
        FAIL(p, CS_E_INVALID, "the clip has no frames");
}

int cs_bvh_read(cs_bytes text, cs_bvh_options options, cs_clip *clip, cs_fault *fault) {
    parser p = {.fault = fault, .clip = clip};
    *clip = (cs_clip){.scale = options.scale, .z_up = options.z_up};
    p.status = cs_lines_open(&p.lines, text, fault);
    read_hierarchy(&p);
    read_timing(&p);
    if (!p.status)
        read_frames(&p);
    cs_buffer_free(&p.joint_store);
    if (p.status)
        cs_motion_free(&clip->motion);
    else
        cs_motion_seal(&clip->motion);
    return p.status;
}
