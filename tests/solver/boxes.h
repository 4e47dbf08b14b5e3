/* A level made of boxes, as the walls of the test's client, and distances to it by geometry. */
#ifndef TESTS_BOXES_H
#define TESTS_BOXES_H

#include "camsync_level.h"
#include "tests/solver/studio.h"

enum { BOXES_MAX = 64 };

static struct {
    uint32_t count;
    float corners[BOXES_MAX][8][3];
    uint32_t triangles[BOXES_MAX][36];
    camsync_level *level;
    long casts;
} boxes;

static inline void add_box(const double *low, const double *high) {
    static const uint32_t faces[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    require(boxes.count < BOXES_MAX);
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            boxes.corners[boxes.count][corner][axis] =
                (float)(corner >> axis & 1 ? high : low)[axis];
    for (int i = 0; i < 36; i++)
        boxes.triangles[boxes.count][i] = 8 * boxes.count + faces[i];
    boxes.count++;
}

static inline void add_floor(void) {
    add_box(V(-200, -1, -200), V(200, 0, 200));
}

static inline double cast_at_boxes(void *user, const double *from, const double *to,
                                   double radius) {
    (void)user;
    boxes.casts++;
    return camsync_level_cast(boxes.level, from, to, radius);
}

/* Call after the last box, and again after reopening the client. */
static inline void use_boxes(void) {
    if (!boxes.level)
        ok(camsync_level_create(&boxes.corners[0][0][0], 8 * boxes.count, boxes.triangles[0],
                                12 * boxes.count, &boxes.level));
    ok(camsync_set_walls(client, cast_at_boxes, NULL));
}

static inline int close_boxes(void **state) {
    camsync_level_close(boxes.level);
    boxes.level = NULL;
    boxes.count = 0;
    return close_studio(state);
}

#define BOXES_TEST(sentence) cmocka_unit_test_setup_teardown(sentence, open_studio, close_boxes)

/* Metres to the nearest box; 0 inside one. */
static inline double clearance_of(const double *point) {
    double least = INFINITY;
    for (uint32_t i = 0; i < boxes.count; i++) {
        double outside[3];
        for (int axis = 0; axis < 3; axis++)
            outside[axis] = fmax(fmax(boxes.corners[i][0][axis] - point[axis],
                                      point[axis] - boxes.corners[i][7][axis]),
                                 0);
        least = fmin(least, sqrt(dot(outside, outside)));
    }
    return least;
}

#endif
