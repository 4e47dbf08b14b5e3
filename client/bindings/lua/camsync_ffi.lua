-- Generated from camsync.h and the parameter table by `./run generate`.
require("ffi").cdef([[
typedef struct camsync_client camsync_client;
typedef struct camsync_config {
    uint32_t size;
    uint32_t flags;
    const char *server;
    const char *room;
    const char *token;
    const char *name;
    const char *log;
    const void *log_data;
    uint64_t log_size;
    double delay;
    int32_t axes;
    uint32_t reserved;
    double look_ahead;
    double history;
    const void *feed_data;
    uint64_t feed_size;
} camsync_config;
int32_t camsync_open(const camsync_config *config, camsync_client **client);
void camsync_close(camsync_client *client);
int32_t camsync_set_token(camsync_client *client, const char *token);
const char *camsync_version(void);
const char *camsync_error_message(int32_t code);
const char *camsync_last_error(const camsync_client *client);
typedef struct camsync_player {
    uint64_t id;
    uint32_t bone_mask;
    uint32_t flags;
    double bones[9][3];
    double facing;
    double height;
    double time;
} camsync_player;
typedef struct camsync_player_ex {
    uint32_t size;
    uint32_t reserved;
    camsync_player player;
    double aim_pitch;
    double aim_roll;
    double orientation[4];
} camsync_player_ex;
int32_t camsync_put_player(camsync_client *client, const camsync_player *player);
int32_t camsync_put_player_ex(camsync_client *client, const camsync_player_ex *player);
int32_t camsync_remove_player(camsync_client *client, uint64_t id);
int32_t camsync_player_at(camsync_client *client, uint32_t index,
        camsync_player_ex *player);
int32_t camsync_update(camsync_client *client, double dt);
typedef struct camsync_step {
    uint32_t size;
    uint32_t flags;
    double dt;
    double follow_dt;
    double game_time;
    double play_time;
} camsync_step;
int32_t camsync_update_step(camsync_client *client, const camsync_step *step);
typedef struct camsync_pose {
    double position[3];
    double forward[3];
    double up[3];
    double rotation[4];
    double pivot[3];
    double heading, tilt;
    double fov;
    double aspect;
    double time;
    uint32_t flags;
    int32_t axes;
} camsync_pose;
typedef struct camsync_pose_ex {
    uint32_t size;
    uint32_t seen;
    camsync_pose pose;
    double roll;
    double focus;
    double aperture;
    double game_time;
    uint64_t hide;
    uint32_t members;
    uint32_t reserved;
} camsync_pose_ex;
int32_t camsync_solve(camsync_client *client, const char *camera, double aspect,
        camsync_pose *pose);
int32_t camsync_solve_ex(camsync_client *client, const char *camera, double aspect,
        camsync_pose_ex *pose);
typedef double (*camsync_cast_fn)(void *user, const double *from, const double *to, double radius);
int32_t camsync_set_walls(camsync_client *client, camsync_cast_fn cast, void *user);
int32_t camsync_set(camsync_client *client, const char *camera, int32_t param,
        double value);
int32_t camsync_set_vector(camsync_client *client, const char *camera, int32_t param,
        const double *xyz);
int32_t camsync_set_player(camsync_client *client, const char *camera, int32_t param,
        uint64_t id);
int32_t camsync_set_players(camsync_client *client, const char *camera, int32_t param,
        const uint64_t *ids, uint32_t count);
int32_t camsync_set_numbers(camsync_client *client, const char *camera, int32_t param,
        const double *numbers, uint32_t count);
int32_t camsync_set_text(camsync_client *client, const char *camera, int32_t param,
        const char *text);
int32_t camsync_copy(camsync_client *client, const char *camera, const char *from);
void camsync_discard(camsync_client *client);
typedef struct camsync_blend {
    uint32_t size;
    int32_t ease;
    double seconds;
    double after;
    int32_t turns;
    uint32_t reserved;
    double deadline;
} camsync_blend;
int32_t camsync_commit(camsync_client *client, const camsync_blend *blend);
int32_t camsync_set_deadline(camsync_client *client, double seconds);
int32_t camsync_take(camsync_client *client, const char *camera,
        const camsync_blend *blend);
int32_t camsync_remove(camsync_client *client, const char *camera);
int32_t camsync_mark(camsync_client *client, const char *name);
int32_t camsync_mark_players(camsync_client *client, const char *name,
        const uint64_t *ids, uint32_t count);
int32_t camsync_cancel(camsync_client *client, uint64_t rev);
int32_t camsync_reset(camsync_client *client);
int32_t camsync_set_rail(camsync_client *client, const char *rail, const double *points,
        uint32_t count, int32_t loop);
typedef struct camsync_rail_key {
    uint32_t size;
    uint32_t flags;
    double position[3];
    double forward[3];
    double time;
    double roll, fov;
} camsync_rail_key;
int32_t camsync_set_rail_keys(camsync_client *client, const char *rail,
        const camsync_rail_key *keys, uint32_t count,
        int32_t loop);
int32_t camsync_name_player(camsync_client *client, uint64_t id, const char *name);
int32_t camsync_set_roster(camsync_client *client, const uint64_t *ids,
        const char *const *names, uint32_t count);
uint64_t camsync_last_ticket(const camsync_client *client);
int32_t camsync_tie_clock(camsync_client *client, double game_time, double rate);
int32_t camsync_rewind(camsync_client *client, double from, double seconds,
        double speed);
int32_t camsync_rewind_before(camsync_client *client, const char *mark, double before,
        double seconds, double speed);
int32_t camsync_go_live(camsync_client *client);
int32_t camsync_shown_time(camsync_client *client, double game_time, double *shown);
int32_t camsync_needed_players(camsync_client *client, uint64_t *ids,
        uint32_t capacity);
typedef struct camsync_hand {
    double position[3];
    double forward[3];
    double aspect;
} camsync_hand;
typedef struct camsync_hand_ex {
    uint32_t size;
    uint32_t reserved;
    camsync_hand hand;
    double up[3];
} camsync_hand_ex;
int32_t camsync_grab(camsync_client *client, const char *camera,
        const camsync_hand *hand);
int32_t camsync_grab_ex(camsync_client *client, const char *camera,
        const camsync_hand_ex *hand);
int32_t camsync_drag(camsync_client *client, const char *camera);
int32_t camsync_release(camsync_client *client, const char *camera);
int32_t camsync_break_hold(camsync_client *client, const char *camera);
typedef struct camsync_camera_info {
    uint32_t size;
    uint32_t flags;
    double share;
    char name[64];
    char holder[64];
    uint64_t holder_peer;
} camsync_camera_info;
int32_t camsync_camera_at(camsync_client *client, uint32_t index,
        camsync_camera_info *info);
int32_t camsync_camera_named(camsync_client *client, const char *camera,
        camsync_camera_info *info);
int32_t camsync_get(camsync_client *client, const char *camera, int32_t param,
        double *values);
int32_t camsync_get_current(camsync_client *client, const char *camera, int32_t param,
        double *values);
int32_t camsync_get_players(camsync_client *client, const char *camera, int32_t param,
        uint64_t *ids, uint32_t capacity);
int32_t camsync_get_numbers(camsync_client *client, const char *camera, int32_t param,
        double *numbers, uint32_t capacity);
int32_t camsync_get_text(camsync_client *client, const char *camera, int32_t param,
        char *text);
typedef struct camsync_rail_info {
    uint32_t size;
    int32_t loop;
    double length;
    char name[64];
    double end;
    uint32_t count;
    uint32_t flags;
} camsync_rail_info;
int32_t camsync_rail_at(camsync_client *client, uint32_t index,
        camsync_rail_info *info);
int32_t camsync_rail_position(camsync_client *client, const char *rail, double metres,
        double *xyz);
int32_t camsync_rail_key_at(camsync_client *client, const char *rail, uint32_t index,
        camsync_rail_key *key);
typedef struct camsync_mark_info {
    uint32_t size;
    uint32_t player_count;
    uint64_t rev;
    double time, game_time;
    char name[64];
    uint64_t players[32];
} camsync_mark_info;
int32_t camsync_mark_at(camsync_client *client, uint32_t index,
        camsync_mark_info *info);
typedef struct camsync_change_info {
    uint32_t size;
    int32_t kind;
    uint64_t rev;
    uint64_t params;
    double stored;
    double time;
    double blend;
    char name[64];
    char by[64];
} camsync_change_info;
int32_t camsync_scheduled_at(camsync_client *client, uint32_t index,
        camsync_change_info *info);
int32_t camsync_roster_at(camsync_client *client, uint32_t index, uint64_t *id,
        char *name);
int32_t camsync_peer_at(camsync_client *client, uint32_t index, int32_t *role,
        char *name);
uint64_t camsync_peer_id(const camsync_client *client, uint32_t index);
typedef struct camsync_room_info {
    uint32_t size;
    uint32_t viewers;
    uint64_t rev;
    double time;
    char name[64];
} camsync_room_info;
int32_t camsync_room_at(camsync_client *client, uint32_t index,
        camsync_room_info *info);
int32_t camsync_param_id(const char *name);
typedef struct camsync_status {
    uint32_t size;
    int32_t state;
    uint64_t epoch;
    uint64_t rev;
    double room_time;
    double play_time;
    double delay;
    double end_time;
    double round_trip;
    double loss;
    uint64_t bytes_sent, bytes_received;
    uint32_t unsent;
    int32_t role;
    uint32_t peers;
    uint32_t events_dropped;
    char reason[256];
    uint32_t flags;
    uint32_t reserved;
    uint64_t peer;
    double game_time;
    double game_rate;
    double shown_time;
    double rewind_speed;
    double rewind_end;
    char level[64];
} camsync_status;
int32_t camsync_get_status(camsync_client *client, camsync_status *status);
typedef struct camsync_event {
    uint32_t size;
    int32_t type;
    int32_t code;
    uint32_t reserved;
    uint64_t ticket, rev, player;
    double time;
    char name[64];
    char text[256];
    double game_time;
} camsync_event;
int32_t camsync_poll(camsync_client *client, camsync_event *event);
int32_t camsync_wait(camsync_client *client, double seconds);
int32_t camsync_seek(camsync_client *client, double time);
int32_t camsync_seek_mark(camsync_client *client, const char *name);
int32_t camsync_set_speed(camsync_client *client, double speed);
int32_t camsync_pose_euler(const camsync_pose *pose, double *angles);
double camsync_pose_engine_fov(const camsync_pose *pose);
int32_t camsync_convert_point(int32_t from_axes, int32_t to_axes, double *xyz);
double camsync_horizontal_fov(double vertical, double aspect);
double camsync_vertical_fov(double horizontal, double aspect);
int32_t camsync_pose_view(const camsync_pose *pose, float *matrix);
int32_t camsync_pose_projection(const camsync_pose *pose, double near_plane,
        double far_plane, int32_t depth, float *matrix);
int32_t camsync_pose_front(const camsync_pose *pose, const double *offset,
        double *position, double *rotation);
typedef struct camsync_shape {
    double position[3];
    double half[3];
    double radius;
} camsync_shape;
typedef struct camsync_framing {
    uint32_t size;
    int32_t fit;
    double frame;
    double margin_left, margin_right, margin_top, margin_bottom;
} camsync_framing;
int32_t camsync_fit(const camsync_framing *framing, const camsync_shape *shapes,
        uint32_t count, camsync_pose *pose);
typedef struct camsync_director camsync_director;
typedef struct camsync_director_rules {
    uint32_t size;
    int32_t pick;
    double min_shot;
    double blend;
    double point[3];
    double zone_half[3];
} camsync_director_rules;
int32_t camsync_director_open(camsync_client *client, const char *camera,
        const camsync_director_rules *rules,
        camsync_director **director);
void camsync_director_close(camsync_director *director);
int32_t camsync_director_set_rules(camsync_director *director,
        const camsync_director_rules *rules);
int32_t camsync_director_set_priority(camsync_director *director, uint64_t id,
        double priority);
int32_t camsync_director_update(camsync_director *director, double dt);
typedef struct camsync_recorder camsync_recorder;
int32_t camsync_recorder_open(camsync_client *client, const char *path, double interval,
        camsync_recorder **recorder);
int32_t camsync_recorder_update(camsync_recorder *recorder);
int32_t camsync_recorder_close(camsync_recorder *recorder);
int32_t camsync_submit(camsync_client *client, const void *record, uint32_t size);
int32_t camsync_next_record(camsync_client *client, const void **data, uint32_t *size);
typedef struct camsync_grant {
    uint32_t size;
    int32_t role;
    const char *room;
    const char *name;
    double ttl;
    double min_delay;
    uint32_t flags;
    uint32_t reserved;
} camsync_grant;
int32_t camsync_make_key(char *key);
int32_t camsync_make_token(const char *keys, const camsync_grant *grant, char *token);
typedef struct camsync_direct camsync_direct;
typedef struct camsync_direct_rules {
    uint32_t size;
    uint32_t flags;
    double min_shot;
    double look_ahead;
    double yield;
    uint64_t ball;
} camsync_direct_rules;
int32_t camsync_direct_open(camsync_client *client, const camsync_direct_rules *rules,
        camsync_direct **direct);
void camsync_direct_close(camsync_direct *direct);
int32_t camsync_direct_set_rules(camsync_direct *direct,
        const camsync_direct_rules *rules);
int32_t camsync_direct_update(camsync_direct *direct);
double camsync_direct_yielding(const camsync_direct *direct);
int32_t camsync_open_carried(const camsync_config *config, uint32_t mtu,
        camsync_client **client);
int32_t camsync_receive(camsync_client *client, const void *datagram, uint32_t size);
int32_t camsync_next_datagram(camsync_client *client, void *datagram);
typedef struct camsync_host camsync_host;
typedef struct camsync_host_config {
    uint32_t size;
    uint32_t mtu;
    const char *folder;
    const char *keys;
    const char *server;
    double feed_limit;
    uint32_t max_clients;
    uint32_t reserved;
} camsync_host_config;
int32_t camsync_host_open(const camsync_host_config *config, camsync_host **host);
void camsync_host_close(camsync_host *host);
int32_t camsync_host_join(camsync_host *host, const camsync_config *config,
        camsync_client **client);
int32_t camsync_host_receive(camsync_host *host, uint64_t peer, const void *datagram,
        uint32_t size);
int32_t camsync_host_drop(camsync_host *host, uint64_t peer);
int32_t camsync_host_update(camsync_host *host);
int32_t camsync_host_next_datagram(camsync_host *host, uint64_t *peer, void *datagram);
int32_t camsync_host_poll(camsync_host *host, camsync_event *event);
typedef struct camsync_level camsync_level;
int32_t camsync_level_create(const float *xyz, uint32_t vertex_count,
        const uint32_t *indices, uint32_t triangle_count,
        camsync_level **level);
int32_t camsync_level_read(const void *data, uint64_t size, camsync_level **level);
int32_t camsync_level_open(const char *path, camsync_level **level);
void camsync_level_close(camsync_level *level);
double camsync_level_cast(void *level, const double *from, const double *to,
        double radius);
int32_t camsync_level_contains(const camsync_level *level, const double *point);
double camsync_cast(camsync_client *client, const double *from, const double *to,
        double radius);
int32_t camsync_level_mesh(const camsync_level *level, const float **xyz,
        uint32_t *vertex_count, const uint32_t **indices,
        uint32_t *triangle_count);
int32_t camsync_set_level(camsync_client *client, const camsync_level *level);
const camsync_level *camsync_room_level(const camsync_client *client);
]])

