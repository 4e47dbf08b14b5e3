// Loads the wasm, and makes each C function callable with JavaScript values.
//
// `c.camsync_solve_ex(handle, 'main', 1.5, pose)` copies the string in, and the struct out into
// `pose`. The rest of the package is a thin layer over `c`.
import { type Functions, type Layout, LAYOUTS, SIGNATURES, type Vec3 } from './abi.js';
import { CamsyncError, errorCode } from './error.js';
import { decodeText, type Fields, Memory, toId } from './memory.js';
import { platform } from './platform.js';
import { socketImports } from './socket.js';

/**
 * Sweeps a sphere through the game's walls. Returns the share of the way at which it first touches
 * one, or 1 if the way is clear. It must not call the client.
 */
export type CastFunction = (from: Vec3, to: Vec3, radius: number) => number;
type Export = (...values: (number | bigint)[]) => number | bigint;

const WASI_BAD_FILE = 8;
const WASI_REAL_TIME = 0;

function notLoaded(): never {
  throw new CamsyncError('camsync is not loaded yet: `await init()` first', 'notReady');
}

/** @internal */
export let c = new Proxy({}, { get: notLoaded }) as Functions;
/** @internal */
export let memory = new Proxy(Memory.prototype, { get: notLoaded });
/** @internal The games' walls, by the handles of their clients. */
export const casts = new Map<number, CastFunction>();

let loading: Promise<void> | undefined;
/** What a game's cast function threw. It cannot unwind through C, so it waits for C to return. */
let thrown: { error: unknown } | undefined;

function cast(client: number, from: number, to: number, radius: number): number {
  const point = (at: number): Vec3 => memory.readNumbers(at, 'f64', 3) as Vec3;
  try {
    return casts.get(client)?.(point(from), point(to), radius) ?? 1;
  } catch (error) {
    thrown ??= { error };
    return 1;
  }
}

/** The system calls of the C library. It has a clock and random bytes, and no files. */
const system: Record<string, unknown> = {
  clock_time_get: (clock: number, _precision: bigint, at: number) => {
    const ms = clock === WASI_REAL_TIME ? Date.now() : performance.now();
    memory.data.setBigUint64(at, BigInt(Math.round(ms * 1e3)) * 1000n, true);
    return 0;
  },
  random_get: (at: number, size: number) => {
    platform.randomise(memory.bytes(at, size));
    return 0;
  },
  environ_sizes_get: () => 0,
};

