// The overhead map of players, cameras and rails. A click does what the chosen tool says. A drag
// moves the map, or with the rail tool a point; the wheel or two fingers zoom.
import { type Level, type Player, type Vec3 } from 'camsync';
import { clearedContext, find, onShow, part, write } from '../page/dom';
import { listenToGestures } from '../page/gesture';
import { attempt, button } from '../page/notices';
import { placeTurret } from '../show/cameras';
import { ASPECT, type Show } from '../show/show';
import { COLOURS, Drawing } from './drawing';
import { boundsOf, FloorPlan } from './floor';
import { RailEditor } from './rails';
import { MapView, type Pixel } from './view';

const HINTS = {
  target: 'Click a player to follow, or a camera',
  turret: 'Click to place a turret',
  rail: 'Click to add a point; drag to move one',
};
type Tool = keyof typeof HINTS;

/** Above the floor. */
const [TURRET_METRES, RAIL_METRES, CUT_METRES] = [2.2, 1.6, 2];
const REACH_PIXELS = 14;
const RAIL_STEPS = 64;
const WHEEL_PIXELS_TO_DOUBLE = 400;

/** Its lowest bone. */
function placeOf({ bones }: Player): Vec3 {
  return Object.values(bones).reduce((low, bone) => (bone[1] < low[1] ? bone : low));
}

export class MapPanel {
  private readonly canvas = find('#plan canvas', HTMLCanvasElement);
  readonly view = new MapView(this.canvas);
  private readonly toolButtons = [...part('#map-tools').querySelectorAll('button')];
  private readonly cut = find('#map-height', HTMLInputElement);
  private readonly rails: RailEditor;
  private tool: Tool = 'target';
  private level: Level | undefined;
  private plan: FloorPlan | undefined;
  private cutChosen = false;
  private grabbed: 'nothing' | 'point' | 'moved point' = 'nothing';
  /** What the view was last fitted to. */
  private fittedTo = '';

