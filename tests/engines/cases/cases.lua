-- The Lua side of test_bindings.py: `cases.lua CASE ARGUMENT` prints lines of tab-separated fields.
local ffi = require("ffi")
local camsync = require("camsync")

local BIG, CAMERA = 18446744073709551557ULL, "カメラ 🎥"
local HAND, FORWARD = { 3, 0, 4 }, { -3, 0, -4 }
local sample = { facing = 30, head = { 1, 1.75, 2 }, left_hand = { 1, 1, 2.5 } }
local cases = {}

local function say_pose(p)
    print("pose", p.time, p.position[0], p.position[1], p.position[2], p.rotation[0],
        p.rotation[1], p.rotation[2], p.rotation[3], p.fov)
end

local function say_error(_, cause, code)
    print("error", code, cause)
end

local function digits(id)
    return (tostring(id):gsub("ULL", ""))
end

local function frame(client)
    assert(client:put_player(BIG, sample))
    assert(client:update(1 / 60))
end

local function await(client, kind)
    while true do
        for event in client.poll, client do
            if event.type == kind then
                return event
            end
        end
        frame(client)
        client:wait(1 / 60)
    end
end

function cases.live(server)
    local client = assert(camsync.open({ server = server, room = "salle é", name = "Zoë" }))
    print("ready", select(2, client:solve(1)) and 1 or 0)
    assert(client:set_rail("voie", { { 0, 1, 0 }, { 4, 1, 2 } }))
    assert(client:set("wide", { group = { "18446744073709551557", 0 }, anchor = { 1, 2, 3 },
        rail_follow = true }))
    assert(client:set(CAMERA, { target = BIG, bone = "left_hand" }))
    assert(client:name_player(BIG, "Åsa"))
    -- A take from before the client's first live frame would give no event.
    await(client, camsync.EVENT_CONNECTED)
    assert(client:take(CAMERA))
    print("take", await(client, camsync.EVENT_TAKE).name)
    local ticket = assert(client:set(CAMERA, { yaw = 90 },
        { seconds = 30, ease = camsync.EASE_LINEAR, after = 0.01, turns = 1 }))
    local stored
    repeat stored = await(client, camsync.EVENT_STORED) until stored.ticket == ticket
    print("stored", stored.rev)
    for _ = 1, 5 do
        assert(client:mark("début"))
        print("mark", await(client, camsync.EVENT_MARK).name)
        say_pose(client:solve(16 / 9))
    end
    assert(client:get(nil, "target") == BIG and client:get("wide", "target") == "none")
    assert(client:get("wide", "rail_follow") == true and client:get("wide", "group")[2] == 0)
    print("got", digits(client:get("wide", "group")[1]), client:get(nil, "bone"),
        client:get(nil, "yaw"), client:get("wide", "anchor")[3])
    print("cameras", client:cameras()[1].name, client:cameras()[2].name)
    assert(client:remove_player(BIG))
    assert(client:update(0.01))
    for event in client.poll, client do
        if event.type == camsync.EVENT_LOST then
            print("lost", digits(event.player))
        end
    end
    client:close()
end

function cases.replay(log)
    local client = assert(camsync.open({ log = log }))
    for t = 0, 2, 2 do
        assert(client:put_player(BIG, { time = t, facing = 30, aim_pitch = 10 * t, aim_roll = 5,
            head = { 1 + 2 * t, 1.75, 2 }, left_hand = { 1 + 2 * t, 1, 2.5 } }))
    end
    for k = 0, 120 do
        assert(client:update(k == 0 and 0 or 1 / 60, k / 60))
        say_pose(client:solve_ex(16 / 9).pose)
    end
end

