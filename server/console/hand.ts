// A camera held from this page, by a slider, a drag, the wheel or the arrow keys.
import * as C from './library/abi';
import { withinRange } from './library/table';
import { attempt } from './panels/notices';
import type { Show } from './show';

/** A wheel or a key has no end of its own, so its hold ends after this much rest. */
export const REST_MS = 400;
/** Scaling could never leave a distance of 0. */
const NEAREST_METRES = 0.05;

export class Hand {
  private camera: string | undefined;
  /** Where each parameter has been moved to during this hold. */
  private readonly values = new Map<number, number>();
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
    const { camera } = this;
    this.camera = undefined;
    this.pressed = this.denied = false;
    this.values.clear();
    if (camera !== undefined) attempt(() => this.show.live.release(camera));
  }

  move(camera: string, param: number, value: number): void {
    if (this.camera !== undefined && this.camera !== camera) this.letGo();
    this.camera = camera;
    this.movedAt = performance.now();
    this.values.set(param, value);
    this.drag(camera, () => this.show.editor(camera).stage(camera, param, value.toFixed(6)));
  }

  /** Each frame. */
  step(): void {
    if (this.camera === undefined) return;
    if (!this.pressed && performance.now() - this.movedAt > REST_MS) this.letGo();
    else this.drag(this.camera);
  }

  /** A refusal is told once, and the rest of that hold does nothing. */
  private drag(camera: string, stage?: () => void): void {
    if (this.denied) return;
    this.denied = !attempt(() => {
      stage?.();
      this.show.editor(camera).drag(camera);
    });
  }

  private adjust(camera: string, id: number, change: (value: number) => number): void {
    const param = this.show.table.params.find((each) => each.id === id);
    if (!param) return;
    const kept = this.camera === camera ? this.values.get(id) : undefined;
    const value = change(kept ?? this.show.shown.current(camera, id));
    this.move(camera, id, withinRange(param, value));
  }

  /** A turret or a rail camera has its place given, so it is aimed and zoomed where it stands. */
  private mounted(camera: string): boolean {
    const mode = this.show.editor(camera).current(camera, C.CAMSYNC_MODE);
    return mode === C.CAMSYNC_MODE_TURRET || mode === C.CAMSYNC_MODE_RAIL;
  }

  /** The picture is pulled this many degrees to the right and down. */
  orbit(camera: string, right: number, down: number): void {
    const mounted = this.mounted(camera);
    const gain = mounted ? this.show.shown.current(camera, C.CAMSYNC_FOV) / 120 : 1;
    if (right)
      this.adjust(camera, mounted ? C.CAMSYNC_YAW_TRIM : C.CAMSYNC_YAW, (yaw) => yaw + (mounted ? -gain : 1) * right);
    if (down) this.adjust(camera, mounted ? C.CAMSYNC_PITCH_TRIM : C.CAMSYNC_PITCH, (pitch) => pitch + gain * down);
  }

  /** Makes the subject `factor` times as large, by whichever parameter has a say in that. */
  zoom(camera: string, factor: number): void {
    const mounted = this.mounted(camera);
    const fit = this.show.shown.current(camera, C.CAMSYNC_FIT);
    if (fit === C.CAMSYNC_FIT_ZOOM || (fit === C.CAMSYNC_FIT_MOVE && !mounted))
      this.adjust(camera, C.CAMSYNC_FRAME, (frame) => frame * factor);
    else if (mounted) this.adjust(camera, C.CAMSYNC_FOV, (fov) => fov / factor);
    else this.adjust(camera, C.CAMSYNC_DISTANCE, (distance) => Math.max(distance, NEAREST_METRES) / factor);
  }
}
