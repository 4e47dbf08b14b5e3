// Modal dialogs. A refused answer keeps its dialog open, with the cause and what was typed.
import { capital, find, make, offer, type Option, part, write } from './dom';
import { attempt, refusalText } from './notices';

export function openDialog(selector: string): HTMLDialogElement {
  const dialog = find(selector, HTMLDialogElement);
  part('.close', dialog).onclick = () => dialog.close();
  if (!dialog.open) dialog.showModal();
  return dialog;
}

/** If `accept` gives a promise, the dialog closes without waiting for it, and a refusal is a notice. */
export function openForm(selector: string, accept: () => unknown, problem = ''): void {
  const dialog = openDialog(selector);
  write(part('.problem', dialog), capital(problem));
  part('form', dialog).onsubmit = (event) => {
    event.preventDefault();
    try {
      const outcome = accept();
      dialog.close();
      attempt(() => outcome);
    } catch (error) {
      write(part('.problem', dialog), capital(refusalText(error)));
    }
  };
}

/** A text box, or with `options` a menu. */
export interface Field {
  label: string;
  value: string;
  options?: Option[];
}

function controlOf(name: string, { value, options }: Field): HTMLInputElement | HTMLSelectElement {
  if (!options) return make('input', { name, value, autocomplete: 'off', autocapitalize: 'off', spellcheck: false });
  const menu = make('select', { name });
  offer(menu, options);
  menu.value = value;
  return menu;
}

/** With no fields it only asks for a yes. */
export function question<Name extends string>(
  title: string,
  verb: string,
  fields: Record<Name, Field>,
  accept: (answers: Record<Name, string>) => unknown,
): void {
  const rows = Object.entries<Field>(fields).map(([name, field]) => ({ ...field, control: controlOf(name, field) }));
  const answers = (): [string, string][] => rows.map(({ control }) => [control.name, control.value.trim()]);
  write(part('#question-title'), title);
  write(part('#question .primary'), verb);
  part('#question .fields').replaceChildren(...rows.map(({ label, control }) => make('label', {}, label, control)));
  openForm('#question', () => accept(Object.fromEntries(answers()) as Record<Name, string>));
  const first = rows[0]?.control ?? part('#question .primary');
  first.focus();
  if (first instanceof HTMLInputElement) first.select();
}
