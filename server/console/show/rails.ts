// Edits of a rail's points and keys. Either every point of a rail has a time or none has.
import type { Pose, RailPoint } from 'camsync';
import type { Patch, RailShape } from './patch';

/** The time from one key to a new one after it, until the director changes it. */
const KEY_SECONDS = 2;

export function railPatch(rail: string, shape: RailShape | null): Patch {
  return { rails: new Map([[rail, shape]]) };
}

export function keyFrom({ position, heading, tilt, roll, fov }: Pose): RailPoint {
  return { position, heading, tilt, roll, fov };
}

function isTimed(points: RailPoint[]): boolean {
  return points.some(({ time }) => time !== undefined);
}

/** `point` goes in at `index`. On a rail with times, it is halfway between its neighbours. */
export function withInserted(points: RailPoint[], index: number, point: RailPoint): RailPoint[] {
  const [before, after] = [points[index - 1]?.time, points[index]?.time];
  const time = before === undefined ? undefined : after === undefined ? before + KEY_SECONDS : (before + after) / 2;
  return [...points.slice(0, index), { time, ...point }, ...points.slice(index)];
}

/** Giving one point a time gives the others times in step with it, and taking it away takes theirs. */
export function withReplaced(points: RailPoint[], index: number, point: RailPoint): RailPoint[] {
  const replaced = points.map((each, at) => (at === index ? point : each));
  const { time } = point;
  if (time === undefined) return replaced.map((each) => ({ ...each, time }));
  if (isTimed(points)) return replaced;
  return replaced.map((each, at) => ({ ...each, time: index ? (time * at) / index : time + at * KEY_SECONDS }));
}
