// The real players and the level of a moment in the room's past, for a replay of its log.
//
// The daemon gives a span of its feed as a track. A few seconds are fetched at a time, ahead of
// the instant shown. After a jump the span starts earlier, so that the cameras are in step at once.
import { CamsyncError, type Client, Level, Recording, type Status } from 'camsync';

/** Fetches a route of the room, such as `track`, and rejects unless it is answered. */
export type AskRoom = (route: string, query: Record<string, string>) => Promise<Response>;

const HISTORY_SECONDS = 6;
const AHEAD_SECONDS = 5;
/** The next span is fetched with this much of the present one left, and overlaps it as much. */
const MARGIN_SECONDS = 1.5;
const RETRY_MS = 1000;

interface Span {
  /** Undefined if the feed has nothing in it. */
  recording: Recording | undefined;
  /** The game times that it can show. */
  from: number;
  to: number;
  /** A room time on the same map, and the game's time then. */
  playTime: number;
  gameTime: number;
}

export class PastFeed {
  /** Why the last fetch failed, or ''. */
  trouble = '';
  /** The daemon keeps a feed of this room. */
  found = false;
  private probed = false;
  private span: Span | undefined;
  /** The span does not go on from what the replay has been given. */
  private discontinuous = false;
  private level: { hash: string; level: Level } | undefined;
  private fetching: Promise<void> | undefined;
  private restUntil = 0;

  constructor(private readonly ask: AskRoom) {}

  clear(): void {
    this.span?.recording?.close();
    this.level?.level.close();
    this.span = this.level = undefined;
    this.found = this.probed = false;
  }

  /** On another map the game's clock has the same times again. */
  private spanFor({ shownTime, playTime, gameTime }: Status): Span | undefined {
    const { span } = this;
    if (!span || shownTime < span.from || shownTime > span.to) return undefined;
    return Math.abs(gameTime - span.gameTime - (playTime - span.playTime)) < 2 * AHEAD_SECONDS ? span : undefined;
  }

  /** Resolves when the instant that `status` shows can be drawn. `fed` says that the room has a feed. */
  async prepare(status: Status, livePlayTime: number, fed: boolean): Promise<void> {
    await this.fetching;
    await this.fetchWhatLacks(status, livePlayTime, fed);
  }

  private fetchWhatLacks(status: Status, livePlayTime: number, fed: boolean): Promise<void> {
    return (this.fetching ??= Promise.all([
      this.fetchLevel(status.level),
      fed ? this.fetchSpan(status, livePlayTime) : this.probe(status, livePlayTime),
    ])
      .then(() => void (this.trouble = ''))
      .finally(() => (this.fetching = undefined)));
  }

  private async fetchLevel(hash: string): Promise<void> {
    if (!hash || hash === this.level?.hash) return;
    const level = Level.read(new Uint8Array(await (await this.ask('level', { hash })).arrayBuffer()));
    this.level?.level.close();
    this.level = { hash, level };
    this.discontinuous = true;
  }

  /** A match that ended before the page was opened has a feed too. A room whose clock is tied is asked, once. */
  private async probe(status: Status, livePlayTime: number): Promise<void> {
    if (!status.tied || this.probed) return;
    this.probed = true;
    try {
      await this.fetchSpan(status, livePlayTime);
      this.found = true;
    } catch (error) {
      if (!(error instanceof CamsyncError)) throw error;
    }
  }

  private async fetchSpan(status: Status, livePlayTime: number): Promise<void> {
    const { shownTime, playTime, gameTime } = status;
    const present = this.spanFor(status);
    const to = Math.min(shownTime + AHEAD_SECONDS, gameTime + Math.max(0, livePlayTime - playTime));
    if (present && (present.to - shownTime > MARGIN_SECONDS || to - present.to < MARGIN_SECONDS / 3)) return;
    const start = shownTime - (present ? MARGIN_SECONDS : HISTORY_SECONDS);
    const query = { at: playTime, game_from: start, game_to: to + MARGIN_SECONDS };
    const response = await this.ask('track', Object.fromEntries(Object.entries(query).map(asText)));
    const bytes = new Uint8Array(await response.arrayBuffer());
    const recording = bytes.length ? new Recording(bytes) : undefined;
    this.span?.recording?.close();
    this.span = { recording, from: shownTime, to, playTime, gameTime };
    this.discontinuous ||= !present;
  }

  /** After a seek: the span in hand may lack the seconds that lead up to the new instant. */
  jump(status: Status): void {
    if (this.span && status.shownTime !== this.span.from) this.span.to = -Infinity;
  }

  playersFor(status: Status): Recording | undefined {
    return this.spanFor(status)?.recording;
  }

  /** For a replay from which the players have been removed. */
  forget(replay: Client): void {
    this.span?.recording?.forget(replay);
  }

  /** Each frame: gives the replay its walls, and fetches what it will need. True if it should begin again. */
  step(replay: Client, status: Status, livePlayTime: number, fed: boolean): boolean {
    const walls = status.level === this.level?.hash ? this.level.level : undefined;
    if (replay.level() !== walls) replay.setWalls(walls ?? null);
    if (performance.now() >= this.restUntil)
      this.fetchWhatLacks(status, livePlayTime, fed).catch((error: unknown) => {
        this.trouble = error instanceof CamsyncError ? error.message : 'the daemon is out of reach';
        this.restUntil = performance.now() + RETRY_MS;
      });
    const restart = this.discontinuous;
    this.discontinuous = false;
    return restart;
  }
}

function asText([key, seconds]: [string, number]): [string, string] {
  return [key, seconds.toFixed(6)];
}
