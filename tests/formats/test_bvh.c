#include "client/formats/bvh.h"
#include "tests/formats/text.h"

#include <stdio.h>

static cs_clip read_clip(const char *text, cs_bvh_options options) {
    cs_clip clip;
    cs_fault fault;
    if (cs_bvh_read(bytes_of(text), options, &clip, &fault))
        fail_msg("line %zu: %s", fault.line, fault.error.text);
    return clip;
}

static camsync_player player_in(const char *text, cs_bvh_options options, double time) {
    cs_clip clip = read_clip(text, options);
    camsync_player player;
    require(cs_motion_at(&clip.motion, time, time, &player));
    cs_motion_free(&clip.motion);
    return player;
}

static void assert_at(const camsync_player *player, cs_bone bone, double x, double y, double z) {
    assert_true(player->bone_mask >> bone & 1);
    assert_near(player->bones[bone][0], x, 1e-6);
    assert_near(player->bones[bone][1], y, 1e-6);
    assert_near(player->bones[bone][2], z, 1e-6);
}

/* One figure, 1.74 m tall, whose joints take the names of an exporter in this order. */
static const struct {
    int depth;
    double offset[3];
} figure[] = {
    {0, {0, 1, 0}},                                            /* hips */
    {1, {0, 0.1, 0}},  {2, {0, 0.2, 0}},                       /* spine, chest */
    {3, {0, 0.2, 0}},  {4, {0, 0.1, 0}},   {5, {0, 0.1, 0}},   /* neck, head, top */
    {3, {0.4, 0, 0}},  {4, {0.3, 0, 0}},   {5, {0.1, 0, 0}},   /* arm, hand, finger */
    {3, {-0.4, 0, 0}}, {4, {-0.3, 0, 0}},                      /* arm, hand */
    {1, {0.1, 0, 0}},  {2, {0, -0.45, 0}}, {3, {0, -0.45, 0}}, /* thigh, shin, foot */
    {1, {-0.1, 0, 0}}, {2, {0, -0.45, 0}}, {3, {0, -0.45, 0}},
};
enum { JOINTS = sizeof figure / sizeof *figure };

static const char *const exporters[][2] = {
    {"mixamorig:",
     "Hips,Spine,Spine2,Neck,Head,HeadTop_End,LeftForeArm,LeftHand,LeftHandIndex1,RightForeArm,"
     "RightHand,LeftUpLeg,LeftLeg,LeftFoot,RightUpLeg,RightLeg,RightFoot"},
    {"Bip01 ", "Pelvis,Spine,Spine1,Neck,Head,HeadNub,L Forearm,L Hand,L Finger0,R Forearm,R "
               "Hand,L Thigh,L Calf,L Foot,R Thigh,R Calf,R Foot"},
    {"Character1_",
     "Hips,Spine,Spine1,Neck,Head,ForeHead,LeftForeArm,LeftHand,LeftInHand,RightForeArm,RightHand,"
     "LeftUpLeg,LeftLeg,LeftFoot,RightUpLeg,RightLeg,RightFoot"},
    {"", "hips,lowerback,thorax,lowerneck,head,top,lradius,lwrist,lhand,rradius,rwrist,lfemur,"
         "ltibia,lfoot,rfemur,rtibia,rfoot"},
    {"", "hip,abdomen,chest,neck,head,leftEye,lForeArm,lHand,lThumb1,rForeArm,rHand,lThigh,lShin,"
         "lFoot,rThigh,rShin,rFoot"},
    {"", "pelvis,spine_01,spine_03,neck_01,head,ik_foot_l,lowerarm_l,hand_l,ik_hand_r,lowerarm_r,"
         "hand_r,thigh_l,calf_l,foot_l,thigh_r,calf_r,foot_r"},
    {"DEF-", "spine,spine.001,spine.003,spine.004,spine.006,face,forearm.L,hand.L,palm.01.L,"
             "forearm.R,hand.R,thigh.L,shin.L,foot.L,thigh.R,shin.R,foot.R"},
    {"", "HIPS,CHEST,CHEST2,NECK,HEAD,TOP,LEFTELBOW,LEFTWRIST,LEFTHAND,RIGHTELBOW,RIGHTWRIST,"
         "LEFTHIP,LEFTKNEE,LEFTANKLE,RIGHTHIP,RIGHTKNEE,RIGHTANKLE"},
    {"rig|", "Base,Spine_jnt,Chest_jnt,Neck_jnt,Head_jnt,Top,L_Elbow_jnt,L_Hand_jnt,Tip,R_Elbow_"
             "jnt,R_Hand_jnt,LeftHip,L_Knee_jnt,L_Foot_jnt,RightHip,R_Knee_jnt,R_Foot_jnt"},
};

