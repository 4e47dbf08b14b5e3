// Draws every picture with one WebGL context, side by side, and copies each to its own canvas.
import { applyPose, type Client, type Player, type Pose } from 'camsync';
import * as THREE from 'three';
import { Figures } from './figures';
import { NameTags } from './names';
import { Rails } from './rails';
import { buildLights, buildStudio } from './studio';
import { SKY, Walls } from './walls';

const WIDEST_PIXELS = 1920;
/** Drawing that takes longer is followed by as long a rest, which keeps the controls quick. */
const SLOW_MS = 60;

export interface Picture {
  canvas: HTMLCanvasElement;
  pose: Pose;
  /** False leaves out the players' names. */
  names?: boolean;
}

interface Slot extends Picture {
  x: number;
  y: number;
}

/** In rows as wide as the widest picture. */
function pack(pictures: Picture[]): { slots: Slot[]; width: number; height: number } {
  const width = Math.max(...pictures.map(({ canvas }) => canvas.width));
  let x = 0,
    y = 0,
    height = 0;
  const slots = pictures.map((picture) => {
    if (x + picture.canvas.width > width) [x, y] = [0, height];
    height = Math.max(height, y + picture.canvas.height);
    x += picture.canvas.width;
    return { ...picture, x: x - picture.canvas.width, y };
  });
  return { slots, width, height };
}

/** A canvas that is not on the page keeps the size that it was given. */
function fit({ canvas, pose }: Picture): void {
  if (!canvas.isConnected) return;
  const width = Math.max(16, Math.min(Math.round(canvas.clientWidth * devicePixelRatio), WIDEST_PIXELS));
  const height = Math.round(width / pose.aspect);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export class Painter {
  private readonly studio = buildStudio();
  private readonly scene = new THREE.Scene().add(this.studio, ...buildLights());
  private readonly walls = new Walls(this.scene);
  private readonly names = new NameTags();
  private readonly figures = new Figures(this.scene);
  private readonly rails = new Rails(this.scene);
  private readonly lens = new THREE.PerspectiveCamera(60, 1, 0.1, 20000);
  private drawing: { fence: WebGLSync; since: number } | undefined;
  private restUntil = 0;

  /** Undefined in a browser without WebGL 2. */
  static create(): Painter | undefined {
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('webgl2', { antialias: true, stencil: true, alpha: false });
    return context ? new Painter(new THREE.WebGLRenderer({ canvas, context, stencil: true })) : undefined;
  }

  private constructor(private readonly renderer: THREE.WebGLRenderer) {
    renderer.setScissorTest(true);
  }

  /** False while the last pictures are still being drawn: more would only queue up behind them. */
  ready(): boolean {
    const gl = this.renderer.getContext() as WebGL2RenderingContext;
    const now = performance.now();
    if (this.drawing) {
      if (gl.getSyncParameter(this.drawing.fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return false;
      const spent = now - this.drawing.since;
      this.restUntil = spent > SLOW_MS ? now + Math.min(spent, 1000) : 0;
      gl.deleteSync(this.drawing.fence);
      this.drawing = undefined;
    }
    return now >= this.restUntil;
  }

  /** Takes in what changes seldom: the room's rails and level, and the players' names. */
  sync(client: Client, roster: ReadonlyMap<bigint, string>): void {
    this.rails.update(client);
    this.walls.update(client.level());
    this.studio.visible = !this.walls.level;
    this.names.roster = roster;
  }

  paint(players: Player[], pictures: Picture[]): void {
    const since = performance.now();
    if (!pictures.length) return;
    pictures.forEach(fit);
    const { slots, width, height } = pack(pictures);
    const sheet = this.renderer.domElement;
    if (sheet.width !== width || sheet.height < height) this.renderer.setSize(width, height, false);
    this.figures.pose(players);
    for (const slot of slots) this.render(slot);
    const gl = this.renderer.getContext() as WebGL2RenderingContext;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.drawing = fence ? { fence, since } : undefined;
    for (const slot of slots) this.copy(slot, players);
  }

  private aim(pose: Pose): THREE.PerspectiveCamera {
    applyPose(this.lens, pose);
    this.lens.updateMatrixWorld();
    return this.lens;
  }

  private render({ canvas, pose, x, y }: Slot): void {
    const { renderer } = this;
    renderer.setViewport(x, y, canvas.width, canvas.height);
    renderer.setScissor(x, y, canvas.width, canvas.height);
    renderer.setClearColor(pose.ready ? SKY : 0);
    if (!pose.ready) {
      renderer.clear();
      return;
    }
    this.figures.select(this.aim(pose), canvas.height, pose.hide, this.studio.visible);
    renderer.render(this.scene, this.lens);
  }

  private copy({ canvas, pose, names = true, x, y }: Slot, players: Player[]): void {
    const sheet = this.renderer.domElement;
    const { width, height } = canvas;
    const context = canvas.getContext('2d', { alpha: false });
    if (!context) return;
    context.drawImage(sheet, x, sheet.height - y - height, width, height, 0, 0, width, height);
    if (!names || !pose.ready) return;
    const others = players.filter(({ id }) => id !== pose.hide);
    const { level } = this.walls;
    this.names.draw(context, this.aim(pose), others, level?.closed ? undefined : level);
  }
}
