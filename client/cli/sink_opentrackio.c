/* OpenTrackIO 1.0.1: one JSON sample to a datagram, behind the protocol's UDP header. */
#include "client/cli/document.h"
#include "client/cli/tracking.h"

#include <assert.h>
#include <math.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/timex.h>
#include <time.h>

enum { HEADER_SIZE = 16, SUMMED_SIZE = 14, PAYLOAD_MAX = 1484, JSON = 1, LAST_SEGMENT = 0x8000 };
enum { URN_SIZE = sizeof "urn:uuid:" + 36 };

enum { SOURCE_MAX = 200, STANDARD_PORT = 55555, TAI_AHEAD = 37 /* seconds, since 2017 */ };

static const double sensor_width = 36; /* mm; there is no field for the FOV itself */

typedef struct opentrackio {
    cs_tracking tracking;
    char source_id[URN_SIZE];
    int64_t source_number, rate[2];
    int64_t tai_ahead; /* seconds by which TAI, the time scale of PTP, is ahead of UTC */
    uint32_t sequence;
} opentrackio;

/* A random UUID, of version 4. */
static void make_urn(char *urn) {
    unsigned short r[8];
    randombytes_buf(r, sizeof r);
    snprintf(urn, URN_SIZE, "urn:uuid:%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", r[0], r[1], r[2],
             r[3] & 0xFFF, 0x8000 | (r[4] & 0x3FFF), r[5], r[6], r[7]);
}

/* 29.97 and its kin stand for 30000/1001. */
static void find_rate(double fps, int64_t *rate) {
    double whole = round(fps * 1.001);
    bool ntsc = fps != round(fps) && fps > 20 && fps < 250 && fabs(fps - whole / 1.001) < 0.005;
    rate[0] = llround((ntsc ? whole : fps) * 1000);
    rate[1] = ntsc ? 1001 : 1000;
    while (rate[0] % 10 == 0 && rate[1] % 10 == 0) {
        rate[0] /= 10;
        rate[1] /= 10;
    }
}

/* The kernel's figure is 0 unless a time daemon has set it, and most do not. */
static int64_t find_tai_ahead(void) {
    struct timex clock = {0};
    return adjtimex(&clock) >= 0 && clock.tai > 0 ? clock.tai : TAI_AHEAD;
}

static void add_identity(cs_document *d, const opentrackio *o) {
    char sample_id[URN_SIZE];
    json_object *protocol = cs_add_object(d, d->root, "protocol");
    cs_add_text(d, protocol, "name", "OpenTrackIO");
    json_object *version = cs_add_list(d, protocol, "version");
    cs_add_whole(d, version, NULL, 1);
    cs_add_whole(d, version, NULL, 0);
    cs_add_whole(d, version, NULL, 1);
    make_urn(sample_id);
    cs_add_text(d, d->root, "sampleId", sample_id);
    cs_add_text(d, d->root, "sourceId", o->source_id);
    cs_add_whole(d, d->root, "sourceNumber", o->source_number);
}

static void add_timing(cs_document *d, const opentrackio *o) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    json_object *timing = cs_add_object(d, d->root, "timing");
    cs_add_text(d, timing, "mode", "internal");
    cs_add_whole(d, timing, "sequenceNumber", o->sequence);
    json_object *rate = cs_add_object(d, timing, "sampleRate");
    cs_add_whole(d, rate, "num", o->rate[0]);
    cs_add_whole(d, rate, "denom", o->rate[1]);
    json_object *stamp = cs_add_object(d, timing, "sampleTimestamp");
    cs_add_whole(d, stamp, "seconds", now.tv_sec + o->tai_ahead);
    cs_add_whole(d, stamp, "nanoseconds", now.tv_nsec);
}

/* The static part goes in every sample, so that any one of them gives the FOV. */
static void add_optics(cs_document *d, const cs_pose_frame *frame) {
    double height = sensor_width / frame->solved.pose.aspect;
    json_object *camera = cs_add_object(d, cs_add_object(d, d->root, "static"), "camera");
    json_object *sensor = cs_add_object(d, camera, "activeSensorPhysicalDimensions");
    cs_add_number(d, sensor, "width", sensor_width);
    cs_add_number(d, sensor, "height", height);
    json_object *lens = cs_add_object(d, d->root, "lens");
    cs_add_number(d, lens, "pinholeFocalLength",
                  height / (2 * tan(frame->solved.pose.fov * M_PI / 360)));
    if (frame->solved.focus > 0)
        cs_add_number(d, lens, "focusDistance", frame->solved.focus);
    if (frame->solved.aperture > 0)
        cs_add_number(d, lens, "fStop", frame->solved.aperture);
}

