// Logs and cue sheets.
import { LAYOUTS, type Structs } from './abi.js';
import type { Id } from './parameters.js';
import { c, fileBytes, memory, taken } from './runtime.js';

type Entry = Structs['cs_wasm_log_entry'];
export type LogEntry = Omit<Entry, 'kind'> & { kind: Entry['kind'] | 'cancel' };

/** A cancel is never scheduled, so the public header has no name for it. */
const CANCEL = '5';

/** The records of a .camlog, in the order stored. */
export function listLog(log: Uint8Array): LogEntry[] {
  const bytes = taken((entries) => c.cs_wasm_list_log(log, log.length, entries));
  const layout = LAYOUTS.cs_wasm_log_entry;
  return memory.frame(() => {
    const start = memory.pushBytes(bytes);
    return Array.from({ length: bytes.length / layout.size }, (_, index) => {
      const entry = {} as Entry;
      memory.readStruct(start + index * layout.size, layout, entry);
      return { ...entry, kind: String(entry.kind) === CANCEL ? 'cancel' : entry.kind };
    });
  });
}

/** @internal A cue sheet that makes these names, so that another sheet can use them. */
export function namesSheet(roster: ReadonlyMap<Id, string>, cameras: string[] = []): string {
  const players = [...roster].map(([id, name]) => ({ t: 0, roster: String(id), name }));
  const made = cameras.map((camera) => ({ t: 0, camera, set: { target: 'none' } }));
  return [...players, ...made].map((cue) => JSON.stringify(cue)).join('\n');
}

/** A cue sheet as a log, for `new Client({ log })`. The sheet may name the players of `roster`. */
export function compileCues(sheet: string | Uint8Array, roster: ReadonlyMap<Id, string> = new Map()): Uint8Array {
  const text = fileBytes(sheet);
  return taken((log) => c.cs_wasm_compile_cues(text, text.length, namesSheet(roster), log));
}
