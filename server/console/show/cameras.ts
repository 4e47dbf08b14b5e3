// The edits that make, copy, rename and remove cameras, and that bring them back from the past.
import { CamsyncError, type Client, type Vec3 } from 'camsync';
import { rigOf } from './applies';
import { cameraPatch, differences, type Patch, programOf, readCamera, readRail, readRoom, type Values } from './patch';
import type { Show } from './show';

export function demandFreeName(show: Show, name: string): void {
  if (show.named(name)) throw new CamsyncError(`there is already a camera "${name}"`);
}

/** `stem`, or else the first of `stem 2`, `stem 3`... that is not taken. */
export function freeName(stem: string, taken: { name: string }[]): string {
  let [name, number] = [stem, 1];
  while (taken.some((each) => each.name === name)) name = `${stem} ${++number}`;
  return name;
}

/** Makes the camera `name`, among whatever else `patch` does, and previews it. */
export function addCamera(show: Show, name: string, patch: Patch): Promise<void> {
  demandFreeName(show, name);
  const stored = show.edits.apply(`the new camera “${name}”`, patch);
  show.select(name);
  return stored;
}

export function copyCamera(show: Show, name: string, from: string): Promise<void> {
  show.demandCamera(from);
  return addCamera(show, name, cameraPatch(name, readCamera(show.live, from)));
}

/** The room knows a camera only by its name, so this is a copy, a cut to it if need be, and a removal. */
export function renameCamera(show: Show, from: string, to: string): Promise<void> {
  show.demandCamera(from);
  if (from === to) return Promise.resolve();
  demandFreeName(show, to);
  if (show.live.scheduled().some(({ name, kind }) => name === from && ['set', 'take', 'remove'].includes(kind)))
    throw new CamsyncError(`“${from}” has scheduled changes, which a new name would lose: cancel them first`);
  const cameras = new Map<string, Values | null>([[to, readCamera(show.live, from)]]).set(from, null);
  return show.edits.apply(`the renaming of “${from}”`, { cameras, program: { from, to }, renamed: { from, to } });
}

/** A new mode, and what else keeps the camera from dropping to the floor at the origin. */
export function inMode(client: Client, camera: string, mode: string): Values {
  const values: Values = { mode };
  const mounted = mode === 'turret' || mode === 'rail';
  if (mounted && !client.get(camera, 'anchor').some(Boolean)) values.anchor = client.solve(camera).position;
  const [rail] = client.rails();
  if (mode === 'rail' && rail && client.get(camera, 'rail') === null) values.rail = rail.name;
  return values;
}

/** For a new camera: whom the selected one follows, or else the first player. */
export function subjectOf({ selected, shown, cast }: Show): Values {
  const own = selected && rigOf(shown, selected.name).subject;
  return own ? readCamera(shown, selected.name, ['target', 'group', 'bone']) : { target: cast.ids[0] ?? null };
}

/** Moves the selected camera there if it is a turret. Otherwise it makes one, with the same subject. */
export function placeTurret(show: Show, anchor: Vec3): Promise<void> {
  const camera = show.selected?.name;
  if (camera !== undefined && show.shown.get(camera, 'mode') === 'turret') return show.set(camera, { anchor });
  const name = freeName('turret', show.cameras);
  return addCamera(show, name, cameraPatch(name, { ...subjectOf(show), mode: 'turret', anchor }));
}

/** Returns to live, and there makes the room as `past` has it. */
function restore(show: Show, what: string, past: Patch): Promise<void> {
  show.goLive();
  return show.edits.apply(what, differences(show.live, past));
}

/** The camera as the monitors show it, with the rail that it was on. */
export function restoreCamera(show: Show, camera: string): Promise<void> {
  const rail = show.shown.get(camera, 'mode') === 'rail' ? show.shown.get(camera, 'rail') : null;
  const rails = new Map(rail === null ? [] : [[rail, readRail(show.shown, rail)]]);
  return restore(show, `the restoring of “${camera}”`, {
    ...cameraPatch(camera, readCamera(show.shown, camera)),
    rails,
  });
}

/** Every camera and rail, and what was on air. Those made since are removed. */
export function restoreRoom(show: Show): Promise<void> {
  const { cameras, rails } = readRoom(show.shown);
  for (const { name } of show.live.cameras()) if (!cameras.has(name)) cameras.set(name, null);
  for (const { name } of show.live.rails()) if (!rails.has(name)) rails.set(name, null);
  const to = programOf(show.shown);
  const program = to === undefined ? undefined : { from: programOf(show.live), to };
  return restore(show, 'the restoring of the room', { cameras, rails, program });
}
