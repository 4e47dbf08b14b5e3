/* Who is in the show: the generated performers, or clips; and the ball, which comes last.
 *
 * Across the demo, as in the CLI, a function that returns int gives an exit status, and has already
 * said why if it is not CS_DONE. */
#ifndef CS_DEMO_CAST_H
#define CS_DEMO_CAST_H

#include "client/demo/performers.h"
#include "client/formats/bvh.h"
#include "proto/vector.h"

enum { CS_PEOPLE_MAX = CS_BALL - 1 };

typedef struct cs_actor {
    char name[CAMSYNC_NAME_SIZE];
    cs_clip clip;
    size_t floor; /* the first actor of its take */
    cs_vec shift; /* from the clip's floor to the demo's */
} cs_actor;

typedef struct cs_cast {
    size_t people; /* the ball's index */
    bool generated;
    bool has_glider; /* see glider.h; it is put as a player, and is not among the actors */
    cs_actor actors[CS_PEOPLE_MAX + 1];
} cs_cast;

/* With no paths, the generated performers. Close it whether or not this succeeds. */
int cs_cast_open(cs_cast *cast, char *const *paths, size_t count);
void cs_cast_close(cs_cast *cast);

/* `previous` is the time of the frame before. */
void cs_cast_at(const cs_cast *cast, size_t index, double previous, double time,
                camsync_player *player);
int cs_cast_put(const cs_cast *cast, camsync_client *client, double previous, double time);

/* Writes the first `seconds` as a track, for `camsync solve --track`. */
int cs_cast_record(const cs_cast *cast, double seconds, const char *path);

/* A file's name with no folder or extension, as a valid name. */
void cs_name_from_path(const char *path, char name[CAMSYNC_NAME_SIZE]);

#endif
