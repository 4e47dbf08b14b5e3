# Generated from camsync.h and the parameter table by `./run generate`.
extends Reference

const NAME_SIZE: int = 64
const GROUP_SIZE: int = 32
const TEXT_SIZE: int = 256
const TOKEN_SIZE: int = 400
const RECORD_SIZE: int = 4608
const E_INVALID: int = -1
const E_MEMORY: int = -2
const E_NOT_READY: int = -3
const E_NOT_FOUND: int = -4
const E_LIMIT: int = -5
const E_CONFLICT: int = -6
const E_HELD: int = -7
const E_FORBIDDEN: int = -8
const E_TOKEN: int = -9
const E_VERSION: int = -10
const E_STORAGE: int = -11
const E_DAMAGED: int = -12
const E_NETWORK: int = -13
const E_READ_ONLY: int = -14
const E_EXPIRED: int = -15
const TARGET: int = 1
const BONE: int = 2
const MODE: int = 3
const LOOK_AT: int = 49
const YAW: int = 4
const PITCH: int = 5
const DISTANCE: int = 6
const HEIGHT: int = 7
const SIDE: int = 50
const BANK: int = 52
const YAW_TRIM: int = 8
const PITCH_TRIM: int = 9
const FOV: int = 10
const ROLL: int = 51
const FOCUS: int = 55
const APERTURE: int = 56
const POSITION_SMOOTHING: int = 11
const ROTATION_SMOOTHING: int = 12
const DEADZONE: int = 13
const ANCHOR: int = 14
const AIM_LOCK: int = 15
const MAX_LAG: int = 16
const KEEP_IN: int = 46
const MAX_TURN: int = 47
const LOOK_AHEAD: int = 17
const TELEPORT: int = 18
const FALLBACK: int = 19
const GROUP: int = 20
const FIT: int = 21
const FRAME: int = 22
const PADDING: int = 23
const WEIGHTS: int = 57
const RADII: int = 58
const FOV_MIN: int = 53
const FOV_MAX: int = 54
const MARGIN_LEFT: int = 24
const MARGIN_RIGHT: int = 25
const MARGIN_TOP: int = 26
const MARGIN_BOTTOM: int = 27
const SPIN: int = 28
const CRANE_PERIOD: int = 29
const CRANE_SWEEP: int = 30
const CRANE_RISE: int = 31
const CRANE_DOLLY: int = 32
const CYCLE_START: int = 59
const RAIL: int = 33
const RAIL_AT: int = 34
const RAIL_SPEED: int = 35
const RAIL_FOLLOW: int = 36
const TURN_RADIUS: int = 37
const RECENTER: int = 48
const SHAKE: int = 38
const SHAKE_RATE: int = 39
const SHAKE_BIAS: int = 40
const SHAKE_SEED: int = 41
const AVOID: int = 42
const AVOID_STYLE: int = 43
const AVOID_PLAYERS: int = 44
const MIN_DISTANCE: int = 45
const BONE_HEAD: int = 0
const BONE_NECK: int = 1
const BONE_CHEST: int = 2
const BONE_HIPS: int = 3
const BONE_ROOT: int = 4
const BONE_LEFT_HAND: int = 5
const BONE_RIGHT_HAND: int = 6
const BONE_LEFT_FOOT: int = 7
const BONE_RIGHT_FOOT: int = 8
const MODE_BODY: int = 0
const MODE_WORLD: int = 1
const MODE_TURRET: int = 2
const MODE_RAIL: int = 3
const MODE_CHASE: int = 4
const MODE_TOWARD: int = 5
const MODE_EYE: int = 6
const FIT_NONE: int = 0
const FIT_MOVE: int = 1
const FIT_ZOOM: int = 2
const STYLE_PULL: int = 0
const STYLE_STEER: int = 1
const EASE_SMOOTH: int = 0
const EASE_LINEAR: int = 1
const EASE_IN: int = 2
const EASE_OUT: int = 3
const ROLE_VIEWER: int = 0
const ROLE_OPERATOR: int = 1
const ROLE_DIRECTOR: int = 2
const AXES_GLTF: int = 0
const AXES_GODOT: int = 1
const AXES_UNITY: int = 2
const AXES_UNREAL: int = 3
const AXES_SOURCE: int = 4
const AXES_BLENDER: int = 5
const OPEN_NO_DELAY: int = 1
const OPEN_RECORDS: int = 2
const OPEN_PEERS: int = 4
const OPEN_ROOMS: int = 8
const OPEN_GAME_CLOCK: int = 16
const OPEN_DROP_UNPUT: int = 32
const OPEN_PUBLISH: int = 64
const OPEN_FEED: int = 128
const OPEN_FEED_IF_ANY: int = 256
const OPEN_FEED_PRECISION: int = 512
const PLAYER_TIMED: int = 1
const PLAYER_WARP: int = 2
const PLAYER_ORIENTED: int = 4
const PLAYER_GONE: int = 8
const STEP_FOLLOW_DT: int = 1
const STEP_GAME_TIME: int = 2
const STEP_PLAY_TIME: int = 4
const STEP_ROOM_CLOCK: int = 8
const POSE_READY: int = 1
const POSE_LOST: int = 2
const POSE_VISIBLE: int = 4
const POSE_BLENDING: int = 8
const POSE_GAME_TIME: int = 16
const POSE_HIDE: int = 32
const POSE_BLOCKED: int = 64
const POSE_OUT_OF_PICTURE: int = 128
const POSE_REWIND: int = 256
const KEY_TIME: int = 1
const KEY_AIM: int = 2
const KEY_ROLL: int = 4
const KEY_FOV: int = 8
const KEY_STRAIGHT: int = 16
const CAMERA_PROGRAM: int = 1
const CAMERA_ON_AIR: int = 2
const CAMERA_HELD: int = 4
const CAMERA_HELD_HERE: int = 8
const CHANGE_SET: int = 1
const CHANGE_TAKE: int = 2
const CHANGE_REMOVE: int = 3
const CHANGE_MARK: int = 4
const CHANGE_RAIL: int = 6
const CHANGE_ROSTER: int = 7
const CHANGE_CLOCK: int = 8
const CHANGE_REWIND: int = 9
const CHANGE_LIVE: int = 10
const CHANGE_LEVEL: int = 11
const STATE_LOCAL: int = 0
const STATE_REPLAY: int = 1
const STATE_CONNECTING: int = 2
const STATE_LIVE: int = 3
const STATE_RECONNECTING: int = 4
const STATE_REFUSED: int = 5
const STATE_STALE: int = 6
const STATUS_TIED: int = 1
const STATUS_GAME_CLOCK: int = 2
const STATUS_REWIND: int = 4
const STATUS_DELAYED: int = 8
const STATUS_FEED: int = 16
const STATUS_NO_FEED: int = 32
const STATUS_LEVEL_DUE: int = 64
const EVENT_CONNECTED: int = 1
const EVENT_DISCONNECTED: int = 2
const EVENT_SNAPSHOT: int = 3
const EVENT_STORED: int = 4
const EVENT_REFUSED: int = 5
const EVENT_TAKE: int = 6
const EVENT_MARK: int = 7
const EVENT_LOST: int = 8
const EVENT_FOUND: int = 9
const EVENT_WARNING: int = 10
const EVENT_REWIND: int = 11
const EVENT_LIVE: int = 12
const DEPTH_MINUS_ONE_TO_ONE: int = 0
const DEPTH_ZERO_TO_ONE: int = 1
const PICK_NEAREST: int = 0
const PICK_ZONE: int = 1
const PICK_MOTION: int = 2
const PICK_PRIORITY: int = 3
const PICK_ROTATION: int = 4
const RECORD_CHANGE: int = 1
const RECORD_SNAPSHOT: int = 2
const GRANT_ALL_ROOMS: int = 1
const GRANT_FEED: int = 2
const DIRECT_ROOM_CAMERAS: int = 1
const DIRECT_BALL: int = 2
const DIRECT_REPLAYS: int = 4
const DATAGRAM_SIZE: int = 1100
const DATAGRAM_LEAST: int = 500
const LEVEL_TRIANGLES_MAX: int = 4000000
const LEVEL_VERTICES_MAX: int = 12000000
const LEVEL_FILE_MAX: int = 1073741824

