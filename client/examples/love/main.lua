-- `love build/love [HOST:PORT]`, as often as you like: every window shows the same shot.
-- The dancer moves by the room's clock, so the windows need no netcode of their own.
local ffi = require("ffi")
local camsync = require("camsync")

local DANCER = 1
local client, pose, ready, yaw, pitch
local view, projection = ffi.new("float[16]"), ffi.new("float[16]")
local dancer = {}
local LIMBS = { { "head", "chest" }, { "chest", "hips" }, { "chest", "left_hand" },
    { "chest", "right_hand" }, { "hips", "left_foot" }, { "hips", "right_foot" } }

---@param time number
local function dance(time)
    local angle, swing = time * 0.4, 0.35 * math.sin(time * 6)
    local sin, cos = math.sin(angle), math.cos(angle)
    local function at(left, up, ahead)
        return { (3 - left) * sin + ahead * cos, up, (3 - left) * cos - ahead * sin }
    end
    dancer.facing = math.deg(angle) + 90
    dancer.head, dancer.chest, dancer.hips = at(0, 1.65, 0), at(0, 1.4, 0), at(0, 0.9, 0)
    dancer.left_hand, dancer.right_hand = at(0.35, 0.95, swing), at(-0.35, 0.95, -swing)
    dancer.left_foot, dancer.right_foot = at(0.15, 0, -swing), at(-0.15, 0, swing)
end

---@param arguments string[]
function love.load(arguments)
    client = assert(camsync.open({ server = arguments[1] or "127.0.0.1:7470", room = "love" }))
end

---@param dt number
function love.update(dt)
    dance(client:status().play_time)
    client:put_player(DANCER, dancer)
    client:update(dt)
    for event in client.poll, client do
        if event.type == camsync.EVENT_SNAPSHOT and #client:cameras() == 0 then
            assert(client:set("main", { target = DANCER, bone = "hips", distance = 3.5, yaw = 30 }))
        end
    end
    if yaw then
        client:drag("main", { yaw = yaw, pitch = pitch })
    end
    pose, ready = client:solve(love.graphics.getWidth() / love.graphics.getHeight(), nil, pose)
end

function love.mousepressed()
    yaw, pitch = client:get("main", "yaw"), client:get("main", "pitch")
end

---@param dx number
---@param dy number
function love.mousemoved(_, _, dx, dy)
    if yaw then
        yaw, pitch = yaw + 0.3 * dx, math.max(-10, math.min(pitch + 0.3 * dy, 85))
    end
end

function love.mousereleased()
    if yaw then
        client:drag("main", { yaw = yaw, pitch = pitch })
        client:release("main")
    end
    yaw = nil
end

function love.quit()
    client:close()
end

---@param point number[]
---@param size number in metres
---@return number? x nil behind the camera
---@return number? y, number? size in pixels
local function project(point, size)
    local function along(row)
        return view[row] * point[1] + view[4 + row] * point[2] + view[8 + row] * point[3] +
            view[12 + row]
    end
    local depth, width, height = -along(2), love.graphics.getDimensions()
    if depth > 0.1 then
        local scale = projection[5] / depth * height / 2
        return width / 2 + along(0) * scale, height / 2 - along(1) * scale, size * scale
    end
end

---@param point number[]
---@param radius number
local function ball(point, radius)
    local x, y, size = project(point, radius)
    if x then
        love.graphics.circle("fill", x, y, size)
    end
end

function love.draw()
    love.graphics.clear(0.07, 0.06, 0.15)
    camsync.C.camsync_pose_view(pose, view)
    camsync.C.camsync_pose_projection(pose, 0.1, 100, camsync.DEPTH_ZERO_TO_ONE, projection)
    love.graphics.setColor(0.5, 0.45, 0.7)
    for x = -6, 6, 0.5 do
        for z = -6, 6, 0.5 do
            ball({ x, 0, z }, 0.015)
        end
    end
    love.graphics.setColor(1, 0.6, 0.2)
    for _, limb in ipairs(LIMBS) do
        local x0, y0, width = project(dancer[limb[1]], 0.08)
        local x1, y1 = project(dancer[limb[2]], 0)
        if x0 and x1 then
            love.graphics.setLineWidth(width)
            love.graphics.line(x0, y0, x1, y1)
            ball(dancer[limb[2]], 0.05)
        end
    end
    ball(dancer.head, 0.13)
    love.graphics.setColor(1, 1, 1)
    love.graphics.print(ready and "Drag with the mouse to move the camera in every window." or
        "Waiting for camsyncd: " .. select(2, client:status()), 12, 12)
end
