// The room's past: its log as last fetched, and what has been seen live since.
import {
  CAMSYNC_EVENT_MARK,
  CAMSYNC_EVENT_TAKE,
  CS_CANCEL,
  CS_MARK,
  CS_SET,
  CS_TAKE,
  type Structs,
} from './library/abi';
import { Client, type RoomEvent, type Status } from './library/client';
import { type Library, Refusal } from './library/wasm';
import { askRoom, type Login } from './login';

const LOG_MAX_MIB = 256;

export interface Moment {
  time: number;
  name: string;
}

export class History {
  /** Each by revision. The first camera made counts as a take. */
  readonly takes = new Map<bigint, Moment>();
  readonly marks = new Map<bigint, Moment>();
  /** The seconds in which anything changed. */
  readonly busySeconds = new Set<number>();
  /** The copy of the log has everything up to this revision and play time. */
  rev = 0n;
  time = 0;
  private seenRev = 0n;
  private markNumber = 0;
  private fetching: Promise<void> | undefined;
  private hasCamera = false;
  private forgotten = false;

  constructor(
    private readonly library: Library,
    private readonly login: Login,
  ) {}

  /** Keeps a fetch still under way from replacing another room's log. */
  forget(): void {
    this.forgotten = true;
  }

  /** Never the same twice, even before the last mark has come back from the daemon. */
  nextMarkNumber(): number {
    return (this.markNumber = Math.max(this.markNumber, this.marks.size) + 1);
  }

  watch(status: Status, events: RoomEvent[]): void {
    if (this.seenRev && status.rev !== this.seenRev) this.busySeconds.add(Math.floor(status.play_time));
    this.seenRev = status.rev;
    for (const { type, rev, time, name } of events) {
      if (type === CAMSYNC_EVENT_TAKE) this.takes.set(rev, { time, name });
      if (type === CAMSYNC_EVENT_MARK) this.marks.set(rev, { time, name });
    }
  }

  /** Brings the copy of the log up to `status`. */
  async catchUp(status: Status): Promise<void> {
    if (status.rev <= this.rev) return;
    this.fetching ??= this.fetch(status).finally(() => (this.fetching = undefined));
    await this.fetching;
  }

  replay(): Client {
    return new Client(this.library, this.library.c.cs_wasm_tape_replay());
  }

  private async fetch(status: Status): Promise<void> {
    const response = await askRoom(this.login, 'log');
    if (Number(response.headers.get('content-length')) > LOG_MAX_MIB << 20) {
      await response.body?.cancel();
      throw new Refusal(`the room's log is over ${LOG_MAX_MIB} MiB, too long for the timeline`);
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (this.forgotten) return;
    const { library } = this;
    library.check(library.c.cs_wasm_tape_load(library.keep(bytes), bytes.length));
    const at = library.put('cs_wasm_cue');
    for (let seen = 0n; library.check(library.c.cs_wasm_tape_next(at)); seen++)
      if (seen >= this.rev) this.note(library.get('cs_wasm_cue', at));
    this.rev = status.rev;
    this.time = status.play_time;
  }

  private note({ kind, rev, id, time, name }: Structs['cs_wasm_cue']): void {
    const first = kind === CS_SET && !this.hasCamera;
    this.hasCamera ||= first;
    if (kind === CS_TAKE || first) this.takes.set(rev, { time, name });
    if (kind === CS_MARK) this.marks.set(rev, { time, name });
    if (kind === CS_CANCEL) for (const moments of [this.takes, this.marks]) moments.delete(id);
    this.busySeconds.add(Math.floor(time));
  }
}
