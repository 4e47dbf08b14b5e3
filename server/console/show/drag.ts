// A camera held from this page, by a slider, a drag on a monitor, the wheel or the arrow keys. Every
// move starts from where the camera is now, and a whole hold is one step to undo.
import { type Param, type ParamName, parameters } from 'camsync';
import { attempt } from '../page/notices';
import { rigOf } from './applies';
import { cameraPatch, readCamera, type Values } from './patch';
import type { Show } from './show';

/** A wheel or a key has no end of its own, so its hold ends after this much rest. */
export const REST_MS = 400;
/** Scaling could never leave a distance of 0. */
const NEAREST_METRES = 0.05;

/** A turn has no ends. */
export function withinRange({ type, min, max }: Param, value: number): number {
  return type === 'turn' ? value : Math.max(min, Math.min(value, max));
}

export class Drag {
  private camera: string | undefined;
  /** Where each parameter has been moved to during this hold, and where it was before. */
  private readonly moved = new Map<ParamName, number>();
  private before: Values = {};
  private pressed = false;
  private denied = false;
  private movedAt = 0;

  constructor(private readonly show: Show) {}

  /** Keeps the hold that follows, however still, until letGo. */
  press(): void {
    this.letGo();
    this.pressed = true;
  }

  letGo(): void {
    const { camera, before, denied, show } = this;
    this.camera = undefined;
    this.pressed = this.denied = false;
    this.moved.clear();
    this.before = {};
    if (camera === undefined) return;
    attempt(() => show.live.release(camera));
    if (!denied && show.named(camera))
      show.edits.record(`the change of ${Object.keys(before).join(', ')} on “${camera}”`, cameraPatch(camera, before));
  }

  /** Takes the hold, and moves nothing. */
  hold(camera: string): void {
    if (this.camera !== undefined && this.camera !== camera) this.letGo();
    this.camera = camera;
    this.movedAt = performance.now();
  }

  move(camera: string, name: ParamName, value: number): void {
    this.hold(camera);
    this.moved.set(name, value);
    this.send(camera, () => {
      this.before = { ...readCamera(this.show.live, camera, [name]), ...this.before };
      this.show.live.stage(camera, { [name]: value.toFixed(6) });
    });
  }

  /** Each frame. */
  step(): void {
    if (this.camera === undefined) return;
    if (!this.pressed && performance.now() - this.movedAt > REST_MS) this.letGo();
    else this.send(this.camera);
  }

  /** A refusal is told once, and the rest of that hold does nothing. */
  private send(camera: string, stage?: () => void): void {
    if (this.denied) return;
    this.denied = !attempt(() => {
      this.show.demandCamera(camera);
      stage?.();
      this.show.live.drag(camera);
    });
  }

  adjust(camera: string, name: ParamName, change: (value: number) => number): void {
    this.show.demandCamera(camera);
    const param = parameters().find((each) => each.name === name);
    const kept = this.camera === camera ? this.moved.get(name) : undefined;
    if (param)
      this.move(camera, name, withinRange(param, change(kept ?? Number(this.show.live.current(camera, name)))));
  }

  /** The picture is pulled this many degrees to the right and down. A camera that does not orbit is aimed. */
  orbit(camera: string, right: number, down: number): void {
    this.show.demandCamera(camera);
    const { orbits } = rigOf(this.show.live, camera);
    const gain = orbits ? 1 : this.show.live.current(camera, 'fov') / 120;
    if (right) this.adjust(camera, orbits ? 'yaw' : 'yaw_trim', (yaw) => yaw + (orbits ? 1 : -gain) * right);
    if (down) this.adjust(camera, orbits ? 'pitch' : 'pitch_trim', (pitch) => pitch + gain * down);
  }

  /** Makes the subject `factor` times as large, by whichever parameter has a say in that. */
  zoom(camera: string, factor: number): void {
    this.show.demandCamera(camera);
    const { orbits, fit } = rigOf(this.show.live, camera);
    if (fit === 'zoom' || (fit === 'move' && orbits)) this.adjust(camera, 'frame', (frame) => frame * factor);
    else if (orbits) this.adjust(camera, 'distance', (distance) => Math.max(distance, NEAREST_METRES) / factor);
    else this.adjust(camera, 'fov', (fov) => fov / factor);
  }
}
