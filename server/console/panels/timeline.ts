// The room's log: scrub, play, return to live, mark, and download.
import { askRoom } from '../login';
import type { Show } from '../show';
import { clockText, find, make, part, write } from './dom';
import { attempt, button, notify } from './notices';
import { Ruler, type Stretch } from './ruler';

const BACK_SECONDS = 5;
const KEY_SECONDS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -30,
  PageUp: 30,
  Home: -Infinity,
};

export class Timeline {
  private readonly track = part('#track');
  private readonly span = find('#span', HTMLSelectElement);
  private readonly ruler: Ruler | undefined;
  private readonly back = button('#back', () => this.show.seek(this.show.time - BACK_SECONDS));
  private readonly play = button('#play', () => this.togglePause());
  private readonly live = button('#live', () => this.show.goLive());
  private readonly mark = button('#mark', () => this.markNow());
  private readonly markName = find('#mark-name', HTMLInputElement);
  private readonly download = button('#download', () => this.saveCues());
  /** The stretch stands still under a finger. */
  private scrubbed: Stretch | undefined;

  constructor(private readonly show: Show) {
    const { track } = this;
    const pen = find('canvas', HTMLCanvasElement, track).getContext('2d');
    this.ruler = pen ? new Ruler(pen) : undefined;
    track.onpointerdown = (event) => {
      if (event.button) return;
      track.setPointerCapture(event.pointerId);
      this.scrubbed = this.stretch();
      this.scrub(event);
    };
    track.onpointermove = (event) => this.scrub(event);
    track.onpointerup = track.onpointercancel = () => (this.scrubbed = undefined);
    track.onkeydown = (event) => this.key(event);
  }

  private stretch(): Stretch {
    const to = Math.max(this.show.status.play_time, 1);
    return this.scrubbed ?? { from: Math.max(0, to - Number(this.span.value)), to };
  }

  private scrub({ clientX }: PointerEvent): void {
    if (!this.scrubbed) return;
    const { from, to } = this.scrubbed;
    const { left, width } = this.track.getBoundingClientRect();
    this.pauseAt(from + ((to - from) * (clientX - left)) / width);
  }

  private pauseAt(time: number): void {
    this.show.paused = true;
    attempt(() => this.show.seek(time));
  }

  private key(event: KeyboardEvent): void {
    const seconds = KEY_SECONDS[event.key];
    if (seconds) this.pauseAt(this.show.time + seconds * (event.shiftKey ? 0.1 : 1));
    else if (event.key === 'End') this.show.goLive();
    else return;
    event.preventDefault();
  }

  private togglePause(): void {
    if (this.show.replay) this.show.paused = !this.show.paused;
    else this.pauseAt(this.show.time);
  }

  /** The log cannot be changed in the past, so nothing is asked first. */
  private markNow(): void {
    const { history } = this.show;
    const name = this.markName.value.trim() || `mark ${history.nextMarkNumber()}`;
    this.show.writer().mark(name);
    notify(`Marked “${name}”`);
  }

  private async saveCues(): Promise<void> {
    const { login } = this.show;
    const href = URL.createObjectURL(await (await askRoom(login, 'cues')).blob());
    make('a', { href, download: `${login.room}.jsonl` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  refresh(): void {
    const { replay, paused, time, status, history, connected } = this.show;
    write(this.play, replay && paused ? 'Play' : 'Pause');
    write(this.live, replay ? 'Go live' : 'Live');
    this.live.ariaPressed = String(!replay && connected);
    this.back.disabled = this.play.disabled = !status.rev;
    this.download.disabled = !status.rev || !connected;
    this.mark.disabled = Boolean(this.show.obstacle());
    Object.assign(this.track, {
      ariaValueMax: status.play_time.toFixed(0),
      ariaValueNow: time.toFixed(0),
      ariaValueText: replay ? clockText(time) : 'live',
    });
    this.ruler?.draw(this.stretch(), history, time, !replay);
  }
}
