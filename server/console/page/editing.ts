// Knows when someone is part of the way through an edit in a panel.
import { takesKeys } from './dom';

export class Editing {
  /** What each pointer, and each key that moves a slider, is pressing. */
  private readonly pressed = new Map<number | string, Element>();

  constructor(private readonly panel: HTMLElement) {
    panel.addEventListener('pointerdown', ({ pointerId, button, target }) => !button && this.press(pointerId, target));
    panel.addEventListener('keydown', ({ key, target }) => /^(Arrow|Page)/.test(key) && this.press(key, target));
    for (const end of ['pointerup', 'pointercancel'] as const)
      addEventListener(end, ({ pointerId }) => this.pressed.delete(pointerId));
    addEventListener('keyup', ({ key }) => this.pressed.delete(key));
    addEventListener('blur', () => this.pressed.clear());
  }

  private press(by: number | string, target: EventTarget | null): void {
    // A menu's list swallows the release, so a menu goes by its focus.
    if (target instanceof Element && !target.closest('select, :disabled')) this.pressed.set(by, target);
  }

  /** The control being pressed, the box or menu that has the focus, or a question being answered. */
  get element(): Element | undefined {
    const focused = document.activeElement;
    const [pressed] = this.pressed.values();
    const typed = takesKeys(focused) && this.panel.contains(focused) ? focused : undefined;
    return pressed ?? typed ?? document.querySelector('#question[open]') ?? undefined;
  }
}
