// libcamsync in wasm: its functions, and its structs as plain objects.
import { type Field, type Functions, LAYOUTS, RESULTS, type Structs } from './abi';
import { Socket } from './socket';

/** A failure whose message is fit to show as it is. */
export class Refusal extends Error {}

const SCRATCH_BYTES = 1 << 16;
/** Far above any name or value, so that the library is the one to refuse a long one. */
const TEXT_BYTES = 4096;
const WIDTHS: Record<string, number> = { f64: 8, u64: 8, i32: 4, u32: 4 };
const WASI_BAD_FILE = 8;
/** The C library links standard error for its own last words; nothing else here uses a file. */
const NO_FILES = Object.fromEntries(
  ['fd_close', 'fd_seek', 'fd_write'].map((name) => [name, (): number => WASI_BAD_FILE]),
);
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

type Argument = number | bigint | string | null;
type Export = (...values: (number | bigint)[]) => number | bigint;

export class Library {
  readonly c: Functions;
  private readonly memory: WebAssembly.Memory;
  private readonly scratchStart: number;
  private scratchUsed = 0;
  private view: DataView;

  static async load(url: string): Promise<Library> {
    const socket = new Socket((at, size) => library.bytes(at, size));
    const { instance } = await WebAssembly.instantiateStreaming(fetch(url), {
      page: socket.imports(),
      wasi_snapshot_preview1: NO_FILES,
    });
    const library: Library = new Library(instance.exports);
    return library;
  }

  private constructor(exports: WebAssembly.Exports) {
    (exports._initialize as Export)();
    this.memory = exports.memory as WebAssembly.Memory;
    this.view = new DataView(this.memory.buffer);
    const wrapped = Object.entries(RESULTS).map(([name, result]) => [name, this.wrap(exports[name] as Export, result)]);
    this.c = Object.fromEntries(wrapped) as Functions;
    this.scratchStart = this.c.cs_wasm_allocate(SCRATCH_BYTES);
  }

  private wrap(call: Export, result: string): (...values: Argument[]) => Argument {
    return (...values) => {
      const answer = call(...values.map((value) => (typeof value === 'string' ? this.putText(value) : (value ?? 0))));
      if (result === 'string') return this.text(Number(answer));
      return result === 'u32' ? Number(answer) >>> 0 : answer;
    };
  }

  /** Growing the memory detaches every view of it. */
  private get data(): DataView {
    if (this.view.buffer !== this.memory.buffer) this.view = new DataView(this.memory.buffer);
    return this.view;
  }

  bytes(at: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, at >>> 0, size);
  }

  /** Zeroed bytes from a ring, good for the next few calls. */
  scratch(size: number): number {
    if (this.scratchUsed + size > SCRATCH_BYTES) this.scratchUsed = 0;
    const at = this.scratchStart + this.scratchUsed;
    this.scratchUsed += Math.ceil(size / 8) * 8;
    this.bytes(at, size).fill(0);
    return at;
  }

  /** A copy that lasts until cs_wasm_free. */
  keep(bytes: Uint8Array): number {
    const at = this.c.cs_wasm_allocate(bytes.length);
    if (!at) throw new Refusal('there is not enough memory for it');
    this.bytes(at, bytes.length).set(bytes);
    return at;
  }

  private putText(text: string): number {
    const bytes = encoder.encode(text).subarray(0, TEXT_BYTES);
    const at = this.scratch(bytes.length + 1);
    this.bytes(at, bytes.length).set(bytes);
    return at;
  }

  text(at: number): string {
    const rest = new Uint8Array(this.memory.buffer, at);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  numbers(at: number, count: number): number[] {
    return Array.from(new Float64Array(this.memory.buffer, at, count));
  }

  ids(at: number, count: number): bigint[] {
    return Array.from(new BigUint64Array(this.memory.buffer, at, count));
  }

  integer(at: number): number {
    return this.data.getInt32(at, true);
  }

  /** A struct in scratch memory, with its `size` set if it has one. */
  put<Name extends keyof Structs>(name: Name, values: Partial<Structs[Name]> = {}): number {
    const { size, fields } = LAYOUTS[name];
    const given: Record<string, unknown> = { size, ...values };
    const at = this.scratch(size);
    for (const [field, offset, kind] of fields) {
      const items = [given[field] ?? []].flat() as (number | bigint)[];
      items.forEach((item, index) => this.putNumber(at + offset + index * (WIDTHS[kind] ?? 0), kind, item));
    }
    return at;
  }

  private putNumber(at: number, kind: string, value: number | bigint): void {
    if (typeof value === 'bigint') this.data.setBigUint64(at, value, true);
    else if (kind === 'f64') this.data.setFloat64(at, value, true);
    else this.data.setInt32(at, value, true);
  }

  get<Name extends keyof Structs>(name: Name, at: number): Structs[Name] {
    return Object.fromEntries(
      LAYOUTS[name].fields.map((field) => [field[0], this.getField(at, field)]),
    ) as Structs[Name];
  }

  private getField(start: number, [, offset, kind, count]: Field): unknown {
    const at = start + offset;
    if (kind === 'chars') return this.text(at);
    if (kind === 'string') return this.text(this.data.getUint32(at, true));
    if (kind === 'f64') return count ? this.numbers(at, count) : this.data.getFloat64(at, true);
    if (kind === 'u64') return this.data.getBigUint64(at, true);
    return kind === 'i32' ? this.integer(at) : this.data.getUint32(at, true);
  }

  /** The struct that `fill` writes, or undefined if it gives less than `success`. */
  read<Name extends keyof Structs>(name: Name, fill: (at: number) => number, success = 0): Structs[Name] | undefined {
    const at = this.put(name);
    return fill(at) >= success ? this.get(name, at) : undefined;
  }

  /** Passes on a code or a pointer that means success, from a call that has no client. */
  check(result: number, success = 0): number {
    if (result < success) throw new Refusal(this.c.camsync_last_error(0));
    return result;
  }
}

/** What `at` gives for 0, 1, 2..., until it gives nothing. */
export function list<Item>(at: (index: number) => Item | undefined | ''): Item[] {
  const items: Item[] = [];
  for (let item = at(0); item; item = at(items.length)) items.push(item);
  return items;
}
