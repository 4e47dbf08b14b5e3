// Who is on the stage. The daemon never sees bones, so they are stand-ins or come from a file.
import { CAMSYNC_BONE, CAMSYNC_PLAYER_WARP } from '../library/abi';
import type { Client, Player } from '../library/client';
import type { Table } from '../library/table';
import { type Library, Refusal } from '../library/wasm';
import { asUtf8 } from './encoding';
import { ball, runner } from './standins';
import { readTrack } from './track';

export const CAST_MAX = 64;
const FILE_MAX_MIB = 128;

interface Recording {
  file: string;
  /** A cs_motion. */
  motion: number;
  /** It starts again after this many seconds. */
  length: number;
}

interface Performance {
  time: number;
  ids: bigint[];
}

export class Cast {
  /** As last performed for the monitors. */
  players: Player[] = [];
  ids: bigint[] = [];
  balls = new Set<bigint>();
  private throwers: bigint[] = [];
  private readonly recordings = new Map<bigint, Recording>();
  private readonly performances = new WeakMap<Client, Performance>();

  constructor(
    private readonly library: Library,
    private readonly table: Table,
  ) {}

  get files(): string[] {
    return [...new Set([...this.recordings.values()].map(({ file }) => file))];
  }

  get hasStandIns(): boolean {
    return this.ids.some((id) => !this.recordings.has(id));
  }

  /** Those whom a camera follows come first. A player that the roster calls a ball is one. */
  engage(followed: bigint[], roster: Map<bigint, string>): void {
    this.ids = [...new Set([...followed, ...this.recordings.keys(), ...roster.keys()])].slice(0, CAST_MAX);
    this.balls = new Set(this.ids.filter((id) => /\bball\b/i.test(roster.get(id) ?? '')));
    this.throwers = this.ids.filter((id) => !this.balls.has(id)).sort((a, b) => Number(a - b));
  }

  /** Gives `client` the players as they are at room time `time`. */
  perform(client: Client, time: number, shown: boolean): void {
    const before = this.performances.get(client) ?? { time, ids: [] };
    const players = this.ids.flatMap((id) => this.playerAt(id, before.time, time) ?? []);
    const ids = players.map(({ id }) => id);
    for (const id of before.ids) if (!ids.includes(id)) client.removePlayer(id);
    for (const player of players) client.putPlayer(player);
    this.performances.set(client, { time, ids });
    if (shown) this.players = players;
  }

  private playerAt(id: bigint, previous: number, time: number): Player | undefined {
    const recording = this.recordings.get(id);
    const player = recording
      ? this.recorded(recording, previous, time)
      : this.balls.has(id)
        ? ball(id, time, this.throwers)
        : runner(id, time);
    // A join, a seek or a stall is not a sprint for the cameras to chase.
    const jumped = Math.abs(time - previous) > 1;
    return player && { ...player, id, flags: player.flags | (jumped ? CAMSYNC_PLAYER_WARP : 0) };
  }

  private recorded({ motion, length }: Recording, previous: number, time: number): Player | undefined {
    const lap = (at: number): number => (length > 0 ? Math.max(0, Math.floor(at / length)) : 0);
    const start = lap(time) * length;
    const { cs_wasm_motion_at: playerAt } = this.library.c;
    const player = this.library.read('camsync_player', (at) => playerAt(motion, previous - start, time - start, at), 1);
    if (player && lap(previous) !== lap(time)) player.flags |= CAMSYNC_PLAYER_WARP;
    return player;
  }

  /** A clip becomes the player `id`; a track names its own. Returns the players replaced. */
  async load(file: File, id: bigint): Promise<bigint[]> {
    try {
      if (file.size > FILE_MAX_MIB << 20) throw new Refusal(`the limit is ${FILE_MAX_MIB} MiB`);
      const bytes = asUtf8(new Uint8Array(await file.arrayBuffer()));
      const text = new TextDecoder().decode(bytes);
      const isClip = /\.bvh$/i.test(file.name) || /^\s*HIERARCHY/i.test(text);
      return this.adopt(file.name, isClip ? new Map([[id, this.readClip(bytes)]]) : this.readTrack(text));
    } catch (error) {
      throw new Refusal(`${file.name}: ${error instanceof Refusal ? error.message : 'it could not be read'}`);
    }
  }

  private adopt(file: string, motions: Map<bigint, number>): bigint[] {
    const length = Math.max(...[...motions.values()].map((motion) => this.library.c.cs_wasm_motion_end(motion)));
    for (const [id, motion] of motions) {
      this.drop(id);
      this.recordings.set(id, { file, motion, length });
    }
    return [...motions.keys()];
  }

  private readClip(bytes: Uint8Array): number {
    const { library } = this;
    const at = library.keep(bytes);
    const motion = library.c.cs_wasm_motion_from_bvh(at, bytes.length);
    library.c.cs_wasm_free(at);
    return library.check(motion, 1);
  }

  private readTrack(text: string): Map<bigint, number> {
    const { library } = this;
    const boneNames = this.table.params.find(({ id }) => id === CAMSYNC_BONE)?.choices ?? [];
    const motions = new Map<bigint, number>();
    try {
      for (const { player, gone, line } of readTrack(text, boneNames)) {
        const motion = motions.get(player.id) ?? library.check(library.c.cs_wasm_motion_create(), 1);
        motions.set(player.id, motion);
        library.check(library.c.cs_wasm_motion_add(motion, library.put('camsync_player', player), Number(gone), line));
      }
      for (const motion of motions.values()) library.check(library.c.cs_wasm_motion_seal(motion));
      if (!motions.size) throw new Refusal('there is no sample in it');
      return motions;
    } catch (error) {
      for (const motion of motions.values()) library.c.cs_wasm_motion_destroy(motion);
      throw error;
    }
  }

  private drop(id: bigint): void {
    const recording = this.recordings.get(id);
    if (recording) this.library.c.cs_wasm_motion_destroy(recording.motion);
    this.recordings.delete(id);
  }

  /** Back to stand-ins. */
  clear(): void {
    for (const id of this.recordings.keys()) this.drop(id);
  }
}
