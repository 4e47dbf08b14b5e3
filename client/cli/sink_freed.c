/* FreeD's D1 message, one to a datagram. */
#include "client/cli/tracking.h"

#include <math.h>

enum { MESSAGE_SIZE = 29, PER_DEGREE = 32768, PER_METRE = 64000, LIMIT = 1 << 23, ZOOM_MAX = 4095 };

typedef struct freed {
    cs_tracking tracking;
    uint8_t id;
    double zoom_fovs[2]; /* at 0 and at ZOOM_MAX; both 0 if no zoom is sent */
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
    return wide == tele ? 0 : ZOOM_MAX * fmax(0, fmin((fov - wide) / (tele - wide), 1));
}

static int send_message(cs_sink *sink, const cs_pose_frame *frame) {
    freed *f = (freed *)sink;
    if (!*frame->camera)
        return CS_DONE;
    cs_studio_pose pose = cs_tracking_pose(&f->tracking, &frame->solved.pose);
    uint8_t message[MESSAGE_SIZE] = {0xD1, f->id}, *at = message + 2, checksum = 0x40;
    at = put_signed(at, -pose.pan * PER_DEGREE); /* FreeD's pan is positive to the right */
    at = put_signed(at, pose.tilt * PER_DEGREE);
    at = put_signed(at, pose.roll * PER_DEGREE);
    for (int i = 0; i < 3; i++)
        at = put_signed(at, within_reach(f, pose.position[i]));
    put_signed(at, zoom_of(f, frame->solved.pose.fov));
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

int cs_sink_open_freed(const cs_options *options, cs_sink **sink) {
    if (options->freed_zoom && !options->freed)
        return cs_complain(CS_BAD_INPUT, "--freed-zoom needs --freed");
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
    return options->freed_zoom ? read_zoom(options->freed_zoom, f->zoom_fovs) : CS_DONE;
}
