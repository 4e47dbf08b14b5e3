#include "client/demo/scenery.h"

#include "client/cli/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { FACES = (CS_SOLID_COUNT + 1) * CS_BOX_FACES };

const cs_box cs_solids[CS_SOLID_COUNT] = {
    {{-6, 0, -5.7}, {-3, 2.6, -4.3}}, /* the block that the athlete runs round */
    {{-10, 0, -9}, {1, 3, -8.6}},     /* the wall behind the lap */
    {{-10, 0, -8.6}, {-9.6, 3, -4}},  /* and its return */
    {{0, 0, -6.3}, {0.6, 3, -5.7}},   /* two columns */
    {{4.7, 0, -6.3}, {5.3, 3, -5.7}}};
static const cs_box floor_slab = {{-CS_FLOOR_X, -0.5, CS_FLOOR_BACK},
                                  {CS_FLOOR_X, 0, CS_FLOOR_FRONT}};

void cs_box_face(const cs_box *box, int face, cs_vec corners[4]) {
    /* Bits 0, 1 and 2 of a corner choose the high X, Y and Z. */
    static const int faces[CS_BOX_FACES][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                               {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int i = 0; i < 4; i++) {
        int corner = faces[face][i];
        corners[i] =
            (cs_vec){corner & 1 ? box->high.x : box->low.x, corner & 2 ? box->high.y : box->low.y,
                     corner & 4 ? box->high.z : box->low.z};
    }
}

static void level_face(int index, cs_vec corners[4]) {
    int box = index / CS_BOX_FACES;
    cs_box_face(box < CS_SOLID_COUNT ? &cs_solids[box] : &floor_slab, index % CS_BOX_FACES,
                corners);
}

int cs_scenery_level(camsync_level **level) {
    float xyz[FACES][4][3];
    uint32_t indices[FACES][6];
    for (uint32_t face = 0; face < FACES; face++) {
        cs_vec corners[4];
        uint32_t first = 4 * face;
        level_face((int)face, corners);
        for (int i = 0; i < 4; i++)
            memcpy(xyz[face][i], (float[]){corners[i].x, corners[i].y, corners[i].z},
                   sizeof xyz[0][0]);
        memcpy(indices[face],
               (uint32_t[]){first, first + 1, first + 2, first, first + 2, first + 3},
               sizeof *indices);
    }
    if (camsync_level_create((const float *)xyz, 4 * FACES, (const uint32_t *)indices, 2 * FACES,
                             level) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(NULL));
    return CS_DONE;
}

int cs_scenery_write(const char *path) {
    FILE *file = fopen(path, "w");
    for (int face = 0; file && face < FACES; face++) {
        cs_vec corners[4];
        level_face(face, corners);
        for (int i = 0; i < 4; i++)
            fprintf(file, "v %g %g %g\n", corners[i].x, corners[i].y, corners[i].z);
        fputs("f -4 -3 -2 -1\n", file);
    }
    bool failed = !file || ferror(file);
    if ((file && fclose(file)) || failed)
        return cs_complain(CS_FAILED, "cannot write %s: %s", path, strerror(errno));
    return CS_DONE;
}