---@class camsync_config: ffi.cdata*
---@field size number
---@field flags number
---@field server any
---@field room any
---@field token any
---@field name any
---@field log any
---@field log_data any
---@field log_size any
---@field delay number
---@field axes number
---@field reserved number
---@field look_ahead number
---@field history number
---@field feed_data any
---@field feed_size any

---@class camsync_player: ffi.cdata*
---@field id any
---@field bone_mask number
---@field flags number
---@field bones any
---@field facing number
---@field height number
---@field time number

---@class camsync_player_ex: ffi.cdata*
---@field size number
---@field reserved number
---@field player any
---@field aim_pitch number
---@field aim_roll number
---@field orientation any

---@class camsync_step: ffi.cdata*
---@field size number
---@field flags number
---@field dt number
---@field follow_dt number
---@field game_time number
---@field play_time number

---@class camsync_pose: ffi.cdata*
---@field position any
---@field forward any
---@field up any
---@field rotation any
---@field pivot any
---@field heading number
---@field tilt number
---@field fov number
---@field aspect number
---@field time number
---@field flags number
---@field axes number

---@class camsync_pose_ex: ffi.cdata*
---@field size number
---@field seen number
---@field pose any
---@field roll number
---@field focus number
---@field aperture number
---@field game_time number
---@field hide any
---@field members number
---@field reserved number

