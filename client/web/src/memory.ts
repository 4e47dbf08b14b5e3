// The wasm's memory: text, numbers and structs on their way in and out.
//
// A call's arguments are pushed on a stack of our own, and popped when it returns. A struct is
// written from, and read into, a plain object, by the layout that tools/wasm_abi.py gives it.
import { FAMILIES, type Field, type Layout, type Vec3 } from './abi.js';
import { CamsyncError } from './error.js';

export type Fields = Record<string, unknown>;
export interface Allocator {
  allocate: (bytes: number) => number;
  free: (at: number) => void;
}

const STACK_BYTES = 1 << 16;
const WIDTHS: Record<string, number> = { f64: 8, u64: 8, f32: 4, i32: 4, u32: 4 };
const BONE_BYTES = 24;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The text up to the first NUL. */
export function decodeText(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return decoder.decode(end < 0 ? bytes : bytes.subarray(0, end));
}

/** A player's id, a revision or a ticket. wasm would wrap one that is out of range. */
export function toId(value: unknown): bigint {
  const id = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof id === 'bigint' && id === BigInt.asUintN(64, id)) return id;
  throw new CamsyncError(`an id is a whole number from 0 to 2^64 - 1, and a bigint past 2^53, not ${String(value)}`);
}

export function point([x, y, z]: Readonly<Vec3>): Float64Array {
  return Float64Array.of(x, y, z);
}

export function toChoice(family: string, name: unknown): number {
  const members = (FAMILIES as Record<string, Record<string, number>>)[family] ?? {};
  if (typeof name === 'string' && Object.hasOwn(members, name)) return members[name] ?? 0;
  const names = Object.keys(members).join(', ');
  throw new CamsyncError(`${family.toLowerCase()} "${String(name)}" is not one of ${names}`);
}

export function fromChoice(family: string, value: number): string {
  const members = (FAMILIES as Record<string, Record<string, number>>)[family] ?? {};
  return Object.keys(members).find((name) => members[name] === value) ?? String(value);
}

