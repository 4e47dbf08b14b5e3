/* One glTF 2.0 file, with its buffer inside it: a camera, and a key for each frame. */
#include "client/cli/document.h"
#include "client/cli/sink.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum { TIME, TRANSLATION, ROTATION, FOV, CHANNELS }; /* also the accessors, in order */
enum { FLOAT = 5126, FRAMES_MAX = 4000000 /* below 2^22, so that no two times are one float */ };

static const double near_plane = 0.05, far_plane = 20000;
static const double coarse = 16384; /* metres: from here, floats are over 1 mm apart */

typedef struct gltf {
    cs_sink sink;
    const char *name;
    double fps, start, aspect, reach;
    int64_t count;
    double rotation[4]; /* of the last frame */
    float end;          /* the last frame's time */
    float first_fov;
    float shown_fov; /* of the first frame that has a camera */
    bool has_camera, zooms;
    cs_buffer channels[CHANNELS];
} gltf;

static void put_floats(cs_buffer *channel, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value = (float)values[i];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        cs_write_fixed(channel, bits, sizeof bits);
    }
}

/* q and -q are one rotation, but some readers go the long way round between them. */
static void turn_to(double *last, const double *rotation) {
    double dot = 0;
    for (int i = 0; i < 4; i++)
        dot += last[i] * rotation[i];
    for (int i = 0; i < 4; i++)
        last[i] = dot < 0 ? -rotation[i] : rotation[i];
}

static void note_frame(gltf *g, const cs_pose_frame *frame, float fov) {
    if (!g->count++) {
        g->start = frame->time;
        g->aspect = frame->solved.pose.aspect;
        g->first_fov = g->shown_fov = fov;
    }
    if (*frame->camera && !g->has_camera) {
        g->has_camera = true;
        g->shown_fov = fov;
    }
    g->zooms |= fov != g->first_fov;
    for (int i = 0; i < 3; i++)
        g->reach = fmax(g->reach, fabs(frame->solved.pose.position[i]));
}

static int add_frame(cs_sink *sink, const cs_pose_frame *frame) {
    gltf *g = (gltf *)sink;
    if (g->count == FRAMES_MAX)
        return cs_complain(
            CS_BAD_INPUT,
            "a glTF file takes at most %d frames; use --from and --to, or a lower --fps",
            FRAMES_MAX);
    double time = (double)frame->index / g->fps, fov = frame->solved.pose.fov * M_PI / 180;
    note_frame(g, frame, (float)fov);
    g->end = (float)time;
    turn_to(g->rotation, frame->solved.pose.rotation);
    put_floats(&g->channels[TIME], &time, 1);
    put_floats(&g->channels[TRANSLATION], frame->solved.pose.position, 3);
    put_floats(&g->channels[ROTATION], g->rotation, 4);
    put_floats(&g->channels[FOV], &fov, 1);
    for (int i = 0; i < CHANNELS; i++)
        if (g->channels[i].failed)
            return cs_complain_memory();
    return CS_DONE;
}

static int channel_count(const gltf *g) {
    return g->zooms ? CHANNELS : FOV;
}

static json_object *first_of(cs_document *d, const char *list) {
    return cs_add_object(d, cs_add_list(d, d->root, list), NULL);
}

/* The node rests on the first frame, for a viewer that plays no animation. */
static void add_rest(cs_document *d, json_object *list, const cs_buffer *channel, int count) {
    cs_reader keys = cs_reader_on(cs_written(channel));
    for (int i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)cs_read_fixed(&keys, sizeof bits);
        float value;
        memcpy(&value, &bits, sizeof value);
        cs_add_number(d, list, NULL, value);
    }
}

static void add_scene(cs_document *d, const gltf *g) {
    cs_add_whole(d, d->root, "scene", 0);
    cs_add_whole(d, cs_add_list(d, first_of(d, "scenes"), "nodes"), NULL, 0);
    json_object *node = first_of(d, "nodes"), *camera = first_of(d, "cameras");
    cs_add_text(d, node, "name", g->name);
    cs_add_whole(d, node, "camera", 0);
    add_rest(d, cs_add_list(d, node, "translation"), &g->channels[TRANSLATION], 3);
    add_rest(d, cs_add_list(d, node, "rotation"), &g->channels[ROTATION], 4);
    cs_add_text(d, camera, "name", g->name);
    cs_add_text(d, camera, "type", "perspective");
    json_object *lens = cs_add_object(d, camera, "perspective");
    cs_add_number(d, lens, "yfov", g->shown_fov);
    cs_add_number(d, lens, "aspectRatio", g->aspect);
    cs_add_number(d, lens, "znear", near_plane);
    cs_add_number(d, lens, "zfar", far_plane);
}

static void add_target(cs_document *d, json_object *target, int channel) {
    static const char *const paths[] = {[TRANSLATION] = "translation", "rotation", "pointer"};
    const char *extension = "KHR_animation_pointer";
    cs_add_text(d, target, "path", paths[channel]);
    if (channel != FOV) {
        cs_add_whole(d, target, "node", 0);
        return;
    }
    cs_add_text(d, cs_add_list(d, d->root, "extensionsUsed"), NULL, extension);
    json_object *pointer = cs_add_object(d, cs_add_object(d, target, "extensions"), extension);
    cs_add_text(d, pointer, "pointer", "/cameras/0/perspective/yfov");
}

