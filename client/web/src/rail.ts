// A rail's point, with its aim as a cue sheet and a pose have it. The C library takes a direction.
import type { Given, Structs, Vec3 } from './abi.js';
import { fromAxes, toAxes } from './axes.js';
import type { Axes } from './parameters.js';

export interface RailPoint {
  position: Vec3;
  /** Seconds from the start of the move: on every point or on none. */
  time?: number;
  /** The aim, in degrees, as in a pose. */
  heading?: number;
  tilt?: number;
  roll?: number;
  fov?: number;
  /** The stretch to the next point is a straight line. */
  straight?: boolean;
}

/** @internal */
export type RailKey = Structs['camsync_rail_key'];

const RADIANS = Math.PI / 180;

/** To the thousandth of a degree that a room stores. */
function degrees(radians: number): number {
  return Math.round((1000 * radians) / RADIANS) / 1000 + 0;
}

/** @internal */
export function toKey(point: Readonly<Vec3> | RailPoint, axes: Axes): Given<'camsync_rail_key'> {
  if (!('position' in point)) return { position: point };
  const { heading, tilt, ...key } = point;
  if (heading === undefined && tilt === undefined) return key;
  const [across, up] = [(heading ?? 0) * RADIANS, (tilt ?? 0) * RADIANS];
  const forward: Vec3 = [-Math.sin(across) * Math.cos(up), Math.sin(up), -Math.cos(across) * Math.cos(up)];
  return { ...key, forward: toAxes(axes, forward) };
}

/** @internal */
export function fromKey({ forward, straight, ...key }: RailKey, axes: Axes): RailPoint {
  const point: RailPoint = { ...key, straight: straight || undefined };
  if (forward) {
    const [x, y, z] = fromAxes(axes, forward);
    point.heading = degrees(Math.atan2(-x, -z));
    point.tilt = degrees(Math.atan2(y, Math.hypot(x, z)));
  }
  return Object.fromEntries(Object.entries(point).filter(([, value]) => value !== undefined)) as RailPoint;
}
