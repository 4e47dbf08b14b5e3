// A large picture that can be grabbed: by mouse, wheel, one or two fingers, or keys.
import type { CameraInfo, Pose } from 'camsync';
import { find, part, say, write } from '../page/dom';
import { listenToGestures } from '../page/gesture';
import { attempt } from '../page/notices';
import type { Picture } from '../scene/painter';
import { type Drag, REST_MS } from '../show/drag';
import { ASPECT, type Show } from '../show/show';
import { faultText, holdText } from './tally';

const DEGREES_ACROSS = 180;
const KEY_DEGREES = 3;
const KEY_ZOOM = 1.08;
const WHEEL_PIXELS_TO_DOUBLE = 600;
const WHEEL_LINE_PIXELS = 32;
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
  /** It stays the same through a gesture, even if the monitor comes to show another camera. */
  private grabbed: string | undefined;
  private pressed = false;
  private nudgedAt = -Infinity;

  constructor(
    private readonly show: Show,
    private readonly drag: Drag,
    private readonly source: 'program' | 'selected',
  ) {
    this.element = part(source === 'program' ? '#program' : '#preview');
    this.canvas = find('canvas', HTMLCanvasElement, this.element);
    listenToGestures(this.canvas, {
      press: () => this.press(),
      drag: (now, before) => this.pull(now.clientX - before.clientX, now.clientY - before.clientY),
      pinch: (factor) => this.move((camera) => drag.zoom(camera, factor)),
      end: () => this.release(),
    });
    this.canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    this.element.onkeydown = (event) => this.key(event);
  }

  get camera(): CameraInfo | undefined {
    return this.show[this.source];
  }

  private pose(): Pose {
    return this.show.shown.solve(this.source === 'program' ? null : (this.camera?.name ?? null), ASPECT);
  }

  picture(): Picture {
    return { canvas: this.canvas, pose: this.pose() };
  }

  refresh(): void {
    write(part('.name', this.element), this.camera?.name ?? '');
    say(part('.flag', this.element), holdText(this.camera));
    say(part('.fault', this.element), this.camera ? faultText(this.pose()) : '');
    this.element.classList.toggle('grabbable', Boolean(this.camera) && !this.show.obstacle());
  }

  private press(): void {
    this.grabbed = this.camera?.name;
    this.pressed = true;
    this.drag.press();
  }

  private release(): void {
    this.pressed = false;
    this.drag.letGo();
  }

  private move(action: (camera: string) => void): void {
    const { grabbed } = this;
    if (grabbed !== undefined) attempt(() => action(grabbed));
  }

  private pull(right: number, down: number): void {
    const gain = DEGREES_ACROSS / this.canvas.clientWidth;
    this.move((camera) => this.drag.orbit(camera, gain * right, gain * down));
  }

  /** Turns of the wheel with no rest between them are one gesture, and so is a key held down. */
  private nudge({ timeStamp }: Event, repeat = false): void {
    if (!repeat && !this.pressed && timeStamp - this.nudgedAt > REST_MS) this.grabbed = this.camera?.name;
    this.nudgedAt = timeStamp;
  }

  private wheel(event: WheelEvent): void {
    this.nudge(event);
    if (this.show.obstacle()) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PIXELS : 1);
    this.move((camera) => this.drag.zoom(camera, 2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE)));
  }

  private key(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const zoom = ZOOMS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow ?? zoom)) return;
    this.nudge(event, event.repeat);
    event.preventDefault();
    const degrees = KEY_DEGREES * (event.shiftKey ? 5 : 1);
    if (arrow) this.move((camera) => this.drag.orbit(camera, degrees * arrow[0], degrees * arrow[1]));
    if (zoom) this.move((camera) => this.drag.zoom(camera, zoom));
  }
}
