/* libcamsync: cameras kept in step across a multiplayer session, without sending a transform.
 *
 * Metres, degrees and seconds; right-handed, +Y up, a camera looks along its local -Z, unless
 * camsync_config.axes names an engine. Text is UTF-8. The library never prints or exits, and starts
 * no thread but to look a host name up again; a client belongs to one thread at a time. A function
 * that returns int32_t gives 0 (or a count) on success and a negative CAMSYNC_E_ code on failure;
 * camsync_last_error has the cause.
 *
 * A struct that starts with `size` may grow: zero it, and set `size` to its sizeof. The library
 * takes the struct of any release, gives the fields that it lacks their defaults, and reads and
 * writes no more than `size` bytes. A struct with no `size` grows in its _ex form, which holds it.
 */
#ifndef CAMSYNC_H
#define CAMSYNC_H

#include <stdint.h>

#ifndef CAMSYNC_API
#if defined(_WIN32) && defined(CAMSYNC_BUILDING_SHARED)
#define CAMSYNC_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CAMSYNC_API __attribute__((visibility("default")))
#else
#define CAMSYNC_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define CAMSYNC_VERSION "0.1.0"

enum {
    CAMSYNC_NAME_SIZE = 64,    /* a name of 1 to 63 bytes, and its NUL */
    CAMSYNC_GROUP_SIZE = 32,   /* players in a group or a mark */
    CAMSYNC_TEXT_SIZE = 256,   /* an error's text */
    CAMSYNC_TOKEN_SIZE = 400,  /* a token or a key, as text */
    CAMSYNC_RECORD_SIZE = 4608 /* an encoded record */
};

/* Generated from the tables in proto/ by `./run generate`. */
/* clang-format off */
enum {
    CAMSYNC_OK = 0,
    CAMSYNC_E_INVALID = -1, /* a value or a name is not valid */
    CAMSYNC_E_MEMORY = -2, /* out of memory */
    CAMSYNC_E_NOT_READY = -3, /* there is no camera to show yet */
    CAMSYNC_E_NOT_FOUND = -4, /* there is no such thing */
    CAMSYNC_E_LIMIT = -5, /* a limit was reached */
    CAMSYNC_E_CONFLICT = -6, /* the room's state does not allow that */
    CAMSYNC_E_HELD = -7, /* someone else holds the camera */
    CAMSYNC_E_FORBIDDEN = -8, /* the role does not allow that */
    CAMSYNC_E_TOKEN = -9, /* the token was refused */
    CAMSYNC_E_VERSION = -10, /* the other side's version is not supported */
    CAMSYNC_E_STORAGE = -11, /* a file could not be read or written */
    CAMSYNC_E_DAMAGED = -12, /* the data is damaged */
    CAMSYNC_E_NETWORK = -13, /* the daemon is out of reach */
    CAMSYNC_E_READ_ONLY = -14, /* this room cannot be changed from here */
    CAMSYNC_E_EXPIRED = -15, /* the change reached the daemon after its deadline */
};

/* Parameters; docs/parameters.md has their units, ranges and defaults. */
enum {
    CAMSYNC_TARGET = 1,
    CAMSYNC_BONE = 2,
    CAMSYNC_MODE = 3,
    CAMSYNC_LOOK_AT = 49,
    CAMSYNC_YAW = 4,
    CAMSYNC_PITCH = 5,
    CAMSYNC_DISTANCE = 6,
    CAMSYNC_HEIGHT = 7,
    CAMSYNC_SIDE = 50,
    CAMSYNC_BANK = 52,
    CAMSYNC_YAW_TRIM = 8,
    CAMSYNC_PITCH_TRIM = 9,
    CAMSYNC_FOV = 10,
    CAMSYNC_ROLL = 51,
    CAMSYNC_FOCUS = 55,
    CAMSYNC_APERTURE = 56,
    CAMSYNC_POSITION_SMOOTHING = 11,
    CAMSYNC_ROTATION_SMOOTHING = 12,
    CAMSYNC_DEADZONE = 13,
    CAMSYNC_ANCHOR = 14,
    CAMSYNC_AIM_LOCK = 15,
    CAMSYNC_MAX_LAG = 16,
    CAMSYNC_KEEP_IN = 46,
    CAMSYNC_MAX_TURN = 47,
    CAMSYNC_LOOK_AHEAD = 17,
    CAMSYNC_TELEPORT = 18,
    CAMSYNC_FALLBACK = 19,
    CAMSYNC_GROUP = 20,
    CAMSYNC_FIT = 21,
    CAMSYNC_FRAME = 22,
    CAMSYNC_PADDING = 23,
    CAMSYNC_WEIGHTS = 57,
    CAMSYNC_RADII = 58,
    CAMSYNC_FOV_MIN = 53,
    CAMSYNC_FOV_MAX = 54,
    CAMSYNC_MARGIN_LEFT = 24,
    CAMSYNC_MARGIN_RIGHT = 25,
    CAMSYNC_MARGIN_TOP = 26,
    CAMSYNC_MARGIN_BOTTOM = 27,
    CAMSYNC_SPIN = 28,
    CAMSYNC_CRANE_PERIOD = 29,
    CAMSYNC_CRANE_SWEEP = 30,
    CAMSYNC_CRANE_RISE = 31,
    CAMSYNC_CRANE_DOLLY = 32,
    CAMSYNC_CYCLE_START = 59,
    CAMSYNC_RAIL = 33,
    CAMSYNC_RAIL_AT = 34,
    CAMSYNC_RAIL_SPEED = 35,
    CAMSYNC_RAIL_FOLLOW = 36,
    CAMSYNC_TURN_RADIUS = 37,
    CAMSYNC_RECENTER = 48,
    CAMSYNC_SHAKE = 38,
    CAMSYNC_SHAKE_RATE = 39,
    CAMSYNC_SHAKE_BIAS = 40,
    CAMSYNC_SHAKE_SEED = 41,
    CAMSYNC_AVOID = 42,
    CAMSYNC_AVOID_STYLE = 43,
    CAMSYNC_AVOID_PLAYERS = 44,
    CAMSYNC_MIN_DISTANCE = 45,
};

