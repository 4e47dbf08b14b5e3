// The switch for the unattended director, which runs in this page for as long as it is on. It works
// from the real players, so it needs the feed. It waits while a person cuts or moves a camera.
import { AutoDirector, type Client } from 'camsync';
import { block, find, part, say } from '../page/dom';
import { attempt } from '../page/notices';
import type { Show } from '../show/show';

/** Where the game's clock is tied behind the game, marks are known this long before their time. */
const LOOK_AHEAD_SECONDS = 3;

export class Unattended {
  private readonly toggle = find('#auto', HTMLInputElement);
  private readonly cameras = find('#auto-cameras', HTMLSelectElement);
  private running: { director: AutoDirector; client: Client } | undefined;

  constructor(private readonly show: Show) {
    this.toggle.onchange = this.cameras.onchange = () => {
      this.stop();
      if (this.toggle.checked) attempt(() => this.start());
    };
  }

  private start(): void {
    const { live: client, cast } = this.show;
    const [ball] = cast.balls;
    const rules = { ball, lookAhead: LOOK_AHEAD_SECONDS, roomCameras: this.cameras.value === 'room' };
    this.running = { client, director: new AutoDirector(client, rules) };
  }

  private stop(): void {
    this.running?.director.close();
    this.running = undefined;
  }

  private get obstacle(): string {
    const { show } = this;
    return show.linkObstacle('director') || (show.cast.source === 'feed' ? '' : "it needs the game's feed");
  }

  /** After each step of the show. It stops on a failure, and when the page opens another room. */
  step(): void {
    const { running } = this;
    if (!running) return;
    if (running.client !== this.show.live || (!this.obstacle && !attempt(() => running.director.update()))) this.stop();
  }

  refresh(): void {
    const waiting = Math.ceil(this.running?.director.yielding() ?? 0);
    const text = this.obstacle ? 'Unattended: paused' : waiting ? `Unattended in ${waiting} s` : 'Unattended';
    this.toggle.checked = Boolean(this.running);
    block(this.toggle, this.running ? '' : this.obstacle);
    say(part('#unattended'), this.running ? text : '');
  }
}
