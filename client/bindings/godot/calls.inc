/* Generated from the public headers by `./run generate`. */

EXPORT(call_open) {
    void *config = cs_call_address(call);
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_open(config, client));
}

EXPORT(call_close) {
    void *client = cs_call_address(call);
    camsync_close(client);
    return cs_call_end(call, 0);
}

EXPORT(call_set_token) {
    void *client = cs_call_address(call);
    void *token = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_set_token(client, token));
}

EXPORT(call_version) {
    return cs_call_end(call, (intptr_t)camsync_version());
}

EXPORT(call_error_message) {
    int32_t code = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_error_message(code));
}

EXPORT(call_last_error) {
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_last_error(client));
}

EXPORT(call_put_player) {
    void *client = cs_call_address(call);
    void *player = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_put_player(client, player));
}

EXPORT(call_put_player_ex) {
    void *client = cs_call_address(call);
    void *player = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_put_player_ex(client, player));
}

EXPORT(call_remove_player) {
    void *client = cs_call_address(call);
    uint64_t id = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_remove_player(client, id));
}

EXPORT(call_player_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *player = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_player_at(client, index, player));
}

EXPORT(call_update) {
    void *client = cs_call_address(call);
    double dt = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_update(client, dt));
}

EXPORT(call_update_step) {
    void *client = cs_call_address(call);
    void *step = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_update_step(client, step));
}

EXPORT(call_solve) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    double aspect = cs_call_real(call);
    void *pose = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_solve(client, camera, aspect, pose));
}

EXPORT(call_solve_ex) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    double aspect = cs_call_real(call);
    void *pose = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_solve_ex(client, camera, aspect, pose));
}

EXPORT(call_set) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    double value = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_set(client, camera, param, value));
}

EXPORT(call_set_vector) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *xyz = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_set_vector(client, camera, param, xyz));
}

EXPORT(call_set_player) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    uint64_t id = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_set_player(client, camera, param, id));
}

EXPORT(call_set_players) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *ids = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_set_players(client, camera, param, ids, count));
}

EXPORT(call_set_numbers) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *numbers = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_set_numbers(client, camera, param, numbers, count));
}

EXPORT(call_set_text) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *text = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_set_text(client, camera, param, text));
}

EXPORT(call_copy) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    void *from = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_copy(client, camera, from));
}

EXPORT(call_discard) {
    void *client = cs_call_address(call);
    camsync_discard(client);
    return cs_call_end(call, 0);
}

EXPORT(call_commit) {
    void *client = cs_call_address(call);
    void *blend = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_commit(client, blend));
}

EXPORT(call_set_deadline) {
    void *client = cs_call_address(call);
    double seconds = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_set_deadline(client, seconds));
}

EXPORT(call_take) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    void *blend = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_take(client, camera, blend));
}

EXPORT(call_remove) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_remove(client, camera));
}

EXPORT(call_mark) {
    void *client = cs_call_address(call);
    void *name = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_mark(client, name));
}

EXPORT(call_mark_players) {
    void *client = cs_call_address(call);
    void *name = cs_call_address(call);
    void *ids = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_mark_players(client, name, ids, count));
}

EXPORT(call_cancel) {
    void *client = cs_call_address(call);
    uint64_t rev = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_cancel(client, rev));
}

EXPORT(call_reset) {
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_reset(client));
}

EXPORT(call_set_rail) {
    void *client = cs_call_address(call);
    void *rail = cs_call_address(call);
    void *points = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    int32_t loop = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_set_rail(client, rail, points, count, loop));
}

EXPORT(call_set_rail_keys) {
    void *client = cs_call_address(call);
    void *rail = cs_call_address(call);
    void *keys = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    int32_t loop = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_set_rail_keys(client, rail, keys, count, loop));
}

EXPORT(call_name_player) {
    void *client = cs_call_address(call);
    uint64_t id = cs_call_int(call);
    void *name = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_name_player(client, id, name));
}

EXPORT(call_set_roster) {
    void *client = cs_call_address(call);
    void *ids = cs_call_address(call);
    void *names = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_set_roster(client, ids, names, count));
}

