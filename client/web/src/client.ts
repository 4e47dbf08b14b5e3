// A client of one room: live, replaying a log, or local. Each frame: put the players, update, solve.
//
// Lengths are in metres, angles in degrees and times in seconds. A call that the library refuses
// throws a CamsyncError. A change returns its ticket, by which an event later says whether the
// daemon stored it.
import { CAMSYNC_NAME_SIZE, type Choice, FAMILIES, type Given, type Structs, type Values, type Vec3 } from './abi.js';
import { CamsyncError } from './error.js';
import { Level } from './level.js';
import { decodeText, fromChoice, point, toId } from './memory.js';
import {
  type Axes,
  type Id,
  parameter,
  parameters,
  type ParamName,
  type ParamValues,
  readValue,
  type Role,
  stageValue,
} from './parameters.js';
import type { Pose } from './pose.js';
import { fromKey, type RailKey, type RailPoint, toKey } from './rail.js';
import {
  c,
  type CastFunction,
  casts,
  check,
  fileBytes,
  filled,
  lines,
  list,
  memory,
  opened,
  taken,
  whileOpen,
} from './runtime.js';
import { socketUrl } from './socket.js';

export type Player = Structs['camsync_player_ex'];
export type PlayerSample = Given<'camsync_player_ex'> & { id: Id };
export type Status = Structs['camsync_status'];
export type RoomEvent = Structs['camsync_event'];
export type CameraInfo = Structs['camsync_camera_info'];
export type RailInfo = Structs['camsync_rail_info'];
export type RoomInfo = Structs['camsync_room_info'];
export type Blend = Given<'camsync_blend'>;
export type Hand = Given<'camsync_hand_ex'>;
export type Step = Omit<Given<'camsync_step'>, 'dt'>;
export type MarkInfo = Omit<Structs['camsync_mark_info'], 'playerCount'>;
export type ScheduledChange = Omit<Structs['camsync_change_info'], 'params'> & { params: ParamName[] };
export type Ticket = bigint;

export interface Peer {
  /** Tells it from others of the same name. */
  id: bigint;
  name: string;
  role: Role;
}

export interface RewindOptions {
  /** Of the game to show; by default, until `goLive` or until it has caught up. */
  seconds?: number;
  /** 1 by default. 0 is a freeze, of `seconds` real seconds. */
  speed?: number;
}

export interface ClientOptions extends Omit<
  Given<'camsync_config'>,
  'server' | 'noDelay' | 'log' | `${string}${'Data' | 'Size'}`
> {
  /** The daemon's `--http` address, as HOST:PORT or a URL. With neither this nor `log`, the room is local. */
  server?: string;
  /** A .camlog to replay. */
  log?: Uint8Array;
  /** With `feed`: the .feed file that was kept beside that log. */
  logFeed?: Uint8Array;
}

const POLL_MS = 5;
const TIMEOUT_SECONDS = 10;

export class Client {
  readonly axes: Axes;
  private pointer: number;
  /** Copies in the wasm's memory that the client reads for as long as it is open. */
  private readonly kept: number[] = [];
  private readonly listeners = new Set<(event: RoomEvent) => void>();
  private walls: Level | undefined;
  private roomLevel: { level: Level; pointer: number; hash: string } | undefined;
  private updatedAt = performance.now();
  /** @internal What must be closed before the client is. */
  readonly dependents = new Set<{ close(): void }>();

  /** Returns at once. A live client connects, and reconnects, as it is updated. */
  constructor({ server, log, logFeed, ...options }: ClientOptions = {}) {
    this.axes = options.axes ?? 'gltf';
    const config = {
      ...options,
      server: server === undefined ? undefined : socketUrl(server),
      noDelay: options.delay === 0,
      logData: log && this.keep(log),
      logSize: log?.length,
      feedData: logFeed && this.keep(logFeed),
      feedSize: logFeed?.length,
    };
    try {
      this.pointer = opened((out) => c.camsync_open(config, out));
    } catch (error) {
      this.freeKept();
      throw error;
    }
  }