const BONES: Dictionary = {
	"head": BONE_HEAD,
	"neck": BONE_NECK,
	"chest": BONE_CHEST,
	"hips": BONE_HIPS,
	"root": BONE_ROOT,
	"left_hand": BONE_LEFT_HAND,
	"right_hand": BONE_RIGHT_HAND,
	"left_foot": BONE_LEFT_FOOT,
	"right_foot": BONE_RIGHT_FOOT,
}

const KINDS: Dictionary = {
	TARGET: "player",
	BONE: "text",
	MODE: "text",
	LOOK_AT: "player",
	YAW: "number",
	PITCH: "number",
	DISTANCE: "number",
	HEIGHT: "number",
	SIDE: "number",
	BANK: "number",
	YAW_TRIM: "number",
	PITCH_TRIM: "number",
	FOV: "number",
	ROLL: "number",
	FOCUS: "number",
	APERTURE: "number",
	POSITION_SMOOTHING: "number",
	ROTATION_SMOOTHING: "number",
	DEADZONE: "number",
	ANCHOR: "vector",
	AIM_LOCK: "number",
	MAX_LAG: "number",
	KEEP_IN: "number",
	MAX_TURN: "number",
	LOOK_AHEAD: "number",
	TELEPORT: "number",
	FALLBACK: "player",
	GROUP: "group",
	FIT: "text",
	FRAME: "number",
	PADDING: "number",
	WEIGHTS: "list",
	RADII: "list",
	FOV_MIN: "number",
	FOV_MAX: "number",
	MARGIN_LEFT: "number",
	MARGIN_RIGHT: "number",
	MARGIN_TOP: "number",
	MARGIN_BOTTOM: "number",
	SPIN: "number",
	CRANE_PERIOD: "number",
	CRANE_SWEEP: "number",
	CRANE_RISE: "number",
	CRANE_DOLLY: "number",
	CYCLE_START: "number",
	RAIL: "text",
	RAIL_AT: "number",
	RAIL_SPEED: "number",
	RAIL_FOLLOW: "flag",
	TURN_RADIUS: "number",
	RECENTER: "number",
	SHAKE: "number",
	SHAKE_RATE: "number",
	SHAKE_BIAS: "number",
	SHAKE_SEED: "number",
	AVOID: "number",
	AVOID_STYLE: "text",
	AVOID_PLAYERS: "flag",
	MIN_DISTANCE: "number",
}
