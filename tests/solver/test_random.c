/* Seeded shows in which every parameter and bone takes ordinary and extreme values. */
#include "proto/params.h"
#include "tests/solver/studio.h"

static const char *const cameras[] = {"main", "second", "third"};

static double any_between(uint64_t *seed, double low, double high) {
    double size = pow(10, random_between(seed, -6, 2)) * random_between(seed, -1, 1);
    const double choices[] = {low, high, 0, size, size, random_between(seed, low, high)};
    return fmin(fmax(choices[random_bits(seed) % 6], low), high);
}

/* Without `rolls`, the two parameters that can roll a camera stay at 0. */
static bool rolls;

static void stage_any(uint64_t *seed, const char *camera, const cs_param *param) {
    if (!rolls && (param->id == CS_ROLL || param->id == CS_BANK))
        return;
    double numbers[3];
    uint64_t ids[4], first = random_bits(seed) % 5;
    for (int i = 0; i < 3; i++)
        numbers[i] = any_between(seed, param->min, param->max);
    for (int i = 0; i < 4; i++)
        ids[i] = (first + i) % 5;
    uint32_t count = random_bits(seed) % 8;
    if (param->type == CS_TYPE_PLAYER)
        ok(camsync_set_players(client, camera, param->id, ids, count > 0));
    else if (param->type == CS_TYPE_GROUP)
        ok(camsync_set_players(client, camera, param->id, ids, count > 4 ? 0 : count));
    else if (param->type == CS_TYPE_NAME)
        ok(camsync_set_text(client, camera, param->id, count ? "rail" : "none"));
    else if (param->type == CS_TYPE_VECTOR)
        ok(camsync_set_vector(client, camera, param->id, numbers));
    else if (param->type == CS_TYPE_CHOICE || param->type == CS_TYPE_FLAG)
        ok(camsync_set(client, camera, param->id, count % (1 + (int)param->max)));
    else
        ok(camsync_set(client, camera, param->id,
                       param->type == CS_TYPE_INTEGER ? round(numbers[0]) : numbers[0]));
}

static void change_something(uint64_t *seed) {
    const char *camera = cameras[random_bits(seed) % 3];
    stage(camera, "shake_seed=1"); /* the camera is made, whatever else is left out */
    for (int i = 0; i < 4; i++)
        stage_any(seed, camera, cs_param_by_id(1 + random_bits(seed) % (CS_PARAM_END - 1)));
    ok(camsync_commit(client, LINEAR(random_bits(seed) % 3)));
    if (random_bits(seed) % 4 == 0)
        ok(camsync_take(client, camera, LINEAR(random_bits(seed) % 3)));
    if (random_bits(seed) % 16 == 0) {
        double points[15];
        for (int i = 0; i < 15; i++)
            points[i] = any_between(seed, -1e6, 1e6);
        ok(camsync_set_rail(client, "rail", points, 2 + random_bits(seed) % 4, points[0] > 0));
    }
}

static void move_someone(uint64_t *seed, double time) {
    camsync_player_ex aiming = {.size = sizeof aiming,
                                .aim_pitch = any_between(seed, -1e9, 1e9),
                                .aim_roll = any_between(seed, -180, 180)};
    camsync_player player = {.id = random_bits(seed) % 5};
    double reach = random_bits(seed) % 8 ? 5 : 1e9;
    player.bone_mask = 1 + random_bits(seed) % 511;
    player.flags = random_bits(seed) % 4;
    for (int i = 0; i < 27; i++)
        player.bones[i / 3][i % 3] = any_between(seed, -reach, reach);
    player.facing = any_between(seed, -1e9, 1e9);
    player.height = any_between(seed, 0, reach);
    player.time = time + any_between(seed, -1, 1);
    aiming.player = player;
    ok(camsync_put_player_ex(client, &aiming));
    if (random_bits(seed) % 8 == 0)
        ok(camsync_remove_player(client, player.id));
}

static void grab_somewhere(uint64_t *seed) {
    camsync_hand hand = {.forward = {0, 1, 0}};
    for (int i = 0; i < 3; i++)
        hand.position[i] = any_between(seed, -1e6, 1e6);
    hand.forward[0] = any_between(seed, -1, 1);
    ok(camsync_grab(client, "main", &hand));
    ok(camsync_release(client, "main"));
}

static double floor_at_minus_one(void *user, const double *from, const double *to, double radius) {
    (void)user;
    double limit = radius - 1;
    return to[1] >= limit || to[1] >= from[1] ? 1 : (limit - from[1]) / (to[1] - from[1]);
}

/* Returns a hash of every pose's bits. */
static uint64_t show(uint64_t seed, int frames) {
    reopen();
    set("target=0");
    uint64_t hash = 0;
    double aspect = any_between(&seed, 0.01, 100);
    bool ticks = seed % 3 == 0;
    if (seed % 5 < 2)
        ok(camsync_set_walls(client, floor_at_minus_one, NULL));
    for (int i = 0; i < frames; i++) {
        change_something(&seed);
        move_someone(&seed, i * 0.1);
        const double steps[] = {0, 1e-300, 1e-7, 0.016, 0.016, 0.1, 0.3, i % 9 ? 0.1 : 10};
        camsync_step step = {sizeof step, ticks ? CAMSYNC_STEP_GAME_TIME : 0,
                             .dt = steps[random_bits(&seed) % 8],
                             .game_time = i * 0.1 + any_between(&seed, -0.3, 0.3)};
        ok(camsync_update_step(client, &step));
        look(NULL, WIDE);
        if (i % 16 == 0)
            grab_somewhere(&seed);
        camsync_pose pose = look(NULL, aspect);
        (rolls ? assert_consistent : assert_sound)(&pose);
        for (size_t k = 0; k < sizeof pose; k++)
            hash = hash * 1099511628211U + ((const unsigned char *)&pose)[k];
    }
    return hash;
}

TEST(no_accepted_parameters_and_bones_give_an_unsound_pose) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        rolls = seed > 20;
        show(seed, 500);
    }
}

TEST(the_same_input_gives_the_same_bits) {
    uint64_t first = show(21, 300);
    assert_true(show(22, 300) != first);
    assert_true(show(21, 300) == first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(no_accepted_parameters_and_bones_give_an_unsound_pose),
        STUDIO_TEST(the_same_input_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