enum {
    CAMSYNC_BONE_HEAD = 0,
    CAMSYNC_BONE_NECK = 1,
    CAMSYNC_BONE_CHEST = 2,
    CAMSYNC_BONE_HIPS = 3,
    CAMSYNC_BONE_ROOT = 4,
    CAMSYNC_BONE_LEFT_HAND = 5,
    CAMSYNC_BONE_RIGHT_HAND = 6,
    CAMSYNC_BONE_LEFT_FOOT = 7,
    CAMSYNC_BONE_RIGHT_FOOT = 8,
};

enum {
    CAMSYNC_MODE_BODY = 0,
    CAMSYNC_MODE_WORLD = 1,
    CAMSYNC_MODE_TURRET = 2,
    CAMSYNC_MODE_RAIL = 3,
    CAMSYNC_MODE_CHASE = 4,
    CAMSYNC_MODE_TOWARD = 5,
    CAMSYNC_MODE_EYE = 6,
};

enum {
    CAMSYNC_FIT_NONE = 0,
    CAMSYNC_FIT_MOVE = 1,
    CAMSYNC_FIT_ZOOM = 2,
};

enum {
    CAMSYNC_STYLE_PULL = 0,
    CAMSYNC_STYLE_STEER = 1,
};

enum {
    CAMSYNC_EASE_SMOOTH = 0,
    CAMSYNC_EASE_LINEAR = 1,
    CAMSYNC_EASE_IN = 2,
    CAMSYNC_EASE_OUT = 3,
};

enum {
    CAMSYNC_ROLE_VIEWER = 0,
    CAMSYNC_ROLE_OPERATOR = 1,
    CAMSYNC_ROLE_DIRECTOR = 2,
};
/* clang-format on */
/* End of the generated part. */

/* Opening and closing -------------------------------------------------------------------------- */

typedef struct camsync_client camsync_client;

/* The axes and units of bones, facing, anchors, rail points, hands, casts and poses. In an engine's
 * axes, `facing` is its yaw: 0 faces -Z in Godot, +Z in Unity, +X in Unreal and Source, and -Y in
 * Blender. */
enum {
    CAMSYNC_AXES_GLTF = 0, /* camsync's own, and those of three.js */
    CAMSYNC_AXES_GODOT = 1,
    CAMSYNC_AXES_UNITY = 2,
    CAMSYNC_AXES_UNREAL = 3,
    CAMSYNC_AXES_SOURCE = 4,
    CAMSYNC_AXES_BLENDER = 5
};

enum {
    CAMSYNC_OPEN_NO_DELAY = 1,    /* a `delay` of 0 means 0, not the default */
    CAMSYNC_OPEN_RECORDS = 2,     /* not for a replay: keep what arrives for camsync_next_record */
    CAMSYNC_OPEN_PEERS = 4,       /* be told who else is connected */
    CAMSYNC_OPEN_ROOMS = 8,       /* be told, on joining, of the daemon's rooms */
    CAMSYNC_OPEN_GAME_CLOCK = 16, /* play the room at camsync_step.game_time, through the tie */
    CAMSYNC_OPEN_DROP_UNPUT = 32, /* an update removes the players not put since the last */
    CAMSYNC_OPEN_PUBLISH = 64,    /* a game server: publish the players that are put, as the feed */
    CAMSYNC_OPEN_FEED = 128,      /* players and walls are the room's feed and level */
    CAMSYNC_OPEN_FEED_IF_ANY = 256,   /* the same, but go on without if the feed is not to be had */
    CAMSYNC_OPEN_FEED_PRECISION = 512 /* round timed samples as the feed does; PUBLISH does too */
};

/* With `server` the client is live, with `log` or `log_data` a replay, with neither a local room.
 */
typedef struct camsync_config {
    uint32_t size;
    uint32_t flags;       /* CAMSYNC_OPEN_ */
    const char *server;   /* "HOST:PORT" or "HOST", IPv4; or up to 8, with commas between */
    const char *room;     /* default "default" */
    const char *token;    /* for a daemon that has a key */
    const char *name;     /* who this is, to others and in the log; a token's name wins */
    const char *log;      /* path of a .camlog */
    const void *log_data; /* a log in memory, which must outlive the client */
    uint64_t log_size;
    double delay; /* live: seconds behind the room clock, up to 300; default 0.1 */
    int32_t axes; /* CAMSYNC_AXES_ */
    uint32_t reserved;
    double look_ahead; /* a game server: seconds by which the room runs behind the game */
    double history; /* seconds of samples to keep, for instant replay in a game that keeps none */
    const void *feed_data; /* the feed of a log in memory, which must outlive the client */
    uint64_t feed_size;
} camsync_config;

/* Returns at once, but for looking up a host name. On failure `*client` is NULL, and
 * camsync_last_error(NULL) has the cause. */
CAMSYNC_API int32_t camsync_open(const camsync_config *config, camsync_client **client);
/* Changes that the daemon has not acknowledged (camsync_status.unsent) may be lost. */
CAMSYNC_API void camsync_close(camsync_client *client);
/* The token for the next connection, to replace one that will expire. */
CAMSYNC_API int32_t camsync_set_token(camsync_client *client, const char *token);

