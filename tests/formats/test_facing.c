/* A clip's facing while its performer is not upright. */
#include "client/formats/bvh.h"
#include "tests/formats/text.h"

#include <math.h>
#include <stdio.h>

/* At rest it faces +Z. Its hips turn about Y, then Z, then X. */
#define LEG(side, x)                                                                               \
    "JOINT " side "UpLeg { OFFSET " x " 0 0 CHANNELS 0 JOINT " side "Leg { OFFSET 0 -0.45 0 "      \
    "CHANNELS 0 JOINT " side "Foot { OFFSET 0 -0.45 0 CHANNELS 0 } } }\n"
static const char skeleton[] =
    "HIERARCHY ROOT Hips { OFFSET 0 1 0 CHANNELS 3 Yrotation Zrotation Xrotation\n" LEG(
        "Left", "0.1") LEG("Right", "-0.1") "JOINT Head { OFFSET 0 0.65 0 CHANNELS 0 } }\n"
                                            "MOTION\nFrames: 37\nFrame Time: 1\n";

/* One whole turn, in steps of 10 degrees, by a performer who starts with a facing of 40. */
static cs_clip tumble(bool cartwheel) {
    char text[2000];
    int size = snprintf(text, sizeof text, "%s", skeleton);
    for (int angle = 0; angle <= 360; angle += 10)
        size += snprintf(text + size, sizeof text - (size_t)size, "40 %d %d\n",
                         cartwheel ? angle : 0, cartwheel ? 0 : angle);
    cs_clip clip;
    cs_fault fault;
    assert_int_equal(cs_bvh_read(bytes_of(text), (cs_bvh_options){.scale = 1}, &clip, &fault), 0);
    return clip;
}

static double facing_at(const cs_clip *clip, int angle) {
    camsync_player player;
    require(cs_motion_at(&clip->motion, 0, angle / 10.0, &player));
    return player.facing;
}

TEST(a_cartwheel_faces_one_way_throughout) {
    cs_clip clip = tumble(true);
    for (int angle = 0; angle <= 360; angle += 10)
        assert_near(facing_at(&clip, angle), 40, 1e-6);
    cs_motion_free(&clip.motion);
}

TEST(a_somersault_faces_backward_while_it_is_upside_down) {
    cs_clip clip = tumble(false);
    for (int angle = 0; angle <= 360; angle += 10) {
        double upright = cos(angle * M_PI / 180);
        if (fabs(upright) > 0.3)
            assert_near(facing_at(&clip, angle), upright > 0 ? 40 : -140, 1e-6);
    }
    cs_motion_free(&clip.motion);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cartwheel_faces_one_way_throughout),
        cmocka_unit_test(a_somersault_faces_backward_while_it_is_upside_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
