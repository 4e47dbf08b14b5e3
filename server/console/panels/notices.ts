// Short messages in a corner of the page.
import { Refusal } from '../library/wasm';
import { capital, find, make, part } from './dom';

const SHOWN_MS = 7000;
const SHOWN_MAX = 3;

export function notify(text: string, kind: 'error' | 'news' = 'news'): void {
  const notices = part('#notices');
  const notice = make('p', { className: kind, onclick: () => notice.remove() }, text);
  for (const old of [...notices.children]) if (old.textContent === text) old.remove();
  notices.append(notice);
  if (notices.childElementCount > SHOWN_MAX) notices.firstElementChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

function tell(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
  notify(/^[a-z]+ /.test(error.message) ? capital(error.message) : error.message, 'error');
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