  /** A live client that has joined its room. Rejects if the daemon refuses it, or is out of reach. */
  static async connect(options: ClientOptions & { server: string }, timeout = TIMEOUT_SECONDS): Promise<Client> {
    const client = new Client(options);
    try {
      await client.updateUntil(({ state }) => state === 'live', timeout);
      return client;
    } catch (error) {
      client.close();
      throw error;
    }
  }

  private keep(bytes: Uint8Array): number {
    const at = memory.keep(bytes);
    this.kept.push(at);
    return at;
  }

  private freeKept(): void {
    for (const at of this.kept.splice(0)) memory.free(at);
  }

  /** @internal */
  get handle(): number {
    return whileOpen(this.pointer, 'client');
  }

  private check(result: number): number {
    return check(result, this.handle);
  }

  private ticket(result: number): Ticket {
    this.check(result);
    return this.lastTicket();
  }

  /** Changes that the daemon has not acknowledged may be lost: `await flush()` first. */
  close(): void {
    for (const dependent of this.dependents) dependent.close();
    this.roomLevel?.level.close();
    c.camsync_close(this.pointer);
    this.forgetWalls();
    this.pointer = 0;
    this.freeKept();
  }

  /** The token for the next connection, to replace one that will expire. */
  setToken(token: string): void {
    this.check(c.camsync_set_token(this.handle, token));
  }

  // Each frame

  /** A player stays until it is removed. With `time`, on the game's clock, it is a timed sample. */
  putPlayer(player: PlayerSample): void {
    this.check(c.camsync_put_player_ex(this.handle, player));
  }

  removePlayer(id: Id): void {
    this.check(c.camsync_remove_player(this.handle, id));
  }

  /** The walls that cameras avoid, or null for none. */
  setWalls(walls: CastFunction | Level | null): void {
    const { handle } = this;
    if (walls instanceof Level) this.check(c.camsync_set_walls(handle, c.cs_wasm_level_cast(), walls.handle));
    else this.check(c.camsync_set_walls(handle, walls ? c.cs_wasm_game_cast() : 0, handle));
    this.forgetWalls();
    if (walls instanceof Level) (this.walls = walls).users.add(this);
    else if (walls) casts.set(handle, walls);
  }

  /** Sweeps a sphere through whatever walls the cameras avoid. Gives the share of the way that is clear. */
  cast(from: Readonly<Vec3>, to: Readonly<Vec3>, radius = 0): number {
    return c.camsync_cast(this.handle, point(from), point(to), radius);
  }

  private forgetWalls(): void {
    casts.delete(this.pointer);
    this.walls?.users.delete(this);
    this.walls = undefined;
  }

  /** Talks to the daemon, moves on by `seconds`, and follows the players. Returns what happened. */
  update(seconds: number, step: Step = {}): RoomEvent[] {
    this.updatedAt = performance.now();
    try {
      this.check(c.camsync_update_step(this.handle, { ...step, dt: seconds }));
    } finally {
      this.noteRoomLevel();
    }
    const events = list(() => filled<RoomEvent>((event) => c.camsync_poll(this.handle, event), 1));
    for (const event of events) for (const listener of [...this.listeners]) listener(event);
    return events;
  }

  /** An update may free the room's level, and a new one may then have its address. */
  private noteRoomLevel(): void {
    const pointer = c.camsync_room_level(this.handle);
    const hash = pointer ? this.status().level : '';
    if (pointer === this.roomLevel?.pointer && hash === this.roomLevel.hash) return;
    this.roomLevel?.level.close();
    this.roomLevel = pointer ? { level: Level.borrow(pointer), pointer, hash } : undefined;
  }

  /** The players at the instant shown: between their samples, from an instant replay, or from the feed. */
  players(): Player[] {
    return list((index) => filled<Player>((player) => c.camsync_player_at(this.handle, index, player)));
  }

  /** The pose of `camera`, or of the program for null. With no such camera it is not `ready`. */
  solve(camera: string | null = null, aspect = 16 / 9): Pose {
    const pose = {};
    const result = c.camsync_solve_ex(this.handle, camera, aspect, pose);
    if (result !== FAMILIES.E.notReady) this.check(result);
    return pose as Pose;
  }

  // Events and waiting

