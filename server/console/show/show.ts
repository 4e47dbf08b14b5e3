// The room as the page shows it, live or from its log. Panels read it a few times a second, and change
// the room only through `send` and `edits`, which check the role and the link and await the answer.
import {
  type CameraInfo,
  CamsyncError,
  Client,
  parameters,
  type Role,
  ROLES,
  type RoomEvent,
  type Status,
} from 'camsync';
import { attempt, notify } from '../page/notices';
import type { Cast } from '../scene/cast';
import { Edits } from './edits';
import { History } from './history';
import { askRoom, DEFAULT_LOGIN, DEFAULT_NAME, type Login, saveLogin } from './login';
import { CameraOrder } from './order';
import { cameraPatch, type Patch, type Values } from './patch';
import { Playback } from './playback';
import { Preferences } from './preferences';
import { Requests } from './requests';

export const ASPECT = 16 / 9;

/** All that lasts as long as one login. */
interface Connection {
  login: Login;
  client: Client;
  requests: Requests;
  edits: Edits;
}

/** All that lasts until the room is reset. */
interface Match {
  history: History;
  playback: Playback;
  order: CameraOrder;
  /** The log is fetched unasked once, and again after a gap in what the link brought. */
  logWanted: boolean;
}

export class Show {
  status: Status;
  /** In the order of their tiles. */
  cameras: CameraInfo[] = [];
  roster = new Map<bigint, string>();
  /** The room time on show. */
  time = 0;
  /** Whether the room has been reset while this page watched. */
  wasReset = false;
  readonly preferences = new Preferences();
  private connection: Connection;
  private match: Match;
  private chosen = '';

  /** It is in no room until `join`. */
  constructor(readonly cast: Cast) {
    this.connection = this.connectionOf(DEFAULT_LOGIN, new Client());
    this.status = this.live.status();
    this.match = this.newMatch();
  }

  private connectionOf(login: Login, client: Client): Connection {
    const requests = new Requests(client);
    const edits = new Edits(
      client,
      requests,
      (role) => this.demand(role),
      (patch) => this.followRename(patch),
    );
    return { login, client, requests, edits };
  }

  private newMatch(): Match {
    const history = new History(this.login);
    const order = new CameraOrder(this.login.room, this.status.epoch);
    return { history, order, playback: new Playback(history, this.cast), logWanted: true };
  }

  /** Stays in the present room if the new login is not well formed. */
  join(login: Login): void {
    const { room, token, name } = login;
    const server = new URL('.', location.href).href;
    const client = new Client({ server, room, token, name: name || DEFAULT_NAME, peers: true, feedIfAny: true });
    saveLogin(login);
    this.cast.join((route, query) => askRoom(login, `/${route}`, query));
    this.live.close();
    this.connection = this.connectionOf(login, client);
    this.status = this.live.status();
    this.wasReset = false;
    this.startMatch();
    this.look();
  }

  private startMatch(): void {
    this.playback.stop();
    this.edits.forget();
    this.match = this.newMatch();
    this.chosen = '';
  }

  get login(): Login {
    return this.connection.login;
  }

  get live(): Client {
    return this.connection.client;
  }

  get edits(): Edits {
    return this.connection.edits;
  }

  get history(): History {
    return this.match.history;
  }

  get playback(): Playback {
    return this.match.playback;
  }

  get order(): CameraOrder {
    return this.match.order;
  }

  /** The client whose cameras are on the monitors. */
  get shown(): Client {
    return this.playback.client ?? this.live;
  }

  get inPast(): boolean {
    return Boolean(this.playback.client);
  }

  get connected(): boolean {
    return this.status.state === 'live';
  }

  /** Whether the page's token keeps it well behind the room. */
  get delayed(): boolean {
    return this.connected && this.status.delayed;
  }

  /** Connected as far as the link knows, but a change has gone unanswered. */
  get stalled(): boolean {
    return this.connected && this.connection.requests.overdue;
  }

  get program(): CameraInfo | undefined {
    return this.cameras.find((camera) => camera.program);
  }

  /** The camera in the preview and under the controls. */
  get selected(): CameraInfo | undefined {
    return this.named(this.chosen) ?? this.program;
  }

  named(name: string): CameraInfo | undefined {
    return this.cameras.find((camera) => camera.name === name);
  }

  select(camera: string): void {
    this.chosen = camera;
  }

  playerName(id: bigint): string {
    return this.roster.get(id) ?? `Player ${id}`;
  }

  /** Those on the roster or in the pictures, and `also`, by id. */
  playerIds(also: bigint[] = []): bigint[] {
    return [...new Set([...this.roster.keys(), ...this.cast.ids, ...also])].sort((a, b) => Number(a - b));
  }

