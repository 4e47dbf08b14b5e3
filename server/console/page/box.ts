// A text box for a value that lives elsewhere. It shows that value except while someone types in it,
// and hands on only what was typed since it took the focus. The browser's own undo would bring back
// text that was typed earlier, perhaps for another camera, so in a box it only drops the typing.
import { make } from './dom';
import { attempt } from './notices';

export class Box {
  private typing = false;
  private value = '';

  /** Leaving the box accepts the typing, but for Escape. */
  constructor(
    readonly element: HTMLInputElement,
    accept: (text: string) => unknown,
  ) {
    element.onfocus = () => element.select();
    element.oninput = (event) => {
      const undoing = event instanceof InputEvent && event.inputType.startsWith('history');
      this.typing = document.activeElement === element && !undoing;
      this.show(this.value);
    };
    element.onkeydown = ({ key }) => {
      if (key === 'Escape') this.typing = false;
    };
    element.onblur = () => {
      // When the whole window loses the focus, the typing is not over.
      if (document.activeElement === element) return;
      const typed = this.typing;
      this.typing = false;
      if (typed) attempt(() => accept(element.value));
      this.show(this.value);
    };
  }

  static labelled(ariaLabel: string, accept: (text: string) => unknown): Box {
    return new Box(make('input', { ariaLabel, autocomplete: 'off', spellcheck: false }), accept);
  }

  show(value: string): void {
    this.value = value;
    if (this.typing || this.element.value === value) return;
    this.element.value = value;
    // Setting the text drops the selection, and the next digit would then be added to a moving value.
    if (document.activeElement === this.element) this.element.select();
  }
}
