/* A game that passes every struct that has a size, each ending at a page that cannot be touched. It
 * exits with 0 only if every call works and none reads or writes past its struct. */
#include "camsync_direct.h"
#include "camsync_host.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SIZED(type) ((type *)at_page_end(sizeof(type)))
#define EXPECT(call, result) expect((call) == (result), #call)

static camsync_client *client;

static void expect(int holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", what, camsync_last_error(client));
    exit(1);
}

static void *at_page_end(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    expect(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0, "mmap");
    uint32_t *sized = (uint32_t *)(void *)(pages + page - size);
    *sized = (uint32_t)size;
    return sized;
}

static void write_room(void) {
    camsync_rail_key *keys = at_page_end(2 * sizeof *keys);
    keys[0].size = keys[1].size = sizeof *keys;
    keys[1].position[0] = 3;
    EXPECT(camsync_set_rail_keys(client, "rail", keys, 2, 0), 0);
    EXPECT(camsync_set_player(client, "main", CAMSYNC_TARGET, 0), 0);
    EXPECT(camsync_commit(client, SIZED(camsync_blend)), 0);
    EXPECT(camsync_mark(client, "start"), 0);
    camsync_blend *later = SIZED(camsync_blend);
    later->after = 1000;
    EXPECT(camsync_take(client, "main", later), 0);
}

static void run_frames(void) {
    camsync_player_ex *player = SIZED(camsync_player_ex);
    camsync_step *step = SIZED(camsync_step);
    camsync_status *status = SIZED(camsync_status);
    camsync_change_info *change = SIZED(camsync_change_info);
    player->player.bone_mask = 1;
    step->dt = 0.002;
    EXPECT(camsync_put_player_ex(client, player), 0);
    for (int frames = 0; frames < 10000 && (status->state != CAMSYNC_STATE_LIVE ||
                                            camsync_scheduled_at(client, 0, change) != 0 ||
                                            change->kind != CAMSYNC_CHANGE_TAKE);
         frames++) {
        usleep(2000);
        EXPECT(camsync_update_step(client, step), 0);
        EXPECT(camsync_get_status(client, status), 0);
    }
    EXPECT(change->kind, CAMSYNC_CHANGE_TAKE);
    EXPECT(status->rev, 4);
    EXPECT(status->size, sizeof *status);
}

static void read_room(void) {
    camsync_pose_ex *pose = SIZED(camsync_pose_ex);
    camsync_framing *framing = SIZED(camsync_framing);
    camsync_hand_ex *hand = SIZED(camsync_hand_ex);
    camsync_rail_key *key = SIZED(camsync_rail_key);
    framing->fit = CAMSYNC_FIT_MOVE;
    hand->hand.position[2] = hand->hand.forward[0] = 1;
    EXPECT(camsync_solve_ex(client, NULL, 1, pose), 0);
    EXPECT(camsync_fit(framing, &(camsync_shape){.radius = 1}, 1, &pose->pose), 0);
    EXPECT(camsync_grab_ex(client, "main", hand), 0);
    EXPECT(camsync_player_at(client, 0, SIZED(camsync_player_ex)), 0);
    EXPECT(camsync_camera_at(client, 0, SIZED(camsync_camera_info)), 0);
    EXPECT(camsync_camera_named(client, "main", SIZED(camsync_camera_info)), 0);
    EXPECT(camsync_rail_at(client, 0, SIZED(camsync_rail_info)), 0);
    EXPECT(camsync_rail_key_at(client, "rail", 1, key), 0);
    EXPECT(key->position[0], 3);
    EXPECT(camsync_mark_at(client, 0, SIZED(camsync_mark_info)), 0);
    EXPECT(camsync_room_at(client, 0, SIZED(camsync_room_info)), 0);
    EXPECT(camsync_poll(client, SIZED(camsync_event)), 1);
}

static void use_helpers(void) {
    char key[CAMSYNC_TOKEN_SIZE], token[CAMSYNC_TOKEN_SIZE];
    camsync_grant *grant = SIZED(camsync_grant);
    camsync_director *director;
    camsync_direct *direct;
    grant->room = "default";
    EXPECT(camsync_make_key(key), 0);
    EXPECT(camsync_make_token(key, grant, token), 0);
    EXPECT(camsync_director_open(client, "main", SIZED(camsync_director_rules), &director), 0);
    EXPECT(camsync_director_set_rules(director, SIZED(camsync_director_rules)), 0);
    camsync_director_close(director);
    EXPECT(camsync_direct_open(client, SIZED(camsync_direct_rules), &direct), 0);
    camsync_direct_close(direct);
}

int main(void) {
    camsync_host *host;
    camsync_config *config = SIZED(camsync_config);
    EXPECT(camsync_open(config, &client), 0);
    camsync_close(client);
    client = NULL;
    EXPECT(camsync_host_open(SIZED(camsync_host_config), &host), 0);
    config->flags = CAMSYNC_OPEN_ROOMS;
    EXPECT(camsync_host_join(host, config, &client), 0);
    write_room();
    run_frames();
    camsync_close(client); /* rooms are listed on joining */
    EXPECT(camsync_host_join(host, config, &client), 0);
    run_frames();
    read_room();
    use_helpers();
    camsync_close(client);
    camsync_host_close(host);
    return 0;
}
