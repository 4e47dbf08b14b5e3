/* level_probe FILE [AXES]: prints the triangles of a level as the command line reads them. */
#include "client/level/import/load.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    camsync_level *level;
    cs_error error;
    if (argc < 2)
        return 2;
    if (cs_level_load(argv[1], argc > 2 ? (int32_t)strtol(argv[2], NULL, 10) : 0, &level, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    const float *xyz;
    const uint32_t *indices;
    uint32_t vertex_count, count;
    camsync_level_mesh(level, &xyz, &vertex_count, &indices, &count);
    for (uint32_t i = 0; i < 9 * count; i++)
        printf("%.9g%c", xyz[3 * indices[i / 3] + i % 3], i % 9 == 8 ? '\n' : ' ');
    camsync_level_close(level);
    return 0;
}
