// Short messages that cover no picture and take no click, and the one place where a refusal becomes one.
import { CamsyncError } from 'camsync';
import { capital, find, make, part } from './dom';

const SHOWN_MS = 7000;
const SHOWN_MAX = 3;

/** A message that is already on show is renewed, not repeated. */
export function notify(text: string, kind: 'error' | 'news' = 'news'): void {
  const notices = part('#notices');
  const notice = make('p', { className: kind }, /^[a-z]+ /.test(text) ? capital(text) : text);
  for (const old of [...notices.children]) if (old.textContent === notice.textContent) old.remove();
  notices.append(notice);
  if (notices.childElementCount > SHOWN_MAX) notices.firstElementChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** Anything but a refusal is a fault in the page, and is thrown on. */
export function refusalText(error: unknown): string {
  if (error instanceof CamsyncError) return error.message;
  throw error;
}

function tell(error: unknown): void {
  notify(refusalText(error), 'error');
}

/** Runs `action`, and shows its refusal, now or later. False if it was refused at once. */
export function attempt(action: () => unknown): boolean {
  try {
    const result = action();
    if (result instanceof Promise) result.catch(tell);
    return true;
  } catch (error) {
    tell(error);
    return false;
  }
}

export function button(selector: string, action: () => unknown): HTMLButtonElement {
  const found = find(selector, HTMLButtonElement);
  found.addEventListener('click', () => attempt(action));
  return found;
}

/** The first click of a double click may change what is under the pointer, so the second one does
 * nothing, except on a button that is marked `data-repeats`. */
export function ignoreDoubleClicks(): void {
  const guard = (event: MouseEvent): void => {
    if (event.detail < 2 || !(event.target instanceof Element)) return;
    if (!event.target.closest('button:not([data-repeats])')) return;
    event.stopPropagation();
    event.preventDefault();
  };
  addEventListener('click', guard, { capture: true });
}