  /** Calls `listener` from `update`, for each event of that type. Returns what stops it. */
  on(type: RoomEvent['type'], listener: (event: RoomEvent) => void): () => void {
    const filter = (event: RoomEvent): void => {
      if (event.type === type) listener(event);
    };
    this.listeners.add(filter);
    return () => void this.listeners.delete(filter);
  }

  status(): Status {
    return filled((status) => this.check(c.camsync_get_status(this.handle, status))) as Status;
  }

  /** For a script with no frame loop: waits until every change is stored. Rejects if one is refused. */
  async flush(timeout = TIMEOUT_SECONDS): Promise<void> {
    const refusals: RoomEvent[] = [];
    const stop = this.on('refused', (event) => refusals.push(event));
    await this.updateUntil(({ unsent }) => !unsent, timeout).finally(stop);
    if (refusals[0]) throw new CamsyncError(refusals[0].text, refusals[0].code);
  }

  private async updateUntil(done: (status: Status) => boolean, timeout: number): Promise<void> {
    for (const end = performance.now() + 1000 * timeout; ; await new Promise((wake) => setTimeout(wake, POLL_MS))) {
      const events = this.update((performance.now() - this.updatedAt) / 1000);
      const status = this.status();
      if (done(status)) return;
      const refusal = status.state === 'refused' && events.find(({ type }) => type === 'disconnected');
      if (refusal) throw new CamsyncError(refusal.text, refusal.code);
      if (performance.now() > end)
        throw new CamsyncError(status.reason || `the daemon did not answer within ${timeout} s`, 'network');
    }
  }

  // Changing the room

