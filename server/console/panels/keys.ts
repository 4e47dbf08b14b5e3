// Keyboard shortcuts, and the list of them.
import { CamsyncError } from 'camsync';
import { openDialog } from '../page/dialogs';
import { make, part, takesKeys } from '../page/dom';
import { attempt, button } from '../page/notices';
import { KEY_COUNT, keyAt } from '../show/order';
import type { Show } from '../show/show';

/** Each of these presses a button, and so is off whenever that button is. */
const BUTTONS: [key: string, button: string, meaning: string][] = [
  ['C', '#cut', 'Cut to the preview'],
  ['B', '#blend', 'Blend to the preview'],
  ['N', '#add', 'Add a camera'],
  ['D', '#copy', 'Copy the selected camera'],
  ['F2', '#rename', 'Rename the selected camera'],
  ['Delete', '#remove', 'Remove the selected camera'],
  ['S', '#later', 'Schedule a change'],
  ['J', '#back', 'Back 5 seconds'],
  ['K', '#play', 'Pause or play'],
  ['L', '#live', 'Return to live'],
  ['M', '#mark', 'Mark this moment'],
  ['I', '#rewind', 'Send an instant replay to every screen'],
  ['O', '#end-rewind', 'End the instant replay'],
  ['R', '#open-login', 'Room, name and token'],
  ['W', '#open-people', 'Who is connected'],
  ['?', '#open-keys', 'This list'],
];
const OTHERS = [
  ['1 … 9, 0', 'Cut to that camera'],
  ['Shift + 1 … 0', 'Blend to that camera'],
  [', and .', 'Preview the previous or next camera'],
  ['Ctrl + Z', 'Undo; with Shift, or Ctrl + Y, redo'],
  ['Arrows, + and −', 'On a monitor: orbit and zoom'],
  ['Arrows', 'On a slider or the timeline: move it'],
  ['Enter', 'Accept a text box and leave it'],
  ['Esc', 'Leave a text box or a menu'],
];
const STEPS: Record<string, number> = { ',': -1, '.': 1 };

/** By the key's place, since Shift and the keyboard's layout change what it types. */
function placeOf({ code, key }: KeyboardEvent): number | undefined {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  if (key.length > 1) return undefined; // a number pad whose keys are arrows just now
  return digit === undefined ? undefined : (Number(digit) + KEY_COUNT - 1) % KEY_COUNT;
}

function actionOf(show: Show, event: KeyboardEvent): (() => unknown) | undefined {
  const index = placeOf(event);
  const step = STEPS[event.key];
  const { cameras, selected } = show;
  if (index !== undefined)
    return () => {
      const camera = show.named(show.order.cameraAt(index) ?? '');
      if (!camera) throw new CamsyncError(`no camera has the key ${keyAt(index)}`);
      return show.take(camera.name, event.shiftKey);
    };
  if (step && selected)
    return () => show.select(cameras.at((cameras.indexOf(selected) + step) % cameras.length)?.name ?? '');
  const pressed = BUTTONS.find(([key]) => key.toLowerCase() === event.key.toLowerCase());
  return pressed && (() => part(pressed[1]).click());
}

/** In a text box, undo is the box's own. */
function undoOrRedo(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if ((key !== 'z' && key !== 'y') || (event.target instanceof HTMLInputElement && takesKeys(event.target))) return;
  event.preventDefault();
  if (!event.repeat) part(key === 'y' || event.shiftKey ? '#redo' : '#undo').click();
}

/** A menu keeps the keys only if the keyboard reached it. Gives a test for one that a pointer did. */
function watchMenus(): (element: EventTarget | null) => boolean {
  let clicked: EventTarget | null = null;
  const wasClicked = (element: EventTarget | null): element is HTMLSelectElement =>
    element instanceof HTMLSelectElement && element === clicked;
  addEventListener('pointerdown', ({ target }) => {
    clicked = target instanceof HTMLLabelElement ? target.control : target;
  });
  addEventListener('focusin', ({ target }) => target !== clicked && (clicked = null));
  addEventListener('change', ({ target }) => wasClicked(target) && target.blur(), { capture: true });
  return wasClicked;
}

export function listenToKeys(show: Show): void {
  const rows = [...OTHERS, ...BUTTONS.map(([key, , meaning]) => [key, meaning])];
  part('#keys dl').append(
    ...rows.flatMap(([key = '', meaning = '']) => [make('dt', {}, make('kbd', {}, key)), make('dd', {}, meaning)]),
  );
  button('#open-keys', () => openDialog('#keys'));
  const wasClicked = watchMenus();
  addEventListener('keydown', (event) => {
    const { target } = event;
    if (event.altKey || event.defaultPrevented || document.querySelector('dialog[open]')) return;
    if (event.ctrlKey || event.metaKey) return undoOrRedo(event);
    const action = takesKeys(target) && !wasClicked(target) ? undefined : actionOf(show, event);
    const done = event.key === 'Escape' || (event.key === 'Enter' && target instanceof HTMLInputElement);
    if (takesKeys(target) && (done || action) && !event.isComposing) target.blur();
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key in STEPS) attempt(action);
  });
}
