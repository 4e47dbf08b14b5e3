// The room as the page shows it, live or from its log, and what a director can do to it.
import { History } from './history';
import * as C from './library/abi';
import { type Blend, type Camera, Client, type RoomEvent, type Status } from './library/client';
import type { Table } from './library/table';
import { type Library, Refusal } from './library/wasm';
import type { Login } from './login';
import { attempt, notify } from './panels/notices';
import type { Cast } from './stage/cast';

export const ASPECT = 16 / 9;

export class Show {
  live: Client;
  status: Status;
  history: History;
  cameras: Camera[] = [];
  roster = new Map<bigint, string>();
  /** The room time on show. */
  time = 0;
  /** Set while the page shows the past. */
  replay: Client | undefined;
  paused = false;
  blend: Blend = { seconds: 1, ease: C.CAMSYNC_EASE_SMOOTH };
  private chosen = '';
  private wantedTime: number | undefined;
  private fetchedUnasked = false;

  constructor(
    private readonly library: Library,
    readonly table: Table,
    readonly cast: Cast,
    public login: Login,
  ) {
    this.live = this.connect();
    this.status = this.live.status();
    this.history = new History(library, login);
  }

  private connect(): Client {
    const { room, token, name } = this.login;
    return new Client(this.library, this.library.c.cs_wasm_join(location.host, room, token, name));
  }

  /** Stays in the present room if the new login is not well formed. */
  join(login: Login): void {
    const before = this.login;
    this.live.close();
    this.login = login;
    try {
      this.live = this.connect();
    } catch (error) {
      this.login = before;
      this.live = this.connect();
      throw error;
    } finally {
      this.startAfresh();
      this.step(0);
    }
  }

  private startAfresh(): void {
    this.goLive();
    this.history.forget();
    this.history = new History(this.library, this.login);
    this.fetchedUnasked = false;
  }

  /** The client whose cameras are on the monitors. */
  get shown(): Client {
    return this.replay ?? this.live;
  }

  get connected(): boolean {
    return this.status.state === C.CAMSYNC_STATE_LIVE;
  }

  get program(): Camera | undefined {
    return this.cameras.find((camera) => camera.flags & C.CAMSYNC_CAMERA_PROGRAM);
  }

  /** The camera in the preview and under the controls. */
  get selected(): Camera | undefined {
    return this.named(this.chosen) ?? this.program;
  }

  named(name: string): Camera | undefined {
    return this.cameras.find((camera) => camera.name === name);
  }

  select(camera: string): void {
    this.chosen = camera;
  }

  playerName(id: bigint): string {
    return this.roster.get(id) ?? `Player ${id}`;
  }

  step(seconds: number): void {
    this.advance(this.live, seconds);
    const before = this.status;
    this.status = this.live.status();
    if (this.status.epoch !== before.epoch) this.startAfresh();
    const events = this.live.events();
    this.history.watch(this.status, events);
    for (const event of events) this.report(event);
    this.fetchHistoryOnce();
    if (this.replay) this.stepReplay(this.replay, seconds);
    this.look();
  }

  private advance(client: Client, seconds: number): void {
    this.cast.perform(client, client.status().play_time + seconds, client === this.shown);
    client.update(seconds);
  }

  private look(): void {
    this.time = this.shown.status().play_time;
    this.cameras = this.shown.cameras();
    if (this.replay) this.roster = this.replay.roster();
    if (!this.chosen) this.chosen = this.program?.name ?? '';
  }

  /** Looks up who is on the stage, which costs too much for every frame. */
  recast(): void {
    this.roster = this.shown.roster();
    const params = this.table.params.filter(({ type }) => type === C.CS_TYPE_PLAYER || type === C.CS_TYPE_GROUP);
    const followed = this.cameras.flatMap(({ name }) => params.flatMap(({ id }) => this.shown.players(name, id)));
    this.cast.engage(followed, this.roster);
  }