CAMSYNC_API const char *camsync_version(void);
CAMSYNC_API const char *camsync_error_message(int32_t code);
/* The cause of the client's last failure; for NULL, of this thread's last call without a client. */
CAMSYNC_API const char *camsync_last_error(const camsync_client *client);

/* Each frame: put the players, update, solve --------------------------------------------------- */

enum {
    CAMSYNC_PLAYER_TIMED = 1,    /* `time` is set: interpolate between this player's samples */
    CAMSYNC_PLAYER_WARP = 2,     /* the player jumped here; cameras jump with it */
    CAMSYNC_PLAYER_ORIENTED = 4, /* camsync_player_ex.orientation is set */
    CAMSYNC_PLAYER_GONE = 8      /* with TIMED: the player leaves at `time`; it needs no bones */
};

typedef struct camsync_player {
    uint64_t id;
    uint32_t bone_mask; /* 1 << CAMSYNC_BONE_ for each bone given */
    uint32_t flags;     /* CAMSYNC_PLAYER_ */
    double bones[9][3]; /* world positions, by CAMSYNC_BONE_ */
    double facing;      /* degrees: the player looks along (sin, 0, cos); or the engine's yaw */
    double height;      /* 0 means 1.7 m */
    double time;        /* of this sample, on the game's clock */
} camsync_player;

typedef struct camsync_player_ex {
    uint32_t size;
    uint32_t reserved;
    camsync_player player;
    double aim_pitch;      /* degrees; positive is upward */
    double aim_roll;       /* degrees; positive tips the top to the player's right */
    double orientation[4]; /* x, y, z, w: in place of facing and aim, for what can loop */
} camsync_player_ex;

/* A player stays until it is removed. A sample that is not finite is refused. */
CAMSYNC_API int32_t camsync_put_player(camsync_client *client, const camsync_player *player);
CAMSYNC_API int32_t camsync_put_player_ex(camsync_client *client, const camsync_player_ex *player);
CAMSYNC_API int32_t camsync_remove_player(camsync_client *client, uint64_t id);
/* The players as the last update has them, at the instant shown: interpolated, from an instant
 * replay, or from the feed. WARP is set for one that has warped since the update before. Gives
 * CAMSYNC_E_NOT_FOUND past the last. */
CAMSYNC_API int32_t camsync_player_at(camsync_client *client, uint32_t index,
                                      camsync_player_ex *player);

/* Talks to the daemon, advances play time by `dt` seconds, and follows the players. */
CAMSYNC_API int32_t camsync_update(camsync_client *client, double dt);

enum {
    CAMSYNC_STEP_FOLLOW_DT = 1, /* each says that the field of its name is set */
    CAMSYNC_STEP_GAME_TIME = 2,
    CAMSYNC_STEP_PLAY_TIME = 4,
    CAMSYNC_STEP_ROOM_CLOCK = 8 /* in place of `game_time`: what the tie gives at play time */
};

typedef struct camsync_step {
    uint32_t size;
    uint32_t flags;   /* CAMSYNC_STEP_ */
    double dt;        /* real seconds since the last update */
    double follow_dt; /* game seconds, for a game that pauses or slows its own time */
    double game_time; /* the live instant that the frame draws, on the clock of timed samples */
    double play_time; /* not live: the room time to show; only a replay can go back */
} camsync_step;

/* camsync_update, for a game that keeps time in its own way. */
CAMSYNC_API int32_t camsync_update_step(camsync_client *client, const camsync_step *step);

enum {
    CAMSYNC_POSE_READY = 1,            /* without it, this is the default pose */
    CAMSYNC_POSE_LOST = 2,             /* the target is absent */
    CAMSYNC_POSE_VISIBLE = 4,          /* the subject is in the picture and unobstructed */
    CAMSYNC_POSE_BLENDING = 8,         /* the program is between two cameras */
    CAMSYNC_POSE_GAME_TIME = 16,       /* camsync_pose_ex.game_time is set: the clock is tied */
    CAMSYNC_POSE_HIDE = 32,            /* camsync_pose_ex.hide is set */
    CAMSYNC_POSE_BLOCKED = 64,         /* a wall or a player is in front of the subject */
    CAMSYNC_POSE_OUT_OF_PICTURE = 128, /* the subject is outside the picture */
    CAMSYNC_POSE_REWIND = 256          /* the frame is part of an instant replay */
};

typedef struct camsync_pose {
    double position[3];
    double forward[3];
    double up[3];
    double rotation[4]; /* x, y, z, w: what the engine's camera object takes */
    double pivot[3];
    double heading, tilt; /* in camsync's own axes, whatever `axes` is */
    double fov;           /* vertical */
    double aspect;
    double time;    /* play time */
    uint32_t flags; /* CAMSYNC_POSE_ */
    int32_t axes;   /* CAMSYNC_AXES_ */
} camsync_pose;

typedef struct camsync_pose_ex {
    uint32_t size;
    uint32_t seen; /* how many of the `members` are in the picture and unobstructed */
    camsync_pose pose;
    double roll;      /* degrees; `up` and `rotation` already have it */
    double focus;     /* distance from the lens */
    double aperture;  /* f-number; 0 if none is set */
    double game_time; /* the instant that the frame shows */
    uint64_t hide;    /* the player whose model the camera is inside */
    uint32_t members; /* players that the shot is of */
    uint32_t reserved;
} camsync_pose_ex;

