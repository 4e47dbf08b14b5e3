// The selected camera's controls, in the groups and order of the parameter table. Only those that
// have a say in its picture are shown.
import { type CameraInfo, type Param, parameters } from 'camsync';
import { capital, make, part, say, write } from '../page/dom';
import { Editing } from '../page/editing';
import { attempt, button } from '../page/notices';
import { applies, type Rig, rigOf } from '../show/applies';
import { inMode } from '../show/cameras';
import type { Drag } from '../show/drag';
import type { Value } from '../show/patch';
import type { Show } from '../show/show';
import { type Control, controlFor, defaultText, labelOf, unitOf } from './controls';
import { heldElsewhere, holdText } from './tally';

/** The table starts with the common groups. A rail camera's own group is open too. */
const OPEN_GROUPS = ['subject', 'orbit', 'lens', 'rail'];
const HINT = 'Point at a control to see what it does.';

interface Row {
  param: Param;
  element: HTMLElement;
  control: Control;
}

interface Group {
  element: HTMLDetailsElement;
  fields: HTMLFieldSetElement;
  count: HTMLElement;
  rows: Row[];
}

/** Where a turret stands belongs beside its mode. */
function groupOf({ name, group }: Param): string {
  return name === 'anchor' ? 'subject' : group;
}

function helpOf(param: Param): string {
  const ranged = param.type === 'number' || param.type === 'angle';
  const range = ranged ? ` From ${param.min} to ${`${param.max} ${unitOf(param)}`.trim().replace(' °', '°')}.` : '';
  return `${param.name}: ${param.help}${range} Default ${defaultText(param)}.`;
}

export class Inspector {
  private readonly groups: Group[];
  private readonly breakHold = button('#break-hold', () =>
    this.show.send('breaking the hold', 'director', (client) => client.breakHold(this.camera)),
  );
  private readonly editing = new Editing(part('#controls'));
  /** The camera whose values are on show, and which every edit goes to. It stays until an edit is over. */
  private camera = '';
  private help = '';

  constructor(
    private readonly show: Show,
    private readonly drag: Drag,
  ) {
    this.groups = [...new Set(parameters().map(groupOf))].map((name) => this.makeGroup(name));
    part('#controls').append(...this.groups.map(({ element }) => element));
    part('#controls').onpointerleave = () => (this.help = '');
  }

  private makeGroup(name: string): Group {
    const rows = parameters().flatMap((param) => (groupOf(param) === name ? [this.makeRow(param)] : []));
    const fields = make('fieldset', { ariaLabel: name }, ...rows.map(({ element }) => element));
    const count = make('span', { className: 'count' });
    const summary = make('summary', {}, capital(name), count);
    return { element: make('details', { open: OPEN_GROUPS.includes(name) }, summary, fields), fields, count, rows };
  }

  private set({ name }: Param, value: Value): Promise<void> {
    const { show, camera } = this;
    show.demandCamera(camera);
    return show.set(camera, name === 'mode' ? inMode(show.live, camera, value as string) : { [name]: value });
  }

  private makeRow(param: Param): Row {
    const set = (value: Value): Promise<void> => this.set(param, value);
    const control = controlFor({ show: this.show, drag: this.drag, param, set, camera: () => this.camera });
    const id = `param-${param.name}`;
    const label = labelOf(param.name);
    const reset = make(
      'button',
      { className: 'reset', ariaLabel: `Reset ${label}`, title: 'Back to the default' },
      '↺',
    );
    reset.onclick = () => attempt(() => set(defaultText(param)));
    Object.assign(control.labelled, { id, ariaDescription: helpOf(param) });
    const element = make(
      'div',
      { className: 'row' },
      make('label', { htmlFor: id }, label),
      ...control.elements,
      reset,
    );
    element.dataset.param = param.name;
    for (const event of ['pointerenter', 'focusin']) element.addEventListener(event, () => (this.help = helpOf(param)));
    return { param, element, control };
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
    this.breakHold.hidden = Boolean(this.show.obstacle('director'));
    part('#controls').classList.toggle('vacant', !this.camera);
    if (!camera) return;
    const locked = Boolean(obstacle) || heldElsewhere(camera);
    const rig = rigOf(this.show.shown, camera.name);
    for (const group of this.groups) this.refreshGroup(group, rig, locked, edited ?? null);
  }

  private refreshHeading(camera: CameraInfo | undefined): void {
    const previewed = camera === this.show.selected ? 'Preview' : '';
    const [tally, tone] = !camera ? ['Removed', 'warn'] : camera.onAir ? ['On air', 'air'] : [previewed, 'good'];
    write(part('#inspected'), this.camera || 'No camera');
    say(part('#inspected-tally'), this.camera && tally);
    part('#inspected-tally').dataset.tone = tone;
  }

  /** Locking or hiding the box being typed in would take its focus, and the rest of the number would be cuts. */
  private refreshGroup(group: Group, rig: Rig, locked: boolean, edited: Element | null): void {
    group.fields.disabled = locked && !group.fields.contains(edited);
    for (const { param, element } of group.rows)
      element.hidden = !applies(param.name, rig) && !element.contains(edited);
    const shown = group.rows.filter(({ element }) => !element.hidden);
    const changed = shown.filter(({ element, control }) =>
      element.classList.toggle('changed', control.refresh(this.camera)),
    );
    group.element.hidden = !shown.length;
    write(group.count, changed.length ? `${changed.length} set` : '');
  }
}