  private report(event: RoomEvent): void {
    if (event.type === C.CAMSYNC_EVENT_REFUSED) notify(`Refused: ${event.text}`, 'error');
    if (event.type === C.CAMSYNC_EVENT_WARNING) notify(event.text, 'error');
    if (event.type === C.CAMSYNC_EVENT_SNAPSHOT) this.fetchedUnasked = false;
  }

  private fetchHistoryOnce(): void {
    if (this.fetchedUnasked || !this.connected || !this.cameras.length) return;
    this.fetchedUnasked = true;
    attempt(() => this.history.catchUp(this.status));
  }

  private stepReplay(replay: Client, seconds: number): void {
    const behindLog = this.time >= this.history.time && this.status.rev > this.history.rev;
    if (behindLog && !this.paused && this.connected) attempt(() => this.fetchOrPause());
    this.advance(replay, this.paused ? 0 : seconds);
    for (const event of replay.events()) this.report(event);
  }

  private async fetchOrPause(): Promise<void> {
    try {
      await this.history.catchUp(this.status);
    } catch (error) {
      this.paused = true;
      throw error;
    }
  }

  /** Shows the room as it was at `time`. Of calls that overlap, the last wins. */
  async seek(time: number): Promise<void> {
    if (!this.status.rev) throw new Refusal('nothing has happened in this room yet');
    this.wantedTime = Math.max(0, Math.min(time, this.status.play_time));
    if (this.connected && (!this.replay || time > this.history.time)) await this.history.catchUp(this.status);
    if (this.wantedTime === undefined) return; // eslint-disable-line @typescript-eslint/no-unnecessary-condition -- goLive may have run
    if (!this.history.rev) throw new Refusal('the daemon is out of reach');
    this.replay ??= this.history.replay();
    this.replay.seek(this.wantedTime);
    this.look();
    this.recast();
    this.cast.perform(this.replay, this.time, true);
    this.replay.update(0);
  }

  goLive(): void {
    this.replay?.close();
    this.replay = this.wantedTime = undefined;
    this.paused = false;
    this.look();
  }

  /** Why someone with less than `role`, or this page just now, cannot change the room; or ''. */
  obstacle(role: number = C.CAMSYNC_ROLE_OPERATOR): string {
    // A change made while away would be applied on reconnecting, long after it was meant.
    if (!this.connected) return 'not connected, so nothing can be changed';
    if (this.status.role === C.CAMSYNC_ROLE_VIEWER) return "this page is read-only: it has a viewer's token";
    if (this.replay) return 'this is a replay: return to live to make changes';
    return this.status.role < role ? "that takes a director's token" : '';
  }

  /** The live client, if the room may be changed. */
  writer(role?: number): Client {
    const obstacle = this.obstacle(role);
    if (obstacle) throw new Refusal(obstacle);
    return this.live;
  }

  /** The live client, if `camera` may be changed. Setting one that has gone would make it again. */
  editor(camera: string): Client {
    const client = this.writer();
    if (!this.named(camera)) throw new Refusal(`the camera “${camera}” has gone, so that change was dropped`);
    return client;
  }

  set(camera: string, param: number, text: string): void {
    this.editor(camera).stage(camera, param, text);
    this.live.commit();
  }

  take(camera: string, blended: boolean): void {
    this.writer(C.CAMSYNC_ROLE_DIRECTOR).take(camera, blended ? this.blend : {});
  }

  /** A new camera is a copy of `from`, or else follows the first player on the roster. */
  add(name: string, from?: string): void {
    if (this.named(name)) throw new Refusal(`there is already a camera "${name}"`);
    const [first] = this.roster.keys();
    if (from === undefined) this.writer().stage(name, C.CAMSYNC_TARGET, String(first ?? 'none'));
    else this.writer().stageCopy(name, from);
    this.live.commit();
    this.select(name);
  }
}
