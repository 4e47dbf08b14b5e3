-- camsync for LuaJIT and LÖVE. A call that fails returns nil, the cause and a camsync.E_ code.
-- A nil camera is the program.
local ffi = require("ffi")
local jit = require("jit")
local raw = require((...) .. "_ffi")

---@alias camsync.Id integer|string|ffi.cdata* a number up to 2^53, digits, or a uint64_t
---@alias camsync.Vector number[] {x, y, z}
---@alias camsync.Blend {seconds: number?, ease: integer?, after: number?, turns: integer?, deadline: number?}

---@class camsync.Options
---@field server string?
---@field room string?
---@field token string?
---@field name string?
---@field log string?
---@field delay number?
---@field axes integer?
---@field flags integer?
---@field look_ahead number?
---@field history number?
---@field host ffi.cdata*?
---@field carried integer?

---@class camsync: {[string]: any} the constants of camsync.h, without CAMSYNC_
local camsync = {}
local bone_of = {}
for name, value in pairs(raw.constants) do
    camsync[name] = value
    if name:match("^BONE_") then
        bone_of[name:sub(6):lower()] = value
    end
end

local found, C = pcall(ffi.load, "libcamsync.so.0")
if not found then
    C = ffi.load("camsync")
end
-- All of camsync.h, as it is. Its client is `client.handle`.
camsync.C = C

local Pose = ffi.typeof("camsync_pose")
local uint64 = ffi.typeof("uint64_t")
local EXACT, MAX_ID = 2 ^ 53, "18446744073709551615"

-- Scratch space, so that a frame makes no garbage. Indexing a struct's array would make a reference.
local whole = ffi.new("camsync_player_ex") --[[@as camsync_player_ex]]
whole.size = ffi.sizeof(whole) --[[@as integer]]
local player = whole.player --[[@as camsync_player]]
local orientation = ffi.cast("double *", whole.orientation)
local hand = ffi.new("camsync_hand") --[[@as camsync_hand]]
local bones, hand_numbers = ffi.cast("double *", player.bones), ffi.cast("double *", hand)
local numbers, text = ffi.new("double[3]"), ffi.new("char[?]", camsync.NAME_SIZE)

---@generic T
---@param struct `T`
---@param fields table?
---@return T
local function sized(struct, fields)
    local value = ffi.new(struct, fields or {}) --[[@as any]]
    value.size = ffi.sizeof(value)
    return value
end

camsync.sized = sized

local event, step = sized("camsync_event"), sized("camsync_step")

