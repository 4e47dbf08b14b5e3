// A floor plan of a level, as an architect draws one. The level is cut open at a height. Each pixel
// has the highest surface below the cut, lighter the higher it is, and walls that the cut passes
// through are lines. The same heights say how high a click on the map is.
import type { Vec3 } from 'camsync';
import { make } from '../page/dom';

const LONG_SIDE_PIXELS = 1024;
/** Surfaces this far below the cut, or more, are the darkest. */
const DEPTH_METRES = 12;

export interface Mesh {
  positions: Float32Array;
  indices: Uint32Array;
}

export interface Bounds {
  low: Vec3;
  high: Vec3;
}

export function boundsOf({ positions }: Mesh): Bounds {
  const low: Vec3 = [Infinity, Infinity, Infinity];
  const high: Vec3 = [-Infinity, -Infinity, -Infinity];
  positions.forEach((value, index) => {
    const axis = (index % 3) as 0 | 1 | 2;
    low[axis] = Math.min(low[axis], value);
    high[axis] = Math.max(high[axis], value);
  });
  return { low, high };
}

export class FloorPlan {
  readonly picture: HTMLCanvasElement;
  /** Pixels to a metre. */
  readonly scale: number;
  private readonly width: number;
  private readonly heights: Float32Array;

  constructor(
    { positions, indices }: Mesh,
    readonly bounds: Bounds,
    readonly cut: number,
  ) {
    const { low, high } = bounds;
    this.scale = LONG_SIDE_PIXELS / Math.max(high[0] - low[0], high[2] - low[2], 1);
    const [width, , height] = this.inPixels(high).map((pixels) => Math.floor(pixels) + 1) as Vec3;
    this.picture = make('canvas', { width, height });
    this.width = width;
    this.heights = new Float32Array(width * height).fill(-Infinity);
    const corner = (at: number): Vec3 => {
      const first = 3 * (indices[at] ?? 0);
      return this.inPixels([positions[first] ?? 0, positions[first + 1] ?? 0, positions[first + 2] ?? 0]);
    };
    const walls = new Path2D();
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
      this.fill(a, b, c);
      this.slice(walls, a, b, c);
    }
    this.paint(walls);
  }

  /** The height stays in metres. */
  private inPixels([x, y, z]: Vec3): Vec3 {
    return [(x - this.bounds.low[0]) * this.scale, y, (z - this.bounds.low[2]) * this.scale];
  }

  /** Undefined where there is no floor. */
  heightAt(point: Vec3): number | undefined {
    const [x, , z] = this.inPixels(point).map(Math.floor) as Vec3;
    const height = x >= 0 && x < this.width ? this.heights[z * this.width + x] : undefined;
    return height === -Infinity ? undefined : height;
  }

  private fill(a: Vec3, b: Vec3, c: Vec3): void {
    const area = (b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2]);
    if (!area) return;
    const [right, bottom] = [Math.max(a[0], b[0], c[0]), Math.max(a[2], b[2], c[2])];
    for (let z = Math.round(Math.min(a[2], b[2], c[2])) + 0.5; z <= bottom; z++)
      for (let x = Math.round(Math.min(a[0], b[0], c[0])) + 0.5; x <= right; x++) {
        const towardB = ((x - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (z - a[2])) / area;
        const towardC = ((b[0] - a[0]) * (z - a[2]) - (x - a[0]) * (b[2] - a[2])) / area;
        if (towardB < 0 || towardC < 0 || towardB + towardC > 1) continue;
        const height = a[1] + towardB * (b[1] - a[1]) + towardC * (c[1] - a[1]);
        const at = (z - 0.5) * this.width + x - 0.5;
        if (height <= this.cut && height > (this.heights[at] ?? 0)) this.heights[at] = height;
      }
  }

  /** Adds the line along which the cut passes through a triangle. */
  private slice(walls: Path2D, a: Vec3, b: Vec3, c: Vec3): void {
    let started = false;
    const cross = (from: Vec3, to: Vec3): void => {
      if (from[1] > this.cut === to[1] > this.cut) return;
      const share = (this.cut - from[1]) / (to[1] - from[1]);
      walls[started ? 'lineTo' : 'moveTo'](from[0] + share * (to[0] - from[0]), from[2] + share * (to[2] - from[2]));
      started = true;
    };
    cross(a, b);
    cross(b, c);
    cross(c, a);
  }

  private paint(walls: Path2D): void {
    const context = this.picture.getContext('2d');
    if (!context) return;
    const image = context.createImageData(this.picture.width, this.picture.height);
    this.heights.forEach((height, at) => {
      if (height === -Infinity) return;
      const light = 26 + 62 * Math.max(0, 1 - (this.cut - height) / DEPTH_METRES);
      image.data[4 * at] = 0.8 * light;
      image.data[4 * at + 1] = light;
      image.data[4 * at + 2] = 1.3 * light;
      image.data[4 * at + 3] = 255;
    });
    context.putImageData(image, 0, 0);
    Object.assign(context, { strokeStyle: '#aebbd1', lineWidth: 3 }).stroke(walls);
  }
}
