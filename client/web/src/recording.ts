import { CAMSYNC_PLAYBACK_SIZE } from './abi.js';
import type { Client, Player } from './client.js';
import { CamsyncError } from './error.js';
import { toId } from './memory.js';
import type { Axes, Id } from './parameters.js';
import { c, check, fileBytes, filled, lines, list, taken, whileOpen } from './runtime.js';

export interface RecordingOptions {
  /** The file's name, which warnings begin with. */
  name?: string;
  /** The player that a clip plays; 1 by default. A track names its own. */
  player?: Id;
  /** Those of a track's positions. They are given to clients in camsync's own. */
  axes?: Axes;
  /** Start again at the end. */
  loop?: boolean;
}

/** What players did over time: a track or a BVH clip, read as the camsync command reads it. */
export class Recording {
  readonly players: bigint[];
  /** What is doubtful about the file, such as a last frame that is cut short. */
  readonly warnings: string[];
  /** The time of the last sample. */
  readonly end: number;
  private pointer: number;
  private readonly indices: Map<bigint, number>;
  private readonly playbacks = new WeakMap<Client, Map<number, Uint8Array>>();

  constructor(file: string | Uint8Array, { name = 'the clip', player = 1, axes, loop }: RecordingOptions = {}) {
    const text = fileBytes(file);
    const handle = new Uint32Array(1);
    const options = { name, player, axes, loop: Number(loop ?? false) };
    const warnings = taken((lines) => c.cs_wasm_motions_read(text, text.length, options, handle, lines));
    const id = new BigUint64Array(1);
    this.pointer = handle[0] ?? 0;
    this.warnings = lines(warnings);
    this.players = list((index) => (c.cs_wasm_motion_id(this.pointer, index, id) < 0 ? undefined : id[0]));
    this.indices = new Map(this.players.map((each, index) => [each, index]));
    this.end = c.cs_wasm_motions_end(this.pointer);
  }

  private get handle(): number {
    return whileOpen(this.pointer, 'recording');
  }

  close(): void {
    c.cs_wasm_motions_close(this.pointer);
    this.pointer = 0;
  }

  private indexOf(player: Id): number {
    const index = this.indices.get(toId(player));
    if (index === undefined) throw new CamsyncError(`the recording has no player ${player}`, 'notFound');
    return index;
  }

  /** Gives the client the samples, with their own times, that it needs to show `gameTime`. */
  put(client: Client, gameTime: number, players: readonly Id[] = this.players): void {
    const playbacks = this.playbacks.get(client) ?? new Map<number, Uint8Array>();
    this.playbacks.set(client, playbacks);
    for (const index of players.map((player) => this.indexOf(player))) {
      const playback = playbacks.get(index) ?? new Uint8Array(CAMSYNC_PLAYBACK_SIZE);
      playbacks.set(index, playback);
      check(c.cs_wasm_motion_put(this.handle, index, playback, client.handle, gameTime), client.handle);
    }
  }

  /** Makes the next `put` begin again, for a client from which these players were removed. */
  forget(client: Client, players: readonly Id[] = this.players): void {
    for (const player of players) this.playbacks.get(client)?.delete(this.indexOf(player));
  }

  /** The player at that time, or undefined while it is absent. */
  at(player: Id, gameTime: number): Player | undefined {
    return filled((found) => c.cs_wasm_motion_at(this.handle, this.indexOf(player), gameTime, found), 1);
  }
}
