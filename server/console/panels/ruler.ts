// Draws the timeline: the time, who was on air, when anything changed, marks and the playhead.
import { clearedContext, clockText } from '../page/dom';
import type { History, Moment } from '../show/history';

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400];
const TICK_PIXELS = 72;
const SCALE_BOTTOM = 17;
const CHANGES_PIXELS = 7;

export interface Span {
  from: number;
  to: number;
}

function hueOf(name: string): number {
  let hash = 0;
  for (const letter of name) hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 9973;
  return 180 + ((hash * 37) % 120);
}

export class Ruler {
  private readonly width: number;
  private readonly shotsBottom: number;

  private constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly span: Span,
  ) {
    this.width = context.canvas.clientWidth;
    this.shotsBottom = context.canvas.clientHeight - CHANGES_PIXELS;
  }

  static draw(canvas: HTMLCanvasElement, span: Span, history: History, playhead: number, live: boolean): void {
    const context = clearedContext(canvas);
    if (!context) return;
    const ruler = new Ruler(context, span);
    ruler.drawShots(history.shots);
    ruler.drawChanges(history.busySeconds);
    ruler.drawScale(ruler.drawMarks(history.marks));
    context.fillStyle = live ? '#ff453a' : '#ffb020';
    context.fillRect(Math.min(ruler.x(playhead) - 1, ruler.width - 3), 0, 3, canvas.clientHeight);
  }

  private x(time: number): number {
    return ((time - this.span.from) / (this.span.to - this.span.from)) * this.width;
  }

  /** Its labels give way to what is `taken`. */
  private drawScale(taken: Span[]): void {
    const { context } = this;
    const { from, to } = this.span;
    const least = ((to - from) * TICK_PIXELS) / Math.max(this.width, TICK_PIXELS);
    const step = TICK_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / 86400) * 86400;
    context.fillStyle = '#8793a6';
    for (let time = Math.ceil(from / step) * step; time < to; time += step) {
      const [left, label] = [this.x(time), clockText(time)];
      const right = left + context.measureText(label).width + 5;
      if (taken.some((pixels) => pixels.from < right && left < pixels.to)) continue;
      context.fillRect(Math.round(left), 4, 1, SCALE_BOTTOM - 6);
      context.fillText(label, left + 5, SCALE_BOTTOM - 4);
    }
  }

  private drawShots(shots: Moment[]): void {
    const { context, shotsBottom } = this;
    shots.forEach(({ time, name }, index) => {
      const left = Math.max(0, this.x(time));
      const width = this.x(Math.min(shots[index + 1]?.time ?? Infinity, this.span.to)) - left;
      if (width <= 0 || !name) return;
      context.fillStyle = `hsl(${hueOf(name)} 34% 30%)`;
      context.fillRect(left, SCALE_BOTTOM + 1, Math.max(width - 1, 0.5), shotsBottom - SCALE_BOTTOM - 1);
      context.fillStyle = '#e8edf5';
      if (context.measureText(name).width < width - 10)
        context.fillText(name, left + 6, (SCALE_BOTTOM + shotsBottom) / 2 + 4);
    });
  }

  private drawChanges(seconds: Set<number>): void {
    const width = Math.max(1, this.x(1) - this.x(0) - 1);
    this.context.fillStyle = '#6d7f9c';
    for (const second of seconds)
      if (second + 1 > this.span.from) this.context.fillRect(this.x(second), this.shotsBottom + 2, width, 3);
  }

  /** A mark is labelled only if there is room before the next. Gives the pixels that each covers. */
  private drawMarks(marks: Moment[]): Span[] {
    const { context } = this;
    return marks.flatMap(({ time, name }, index) => {
      if (time < this.span.from) return [];
      const from = this.x(time);
      const labelEnd = from + context.measureText(name).width + 10;
      const fits = labelEnd < this.x(marks[index + 1]?.time ?? Infinity);
      context.fillStyle = '#ffd84d';
      context.fillRect(from, 2, 1.5, SCALE_BOTTOM + 1);
      if (!fits) return [{ from, to: from + 2 }];
      context.fillRect(from, 2, labelEnd - from, SCALE_BOTTOM - 3);
      context.fillStyle = '#14171d';
      context.fillText(name, from + 5, SCALE_BOTTOM - 4);
      return [{ from, to: labelEnd }];
    });
  }
}
