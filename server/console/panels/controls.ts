// One control for each type of parameter. A new row of the table needs nothing here.
import { CamsyncError, fromAxes, type Param, type Vec3 } from 'camsync';
import { Box } from '../page/box';
import { question } from '../page/dialogs';
import { capital, fill, make, offer, type Option } from '../page/dom';
import { attempt } from '../page/notices';
import { numberText, typedNumber, typedPosition, wrapDegrees } from '../page/numbers';
import { PositionBoxes } from '../page/position';
import type { Drag } from '../show/drag';
import type { Value } from '../show/patch';
import type { Show } from '../show/show';
import { Slider } from './slider';

const UNITS: Record<string, string> = { deg: '°', 'deg/s': '°/s' };
const ANOTHER = '\n';

export interface Control {
  elements: HTMLElement[];
  /** The one that the row's label names. */
  labelled: HTMLElement;
  /** Shows the camera's value, and says whether it differs from the default. */
  refresh(camera: string): boolean;
}

export interface Context {
  show: Show;
  drag: Drag;
  param: Param;
  /** The camera under the controls, which does not change in the middle of an edit. */
  camera: () => string;
  /** Sets the parameter on that camera. */
  set: (value: Value) => Promise<void>;
}

export function labelOf(name: string): string {
  return capital(name.replaceAll('_', ' ').replace('fov', 'FOV'));
}

export function unitOf({ unit }: Param): string {
  return UNITS[unit] ?? unit;
}

function single(element: HTMLElement, refresh: Control['refresh']): Control {
  return { elements: [element], labelled: element, refresh };
}

/** It shows where the camera is now, through blends, spin and rail travel. */
function number({ show, drag, param, camera, set }: Context): Control {
  const slider = new Slider(param, drag, camera, set);
  const box = Box.labelled(`${labelOf(param.name)}, as a number`, (text) => set(typedNumber(text)));
  return {
    elements: [slider.element, make('span', { className: 'amount' }, box.element, make('i', {}, unitOf(param)))],
    labelled: slider.input,
    refresh(name) {
      const now = Number(show.shown.current(name, param.name));
      const text = numberText(slider.show(param.type === 'turn' ? wrapDegrees(now) : now));
      box.show(text);
      return text !== numberText(param.initial);
    },
  };
}

function vector({ show, param, set }: Context): Control {
  const boxes = new PositionBoxes(labelOf(param.name), set);
  return single(boxes.element, (camera) => {
    const position = show.shown.get(camera, param.name) as Vec3;
    boxes.show(position, show.preferences.axes);
    return position.some((value) => value !== param.initial);
  });
}

function numbers({ show, param, set }: Context): Control {
  const box = Box.labelled(labelOf(param.name), (text) => set(text.trim().replace(/[\s,]+/g, ',') || 'none'));
  Object.assign(box.element, { className: 'wide', placeholder: 'One for each member: 2, 1' });
  return single(box.element, (camera) => {
    const values = show.shown.get(camera, param.name) as number[];
    box.show(values.map(numberText).join(', '));
    return values.length > 0;
  });
}

function flag({ show, param, set }: Context): Control {
  const check = make('input', { type: 'checkbox', onchange: () => attempt(() => set(check.checked)) });
  return single(check, (camera) => {
    check.checked = Boolean(show.shown.get(camera, param.name));
    return check.checked !== Boolean(param.initial);
  });
}

function menu(
  choose: (value: string) => unknown,
  read: (camera: string) => { value: string; options: Option[]; changed: boolean },
): Control {
  let shown: string | undefined;
  const select = make('select', { className: 'wide' });
  select.onchange = () => {
    shown = undefined;
    attempt(() => choose(select.value));
  };
  return single(select, (camera) => {
    const { value, options, changed } = read(camera);
    offer(select, options);
    // Setting it while its list is open would undo the user's move through the list.
    if (shown !== value || document.activeElement !== select) select.value = shown = value;
    return changed;
  });
}

