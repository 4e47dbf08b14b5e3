#include "client/formats/bvh.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add_warning(cs_buffer *lines, const char *name, const char *text) {
    size_t start = lines->size;
    cs_write_raw(lines, name, strlen(name));
    cs_write_raw(lines, text, strlen(text) + 1);
    if (lines->failed)
        return;
    cs_text_clean((char *)lines->data + start);
    lines->data[lines->size - 1] = '\n';
}

static void warn_of_missing_bones(const cs_clip *clip, const char *name, cs_buffer *lines) {
    char text[256] = " has no joint with a usual name for these, so other bones stand in:";
    size_t start = strlen(text), used = start;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (!(clip->bone_mask >> bone & 1))
            used += (size_t)snprintf(text + used, sizeof text - used, "%s %s",
                                     used > start ? "," : "", cs_bone_names[bone]);
    if (used > start)
        add_warning(lines, name, text);
}

void cs_clip_warnings(const cs_clip *clip, const char *name, cs_buffer *lines) {
    char text[128];
    if (clip->cut_short)
        add_warning(lines, name, ": the last frame is incomplete, and was left out");
    snprintf(text, sizeof text, " says that it has %" PRIu64 " frames, but has %" PRIu64,
             clip->frames_declared, clip->frames);
    if (clip->frames != clip->frames_declared)
        add_warning(lines, name, text);
    warn_of_missing_bones(clip, name, lines);
    snprintf(text, sizeof text, ": the figure never stands; if it should, try --up %s",
             clip->z_up ? "y" : "z");
    if (clip->lying_down)
        add_warning(lines, name, text);
}
