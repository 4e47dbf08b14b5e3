// Draws every picture with one WebGL context, side by side, and copies each to its own canvas.
import * as THREE from 'three';
import { CAMSYNC_POSE_READY } from '../library/abi';
import type { Client, Player, Pose } from '../library/client';
import { Figures } from './figures';
import { Rails } from './rails';
import { buildSet } from './set';

const WIDEST_PIXELS = 1920;
/** Drawing that takes longer is followed by as long a rest, which keeps the controls quick. */
const SLOW_MS = 60;

export interface Picture {
  canvas: HTMLCanvasElement;
  pose: Pose;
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

function fit({ canvas, pose }: Picture): void {
  const width = Math.max(16, Math.min(Math.round(canvas.clientWidth * devicePixelRatio), WIDEST_PIXELS));
  const height = Math.round(width / pose.aspect);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export class Painter {
  private readonly scene = buildSet();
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

  layRails(client: Client): void {
    this.rails.update(client);
  }

  paint(players: Player[], pictures: Picture[]): void {
    const since = performance.now();
    pictures.forEach(fit);
    const { slots, width, height } = pack(pictures);
    const sheet = this.renderer.domElement;
    if (sheet.width !== width || sheet.height < height) this.renderer.setSize(width, height, false);
    this.figures.pose(players);
    for (const slot of slots) this.render(slot);
    const gl = this.renderer.getContext() as WebGL2RenderingContext;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.drawing = fence ? { fence, since } : undefined;
    for (const { canvas, x, y } of slots) {
      const top = sheet.height - y - canvas.height;
      canvas
        .getContext('2d', { alpha: false })
        ?.drawImage(sheet, x, top, canvas.width, canvas.height, 0, 0, canvas.width, canvas.height);
    }
  }

  private render({ canvas, pose, x, y }: Slot): void {
    const { renderer, lens } = this;
    renderer.setViewport(x, y, canvas.width, canvas.height);
    renderer.setScissor(x, y, canvas.width, canvas.height);
    lens.position.fromArray(pose.position);
    lens.quaternion.fromArray(pose.rotation);
    lens.fov = pose.fov;
    lens.aspect = pose.aspect;
    lens.updateProjectionMatrix();
    if (pose.flags & CAMSYNC_POSE_READY) renderer.render(this.scene, lens);
    else renderer.clear();
  }
}