/* Solves `camera`, or the program for NULL, for a picture `aspect` times as wide as high. It
 * advances nothing. With no such camera it gives the default pose and CAMSYNC_E_NOT_READY. */
CAMSYNC_API int32_t camsync_solve(camsync_client *client, const char *camera, double aspect,
                                  camsync_pose *pose);
CAMSYNC_API int32_t camsync_solve_ex(camsync_client *client, const char *camera, double aspect,
                                     camsync_pose_ex *pose);

/* Sweeps a sphere through the game's walls, from one x, y, z to another. Returns the share of the
 * way at which it first touches one, or 1 if the way is clear. A wall that it touches at the start
 * should count only if the way leads further into it. Updating, solving and grabbing call it; it
 * must not call the library. */
typedef double (*camsync_cast_fn)(void *user, const double *from, const double *to, double radius);
CAMSYNC_API int32_t camsync_set_walls(camsync_client *client, camsync_cast_fn cast, void *user);

/* Changing the room ---------------------------------------------------------------------------- */

/* These check a value and stage it. Nothing is shown or sent before camsync_commit. */
CAMSYNC_API int32_t camsync_set(camsync_client *client, const char *camera, int32_t param,
                                double value);
CAMSYNC_API int32_t camsync_set_vector(camsync_client *client, const char *camera, int32_t param,
                                       const double *xyz);
CAMSYNC_API int32_t camsync_set_player(camsync_client *client, const char *camera, int32_t param,
                                       uint64_t id);
/* A group; or with `count` 0, no target, fallback or group. */
CAMSYNC_API int32_t camsync_set_players(camsync_client *client, const char *camera, int32_t param,
                                        const uint64_t *ids, uint32_t count);
/* A list, such as `weights`: up to CAMSYNC_GROUP_SIZE numbers. */
CAMSYNC_API int32_t camsync_set_numbers(camsync_client *client, const char *camera, int32_t param,
                                        const double *numbers, uint32_t count);
/* Any parameter as a person would type it: "chest", "none", "0,1,0", a rail's name. */
CAMSYNC_API int32_t camsync_set_text(camsync_client *client, const char *camera, int32_t param,
                                     const char *text);
/* Stages every parameter of the camera `from`, with a spin or a ride as far as it has gone. */
CAMSYNC_API int32_t camsync_copy(camsync_client *client, const char *camera, const char *from);
CAMSYNC_API void camsync_discard(camsync_client *client);

typedef struct camsync_blend {
    uint32_t size;
    int32_t ease;   /* CAMSYNC_EASE_ */
    double seconds; /* 0 is a cut */
    double after;   /* seconds from now at which to start; 0 is at once */
    int32_t turns;  /* whole turns added to a blend of yaw */
    uint32_t reserved;
    double deadline; /* seconds from now after which it is refused; 0 is the client's own */
} camsync_blend;

/* Sends what is staged, as one change for each camera, making cameras that do not exist. `blend`
 * may be NULL. The writer sees it at once; an event says whether it was stored or refused. */
CAMSYNC_API int32_t camsync_commit(camsync_client *client, const camsync_blend *blend);

/* From now on, a change that has not been stored within `seconds` is refused with
 * CAMSYNC_E_EXPIRED, and is never applied late. At first, and with 0, changes wait for ever. */
CAMSYNC_API int32_t camsync_set_deadline(camsync_client *client, double seconds);

CAMSYNC_API int32_t camsync_take(camsync_client *client, const char *camera,
                                 const camsync_blend *blend);
CAMSYNC_API int32_t camsync_remove(camsync_client *client, const char *camera);
CAMSYNC_API int32_t camsync_mark(camsync_client *client, const char *name);
/* A mark about up to CAMSYNC_GROUP_SIZE players, the doer first. */
CAMSYNC_API int32_t camsync_mark_players(camsync_client *client, const char *name,
                                         const uint64_t *ids, uint32_t count);
CAMSYNC_API int32_t camsync_cancel(camsync_client *client, uint64_t rev);
CAMSYNC_API int32_t camsync_reset(camsync_client *client);
/* `points` is x, y, z for each of 2 to 256 points; `count` 0 removes the rail. */
CAMSYNC_API int32_t camsync_set_rail(camsync_client *client, const char *rail, const double *points,
                                     uint32_t count, int32_t loop);

enum {
    CAMSYNC_KEY_TIME = 1, /* `time` is set, as it must be on all keys or none */
    CAMSYNC_KEY_AIM = 2,  /* `forward` is set */
    CAMSYNC_KEY_ROLL = 4,
    CAMSYNC_KEY_FOV = 8,
    CAMSYNC_KEY_STRAIGHT = 16 /* the stretch to the next key is a straight line */
};

/* A point of a rail. To key a camera's present shot, copy the fields of these names from its pose.
 */
typedef struct camsync_rail_key {
    uint32_t size;
    uint32_t flags; /* CAMSYNC_KEY_ */
    double position[3];
    double forward[3];
    double time; /* seconds from the start of the move */
    double roll, fov;
} camsync_rail_key;

/* camsync_set_rail for a keyed move: up to 120 keys, or 256 if none has a flag. */
CAMSYNC_API int32_t camsync_set_rail_keys(camsync_client *client, const char *rail,
                                          const camsync_rail_key *keys, uint32_t count,
                                          int32_t loop);

/* Puts a player on the room's roster; NULL takes it off. */
CAMSYNC_API int32_t camsync_name_player(camsync_client *client, uint64_t id, const char *name);
/* The whole roster, of up to 1,024 players. Call it as often as you like: only differences are
 * sent, and they are sent again after a reset. */
