/* Cue sheets, tracks and BVH clips. */
#include "client/formats/bvh.h"
#include "client/formats/sheet.h"
#include "client/formats/track.h"
#include "tests/fuzz/targets.h"

#include <math.h>
#include <string.h>

static int refused(int result, const cs_fault *fault) {
    promise(fault->error.text[0] && !strchr(fault->error.text, '\n'));
    return result;
}

static int run_cues(cs_bytes input) {
    cs_buffer log = {0};
    cs_fault fault = {0};
    int result = cs_sheet_read(input, &log, &fault);
    if (result)
        return refused(result, &fault);
    result = fuzz_replay(cs_written(&log));
    promise(result == CS_OK || result == CS_E_MEMORY);
    cs_buffer_free(&log);
    return result;
}

static void sample_cues(cs_buffer *out) {
    static const char text[] =
        "\xef\xbb\xbf{\"t\":0,\"camera\":\"m\\u00e9\",\"set\":{\"group\":[1,\"2\"],\"anchor\":"
        "[0,1e0,0],\"fit\":\"Zoom\",\"rail\":\"r\",\"rail_follow\":true,\"target\":null}}\r\n"
        "# a note\n{\"t\":1,\"camera\":\"b\",\"set\":{\"yaw\":\"90\",\"mode\":\"rail\"},"
        "\"blend\":1.5,\"ease\":\"linear\",\"turns\":1,\"by\":\"n\"}\n"
        "{\"t\":3,\"rail\":\"r\",\"points\":[[0,1,0],[4,1,0]],\"loop\":true} /* a */\n"
        "{\"t\":9,\"stored\":4,\"rev\":7,\"mark\":\"a\"}\n{\"t\":5,\"cancel\":7}\n"
        "{\"t\":7,\"camera\":\"b\",\"set\":{\"target\":\"ada\",\"group\":[\"Ada\",2]}}\n"
        "{\"t\":6,\"roster\":1,\"name\":\"Ada\"}\n{\"t\":2,\"take\":\"b\",\"blend\":1}\n"
        "{\"t\":8,\"remove\":\"m\\u00e9\"}\n";
    cs_write_raw(out, text, sizeof text - 1);
}

const fuzz_target fuzz_cues = {"cues", run_cues, sample_cues};

static void check_motion(const cs_motion *motion) {
    camsync_player player;
    for (int step = 0; step <= 5; step++) {
        double time = cs_motion_end(motion) / 4 * step;
        if (!cs_motion_at(motion, time / 2, time, &player))
            continue;
        promise(player.bone_mask && isfinite(player.facing) && isfinite(player.height));
        for (int i = 0; i < CS_BONE_COUNT * 3; i++)
            promise(!(player.bone_mask >> i / 3 & 1) || isfinite(player.bones[i / 3][i % 3]));
    }
}

static int run_track(cs_bytes input) {
    cs_track track;
    cs_fault fault = {0};
    int result = cs_track_read(input, &track, &fault);
    if (result)
        return refused(result, &fault);
    for (size_t i = 0; i < track.count; i++)
        check_motion(&track.players[i]);
    cs_track_free(&track);
    return CS_OK;
}

static void sample_track(cs_buffer *out) {
    static const char text[] =
        "{\"t\":0,\"player\":2,\"head\":[0,1.6,0],\"facing\":90,\"height\":1.8}\n"
        "{\"t\":4,\"player\":\"1\",\"root\":[5,0,0],\"warp\":true}\n"
        "{\"t\":2,\"player\":2,\"left_hand\":[1,1,1],\"facing\":-170}\n"
        "{\"t\":6,\"player\":1,\"gone\":true}\n";
    cs_write_raw(out, text, sizeof text - 1);
}

const fuzz_target fuzz_track = {"track", run_track, sample_track};

static int run_bvh(cs_bytes input) {
    cs_clip clip;
    cs_fault fault = {0};
    int result = cs_bvh_read(input, (cs_bvh_options){.z_up = input.size % 2}, &clip, &fault);
    if (result)
        return refused(result, &fault);
    check_motion(&clip.motion);
    cs_motion_free(&clip.motion);
    return CS_OK;
}

static void sample_bvh(cs_buffer *out) {
    static const char text[] =
        "HIERARCHY\nROOT rig:Hips\n{\nOFFSET 0 90 0\nCHANNELS 2 Xposition Yrotation\n"
        "JOINT LeftUpLeg\n{\nOFFSET 9 0 0\nCHANNELS 1 Xrotation\n"
        "JOINT foot_l\n{\nOFFSET 0 -85 0\nCHANNELS 0\n}\n}\n"
        "JOINT rThigh\n{\n\tOFFSET -9 0 0\r\nCHANNELS 0\n}\n"
        "JOINT Neck\n{\nOFFSET 0 55 0\nCHANNELS 0\n"
        "JOINT Head\n{\nOFFSET 0 10 0\nCHANNELS 1 Zrotation\nEnd Site\n{\nOFFSET 0 9 "
        "0\n}\n}\n}\n}\n"
        "MOTION\nFrames: 2\nFrame Time: .5\n0 1 2 3\n3 4 -5 5e0\n";
    cs_write_raw(out, text, sizeof text - 1);
}

const fuzz_target fuzz_bvh = {"bvh", run_bvh, sample_bvh};
