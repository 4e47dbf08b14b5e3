// A camsync_client, live or replaying. A call that the library refuses throws a Refusal.
import { CAMSYNC_NAME_SIZE, CS_GROUP_MAX, type Functions, type Structs } from './abi';
import { type Library, list, Refusal } from './wasm';

export type Pose = Structs['camsync_pose'];
export type Camera = Structs['camsync_camera_info'];
export type Status = Structs['camsync_status'];
export type Player = Structs['camsync_player'];
export type Rail = Structs['camsync_rail_info'];
export type RoomEvent = Structs['camsync_event'];
export type Change = Structs['cs_wasm_change'];
export type Blend = Partial<Structs['camsync_blend']>;

export interface Peer {
  name: string;
  role: number;
}

export class Client {
  private readonly c: Functions;

  constructor(
    private readonly library: Library,
    private readonly handle: number,
  ) {
    this.c = library.c;
    library.check(handle, 1);
  }

  private check(result: number): number {
    if (result < 0) throw new Refusal(this.c.camsync_last_error(this.handle));
    return result;
  }

  close(): void {
    this.c.camsync_close(this.handle);
  }

  putPlayer(player: Player): void {
    this.check(this.c.camsync_put_player(this.handle, this.library.put('camsync_player', player)));
  }

  removePlayer(id: bigint): void {
    this.c.camsync_remove_player(this.handle, id);
  }

  update(seconds: number): void {
    this.check(this.c.camsync_update(this.handle, seconds));
  }

  seek(time: number): void {
    this.check(this.c.camsync_seek(this.handle, time));
  }

  /** null is the program. */
  solve(camera: string | null, aspect: number): Pose {
    const at = this.library.put('camsync_pose');
    this.c.camsync_solve(this.handle, camera, aspect, at);
    return this.library.get('camsync_pose', at);
  }

  status(): Status {
    const at = this.library.put('camsync_status');
    this.check(this.c.camsync_get_status(this.handle, at));
    return this.library.get('camsync_status', at);
  }

  events(): RoomEvent[] {
    return list(() => this.library.read('camsync_event', (at) => this.c.camsync_poll(this.handle, at), 1));
  }

  cameras(): Camera[] {
    return list((index) =>
      this.library.read('camsync_camera_info', (at) => this.c.camsync_camera_at(this.handle, index, at)),
    );
  }

  rails(): Rail[] {
    return list((index) =>
      this.library.read('camsync_rail_info', (at) => this.c.camsync_rail_at(this.handle, index, at)),
    );
  }

  /** The changes that have yet to take effect, soonest first. */
  queue(): Change[] {
    return list((index) =>
      this.library.read('cs_wasm_change', (at) => this.c.cs_wasm_queue_at(this.handle, index, at)),
    );
  }

  railPosition(rail: string, metres: number): number[] {
    const at = this.library.scratch(24);
    this.check(this.c.camsync_rail_position(this.handle, rail, metres, at));
    return this.library.numbers(at, 3);
  }

  /** The entries of a list whose items are a number and a name. */
  private named<Item>(call: Functions['camsync_peer_at'], make: (at: number, name: string) => Item): Item[] {
    return list((index) => {
      const at = this.library.scratch(8 + CAMSYNC_NAME_SIZE);
      return call(this.handle, index, at, at + 8) < 0 ? undefined : make(at, this.library.text(at + 8));
    });
  }

  roster(): Map<bigint, string> {
    return new Map(
      this.named(this.c.camsync_roster_at, (at, name) => [this.library.ids(at, 1)[0] ?? 0n, name] as const),
    );
  }

  peers(): Peer[] {
    return this.named(this.c.camsync_peer_at, (at, name) => ({ name, role: this.library.integer(at) }));
  }

  /** The value last set: three numbers, of which a plain parameter uses the first. */
  goal(camera: string, param: number): number[] {
    const at = this.library.scratch(24);
    this.check(this.c.camsync_get(this.handle, camera, param, at));
    return this.library.numbers(at, 3);
  }

  /** The value on the timeline now. */
  current(camera: string, param: number): number {
    const at = this.library.scratch(24);
    this.check(this.c.camsync_get_current(this.handle, camera, param, at));
    return this.library.numbers(at, 1)[0] ?? 0;
  }

  players(camera: string, param: number): bigint[] {
    const at = this.library.scratch(8 * CS_GROUP_MAX);
    return this.library.ids(at, this.check(this.c.camsync_get_players(this.handle, camera, param, at, CS_GROUP_MAX)));
  }

  text(camera: string, param: number): string {
    const at = this.library.scratch(CAMSYNC_NAME_SIZE);
    this.check(this.c.camsync_get_text(this.handle, camera, param, at));
    return this.library.text(at);
  }

  stage(camera: string, param: number, text: string): void {
    this.check(this.c.camsync_set_text(this.handle, camera, param, text));
  }

  stageCopy(camera: string, from: string): void {
    this.check(this.c.camsync_copy(this.handle, camera, from));
  }

  commit(blend: Blend = {}): void {
    this.check(this.c.camsync_commit(this.handle, this.library.put('camsync_blend', blend)));
  }

  drag(camera: string): void {
    this.check(this.c.camsync_drag(this.handle, camera));
  }

  release(camera: string): void {
    this.check(this.c.camsync_release(this.handle, camera));
  }

  breakHold(camera: string): void {
    this.check(this.c.camsync_break_hold(this.handle, camera));
  }

  take(camera: string, blend: Blend): void {
    this.check(this.c.camsync_take(this.handle, camera, this.library.put('camsync_blend', blend)));
  }

  remove(camera: string): void {
    this.check(this.c.camsync_remove(this.handle, camera));
  }

  cancel(rev: bigint): void {
    this.check(this.c.camsync_cancel(this.handle, rev));
  }

  mark(name: string): void {
    this.check(this.c.camsync_mark(this.handle, name));
  }
}