  constructor(private readonly show: Show) {
    this.rails = new RailEditor(show);
    for (const each of this.toolButtons) each.onclick = () => (this.tool = each.value as Tool);
    button('#map-fit', () => ([this.view.chosen, this.fittedTo] = [false, '']));
    this.cut.onchange = () => {
      this.cutChosen = true;
      this.cutLevel(this.cut.valueAsNumber);
    };
    this.canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    listenToGestures(this.canvas, {
      anyDirection: true,
      press: (event) => this.press(this.view.pixelUnder(event)),
      drag: (now, before) => this.drag(now, before),
      pinch: (factor) => this.view.zoom(factor),
      tap: (event) => attempt(() => this.click(this.view.pixelUnder(event))),
      end: () => this.grabbed === 'moved point' && attempt(() => this.rails.drop()),
    });
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    this.view.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), this.view.pixelUnder(event));
  }

  /** The item nearest to the pixel, if one is within reach. */
  private pick<Item extends { position: Vec3 }>(items: Item[], [x, y]: Pixel): Item | undefined {
    const gap = ({ position }: Item): number => {
      const pixel = this.view.pixelOf(position);
      return Math.hypot(pixel[0] - x, pixel[1] - y);
    };
    return items.filter((item) => gap(item) <= REACH_PIXELS).sort((a, b) => gap(a) - gap(b))[0];
  }

  private press(pixel: Pixel): void {
    const { shown } = this.show;
    const own = this.rails.shape.points.map(({ position }, index) => ({ position, index, rail: this.rails.name }));
    const all = shown
      .rails()
      .flatMap(({ name: rail }) => shown.railPoints(rail).map(({ position }, index) => ({ position, index, rail })));
    const point = this.tool === 'rail' ? (this.pick(own, pixel) ?? this.pick(all, pixel)) : undefined;
    this.grabbed = point ? 'point' : 'nothing';
    if (point) this.rails.choose(point.rail, point.index);
  }

  private drag(now: PointerEvent, before: PointerEvent): void {
    if (this.grabbed === 'nothing') return this.view.pan(now.clientX - before.clientX, now.clientY - before.clientY);
    this.grabbed = 'moved point';
    this.rails.dragTo(this.view.pointAt(this.view.pixelUnder(now), 0));
  }

  private click(pixel: Pixel): unknown {
    if (this.tool === 'target') return this.follow(pixel);
    // What is placed must stay under the pointer, so the view stops following.
    this.view.chosen = true;
    if (this.tool === 'turret') return placeTurret(this.show, this.above(pixel, TURRET_METRES));
    return this.grabbed === 'nothing' && this.rails.add({ position: this.above(pixel, RAIL_METRES) });
  }

  /** With no level, or off its edge, the floor is where the lowest player stands. */
  private above(pixel: Pixel, metres: number): Vec3 {
    const feet = this.show.cast.source === 'feed' ? this.players().map(({ position }) => position[1]) : [];
    const floor = this.plan?.heightAt(this.view.pointAt(pixel, 0)) ?? (feet.length ? Math.min(...feet) : 0);
    return this.view.pointAt(pixel, floor + metres);
  }

  /** A camera with a group gains or loses that member. */
  private follow(pixel: Pixel): unknown {
    const { show } = this;
    const [player, camera] = [this.pick(this.players(), pixel), this.pick(this.cameras(), pixel)];
    const selected = show.selected?.name;
    if (!player || selected === undefined) return camera && show.select(camera.name);
    const group = show.shown.get(selected, 'group');
    const others = group.filter((id) => id !== player.id);
    if (!group.length) return show.set(selected, { target: player.id });
    return show.set(selected, { group: others.length < group.length ? others : [...group, player.id] });
  }

  private players(): { id: bigint; position: Vec3 }[] {
    return this.show.cast.players.map((player) => ({ id: player.id, position: placeOf(player) }));
  }

  private cameras(): { name: string; position: Vec3 }[] {
    return this.show.cameras.map(({ name }) => ({ name, position: this.show.shown.solve(name, ASPECT).position }));
  }

  private cutLevel(height: number): void {
    const mesh = this.level?.mesh();
    this.plan = mesh && new FloorPlan(mesh, boundsOf(mesh), height);
    if (this.plan)
      Object.assign(this.cut, { min: this.plan.bounds.low[1], max: this.plan.bounds.high[1] + 1, value: height });
  }

  /** Until the director chooses a height, the cut is raised to stay above the players' heads. */
  private followLevel(): void {
    const level = this.show.shown.level();
    const highest = Math.max(...this.players().map(({ position }) => position[1]));
    const wanted = (Number.isFinite(highest) ? highest : 0) + CUT_METRES;
    const changed = level !== this.level;
    if (changed) [this.level, this.cutChosen] = [level, false];
    if (changed || (this.plan && !this.cutChosen && wanted > this.plan.cut + CUT_METRES)) this.cutLevel(wanted);
    this.cut.hidden = !level;
  }

  private fitView(): void {
    const { canvas, plan, view } = this;
    if (view.chosen) return;
    const things = [...this.players(), ...this.cameras()].map(({ position }) => position);
    const points = plan ? [plan.bounds.low, plan.bounds.high] : things;
    const target = [canvas.clientWidth, canvas.clientHeight, plan?.bounds.low, plan?.bounds.high].join();
    if (target !== this.fittedTo || !points.every((point) => view.shows(point))) view.fit(points);
    this.fittedTo = target;
  }

  private drawRails(drawing: Drawing): void {
    const { shown } = this.show;
    const editing = this.tool === 'rail';
    for (const { name, end } of shown.rails()) {
      const path = Array.from({ length: RAIL_STEPS + 1 }, (_, step) =>
        shown.railPosition(name, (end * step) / RAIL_STEPS),
      );
      drawing.path(path, editing && name === this.rails.name ? COLOURS.chosen : '#566176');
      if (editing && name !== this.rails.name)
        for (const { position } of shown.railPoints(name)) drawing.dot(position, 3, '#566176');
    }
    if (!editing) return;
    this.rails.shape.points.forEach(({ position, time }, index) => {
      const chosen = index === this.rails.chosen;
      drawing.dot(position, chosen ? 6 : 4, chosen ? '#ffffff' : COLOURS.chosen, time === undefined ? '' : `${time} s`);
    });
  }

  private draw(drawing: Drawing): void {
    const { show } = this;
    const followed = show.selected ? show.playersOf(show.selected.name) : [];
    if (this.plan) drawing.floor(this.plan);
    drawing.grid();
    this.drawRails(drawing);
    for (const { id, position } of this.players())
      drawing.dot(position, 5, followed.includes(id) ? '#ffd84d' : COLOURS.player, show.playerName(id));
    for (const camera of show.cameras) {
      const colour = camera.onAir ? COLOURS.air : camera === show.selected ? COLOURS.preview : COLOURS.plain;
      drawing.camera(show.shown.solve(camera.name, ASPECT), colour, camera.name);
    }
  }

  refresh(): void {
    if (!onShow(this.canvas)) return;
    for (const each of this.toolButtons) each.ariaPressed = String(each.value === this.tool);
    write(part('#map-hint'), (part('#map-hint').title = HINTS[this.tool]));
    part('#rail-tools').hidden = this.tool !== 'rail';
    this.rails.refresh();
    this.followLevel();
    this.fitView();
    const context = clearedContext(this.canvas);
    if (context) this.draw(new Drawing(context, this.view));
  }
}
