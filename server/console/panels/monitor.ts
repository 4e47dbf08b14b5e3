// A large picture that can be grabbed: by mouse, wheel, one or two fingers, or keys.
import { type Hand, REST_MS } from '../hand';
import type { Camera } from '../library/client';
import { ASPECT, type Show } from '../show';
import type { Picture } from '../stage/painter';
import { find, part, say, write } from './dom';
import { attempt } from './notices';
import { holdText } from './tally';

const DEGREES_ACROSS = 180;
const KEY_DEGREES = 3;
const KEY_ZOOM = 1.08;
const WHEEL_PIXELS_TO_DOUBLE = 600;
const WHEEL_LINE_PIXELS = 32;
/** A click that wanders less than this does not move a camera. */
const SLOP_PIXELS = 3;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const ZOOMS: Record<string, number> = { '+': KEY_ZOOM, '=': KEY_ZOOM, '-': 1 / KEY_ZOOM, _: 1 / KEY_ZOOM };

export class Monitor {
  readonly element: HTMLElement;
  private readonly canvas: HTMLCanvasElement;
  private readonly pointers = new Map<number, PointerEvent>();
  /** It stays the same through a gesture, even if the monitor comes to show another camera. */
  private grabbed: string | undefined;
  private nudgedAt = -Infinity;
  private moved = false;

  constructor(
    private readonly show: Show,
    private readonly hand: Hand,
    private readonly source: 'program' | 'selected',
  ) {
    this.element = part(source === 'program' ? '#program' : '#preview');
    const canvas = (this.canvas = find('canvas', HTMLCanvasElement, this.element));
    canvas.onpointerdown = (event) => this.down(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.up(event);
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    this.element.onkeydown = (event) => this.key(event);
  }

  get camera(): Camera | undefined {
    return this.show[this.source];
  }

  picture(): Picture {
    return {
      canvas: this.canvas,
      pose: this.show.shown.solve(this.source === 'program' ? null : (this.camera?.name ?? null), ASPECT),
    };
  }

  refresh(): void {
    write(part('.name', this.element), this.camera?.name ?? '');
    say(part('.flag', this.element), holdText(this.camera));
    this.element.classList.toggle('grabbable', Boolean(this.camera) && !this.show.obstacle());
  }

  private down(event: PointerEvent): void {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    if (!this.pointers.size) {
      this.grabbed = this.camera?.name;
      this.moved = false;
      this.hand.press();
    }
    this.pointers.set(event.pointerId, event);
  }

  private move(now: PointerEvent): void {
    const { grabbed } = this;
    const before = this.pointers.get(now.pointerId);
    if (!before || grabbed === undefined) return;
    this.moved ||= gap(now, before) > SLOP_PIXELS;
    if (!this.moved) return;
    this.pointers.set(now.pointerId, now);
    const other = [...this.pointers.values()].find((pointer) => pointer !== now);
    const gain = DEGREES_ACROSS / this.canvas.clientWidth;
    attempt(() => {
      if (other) this.hand.zoom(grabbed, (gap(now, other) + 1) / (gap(before, other) + 1));
      else this.hand.orbit(grabbed, gain * (now.clientX - before.clientX), gain * (now.clientY - before.clientY));
    });
  }

  private up(event: PointerEvent): void {
    if (this.pointers.delete(event.pointerId) && !this.pointers.size) this.hand.letGo();
  }

  /** Turns of the wheel with no rest between them are one gesture, and so is a key held down. */
  private nudged({ timeStamp }: Event, repeat = false): string | undefined {
    if (!repeat && !this.pointers.size && timeStamp - this.nudgedAt > REST_MS) this.grabbed = this.camera?.name;
    this.nudgedAt = timeStamp;
    return this.grabbed;
  }

  private wheel(event: WheelEvent): void {
    const camera = this.nudged(event);
    if (!camera || this.show.obstacle()) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PIXELS : 1);
    attempt(() => this.hand.zoom(camera, 2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE)));
  }

  private key(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const zoom = ZOOMS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow ?? zoom)) return;
    const camera = this.nudged(event, event.repeat);
    if (!camera) return;
    event.preventDefault();
    const degrees = KEY_DEGREES * (event.shiftKey ? 5 : 1);
    if (arrow) attempt(() => this.hand.orbit(camera, degrees * arrow[0], degrees * arrow[1]));
    if (zoom) attempt(() => this.hand.zoom(camera, zoom));
  }
}

function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