/* In units of `unit` metres, with one frame in which the hips are turned by `turn` degrees. */
static const char *write_figure(cs_buffer *text, size_t exporter, double unit, bool z_up,
                                int turn) {
    const char *names = exporters[exporter][1];
    char line[256];
    cs_buffer_clear(text);
    append(text, "HIERARCHY\n");
    for (size_t i = 0; i < JOINTS; i++, names += strcspn(names, ",") + (i < JOINTS)) {
        const double *offset = figure[i].offset;
        snprintf(line, sizeof line, "%s %s%.*s\n{\n\tOFFSET %.9f %.9f %.9f\n\tCHANNELS %s\n",
                 i ? "JOINT" : "ROOT", exporters[exporter][0], (int)strcspn(names, ","), names,
                 offset[0] / unit, z_up ? 0 : offset[1] / unit, z_up ? offset[1] / unit : 0,
                 i      ? "0"
                 : z_up ? "1 Zrotation"
                        : "1 Yrotation");
        append(text, line);
        for (int depth = i + 1 < JOINTS ? figure[i + 1].depth : 0; depth <= figure[i].depth;
             depth++)
            append(text, "}\n");
    }
    snprintf(line, sizeof line, "MOTION\nFrames: 1\nFrame Time: 0.1\n%d\n", turn);
    append(text, line);
    return string_in(text);
}

/* Turned by 90 degrees it looks along +X, with its left at -Z. */
static void assert_turned_figure(const char *text, bool z_up) {
    camsync_player player = player_in(text, (cs_bvh_options){.z_up = z_up}, 0);
    assert_at(&player, CS_BONE_HEAD, 0, 1.6, 0);
    assert_at(&player, CS_BONE_NECK, 0, 1.5, 0);
    assert_at(&player, CS_BONE_CHEST, 0, 1.3, 0);
    assert_at(&player, CS_BONE_HIPS, 0, 1, 0);
    assert_at(&player, CS_BONE_ROOT, 0, 0, 0);
    assert_at(&player, CS_BONE_LEFT_HAND, 0, 1.3, -0.7);
    assert_at(&player, CS_BONE_RIGHT_HAND, 0, 1.3, 0.7);
    assert_at(&player, CS_BONE_LEFT_FOOT, 0, 0.1, -0.1);
    assert_at(&player, CS_BONE_RIGHT_FOOT, 0, 0.1, 0.1);
    assert_near(player.facing, 90, 1e-6);
    assert_between(player.height, 1.7, 1.8);
}

TEST(bones_are_found_by_the_names_of_each_exporter) {
    cs_buffer text = {0};
    for (size_t i = 0; i < sizeof exporters / sizeof *exporters; i++)
        assert_turned_figure(write_figure(&text, i, 1, false, 90), false);
    cs_buffer_free(&text);
}

TEST(the_unit_is_guessed_from_the_skeleton) {
    static const double units[] = {0.01, 0.001, 0.0254, 0.056444, 0.1};
    cs_buffer text = {0};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        assert_turned_figure(write_figure(&text, 0, units[i], false, 90), false);
    assert_near(player_in(write_figure(&text, 0, 7, false, 0), (cs_bvh_options){0}, 0).height, 1.7,
                1e-9);
    cs_buffer_free(&text);
}

TEST(z_up_is_read_on_request_and_suspected_otherwise) {
    cs_buffer text = {0};
    assert_turned_figure(write_figure(&text, 5, 0.01, true, 90), true);
    for (int z_up = 0; z_up < 2; z_up++) {
        cs_clip clip = read_clip(string_in(&text), (cs_bvh_options){.z_up = z_up});
        assert_int_equal(clip.lying_down, !z_up);
        cs_motion_free(&clip.motion);
    }
    cs_buffer_free(&text);
}

