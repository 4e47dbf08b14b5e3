// The room's past on this page's monitors: a replay of the log that can be moved, paused and slowed.
// Nobody else sees it. While it plays on past the end of its copy of the log, it fetches a newer one.
import { CamsyncError, type Client, type RoomEvent, type Status } from 'camsync';
import { attempt } from '../page/notices';
import type { Cast } from '../scene/cast';
import type { History } from './history';

/** A preview is stepped this far past its end, so that rounding cannot leave it short. */
const OVERSHOOT_SECONDS = 0.001;

export class Playback {
  /** Set while the page shows the past. */
  client: Client | undefined;
  paused = false;
  /** While an instant replay is being tried out: the moment to return to, when, and the speed till then. */
  private trial: { moment: number; until: number; speed: number } | undefined;
  /** The revision of the copy of the log that `client` plays. */
  private rev = 0n;
  private wantedTime: number | undefined;

  constructor(
    private readonly history: History,
    private readonly cast: Cast,
  ) {}

  /** Of calls that overlap, the last wins. */
  async seek(time: number, live: Status): Promise<void> {
    if (!live.rev) throw new CamsyncError('nothing has happened in this room yet');
    this.trial = undefined;
    this.wantedTime = Math.max(0, Math.min(time, live.playTime));
    if (live.state === 'live' && (!this.client || time > this.history.time)) await this.history.catchUp(live);
    this.moveToWantedTime();
  }

  private moveToWantedTime(): void {
    if (this.wantedTime !== undefined) this.cast.seek(this.newestClient(), this.wantedTime);
  }

  private newestClient(): Client {
    if (this.client && this.rev === this.history.rev) return this.client;
    const client = this.history.replay();
    this.client?.close();
    this.rev = this.history.rev;
    return (this.client = client);
  }

  get previewed(): number | undefined {
    return this.trial?.moment;
  }

  /** Plays on for `seconds` of the room at `speed`, and then pauses at `moment`. */
  preview(moment: number, seconds: number, speed: number): void {
    if (this.client) this.trial = { moment, speed, until: this.client.status().playTime + seconds };
    this.paused = false;
  }

  stop(): void {
    this.client?.close();
    this.client = this.wantedTime = this.trial = undefined;
    this.paused = false;
  }

  /** Each frame. It never gets ahead of the live room. */
  step(seconds: number, live: Status): RoomEvent[] {
    if (!this.client) return [];
    const time = this.client.status().playTime;
    if (time >= this.history.time && !this.paused && live.state === 'live') attempt(() => this.fetchOrPause(live));
    if (time >= this.history.time && this.rev !== this.history.rev) this.cast.seek(this.newestClient(), time);
    if (this.trial && time >= this.trial.until) {
      this.cast.seek(this.client, this.trial.moment);
      [this.paused, this.trial] = [true, undefined];
    }
    const end = Math.min(live.playTime, (this.trial?.until ?? Infinity) + OVERSHOOT_SECONDS);
    const step = this.paused ? 0 : Math.max(0, Math.min(seconds * (this.trial?.speed ?? 1), end - time));
    return this.cast.advance(this.client, step, true);
  }

  private async fetchOrPause(live: Status): Promise<void> {
    try {
      await this.history.catchUp(live);
    } catch (error) {
      this.paused = true;
      throw error;
    }
  }
}
