/* released_structs SERVER: passes every struct of release 1's header to the library, and prints
 * what comes back. Each struct ends where readable memory ends, so that a library that goes past
 * the caller's size crashes. Tests compile this against release 1's header. */
#include <camsync.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static camsync_client *client;

static void check(int32_t result) {
    if (result >= 0)
        return;
    fprintf(stderr, "%s\n", camsync_last_error(client));
    exit(1);
}

static void *copy_to_page_end(const void *data, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE))
        exit(1);
    return memcpy(pages + page - size, data, size);
}

#define FENCED(type, ...) ((type *)copy_to_page_end(&(type){__VA_ARGS__}, sizeof(type)))
#define SIZED(type, ...) FENCED(type, .size = sizeof(type), __VA_ARGS__)

static void print_numbers(const char *label, const double *numbers, int count) {
    printf("%s", label);
    for (int i = 0; i < count; i++)
        printf(" %ld", (long)(numbers[i] * 1000 + (numbers[i] < 0 ? -0.5 : 0.5)));
    printf("\n");
}

static void direct_a_local_room(void) {
    check(camsync_open(SIZED(camsync_config, .axes = CAMSYNC_AXES_UNITY), &client));
    check(camsync_set_rail(client, "track", (double[]){0, 1, 0, 4, 1, 3}, 2, 0));
    check(camsync_set(client, "main", CAMSYNC_FOV, 40));
    check(camsync_commit(client, NULL));
    check(camsync_set(client, "main", CAMSYNC_YAW, 90));
    check(camsync_commit(client, SIZED(camsync_blend, .seconds = 2, .turns = 1)));
    check(camsync_take(client, "main", SIZED(camsync_blend, .after = 0.25)));
    check(camsync_put_player(client, FENCED(camsync_player, .id = 7, .bone_mask = 1,
                                            .bones = {{1, 2, 3}}, .facing = 30)));
    camsync_director *director;
    check(camsync_director_open(client, "main", SIZED(camsync_director_rules, .min_shot = 1),
                                &director));
    check(camsync_update(client, 0));
    check(camsync_director_update(director, 0));
    camsync_director_close(director);
    check(camsync_update_step(client, SIZED(camsync_step, .dt = 0.5)));
}

static void print_poses(void) {
    camsync_pose *pose = FENCED(camsync_pose, .fov = 0);
    double angles[3];
    check(camsync_solve(client, NULL, 2, pose));
    check(camsync_pose_euler(pose, angles));
    print_numbers("position", pose->position, 3);
    print_numbers("rotation", pose->rotation, 4);
    print_numbers("angles", angles, 3);
    check(camsync_fit(SIZED(camsync_framing, .fit = CAMSYNC_FIT_MOVE),
                      FENCED(camsync_shape, .radius = 2), 1, pose));
    print_numbers("fitted", pose->position, 3);
    check(camsync_grab(client, "main",
                       FENCED(camsync_hand, .position = {5, 3, 1}, .forward = {-1, 0, 0.5})));
    check(camsync_solve(client, "main", 2, pose));
    print_numbers("held", pose->position, 3);
}

static void print_room(void) {
    camsync_camera_info *camera = SIZED(camsync_camera_info, .flags = 0);
    camsync_rail_info *rail = SIZED(camsync_rail_info, .loop = 0);
    camsync_event *event = SIZED(camsync_event, .type = 0);
    check(camsync_camera_at(client, 0, camera));
    check(camsync_rail_at(client, 0, rail));
    printf("camera %s %g, rail %s %.3f\n", camera->name, camera->share, rail->name, rail->length);
    while (camsync_poll(client, event) == 1)
        if (event->type == CAMSYNC_EVENT_TAKE)
            printf("take %s at %.3f\n", event->name, event->time);
}

static void list_rooms(const char *server) {
    check(camsync_open(SIZED(camsync_config, .server = server, .flags = CAMSYNC_OPEN_ROOMS),
                       &client));
    camsync_status *status = SIZED(camsync_status, .state = 0);
    camsync_room_info *room = SIZED(camsync_room_info, .rev = 0);
    for (int i = 0; i < 3000 && camsync_room_at(client, 0, room) != CAMSYNC_OK; i++) {
        check(camsync_wait(client, 0.01));
        check(camsync_update(client, 0.01));
    }
    check(camsync_get_status(client, status));
    printf("room %s at rev %d, delay %g\n", room->name, (int)status->rev, status->delay);
    camsync_close(client);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    direct_a_local_room();
    print_poses();
    print_room();
    camsync_close(client);
    list_rooms(argv[1]);
    char key[CAMSYNC_TOKEN_SIZE], token[CAMSYNC_TOKEN_SIZE];
    client = NULL;
    check(camsync_make_key(key));
    check(camsync_make_token(key, SIZED(camsync_grant, .room = "final"), token));
    return 0;
}
