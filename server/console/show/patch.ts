// An edit of the room as plain data: which cameras, rails and names are to be what. Every edit that
// the page makes is one. So undoing is sending what the same things were before, and copying,
// renaming, restoring and loading are all reading a patch from one client and sending it to another.
import { type Blend, type Client, type ParamName, type ParamValues, parameters, type RailPoint } from 'camsync';
import { wrapDegrees } from '../page/numbers';

/** A value may also be text, as a person would type it. */
export type Value = ParamValues[ParamName];
export type Values = ParamValues;

export interface RailShape {
  points: RailPoint[];
  loop: boolean;
}

/** In each map, null is for something that does not exist. */
export interface Patch {
  cameras?: Map<string, Values | null>;
  rails?: Map<string, RailShape | null>;
  roster?: Map<bigint, string | null>;
  /** A cut that is made only while `from` is on air, so that an undo never overrides a later cut. */
  program?: { from: string | undefined; to: string };
  /** The camera `to`, which the patch makes, is the camera `from`, which it removes. */
  renamed?: { from: string; to: string };
}

/** Each of these travels by itself, at the rate of the other, away from the value that was last set. */
const RATES: Partial<Record<ParamName, 'spin' | 'rail_speed'>> = { yaw: 'spin', rail_at: 'rail_speed' };

const ROUNDING = 0.0006;

export function cameraPatch(camera: string, values: Values | null): Patch {
  return { cameras: new Map([[camera, values]]) };
}

export function programOf(client: Client): string | undefined {
  return client.cameras().find(({ program }) => program)?.name;
}

function namesIn(values: Values): ParamName[] {
  return Object.keys(values) as ParamName[];
}

/** What would put a camera where it is now. */
function readValue(client: Client, camera: string, name: ParamName): Value {
  if (name !== 'yaw' && name !== 'rail_at') return client.get(camera, name);
  const now = client.current(camera, name);
  return Number((name === 'yaw' ? wrapDegrees(now) : now).toFixed(3));
}

/** Every parameter, unless `names` are given. */
export function readCamera(client: Client, camera: string, names = parameters().map(({ name }) => name)): Values {
  return Object.fromEntries(names.map((name) => [name, readValue(client, camera, name)]));
}

export function readRail(client: Client, name: string): RailShape | null {
  const rail = client.rails().find((each) => each.name === name);
  return rail ? { points: client.railPoints(name), loop: Boolean(rail.loop) } : null;
}

/** All of a room's cameras and rails. */
export function readRoom(client: Client): Required<Pick<Patch, 'cameras' | 'rails'>> {
  return {
    cameras: new Map(client.cameras().map(({ name }) => [name, readCamera(client, name)])),
    rails: new Map(client.rails().map(({ name }) => [name, readRail(client, name)])),
  };
}

function mapValues<Key, From, To>(map: Map<Key, From> | undefined, change: (key: Key, from: From) => To): Map<Key, To> {
  return new Map([...(map ?? [])].map(([key, from]) => [key, change(key, from)]));
}

/** What the things that `patch` names are now. Read before it is sent, that is the patch that undoes it. */
export function readSame(client: Client, { cameras, rails, roster, program, renamed }: Patch): Patch {
  const existing = new Set(client.cameras().map(({ name }) => name));
  const names = client.roster();
  return {
    cameras: mapValues(cameras, (camera, values) =>
      existing.has(camera) ? readCamera(client, camera, values ? namesIn(values) : undefined) : null,
    ),
    rails: mapValues(rails, (rail) => readRail(client, rail)),
    roster: mapValues(roster, (id) => names.get(id) ?? null),
    program: program?.from === undefined ? undefined : { from: program.to, to: program.from },
    renamed: renamed && { from: renamed.to, to: renamed.from },
  };
}

/** Numbers are the same within the rounding of what the room stores, and undefined is absent. */
function same(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) < ROUNDING;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(Reflect.get(a, key), Reflect.get(b, key)));
}

function unlike<Key, Item>(wanted?: Map<Key, Item>, present?: Map<Key, Item>): Map<Key, Item> {
  return new Map([...(wanted ?? [])].filter(([key, item]) => !same(item, present?.get(key))));
}

/** `patch` without what is already so. */
export function differences(client: Client, patch: Patch): Patch {
  const present = readSame(client, patch);
  const cameras = mapValues(unlike(patch.cameras, present.cameras), (camera, values) => {
    const now = present.cameras?.get(camera);
    if (!values || !now) return values;
    return Object.fromEntries(
      namesIn(values).flatMap((name) => (same(values[name], now[name]) ? [] : [[name, values[name]]])),
    );
  });
  return { ...patch, cameras, rails: unlike(patch.rails, present.rails), roster: unlike(patch.roster, present.roster) };
}

/** The name of a camera, rail or player that is no longer as `expected` has it, but for its own travel. */
export function changedSince(client: Client, expected: Patch): string | undefined {
  const { cameras = [], rails = [], roster = [] } = differences(client, expected);
  const travels = (camera: string, name: ParamName): boolean => {
    const rate = RATES[name];
    return Boolean(rate && client.cameras().some((each) => each.name === camera) && client.get(camera, rate));
  };
  const changed = [...cameras].filter(
    ([camera, values]) => !values || !namesIn(values).every((name) => travels(camera, name)),
  );
  return [...changed, ...rails, ...roster].map(([name]) => String(name))[0];
}

export function removedBy({ cameras = new Map() }: Patch): string[] {
  return [...cameras].filter(([, values]) => !values).map(([camera]) => camera);
}

/** The camera that `patch` would put on air, if it makes a cut. */
export function cutBy(client: Client, { program }: Patch): string | undefined {
  return program && program.from === programOf(client) && program.from !== program.to ? program.to : undefined;
}

export function sendPatch(client: Client, patch: Patch, blend?: Blend): void {
  const [onAir, cut] = [programOf(client), cutBy(client, patch)];
  for (const [id, name] of patch.roster ?? []) client.namePlayer(id, name);
  for (const [rail, shape] of patch.rails ?? []) {
    if (shape) client.setRail(rail, shape.points, { loop: shape.loop });
    else client.removeRail(rail);
  }
  for (const [camera, values] of patch.cameras ?? []) if (values) client.set(camera, values, blend);
  if (cut !== undefined) client.take(cut);
  // The camera on air can be removed only as the last one.
  const removed = removedBy(patch).sort((a, b) => Number(a === onAir) - Number(b === onAir));
  for (const camera of removed) client.remove(camera);
}
