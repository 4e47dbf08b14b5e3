// One control for each type of parameter. A new row of the table needs nothing here.
import type { Hand } from '../hand';
import * as C from '../library/abi';
import { type Param, withinRange } from '../library/table';
import type { Show } from '../show';
import { question } from './dialogs';
import { capital, fill, make } from './dom';
import { attempt } from './notices';

const UNITS: Record<string, string> = { deg: '°', 'deg/s': '°/s' };
const ANOTHER = '\n';
/** In steps of a slider. */
const NUDGES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

export interface Control {
  /** The one that the label names comes first. */
  elements: HTMLElement[];
  /** Shows the camera's value, and says whether it differs from the default. */
  refresh(camera: string): boolean;
}

export interface Context {
  show: Show;
  hand: Hand;
  param: Param;
  /** The camera under the controls, which does not change in the middle of an edit. */
  camera: () => string;
  /** Sets the parameter on that camera. */
  set: (text: string) => void;
}

export function labelOf(name: string): string {
  return capital(name.replaceAll('_', ' ').replace('fov', 'FOV'));
}

export function unitOf({ unit }: Param): string {
  return UNITS[unit] ?? unit;
}

interface Box {
  element: HTMLInputElement;
  show(text: string): void;
}

/** A text box that is left alone while someone types in it. Leaving it accepts the typing, but for Escape. */
function box(label: string, accept: () => void): Box {
  const element = make('input', { ariaLabel: label, autocomplete: 'off', spellcheck: false });
  let typing = false;
  element.oninput = () => (typing = true);
  element.onfocus = () => element.select();
  element.onblur = () => {
    if (typing) attempt(accept);
    typing = false;
  };
  element.onkeydown = ({ key }) => {
    if (key === 'Escape') typing = false;
  };
  const show = (text: string): void => {
    if (!typing && element.value !== text) element.value = text;
  };
  return { element, show };
}

function numberText(value: number): string {
  return String(Number(value.toFixed(Math.abs(value) < 10 ? 3 : 2)));
}

function typedNumber({ element }: Box): string {
  return element.value.replace(',', '.');
}

function number({ show, hand, param, camera, set }: Context): Control {
  const span = param.fader_max - param.fader_min;
  const step = param.type === C.CS_TYPE_INTEGER ? 1 : 10 ** Math.floor(Math.log10(span / 90));
  const slider = make('input', {
    type: 'range',
    min: String(param.fader_min),
    max: String(param.fader_max),
    step: String(step),
  });
  const typed = box(`${labelOf(param.name)}, as a number`, () => set(typedNumber(typed)));
  let sliding = false;
  slider.onpointerdown = () => {
    sliding = true;
    hand.press();
  };
  slider.onpointerup =
    slider.onpointercancel =
    slider.onblur =
      () => {
        if (sliding) hand.letGo();
        sliding = false;
      };
  // A value with nothing in between would restart a blend of whole rigs at every step of a drag.
  if (param.eased) slider.oninput = () => hand.move(camera(), param.id, slider.valueAsNumber);
  else slider.onchange = () => attempt(() => set(slider.value));
  // The slider's own keys would start from its thumb, which stops at the ends of the usual range.
  slider.onkeydown = (event) => {
    const steps = NUDGES[event.key];
    if (!steps || event.altKey || event.metaKey) return;
    event.preventDefault();
    attempt(() => {
      const [from = 0] = show.editor(camera()).goal(camera(), param.id);
      const value = withinRange(param, from + steps * step);
      if (param.eased) hand.move(camera(), param.id, value);
      else set(String(Number(value.toFixed(6))));
    });
  };
  return {
    elements: [slider, make('span', { className: 'amount' }, typed.element, make('i', {}, unitOf(param)))],
    refresh(name) {
      const [value = 0] = show.shown.goal(name, param.id);
      if (!sliding) slider.valueAsNumber = value;
      typed.show(numberText(sliding ? slider.valueAsNumber : value));
      const share = (at: number): number => (100 * (at - param.fader_min)) / span;
      slider.style.setProperty('--from', `${share(Math.min(slider.valueAsNumber, 0))}%`);
      slider.style.setProperty('--to', `${share(Math.max(slider.valueAsNumber, 0))}%`);
      return value !== param.initial;
    },
  };
}

function vector({ show, param, set }: Context): Control {
  let values: number[] = [];
  const boxes = ['x', 'y', 'z'].map((axis, index): Box => {
    const typed = box(`${labelOf(param.name)} ${axis}`, () =>
      set(values.map((value, at) => (at === index ? typedNumber(typed) : value)).join()),
    );
    return typed;
  });
  return {
    elements: [
      make('span', { className: 'amount wide' }, ...boxes.map(({ element }) => element), make('i', {}, unitOf(param))),
    ],
    refresh(camera) {
      values = show.shown.goal(camera, param.id);
      boxes.forEach((each, index) => each.show(numberText(values[index] ?? 0)));
      return values.some((value) => value !== param.initial);
    },
  };
}

