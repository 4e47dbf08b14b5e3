// Logs and cue sheets.
import { LAYOUTS, type Structs } from './abi.js';
import { toChoice, toId } from './memory.js';
import type { Axes, Id } from './parameters.js';
import { c, fileBytes, memory, taken } from './runtime.js';

type Entry = Structs['cs_wasm_log_entry'];
export type LogEntry = Omit<Entry, 'kind'> & { kind: Entry['kind'] | 'cancel' };

/** A cancel is never scheduled, so the public header has no name for it. */
const CANCEL = '5' as Entry['kind'];

/** The records of a .camlog, in the order stored. */
export function listLog(log: Uint8Array): LogEntry[] {
  const bytes = taken((entries) => c.cs_wasm_list_log(log, log.length, entries));
  const layout = LAYOUTS.cs_wasm_log_entry;
  return memory.frame(() => {
    const start = memory.pushBytes(bytes);
    return Array.from({ length: bytes.length / layout.size }, (_, index) => {
      const entry = {} as Entry;
      memory.readStruct(start + index * layout.size, layout, entry);
      return { ...entry, kind: entry.kind === CANCEL ? 'cancel' : entry.kind };
    });
  });
}

/** A cue sheet as a log, for `new Client({ log })`. The sheet may name the players of `roster`. */
export function compileCues(
  sheet: string | Uint8Array,
  roster: ReadonlyMap<Id, string> = new Map(),
  axes: Axes = 'gltf',
): Uint8Array {
  const text = fileBytes(sheet);
  const ids = BigUint64Array.from(roster.keys(), toId);
  const names = [...roster.values()];
  return taken((log) => c.cs_wasm_compile_cues(text, text.length, toChoice('AXES', axes), ids, names, ids.length, log));
}
