// The selected camera's controls, in the groups and order of the parameter table.
import type { Hand } from '../hand';
import * as C from '../library/abi';
import type { Camera } from '../library/client';
import type { Param } from '../library/table';
import type { Show } from '../show';
import { type Control, controlFor, defaultText, labelOf, unitOf } from './controls';
import { capital, make, part, say, write } from './dom';
import { Editing } from './editing';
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
  private readonly editing = new Editing(part('#controls'));
  /** The camera whose values are on show, and which every edit goes to. It stays until an edit is over. */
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
    const control = controlFor({ show: this.show, hand: this.hand, param, set, camera: () => this.camera });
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
    const edited = this.editing.element;
    if (!edited) this.camera = this.show.selected?.name ?? '';
    const camera = this.show.named(this.camera);
    const obstacle = this.show.obstacle();
    this.refreshHeading(camera);
    write(part('#help'), this.help || (obstacle ? `${capital(obstacle)}.` : HINT));
    part('#hold').hidden = !heldElsewhere(camera);
    write(part('#hold span'), holdText(camera));
    this.breakHold.hidden = Boolean(this.show.obstacle(C.CAMSYNC_ROLE_DIRECTOR));
    part('#controls').classList.toggle('vacant', !this.camera);
    if (!camera) return;
    const locked = Boolean(obstacle) || heldElsewhere(camera);
    // Locking a box would take its focus, and the rest of the number would be cuts.
    for (const group of this.groups) this.refreshGroup(group, locked && !group.fields.contains(edited ?? null));
  }

  private refreshHeading(camera: Camera | undefined): void {
    const previewed = camera === this.show.selected ? 'Preview' : '';
    const [tally, tone] = !camera ? ['Removed', 'warn'] : onAir(camera) ? ['On air', 'air'] : [previewed, 'good'];
    write(part('#inspected'), this.camera || 'No camera');
    say(part('#inspected-tally'), this.camera && tally);
    part('#inspected-tally').dataset.tone = tone;
  }

  private refreshGroup({ fields, count, rows }: Group, locked: boolean): void {
    fields.disabled = locked;
    const changed = rows.filter(({ element, control }) =>
      element.classList.toggle('changed', control.refresh(this.camera)),
    );
    write(count, changed.length ? `${changed.length} set` : '');
  }
}
