// The room's past. What was on air is read off a client that plays the room, never off the records,
// since a record may be cancelled or find its camera gone. A replay of the log gives the time before
// the page joined, and the live client the time since.
import { CamsyncError, Client, listLog, type MarkInfo, type RoomEvent, type Status } from 'camsync';
import { askRoom, type Login } from './login';
import { programOf } from './patch';

const LOG_MAX_MIB = 256;

export interface Moment {
  time: number;
  name: string;
}

/** Adds to `shots` what went on air in an update of `client` that gave these events and ended at `time`. */
function noteShots(shots: Moment[], client: Client, events: RoomEvent[], time: number): void {
  const cameras = client.cameras();
  const note = (shot: Moment): void => {
    if (shot.name !== (shots.at(-1)?.name ?? '')) shots.push(shot);
  };
  for (const { type, name, time } of events)
    if (type === 'take' && cameras.some((camera) => camera.name === name)) note({ time, name });
  note({ time, name: programOf(client) ?? '' });
}

export class History {
  /** What went on air, in order. An empty name is a room with no camera. */
  shots: Moment[] = [];
  /** In order. */
  marks: MarkInfo[] = [];
  /** The seconds in which anything changed. */
  readonly busySeconds = new Set<number>();
  /** The copy of the log has everything up to this revision and play time. */
  rev = 0n;
  time = 0;
  private log: Uint8Array | undefined;
  private seenRev = 0n;
  private markNumber = 0;
  private fetching: Promise<void> | undefined;

  constructor(private readonly login: Login) {}

  /** Never the same twice, even before the last mark has come back from the daemon. */
  nextMarkNumber(): number {
    return (this.markNumber = Math.max(this.markNumber, this.marks.length) + 1);
  }

  /** After each update of the live client. */
  watch(live: Client, status: Status, events: RoomEvent[]): void {
    if (this.seenRev && status.rev !== this.seenRev) this.busySeconds.add(Math.floor(status.playTime));
    this.seenRev = status.rev;
    noteShots(this.shots, live, events, status.playTime);
    const marked = events.flatMap(({ type, rev }) => (type === 'mark' ? [rev] : []));
    if (marked.length) this.addMarks(live.marks().filter(({ rev }) => marked.includes(rev)));
  }

  private addMarks(marks: MarkInfo[]): void {
    const known = new Set(this.marks.map(({ rev }) => rev));
    const added = marks.filter(({ rev }) => !known.has(rev));
    this.marks = [...this.marks, ...added].sort((a, b) => a.time - b.time);
  }

  /** Brings the copy of the log up to `status`. */
  async catchUp(status: Status): Promise<void> {
    // A fetch that is already under way may be for an earlier revision.
    while (status.rev > this.rev)
      await (this.fetching ??= this.fetch(status).finally(() => (this.fetching = undefined)));
  }

  /** A client that plays the copy of the log as it is now. */
  replay(): Client {
    if (!this.log) throw new CamsyncError('the daemon is out of reach');
    return new Client({ log: this.log });
  }

  private async fetch({ rev, playTime }: Status): Promise<void> {
    const response = await askRoom(this.login, '/log');
    if (Number(response.headers.get('content-length')) > LOG_MAX_MIB << 20) {
      await response.body?.cancel();
      throw new CamsyncError(`the room's log is over ${LOG_MAX_MIB} MiB, too long for the timeline`);
    }
    this.log = new Uint8Array(await response.arrayBuffer());
    this.rev = rev;
    this.time = playTime;
    this.read(this.log);
  }

  /** Replaces what is known up to `this.time` with what the log shows. */
  private read(log: Uint8Array): void {
    const records = listLog(log).filter(({ time }) => time <= this.time);
    const replay = this.replay();
    const shots: Moment[] = [];
    try {
      for (const { kind, time } of [{ kind: 'take', time: 0 }, ...records].sort((a, b) => a.time - b.time)) {
        if (time) this.busySeconds.add(Math.floor(time));
        if (kind === 'take' || kind === 'remove' || (kind === 'set' && !shots.at(-1)?.name))
          noteShots(shots, replay, replay.update(0, { playTime: time }), time);
      }
      const later = ({ time }: Moment): boolean => time > this.time;
      this.addMarks(replay.marks().filter((mark) => !later(mark)));
      this.shots = [...shots, ...this.shots.filter(later)].filter(({ name }, at, all) => name !== all[at - 1]?.name);
    } finally {
      replay.close();
    }
  }
}
