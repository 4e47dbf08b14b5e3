// Loading a set-up, as `camsync load` does. The library loads it into a local room that has this
// room's roster, and the result is sent as one edit, so that it is checked whole and can be undone.
import { Client } from 'camsync';
import { type Patch, programOf, readRoom } from './patch';

/** The warnings are of players whom the roster lacks, who are left out. */
export function readSetup(live: Client, file: Uint8Array): { patch: Patch; warnings: string[] } {
  const room = new Client();
  try {
    room.setRoster(live.roster());
    room.update(0);
    const warnings = room.loadSetup(file);
    const to = room
      .update(0)
      .filter(({ type }) => type === 'take')
      .at(-1)?.name;
    const program = to === undefined ? undefined : { from: programOf(live), to };
    return { patch: { ...readRoom(room), program }, warnings };
  } finally {
    room.close();
  }
}