CAMSYNC_API int32_t camsync_set_roster(camsync_client *client, const uint64_t *ids,
                                       const char *const *names, uint32_t count);
/* The number of the last change queued, as events give it. The first is 1. */
CAMSYNC_API uint64_t camsync_last_ticket(const camsync_client *client);

/* The game's clock, and instant replay --------------------------------------------------------- */

/* For the game server, on every tick: the game's time now, and its seconds for each real second, 0
 * in a pause. A change is only sent when the tie no longer holds. */
CAMSYNC_API int32_t camsync_tie_clock(camsync_client *client, double game_time, double rate);

/* Shows `seconds` of the game from game time `from`, on every screen. With `seconds` 0 it runs
 * until camsync_go_live, or until it has caught up. A `speed` of 0 is a freeze, of that many real
 * seconds. */
CAMSYNC_API int32_t camsync_rewind(camsync_client *client, double from, double seconds,
                                   double speed);
/* The same, from `before` seconds before the last mark of that name, or before now for NULL. */
CAMSYNC_API int32_t camsync_rewind_before(camsync_client *client, const char *mark, double before,
                                          double seconds, double speed);
CAMSYNC_API int32_t camsync_go_live(camsync_client *client);
/* The game time to draw in a frame whose live time is `game_time`. Returns 1 during an instant
 * replay, or 0. Put the players of that instant, and go on giving the live time to
 * camsync_update_step. */
CAMSYNC_API int32_t camsync_shown_time(camsync_client *client, double game_time, double *shown);

/* The players that the room's cameras follow, or will within 5 s, those of the program first.
 * Returns how many there are, and writes up to `capacity` of them. */
CAMSYNC_API int32_t camsync_needed_players(camsync_client *client, uint64_t *ids,
                                           uint32_t capacity);

/* Hand-held cameras ---------------------------------------------------------------------------- */

typedef struct camsync_hand {
    double position[3];
    double forward[3]; /* of any length but 0 */
    double aspect;     /* of the holder's picture, for a camera under a fit; 0 means 16:9 */
} camsync_hand;

typedef struct camsync_hand_ex {
    uint32_t size;
    uint32_t reserved;
    camsync_hand hand;
    double up[3]; /* gives the roll; all zero leaves the roll as it is */
} camsync_hand_ex;

/* Call each frame while the camera is held: bakes the hand's pose into parameters and drags them.
 * Gives CAMSYNC_E_HELD once the daemon has refused or ended the hold, until the camera is let go.
 */
CAMSYNC_API int32_t camsync_grab(camsync_client *client, const char *camera,
                                 const camsync_hand *hand);
CAMSYNC_API int32_t camsync_grab_ex(camsync_client *client, const char *camera,
                                    const camsync_hand_ex *hand);
/* camsync_commit for a slider or a mouse: holds `camera`, shows its staged values at once, and
 * sends them as short blends, at most 30 a second. Call each frame, staged or not. */
CAMSYNC_API int32_t camsync_drag(camsync_client *client, const char *camera);
/* Lets go now. A second without camsync_grab or camsync_drag does the same. */
CAMSYNC_API int32_t camsync_release(camsync_client *client, const char *camera);
/* A director ends someone else's hold. */
CAMSYNC_API int32_t camsync_break_hold(camsync_client *client, const char *camera);

/* Reading the room, as of play time ------------------------------------------------------------ */

enum {
    CAMSYNC_CAMERA_PROGRAM = 1, /* the camera last taken */
    CAMSYNC_CAMERA_ON_AIR = 2,  /* has a share in the program's picture */
    CAMSYNC_CAMERA_HELD = 4,
    CAMSYNC_CAMERA_HELD_HERE = 8 /* by this client */
};

typedef struct camsync_camera_info {
    uint32_t size;
    uint32_t flags; /* CAMSYNC_CAMERA_ */
    double share;   /* of the program's picture: the tally */
    char name[CAMSYNC_NAME_SIZE];
    char holder[CAMSYNC_NAME_SIZE];
    uint64_t holder_peer; /* with CAMSYNC_OPEN_PEERS: as camsync_peer_id gives it */
} camsync_camera_info;

/* The functions that take an index give CAMSYNC_E_NOT_FOUND past the last entry. */
CAMSYNC_API int32_t camsync_camera_at(camsync_client *client, uint32_t index,
                                      camsync_camera_info *info);
/* NULL is the program, here and in the getters. */
CAMSYNC_API int32_t camsync_camera_named(camsync_client *client, const char *camera,
                                         camsync_camera_info *info);

/* The value last set, which a blend may not have reached. `values` takes three for a vector. */
CAMSYNC_API int32_t camsync_get(camsync_client *client, const char *camera, int32_t param,
                                double *values);
/* The value on the timeline now, with blends, spin and rail travel. */
CAMSYNC_API int32_t camsync_get_current(camsync_client *client, const char *camera, int32_t param,
                                        double *values);
/* Returns how many ids there are, and writes up to `capacity` of them. */
CAMSYNC_API int32_t camsync_get_players(camsync_client *client, const char *camera, int32_t param,
                                        uint64_t *ids, uint32_t capacity);
/* The same for a list of numbers. */
CAMSYNC_API int32_t camsync_get_numbers(camsync_client *client, const char *camera, int32_t param,
                                        double *numbers, uint32_t capacity);
/* A rail's name, empty for none, or the name of a choice. `text` takes CAMSYNC_NAME_SIZE bytes. */
CAMSYNC_API int32_t camsync_get_text(camsync_client *client, const char *camera, int32_t param,
                                     char *text);