---@class camsync_blend: ffi.cdata*
---@field size number
---@field ease number
---@field seconds number
---@field after number
---@field turns number
---@field reserved number
---@field deadline number

---@class camsync_rail_key: ffi.cdata*
---@field size number
---@field flags number
---@field position any
---@field forward any
---@field time number
---@field roll number
---@field fov number

---@class camsync_hand: ffi.cdata*
---@field position any
---@field forward any
---@field aspect number

---@class camsync_hand_ex: ffi.cdata*
---@field size number
---@field reserved number
---@field hand any
---@field up any

---@class camsync_camera_info: ffi.cdata*
---@field size number
---@field flags number
---@field share number
---@field name any
---@field holder any
---@field holder_peer any

---@class camsync_rail_info: ffi.cdata*
---@field size number
---@field loop number
---@field length number
---@field name any
---@field end number
---@field count number
---@field flags number

---@class camsync_mark_info: ffi.cdata*
---@field size number
---@field player_count number
---@field rev any
---@field time number
---@field game_time number
---@field name any
---@field players any

---@class camsync_change_info: ffi.cdata*
---@field size number
---@field kind number
---@field rev any
---@field params any
---@field stored number
---@field time number
---@field blend number
---@field name any
---@field by any

---@class camsync_room_info: ffi.cdata*
---@field size number
---@field viewers number
---@field rev any
---@field time number
---@field name any