EXPORT(call_last_ticket) {
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_last_ticket(client));
}

EXPORT(call_tie_clock) {
    void *client = cs_call_address(call);
    double game_time = cs_call_real(call);
    double rate = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_tie_clock(client, game_time, rate));
}

EXPORT(call_rewind) {
    void *client = cs_call_address(call);
    double from = cs_call_real(call);
    double seconds = cs_call_real(call);
    double speed = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_rewind(client, from, seconds, speed));
}

EXPORT(call_rewind_before) {
    void *client = cs_call_address(call);
    void *mark = cs_call_address(call);
    double before = cs_call_real(call);
    double seconds = cs_call_real(call);
    double speed = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_rewind_before(client, mark, before, seconds, speed));
}

EXPORT(call_go_live) {
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_go_live(client));
}

EXPORT(call_shown_time) {
    void *client = cs_call_address(call);
    double game_time = cs_call_real(call);
    void *shown = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_shown_time(client, game_time, shown));
}

EXPORT(call_needed_players) {
    void *client = cs_call_address(call);
    void *ids = cs_call_address(call);
    uint32_t capacity = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_needed_players(client, ids, capacity));
}

EXPORT(call_grab) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    void *hand = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_grab(client, camera, hand));
}

EXPORT(call_grab_ex) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    void *hand = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_grab_ex(client, camera, hand));
}

EXPORT(call_drag) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_drag(client, camera));
}

EXPORT(call_release) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_release(client, camera));
}

EXPORT(call_break_hold) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_break_hold(client, camera));
}

EXPORT(call_camera_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *info = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_camera_at(client, index, info));
}

EXPORT(call_camera_named) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    void *info = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_camera_named(client, camera, info));
}

EXPORT(call_get) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *values = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_get(client, camera, param, values));
}

EXPORT(call_get_current) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *values = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_get_current(client, camera, param, values));
}

EXPORT(call_get_players) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *ids = cs_call_address(call);
    uint32_t capacity = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_get_players(client, camera, param, ids, capacity));
}

EXPORT(call_get_numbers) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *numbers = cs_call_address(call);
    uint32_t capacity = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_get_numbers(client, camera, param, numbers, capacity));
}

EXPORT(call_get_text) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    int32_t param = cs_call_int(call);
    void *text = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_get_text(client, camera, param, text));
}

EXPORT(call_rail_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *info = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_rail_at(client, index, info));
}

EXPORT(call_rail_position) {
    void *client = cs_call_address(call);
    void *rail = cs_call_address(call);
    double metres = cs_call_real(call);
    void *xyz = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_rail_position(client, rail, metres, xyz));
}

EXPORT(call_rail_key_at) {
    void *client = cs_call_address(call);
    void *rail = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *key = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_rail_key_at(client, rail, index, key));
}

EXPORT(call_mark_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *info = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_mark_at(client, index, info));
}

EXPORT(call_scheduled_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *info = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_scheduled_at(client, index, info));
}

EXPORT(call_roster_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *id = cs_call_address(call);
    void *name = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_roster_at(client, index, id, name));
}

EXPORT(call_peer_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *role = cs_call_address(call);
    void *name = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_peer_at(client, index, role, name));
}

EXPORT(call_peer_id) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_peer_id(client, index));
}

EXPORT(call_room_at) {
    void *client = cs_call_address(call);
    uint32_t index = cs_call_int(call);
    void *info = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_room_at(client, index, info));
}

EXPORT(call_param_id) {
    void *name = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_param_id(name));
}

EXPORT(call_get_status) {
    void *client = cs_call_address(call);
    void *status = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_get_status(client, status));
}

EXPORT(call_poll) {
    void *client = cs_call_address(call);
    void *event = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_poll(client, event));
}

EXPORT(call_wait) {
    void *client = cs_call_address(call);
    double seconds = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_wait(client, seconds));
}

EXPORT(call_seek) {
    void *client = cs_call_address(call);
    double time = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_seek(client, time));
}

EXPORT(call_seek_mark) {
    void *client = cs_call_address(call);
    void *name = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_seek_mark(client, name));
}

