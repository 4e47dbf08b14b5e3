// The scheduled changes that are still to come, each with a countdown and a way to cancel it.
import * as C from '../library/abi';
import type { Change } from '../library/client';
import type { Show } from '../show';
import { clockText, fill, make, part, write } from './dom';
import { attempt } from './notices';

/** A replayed show sends every change a moment early, and those would only flicker here. */
const LEAST_NOTICE_SECONDS = 0.5;
const LISTED_MAX = 50;
const VERBS: Record<number, string> = {
  [C.CS_SET]: 'Set',
  [C.CS_TAKE]: 'Cut to',
  [C.CS_REMOVE]: 'Remove',
  [C.CS_MARK]: 'Mark',
  [C.CS_POINTS]: 'Edit rail',
  [C.CS_ROSTER]: 'Edit roster',
};

interface Entry {
  rev: string;
  verb: string;
  name: string;
  params: string;
  cancellable: boolean;
}

export class Schedule {
  private readonly list = part('#schedule ul');

  constructor(private readonly show: Show) {}

  private entryOf({ kind, rev, mask, blend, name }: Change): Entry {
    const params = this.show.table.params.filter(({ id }) => (mask >> BigInt(id)) & 1n);
    return {
      rev: String(rev),
      verb: kind === C.CS_TAKE && blend ? 'Blend to' : (VERBS[kind] ?? 'Change'),
      name,
      params: params.map((param) => param.name).join(', '),
      cancellable: !this.show.obstacle(kind === C.CS_SET ? C.CAMSYNC_ROLE_OPERATOR : C.CAMSYNC_ROLE_DIRECTOR),
    };
  }

  private makeRow({ rev, verb, name, params, cancellable }: Entry): HTMLElement {
    const title = `${verb} ${name} ${params}`.trim();
    const what = make(
      'span',
      { title },
      `${verb} `,
      make('bdi', {}, name),
      make('small', { className: 'dim' }, params),
    );
    const cancel = make('button', { hidden: !cancellable, ariaLabel: `Cancel: ${title}` }, 'Cancel');
    cancel.onclick = () => attempt(() => this.show.writer().cancel(BigInt(rev)));
    return make('li', {}, make('time'), what, cancel);
  }

  refresh(): void {
    const { live, status } = this.show;
    const coming = live.queue().filter(({ stored, time }) => time - stored >= LEAST_NOTICE_SECONDS);
    const listed = coming.slice(0, LISTED_MAX);
    part('#schedule').hidden = !coming.length;
    write(part('#schedule h2'), `${coming.length} scheduled`);
    fill(
      this.list,
      listed.map((change) => this.entryOf(change)),
      (entry) => this.makeRow(entry),
    );
    this.list.querySelectorAll('time').forEach((countdown, index) => {
      write(countdown, clockText(Math.ceil((listed[index]?.time ?? 0) - status.play_time)));
    });
  }
}
