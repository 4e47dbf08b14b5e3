// The parameter table, and a parameter's value as JavaScript has it.
import { CAMSYNC_GROUP_SIZE, CAMSYNC_NAME_SIZE, type Choice, FAMILIES, PARAMETERS, type Values } from './abi.js';
import { CamsyncError } from './error.js';
import { toId } from './memory.js';
import { c, check, written } from './runtime.js';

export type Id = bigint | number;
export type ParamName = keyof Values;
export type Ease = Choice<'EASE'>;
export type Role = Choice<'ROLE'>;
export type Axes = Choice<'AXES'>;
export type Bone = Choice<'BONE'>;

type Given<Value> = Value extends bigint
  ? Id
  : Value extends bigint[]
    ? readonly Id[]
    : Value extends number[]
      ? ArrayLike<number>
      : Value;

/** Values to set. Any of them may also be text, as a person would type it: "0,1,0", "none". */
export type ParamValues = { [Name in ParamName]?: Given<Values[Name]> | (string & {}) };

export interface Param {
  id: number;
  name: ParamName;
  type: 'number' | 'angle' | 'turn' | 'vector' | 'integer' | 'flag' | 'choice' | 'player' | 'group' | 'name' | 'list';
  /** Whether a blend moves it along a curve. For the others, a blend mixes the two shots. */
  eased: boolean;
  unit: string;
  group: string;
  help: string;
  min: number;
  max: number;
  initial: number;
  /** The range that a slider covers. */
  faderMin: number;
  faderMax: number;
  choices: string[];
}

export const EASES = Object.keys(FAMILIES.EASE) as Ease[];
export const ROLES = Object.keys(FAMILIES.ROLE) as Role[];
export const AXES = Object.keys(FAMILIES.AXES) as Axes[];
export const BONES = Object.keys(FAMILIES.BONE) as Bone[];

const byId = new Map(parameters().map((param) => [param.id, param]));

/** In the order shown to people. */
export function parameters(): Param[] {
  return PARAMETERS as Param[];
}

/** By name, in any letter case. */
export function parameter(name: string): Param {
  return byId.get(check(c.camsync_param_id(name))) as Param;
}

function stageList(client: number, camera: string, { id, name, type }: Param, items: unknown[]): number {
  if (type === 'group' || type === 'player')
    return c.camsync_set_players(client, camera, id, BigUint64Array.from(items, toId), items.length);
  if (type === 'list') return c.camsync_set_numbers(client, camera, id, Float64Array.from(items, Number), items.length);
  if (type === 'vector' && items.length === 3)
    return c.camsync_set_vector(client, camera, id, Float64Array.from(items, Number));
  throw new CamsyncError(type === 'vector' ? `${name} must be [x, y, z]` : `${name} cannot be a list`);
}

/** @internal Returns the library's code. */
export function stageValue(client: number, camera: string, param: Param, value: unknown): number {
  if (typeof value === 'string' || value === null) return c.camsync_set_text(client, camera, param.id, value ?? 'none');
  if (typeof value === 'object') return stageList(client, camera, param, Array.from(value as ArrayLike<unknown>));
  if (param.type === 'player' || param.type === 'group')
    return c.camsync_set_player(client, camera, param.id, toId(value));
  return c.camsync_set(client, camera, param.id, Number(value));
}

/** @internal `current` is the value on the timeline now, and otherwise it is the one last set. */
export function readValue(client: number, camera: string | null, param: Param, current: boolean): unknown {
  const { id, type } = param;
  if (type === 'name' || type === 'choice')
    return written(CAMSYNC_NAME_SIZE, (text) => c.camsync_get_text(client, camera, id, text), client) || null;
  if (type === 'player' || type === 'group') {
    const ids = new BigUint64Array(CAMSYNC_GROUP_SIZE);
    const players = [...ids.subarray(0, check(c.camsync_get_players(client, camera, id, ids, ids.length), client))];
    return type === 'group' ? players : (players[0] ?? null);
  }
  const numbers = new Float64Array(CAMSYNC_GROUP_SIZE);
  if (type === 'list')
    return [...numbers.subarray(0, check(c.camsync_get_numbers(client, camera, id, numbers, numbers.length), client))];
  check((current ? c.camsync_get_current : c.camsync_get)(client, camera, id, numbers), client);
  if (type === 'vector') return [...numbers.subarray(0, 3)];
  return type === 'flag' ? Boolean(numbers[0]) : numbers[0];
}
