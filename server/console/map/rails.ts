// The map's rail tool. A click adds a point after the chosen one, a drag moves a point, and a key is
// taken from the selected camera. A rail needs two points, so the first stays on this page.
import { CamsyncError, fromAxes, type RailPoint, toAxes, type Vec3 } from 'camsync';
import { type Field, question } from '../page/dialogs';
import { block, find, offer, type Option } from '../page/dom';
import { attempt, button } from '../page/notices';
import { typedNumber, typedPosition } from '../page/numbers';
import { addCamera, freeName, subjectOf } from '../show/cameras';
import { cameraPatch, type RailShape, readRail } from '../show/patch';
import { keyFrom, railPatch, withInserted, withReplaced } from '../show/rails';
import { ASPECT, type Show } from '../show/show';

const NEW_RAIL = '';
const RIDE_METRES_PER_SECOND = 2;
const KEY_LABELS = { time: 'Time, in seconds', heading: 'Heading', tilt: 'Tilt', roll: 'Roll', fov: 'FOV' };
type KeyName = keyof typeof KEY_LABELS;

function decimals(value: number | undefined): string {
  return value === undefined ? '' : String(Number(value.toFixed(4)));
}

export class RailEditor {
  name = NEW_RAIL;
  /** The index of the chosen point. */
  chosen = -1;
  /** What the map shows in place of the room's rail: one that is too short to send, being dragged, or on its way. */
  private draft: RailShape | undefined;
  private readonly menu = find('#rail-name', HTMLSelectElement);
  private readonly loop = find('#rail-loop', HTMLInputElement);
  private readonly key = button('#rail-key', () => this.addKey());
  private readonly pointButtons = [
    button('#rail-point', () => this.askPoint()),
    button('#rail-cut', () => this.deletePoint()),
  ];
  private readonly railButtons = [button('#rail-ride', () => this.ride()), button('#rail-remove', () => this.remove())];

  constructor(private readonly show: Show) {
    this.menu.onchange = () => this.choose(this.menu.value, -1);
    this.loop.onchange = () => attempt(() => this.save({ ...this.shape, loop: this.loop.checked }));
  }

  get shape(): RailShape {
    return this.draft ?? readRail(this.show.shown, this.name) ?? { points: [], loop: false };
  }

  choose(rail: string, point: number): void {
    if (rail !== this.name) this.draft = undefined;
    this.name = rail;
    this.chosen = point;
  }

  /** The next edit starts from this shape, even if it is made before this one has come back from the daemon. */
  private async save(shape: RailShape): Promise<void> {
    const { show } = this;
    show.demand('director');
    this.draft = shape;
    if (shape.points.length < 2) return;
    this.name ||= freeName('rail', show.live.rails());
    try {
      await show.edits.apply(`the change of the rail “${this.name}”`, railPatch(this.name, shape));
    } finally {
      if (this.draft === shape) this.draft = undefined;
    }
  }

  add(point: RailPoint): Promise<void> {
    const { points, loop } = this.shape;
    this.chosen = points[this.chosen] ? this.chosen + 1 : points.length;
    return this.save({ points: withInserted(points, this.chosen, point), loop });
  }

  /** Keys make a timed move, so a rail that is begun with one has times. */
  private async addKey(): Promise<void> {
    const { shown, selected } = this.show;
    const first = this.shape.points.length ? {} : { time: 0 };
    if (selected) await this.add({ ...keyFrom(shown.solve(selected.name, ASPECT)), ...first });
  }

  /** Shows the chosen point there, at the height that it has, until `drop`. */
  dragTo([x, , z]: Vec3): void {
    const { points, loop } = this.shape;
    const moved = (point: RailPoint): RailPoint => ({ ...point, position: [x, point.position[1], z] });
    if (!this.show.obstacle('director'))
      this.draft = { points: points.map((point, at) => (at === this.chosen ? moved(point) : point)), loop };
  }

  drop(): Promise<void> {
    return this.save(this.shape);
  }

  private askPoint(): void {
    const { axes } = this.show.preferences;
    const index = this.chosen;
    const point = this.shape.points[index];
    if (!point) return;
    const keys = Object.keys(KEY_LABELS) as KeyName[];
    const keyFields = keys.map((key): [KeyName, Field] => [
      key,
      { label: KEY_LABELS[key], value: decimals(point[key]) },
    ]);
    const ways: Option[] = [
      ['', 'Curved'],
      ['straight', 'Straight'],
    ];
    const fields = {
      position: { label: 'Position', value: toAxes(axes, point.position).map(decimals).join(', ') },
      ...(Object.fromEntries(keyFields) as Record<KeyName, Field>),
      way: { label: 'On to the next point', value: point.straight ? 'straight' : '', options: ways },
    };
    question(`Point ${index + 1}. An empty box is no key.`, 'Set', fields, (typed) => {
      const position = typedPosition(typed.position);
      if (!position) throw new CamsyncError('the position must be three numbers');
      const edited: RailPoint = { position: fromAxes(axes, position), straight: typed.way ? true : undefined };
      for (const key of keys) if (typed[key]) edited[key] = typedNumber(typed[key]);
      return this.save({ ...this.shape, points: withReplaced(this.shape.points, index, edited) });
    });
  }

  private deletePoint(): Promise<void> {
    const { points, loop } = this.shape;
    if (points.length === 2) throw new CamsyncError('a rail needs two points: Remove takes the whole rail away');
    const rest = points.filter((_, at) => at !== this.chosen);
    this.chosen = Math.max(0, this.chosen - 1);
    return this.save({ points: rest, loop });
  }

  private remove(): Promise<void> {
    const { name } = this;
    this.choose(NEW_RAIL, -1);
    return this.show.edits.apply(`the removal of the rail “${name}”`, railPatch(name, null));
  }

  /** On a rail with times, a speed of 1 plays it as keyed. */
  private ride(): Promise<void> {
    const { show, name: rail } = this;
    const rail_speed = this.shape.points[0]?.time === undefined ? RIDE_METRES_PER_SECOND : 1;
    const name = freeName(rail, show.cameras);
    return addCamera(show, name, cameraPatch(name, { ...subjectOf(show), mode: 'rail', rail, rail_at: 0, rail_speed }));
  }

  refresh(): void {
    const { shown, selected } = this.show;
    const names = shown.rails().map(({ name }) => name);
    const { points, loop } = this.shape;
    const obstacle = this.show.obstacle('director');
    const unsaved = names.includes(this.name) ? '' : 'a rail needs two points';
    offer(this.menu, [[NEW_RAIL, 'New rail'], ...names.map((name): Option => [name, name])]);
    if (document.activeElement !== this.menu) this.menu.value = unsaved ? NEW_RAIL : this.name;
    this.loop.checked = loop;
    block(this.key, obstacle || (selected ? '' : 'there is no camera'));
    for (const each of this.pointButtons) block(each, obstacle || (points[this.chosen] ? '' : 'click a point first'));
    for (const each of [...this.railButtons, this.loop]) block(each, obstacle || unsaved);
  }
}
