---@param t table
function love.conf(t)
    t.window.title = "camsync"
    t.window.resizable = true
    t.window.msaa = 4
    t.modules.audio = false
end