---@class camsync_status: ffi.cdata*
---@field size number
---@field state number
---@field epoch any
---@field rev any
---@field room_time number
---@field play_time number
---@field delay number
---@field end_time number
---@field round_trip number
---@field loss number
---@field bytes_sent any
---@field bytes_received any
---@field unsent number
---@field role number
---@field peers number
---@field events_dropped number
---@field reason any
---@field flags number
---@field reserved number
---@field peer any
---@field game_time number
---@field game_rate number
---@field shown_time number
---@field rewind_speed number
---@field rewind_end number
---@field level any

---@class camsync_event: ffi.cdata*
---@field size number
---@field type number
---@field code number
---@field reserved number
---@field ticket any
---@field rev any
---@field player any
---@field time number
---@field name any
---@field text any
---@field game_time number

---@class camsync_shape: ffi.cdata*
---@field position any
---@field half any
---@field radius number

---@class camsync_framing: ffi.cdata*
---@field size number
---@field fit number
---@field frame number
---@field margin_left number
---@field margin_right number
---@field margin_top number
---@field margin_bottom number

---@class camsync_director_rules: ffi.cdata*
---@field size number
---@field pick number
---@field min_shot number
---@field blend number
---@field point any
---@field zone_half any

---@class camsync_grant: ffi.cdata*
---@field size number
---@field role number
---@field room any
---@field name any
---@field ttl number
---@field min_delay number
---@field flags number
---@field reserved number

