// The cookbook's shots as new cameras. shots.json is made from docs/shots when the page is built.
import { Client, compileCues, type Vec3 } from 'camsync';
import SHEETS from '../shots.json';
import { freeName } from './cameras';
import { cameraPatch, type Patch, programOf, type RailShape, readCamera, readRail, type Values } from './patch';
import type { Show } from './show';

export const SHOTS = Object.keys(SHEETS);

/** The camera that a shot's cue sheet starts with on air, and its rail. */
function readShot(shot: string): { values: Values; rail: RailShape | null } {
  const sheet = new Client({ log: compileCues((SHEETS as Record<string, string>)[shot] ?? '') });
  try {
    sheet.update(0);
    const camera = programOf(sheet) ?? '';
    return { values: readCamera(sheet, camera), rail: readRail(sheet, sheet.get(camera, 'rail') ?? '') };
  } finally {
    sheet.close();
  }
}

/** The shot's own players are replaced by these, the first as its subject. */
function withPlayers(values: Values, players: bigint[]): Values {
  const members = (values.group as bigint[]).length;
  return {
    ...values,
    target: members ? null : (players[0] ?? null),
    group: players.slice(0, members),
    look_at: values.look_at === null ? null : (players[1] ?? null),
    fallback: null,
  };
}

/** The cookbook's turrets and rails stand round the origin, where the stand-ins are. Real players are anywhere. */
function offsetOf(show: Show, subject: bigint | undefined): Vec3 {
  const { bones } = (show.cast.source === 'feed' && show.cast.players.find(({ id }) => id === subject)) || {};
  return bones?.root ?? [0, 0, 0];
}

/** The camera `name` as that shot of `subject`. With no shot, it only follows `subject`. */
export function shotPatch(show: Show, shot: string, name: string, subject: bigint | undefined): Patch {
  if (!shot) return cameraPatch(name, { target: subject ?? null });
  const { values, rail } = readShot(shot);
  const offset = offsetOf(show, subject);
  const moved = (point: Vec3): Vec3 => point.map((value, axis) => value + (offset[axis] ?? 0)) as Vec3;
  const players = subject === undefined ? [] : [...new Set([subject, ...show.playerIds()])];
  const camera = withPlayers(values, players);
  if (camera.mode === 'turret') camera.anchor = moved(camera.anchor as Vec3);
  if (!rail) return cameraPatch(name, camera);
  const railName = freeName(camera.rail as string, show.live.rails());
  const points = rail.points.map((point) => ({ ...point, position: moved(point.position) }));
  return { ...cameraPatch(name, { ...camera, rail: railName }), rails: new Map([[railName, { ...rail, points }]]) };
}