function cases.hosted()
    local C, made = camsync.C, ffi.new("camsync_host *[1]")
    assert(C.camsync_host_open(camsync.sized("camsync_host_config"), made) == 0)
    local host, peer = made[0], ffi.new("uint64_t[1]")
    local datagram = ffi.new("char[?]", camsync.DATAGRAM_SIZE)
    local server = assert(camsync.open({ host = host, flags = camsync.OPEN_PUBLISH }))
    local viewer = assert(camsync.open({ carried = 0, flags = camsync.OPEN_FEED }))
    assert(server:set("main", { group = { BIG, 2 }, weights = { 2, 0.5 } }))
    assert(server:set_roster({ [BIG] = "Åsa" }))
    assert(server:set_rail_keys("move", { { position = { 0, 1, 0 }, time = 0, fov = 30 },
        { position = { 4, 1, 0 }, time = 3 } }))
    local function run_until(condition)
        repeat
            assert(server:tie_clock(50, 0))
            frame(server)
            assert(viewer:update(1 / 60))
            repeat
                local size = viewer:next_datagram(datagram)
                C.camsync_host_receive(host, 1, datagram, size)
            until size == 0
            C.camsync_host_update(host)
            repeat
                local size = C.camsync_host_next_datagram(host, peer, datagram)
                viewer:receive(datagram, size)
            until size == 0
            server:wait(1 / 60)
        until condition()
    end
    run_until(function() return viewer:players()[1] and viewer:rails()[1] end)
    assert(server:mark("frag", { BIG, 2 }))
    run_until(function() return viewer:marks()[1] end)
    local player, mark = viewer:players()[1].player, viewer:marks()[1]
    print("player", digits(player.id), player.bones[camsync.BONE_HEAD][1])
    print("mark", ffi.string(mark.name), digits(mark.players[0]), mark.player_count)
    print("room", viewer:rails()[1]["end"], viewer:get("main", "weights")[2],
        #server:needed_players())
    assert(server:rewind(42, 0, 0))
    run_until(function() return viewer:shown_time(50) ~= 50 end)
    print("shown", (viewer:shown_time(50)))
    server:close()
    C.camsync_host_close(host)
end

function cases.errors(server)
    say_error(camsync.open({ log = "absent-é.camlog" }))
    local client = assert(camsync.open({ server = server }))
    say_error(client:set("main", { fov = 500 }))
    say_error(client:set("main", { bone = "elbow" }))
    say_error(client:set(("é"):rep(500), { fov = 50 }))
    local refused = await(client, camsync.EVENT_DISCONNECTED)
    say_error(nil, refused.text, refused.code)
    assert(select(2, client:set("main", { yaww = 1 })):match("yaww"))
    for _, id in ipairs({ -1, 1.5, 2 ^ 60, "18446744073709551616", "Ada" }) do
        assert(select(2, pcall(client.put_player, client, id, sample)):match("not a player id"))
    end
    client:close()
    client:close()
    print(select(2, client:update(0)):match("closed"))
end

function cases.grab(server)
    local holder = assert(camsync.open({ server = server, name = "Zoë" }))
    local rival = assert(camsync.open({ server = server }))
    holder:mark("joined")
    await(holder, camsync.EVENT_MARK)
    local function step()
        frame(holder)
        holder:grab("main", HAND, FORWARD)
        rival:update(0.01)
        holder:wait(0.01)
    end
    repeat step() until rival:cameras()[1] and rival:cameras()[1].holder ~= ""
    print("holder", rival:cameras()[1].holder)
    repeat step() until select(3, rival:drag("main", { fov = 20 })) == camsync.E_HELD
    print("denied")
    holder:release("main")
    holder:mark("done")
    await(holder, camsync.EVENT_MARK)
end

function cases.walls()
    local client = assert(camsync.open())
    assert(client:set("main", { pitch = 0, distance = 10, avoid = 0.5 }))
    local function play() -- for long enough to be compiled, first with no callback
        for _ = 1, 1000 do
            frame(client)
            client:solve(1)
        end
    end
    play()
    client:set_walls(function(from, to, radius)
        return to[2] + radius > 4 and (4 - radius - from[2]) / (to[2] - from[2]) or 1
    end)
    collectgarbage()
    play()
    say_pose(client:solve(1))
    client:set_walls(nil)
    play()
    say_pose(client:solve(1))
    client:set_walls(function() error("no physics", 0) end)
    print("raised", select(2, pcall(play)))
end

function cases.garbage()
    local client, pose, before = assert(camsync.open()), nil, 0
    assert(client:set("main", { target = BIG }))
    collectgarbage("stop")
    require("jit").off() -- Compiled code only ever makes less, but its traces count as memory.
    for i = 1, 11000 do
        before = i == 1000 and collectgarbage("count") or before
        frame(client)
        pose = client:solve(1, "main", pose)
        client:poll()
    end
    local after = collectgarbage("count")
    print("bytes", (after - before) * 1024)
    client:solve(1)
    print("control", (collectgarbage("count") - after) * 1024)
end

function cases.layout(names)
    for struct, field in names:gmatch("(%S+)%.(%S+)") do
        print("layout", ffi.sizeof(struct), ffi.offsetof(struct, field))
    end
end

cases[arg[1]](arg[2])
