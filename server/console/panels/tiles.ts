// A small picture of each camera, in the order of their cut keys. A click previews it.
import type { CameraInfo } from 'camsync';
import { make, part, say, write } from '../page/dom';
import type { Picture } from '../scene/painter';
import { keyAt } from '../show/order';
import { ASPECT, type Show } from '../show/show';
import { faultText, holdText, shotText } from './tally';

/** More than this many in view take turns, so that a frame's cost has a bound. */
const PICTURES_PER_FRAME = 8;

class Tile {
  readonly canvas = make('canvas');
  private readonly key = make('kbd');
  private readonly detail = make('span', { className: 'detail' });
  private readonly flag = make('span', { className: 'flag' });
  private readonly fault = make('span', { className: 'fault', hidden: true });
  private readonly lamp = make('b', { className: 'lamp' }, 'On air');
  readonly element: HTMLButtonElement;
  paintedAt = 0;

  constructor(
    readonly name: string,
    private readonly show: Show,
  ) {
    const caption = make(
      'span',
      { className: 'caption' },
      this.key,
      make('bdi', { className: 'name' }, name),
      this.detail,
    );
    const parts = [this.canvas, caption, this.lamp, this.flag, this.fault];
    this.element = make('button', { className: 'tile', title: name, onclick: () => show.select(name) }, ...parts);
  }

  refresh(camera: CameraInfo, inView: boolean): void {
    const { show } = this;
    say(this.key, keyAt(show.order.placeOf(this.name)));
    write(this.detail, shotText(show, camera));
    say(this.flag, holdText(camera));
    if (inView) say(this.fault, faultText(show.shown.solve(this.name, ASPECT)));
    this.lamp.hidden = !camera.onAir;
    this.element.classList.toggle('air', camera.onAir);
    this.element.ariaPressed = String(camera === show.selected);
  }
}

export class Tiles {
  private tiles = new Map<string, Tile>();
  private readonly element = part('#tiles');
  private readonly inView = new Set<Element>();
  private readonly watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) this.inView[isIntersecting ? 'add' : 'delete'](target);
  });
  private scrolledTo: Tile | undefined;

  constructor(private readonly show: Show) {}

  /** The tiles in view that have waited longest. */
  pictures(now: number): Picture[] {
    const due = [...this.tiles.values()]
      .filter(({ element }) => this.inView.has(element))
      .sort((a, b) => a.paintedAt - b.paintedAt);
    return due.slice(0, PICTURES_PER_FRAME).map((tile) => {
      tile.paintedAt = now;
      return { canvas: tile.canvas, pose: this.show.shown.solve(tile.name, ASPECT) };
    });
  }

  refresh(): void {
    const { cameras, selected } = this.show;
    this.arrange(cameras.map(({ name }) => name));
    for (const camera of cameras) {
      const tile = this.tiles.get(camera.name);
      tile?.refresh(camera, this.inView.has(tile.element));
    }
    const tile = this.tiles.get(selected?.name ?? '');
    if (tile !== this.scrolledTo && this.scrolledTo) tile?.element.scrollIntoView({ block: 'nearest' });
    this.scrolledTo = tile;
  }

  /** Tiles that stay are not moved, and so keep their focus. */
  private arrange(names: string[]): void {
    const before = this.tiles;
    this.tiles = new Map(names.map((name) => [name, before.get(name) ?? new Tile(name, this.show)]));
    for (const [name, { element }] of before) {
      if (this.tiles.has(name)) continue;
      this.watcher.unobserve(element);
      this.inView.delete(element);
      element.remove();
    }
    [...this.tiles.values()].forEach(({ element }, index) => {
      if (this.element.children[index] === element) return;
      this.element.insertBefore(element, this.element.children[index] ?? null);
      this.watcher.observe(element);
    });
  }
}
