// The director's console. What it exports is for the browser's tests and developer tools.
import { Hand } from './hand';
import { readTable } from './library/table';
import { Library } from './library/wasm';
import { readLogin } from './login';
import { Bar } from './panels/bar';
import { part, say } from './panels/dom';
import { Gallery } from './panels/gallery';
import { Inspector } from './panels/inspector';
import { listenToKeys } from './panels/keys';
import { attempt } from './panels/notices';
import { Performers } from './panels/performers';
import { Schedule } from './panels/schedule';
import { Timeline } from './panels/timeline';
import { Wall } from './panels/wall';
import { Show } from './show';
import { Cast } from './stage/cast';
import { Painter } from './stage/painter';

/** The link is served this often even while frames are slow, or stopped in a hidden tab. */
const LINK_MS = 25;
const PANELS_MS = 66;
const LONGEST_STEP_SECONDS = 3600;

class Console {
  private readonly hand: Hand;
  private readonly painter = Painter.create();
  private readonly gallery: Gallery;
  private readonly wall: Wall;
  private readonly panels: { refresh(): void }[];
  private steppedAt = performance.now();
  private panelsDue = 0;

  constructor(private readonly show: Show) {
    this.hand = new Hand(show);
    this.gallery = new Gallery(show, this.hand, Boolean(this.painter));
    this.wall = new Wall(show);
    this.panels = [
      new Bar(show),
      this.gallery,
      this.wall,
      new Performers(show),
      new Inspector(show, this.hand),
      new Schedule(show),
      new Timeline(show),
    ];
    listenToKeys(show);
  }

  run(): void {
    const frame = (): void => {
      requestAnimationFrame(frame);
      this.step();
      this.paint();
    };
    setInterval(() => performance.now() - this.steppedAt >= LINK_MS && this.step(), LINK_MS);
    frame();
  }

  private step(): void {
    const now = performance.now();
    const seconds = Math.min((now - this.steppedAt) / 1000, LONGEST_STEP_SECONDS);
    this.steppedAt = now;
    attempt(() => this.show.step(seconds));
    this.hand.step();
    if (now < this.panelsDue) return;
    this.panelsDue = now + PANELS_MS;
    this.show.recast();
    this.painter?.layRails(this.show.shown);
    for (const panel of this.panels) panel.refresh();
  }

  private paint(): void {
    if (!this.painter?.ready() || !this.show.cameras.length) return;
    this.painter.paint(this.show.cast.players, [...this.gallery.pictures(), ...this.wall.pictures(performance.now())]);
  }
}

async function open(): Promise<Show> {
  const library = await Library.load('camsync.wasm');
  const table = readTable(library);
  const opened = new Show(library, table, new Cast(library, table), readLogin());
  new Console(opened).run();
  addEventListener('hashchange', () => attempt(() => opened.join(readLogin())));
  return opened;
}

export const show = await open().catch((error: unknown) => {
  say(part('#trouble'), `The console could not start: ${error instanceof Error ? error.message : String(error)}`);
  addEventListener('hashchange', () => location.reload());
});