export class Memory {
  private view: DataView;
  private readonly stackEnd: number;
  private top: number;
  /** Arguments that were too large for the stack. */
  private readonly spilled: number[] = [];

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly allocator: Allocator,
  ) {
    this.top = this.allocate(STACK_BYTES);
    this.stackEnd = this.top + STACK_BYTES;
    this.view = new DataView(memory.buffer);
  }

  /** Growing the memory detaches every view of it. */
  get data(): DataView {
    if (this.view.buffer !== this.memory.buffer) this.view = new DataView(this.memory.buffer);
    return this.view;
  }

  bytes(at: number, size?: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, at >>> 0, size);
  }

  text(at: number): string {
    return at ? decodeText(this.bytes(at)) : '';
  }

  private allocate(size: number): number {
    const at = this.allocator.allocate(size) >>> 0;
    if (!at) throw new CamsyncError('out of memory', 'memory');
    return at;
  }

  /** A copy that lasts until it is freed. */
  keep(bytes: Uint8Array): number {
    const at = this.allocate(bytes.length);
    this.bytes(at, bytes.length).set(bytes);
    return at;
  }

  free(at: number): void {
    this.allocator.free(at);
  }

  /** Runs `call`, and pops what it pushed. */
  frame<Result>(call: () => Result): Result {
    const { top } = this;
    const spilled = this.spilled.length;
    try {
      return call();
    } finally {
      this.top = top;
      while (this.spilled.length > spilled) this.free(this.spilled.pop() ?? 0);
    }
  }

  /** Zeroed bytes. */
  push(size: number): number {
    let at = this.top;
    if (at + size <= this.stackEnd) this.top += Math.ceil(size / 8) * 8;
    else this.spilled.push((at = this.allocate(size)));
    this.bytes(at, size).fill(0);
    return at;
  }

  pushBytes(bytes: Uint8Array, padding = 0): number {
    const at = this.push(bytes.length + padding);
    this.bytes(at, bytes.length).set(bytes);
    return at;
  }

  pushText(text: unknown): number {
    if (text === null || text === undefined) return 0;
    if (typeof text !== 'string') throw new CamsyncError(`expected a string, not a ${typeof text}`);
    if (text.includes('\0')) throw new CamsyncError('text cannot hold a NUL');
    return this.pushBytes(encoder.encode(text), 1);
  }

  pushStructs(layout: Layout, items: readonly Fields[]): number {
    const start = this.push(layout.size * items.length);
    items.forEach((item, index) => this.writeStruct(start + index * layout.size, layout, item));
    return start;
  }

  private writeStruct(at: number, { size, fields, flags }: Layout, values: Fields): void {
    for (const field of fields) {
      const value = field[0] === 'size' && field[1] === 0 ? size : values[field[0]];
      if (value !== undefined && value !== null) this.writeField(at, field, value);
      if (field[2] === 'bones') this.writeBones(at, fields, field[1], (value ?? {}) as Fields);
    }
    for (const [name, offset, bit] of flags)
      if ((values[name] ?? false) !== false)
        this.data.setUint32(at + offset, this.data.getUint32(at + offset, true) | bit, true);
  }

  private writeField(start: number, [name, offset, kind, count, family]: Field, value: unknown): void {
    const at = start + offset;
    if (kind === 'bones' || kind === 'chars') return;
    if (kind === 'choice') this.writeNumber(at, 'i32', toChoice(family, value));
    else if (kind === 'string') this.writeNumber(at, 'u32', this.pushText(value));
    else if (count) this.writeNumbers(at, kind, name, count, value as ArrayLike<unknown>);
    else this.writeNumber(at, kind, value);
  }

  private writeBones(at: number, fields: Field[], offset: number, bones: Fields): void {
    let mask = 0;
    for (const name in bones) {
      if (!bones[name]) continue;
      const bone = toChoice('BONE', name);
      this.writeNumbers(at + offset + bone * BONE_BYTES, 'f64', name, 3, bones[name] as number[]);
      mask |= 1 << bone;
    }
    this.writeNumber(at + maskOffset(fields), 'u32', mask);
  }

  private writeNumbers(at: number, kind: string, name: string, count: number, values: ArrayLike<unknown>): void {
    if (kind === 'u64' ? values.length > count : values.length !== count)
      throw new CamsyncError(`${name} must be an array of ${count} numbers`);
    for (let index = 0; index < values.length; index++)
      this.writeNumber(at + index * (WIDTHS[kind] ?? 0), kind, values[index]);
  }

  private writeNumber(at: number, kind: string, value: unknown): void {
    if (kind === 'u64') this.data.setBigUint64(at, toId(value), true);
    else if (kind === 'f64') this.data.setFloat64(at, Number(value), true);
    else if (kind === 'f32') this.data.setFloat32(at, Number(value), true);
    else this.data.setInt32(at, Number(value), true);
  }

  readStruct(at: number, { fields, flags }: Layout, into: Fields): void {
    for (const field of fields) {
      if (field[2] === 'bones') into[field[0]] = this.readBones(at, fields, field[1]);
      else if (field[0] !== 'size' && field[0] !== 'boneMask') into[field[0]] = this.readField(at, field);
    }
    for (const [name, offset, bit] of flags) {
      const set = Boolean(this.data.getUint32(at + offset, true) & bit);
      if (!fields.some((field) => field[0] === name)) into[name] = set;
      else if (!set) into[name] = undefined;
    }
  }

  private readField(start: number, [, offset, kind, count, family]: Field): unknown {
    const at = start + offset;
    if (kind === 'chars') return decodeText(this.bytes(at, count));
    if (kind === 'string') return this.text(this.data.getUint32(at, true));
    if (kind === 'choice') return fromChoice(family, this.data.getInt32(at, true));
    return count ? this.readNumbers(at, kind, count) : this.readNumber(at, kind);
  }

  private readBones(at: number, fields: Field[], offset: number): Fields {
    const mask = this.data.getUint32(at + maskOffset(fields), true);
    const bones: Fields = {};
    for (const [name, bone] of Object.entries(FAMILIES.BONE))
      if (mask & (1 << bone)) bones[name] = this.readNumbers(at + offset + bone * BONE_BYTES, 'f64', 3);
    return bones;
  }

  readNumbers(at: number, kind: string, count: number): (number | bigint)[] {
    const numbers = [];
    for (let index = 0; index < count; index++) numbers.push(this.readNumber(at + index * (WIDTHS[kind] ?? 0), kind));
    return numbers;
  }

  private readNumber(at: number, kind: string): number | bigint {
    // Adding 0 makes -0, which a change of axes leaves, into 0.
    if (kind === 'f64') return this.data.getFloat64(at, true) + 0;
    if (kind === 'f32') return this.data.getFloat32(at, true);
    if (kind === 'u64') return this.data.getBigUint64(at, true);
    return kind === 'i32' ? this.data.getInt32(at, true) : this.data.getUint32(at, true);
  }
}

function maskOffset(fields: Field[]): number {
  return fields.find(([name]) => name === 'boneMask')?.[1] ?? 0;
}