-- The FFI would round or wrap a bad id into somebody else's.
local function to_id(id)
    if type(id) == "number" then
        if id >= 0 and id <= EXACT and id % 1 == 0 then
            return id
        end
    elseif type(id) == "string" then
        if id:match("^%d+$") and (#id < #MAX_ID or #id == #MAX_ID and id <= MAX_ID) then
            return uint64(tonumber(id:sub(1, -10)) or 0) * 1e9 + tonumber(id:sub(-9))
        end
    elseif ffi.istype(uint64, id) then
        return id
    end
    error(tostring(id) .. " is not a player id: give a whole number up to 2^53, digits or a ULL", 3)
end

local function from_id(id)
    return id <= EXACT and tonumber(id) or id
end

local function put_vector(into, at, vector)
    into[at], into[at + 1], into[at + 2] = vector[1], vector[2], vector[3]
end

---@class camsync.Client
---@field handle ffi.cdata*?
---@field private cast ffi.cb*?
---@field private fault any what the walls callback raised
local Client = {}
Client.__index = Client

---Checks the result of a function of camsync.C.
---@param result integer
---@return integer? result, string? cause, integer? code
function Client:check(result)
    local fault = self.fault
    if fault then
        self.fault = nil
        error(fault, 0)
    elseif result >= 0 then
        return result
    end
    return nil, self.handle and ffi.string(C.camsync_last_error(self.handle)) or
        "the client is closed", result
end

---Live with `server`, a replay with `log`, and a local room with neither. With `host`, a
---camsync_host, it joins that; with `carried`, an MTU or 0, the game carries its datagrams.
---@param options? camsync.Options
---@return camsync.Client? client, string? cause, integer? code
function camsync.open(options)
    local config, opened = sized("camsync_config"), ffi.new("camsync_client *[1]")
    options = options or {}
    for key, value in pairs(options) do
        if key ~= "host" and key ~= "carried" then
            config[key] = value
        end
    end
    if options.delay == 0 then
        config.flags = require("bit").bor(config.flags, camsync.OPEN_NO_DELAY)
    end
    local result = options.host and C.camsync_host_join(options.host, config, opened) or
        options.carried and C.camsync_open_carried(config, options.carried, opened) or
        C.camsync_open(config, opened)
    if result < 0 then
        return nil, ffi.string(C.camsync_last_error(nil)), result
    end
    return (setmetatable({ handle = ffi.gc(opened[0], C.camsync_close) }, Client))
end

function Client:close()
    if self.handle then
        self:set_walls(nil)
        C.camsync_close(ffi.gc(self.handle, nil))
        self.handle = nil
    end
end

-- These take the arguments of their C functions, and return as `check` does.
for _, name in ipairs({ "set_token", "remove", "cancel", "reset", "break_hold", "wait",
    "seek", "seek_mark", "set_speed", "set_deadline", "set_level", "tie_clock", "rewind",
    "rewind_before", "go_live", "receive", "next_datagram" }) do
    local call = C["camsync_" .. name]
    Client[name] = function(self, ...)
        return self:check(call(self.handle, ...))
    end
end

-- A nil camera is the program.
function Client:release(camera)
    return self:check(C.camsync_release(self.handle, camera))
end

---@param dt number
---@param game_time number? the instant that the frame draws, on the clock of timed samples
---@return integer? ok, string? cause, integer? code
function Client:update(dt, game_time)
    step.dt, step.game_time = dt, game_time or 0
    step.flags = game_time and camsync.STEP_GAME_TIME or 0
    return self:check(C.camsync_update_step(self.handle, step))
end

---@param id camsync.Id
---@param sample table bones by name, as {x, y, z}; and `facing`, `height`, `time`, `warp`, `gone`,
---`aim_pitch`, `aim_roll` and `orientation`, as {x, y, z, w}
---@return integer? ok, string? cause, integer? code
function Client:put_player(id, sample)
    local mask = 0
    for name, bone in pairs(bone_of) do
        if sample[name] then
            put_vector(bones, 3 * bone, sample[name])
            mask = mask + 2 ^ bone
        end
    end
    player.id, player.bone_mask = to_id(id), mask
    player.facing, player.height = sample.facing or 0, sample.height or 0
    player.time = sample.time or 0
    player.flags = (sample.time and camsync.PLAYER_TIMED or 0) +
        (sample.warp and camsync.PLAYER_WARP or 0) + (sample.gone and camsync.PLAYER_GONE or 0) +
        (sample.orientation and camsync.PLAYER_ORIENTED or 0)
    whole.aim_pitch, whole.aim_roll = sample.aim_pitch or 0, sample.aim_roll or 0
    for i = 1, sample.orientation and 4 or 0 do
        orientation[i - 1] = sample.orientation[i]
    end
    return self:check(C.camsync_put_player_ex(self.handle, whole))
end

---@param id camsync.Id
---@return integer? ok, string? cause, integer? code
function Client:remove_player(id)
    return self:check(C.camsync_remove_player(self.handle, to_id(id)))
end

---@param aspect number
---@param camera string?
---@param pose camsync_pose? an earlier result, to fill again
---@return camsync_pose? pose whose arrays count from 0
---@return boolean|string|nil ready false for the default pose, while there is no camera; or the cause
---@return integer? code
function Client:solve(aspect, camera, pose)
    pose = pose or Pose() --[[@as camsync_pose]]
    local result = C.camsync_solve(self.handle, camera, aspect, pose)
    local ready = result ~= camsync.E_NOT_READY
    local ok, cause, code = self:check(ready and result or 0)
    if not ok then
        return nil, cause, code
    end
    return pose, ready
end

---`solve` with roll, focus, game time and whom to hide. Its `pose` field is what `solve` gives.
---@param aspect number
---@param camera string?
---@param pose camsync_pose_ex? an earlier result, to fill again
---@return camsync_pose_ex? pose
---@return boolean|string|nil ready
---@return integer? code
function Client:solve_ex(aspect, camera, pose)
    pose = pose or sized("camsync_pose_ex")
    local result = C.camsync_solve_ex(self.handle, camera, aspect, pose)
    local ready = result ~= camsync.E_NOT_READY
    local ok, cause, code = self:check(ready and result or 0)
    return ok and pose, cause or ready, code
end

---What `cast` raises comes out of the call that led to it. Close a client that has walls.
---@param cast? fun(from: ffi.cdata*, to: ffi.cdata*, radius: number): number
---@return integer? ok, string? cause, integer? code
function Client:set_walls(cast)
    local old = self.cast
    self.cast = cast and ffi.cast("camsync_cast_fn", function(_, from, to, radius)
        local ok, share = pcall(cast, from, to, radius)
        if ok and type(share) == "number" then
            return share
        end
        self.fault = ok and "the walls callback must return a number" or share
        return 1
    end) --[[@as ffi.cb*]]
    local result = C.camsync_set_walls(self.handle, self.cast, nil)
    if old then
        old:free()
    end
    return self:check(result)
end

local function id_list(list)
    local ids = ffi.new("uint64_t[?]", #list)
    for i, id in ipairs(list) do
        ids[i - 1] = to_id(id)
    end
    return ids, #list
end

local function stage_one(handle, camera, param, value)
    local kind = raw.kinds[param]
    if type(value) == "string" or type(value) == "boolean" then
        return C.camsync_set_text(handle, camera, param, tostring(value))
    elseif kind == "player" then
        return C.camsync_set_player(handle, camera, param, to_id(value))
    elseif type(value) ~= "table" then
        return C.camsync_set(handle, camera, param, value)
    elseif kind == "group" then
        return C.camsync_set_players(handle, camera, param, id_list(value))
    elseif kind == "list" then
        local list = ffi.new("double[?]", #value, value)
        return C.camsync_set_numbers(handle, camera, param, list, #value)
    end
    put_vector(numbers, 0, value)
    return C.camsync_set_vector(handle, camera, param, numbers)
end

local function param_id(name)
    local param = C.camsync_param_id(name)
    if param < 0 then
        return nil, ffi.string(C.camsync_last_error(nil)), param
    end
    return param
end

-- Discarding first drops whatever a call that failed half way had staged.
local function stage(self, camera, values)
    C.camsync_discard(self.handle)
    for name, value in pairs(values) do
        local ok, cause, code = param_id(name)
        if ok then
            ok, cause, code = self:check(stage_one(self.handle, camera, ok, value))
        end
        if not ok then
            return nil, cause, code
        end
    end
    return 0
end

---Changes or makes a camera: all of `values`, or none.
---@param camera string
---@param values table<string, any> by parameter name
---@param blend camsync.Blend?
---@return integer? ticket, string? cause, integer? code
function Client:set(camera, values, blend)
    local ok, cause, code = stage(self, camera, values)
    if ok then
        ok, cause, code = self:check(C.camsync_commit(self.handle,
            blend and sized("camsync_blend", blend)))
    end
    return ok and tonumber(C.camsync_last_ticket(self.handle)), cause, code
end

---`set` for a slider or a mouse. Call it each frame while the camera is held.
---@param camera string
---@param values table<string, any>
---@return integer? ok, string? cause, integer? code
function Client:drag(camera, values)
    local ok, cause, code = stage(self, camera, values)
    if not ok then
        return nil, cause, code
    end
    return self:check(C.camsync_drag(self.handle, camera))
end

---@param camera string?
---@param position camsync.Vector
---@param forward camsync.Vector
---@param aspect number?
---@return integer? ok, string? cause, integer? code
function Client:grab(camera, position, forward, aspect)
    put_vector(hand_numbers, 0, position)
    put_vector(hand_numbers, 3, forward)
    hand.aspect = aspect or 0
    return self:check(C.camsync_grab(self.handle, camera, hand))
end

-- LuaJIT aborts if compiled code calls C that calls back, as these may, for the walls.
jit.off(Client.update)
jit.off(Client.solve)
jit.off(Client.solve_ex)
jit.off(Client.grab)

---@param camera string
---@param blend camsync.Blend?
---@return integer? ok, string? cause, integer? code
function Client:take(camera, blend)
    return self:check(C.camsync_take(self.handle, camera, blend and sized("camsync_blend", blend)))
end

---@param rail string
---@param points camsync.Vector[]
---@param loop boolean?
---@return integer? ok, string? cause, integer? code
function Client:set_rail(rail, points, loop)
    local flat = ffi.new("double[?]", 3 * #points)
    for i, point in ipairs(points) do
        put_vector(flat, 3 * (i - 1), point)
    end
    return self:check(C.camsync_set_rail(self.handle, rail, flat, #points, loop and 1 or 0))
end

---@param id camsync.Id
---@param name string?
---@return integer? ok, string? cause, integer? code
function Client:name_player(id, name)
    return self:check(C.camsync_name_player(self.handle, to_id(id), name))
end

---@param rail string
---@param keys table[] each with `position`, and any of `time`, `forward`, `roll`, `fov` and `straight`
---@param loop boolean?
---@return integer? ok, string? cause, integer? code
function Client:set_rail_keys(rail, keys, loop)
    local list = ffi.new("camsync_rail_key[?]", #keys)
    for i, key in ipairs(keys) do
        list[i - 1] = sized("camsync_rail_key", key)
        list[i - 1].flags = (key.time and camsync.KEY_TIME or 0) +
            (key.forward and camsync.KEY_AIM or 0) + (key.roll and camsync.KEY_ROLL or 0) +
            (key.fov and camsync.KEY_FOV or 0) + (key.straight and camsync.KEY_STRAIGHT or 0)
    end
    return self:check(C.camsync_set_rail_keys(self.handle, rail, list, #keys, loop and 1 or 0))
end

---@param name string
---@param players camsync.Id[]? the doer first
---@return integer? ok, string? cause, integer? code
function Client:mark(name, players)
    return self:check(C.camsync_mark_players(self.handle, name, id_list(players or {})))
end

---The whole roster. Only differences are sent.
---@param names table<camsync.Id, string>
---@return integer? ok, string? cause, integer? code
function Client:set_roster(names)
    local ids, texts = {}, {}
    for id, name in pairs(names) do
        ids[#ids + 1], texts[#texts + 1] = id, name
    end
    local list, count = id_list(ids)
    local pointers = ffi.new("const char *[?]", count, texts)
    return self:check(C.camsync_set_roster(self.handle, list, pointers, count))
end

---The game time to draw, which differs during an instant replay.
---@param game_time number
---@return number? shown, string? cause, integer? code
function Client:shown_time(game_time)
    local ok, cause, code = self:check(C.camsync_shown_time(self.handle, game_time, numbers))
    return ok and numbers[0], cause, code
end

---@return camsync.Id[] ids of the players that the room's cameras follow, the program's first
function Client:needed_players()
    local count = math.max(C.camsync_needed_players(self.handle, nil, 0), 0)
    local ids, list = ffi.new("uint64_t[?]", count), {}
    C.camsync_needed_players(self.handle, ids, count)
    for i = 1, count do
        list[i] = from_id(ids[i - 1])
    end
    return list
end

-- Each gives a list of C structs. `players` are those of the instant shown.
for name, how in pairs({ marks = { "mark_at", "mark_info" }, players = { "player_at", "player_ex" },
    scheduled = { "scheduled_at", "change_info" }, rails = { "rail_at", "rail_info" } }) do
    local call, struct = C["camsync_" .. how[1]], "camsync_" .. how[2]
    Client[name] = function(self)
        local list, each = {}, sized(struct)
        while call(self.handle, #list, each) >= 0 do
            list[#list + 1], each = each, sized(struct)
        end
        return list
    end
end

local function get_players(handle, camera, param)
    local count = C.camsync_get_players(handle, camera, param, nil, 0)
    local ids, list = ffi.new("uint64_t[?]", math.max(count, 0)), {}
    C.camsync_get_players(handle, camera, param, ids, math.max(count, 0))
    for i = 1, count do
        list[i] = from_id(ids[i - 1])
    end
    return count, list
end

local function get(handle, camera, param)
    local kind = raw.kinds[param]
    if kind == "player" or kind == "group" then
        local result, ids = get_players(handle, camera, param)
        return result, kind == "group" and ids or ids[1] or "none"
    elseif kind == "list" then
        local all, list = ffi.new("double[?]", camsync.GROUP_SIZE), {}
        local count = C.camsync_get_numbers(handle, camera, param, all, camsync.GROUP_SIZE)
        for i = 1, count do
            list[i] = all[i - 1]
        end
        return count, list
    elseif kind == "text" then
        return C.camsync_get_text(handle, camera, param, text), ffi.string(text)
    end
    local result = C.camsync_get(handle, camera, param, numbers)
    if kind == "flag" then
        return result, numbers[0] ~= 0
    end
    return result, kind == "vector" and { numbers[0], numbers[1], numbers[2] } or numbers[0]
end

---@param camera string?
---@param name string a parameter's
---@return any value as `set` takes it
---@return string? cause, integer? code
function Client:get(camera, name)
    local param, cause, code = param_id(name)
    if not param then
        return nil, cause, code
    end
    local result, value = get(self.handle, camera, param)
    if result < 0 then
        return self:check(result)
    end
    return value
end

---@return {name: string, holder: string, flags: integer, share: number}[]
function Client:cameras()
    local list, info = {}, sized("camsync_camera_info")
    while C.camsync_camera_at(self.handle, #list, info) >= 0 do
        list[#list + 1] = { name = ffi.string(info.name), holder = ffi.string(info.holder),
            flags = info.flags, share = info.share }
    end
    return list
end

---@return camsync_status status
---@return string reason why the link is not live
function Client:status()
    local status = sized("camsync_status")
    assert(self:check(C.camsync_get_status(self.handle, status)))
    return status, ffi.string(status.reason)
end

---The oldest event, or nil: `for event in client.poll, client do`.
---@return table? event the fields of camsync_event
function Client:poll()
    if C.camsync_poll(self.handle, event) <= 0 then
        return nil
    end
    return { type = event.type, code = event.code, ticket = tonumber(event.ticket),
        rev = tonumber(event.rev), player = from_id(event.player), time = event.time,
        game_time = event.game_time, name = ffi.string(event.name), text = ffi.string(event.text) }
end

return camsync