function flag({ show, param, set }: Context): Control {
  const check = make('input', { type: 'checkbox', onchange: () => attempt(() => set(String(check.checked))) });
  return {
    elements: [check],
    refresh(camera) {
      check.checked = Boolean(show.shown.goal(camera, param.id)[0]);
      return check.checked !== Boolean(param.initial);
    },
  };
}

type Option = [value: string, label: string];

function menu(
  choose: (value: string) => void,
  read: (camera: string) => { value: string; options: Option[]; changed: boolean },
): Control {
  let shown: string | undefined;
  const select = make('select', { className: 'wide' });
  select.onchange = () => {
    shown = undefined;
    attempt(() => choose(select.value));
  };
  return {
    elements: [select],
    refresh(camera) {
      const { value, options, changed } = read(camera);
      fill(select, options, ([each, label]) => make('option', { value: each }, label));
      // Setting it while its list is open would undo the user's move through the list.
      if (shown !== value || document.activeElement !== select) select.value = shown = value;
      return changed;
    },
  };
}

function choice({ show, param, set }: Context): Control {
  const options = param.choices.map((name): Option => [name, labelOf(name)]);
  return menu(set, (camera) => {
    const value = show.shown.text(camera, param.id);
    return { value, options, changed: value !== param.choices[param.initial] };
  });
}

function rail({ show, param, set }: Context): Control {
  return menu(set, (camera) => {
    const value = show.shown.text(camera, param.id) || 'none';
    const names = new Set(['none', ...show.shown.rails().map(({ name }) => name), value]);
    return {
      value,
      options: [...names].map((name) => [name, name === 'none' ? 'None' : name]),
      changed: value !== 'none',
    };
  });
}

function knownPlayers(show: Show, chosen: bigint[]): bigint[] {
  return [...new Set([...show.roster.keys(), ...show.cast.ids, ...chosen])].sort((a, b) => Number(a - b));
}

function player({ show, param, set }: Context): Control {
  const choose = (value: string): void => (value === ANOTHER ? question('Player id', 'Set', '', set) : set(value));
  return menu(choose, (camera) => {
    const chosen = show.shown.players(camera, param.id);
    const players = knownPlayers(show, chosen).map((id): Option => [
      String(id),
      show.roster.has(id) ? `${show.playerName(id)} (${id})` : show.playerName(id),
    ]);
    return {
      value: String(chosen[0] ?? 'none'),
      options: [['none', 'None'], ...players, [ANOTHER, 'Another id…']],
      changed: chosen.length > 0,
    };
  });
}

function group({ show, param, set }: Context): Control {
  let members: string[] = [];
  const chips = make('span', { className: 'chips wide', role: 'group', ariaLabel: labelOf(param.name) });
  const toggle = (id: string): void => {
    if (id === ANOTHER) question('Player ids, with commas', 'Set', members.join(', '), (ids) => set(ids || 'none'));
    else set((members.includes(id) ? members.filter((each) => each !== id) : [...members, id]).join() || 'none');
  };
  return {
    elements: [chips],
    refresh(camera) {
      const chosen = show.shown.players(camera, param.id);
      const options = knownPlayers(show, chosen).map((id): Option => [String(id), show.playerName(id)]);
      members = chosen.map(String);
      fill<Option>(chips, [...options, [ANOTHER, 'Ids…']], ([value, label]) =>
        make('button', { value, onclick: () => attempt(() => toggle(value)) }, label),
      );
      for (const chip of chips.querySelectorAll('button'))
        if (chip.value !== ANOTHER) chip.ariaPressed = String(members.includes(chip.value));
      return members.length > 0;
    },
  };
}

const BY_TYPE: Record<number, (context: Context) => Control> = {
  [C.CS_TYPE_VECTOR]: vector,
  [C.CS_TYPE_FLAG]: flag,
  [C.CS_TYPE_CHOICE]: choice,
  [C.CS_TYPE_NAME]: rail,
  [C.CS_TYPE_PLAYER]: player,
  [C.CS_TYPE_GROUP]: group,
};

export function controlFor(context: Context): Control {
  return (BY_TYPE[context.param.type] ?? number)(context);
}

/** As the library would read it. */
export function defaultText({ type, initial, choices }: Param): string {
  if (type === C.CS_TYPE_PLAYER || type === C.CS_TYPE_GROUP || type === C.CS_TYPE_NAME) return 'none';
  if (type === C.CS_TYPE_FLAG) return String(Boolean(initial));
  return type === C.CS_TYPE_VECTOR ? [initial, initial, initial].join() : (choices[initial] ?? String(initial));
}
