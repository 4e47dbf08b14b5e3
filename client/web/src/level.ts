import type { Vec3 } from './abi.js';
import { CamsyncError } from './error.js';
import { point } from './memory.js';
import { c, check, fileBytes, memory, opened, whileOpen } from './runtime.js';

export interface Mesh {
  /** x, y, z for each vertex. */
  positions: Float32Array;
  /** Three vertex numbers for each triangle. */
  indices: Uint32Array;
}

/** A triangle mesh that cameras avoid, for a game with no physics of its own. */
export class Level {
  /** @internal The clients that have it as their walls. */
  readonly users = new Set<{ setWalls(walls: null): void }>();

  private constructor(
    private pointer: number,
    private readonly owned = true,
  ) {}

  /** @internal A level that a client owns, and frees. */
  static borrow(pointer: number): Level {
    return new Level(pointer, false);
  }

  /** Copies the mesh. With no `indices`, each three vertices are a triangle. */
  static fromMesh({ positions, indices }: { positions: ArrayLike<number>; indices?: ArrayLike<number> }): Level {
    const xyz = Float32Array.from(positions);
    const corners = indices ? Uint32Array.from(indices) : new Uint32Array(xyz.length / 3).map((_, index) => index);
    if (xyz.length % 3 || corners.length % 3)
      throw new CamsyncError('a mesh has three numbers for each vertex, and three vertices for each triangle');
    return new Level(opened((out) => c.camsync_level_create(xyz, xyz.length / 3, corners, corners.length / 3, out)));
  }

  /** Reads a Wavefront OBJ file. */
  static read(file: string | Uint8Array): Level {
    const bytes = fileBytes(file);
    return new Level(opened((out) => c.camsync_level_read(bytes, bytes.length, out)));
  }

  /** @internal */
  get handle(): number {
    return whileOpen(this.pointer, 'level');
  }

  /** A room's level is closed by the update in which the room changes to another. */
  get closed(): boolean {
    return !this.pointer;
  }

  /** Clients that have it as their walls are left with none. */
  close(): void {
    for (const user of this.users) user.setWalls(null);
    if (this.owned) c.camsync_level_close(this.pointer);
    this.pointer = 0;
  }

  /** The share of the way at which a sphere first touches a triangle, or 1 if the way is clear. */
  cast(from: Readonly<Vec3>, to: Readonly<Vec3>, radius = 0): number {
    return c.camsync_level_cast(this.handle, point(from), point(to), radius);
  }

  /** Whether the point is inside a closed solid. */
  contains(at: Readonly<Vec3>): boolean {
    return check(c.camsync_level_contains(this.handle, point(at))) > 0;
  }

  /** A copy. */
  mesh(): Mesh {
    const word = (): Uint32Array => new Uint32Array(1);
    const [xyz, vertices, corners, triangles] = [word(), word(), word(), word()];
    check(c.camsync_level_mesh(this.handle, xyz, vertices, corners, triangles));
    const copy = ([at = 0]: Uint32Array, [count = 0]: Uint32Array): ArrayBuffer =>
      memory.bytes(at, 12 * count).slice().buffer;
    return { positions: new Float32Array(copy(xyz, vertices)), indices: new Uint32Array(copy(corners, triangles)) };
  }
}
