// The parameter table and the names of choices, as the library has them.
import { CS_TYPE_TURN, type Structs } from './abi';
import { type Library, list } from './wasm';

export type Param = Structs['cs_wasm_param'] & { choices: string[] };

export interface Table {
  params: Param[];
  eases: string[];
  roles: string[];
}

/** A turn has no ends. */
export function withinRange({ type, min, max }: Param, value: number): number {
  return type === CS_TYPE_TURN ? value : Math.max(min, Math.min(value, max));
}

export function readTable(library: Library): Table {
  const { c } = library;
  const rows = list((index) => library.read('cs_wasm_param', (at) => c.cs_wasm_param_at(index, at)));
  return {
    params: rows.map((row) => ({ ...row, choices: list((index) => c.cs_wasm_choice(row.id, index)) })),
    eases: list(c.cs_wasm_ease),
    roles: list(c.cs_wasm_role),
  };
}