  step(seconds: number): void {
    const events = this.cast.advance(this.live, seconds, !this.inPast);
    const before = this.status;
    this.status = this.live.status();
    if (this.status.epoch !== before.epoch) this.changeEpoch(before);
    this.connection.requests.settle(events, this.status);
    this.history.watch(this.live, this.status, events);
    this.fetchLogIfWanted(events);
    for (const { type, text } of [...events, ...this.playback.step(seconds, this.status)])
      if (type === 'warning') notify(text, 'error');
    this.look();
  }

  private changeEpoch(before: Status): void {
    this.startMatch();
    if (!before.rev) return;
    this.wasReset = true;
    notify('the room was reset: its clock and its timeline have started again');
  }

  private fetchLogIfWanted(events: RoomEvent[]): void {
    this.match.logWanted ||= events.some(({ type }) => type === 'snapshot');
    if (!this.match.logWanted || !this.connected || !this.status.rev) return;
    this.match.logWanted = false;
    attempt(() => this.history.catchUp(this.status));
  }

  private look(): void {
    this.time = this.shown.status().playTime;
    const present = this.live.cameras();
    this.order.admit(present);
    this.cameras = this.order.sorted(this.playback.client?.cameras() ?? present);
    this.chosen ||= this.program?.name ?? '';
  }

  /** The players that a camera follows or looks at. */
  playersOf(camera: string): bigint[] {
    const params = parameters().filter(({ type }) => type === 'player' || type === 'group');
    return params.flatMap(({ name }) => this.shown.get(camera, name)).filter((id) => typeof id === 'bigint');
  }

  /** Looks up who is to be drawn, which costs too much for every frame. */
  recast(): void {
    this.roster = this.shown.roster();
    this.cast.engage(
      this.cameras.flatMap(({ name }) => this.playersOf(name)),
      this.roster,
    );
  }

  /** Shows the room as it was at `time`. */
  async seek(time: number): Promise<void> {
    await this.playback.seek(time, this.status);
    this.look();
  }

  pauseAt(time: number): Promise<void> {
    this.playback.paused = true;
    return this.seek(time);
  }

  goLive(): void {
    this.playback.stop();
    this.look();
  }

  /** Why this page cannot make a change that takes `role`, wherever its timeline is; or ''. */
  linkObstacle(role: Role = 'operator'): string {
    if (!this.connected) return 'not connected, so nothing can be changed';
    if (this.status.role === 'viewer') return "this page is read-only: it has a viewer's token";
    return ROLES.indexOf(this.status.role) < ROLES.indexOf(role) ? "that takes a director's token" : '';
  }

  /** Why this page cannot make such a change just now; or ''. */
  obstacle(role?: Role): string {
    return this.linkObstacle(role) || (this.inPast ? 'this is a replay: return to live to make changes' : '');
  }

  demand(role?: Role): void {
    const obstacle = this.obstacle(role);
    if (obstacle) throw new CamsyncError(obstacle, 'forbidden');
  }

  /** Throws unless `camera` may be changed. Setting one that has gone would make it again. */
  demandCamera(camera: string): void {
    this.demand();
    if (!this.named(camera)) throw new CamsyncError(`the camera “${camera}” has gone, so that change was dropped`);
  }

  /** For a change that cannot be undone. `what` is for messages, such as `the cut to “wide”`. */
  send(what: string, role: Role, write: (client: Client) => void, deadline?: number): Promise<void> {
    this.demand(role);
    return this.connection.requests.send(what, write, deadline);
  }

  set(camera: string, values: Values): Promise<void> {
    this.demandCamera(camera);
    return this.edits.apply(
      `the change of ${Object.keys(values).join(', ')} on “${camera}”`,
      cameraPatch(camera, values),
    );
  }

  /** As on a vision mixer, taking the preview leaves the camera that was on air in the preview. */
  async take(camera: string, blended: boolean): Promise<void> {
    const [leaving, previewed] = [this.program?.name, this.selected?.name];
    const what = `the ${blended ? 'blend' : 'cut'} to “${camera}”`;
    await this.send(what, 'director', (client) => client.take(camera, blended ? this.preferences.blend : {}));
    if (leaving !== undefined && previewed === camera && this.chosen === camera) this.select(leaving);
  }

  /** A camera keeps its key, and its place in the preview, under a new name. */
  private followRename({ renamed }: Patch): void {
    if (!renamed) return;
    const place = this.order.placeOf(renamed.from);
    if (place >= 0) this.order.move(renamed.to, place);
    if (this.chosen === renamed.from) this.select(renamed.to);
  }
}
