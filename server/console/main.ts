// The director's console. One loop steps the show, refreshes every panel from it, and paints the
// pictures. What this file exports is for the browser's tests and developer tools.
import { init } from 'camsync';
import { MapPanel } from './map/panel';
import { part, say } from './page/dom';
import { attempt, ignoreDoubleClicks, refusalText } from './page/notices';
import { listenToTabs } from './page/tabs';
import { Bar } from './panels/bar';
import { Cameras } from './panels/cameras';
import { Files } from './panels/files';
import { Inspector } from './panels/inspector';
import { listenToKeys } from './panels/keys';
import { LoginDialog } from './panels/login';
import { Moments } from './panels/moments';
import { Players } from './panels/players';
import { Schedule } from './panels/schedule';
import { Switcher } from './panels/switcher';
import { Tiles } from './panels/tiles';
import { Timeline } from './panels/timeline';
import { Unattended } from './panels/unattended';
import { Cast } from './scene/cast';
import { Painter } from './scene/painter';
import { Drag } from './show/drag';
import { type Login, readLogin } from './show/login';
import { Show } from './show/show';

/** The link is served this often even while frames are slow, or stopped in a hidden tab. */
const LINK_MS = 25;
/** Panels are refreshed this often, or on a slow machine only for a share of its time, so that keys stay quick. */
const [PANELS_MS, PANELS_SHARE, PANELS_SLOWEST_MS] = [66, 0.2, 500];
const LONGEST_STEP_SECONDS = 3600;

class Console {
  private readonly drag: Drag;
  private readonly painter = Painter.create();
  private readonly switcher: Switcher;
  private readonly tiles: Tiles;
  private readonly login: LoginDialog;
  private readonly moments: Moments;
  private readonly unattended: Unattended;
  readonly map: MapPanel;
  private readonly panels: { refresh(): void }[];
  private steppedAt = performance.now();
  private panelsDue = 0;

  constructor(private readonly show: Show) {
    this.drag = new Drag(show);
    this.switcher = new Switcher(show, this.drag, Boolean(this.painter));
    this.tiles = new Tiles(show);
    this.login = new LoginDialog(show);
    this.moments = new Moments(show, this.painter);
    this.unattended = new Unattended(show);
    this.map = new MapPanel(show);
    const others = [Bar, Cameras, Players, Files, Schedule, Timeline].map((Panel) => new Panel(show));
    this.panels = [
      this.switcher,
      this.tiles,
      this.login,
      this.moments,
      this.unattended,
      this.map,
      new Inspector(show, this.drag),
      ...others,
    ];
    // A key may press a button, which must be on or off as the room is now.
    addEventListener('keydown', () => this.refreshPanels(), { capture: true });
    listenToKeys(show);
    listenToTabs();
    ignoreDoubleClicks();
    addEventListener('hashchange', () => this.join(readLogin()));
  }

  /** A login that is not well formed is offered for correction. */
  join(login: Login): void {
    try {
      this.show.join(login);
    } catch (error) {
      this.login.open(login, refusalText(error));
    }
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
    this.drag.step();
    this.unattended.step();
    if (now < this.panelsDue) return;
    this.show.recast();
    if (!this.moments.filming) this.painter?.sync(this.show.shown, this.show.roster);
    this.refreshPanels();
    this.panelsDue = now + Math.min(Math.max(PANELS_MS, (performance.now() - now) / PANELS_SHARE), PANELS_SLOWEST_MS);
  }

  private refreshPanels(): void {
    for (const panel of this.panels) attempt(() => panel.refresh());
  }

  private paint(): void {
    if (this.moments.filming || !this.painter?.ready() || !this.show.cameras.length) return;
    this.painter.paint(this.show.cast.players, [
      ...this.switcher.pictures(),
      ...this.tiles.pictures(performance.now()),
    ]);
  }
}

async function open(): Promise<{ show?: Show; map?: MapPanel }> {
  await init('camsync.wasm');
  const opened = new Show(new Cast());
  const page = new Console(opened);
  page.join(readLogin());
  page.run();
  return { show: opened, map: page.map };
}

export const { show, map } = await open().catch((error: unknown): Awaited<ReturnType<typeof open>> => {
  say(part('#trouble'), `The console could not start: ${error instanceof Error ? error.message : String(error)}`);
  return {};
});