static void add_animation(cs_document *d, const gltf *g) {
    json_object *animation = first_of(d, "animations");
    cs_add_text(d, animation, "name", "camsync");
    json_object *extras = cs_add_object(d, animation, "extras");
    cs_add_number(d, extras, "from", g->start);
    cs_add_number(d, extras, "fps", g->fps);
    json_object *samplers = cs_add_list(d, animation, "samplers");
    json_object *channels = cs_add_list(d, animation, "channels");
    for (int i = TRANSLATION; i < channel_count(g); i++) {
        json_object *sampler = cs_add_object(d, samplers, NULL);
        cs_add_whole(d, sampler, "input", TIME);
        cs_add_whole(d, sampler, "output", i);
        cs_add_text(d, sampler, "interpolation", "LINEAR");
        json_object *channel = cs_add_object(d, channels, NULL);
        cs_add_whole(d, channel, "sampler", i - TRANSLATION);
        add_target(d, cs_add_object(d, channel, "target"), i);
    }
}

static void add_buffer(cs_document *d, const cs_buffer *bytes) {
    static const char scheme[] = "data:application/octet-stream;base64,";
    size_t size = sodium_base64_encoded_len(bytes->size, sodium_base64_VARIANT_ORIGINAL);
    char *uri = bytes->failed ? NULL : malloc(sizeof scheme + size);
    if (!uri) {
        d->failed = true;
        return;
    }
    sodium_bin2base64(stpcpy(uri, scheme), size, bytes->data, bytes->size,
                      sodium_base64_VARIANT_ORIGINAL);
    json_object *buffer = first_of(d, "buffers");
    cs_add_whole(d, buffer, "byteLength", (int64_t)bytes->size);
    cs_add_text(d, buffer, "uri", uri);
    free(uri);
}

static void add_accessor(cs_document *d, json_object *accessor, const gltf *g, int channel) {
    static const char *const types[] = {"SCALAR", "VEC3", "VEC4", "SCALAR"};
    cs_add_whole(d, accessor, "bufferView", channel);
    cs_add_whole(d, accessor, "componentType", FLOAT);
    cs_add_whole(d, accessor, "count", g->count);
    cs_add_text(d, accessor, "type", types[channel]);
    if (channel == TIME) {
        cs_add_number(d, cs_add_list(d, accessor, "min"), NULL, 0);
        cs_add_number(d, cs_add_list(d, accessor, "max"), NULL, g->end);
    }
}

static void add_keys(cs_document *d, const gltf *g) {
    json_object *accessors = cs_add_list(d, d->root, "accessors");
    json_object *views = cs_add_list(d, d->root, "bufferViews");
    cs_buffer bytes = {0};
    for (int i = 0; i < channel_count(g); i++) {
        add_accessor(d, cs_add_object(d, accessors, NULL), g, i);
        json_object *view = cs_add_object(d, views, NULL);
        cs_add_whole(d, view, "buffer", 0);
        cs_add_whole(d, view, "byteOffset", (int64_t)bytes.size);
        cs_add_whole(d, view, "byteLength", (int64_t)g->channels[i].size);
        cs_write_raw(&bytes, g->channels[i].data, g->channels[i].size);
    }
    add_buffer(d, &bytes);
    cs_buffer_free(&bytes);
}

static int print_file(const gltf *g) {
    cs_document d = {.root = json_object_new_object()};
    json_object *asset = cs_add_object(&d, d.root, "asset");
    cs_add_text(&d, asset, "version", "2.0");
    cs_add_text(&d, asset, "generator", "camsync " CAMSYNC_VERSION);
    add_scene(&d, g);
    add_animation(&d, g);
    add_keys(&d, g);
    cs_buffer out = {0};
    size_t size = 0;
    const char *text = cs_document_text(&d, &size);
    if (text) {
        cs_write_raw(&out, text, size);
        cs_write_raw(&out, "\n", 1);
    }
    json_object_put(d.root);
    int status = text && !out.failed ? cs_print(&out) : cs_complain_memory();
    cs_buffer_free(&out);
    return status;
}

static int close_gltf(cs_sink *sink, bool failed) {
    gltf *g = (gltf *)sink;
    bool prints = !failed && g->count;
    if (prints && g->zooms)
        cs_say("note: the FOV changes, and some readers of glTF keep only the first; --format chan "
               "carries it to Blender");
    if (prints && g->reach > coarse)
        cs_warn("the camera goes %.0f m from the origin, where glTF's numbers are over 1 mm apart",
                g->reach);
    int status = prints ? print_file(g) : CS_DONE;
    for (int i = 0; i < CHANNELS; i++)
        cs_buffer_free(&g->channels[i]);
    free(g);
    return status;
}

int cs_sink_open_gltf(const cs_options *options, cs_sink **sink) {
    if (options->format != CS_FORMAT_GLTF)
        return CS_DONE;
    gltf *g = calloc(1, sizeof *g);
    if (!g)
        return cs_complain_memory();
    g->sink = (cs_sink){.write = add_frame, .close = close_gltf};
    g->fps = options->fps;
    g->name = options->camera ? options->camera : "program";
    *sink = &g->sink;
    return CS_DONE;
}
