// The one place that gives clients their players, and updates them.
//
// In a room with a feed, the live client has the real players and the level from the library, and a
// replay has them from PastFeed. In any other room they are a Rehearsal's.
import { CamsyncError, type Client, type Player, type RoomEvent, type Status } from 'camsync';
import { type AskRoom, PastFeed } from './past';
import { Rehearsal } from './rehearsal';

/** Samples are put this far ahead: a live client moves by the room's clock, and not by its step. */
const LEAD_SECONDS = 0.25;

export class Cast {
  /** As the monitors show them. */
  players: Player[] = [];
  private readonly rehearsal = new Rehearsal();
  private past = new PastFeed(() => Promise.reject(new CamsyncError('no room has been joined')));
  private live: { client: Client; epoch: bigint; playTime: number } | undefined;
  /** A feed has been seen in this room. It may fall silent, as between maps: no stand-in then appears. */
  private fed = false;
  /** The players of the past that each replay has been given. */
  private readonly pastIds = new WeakMap<Client, Set<bigint>>();

  /** Call it for each room that is joined. */
  join(ask: AskRoom): void {
    this.past.clear();
    this.past = new PastFeed(ask);
  }

  get source(): 'feed' | 'files' | 'stand-ins' {
    return this.fed ? 'feed' : this.files.length ? 'files' : 'stand-ins';
  }

  /** Why the past's players or level are missing, or ''. */
  get trouble(): string {
    return this.past.trouble;
  }

  get ids(): bigint[] {
    return this.fed ? this.players.map(({ id }) => id) : this.rehearsal.ids;
  }

  get balls(): Set<bigint> {
    return this.rehearsal.balls;
  }

  get files(): string[] {
    return this.rehearsal.files;
  }

  get hasStandIns(): boolean {
    return !this.fed && this.rehearsal.hasStandIns;
  }

  engage(followed: bigint[], roster: Map<bigint, string>): void {
    this.rehearsal.engage(followed, roster);
  }

  load(file: File, id: bigint): ReturnType<Rehearsal['load']> {
    return this.rehearsal.load(file, id);
  }

  clear(): void {
    this.rehearsal.clear();
  }

  /** Gives the client its players, and updates it. `shown` says that the monitors show this client. */
  advance(client: Client, seconds: number, shown: boolean): RoomEvent[] {
    const before = client.status();
    const expected = before.shownTime + seconds * (before.rewind ? before.rewindSpeed : before.gameRate);
    this.put(client, before, expected);
    const events = client.update(seconds, { roomClock: true });
    const after = client.status();
    if (after.state !== 'replay') this.noteLive(client, after);
    // A join, a rewind or a new map has moved the instant away from the samples.
    if (Math.abs(after.shownTime - expected) > LEAD_SECONDS && this.put(client, after, after.shownTime))
      events.push(...client.update(0, { roomClock: true }));
    if (shown) this.players = client.players();
    return events;
  }

  /** Shows a replay at that room time. Its real players may take a moment to come: see `prepare`. */
  seek(replay: Client, time: number): RoomEvent[] {
    this.restart(replay, time);
    this.past.jump(replay.status());
    return this.advance(replay, 0, true);
  }

  /** Resolves when the replay's next frame can be drawn with its real players and level. */
  async prepare(replay: Client): Promise<void> {
    if (this.live) await this.past.prepare(replay.status(), this.live.playTime, this.fed);
  }

  private noteLive(client: Client, { epoch, playTime, feed }: Status): void {
    if (client !== this.live?.client || epoch !== this.live.epoch) {
      this.fed = false;
      this.past.clear();
    }
    this.live = { client, epoch, playTime };
    // The library drops the players that were put when the feed's come.
    if (feed) this.rehearsal.forget(client);
    else if (this.past.found) for (const id of this.rehearsal.forget(client)) client.removePlayer(id);
    this.fed ||= feed || this.past.found;
  }

  private restart(replay: Client, time: number): void {
    replay.seek(time);
    for (const id of [...this.rehearsal.forget(replay), ...(this.pastIds.get(replay) ?? [])]) replay.removePlayer(id);
    this.past.forget(replay);
    this.pastIds.delete(replay);
  }

  /** False if the library has the players itself. */
  private put(client: Client, status: Status, time: number): boolean {
    const isReplay = status.state === 'replay';
    const fed = this.fed || this.past.found;
    if (isReplay && this.past.step(client, status, this.live?.playTime ?? 0, fed))
      this.restart(client, status.playTime);
    if (!fed) this.rehearsal.put(client, time + LEAD_SECONDS);
    else if (isReplay) this.putPast(client, status, time + LEAD_SECONDS);
    return !fed || isReplay;
  }

  private putPast(replay: Client, status: Status, time: number): void {
    const recording = this.past.playersFor(status);
    recording?.put(replay, time);
    this.pastIds.set(replay, new Set([...(this.pastIds.get(replay) ?? []), ...(recording?.players ?? [])]));
  }
}
