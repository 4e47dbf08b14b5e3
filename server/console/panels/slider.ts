// A parameter's slider. The browser's own handling would move it under any finger that lands on it,
// and would step from its thumb, which stops at the ends of the usual range. So the input only draws
// it and takes the focus, and pointers and keys are handled here.
import type { Param } from 'camsync';
import { make } from '../page/dom';
import { listenToGestures } from '../page/gesture';
import { attempt } from '../page/notices';
import { type Drag, withinRange } from '../show/drag';

const THUMB_PIXELS = 12;
/** In steps of the slider. */
const NUDGES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

export class Slider {
  readonly input: HTMLInputElement;
  readonly element: HTMLElement;
  private readonly span: number;
  private readonly step: number;
  private value = 0;
  /** Where a drag has got to, before rounding. */
  private dragged: number | undefined;

  constructor(
    private readonly param: Param,
    private readonly drag: Drag,
    private readonly camera: () => string,
    private readonly set: (value: number) => unknown,
  ) {
    this.span = param.faderMax - param.faderMin;
    this.step = param.type === 'integer' ? 1 : 10 ** Math.floor(Math.log10(this.span / 90));
    const [min, max, step] = [param.faderMin, param.faderMax, this.step].map(String);
    this.input = make('input', { type: 'range', min, max, step });
    this.element = make('span', { className: 'slider' }, this.input);
    this.input.onkeydown = (event) => this.key(event);
    this.input.oninput = () => attempt(() => this.nudge(() => this.input.valueAsNumber));
    this.element.onmousedown = (event) => event.preventDefault(); // or the focus would leave the input
    listenToGestures(this.element, {
      press: (event) => this.press(event),
      drag: (now, before) => this.slide((this.dragged ?? this.value) + this.valueAt(now) - this.valueAt(before)),
      end: () => this.end(),
    });
  }

  /** During a drag, the value that it has reached. */
  show(value: number): number {
    this.value = value;
    this.input.valueAsNumber = this.dragged ?? value;
    const thumb = this.input.valueAsNumber;
    const percent = (at: number): string => `${(100 * (at - this.param.faderMin)) / this.span}%`;
    this.input.style.setProperty('--from', percent(Math.min(thumb, 0)));
    this.input.style.setProperty('--to', percent(Math.max(thumb, 0)));
    return this.dragged === undefined ? value : thumb;
  }

  private valueAt({ clientX }: PointerEvent): number {
    const { left, width } = this.input.getBoundingClientRect();
    return this.param.faderMin + (this.span * (clientX - left - THUMB_PIXELS / 2)) / (width - THUMB_PIXELS);
  }

  /** A mouse beside the thumb jumps there. On the thumb, or with a finger, only a drag moves it. */
  private press(event: PointerEvent): void {
    if (this.input.matches(':disabled')) return;
    this.drag.press();
    if (event.pointerType !== 'mouse') return;
    this.input.focus({ preventScroll: true });
    const pixels = (Math.abs(this.valueAt(event) - this.input.valueAsNumber) / this.span) * this.input.clientWidth;
    if (pixels > THUMB_PIXELS / 2) this.slide(this.valueAt(event));
  }

  /** A value with nothing in between would restart a blend of whole rigs at every step, so it waits for the end. */
  private slide(value: number): void {
    if (this.input.matches(':disabled')) return;
    this.input.valueAsNumber = this.dragged = value;
    if (this.param.eased) this.drag.move(this.camera(), this.param.name, this.input.valueAsNumber);
    else this.drag.hold(this.camera());
  }

  private end(): void {
    if (this.dragged !== undefined && !this.param.eased) attempt(() => this.set(this.input.valueAsNumber));
    this.dragged = undefined;
    this.drag.letGo();
  }

  private key(event: KeyboardEvent): void {
    const steps = NUDGES[event.key];
    if (!steps || event.altKey || event.metaKey) return;
    event.preventDefault();
    attempt(() => this.nudge((value) => value + steps * this.step));
  }

  private nudge(change: (value: number) => number): unknown {
    if (this.param.eased) return this.drag.adjust(this.camera(), this.param.name, change);
    this.value = Number(withinRange(this.param, change(this.value)).toFixed(6));
    return this.set(this.value);
  }
}