typedef struct camsync_rail_info {
    uint32_t size;
    int32_t loop;
    double length; /* metres */
    char name[CAMSYNC_NAME_SIZE];
    double end;     /* the last value of `rail_at`: the length, or the last key's time */
    uint32_t count; /* of its points */
    uint32_t flags; /* CAMSYNC_KEY_ that any of them has */
} camsync_rail_info;

CAMSYNC_API int32_t camsync_rail_at(camsync_client *client, uint32_t index,
                                    camsync_rail_info *info);
CAMSYNC_API int32_t camsync_rail_position(camsync_client *client, const char *rail, double metres,
                                          double *xyz);

/* A point as it was laid, on any rail. */
CAMSYNC_API int32_t camsync_rail_key_at(camsync_client *client, const char *rail, uint32_t index,
                                        camsync_rail_key *key);

typedef struct camsync_mark_info {
    uint32_t size;
    uint32_t player_count;
    uint64_t rev; /* 0 for a mark from before this client joined */
    double time, game_time;
    char name[CAMSYNC_NAME_SIZE];
    uint64_t players[CAMSYNC_GROUP_SIZE];
} camsync_mark_info;

/* Marks in order of time, those after play time too. A replay has all of its log's. A live client
 * has those since it joined, and of the earlier ones the last of each of 16 names, without players.
 */
CAMSYNC_API int32_t camsync_mark_at(camsync_client *client, uint32_t index,
                                    camsync_mark_info *info);

enum {
    CAMSYNC_CHANGE_SET = 1,
    CAMSYNC_CHANGE_TAKE = 2,
    CAMSYNC_CHANGE_REMOVE = 3,
    CAMSYNC_CHANGE_MARK = 4,
    CAMSYNC_CHANGE_RAIL = 6,
    CAMSYNC_CHANGE_ROSTER = 7,
    CAMSYNC_CHANGE_CLOCK = 8,
    CAMSYNC_CHANGE_REWIND = 9,
    CAMSYNC_CHANGE_LIVE = 10,
    CAMSYNC_CHANGE_LEVEL = 11
};

typedef struct camsync_change_info {
    uint32_t size;
    int32_t kind;    /* CAMSYNC_CHANGE_; pass over one that you do not know */
    uint64_t rev;    /* for camsync_cancel */
    uint64_t params; /* a set: 1 << id for each parameter */
    double stored;   /* room time; the same as `time` if it was not scheduled */
    double time;     /* when it takes effect */
    double blend;    /* seconds */
    char name[CAMSYNC_NAME_SIZE];
    char by[CAMSYNC_NAME_SIZE];
} camsync_change_info;

/* The stored changes that play time has yet to reach, soonest first. */
CAMSYNC_API int32_t camsync_scheduled_at(camsync_client *client, uint32_t index,
                                         camsync_change_info *info);

/* `name` takes CAMSYNC_NAME_SIZE bytes. */
CAMSYNC_API int32_t camsync_roster_at(camsync_client *client, uint32_t index, uint64_t *id,
                                      char *name);
/* Who is connected, with CAMSYNC_OPEN_PEERS: the first 256, writers first. */
CAMSYNC_API int32_t camsync_peer_at(camsync_client *client, uint32_t index, int32_t *role,
                                    char *name);
/* A number that tells that peer from others of the same name; 0 past the last. */
CAMSYNC_API uint64_t camsync_peer_id(const camsync_client *client, uint32_t index);

typedef struct camsync_room_info {
    uint32_t size;
    uint32_t viewers; /* not counting this client */
    uint64_t rev;
    double time;
    char name[CAMSYNC_NAME_SIZE];
} camsync_room_info;

/* With CAMSYNC_OPEN_ROOMS: the rooms in the daemon's memory that the token opens. */
CAMSYNC_API int32_t camsync_room_at(camsync_client *client, uint32_t index,
                                    camsync_room_info *info);

/* A parameter's id from its name, in any letter case. */
CAMSYNC_API int32_t camsync_param_id(const char *name);

/* The link and events -------------------------------------------------------------------------- */

enum {
    CAMSYNC_STATE_LOCAL = 0,
    CAMSYNC_STATE_REPLAY = 1,
    CAMSYNC_STATE_CONNECTING = 2,
    CAMSYNC_STATE_LIVE = 3,
    CAMSYNC_STATE_RECONNECTING = 4, /* cameras go on from the last state */
    CAMSYNC_STATE_REFUSED = 5,      /* see `reason`; it still tries again, every few seconds */
    CAMSYNC_STATE_STALE = 6 /* connected, but changes are not getting through; see `reason` */
};

enum {
    CAMSYNC_STATUS_TIED = 1,       /* the game's clock is tied at play time */
    CAMSYNC_STATUS_GAME_CLOCK = 2, /* the last update played the room through that tie */
    CAMSYNC_STATUS_REWIND = 4,     /* an instant replay is on */
    CAMSYNC_STATUS_DELAYED = 8,    /* the token enforces the delay */
    CAMSYNC_STATUS_FEED = 16,      /* the feed has the instant shown */
    CAMSYNC_STATUS_NO_FEED = 32,   /* CAMSYNC_OPEN_FEED_IF_ANY has gone on without */
    CAMSYNC_STATUS_LEVEL_DUE = 64  /* the room's level is still on its way here */
};

