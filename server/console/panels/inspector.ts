// The selected camera's controls, in the groups and order of the parameter table.
import type { Hand } from '../hand';
import * as C from '../library/abi';
import type { Param } from '../library/table';
import type { Show } from '../show';
import { type Control, controlFor, defaultText, labelOf, unitOf } from './controls';
import { capital, make, part, say, write } from './dom';
import { attempt, button } from './notices';
import { heldElsewhere, holdText, onAir } from './tally';

/** The table starts with the common groups. */
const OPEN_GROUPS = 3;
const HINT = 'Point at a control to see what it does.';

interface Row {
  element: HTMLElement;
  control: Control;
}

interface Group {
  element: HTMLDetailsElement;
  fields: HTMLFieldSetElement;
  count: HTMLElement;
  rows: Row[];
}

function helpOf(param: Param): string {
  const ranged = param.type === C.CS_TYPE_NUMBER || param.type === C.CS_TYPE_ANGLE;
  const range = ranged ? ` From ${param.min} to ${`${param.max} ${unitOf(param)}`.trim().replace(' °', '°')}.` : '';
  return `${param.name}: ${param.help}${range} Default ${defaultText(param)}.`;
}

export class Inspector {
  private readonly groups: Group[];
  private readonly breakHold = button('#break-hold', () => this.show.writer().breakHold(this.camera));
  /** The camera whose values are on show, which is the one that typing is meant for. */
  private camera = '';
  private help = '';

  constructor(
    private readonly show: Show,
    private readonly hand: Hand,
  ) {
    const names = [...new Set(show.table.params.map(({ group }) => group))];
    this.groups = names.map((name, index) => this.makeGroup(name, index < OPEN_GROUPS));
    part('#controls').append(...this.groups.map(({ element }) => element));
    part('#controls').onpointerleave = () => (this.help = '');
  }

  private makeGroup(name: string, open: boolean): Group {
    const rows = this.show.table.params.filter(({ group }) => group === name).map((param) => this.makeRow(param));
    const fields = make('fieldset', { ariaLabel: name }, ...rows.map(({ element }) => element));
    const count = make('span', { className: 'count' });
    return {
      element: make('details', { open }, make('summary', {}, capital(name), count), fields),
      fields,
      count,
      rows,
    };
  }

  private makeRow(param: Param): Row {
    const set = (text: string): void => this.show.set(this.camera, param.id, text);
    const control = controlFor({ show: this.show, hand: this.hand, param, set });
    const id = `param-${param.name}`;
    const label = labelOf(param.name);
    const reset = make(
      'button',
      { className: 'reset', ariaLabel: `Reset ${label}`, title: 'Back to the default' },
      '↺',
    );
    reset.onclick = () => attempt(() => set(defaultText(param)));
    Object.assign(control.elements[0] ?? {}, { id, ariaDescription: helpOf(param) });
    const element = make(
      'div',
      { className: 'row' },
      make('label', { htmlFor: id }, label),
      ...control.elements,
      reset,
    );
    element.dataset.param = param.name;
    for (const event of ['pointerenter', 'focusin']) element.addEventListener(event, () => (this.help = helpOf(param)));
    return { element, control };
  }

  refresh(): void {
    const { selected } = this.show;
    const obstacle = this.show.obstacle();
    this.camera = selected?.name ?? '';
    write(part('#inspected'), selected?.name ?? 'No camera');
    say(part('#inspected-tally'), !selected ? '' : onAir(selected) ? 'On air' : 'Preview');
    part('#inspected-tally').dataset.tone = onAir(selected) ? 'air' : 'good';
    write(part('#help'), this.help || (obstacle ? `${capital(obstacle)}.` : HINT));
    part('#hold').hidden = !heldElsewhere(selected);
    write(part('#hold span'), holdText(selected));
    this.breakHold.hidden = Boolean(this.show.obstacle(C.CAMSYNC_ROLE_DIRECTOR));
    part('#controls').classList.toggle('vacant', !selected);
    if (!selected) return;
    for (const group of this.groups) this.refreshGroup(group, Boolean(obstacle) || heldElsewhere(selected));
  }

  private refreshGroup({ fields, count, rows }: Group, locked: boolean): void {
    fields.disabled = locked;
    const changed = rows.filter(({ element, control }) =>
      element.classList.toggle('changed', control.refresh(this.camera)),
    );
    write(count, changed.length ? `${changed.length} set` : '');
  }
}
