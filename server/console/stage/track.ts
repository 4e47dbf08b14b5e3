// Reads the lines of a track. The library's own reader needs json-c, which a browser has no use for.
import { CAMSYNC_PLAYER_WARP, CS_MOTION_REACH } from '../library/abi';
import type { Player } from '../library/client';
import { Refusal } from '../library/wasm';

export interface Sample {
  player: Player;
  gone: boolean;
  line: number;
}

const KEYS = ['t', 'player', 'facing', 'height', 'warp', 'gone'];
const FLAGS = ['false', 'true', '0', '1', 'no', 'yes', 'off', 'on'];

function number(value: unknown, what: string): number {
  const read = typeof value === 'string' && value.trim() ? Number(value) : value;
  if (typeof read === 'number' && Math.abs(read) <= 4 * CS_MOTION_REACH) return read;
  throw new Refusal(`${what} must be a finite number`);
}

function flag(value: unknown, what: string): boolean {
  const index = FLAGS.indexOf(
    JSON.stringify(value ?? false)
      .replaceAll('"', '')
      .toLowerCase(),
  );
  if (index < 0) throw new Refusal(`${what} must be true or false`);
  return index % 2 === 1;
}

function playerId(value: unknown): bigint {
  const digits = String(value).trim();
  if (/^\d+$/.test(digits) && BigInt(digits) < 1n << 64n) return BigInt(digits);
  throw new Refusal('player must be a whole number from 0 to 18446744073709551615');
}

function members(line: string, known: string[]): Map<string, unknown> {
  // An id is quoted first, since a JavaScript number cannot hold every one.
  const object = JSON.parse(line.replace(/,$/, '').replace(/("player"\s*:\s*)(\d{16,})/i, '$1"$2"')) as object;
  const given = new Map(Object.entries(object).map(([key, value]) => [key.trim().toLowerCase(), value as unknown]));
  const unknown = [...given.keys()].find((key) => !known.includes(key));
  if (given.has('camera')) throw new Refusal('this is a cue or a pose, not a track');
  if (unknown !== undefined) throw new Refusal(`unknown key "${unknown}"`);
  if (!given.has('t') || !given.has('player')) throw new Refusal('a sample needs "t" and "player"');
  return given;
}

function point(value: unknown, bone: string): number[] {
  if (!Array.isArray(value) || value.length !== 3) throw new Refusal(`${bone} must be three numbers, [x,y,z]`);
  return value.map((each) => number(each, bone));
}

function sample(text: string, line: number, boneNames: string[]): Sample {
  if (!text.startsWith('{')) throw new Refusal('this is neither a BVH clip nor a track');
  const given = members(text, [...KEYS, ...boneNames]);
  const has = (key: string): boolean => (given.get(key) ?? null) !== null;
  const optional = (key: string): number => (has(key) ? number(given.get(key), key) : NaN);
  const player = {
    id: playerId(given.get('player')),
    time: number(given.get('t'), 't'),
    facing: optional('facing'),
    height: Math.abs(optional('height')) || NaN,
    flags: flag(given.get('warp'), 'warp') ? CAMSYNC_PLAYER_WARP : 0,
    bones: boneNames.flatMap((bone) => (has(bone) ? point(given.get(bone), bone) : [0, 0, 0])),
    bone_mask: boneNames.reduce((mask, bone, index) => mask | (Number(has(bone)) << index), 0),
  };
  return { player, gone: flag(given.get('gone'), 'gone'), line };
}

export function* readTrack(text: string, boneNames: string[]): Generator<Sample> {
  for (const [index, spaced] of text.split(/\r\n?|\n/).entries()) {
    const line = spaced.trim();
    if (!line || line.startsWith('#') || line.startsWith('//')) continue;
    try {
      yield sample(line, index + 1, boneNames);
    } catch (error) {
      throw new Refusal(`line ${index + 1}: ${error instanceof Refusal ? error.message : 'broken JSON'}`);
    }
  }
}
