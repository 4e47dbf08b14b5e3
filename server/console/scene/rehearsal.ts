// The players of a room with no feed: tracks and clips that are dropped on the page, and stand-ins.
//
// They are given to a client as a game would give them, as timed samples, so the monitors show the
// poses of `camsync solve` at any frame rate.
import { CamsyncError, type Client, type Player, Recording } from 'camsync';
import { ball, runner } from './standins';

const PLAYERS_MAX = 64;
const FILE_MAX_MIB = 128;
/** A stand-in has a sample at each multiple of this many seconds. */
const SAMPLE_SECONDS = 1 / 30;
/** After a join, a seek or a stall of more samples than this, a stand-in begins again with as many. */
const HISTORY_SAMPLES = 30;

/** What one client has been given of one player. */
interface Given {
  /** Undefined for a stand-in. */
  recording: Recording | undefined;
  /** The number of a stand-in's newest sample. */
  sample: number;
}

export class Rehearsal {
  ids: bigint[] = [];
  balls = new Set<bigint>();
  private throwers: bigint[] = [];
  private readonly loaded = new Map<bigint, { file: string; recording: Recording }>();
  private readonly given = new WeakMap<Client, Map<bigint, Given>>();

  get files(): string[] {
    return [...new Set([...this.loaded.values()].map(({ file }) => file))];
  }

  get hasStandIns(): boolean {
    return this.ids.some((id) => !this.loaded.has(id));
  }

  /** Those whom a camera follows come first. A player that the roster calls a ball is one. */
  engage(followed: bigint[], roster: Map<bigint, string>): void {
    this.ids = [...new Set([...followed, ...this.loaded.keys(), ...roster.keys()])].slice(0, PLAYERS_MAX);
    this.balls = new Set(this.ids.filter((id) => /\bball\b/i.test(roster.get(id) ?? '')));
    this.throwers = this.ids.filter((id) => !this.balls.has(id)).sort((a, b) => Number(a - b));
  }

  /** Gives the client the samples that it needs to show game times up to `time`. */
  put(client: Client, time: number): void {
    const given = this.givenTo(client);
    const needed = Math.floor(time / SAMPLE_SECONDS) + 1;
    for (const [id, { recording, sample }] of given) {
      const jumped = !recording && Math.abs(needed - sample) > HISTORY_SAMPLES;
      if (!jumped && this.ids.includes(id) && recording === this.loaded.get(id)?.recording) continue;
      this.forget(client, [id]);
      client.removePlayer(id);
    }
    for (const id of this.ids) {
      const each = given.get(id) ?? { recording: this.loaded.get(id)?.recording, sample: needed - HISTORY_SAMPLES };
      given.set(id, each);
      if (each.recording) each.recording.put(client, time, [id]);
      else while (each.sample < needed) client.putPlayer(this.standIn(id, ++each.sample * SAMPLE_SECONDS));
    }
  }

  /** For a client that no longer has these players. Returns them. */
  forget(client: Client, ids = [...this.givenTo(client).keys()]): bigint[] {
    const given = this.givenTo(client);
    for (const id of ids) {
      given.get(id)?.recording?.forget(client, [id]);
      given.delete(id);
    }
    return ids;
  }

  private givenTo(client: Client): Map<bigint, Given> {
    const given = this.given.get(client) ?? new Map<bigint, Given>();
    this.given.set(client, given);
    return given;
  }

  private standIn(id: bigint, time: number): Player {
    return this.balls.has(id) ? ball(id, time, this.throwers) : runner(id, time);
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