EXPORT(call_set_speed) {
    void *client = cs_call_address(call);
    double speed = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_set_speed(client, speed));
}

EXPORT(call_pose_euler) {
    void *pose = cs_call_address(call);
    void *angles = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_pose_euler(pose, angles));
}

EXPORT(call_pose_engine_fov) {
    void *pose = cs_call_address(call);
    return cs_call_end_real(call, camsync_pose_engine_fov(pose));
}

EXPORT(call_convert_point) {
    int32_t from_axes = cs_call_int(call);
    int32_t to_axes = cs_call_int(call);
    void *xyz = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_convert_point(from_axes, to_axes, xyz));
}

EXPORT(call_horizontal_fov) {
    double vertical = cs_call_real(call);
    double aspect = cs_call_real(call);
    return cs_call_end_real(call, camsync_horizontal_fov(vertical, aspect));
}

EXPORT(call_vertical_fov) {
    double horizontal = cs_call_real(call);
    double aspect = cs_call_real(call);
    return cs_call_end_real(call, camsync_vertical_fov(horizontal, aspect));
}

EXPORT(call_pose_view) {
    void *pose = cs_call_address(call);
    void *matrix = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_pose_view(pose, matrix));
}

EXPORT(call_pose_projection) {
    void *pose = cs_call_address(call);
    double near_plane = cs_call_real(call);
    double far_plane = cs_call_real(call);
    int32_t depth = cs_call_int(call);
    void *matrix = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_pose_projection(pose, near_plane, far_plane, depth, matrix));
}

EXPORT(call_pose_front) {
    void *pose = cs_call_address(call);
    void *offset = cs_call_address(call);
    void *position = cs_call_address(call);
    void *rotation = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_pose_front(pose, offset, position, rotation));
}

EXPORT(call_fit) {
    void *framing = cs_call_address(call);
    void *shapes = cs_call_address(call);
    uint32_t count = cs_call_int(call);
    void *pose = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_fit(framing, shapes, count, pose));
}

EXPORT(call_director_open) {
    void *client = cs_call_address(call);
    void *camera = cs_call_address(call);
    void *rules = cs_call_address(call);
    void *director = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_director_open(client, camera, rules, director));
}

EXPORT(call_director_close) {
    void *director = cs_call_address(call);
    camsync_director_close(director);
    return cs_call_end(call, 0);
}

EXPORT(call_director_set_rules) {
    void *director = cs_call_address(call);
    void *rules = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_director_set_rules(director, rules));
}

EXPORT(call_director_set_priority) {
    void *director = cs_call_address(call);
    uint64_t id = cs_call_int(call);
    double priority = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_director_set_priority(director, id, priority));
}

EXPORT(call_director_update) {
    void *director = cs_call_address(call);
    double dt = cs_call_real(call);
    return cs_call_end(call, (intptr_t)camsync_director_update(director, dt));
}

EXPORT(call_recorder_open) {
    void *client = cs_call_address(call);
    void *path = cs_call_address(call);
    double interval = cs_call_real(call);
    void *recorder = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_recorder_open(client, path, interval, recorder));
}

EXPORT(call_recorder_update) {
    void *recorder = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_recorder_update(recorder));
}

EXPORT(call_recorder_close) {
    void *recorder = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_recorder_close(recorder));
}

EXPORT(call_submit) {
    void *client = cs_call_address(call);
    void *record = cs_call_address(call);
    uint32_t size = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_submit(client, record, size));
}

EXPORT(call_next_record) {
    void *client = cs_call_address(call);
    void *data = cs_call_address(call);
    void *size = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_next_record(client, data, size));
}

EXPORT(call_make_key) {
    void *key = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_make_key(key));
}

EXPORT(call_make_token) {
    void *keys = cs_call_address(call);
    void *grant = cs_call_address(call);
    void *token = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_make_token(keys, grant, token));
}

EXPORT(call_direct_open) {
    void *client = cs_call_address(call);
    void *rules = cs_call_address(call);
    void *direct = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_direct_open(client, rules, direct));
}

EXPORT(call_direct_close) {
    void *direct = cs_call_address(call);
    camsync_direct_close(direct);
    return cs_call_end(call, 0);
}

