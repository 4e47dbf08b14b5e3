// The room's log along the foot of the page: scrub, play, return to live, and mark.
import { block, clockText, find, part, write } from '../page/dom';
import { attempt, button, notify } from '../page/notices';
import type { Show } from '../show/show';
import { Ruler, type Span } from './ruler';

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
  private readonly length = find('#span', HTMLSelectElement);
  private readonly back = button('#back', () => this.show.seek(this.show.time - BACK_SECONDS));
  private readonly play = button('#play', () => this.togglePause());
  private readonly live = button('#live', () => this.show.goLive());
  private readonly mark = button('#mark', () => this.markNow());
  /** The span stands still under a finger. */
  private scrubbed: Span | undefined;

  constructor(private readonly show: Show) {
    const { track } = this;
    track.onpointerdown = (event) => {
      if (event.button) return;
      track.setPointerCapture(event.pointerId);
      this.scrubbed = this.span();
      this.scrub(event);
    };
    track.onpointermove = (event) => this.scrub(event);
    track.onpointerup = track.onpointercancel = () => (this.scrubbed = undefined);
    track.onkeydown = (event) => this.key(event);
  }

  private span(): Span {
    const to = Math.max(this.show.status.playTime, 1);
    return this.scrubbed ?? { from: Math.max(0, to - Number(this.length.value)), to };
  }

  private scrub({ clientX }: PointerEvent): void {
    if (!this.scrubbed) return;
    const { from, to } = this.scrubbed;
    const { left, width } = this.track.getBoundingClientRect();
    attempt(() => this.show.pauseAt(from + ((to - from) * (clientX - left)) / width));
  }

  private key(event: KeyboardEvent): void {
    const seconds = KEY_SECONDS[event.key];
    if (seconds) attempt(() => this.show.pauseAt(this.show.time + seconds * (event.shiftKey ? 0.1 : 1)));
    else if (event.key === 'End') this.show.goLive();
    else return;
    event.preventDefault();
  }

  private async togglePause(): Promise<void> {
    const { playback, inPast, time } = this.show;
    if (inPast) playback.paused = !playback.paused;
    else await this.show.pauseAt(time);
  }

  /** The log cannot be changed in the past, so nothing is asked first. */
  private async markNow(): Promise<void> {
    const { show } = this;
    show.demand();
    const name = find('#mark-name', HTMLInputElement).value.trim() || `mark ${show.history.nextMarkNumber()}`;
    await show.send(`the mark “${name}”`, 'operator', (client) => client.mark(name));
    notify(`Marked “${name}”`);
  }

  refresh(): void {
    const { inPast, playback, time, status, history, connected } = this.show;
    write(this.play, inPast && playback.paused ? 'Play' : 'Pause');
    write(this.live, inPast ? 'Go live' : 'Live');
    this.live.ariaPressed = String(!inPast && connected);
    this.back.disabled = this.play.disabled = !status.rev;
    block(this.mark, this.show.obstacle());
    Object.assign(this.track, {
      ariaValueMax: status.playTime.toFixed(0),
      ariaValueNow: time.toFixed(0),
      ariaValueText: inPast ? clockText(time) : 'live',
    });
    Ruler.draw(find('canvas', HTMLCanvasElement, this.track), this.span(), history, time, !inPast);
  }
}
