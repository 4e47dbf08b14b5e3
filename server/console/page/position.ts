// Three boxes for a position, in the axes and units that the director has chosen. A whole position
// pasted into any one of them fills all three.
import { type Axes, fromAxes, toAxes, type Vec3 } from 'camsync';
import { Box } from './box';
import { make, write } from './dom';
import { numberText, typedNumber, typedPosition } from './numbers';

const UNITS: Partial<Record<Axes, string>> = { unreal: 'cm', source: 'in' };

export class PositionBoxes {
  private readonly boxes: Box[];
  private readonly unit = make('i');
  readonly element: HTMLElement;
  private axes: Axes = 'gltf';
  private shown: Vec3 = [0, 0, 0];

  /** `accept` and `show` deal in camsync's own axes. */
  constructor(label: string, accept: (position: Vec3) => unknown) {
    this.boxes = ['x', 'y', 'z'].map((axis, index) =>
      Box.labelled(`${label} ${axis}`, (text) => {
        const typed = typedPosition(text) ?? this.shown.map((value, at) => (at === index ? typedNumber(text) : value));
        return accept(fromAxes(this.axes, typed as Vec3));
      }),
    );
    this.element = make('span', { className: 'amount wide' }, ...this.boxes.map(({ element }) => element), this.unit);
  }

  show(position: Vec3, axes: Axes): void {
    this.axes = axes;
    this.shown = toAxes(axes, position);
    this.boxes.forEach((box, index) => box.show(numberText(this.shown[index] ?? 0)));
    write(this.unit, UNITS[axes] ?? 'm');
  }
}
