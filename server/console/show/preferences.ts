// The director's own settings, which the browser remembers and nobody else sees.
import { AXES, type Axes, type Ease, EASES } from 'camsync';
import { recall, remember } from '../page/storage';

export const BLEND_SECONDS_MAX = 86400;

export class Preferences {
  readonly blend: { seconds: number; ease: Ease };
  /** In which positions are shown and typed. */
  axes: Axes;

  constructor() {
    const seconds = parseFloat(recall('browser', 'seconds'));
    this.blend = {
      seconds: seconds >= 0 && seconds <= BLEND_SECONDS_MAX ? seconds : 1,
      ease: EASES.find((ease) => ease === recall('browser', 'ease')) ?? 'smooth',
    };
    this.axes = AXES.find((axes) => axes === recall('browser', 'axes')) ?? 'gltf';
  }

  save(): void {
    remember('browser', 'seconds', String(this.blend.seconds));
    remember('browser', 'ease', this.blend.ease);
    remember('browser', 'axes', this.axes);
  }
}
