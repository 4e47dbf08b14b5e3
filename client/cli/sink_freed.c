/* FreeD's D1 message, one to a datagram. */
#include "client/cli/tracking.h"

#include <math.h>

enum {
    MESSAGE_SIZE = 29,
    PER_DEGREE = 32768,
    PER_METRE = 64000,
    LIMIT = 1 << 23,
    RING_MAX = 4095 /* the count at the end of a lens ring */
};

typedef struct freed {
    cs_tracking tracking;
    uint8_t id;
    double zoom_fovs[2];   /* at 0 and at RING_MAX; both 0 if no zoom is sent */
    double focus_range[2]; /* metres at 0 and at RING_MAX; both 0 to send millimetres */
    bool clamped;
} freed;

static uint8_t *put_signed(uint8_t *at, double value) {
    return cs_put_big(at, (uint32_t)lround(value), 3);
}

static double within_reach(freed *f, double metres) {
    double units = round(metres * PER_METRE), kept = fmax(-LIMIT, fmin(units, LIMIT - 1));
    if (kept != units && !f->clamped) {
        cs_warn("FreeD reaches only 131 m along each axis, and the camera is held there; --origin "
                "moves the middle");
        f->clamped = true;
    }
    return kept;
}

static double zoom_of(const freed *f, double fov) {
    double wide = f->zoom_fovs[0], tele = f->zoom_fovs[1];
    return wide == tele ? 0 : RING_MAX * fmax(0, fmin((fov - wide) / (tele - wide), 1));
}

/* A focus ring turns in step with the reciprocal of the distance. */
static double focus_of(const freed *f, const cs_pose_frame *frame) {
    double nearest = f->focus_range[0], farthest = f->focus_range[1], focus = frame->solved.focus;
    if (nearest == farthest)
        return frame->has_lens ? fmin(1000 * focus, LIMIT - 1) : 0;
    focus = fmax(nearest, fmin(focus, farthest));
    return RING_MAX * (1 / nearest - 1 / focus) / (1 / nearest - 1 / farthest);
}

static int send_message(cs_sink *sink, const cs_pose_frame *frame) {
    freed *f = (freed *)sink;
    if (!*frame->camera)
        return CS_DONE;
    cs_studio_pose pose = cs_tracking_pose(&f->tracking, &frame->solved);
    uint8_t message[MESSAGE_SIZE] = {0xD1, f->id}, *at = message + 2, checksum = 0x40;
    at = put_signed(at, -pose.pan * PER_DEGREE); /* FreeD's pan is positive to the right */
    at = put_signed(at, pose.tilt * PER_DEGREE);
    at = put_signed(at, pose.roll * PER_DEGREE);
    for (int i = 0; i < 3; i++)
        at = put_signed(at, within_reach(f, pose.position[i]));
    at = put_signed(at, zoom_of(f, frame->solved.pose.fov));
    at = put_signed(at, focus_of(f, frame));
    cs_put_big(at, (uint32_t)lround(fmin(100 * frame->solved.aperture, UINT16_MAX)), 2);
    for (int i = 0; i < MESSAGE_SIZE - 1; i++)
        checksum -= message[i];
    message[MESSAGE_SIZE - 1] = checksum;
    cs_tracking_send(&f->tracking, message, sizeof message);
    return CS_DONE;
}

static int read_zoom(const char *text, double *fovs) {
    if (cs_parse_numbers(text, fovs, 2) && fovs[0] != fovs[1] && fmin(fovs[0], fovs[1]) > 0 &&
        fmax(fovs[0], fovs[1]) < 180)
        return CS_DONE;
    return cs_complain(
        CS_BAD_INPUT,
        "--freed-zoom must be two different FOVs between 0 and 180, such as 90,10, not \"%s\"",
        text);
}

static int read_focus(const char *text, double *range) {
    if (cs_parse_numbers(text, range, 2) && range[0] >= 0.001 && range[1] >= range[0] * 1.001)
        return CS_DONE;
    return cs_complain(
        CS_BAD_INPUT,
        "--freed-focus must be two distances, the nearer first, such as 0.5,100, not \"%s\"", text);
}

int cs_sink_open_freed(const cs_options *options, cs_sink **sink) {
    if ((options->freed_zoom || options->freed_focus) && !options->freed)
        return cs_complain(CS_BAD_INPUT, "--freed-%s needs --freed",
                           options->freed_zoom ? "zoom" : "focus");
    if (options->given & (CS_OPT(SOURCE) | CS_OPT(ORIGIN)) && !options->freed &&
        !options->opentrackio)
        return cs_complain(CS_BAD_INPUT, "--source and --origin need --freed or --opentrackio");
    if (!options->freed)
        return CS_DONE;
    int status = cs_tracking_open(options, "--freed", options->freed, sizeof(freed), sink);
    if (status)
        return status;
    freed *f = (freed *)*sink;
    f->tracking.sink.write = send_message;
    f->id = (uint8_t)options->source;
    if (options->freed_focus && read_focus(options->freed_focus, f->focus_range))
        return CS_BAD_INPUT;
    return options->freed_zoom ? read_zoom(options->freed_zoom, f->zoom_fovs) : CS_DONE;
}