---@class camsync_direct_rules: ffi.cdata*
---@field size number
---@field flags number
---@field min_shot number
---@field look_ahead number
---@field yield number
---@field ball any

---@class camsync_host_config: ffi.cdata*
---@field size number
---@field mtu number
---@field folder any
---@field keys any
---@field server any
---@field feed_limit number
---@field max_clients number
---@field reserved number

return {
    constants = {
        NAME_SIZE = 64,
        GROUP_SIZE = 32,
        TEXT_SIZE = 256,
        TOKEN_SIZE = 400,
        RECORD_SIZE = 4608,
        OK = 0,
        E_INVALID = -1,
        E_MEMORY = -2,
        E_NOT_READY = -3,
        E_NOT_FOUND = -4,
        E_LIMIT = -5,
        E_CONFLICT = -6,
        E_HELD = -7,
        E_FORBIDDEN = -8,
        E_TOKEN = -9,
        E_VERSION = -10,
        E_STORAGE = -11,
        E_DAMAGED = -12,
        E_NETWORK = -13,
        E_READ_ONLY = -14,
        E_EXPIRED = -15,
        TARGET = 1,
        BONE = 2,
        MODE = 3,
        LOOK_AT = 49,
        YAW = 4,
        PITCH = 5,
        DISTANCE = 6,
        HEIGHT = 7,
        SIDE = 50,
        BANK = 52,
        YAW_TRIM = 8,
        PITCH_TRIM = 9,
        FOV = 10,
        ROLL = 51,
        FOCUS = 55,
        APERTURE = 56,
        POSITION_SMOOTHING = 11,
        ROTATION_SMOOTHING = 12,
        DEADZONE = 13,
        ANCHOR = 14,
        AIM_LOCK = 15,
        MAX_LAG = 16,
        KEEP_IN = 46,
        MAX_TURN = 47,
        LOOK_AHEAD = 17,
        TELEPORT = 18,
        FALLBACK = 19,
        GROUP = 20,
        FIT = 21,
        FRAME = 22,
        PADDING = 23,
        WEIGHTS = 57,
        RADII = 58,
        FOV_MIN = 53,
        FOV_MAX = 54,
        MARGIN_LEFT = 24,
        MARGIN_RIGHT = 25,
        MARGIN_TOP = 26,
        MARGIN_BOTTOM = 27,
        SPIN = 28,
        CRANE_PERIOD = 29,
        CRANE_SWEEP = 30,
        CRANE_RISE = 31,
        CRANE_DOLLY = 32,
        CYCLE_START = 59,
        RAIL = 33,
        RAIL_AT = 34,
        RAIL_SPEED = 35,
        RAIL_FOLLOW = 36,
        TURN_RADIUS = 37,
        RECENTER = 48,
        SHAKE = 38,
        SHAKE_RATE = 39,
        SHAKE_BIAS = 40,
        SHAKE_SEED = 41,
        AVOID = 42,
        AVOID_STYLE = 43,
        AVOID_PLAYERS = 44,
        MIN_DISTANCE = 45,
        BONE_HEAD = 0,
        BONE_NECK = 1,
        BONE_CHEST = 2,
        BONE_HIPS = 3,
        BONE_ROOT = 4,
        BONE_LEFT_HAND = 5,
        BONE_RIGHT_HAND = 6,
        BONE_LEFT_FOOT = 7,
        BONE_RIGHT_FOOT = 8,
        MODE_BODY = 0,
        MODE_WORLD = 1,
        MODE_TURRET = 2,
        MODE_RAIL = 3,
        MODE_CHASE = 4,
        MODE_TOWARD = 5,
        MODE_EYE = 6,
        FIT_NONE = 0,
        FIT_MOVE = 1,
        FIT_ZOOM = 2,
        STYLE_PULL = 0,
        STYLE_STEER = 1,
        EASE_SMOOTH = 0,
        EASE_LINEAR = 1,
        EASE_IN = 2,
        EASE_OUT = 3,
        ROLE_VIEWER = 0,
        ROLE_OPERATOR = 1,
        ROLE_DIRECTOR = 2,
        AXES_GLTF = 0,
        AXES_GODOT = 1,
        AXES_UNITY = 2,
        AXES_UNREAL = 3,
        AXES_SOURCE = 4,
        AXES_BLENDER = 5,
        OPEN_NO_DELAY = 1,
        OPEN_RECORDS = 2,
        OPEN_PEERS = 4,
        OPEN_ROOMS = 8,
        OPEN_GAME_CLOCK = 16,
        OPEN_DROP_UNPUT = 32,
        OPEN_PUBLISH = 64,
        OPEN_FEED = 128,
        OPEN_FEED_IF_ANY = 256,
        OPEN_FEED_PRECISION = 512,
        PLAYER_TIMED = 1,
        PLAYER_WARP = 2,
        PLAYER_ORIENTED = 4,
        PLAYER_GONE = 8,
        STEP_FOLLOW_DT = 1,
        STEP_GAME_TIME = 2,
        STEP_PLAY_TIME = 4,
        STEP_ROOM_CLOCK = 8,
        POSE_READY = 1,
        POSE_LOST = 2,
        POSE_VISIBLE = 4,
        POSE_BLENDING = 8,
        POSE_GAME_TIME = 16,
        POSE_HIDE = 32,
        POSE_BLOCKED = 64,
        POSE_OUT_OF_PICTURE = 128,
        POSE_REWIND = 256,
        KEY_TIME = 1,
        KEY_AIM = 2,
        KEY_ROLL = 4,
        KEY_FOV = 8,
        KEY_STRAIGHT = 16,
        CAMERA_PROGRAM = 1,
        CAMERA_ON_AIR = 2,
        CAMERA_HELD = 4,
        CAMERA_HELD_HERE = 8,
        CHANGE_SET = 1,
        CHANGE_TAKE = 2,
        CHANGE_REMOVE = 3,
        CHANGE_MARK = 4,
        CHANGE_RAIL = 6,
        CHANGE_ROSTER = 7,
        CHANGE_CLOCK = 8,
        CHANGE_REWIND = 9,
        CHANGE_LIVE = 10,
        CHANGE_LEVEL = 11,
        STATE_LOCAL = 0,
        STATE_REPLAY = 1,
        STATE_CONNECTING = 2,
        STATE_LIVE = 3,
        STATE_RECONNECTING = 4,
        STATE_REFUSED = 5,
        STATE_STALE = 6,
        STATUS_TIED = 1,
        STATUS_GAME_CLOCK = 2,
        STATUS_REWIND = 4,
        STATUS_DELAYED = 8,
        STATUS_FEED = 16,
        STATUS_NO_FEED = 32,
        STATUS_LEVEL_DUE = 64,
        EVENT_CONNECTED = 1,
        EVENT_DISCONNECTED = 2,
        EVENT_SNAPSHOT = 3,
        EVENT_STORED = 4,
        EVENT_REFUSED = 5,
        EVENT_TAKE = 6,
        EVENT_MARK = 7,
        EVENT_LOST = 8,
        EVENT_FOUND = 9,
        EVENT_WARNING = 10,
        EVENT_REWIND = 11,
        EVENT_LIVE = 12,
        DEPTH_MINUS_ONE_TO_ONE = 0,
        DEPTH_ZERO_TO_ONE = 1,
        PICK_NEAREST = 0,
        PICK_ZONE = 1,
        PICK_MOTION = 2,
        PICK_PRIORITY = 3,
        PICK_ROTATION = 4,
        RECORD_CHANGE = 1,
        RECORD_SNAPSHOT = 2,
        GRANT_ALL_ROOMS = 1,
        GRANT_FEED = 2,
        DIRECT_ROOM_CAMERAS = 1,
        DIRECT_BALL = 2,
        DIRECT_REPLAYS = 4,
        DATAGRAM_SIZE = 1100,
        DATAGRAM_LEAST = 500,
        LEVEL_TRIANGLES_MAX = 4000000,
        LEVEL_VERTICES_MAX = 12000000,
        LEVEL_FILE_MAX = 1073741824,
    },
    kinds = {
        [1] = "player", -- target
        [2] = "text", -- bone
        [3] = "text", -- mode
        [49] = "player", -- look_at
        [4] = "number", -- yaw
        [5] = "number", -- pitch
        [6] = "number", -- distance
        [7] = "number", -- height
        [50] = "number", -- side
        [52] = "number", -- bank
        [8] = "number", -- yaw_trim
        [9] = "number", -- pitch_trim
        [10] = "number", -- fov
        [51] = "number", -- roll
        [55] = "number", -- focus
        [56] = "number", -- aperture
        [11] = "number", -- position_smoothing
        [12] = "number", -- rotation_smoothing
        [13] = "number", -- deadzone
        [14] = "vector", -- anchor
        [15] = "number", -- aim_lock
        [16] = "number", -- max_lag
        [46] = "number", -- keep_in
        [47] = "number", -- max_turn
        [17] = "number", -- look_ahead
        [18] = "number", -- teleport
        [19] = "player", -- fallback
        [20] = "group", -- group
        [21] = "text", -- fit
        [22] = "number", -- frame
        [23] = "number", -- padding
        [57] = "list", -- weights
        [58] = "list", -- radii
        [53] = "number", -- fov_min
        [54] = "number", -- fov_max
        [24] = "number", -- margin_left
        [25] = "number", -- margin_right
        [26] = "number", -- margin_top
        [27] = "number", -- margin_bottom
        [28] = "number", -- spin
        [29] = "number", -- crane_period
        [30] = "number", -- crane_sweep
        [31] = "number", -- crane_rise
        [32] = "number", -- crane_dolly
        [59] = "number", -- cycle_start
        [33] = "text", -- rail
        [34] = "number", -- rail_at
        [35] = "number", -- rail_speed
        [36] = "flag", -- rail_follow
        [37] = "number", -- turn_radius
        [48] = "number", -- recenter
        [38] = "number", -- shake
        [39] = "number", -- shake_rate
        [40] = "number", -- shake_bias
        [41] = "number", -- shake_seed
        [42] = "number", -- avoid
        [43] = "text", -- avoid_style
        [44] = "flag", -- avoid_players
        [45] = "number", -- min_distance
    },
}