typedef struct camsync_status {
    uint32_t size;
    int32_t state; /* CAMSYNC_STATE_ */
    uint64_t epoch;
    uint64_t rev; /* the last revision received */
    double room_time;
    double play_time;
    double delay;      /* in force: a token may raise it */
    double end_time;   /* replay: when the log's last change is over */
    double round_trip; /* seconds */
    double loss;       /* share of the daemon's recent datagrams that never came */
    uint64_t bytes_sent, bytes_received; /* with IP and UDP headers */
    uint32_t unsent;                     /* changes not yet acknowledged */
    int32_t role;                        /* CAMSYNC_ROLE_ */
    uint32_t peers;                      /* in the room, with CAMSYNC_OPEN_PEERS */
    uint32_t events_dropped;             /* because more than 256 were left unpolled */
    char reason[CAMSYNC_TEXT_SIZE];      /* why the link is not live */
    uint32_t flags;                      /* CAMSYNC_STATUS_ */
    uint32_t reserved;
    uint64_t peer;     /* this client, as camsync_peer_id gives it */
    double game_time;  /* at play time; the room's own time while there is no tie */
    double game_rate;  /* of the game's clock then; 0 is a pause */
    double shown_time; /* the game time that screens show, which differs in an instant replay */
    double rewind_speed;
    double rewind_end; /* the room time at which the instant replay ends; 0 if none is set */
    char level[CAMSYNC_NAME_SIZE]; /* the hash of the room's level, or empty */
} camsync_status;

CAMSYNC_API int32_t camsync_get_status(camsync_client *client, camsync_status *status);

enum {
    CAMSYNC_EVENT_CONNECTED = 1,
    CAMSYNC_EVENT_DISCONNECTED = 2, /* code, text; also when joining is refused */
    CAMSYNC_EVENT_SNAPSHOT = 3,     /* the state was replaced: a join, a reset, or far behind */
    CAMSYNC_EVENT_STORED = 4,       /* ticket, rev, time */
    CAMSYNC_EVENT_REFUSED = 5,      /* ticket, name, code, text; the change is rolled back */
    CAMSYNC_EVENT_TAKE = 6,         /* name, rev, time; when play time reaches it */
    CAMSYNC_EVENT_MARK = 7,         /* the same, game_time, and the first player if it has any */
    CAMSYNC_EVENT_LOST = 8,         /* name, player: the camera's target has gone */
    CAMSYNC_EVENT_FOUND = 9,        /* name, player */
    CAMSYNC_EVENT_WARNING = 10,     /* code, text: a log is damaged, the link is stale, and so on */
    CAMSYNC_EVENT_REWIND = 11, /* game_time: an instant replay has begun, or was on at a join */
    CAMSYNC_EVENT_LIVE = 12    /* game_time: it has ended */
};

typedef struct camsync_event {
    uint32_t size;
    int32_t type; /* CAMSYNC_EVENT_; pass over one that you do not know */
    int32_t code;
    uint32_t reserved;
    uint64_t ticket, rev, player;
    double time;
    char name[CAMSYNC_NAME_SIZE];
    char text[CAMSYNC_TEXT_SIZE];
    double game_time;
} camsync_event;

/* 1 and the oldest event, or 0. */
CAMSYNC_API int32_t camsync_poll(camsync_client *client, camsync_event *event);

/* For tools with no frame loop: blocks until the link needs an update, or `seconds` have passed. */
CAMSYNC_API int32_t camsync_wait(camsync_client *client, double seconds);

/* Replay --------------------------------------------------------------------------------------- */

/* Following starts afresh. */
CAMSYNC_API int32_t camsync_seek(camsync_client *client, double time);
/* To the next mark of that name after play time, or else to the first. */
CAMSYNC_API int32_t camsync_seek_mark(camsync_client *client, const char *name);
/* Room seconds for each second of `dt`: 1 plays, 0 pauses. Following runs at the same speed. */
CAMSYNC_API int32_t camsync_set_speed(camsync_client *client, double speed);

/* Poses in other forms; these need no client --------------------------------------------------- */

/* Degrees, as the engine of `pose->axes` takes them: x, y, z, or pitch, yaw, roll in Unreal and
 * Source. docs/camera.md has each engine's order of rotation. */
CAMSYNC_API int32_t camsync_pose_euler(const camsync_pose *pose, double *angles);
/* The FOV that the engine's camera takes: horizontal in Unreal, horizontal at 4:3 in Source, and
 * vertical in the others. */
CAMSYNC_API double camsync_pose_engine_fov(const camsync_pose *pose);
/* Converts a position, in place, from one CAMSYNC_AXES_ to another. */
CAMSYNC_API int32_t camsync_convert_point(int32_t from_axes, int32_t to_axes, double *xyz);
CAMSYNC_API double camsync_horizontal_fov(double vertical, double aspect);
CAMSYNC_API double camsync_vertical_fov(double horizontal, double aspect);

enum {
    CAMSYNC_DEPTH_MINUS_ONE_TO_ONE = 0, /* OpenGL and WebGL */
    CAMSYNC_DEPTH_ZERO_TO_ONE = 1       /* Direct3D, Metal, Vulkan and WebGPU */
};

/* `matrix` takes 16 floats, column by column. The view goes from the engine's world to x right,
 * y up and z backward, in the engine's units; the projection goes from there to clip space. */
CAMSYNC_API int32_t camsync_pose_view(const camsync_pose *pose, float *matrix);
CAMSYNC_API int32_t camsync_pose_projection(const camsync_pose *pose, double near_plane,
                                            double far_plane, int32_t depth, float *matrix);

/* The front anchor, for a prompter or a HUD: the position (x, y, z) and rotation (x, y, z, w) of an
 * object held at `offset` (right, up, ahead) from the camera, and turned as the camera is. */
CAMSYNC_API int32_t camsync_pose_front(const camsync_pose *pose, const double *offset,
                                       double *position, double *rotation);

