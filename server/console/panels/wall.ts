// The wall of previews, one for each camera, and adding, copying and removing them.
import * as C from '../library/abi';
import type { Camera } from '../library/client';
import { ASPECT, type Show } from '../show';
import type { Picture } from '../stage/painter';
import { question } from './dialogs';
import { make, part, say, write } from './dom';
import { button } from './notices';
import { holdText, onAir, shotText } from './tally';

/** More than this many in view take turns, so that a frame's cost has a bound. */
const PICTURES_PER_FRAME = 8;
export const NUMBERED_CAMERAS = 10;

class Tile {
  readonly canvas = make('canvas');
  private readonly key = make('kbd');
  private readonly detail = make('span', { className: 'detail' });
  private readonly flag = make('span', { className: 'flag' });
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
    this.element = make(
      'button',
      { className: 'tile', title: name, onclick: () => show.select(name) },
      this.canvas,
      caption,
      this.lamp,
      this.flag,
    );
  }

  refresh(camera: Camera, index: number): void {
    say(this.key, index < NUMBERED_CAMERAS ? String((index + 1) % 10) : '');
    write(this.detail, shotText(this.show, camera));
    say(this.flag, holdText(camera));
    this.lamp.hidden = !onAir(camera);
    this.element.classList.toggle('air', onAir(camera));
    this.element.ariaPressed = String(camera === this.show.selected);
  }
}

export class Wall {
  private tiles = new Map<string, Tile>();
  private readonly element = part('#wall');
  private readonly inView = new Set<Element>();
  private readonly watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) this.inView[isIntersecting ? 'add' : 'delete'](target);
  });
  private readonly add = button('#add', () => this.askName());
  private readonly copy = button('#copy', () => this.askName(this.show.selected?.name));
  private readonly remove = button('#remove', () => this.askRemoval());
  private scrolledTo: Tile | undefined;

  constructor(private readonly show: Show) {
    button('#add-first', () => this.askName());
  }

  private askName(from?: string): void {
    const stem = from?.replace(/ \d+$/, '') ?? 'camera';
    let number = from === undefined ? 1 : 2;
    while (this.tiles.has(`${stem} ${number}`)) number++;
    const title = from === undefined ? 'Name of the new camera' : `Name of the copy of “${from}”`;
    question(title, from === undefined ? 'Add' : 'Copy', `${stem} ${number}`, (name) => this.show.add(name, from));
  }

  private askRemoval(): void {
    const name = this.show.selected?.name;
    if (name !== undefined) question(`Remove “${name}”?`, 'Remove', undefined, () => this.show.writer().remove(name));
  }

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
    cameras.forEach((camera, index) => this.tiles.get(camera.name)?.refresh(camera, index));
    this.add.disabled = Boolean(this.show.obstacle());
    this.copy.disabled = this.add.disabled || !selected;
    this.remove.disabled = !selected || Boolean(this.show.obstacle(C.CAMSYNC_ROLE_DIRECTOR));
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
