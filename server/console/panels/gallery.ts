// The program and preview monitors, and the desk that puts one on the other.
import type { Hand } from '../hand';
import * as C from '../library/abi';
import type { Show } from '../show';
import type { Picture } from '../stage/painter';
import { capital, find, make, part, write } from './dom';
import { Monitor } from './monitor';
import { button } from './notices';
import { onAir, shotText } from './tally';

export class Gallery {
  private readonly program: Monitor;
  private readonly preview: Monitor;
  private readonly takes: HTMLButtonElement[];

  constructor(
    private readonly show: Show,
    hand: Hand,
    private readonly drawable: boolean,
  ) {
    this.program = new Monitor(show, hand, 'program');
    this.preview = new Monitor(show, hand, 'selected');
    this.takes = [button('#cut', () => this.take(false)), button('#blend', () => this.take(true))];
    const seconds = find('#blend-seconds', HTMLInputElement);
    const ease = find('#blend-ease', HTMLSelectElement);
    ease.append(...show.table.eases.map((name) => make('option', {}, capital(name))));
    ease.onchange = () => (show.blend.ease = ease.selectedIndex);
    seconds.onchange = () => {
      if (seconds.value && seconds.reportValidity()) show.blend.seconds = seconds.valueAsNumber;
      else seconds.value = String(show.blend.seconds);
    };
  }

  private take(blended: boolean): void {
    if (this.show.selected) this.show.take(this.show.selected.name, blended);
  }

  pictures(): Picture[] {
    return [this.program.picture(), this.preview.picture()];
  }

  refresh(): void {
    const { program, selected, replay } = this.show;
    this.program.refresh();
    this.preview.refresh();
    this.preview.element.classList.toggle('air', onAir(selected));
    document.body.classList.toggle('replay', Boolean(replay));
    write(part('#program .lamp'), replay ? 'Replay' : 'Program');
    write(part('#program .detail'), program ? shotText(this.show, program) : '');
    const obstacle = this.show.obstacle(C.CAMSYNC_ROLE_DIRECTOR);
    for (const take of this.takes)
      Object.assign(take, { disabled: !selected || Boolean(obstacle), title: capital(obstacle) });
    part('#blend-share').style.scale = `${program && program.share < 1 ? program.share : 0} 1`;
    this.refreshEmpty();
  }

  private emptyText(): [string, string] | undefined {
    const { cameras, connected, replay, login, status } = this.show;
    if (cameras.length)
      return this.drawable ? undefined : ['No pictures', 'This browser has no WebGL 2. The controls still work.'];
    if (replay) return ['No cameras yet', 'The first camera was made after this moment.'];
    if (status.state === C.CAMSYNC_STATE_REFUSED) return ['Not admitted', 'Choose Room, above, to enter a token.'];
    if (!connected) return ['Connecting', `Waiting for the daemon at ${location.host}.`];
    return [
      `No cameras in “${login.room}”`,
      'The first one made goes on air. If your game is in another room, choose Room, above.',
    ];
  }

  private refreshEmpty(): void {
    const text = this.emptyText();
    part('#empty').hidden = !text;
    part('#gallery').classList.toggle('vacant', Boolean(text));
    if (!text) return;
    write(part('#empty h2'), text[0]);
    write(part('#empty p'), text[1]);
    part('#add-first').hidden = Boolean(this.show.obstacle()) || this.show.cameras.length > 0;
  }
}