static void add_transform(cs_document *d, cs_studio_pose pose) {
    json_object *transform = cs_add_object(d, cs_add_list(d, d->root, "transforms"), NULL);
    cs_add_text(d, transform, "id", "Camera");
    json_object *translation = cs_add_object(d, transform, "translation");
    cs_add_number(d, translation, "x", pose.position[0]);
    cs_add_number(d, translation, "y", pose.position[1]);
    cs_add_number(d, translation, "z", pose.position[2]);
    json_object *rotation = cs_add_object(d, transform, "rotation");
    cs_add_number(d, rotation, "pan", pose.pan);
    cs_add_number(d, rotation, "tilt", pose.tilt);
    cs_add_number(d, rotation, "roll", pose.roll);
}

/* Fletcher's two sums, but modulo 256, as the protocol has them. */
static void sum(uint8_t *sums, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        sums[1] += bytes[i];
        sums[0] += sums[1];
    }
}

static void send_payload(opentrackio *o, const char *payload, size_t size) {
    uint8_t datagram[HEADER_SIZE + PAYLOAD_MAX] = {'O', 'T', 'r', 'k', 0, JSON};
    assert(size <= PAYLOAD_MAX); /* a sample has a fixed shape, of under 900 bytes */
    uint8_t *at = cs_put_big(datagram + 6, ++o->sequence, 2);
    at = cs_put_big(at, 0, 4);
    at = cs_put_big(at, LAST_SEGMENT | (uint32_t)size, 2);
    memcpy(datagram + HEADER_SIZE, payload, size);
    sum(at, datagram, SUMMED_SIZE);
    sum(at, datagram + HEADER_SIZE, size);
    cs_tracking_send(&o->tracking, datagram, HEADER_SIZE + size);
}

static int send_sample(cs_sink *sink, const cs_pose_frame *frame) {
    opentrackio *o = (opentrackio *)sink;
    if (!*frame->camera)
        return CS_DONE;
    cs_document d = {.root = json_object_new_object()};
    add_identity(&d, o);
    add_timing(&d, o);
    add_optics(&d, frame);
    add_transform(&d, cs_tracking_pose(&o->tracking, &frame->solved));
    size_t size;
    const char *text = cs_document_text(&d, &size);
    if (text)
        send_payload(o, text, size);
    int status = text ? CS_DONE : cs_complain_memory();
    json_object_put(d.root);
    return status;
}

static int check_source(int source, bool multicast) {
    if (source >= 1 && source <= SOURCE_MAX)
        return CS_DONE;
    if (multicast)
        return cs_complain(CS_BAD_INPUT, "--opentrackio multicast needs a --source from 1 to %d",
                           SOURCE_MAX);
    cs_warn("OpenTrackIO receivers discard source number %d; give a --source from 1 to %d", source,
            SOURCE_MAX);
    return CS_DONE;
}

int cs_sink_open_opentrackio(const cs_options *options, cs_sink **sink) {
    if (!options->opentrackio)
        return CS_DONE;
    if (sodium_init() < 0)
        return cs_complain(CS_FAILED, "libsodium cannot start");
    char group[32];
    bool multicast = cs_word_is(options->opentrackio, "multicast");
    if (check_source((int)options->source, multicast))
        return CS_BAD_INPUT;
    snprintf(group, sizeof group, "239.135.1.%d:%d", (int)options->source, STANDARD_PORT);
    if (multicast)
        cs_say("OpenTrackIO goes to %s", group);
    int status =
        cs_tracking_open(options, "--opentrackio", multicast ? group : options->opentrackio,
                         sizeof(opentrackio), sink);
    if (status)
        return status;
    opentrackio *o = (opentrackio *)*sink;
    o->tracking.sink.write = send_sample;
    o->source_number = (int64_t)options->source;
    o->tai_ahead = find_tai_ahead();
    make_urn(o->source_id);
    find_rate(options->fps, o->rate);
    return CS_DONE;
}
