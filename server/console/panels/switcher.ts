// The program and preview monitors, and the buttons that put one on the other.
import { EASES } from 'camsync';
import { Box } from '../page/box';
import { block, capital, find, offer, part, write } from '../page/dom';
import { button } from '../page/notices';
import { typedBetween } from '../page/numbers';
import type { Picture } from '../scene/painter';
import type { Drag } from '../show/drag';
import { BLEND_SECONDS_MAX } from '../show/preferences';
import type { Show } from '../show/show';
import { Monitor } from './monitor';
import { shotText } from './tally';

export class Switcher {
  private readonly program: Monitor;
  private readonly preview: Monitor;
  private readonly takes = [button('#cut', () => this.take(false)), button('#blend', () => this.take(true))];
  private readonly seconds: Box;

  constructor(
    private readonly show: Show,
    drag: Drag,
    private readonly drawable: boolean,
  ) {
    const { preferences } = show;
    this.program = new Monitor(show, drag, 'program');
    this.preview = new Monitor(show, drag, 'selected');
    this.seconds = new Box(find('#blend-seconds', HTMLInputElement), (text) => {
      preferences.blend.seconds = typedBetween(text, 0, BLEND_SECONDS_MAX, 'the seconds of a blend');
      preferences.save();
    });
    const ease = find('#blend-ease', HTMLSelectElement);
    offer(
      ease,
      EASES.map((name) => [name, capital(name)]),
    );
    ease.value = preferences.blend.ease;
    ease.onchange = () => {
      preferences.blend.ease = EASES[ease.selectedIndex] ?? 'smooth';
      preferences.save();
    };
  }

  private async take(blended: boolean): Promise<void> {
    if (this.show.selected) await this.show.take(this.show.selected.name, blended);
  }

  pictures(): Picture[] {
    return [this.program.picture(), this.preview.picture()];
  }

  refresh(): void {
    const { program, selected, inPast, preferences, status } = this.show;
    this.program.refresh();
    this.preview.refresh();
    document.body.classList.toggle('replay', inPast);
    write(part('#program .lamp'), inPast ? 'Replay' : status.rewind ? 'Instant replay' : 'Program');
    write(part('#program .detail'), program ? shotText(this.show, program) : '');
    // A monitor that would move the program never calls itself the preview.
    const onAir = this.preview.element.classList.toggle('air', Boolean(selected?.onAir));
    write(part('#preview .lamp'), onAir ? 'On air' : 'Preview');
    write(part('#preview .detail'), onAir ? 'A drag moves the program' : 'Drag to turn it');
    for (const take of this.takes)
      block(take, this.show.obstacle('director') || (selected ? '' : 'there is no camera'));
    this.seconds.show(String(preferences.blend.seconds));
    part('#blend-share').style.scale = `${program && program.share < 1 ? program.share : 0} 1`;
    this.refreshEmpty();
  }

  private emptyText(): [string, string] | undefined {
    const { cameras, connected, inPast, login, status, wasReset, delayed } = this.show;
    if (cameras.length)
      return this.drawable ? undefined : ['No pictures', 'This browser has no WebGL 2. The controls still work.'];
    if (inPast) return ['No cameras at this moment', 'Move along the timeline, or go live.'];
    if (status.state === 'refused') return ['Not admitted', 'Choose Room, above, to enter a token.'];
    if (status.state === 'local') return ['No room', 'Choose Room, above, to open one.'];
    if (!connected) return ['Connecting', `Waiting for the daemon at ${location.host}.`];
    const title = `No cameras in “${login.room}”`;
    if (wasReset) return [title, 'The room was reset, and a new match begins. The first camera made goes on air.'];
    if (delayed) return [title, `This page shows the room as it was ${Math.round(status.delay)} s ago.`];
    return [title, 'The first one made goes on air. If your game is in another room, choose Room, above.'];
  }

  private refreshEmpty(): void {
    const text = this.emptyText();
    part('#empty').hidden = !text;
    part('#switcher').classList.toggle('vacant', !this.show.cameras.length);
    if (!text) return;
    write(part('#empty h2'), text[0]);
    write(part('#empty p'), text[1]);
    part('#add-first').hidden = Boolean(this.show.obstacle()) || this.show.cameras.length > 0;
  }
}