#define STICK(hips, head, frames)                                                                  \
    "HIERARCHY\nROOT Hips\n{\nOFFSET 7 7 7\nCHANNELS " hips                                        \
    "\nJOINT Head\n{\nOFFSET 0 1 0\nCHANNELS " head                                                \
    "\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n" frames
#define XYZ "Xposition Yposition Zposition"

static const cs_bvh_options metres = {.scale = 1};

TEST(rotations_apply_in_the_order_of_their_channels) {
    camsync_player player =
        player_in(STICK("5 " XYZ " Zrotation Xrotation", "0", "0 0 0 90 90"), metres, 0);
    assert_at(&player, CS_BONE_HEAD, 0, 0, 1);
    player = player_in(STICK("5 Xrotation Zrotation " XYZ, "0", "90 90 0 0 0"), metres, 0);
    assert_at(&player, CS_BONE_HEAD, -1, 0, 0);
}

TEST(position_channels_replace_the_offset_on_any_joint) {
    camsync_player player =
        player_in(STICK("3 " XYZ, "2 Zposition Xposition", "1 2 3 5 4"), metres, 0);
    assert_at(&player, CS_BONE_HIPS, 1, 2, 3);
    assert_at(&player, CS_BONE_HEAD, 5, 3, 8);
}

TEST(bones_are_interpolated_between_frames_and_the_last_holds) {
    const char *text = STICK("3 " XYZ, "0", "0 0 0\r\n\r\n4\t0,0 \r0 \n");
    camsync_player between = player_in(text, metres, 0.125), after = player_in(text, metres, 9);
    assert_at(&between, CS_BONE_HIPS, 1, 0, 0);
    assert_at(&after, CS_BONE_HIPS, 4, 0, 0);
}

TEST(the_frames_that_are_there_count_whatever_the_header_says) {
    cs_clip clip = read_clip(STICK("3 " XYZ, "0", "0 0 0\n1 0 0\n2 0 0\n3 0"), metres);
    assert_true(clip.frames == 3 && clip.frames_declared == 2 && clip.cut_short);
    assert_near(cs_motion_end(&clip.motion), 1, 0);
    cs_motion_free(&clip.motion);
}

static void assert_fails(const char *text, size_t line, const char *cause) {
    cs_clip clip;
    cs_fault fault;
    assert_true(cs_bvh_read(bytes_of(text), metres, &clip, &fault) < 0);
    assert_contains(fault.error.text, cause);
    assert_int_equal(fault.line, line);
}

TEST(a_bad_clip_is_refused_with_its_line_and_cause) {
    assert_fails("{\"t\":0}", 1, "not a BVH file");
    assert_fails(STICK("3 " XYZ, "0", "0 0 0\n1 0\n2 0 0"), 20,
                 "has 2 numbers, but the skeleton has 3");
    assert_fails(STICK("3 " XYZ, "0", "0 0 0 0"), 19, "has 4 numbers");
    assert_fails(STICK("3 " XYZ, "0", "0 0 0\n0 nan 0"), 20, "\"nan\"");
    assert_fails(STICK("3 " XYZ, "1 Wrotation", ""), 9, "\"Wrotation\"");
    assert_fails(STICK("3 " XYZ, "0", ""), 18, "no frames");
    assert_fails("HIERARCHY\nROOT a {", 2, "the file ends");
}

TEST(a_skeleton_deeper_than_the_limit_is_refused) {
    cs_buffer text = {0};
    append(&text, "HIERARCHY ROOT a {\n");
    for (int i = 0; i < 100000; i++)
        append(&text, "JOINT a {\n");
    assert_fails(string_in(&text), CS_BVH_DEPTH_MAX + 1, "limit of 256");
    cs_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_are_found_by_the_names_of_each_exporter),
        cmocka_unit_test(the_unit_is_guessed_from_the_skeleton),
        cmocka_unit_test(z_up_is_read_on_request_and_suspected_otherwise),
        cmocka_unit_test(rotations_apply_in_the_order_of_their_channels),
        cmocka_unit_test(position_channels_replace_the_offset_on_any_joint),
        cmocka_unit_test(bones_are_interpolated_between_frames_and_the_last_holds),
        cmocka_unit_test(the_frames_that_are_there_count_whatever_the_header_says),
        cmocka_unit_test(a_bad_clip_is_refused_with_its_line_and_cause),
        cmocka_unit_test(a_skeleton_deeper_than_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