function asBytes(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Puts one argument where C can see it. `after` gets what copies it back. */
function pass(way: string, layout: Layout | undefined, value: unknown, after: (() => void)[]): number | bigint {
  if (way === 'string') return memory.pushText(value);
  if (way === 'u64') return toId(value);
  if (way === 'strings')
    return memory.pushBytes(asBytes(Uint32Array.from(value as [], (text) => memory.pushText(text))));
  if (way !== 'in' && way !== 'out') return Number(value);
  if (value === null || typeof value === 'number') return value ?? 0;
  if (layout) {
    const at = memory.pushStructs(layout, Array.isArray(value) ? (value as Fields[]) : [value as Fields]);
    if (way === 'out') after.push(() => memory.readStruct(at, layout, value as Fields));
    return at;
  }
  const bytes = asBytes(value as ArrayBufferView);
  const at = memory.pushBytes(bytes);
  if (way === 'out') after.push(() => bytes.set(memory.bytes(at, bytes.length)));
  return at;
}

function wrap(call: Export, [result, ...signature]: string[]): (...values: unknown[]) => unknown {
  const layouts: Record<string, Layout | undefined> = LAYOUTS;
  const ways = signature.map((each) => each.split(' ')).map(([way = '', name = '']) => [way, layouts[name]] as const);
  return (...values) =>
    memory.frame(() => {
      const after: (() => void)[] = [];
      const answer = call(...ways.map(([way, layout], index) => pass(way, layout, values[index], after)));
      const failure = thrown;
      thrown = undefined;
      if (failure) throw failure.error;
      for (const copyBack of after) copyBack();
      if (result === 'string') return memory.text(Number(answer));
      return result === 'u32' ? Number(answer) >>> 0 : answer;
    });
}

async function load(wasm: string | URL | BufferSource): Promise<void> {
  const bytes = typeof wasm === 'string' || wasm instanceof URL ? await platform.read(wasm) : wasm;
  const { instance } = await WebAssembly.instantiate(bytes, {
    socket: socketImports(() => memory),
    game: { cast },
    wasi_snapshot_preview1: new Proxy({}, { get: (_, name: string) => system[name] ?? (() => WASI_BAD_FILE) }),
  });
  const exported = instance.exports as Record<keyof Functions | '_initialize', Export>;
  exported._initialize();
  memory = new Memory(instance.exports.memory as WebAssembly.Memory, {
    allocate: (size) => Number(exported.cs_wasm_allocate(size)),
    free: exported.cs_wasm_free,
  });
  const wrapped = Object.entries(SIGNATURES).map(([name, way]) => [name, wrap(exported[name as keyof Functions], way)]);
  c = Object.fromEntries(wrapped) as Functions;
}

/**
 * Loads the library, once. Await it before anything else. `wasm` is where camsync.wasm is, or its
 * bytes; by default it is beside this module, where bundlers find it.
 */
export function init(wasm: string | URL | BufferSource = new URL('./camsync.wasm', import.meta.url)): Promise<void> {
  loading ??= load(wasm).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** @internal Passes on a count, and throws for an error code. */
export function check(result: number, client = 0): number {
  if (result >= 0) return result;
  throw new CamsyncError(c.camsync_last_error(client) || c.camsync_error_message(result), errorCode(result));
}

/** @internal The handle that `open` writes. */
export function opened(open: (handle: Uint32Array) => number, client = 0): number {
  const handle = new Uint32Array(1);
  check(open(handle), client);
  return handle[0] ?? 0;
}

/** @internal The struct that `fill` writes, or undefined if it gives less than `least`. */
export function filled<Struct>(fill: (struct: Partial<Struct>) => number, least = 0): Struct | undefined {
  const struct = {};
  return fill(struct) >= least ? (struct as Struct) : undefined;
}

/** @internal The text that `fill` writes into `size` bytes. */
export function written(size: number, fill: (text: Uint8Array) => number, client = 0): string {
  const text = new Uint8Array(size);
  check(fill(text), client);
  return decodeText(text);
}

/** @internal What `at` gives for 0, 1, 2..., until it gives nothing. */
export function list<Item>(at: (index: number) => Item | undefined): Item[] {
  const items: Item[] = [];
  for (let item = at(0); item !== undefined; item = at(items.length)) items.push(item);
  return items;
}

/** @internal Something in the wasm's memory, which the garbage collector cannot free. */
export function whileOpen(handle: number, what: string): number {
  if (!handle) throw new CamsyncError(`the ${what} is closed`);
  return handle;
}

export function version(): string {
  return c.camsync_version();
}

/** @internal The bytes that `fill` hands over. */
export function taken(fill: (bytes: object) => number): Uint8Array<ArrayBuffer> {
  const bytes = { data: 0, length: 0 };
  check(fill(bytes));
  const copy = memory.bytes(bytes.data, bytes.length).slice();
  memory.free(bytes.data);
  return copy;
}

/** @internal */
export function fileBytes(file: string | Uint8Array): Uint8Array {
  if (typeof file === 'string') return new TextEncoder().encode(file);
  if (file instanceof Uint8Array) return file;
  throw new CamsyncError("a file's contents are a string or a Uint8Array");
}

/** @internal */
export function lines(text: Uint8Array): string[] {
  return decodeText(text).split('\n').filter(Boolean);
}
