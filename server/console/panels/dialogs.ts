// Modal dialogs. A refused answer keeps its dialog open, with the cause and what was typed.
import { Refusal } from '../library/wasm';
import { capital, find, part, write } from './dom';

export function openDialog(selector: string): HTMLDialogElement {
  const dialog = find(selector, HTMLDialogElement);
  part('.close', dialog).onclick = () => dialog.close();
  if (!dialog.open) dialog.showModal();
  return dialog;
}

export function openForm(selector: string, accept: () => void, problem = ''): void {
  const dialog = openDialog(selector);
  write(part('.problem', dialog), capital(problem));
  part('form', dialog).onsubmit = (event) => {
    event.preventDefault();
    try {
      accept();
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      write(part('.problem', dialog), capital(error.message));
    }
  };
}

/** With no `suggestion` it only asks for a yes. */
export function question(
  title: string,
  verb: string,
  suggestion: string | undefined,
  accept: (answer: string) => void,
): void {
  const answer = find('#question input', HTMLInputElement);
  write(part('#question-title'), title);
  write(part('#question .primary'), verb);
  answer.hidden = suggestion === undefined;
  answer.value = suggestion ?? '';
  openForm('#question', () => accept(answer.value.trim()));
  if (answer.hidden) part('#question .primary').focus();
  else answer.select();
}