EXPORT(call_direct_set_rules) {
    void *direct = cs_call_address(call);
    void *rules = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_direct_set_rules(direct, rules));
}

EXPORT(call_direct_update) {
    void *direct = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_direct_update(direct));
}

EXPORT(call_direct_yielding) {
    void *direct = cs_call_address(call);
    return cs_call_end_real(call, camsync_direct_yielding(direct));
}

EXPORT(call_open_carried) {
    void *config = cs_call_address(call);
    uint32_t mtu = cs_call_int(call);
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_open_carried(config, mtu, client));
}

EXPORT(call_receive) {
    void *client = cs_call_address(call);
    void *datagram = cs_call_address(call);
    uint32_t size = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_receive(client, datagram, size));
}

EXPORT(call_next_datagram) {
    void *client = cs_call_address(call);
    void *datagram = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_next_datagram(client, datagram));
}

EXPORT(call_host_open) {
    void *config = cs_call_address(call);
    void *host = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_host_open(config, host));
}

EXPORT(call_host_close) {
    void *host = cs_call_address(call);
    camsync_host_close(host);
    return cs_call_end(call, 0);
}

EXPORT(call_host_join) {
    void *host = cs_call_address(call);
    void *config = cs_call_address(call);
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_host_join(host, config, client));
}

EXPORT(call_host_receive) {
    void *host = cs_call_address(call);
    uint64_t peer = cs_call_int(call);
    void *datagram = cs_call_address(call);
    uint32_t size = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_host_receive(host, peer, datagram, size));
}

EXPORT(call_host_drop) {
    void *host = cs_call_address(call);
    uint64_t peer = cs_call_int(call);
    return cs_call_end(call, (intptr_t)camsync_host_drop(host, peer));
}

EXPORT(call_host_update) {
    void *host = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_host_update(host));
}

EXPORT(call_host_next_datagram) {
    void *host = cs_call_address(call);
    void *peer = cs_call_address(call);
    void *datagram = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_host_next_datagram(host, peer, datagram));
}

EXPORT(call_host_poll) {
    void *host = cs_call_address(call);
    void *event = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_host_poll(host, event));
}

EXPORT(call_level_create) {
    void *xyz = cs_call_address(call);
    uint32_t vertex_count = cs_call_int(call);
    void *indices = cs_call_address(call);
    uint32_t triangle_count = cs_call_int(call);
    void *level = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_level_create(xyz, vertex_count, indices, triangle_count, level));
}

EXPORT(call_level_read) {
    void *data = cs_call_address(call);
    uint64_t size = cs_call_int(call);
    void *level = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_level_read(data, size, level));
}

EXPORT(call_level_open) {
    void *path = cs_call_address(call);
    void *level = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_level_open(path, level));
}

EXPORT(call_level_close) {
    void *level = cs_call_address(call);
    camsync_level_close(level);
    return cs_call_end(call, 0);
}

EXPORT(call_level_cast) {
    void *level = cs_call_address(call);
    void *from = cs_call_address(call);
    void *to = cs_call_address(call);
    double radius = cs_call_real(call);
    return cs_call_end_real(call, camsync_level_cast(level, from, to, radius));
}

EXPORT(call_level_contains) {
    void *level = cs_call_address(call);
    void *point = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_level_contains(level, point));
}

EXPORT(call_cast) {
    void *client = cs_call_address(call);
    void *from = cs_call_address(call);
    void *to = cs_call_address(call);
    double radius = cs_call_real(call);
    return cs_call_end_real(call, camsync_cast(client, from, to, radius));
}

EXPORT(call_level_mesh) {
    void *level = cs_call_address(call);
    void *xyz = cs_call_address(call);
    void *vertex_count = cs_call_address(call);
    void *indices = cs_call_address(call);
    void *triangle_count = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_level_mesh(level, xyz, vertex_count, indices, triangle_count));
}

EXPORT(call_set_level) {
    void *client = cs_call_address(call);
    void *level = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_set_level(client, level));
}

EXPORT(call_room_level) {
    void *client = cs_call_address(call);
    return cs_call_end(call, (intptr_t)camsync_room_level(client));
}
