import type { Vec3 } from './abi.js';
import { point, toChoice } from './memory.js';
import type { Axes } from './parameters.js';
import { c, check } from './runtime.js';

function convert(from: Axes, to: Axes, position: Readonly<Vec3>): Vec3 {
  const xyz = point(position);
  check(c.camsync_convert_point(toChoice('AXES', from), toChoice('AXES', to), xyz));
  return [...xyz] as Vec3;
}

/** A position in camsync's own axes and metres, in an engine's axes and units. */
export function toAxes(axes: Axes, position: Readonly<Vec3>): Vec3 {
  return convert('gltf', axes, position);
}

/** A position in an engine's axes and units, in camsync's own. */
export function fromAxes(axes: Axes, position: Readonly<Vec3>): Vec3 {
  return convert(axes, 'gltf', position);
}
