// Which part of the world the map shows. It looks straight down, with +X to the right and +Z downward.
import type { Vec3 } from 'camsync';

export type Pixel = [x: number, y: number];

const MARGIN_PIXELS = 18;
const LEAST_METRES = 20;
const [SCALE_MIN, SCALE_MAX] = [0.001, 400];

export class MapView {
  /** Pixels to a metre. */
  scale = 10;
  /** Whether the director has chosen the view. Until then it follows what there is to see. */
  chosen = false;
  private middle: Pixel = [0, 0];

  constructor(private readonly canvas: HTMLCanvasElement) {}

  pixelOf([x, , z]: Readonly<Vec3>): Pixel {
    const { canvas, middle, scale } = this;
    return [(x - middle[0]) * scale + canvas.clientWidth / 2, (z - middle[1]) * scale + canvas.clientHeight / 2];
  }

  /** The point at that pixel and height. */
  pointAt([x, y]: Pixel, height: number): Vec3 {
    const { canvas, middle, scale } = this;
    return [
      (x - canvas.clientWidth / 2) / scale + middle[0],
      height,
      (y - canvas.clientHeight / 2) / scale + middle[1],
    ];
  }

  pixelUnder({ clientX, clientY }: MouseEvent): Pixel {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  shows(point: Vec3): boolean {
    const [x, y] = this.pixelOf(point);
    return x >= 0 && y >= 0 && x <= this.canvas.clientWidth && y <= this.canvas.clientHeight;
  }

  fit(points: Vec3[]): void {
    const extent = (axis: 0 | 2, pixels: number): { middle: number; scale: number } => {
      const values = points.length ? points.map((point) => point[axis]) : [0];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return { middle: (low + high) / 2, scale: (pixels - 2 * MARGIN_PIXELS) / Math.max(high - low, LEAST_METRES) };
    };
    const [across, down] = [extent(0, this.canvas.clientWidth), extent(2, this.canvas.clientHeight)];
    this.middle = [across.middle, down.middle];
    this.scale = Math.max(SCALE_MIN, Math.min(across.scale, down.scale));
  }

  pan(right: number, down: number): void {
    this.chosen = true;
    this.middle = [this.middle[0] - right / this.scale, this.middle[1] - down / this.scale];
  }

  /** What is at `pixel` stays there. */
  zoom(factor: number, pixel: Pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]): void {
    const point = this.pointAt(pixel, 0);
    this.scale = Math.max(SCALE_MIN, Math.min(this.scale * factor, SCALE_MAX));
    const [x, y] = this.pixelOf(point);
    this.pan(pixel[0] - x, pixel[1] - y);
  }
}
