// Draws the timeline: the time, who was on air, when anything changed, marks and the playhead.
import type { History, Moment } from '../history';
import { clockText } from './dom';

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400];
const TICK_PIXELS = 72;
const [SCALE_BOTTOM, SHOTS_BOTTOM] = [17, 41];

export interface Stretch {
  from: number;
  to: number;
}

function hueOf(name: string): number {
  let hash = 0;
  for (const letter of name) hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 9973;
  return 180 + ((hash * 37) % 120);
}

function inOrder(moments: Map<bigint, Moment>): Moment[] {
  return [...moments.values()].sort((a, b) => a.time - b.time);
}

export class Ruler {
  private stretch: Stretch = { from: 0, to: 1 };

  constructor(private readonly pen: CanvasRenderingContext2D) {}

  private x(time: number): number {
    return ((time - this.stretch.from) / (this.stretch.to - this.stretch.from)) * this.pen.canvas.clientWidth;
  }

  draw(stretch: Stretch, history: History, playhead: number, live: boolean): void {
    const { pen } = this;
    const { canvas } = pen;
    this.stretch = stretch;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    this.drawScale();
    this.drawShots(inOrder(history.takes));
    pen.fillStyle = '#6d7f9c';
    for (const second of history.busySeconds)
      if (second + 1 > stretch.from)
        pen.fillRect(this.x(second), SHOTS_BOTTOM + 3, Math.max(1, this.x(second + 1) - this.x(second) - 1), 3);
    this.drawMarks(inOrder(history.marks));
    pen.fillStyle = live ? '#ff453a' : '#ffb020';
    pen.fillRect(Math.min(this.x(playhead) - 1, canvas.clientWidth - 3), 0, 3, canvas.clientHeight);
  }

  private drawScale(): void {
    const { pen } = this;
    const { from, to } = this.stretch;
    const least = ((to - from) * TICK_PIXELS) / Math.max(pen.canvas.clientWidth, TICK_PIXELS);
    const step = TICK_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / 86400) * 86400;
    pen.fillStyle = '#8793a6';
    for (let time = Math.ceil(from / step) * step; time < to; time += step) {
      pen.fillRect(Math.round(this.x(time)), 4, 1, SCALE_BOTTOM - 6);
      pen.fillText(clockText(time), this.x(time) + 5, SCALE_BOTTOM - 4);
    }
  }

  private drawShots(takes: Moment[]): void {
    const { pen } = this;
    takes.forEach(({ time, name }, index) => {
      const left = Math.max(0, this.x(time));
      const width = this.x(Math.min(takes[index + 1]?.time ?? Infinity, this.stretch.to)) - left;
      if (width <= 0) return;
      pen.fillStyle = `hsl(${hueOf(name)} 34% 30%)`;
      pen.fillRect(left, SCALE_BOTTOM + 1, Math.max(width - 1, 0.5), SHOTS_BOTTOM - SCALE_BOTTOM - 1);
      pen.fillStyle = '#e8edf5';
      if (pen.measureText(name).width < width - 10) pen.fillText(name, left + 6, SHOTS_BOTTOM - 7);
    });
  }

  private drawMarks(marks: Moment[]): void {
    const { pen } = this;
    for (const { time, name } of marks) {
      pen.fillStyle = '#ffd84d';
      pen.fillRect(this.x(time), 2, 1.5, SHOTS_BOTTOM - 2);
      pen.fillRect(this.x(time), 2, pen.measureText(name).width + 10, SCALE_BOTTOM - 3);
      pen.fillStyle = '#14171d';
      pen.fillText(name, this.x(time) + 5, SCALE_BOTTOM - 4);
    }
  }
}
