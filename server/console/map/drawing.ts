// Draws the map: the floor plan or a grid, then rails, cameras and players.
import type { Pose, Vec3 } from 'camsync';
import type { FloorPlan } from './floor';
import type { MapView, Pixel } from './view';

const GRID_PIXELS = 24;
const CONE_PIXELS = 26;
export const COLOURS = { air: '#ff453a', preview: '#32d074', plain: '#939fb2', chosen: '#5aabff', player: '#e3e8f0' };

export class Drawing {
  /** The boxes of the labels so far. One that would cover another is left out. */
  private readonly labels: [left: number, right: number, y: number][] = [];

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly view: MapView,
  ) {}

  /** Its lines are a power of ten metres apart. */
  grid(): void {
    const { context, view } = this;
    const { clientWidth: width, clientHeight: height } = context.canvas;
    const metres = 10 ** Math.ceil(Math.log10(GRID_PIXELS / view.scale / 3));
    const step = metres * view.scale;
    const [left, top] = view.pixelOf([0, 0, 0]);
    context.fillStyle = '#ffffff10';
    for (let x = left % step; x < width; x += step) context.fillRect(x, 0, 1, height);
    for (let y = top % step; y < height; y += step) context.fillRect(0, y, width, 1);
    context.fillStyle = COLOURS.plain;
    context.fillText(`Grid ${metres} m`, 6, height - 6);
  }

  floor({ picture, bounds, scale }: FloorPlan): void {
    const size = this.view.scale / scale;
    this.context.drawImage(picture, ...this.view.pixelOf(bounds.low), picture.width * size, picture.height * size);
  }

  path(points: Vec3[], colour: string): void {
    const { context } = this;
    context.beginPath();
    for (const point of points) context.lineTo(...this.view.pixelOf(point));
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).stroke();
  }

  dot(point: Vec3, radius: number, colour: string, label = ''): void {
    const { context } = this;
    const pixel = this.view.pixelOf(point);
    context.beginPath();
    context.arc(...pixel, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: colour, strokeStyle: '#0b0d11', lineWidth: 2 }).stroke();
    context.fill();
    if (label) this.label(pixel, label);
  }

  /** A dot, and a wedge as wide as the picture. */
  camera({ position, forward, fov, aspect }: Pose, colour: string, name: string): void {
    const { context } = this;
    const pixel = this.view.pixelOf(position);
    const heading = Math.atan2(forward[2], forward[0]);
    const half = Math.atan(aspect * Math.tan((fov * Math.PI) / 360));
    context.beginPath();
    context.moveTo(...pixel);
    context.arc(...pixel, CONE_PIXELS, heading - half, heading + half);
    Object.assign(context, { fillStyle: `${colour}55` }).fill();
    this.dot(position, 3.5, colour, name);
  }

  private label([x, y]: Pixel, text: string): void {
    const { context, labels } = this;
    const [left, right] = [x + 8, x + 8 + context.measureText(text).width];
    if (labels.some((other) => other[0] < right && left < other[1] && Math.abs(other[2] - y) < 12)) return;
    labels.push([left, right, y]);
    context.strokeText(text, left, y + 4);
    context.fillText(text, left, y + 4);
  }
}