function choice({ show, param, set }: Context): Control {
  const options = param.choices.map((name): Option => [name, labelOf(name)]);
  return menu(set, (camera) => {
    const value = show.shown.get(camera, param.name) as string;
    return { value, options, changed: value !== param.choices[param.initial] };
  });
}

function rail({ show, param, set }: Context): Control {
  return menu(set, (camera) => {
    const value = (show.shown.get(camera, param.name) as string | null) ?? 'none';
    const names = new Set(['none', ...show.shown.rails().map(({ name }) => name), value]);
    return {
      value,
      options: [...names].map((name) => [name, name === 'none' ? 'None' : name]),
      changed: value !== 'none',
    };
  });
}

export function playerOptions(show: Show, also: bigint[] = []): Option[] {
  return show.playerIds(also).map((id) => [String(id), show.playerName(id) + (show.roster.has(id) ? ` (${id})` : '')]);
}

function player({ show, param, set }: Context): Control {
  const askId = (): void =>
    question(labelOf(param.name), 'Set', { id: { label: 'Player id', value: '' } }, ({ id }) => set(id));
  return menu(
    (value) => (value === ANOTHER ? askId() : set(value)),
    (camera) => {
      const chosen = show.shown.get(camera, param.name) as bigint | null;
      return {
        value: String(chosen ?? 'none'),
        options: [['none', 'None'], ...playerOptions(show, chosen === null ? [] : [chosen]), [ANOTHER, 'Another id…']],
        changed: chosen !== null,
      };
    },
  );
}

function group({ show, param, set }: Context): Control {
  let members: string[] = [];
  const chips = make('span', { className: 'chips wide', role: 'group', ariaLabel: labelOf(param.name) });
  const askIds = (): void => {
    const fields = { ids: { label: 'Player ids, with commas', value: members.join(', ') } };
    question(labelOf(param.name), 'Set', fields, ({ ids }) => set(ids || 'none'));
  };
  const toggle = (id: string): Promise<void> =>
    set((members.includes(id) ? members.filter((each) => each !== id) : [...members, id]).join() || 'none');
  return single(chips, (camera) => {
    const chosen = show.shown.get(camera, param.name) as bigint[];
    const options = show.playerIds(chosen).map((id): Option => [String(id), show.playerName(id)]);
    members = chosen.map(String);
    fill<Option>(chips, [...options, [ANOTHER, 'Ids…']], ([value, label]) =>
      make('button', { value, onclick: () => attempt(() => (value === ANOTHER ? askIds() : toggle(value))) }, label),
    );
    for (const chip of chips.querySelectorAll('button'))
      if (chip.value !== ANOTHER) chip.ariaPressed = String(members.includes(chip.value));
    return members.length > 0;
  });
}

const BY_TYPE: Partial<Record<Param['type'], (context: Context) => Control>> = {
  vector,
  list: numbers,
  flag,
  choice,
  name: rail,
  player,
  group,
};

export function controlFor(context: Context): Control {
  return (BY_TYPE[context.param.type] ?? number)(context);
}

/** As the library would read it. */
export function defaultText({ type, initial, choices }: Param): string {
  if (['player', 'group', 'name', 'list'].includes(type)) return 'none';
  if (type === 'flag') return String(Boolean(initial));
  return type === 'vector' ? [initial, initial, initial].join() : (choices[initial] ?? String(initial));
}

/** A value typed into one box, whatever the parameter's type. */
export function typedValue(show: Show, { type }: Param, text: string): Value {
  if (!BY_TYPE[type]) return typedNumber(text);
  if (type === 'player') return [...show.roster].find(([, name]) => name === text)?.[0] ?? text;
  if (type !== 'vector') return text;
  const position = typedPosition(text);
  if (!position) throw new CamsyncError(`“${text}” is not three numbers`);
  return fromAxes(show.preferences.axes, position);
}