  /** Checks the values, and keeps them for `commit` or `drag`. A bad one discards all that is staged. */
  stage(camera: string, values: ParamValues): void {
    try {
      for (const [name, value] of Object.entries<unknown>(values))
        if (value !== undefined) this.check(stageValue(this.handle, camera, parameter(name), value));
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  /** Stages every parameter of the camera `from`. */
  copy(camera: string, from: string): void {
    this.check(c.camsync_copy(this.handle, camera, from));
  }

  discard(): void {
    c.camsync_discard(this.handle);
  }

  /** Sends what is staged, making cameras that do not exist. This client sees it at once. */
  commit(blend: Blend = {}): Ticket {
    return this.ticket(c.camsync_commit(this.handle, blend));
  }

  /** Stages and commits. */
  set(camera: string, values: ParamValues, blend: Blend = {}): Ticket {
    this.stage(camera, values);
    return this.commit(blend);
  }

  /** Puts the camera on air. */
  take(camera: string, blend: Blend = {}): Ticket {
    return this.ticket(c.camsync_take(this.handle, camera, blend));
  }

  remove(camera: string): Ticket {
    return this.ticket(c.camsync_remove(this.handle, camera));
  }

  /** Names this moment, and the players that it is about, the doer first. */
  mark(name: string, players: readonly Id[] = []): Ticket {
    if (!players.length) return this.ticket(c.camsync_mark(this.handle, name));
    return this.ticket(c.camsync_mark_players(this.handle, name, BigUint64Array.from(players, toId), players.length));
  }

  /** Withdraws a scheduled change. */
  cancel(rev: Id): Ticket {
    return this.ticket(c.camsync_cancel(this.handle, rev));
  }

  reset(): Ticket {
    return this.ticket(c.camsync_reset(this.handle));
  }

  /** A rail through 2 to 256 points, or up to 120 if any has a key. */
  setRail(rail: string, points: readonly (Readonly<Vec3> | RailPoint)[], { loop = false } = {}): Ticket {
    if (!points.length) throw new CamsyncError('a rail has at least 2 points');
    const keys = points.map((each) => toKey(each, this.axes));
    return this.ticket(c.camsync_set_rail_keys(this.handle, rail, keys, keys.length, Number(loop)));
  }

  removeRail(rail: string): Ticket {
    return this.ticket(c.camsync_set_rail(this.handle, rail, new Float64Array(), 0, 0));
  }

  /** Stores a copy as the room's level, over the next updates; null is no level. `flush` waits for it. */
  setLevel(level: Level | null): Ticket {
    return this.ticket(c.camsync_set_level(this.handle, level?.handle ?? 0));
  }

  /** Puts a player on the roster; null takes it off. */
  namePlayer(id: Id, name: string | null): Ticket {
    return this.ticket(c.camsync_name_player(this.handle, id, name));
  }

  /** The whole roster. Call it as often as you like: only differences are sent. */
  setRoster(roster: Iterable<readonly [Id, string]>): void {
    const entries = [...roster];
    const ids = BigUint64Array.from(entries, ([id]) => toId(id));
    const names = entries.map(([, name]) => name);
    this.check(c.camsync_set_roster(this.handle, ids, names, ids.length));
  }

  /** From now on, a change not stored within `seconds` is refused as 'expired'. With 0 it waits for ever. */
  setDeadline(seconds: number): void {
    this.check(c.camsync_set_deadline(this.handle, seconds));
  }

  /** Schedules a cue sheet, with its time 0 as now. A faulty sheet changes nothing. Returns how many cues. */
  submitCues(sheet: string | Uint8Array): number {
    const text = fileBytes(sheet);
    return check(c.cs_wasm_submit_cues(this.handle, text, text.length));
  }

  /** The room's cameras, rails and program, with players by name, as `camsync save` prints them. */
  saveSetup(): string {
    return decodeText(taken((text) => c.cs_wasm_save_setup(this.handle, text)));
  }

  /** Sets the room up as `camsync load` does. Returns the warnings, such as of names not on the roster. */
  loadSetup(setup: string | Uint8Array): string[] {
    const text = fileBytes(setup);
    return lines(taken((warnings) => c.cs_wasm_load_setup(this.handle, text, text.length, warnings)));
  }

  /** Queues one encoded request as it is. */
  submit(record: Uint8Array): Ticket {
    return this.ticket(c.camsync_submit(this.handle, record, record.length));
  }

  lastTicket(): Ticket {
    return c.camsync_last_ticket(this.handle);
  }

  // The game's clock, and instant replay

  /** For the game server, on every tick: the game's time, and its seconds for each real second. */
  tieClock(gameTime: number, rate = 1): void {
    this.check(c.camsync_tie_clock(this.handle, gameTime, rate));
  }

  /** Shows the game again on every screen: from a game time, or from some seconds before a mark or now. */
  rewind(from: number | { mark?: string; before?: number }, { seconds = 0, speed = 1 }: RewindOptions = {}): Ticket {
    if (typeof from === 'number') return this.ticket(c.camsync_rewind(this.handle, from, seconds, speed));
    return this.ticket(c.camsync_rewind_before(this.handle, from.mark ?? null, from.before ?? 0, seconds, speed));
  }

  goLive(): Ticket {
    return this.ticket(c.camsync_go_live(this.handle));
  }

  /** The game time to draw in a frame whose live time is `gameTime`. They differ in an instant replay. */
  shownTime(gameTime: number): number {
    const shown = new Float64Array(1);
    this.check(c.camsync_shown_time(this.handle, gameTime, shown));
    return shown[0] ?? gameTime;
  }

  // Hand-held cameras

  /** Call it each frame while the camera is held: turns the hand's pose into parameters. */
  grab(camera: string, hand: Hand): void {
    this.check(c.camsync_grab_ex(this.handle, camera, hand));
  }

  /** `commit` for a slider or a mouse. Call it each frame, whether or not anything is staged. */
  drag(camera: string): void {
    this.check(c.camsync_drag(this.handle, camera));
  }

  release(camera: string): void {
    this.check(c.camsync_release(this.handle, camera));
  }

  /** A director ends someone else's hold. */
  breakHold(camera: string): void {
    this.check(c.camsync_break_hold(this.handle, camera));
  }

  // Reading the room, as of play time. A camera of null is the program.

  cameras(): CameraInfo[] {
    return list((index) => filled<CameraInfo>((info) => c.camsync_camera_at(this.handle, index, info)));
  }

  camera(name: string | null): CameraInfo | undefined {
    return filled((info) => c.camsync_camera_named(this.handle, name, info));
  }

  /** The value last set, which a blend may not have reached. */
  get<Name extends ParamName>(camera: string | null, name: Name): Values[Name] {
    return readValue(this.handle, camera, parameter(name), false) as Values[Name];
  }

  /** The value on the timeline now, with blends, spin and rail travel. */
  current<Name extends ParamName>(camera: string | null, name: Name): Values[Name] {
    return readValue(this.handle, camera, parameter(name), true) as Values[Name];
  }

  rails(): RailInfo[] {
    return list((index) => filled<RailInfo>((info) => c.camsync_rail_at(this.handle, index, info)));
  }

  railPosition(rail: string, metres: number): Vec3 {
    const xyz = new Float64Array(3);
    this.check(c.camsync_rail_position(this.handle, rail, metres, xyz));
    return [...xyz] as Vec3;
  }

  /** The points as they were laid. */
  railPoints(rail: string): RailPoint[] {
    const keys = list((index) => filled<RailKey>((key) => c.camsync_rail_key_at(this.handle, rail, index, key)));
    return keys.map((key) => fromKey(key, this.axes));
  }

  /** The level given to `setWalls`, or else with `feed` the room's. It is the same object while unchanged. */
  level(): Level | undefined {
    return this.walls ?? this.roomLevel?.level;
  }

  roster(): Map<bigint, string> {
    const id = new BigUint64Array(1);
    const name = new Uint8Array(CAMSYNC_NAME_SIZE);
    const entry = (index: number): [bigint, string] | undefined =>
      c.camsync_roster_at(this.handle, index, id, name) < 0 ? undefined : [id[0] ?? 0n, decodeText(name)];
    return new Map(list(entry));
  }

  /** The changes that are stored and have yet to take effect, soonest first. */
  scheduled(): ScheduledChange[] {
    type Info = Structs['camsync_change_info'];
    return list((index) => filled<Info>((info) => c.camsync_scheduled_at(this.handle, index, info))).map((change) => ({
      ...change,
      params: parameters().flatMap(({ id, name }) => ((change.params >> BigInt(id)) & 1n ? [name] : [])),
    }));
  }

  /** In order of time. A replay has all of its log's, and a live client those since it joined. */
  marks(): MarkInfo[] {
    type Info = Structs['camsync_mark_info'];
    return list((index) => filled<Info>((info) => c.camsync_mark_at(this.handle, index, info))).map(
      ({ playerCount, players, ...mark }) => ({ ...mark, players: players.slice(0, playerCount) }),
    );
  }

  /** The players that the cameras follow, or soon will: a server keeps them in spectators' snapshots. */
  neededPlayers(): bigint[] {
    const ids = new BigUint64Array(this.check(c.camsync_needed_players(this.handle, new BigUint64Array(), 0)));
    this.check(c.camsync_needed_players(this.handle, ids, ids.length));
    return [...ids];
  }

  /** Who is connected, with the option `peers`. */
  peers(): Peer[] {
    const role = new Int32Array(1);
    const name = new Uint8Array(CAMSYNC_NAME_SIZE);
    return list((index) =>
      c.camsync_peer_at(this.handle, index, role, name) < 0
        ? undefined
        : {
            id: c.camsync_peer_id(this.handle, index),
            name: decodeText(name),
            role: fromChoice('ROLE', role[0] ?? 0) as Role,
          },
    );
  }

  /** The daemon's rooms, with the option `rooms`. */
  rooms(): RoomInfo[] {
    return list((index) => filled<RoomInfo>((info) => c.camsync_room_at(this.handle, index, info)));
  }

  /** With the option `records`: the encoded snapshots and changes received since the last call. */
  records(): { kind: Choice<'RECORD'>; data: Uint8Array }[] {
    const at = new Uint32Array(1);
    const size = new Uint32Array(1);
    return list(() => {
      const kind = this.check(c.camsync_next_record(this.handle, at, size));
      if (!kind) return undefined;
      return { kind: fromChoice('RECORD', kind) as Choice<'RECORD'>, data: memory.bytes(at[0] ?? 0, size[0]).slice() };
    });
  }

  // Replaying a log

  /** Following starts afresh. */
  seek(time: number): void {
    this.check(c.camsync_seek(this.handle, time));
  }

  /** To the next mark of that name, or else to the first. */
  seekMark(name: string): void {
    this.check(c.camsync_seek_mark(this.handle, name));
  }

  /** Room seconds for each second of `update`: 1 plays, and 0 pauses. */
  setSpeed(speed: number): void {
    this.check(c.camsync_set_speed(this.handle, speed));
  }
}
