// Where the players come from: the room's feed, files dropped on the page, or stand-ins.
//
// Files and stand-ins are given to a client as a game would give them, as timed samples, so the
// monitors show the poses of `camsync solve` at any frame rate.
import { CamsyncError, type Client, type Player, Recording, type RoomEvent } from 'camsync';
import { ball, runner } from './standins';

export const CAST_MAX = 64;
const FILE_MAX_MIB = 128;
/** A stand-in has a sample at each multiple of this many seconds. */
const SAMPLE_SECONDS = 1 / 30;
/** After a join, a seek or a stall longer than this, a stand-in begins again, with this much past. */
const HISTORY_SECONDS = 1;

interface Loaded {
  file: string;
  recording: Recording;
}

/** What one client has been given of one player. */
interface Given {
  /** Undefined for a stand-in. */
  recording: Recording | undefined;
  /** The number of a stand-in's newest sample. */
  sample: number;
}

export class Cast {
  /** As the monitors show them. */
  players: Player[] = [];
  ids: bigint[] = [];
  balls = new Set<bigint>();
  private throwers: bigint[] = [];
  private readonly loaded = new Map<bigint, Loaded>();
  private readonly given = new WeakMap<Client, Map<bigint, Given>>();

  get source(): 'feed' | 'files' | 'stand-ins' {
    return this.loaded.size ? 'files' : 'stand-ins';
  }

  get files(): string[] {
    return [...new Set([...this.loaded.values()].map(({ file }) => file))];
  }

  get hasStandIns(): boolean {
    return this.ids.some((id) => !this.loaded.has(id));
  }

  /** Those whom a camera follows come first. A player that the roster calls a ball is one. */
  engage(followed: bigint[], roster: Map<bigint, string>): void {
    this.ids = [...new Set([...followed, ...this.loaded.keys(), ...roster.keys()])].slice(0, CAST_MAX);
    this.balls = new Set(this.ids.filter((id) => /\bball\b/i.test(roster.get(id) ?? '')));
    this.throwers = this.ids.filter((id) => !this.balls.has(id)).sort((a, b) => Number(a - b));
  }

  /** Gives the client its players, and updates it. `shown` says that the monitors show this client. */
  advance(client: Client, seconds: number, shown: boolean): RoomEvent[] {
    const gameTime = client.status().playTime + seconds;
    this.put(client, gameTime);
    const events = client.update(seconds, { gameTime });
    if (shown) this.players = this.ids.flatMap((id) => this.playerAt(id, gameTime) ?? []);
    return events;
  }

  /** Shows a replay at that room time. */
  seek(replay: Client, time: number): RoomEvent[] {
    replay.seek(time);
    this.withdraw(replay, () => true);
    return this.advance(replay, 0, true);
  }

  private givenTo(client: Client): Map<bigint, Given> {
    const given = this.given.get(client) ?? new Map<bigint, Given>();
    this.given.set(client, given);
    return given;
  }

  private withdraw(client: Client, unwanted: (id: bigint, given: Given) => boolean): void {
    const given = this.givenTo(client);
    for (const [id, each] of given) {
      if (!unwanted(id, each)) continue;
      given.delete(id);
      each.recording?.forget(client, [id]);
      client.removePlayer(id);
    }
  }

  private put(client: Client, time: number): void {
    const given = this.givenTo(client);
    const needed = Math.floor(time / SAMPLE_SECONDS) + 1;
    const history = Math.round(HISTORY_SECONDS / SAMPLE_SECONDS);
    this.withdraw(client, (id, { recording, sample }) => {
      const jumped = !recording && Math.abs(needed - sample) > history;
      return jumped || !this.ids.includes(id) || recording !== this.loaded.get(id)?.recording;
    });
    for (const id of this.ids) {
      const each = given.get(id) ?? { recording: this.loaded.get(id)?.recording, sample: needed - history };
      given.set(id, each);
      if (each.recording) each.recording.put(client, time, [id]);
      else while (each.sample < needed) client.putPlayer(this.standIn(id, ++each.sample * SAMPLE_SECONDS));
    }
  }

  private standIn(id: bigint, time: number): Player {
    return this.balls.has(id) ? ball(id, time, this.throwers) : runner(id, time);
  }

  private playerAt(id: bigint, time: number): Player | undefined {
    const loaded = this.loaded.get(id);
    return loaded ? loaded.recording.at(id, time) : this.standIn(id, time);
  }

  /** A clip becomes the player `id`; a track names its own. Returns the players replaced. */
  async load(file: File, id: bigint): Promise<{ players: bigint[]; warnings: string[] }> {
    try {
      if (file.size > FILE_MAX_MIB << 20) throw new CamsyncError(`the limit is ${FILE_MAX_MIB} MiB`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const recording = new Recording(bytes, { name: file.name, player: id, loop: true });
      this.replace(() => {
        for (const player of recording.players) this.loaded.set(player, { file: file.name, recording });
      });
      return { players: recording.players, warnings: recording.warnings };
    } catch (error) {
      throw new CamsyncError(`${file.name}: ${error instanceof CamsyncError ? error.message : 'it could not be read'}`);
    }
  }

  /** Back to stand-ins. */
  clear(): void {
    this.replace(() => this.loaded.clear());
  }

  /** Closes the recordings that `change` leaves with no player. */
  private replace(change: () => void): void {
    const inUse = (): Set<Recording> => new Set([...this.loaded.values()].map(({ recording }) => recording));
    const before = inUse();
    change();
    const after = inUse();
    for (const recording of before) if (!after.has(recording)) recording.close();
  }
}
