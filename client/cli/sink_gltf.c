/* One glTF 2.0 file: a camera with a key for each frame, and with --scene, what it looks at. */
#include "client/cli/gltf_scene.h"
#include "client/cli/sink.h"

#include <math.h>
#include <stdlib.h>

enum { TIME, TRANSLATION, ROTATION, FOV, FOCUS, APERTURE, CHANNELS };
enum { FRAMES_MAX = 4000000 /* below 2^22, so that no two times are one float */ };

static const double near_plane = 0.05, far_plane = 20000;
static const double coarse = 16384; /* metres: from here, floats are over 1 mm apart */

typedef struct gltf_sink {
    cs_sink sink;
    const cs_options *options;
    double start, reach;
    int64_t count;
    double rotation[4]; /* of the last frame */
    float first_fov;
    bool zooms, has_lens;
    cs_buffer channels[CHANNELS];
    cs_gltf_scene scene;
} gltf_sink;

static void note_frame(gltf_sink *e, const cs_pose_frame *frame, float fov) {
    if (!e->count++) {
        e->start = frame->time;
        e->first_fov = fov;
    }
    e->zooms |= fov != e->first_fov;
    e->has_lens |= frame->has_lens;
    for (int i = 0; i < 3; i++)
        e->reach = fmax(e->reach, fabs(frame->solved.pose.position[i]));
}

static int add_frame(cs_sink *sink, const cs_pose_frame *frame) {
    gltf_sink *e = (gltf_sink *)sink;
    const camsync_pose *pose = &frame->solved.pose;
    if (e->count == FRAMES_MAX)
        return cs_complain(
            CS_BAD_INPUT,
            "a glTF file takes at most %d frames; use --from and --to, or a lower --fps",
            FRAMES_MAX);
    double time = (double)frame->index / e->options->fps, fov = pose->fov * M_PI / 180;
    note_frame(e, frame, (float)fov);
    cs_gltf_put_floats(&e->channels[TIME], &time, 1);
    cs_gltf_put_floats(&e->channels[TRANSLATION], pose->position, 3);
    cs_gltf_put_rotation(&e->channels[ROTATION], e->rotation, pose->rotation);
    cs_gltf_put_floats(&e->channels[FOV], &fov, 1);
    cs_gltf_put_floats(&e->channels[FOCUS], &frame->solved.focus, 1);
    cs_gltf_put_floats(&e->channels[APERTURE], &frame->solved.aperture, 1);
    for (int i = 0; i < CHANNELS; i++)
        if (e->channels[i].failed)
            return cs_complain_memory();
    return e->options->scene ? cs_gltf_scene_add_frame(&e->scene, frame) : CS_DONE;
}

static void add_zoom(cs_gltf *gltf, const gltf_sink *e) {
    static const char extension[] = "KHR_animation_pointer";
    cs_document *d = &gltf->document;
    json_object *target = cs_gltf_add_channel(gltf, &e->channels[FOV], 1);
    cs_add_text(d, target, "path", "pointer");
    cs_add_text(d, cs_add_list(d, d->root, "extensionsUsed"), NULL, extension);
    json_object *pointer = cs_add_object(d, cs_add_object(d, target, "extensions"), extension);
    cs_add_text(d, pointer, "pointer", "/cameras/0/perspective/yfov");
}

/* glTF has no depth of field, so these go in the camera's extras, as a number for each frame. */
static void add_lens(cs_document *d, json_object *camera, const gltf_sink *e) {
    json_object *extras = cs_add_object(d, camera, "extras");
    for (int channel = FOCUS; channel <= APERTURE; channel++) {
        json_object *list = cs_add_list(d, extras, channel == FOCUS ? "focus" : "aperture");
        for (int64_t i = 0; i < e->count; i++)
            cs_add_number(d, list, NULL, ((const float *)(void *)e->channels[channel].data)[i]);
    }
}

static void add_camera(cs_gltf *gltf, const gltf_sink *e) {
    cs_document *d = &gltf->document;
    const char *name = e->options->camera ? e->options->camera : "program";
    int64_t index;
    json_object *node = cs_gltf_add_node(gltf, NULL, name, &index);
    json_object *camera = cs_gltf_add(gltf, "cameras", NULL);
    cs_add_whole(d, node, "camera", 0);
    cs_gltf_animate(gltf, node, index, "translation", &e->channels[TRANSLATION]);
    cs_gltf_animate(gltf, node, index, "rotation", &e->channels[ROTATION]);
    cs_add_text(d, camera, "name", name);
    cs_add_text(d, camera, "type", "perspective");
    json_object *perspective = cs_add_object(d, camera, "perspective");
    cs_add_number(d, perspective, "yfov", e->first_fov);
    cs_add_number(d, perspective, "aspectRatio", e->options->aspect);
    cs_add_number(d, perspective, "znear", near_plane);
    cs_add_number(d, perspective, "zfar", far_plane);
    if (e->zooms)
        add_zoom(gltf, e);
    if (e->has_lens)
        add_lens(d, camera, e);
}

static int print_file(const gltf_sink *e) {
    cs_gltf gltf;
    if (e->zooms)
        cs_say("note: the FOV changes, and some readers of glTF keep only the first; --format chan "
               "carries it to Blender");
    if (e->reach > coarse)
        cs_warn("the camera goes %.0f m from the origin, where glTF's numbers are over 1 mm apart",
                e->reach);
    cs_gltf_begin(&gltf, &e->channels[TIME]);
    json_object *extras = cs_add_object(&gltf.document, gltf.animation, "extras");
    cs_add_number(&gltf.document, extras, "from", e->start);
    cs_add_number(&gltf.document, extras, "fps", e->options->fps);
    add_camera(&gltf, e);
    cs_gltf_scene_write(&e->scene, &gltf);
    return cs_gltf_end(&gltf);
}

static int close_export(cs_sink *sink, bool failed) {
    gltf_sink *e = (gltf_sink *)sink;
    int status = !failed && e->count ? print_file(e) : CS_DONE;
    for (int i = 0; i < CHANNELS; i++)
        cs_buffer_free(&e->channels[i]);
    cs_gltf_scene_free(&e->scene);
    free(e);
    return status;
}

int cs_sink_open_gltf(const cs_options *options, cs_sink **sink) {
    if (options->format != CS_FORMAT_GLTF)
        return options->scene ? cs_complain(CS_BAD_INPUT, "--scene needs --format gltf") : CS_DONE;
    gltf_sink *e = calloc(1, sizeof *e);
    if (!e)
        return cs_complain_memory();
    e->sink = (cs_sink){.write = add_frame, .close = close_export};
    e->options = options;
    *sink = &e->sink;
    return CS_DONE;
}