/* All within `radius` of a box along the world's axes. With `half` zero it is a sphere, and with
 * `radius` zero too, a point. */
typedef struct camsync_shape {
    double position[3]; /* of its middle */
    double half[3];     /* half the box's size */
    double radius;
} camsync_shape;

typedef struct camsync_framing {
    uint32_t size;
    int32_t fit;  /* CAMSYNC_FIT_MOVE or CAMSYNC_FIT_ZOOM */
    double frame; /* as the parameters of these names; a `frame` of 0 means 1 */
    double margin_left, margin_right, margin_top, margin_bottom;
} camsync_framing;

/* Rewrites `pose` to frame 1 or more shapes, as a camera frames its group. It reads the pose's
 * `aspect` and `axes`; a move keeps its `heading`, `tilt` and `fov`, and a zoom its `position`. */
CAMSYNC_API int32_t camsync_fit(const camsync_framing *framing, const camsync_shape *shapes,
                                uint32_t count, camsync_pose *pose);

/* The auto-director: picks a camera's target from this client's players ------------------------ */

typedef struct camsync_director camsync_director;

enum {
    CAMSYNC_PICK_NEAREST = 0,  /* to `point` */
    CAMSYNC_PICK_ZONE = 1,     /* one who is inside the zone, for as long as they stay */
    CAMSYNC_PICK_MOTION = 2,   /* whose bones have lately moved the most */
    CAMSYNC_PICK_PRIORITY = 3, /* the highest */
    CAMSYNC_PICK_ROTATION = 4  /* each in turn, by id, for `min_shot` */
};

typedef struct camsync_director_rules {
    uint32_t size;
    int32_t pick;        /* CAMSYNC_PICK_ */
    double min_shot;     /* seconds that a target is kept, unless it leaves; default 3 */
    double blend;        /* seconds; 0 is a cut */
    double point[3];     /* also the middle of the zone */
    double zone_half[3]; /* half the size of the zone, a box along the world's axes */
} camsync_director_rules;

/* Run it on one client only, and close it before that client. */
CAMSYNC_API int32_t camsync_director_open(camsync_client *client, const char *camera,
                                          const camsync_director_rules *rules,
                                          camsync_director **director);
CAMSYNC_API void camsync_director_close(camsync_director *director);
CAMSYNC_API int32_t camsync_director_set_rules(camsync_director *director,
                                               const camsync_director_rules *rules);
/* 0 until it is set. Under every rule, a player below 0 is never picked. */
CAMSYNC_API int32_t camsync_director_set_priority(camsync_director *director, uint64_t id,
                                                  double priority);
/* Call after each camsync_update. Returns 1 if it changed the target, or 0. It leaves staged values
 * alone, and waits while anybody holds the camera and for `min_shot` after. */
CAMSYNC_API int32_t camsync_director_update(camsync_director *director, double dt);

/* The recorder: keeps this client's players as a track, for `camsync solve --track` ------------ */

typedef struct camsync_recorder camsync_recorder;

/* `path` must be a new or an empty file. `interval` is the least time between a player's samples,
 * in seconds; 0 keeps every frame. Close the recorder before its client. */
CAMSYNC_API int32_t camsync_recorder_open(camsync_client *client, const char *path, double interval,
                                          camsync_recorder **recorder);
/* Call after each camsync_update. Now and then it waits for a write to the file. A track has one
 * clock: from a reset of the room or a seek backward on, it gives CAMSYNC_E_CONFLICT. */
CAMSYNC_API int32_t camsync_recorder_update(camsync_recorder *recorder);
/* Frees the recorder. CAMSYNC_E_STORAGE says that the file is incomplete. */
CAMSYNC_API int32_t camsync_recorder_close(camsync_recorder *recorder);

/* Encoded records, for tools; docs/protocol.md has the encoding -------------------------------- */

/* Queues one encoded request as it is: nothing is left out as a repeat, or shown early. */
CAMSYNC_API int32_t camsync_submit(camsync_client *client, const void *record, uint32_t size);

enum { CAMSYNC_RECORD_CHANGE = 1, CAMSYNC_RECORD_SNAPSHOT = 2 };

/* With CAMSYNC_OPEN_RECORDS: the next snapshot or change received, in order. Returns its
 * CAMSYNC_RECORD_ kind, or 0 if none waits. `*data` lasts until the next call or update. */
CAMSYNC_API int32_t camsync_next_record(camsync_client *client, const void **data, uint32_t *size);

/* Tokens, for a game's backend ----------------------------------------------------------------- */

enum {
    CAMSYNC_GRANT_ALL_ROOMS = 1, /* with no `room`: for whoever runs the daemon */
    CAMSYNC_GRANT_FEED = 2       /* a viewer may read the feed, as the other roles always may */
};

typedef struct camsync_grant {
    uint32_t size;
    int32_t role;     /* CAMSYNC_ROLE_ */
    const char *room; /* the one room that it opens */
    const char *name; /* recorded in the log as `by`; may be NULL */
    double ttl;       /* seconds from now until it expires; default 12 hours */
    double min_delay; /* a viewer is sent nothing newer than this many seconds */
    uint32_t flags;   /* CAMSYNC_GRANT_ */
    uint32_t reserved;
} camsync_grant;

/* `key` and `token` take CAMSYNC_TOKEN_SIZE bytes. `keys` is the text of the daemon's key file. */
CAMSYNC_API int32_t camsync_make_key(char *key);
CAMSYNC_API int32_t camsync_make_token(const char *keys, const camsync_grant *grant, char *token);

#ifdef __cplusplus
}
#endif

#endif
