// Draws the players and their shadows, in a few calls however many there are.
//
// Once a frame each body is built as ellipsoids and limbs. Each picture then draws only the bodies
// in its view, and gives few triangles to those that are small in it.
import type { Player } from 'camsync';
import * as THREE from 'three';
import { buildBody, headOf, heightOf, type Material, type Shapes, TAPER } from './body';
import { TO_KEY_LIGHT } from './studio';

export const FIGURES_MAX = 256;
const PARTS_PER_FIGURE = 24;
/** A figure that is fewer pixels tall than these is drawn at the next level of detail. */
const DETAILS = [
  { pixels: 150, around: 14, down: 10 },
  { pixels: 40, around: 7, down: 5 },
  { pixels: 0, around: 4, down: 2 },
];
/** None is the red or green of a tally. */
const SHIRTS = ['#e86fb0', '#ff9f43', '#3fa9ff', '#b48cff', '#ffd84d', '#35d0d6', '#f2f2f2'].map(
  (hex) => new THREE.Color(hex),
);
const COLOURS = {
  shorts: new THREE.Color('#39435a'),
  skin: new THREE.Color('#ddd8d0'),
  visor: new THREE.Color('#10141c'),
  shoe: new THREE.Color('#fafafa'),
  ball: new THREE.Color('#fff06a'),
};

export function shirtOf(id: bigint): THREE.Color {
  return SHIRTS[Number(id % BigInt(SHIRTS.length))] ?? COLOURS.skin;
}

/** The mesh pressed flat on the floor along the key light. The stencil darkens each pixel once. */
function shadowOf(mesh: THREE.InstancedMesh): THREE.InstancedMesh {
  const material = new THREE.MeshBasicMaterial({
    color: 0,
    opacity: 0.42,
    transparent: true,
    depthWrite: false,
    side: THREE.DoubleSide,
    forceSinglePass: true,
    stencilWrite: true,
    stencilRef: 1,
    stencilFunc: THREE.NotEqualStencilFunc,
    stencilZPass: THREE.ReplaceStencilOp,
  });
  const shadow = new THREE.InstancedMesh(mesh.geometry, material, mesh.instanceMatrix.count);
  const { x, y, z } = TO_KEY_LIGHT;
  shadow.instanceMatrix = mesh.instanceMatrix;
  shadow.matrixAutoUpdate = shadow.frustumCulled = false;
  shadow.matrix.set(1, -x / y, 0, 0, 0, 0, 0, 0.002, 0, -z / y, 1, 0, 0, 0, 0, 1);
  return shadow;
}

/** One figure's parts of one shape. */
class Parts {
  readonly matrices = new Float32Array(16 * PARTS_PER_FIGURE);
  readonly colours = new Float32Array(3 * PARTS_PER_FIGURE);
  count = 0;

  add(matrix: THREE.Matrix4, colour: THREE.Color): void {
    matrix.toArray(this.matrices, 16 * this.count);
    colour.toArray(this.colours, 3 * this.count++);
  }
}

/** All the parts of one shape and level of detail in a picture. */
class Batch {
  private readonly mesh: THREE.InstancedMesh;
  private readonly colours = new THREE.InstancedBufferAttribute(
    new Float32Array(3 * PARTS_PER_FIGURE * FIGURES_MAX),
    3,
  );
  private readonly shadow: THREE.InstancedMesh;
  private count = 0;

  constructor(geometry: THREE.BufferGeometry, scene: THREE.Scene) {
    const material = new THREE.MeshPhongMaterial({ shininess: 24, specular: 0x222222 });
    this.mesh = new THREE.InstancedMesh(geometry, material, this.colours.count);
    this.mesh.instanceColor = this.colours;
    this.mesh.frustumCulled = false;
    this.shadow = shadowOf(this.mesh);
    scene.add(this.mesh, this.shadow);
  }

  add({ matrices, colours, count }: Parts): void {
    this.mesh.instanceMatrix.array.set(matrices.subarray(0, 16 * count), 16 * this.count);
    this.colours.array.set(colours.subarray(0, 3 * count), 3 * this.count);
    this.count += count;
  }

  /** Makes what has been added since the last call the parts that are drawn. */
  upload(shadows: boolean): void {
    const { mesh, shadow, count } = this;
    mesh.count = shadow.count = count;
    mesh.visible = count > 0;
    shadow.visible = mesh.visible && shadows;
    for (const attribute of count ? [mesh.instanceMatrix, this.colours] : []) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, count * attribute.itemSize);
      attribute.needsUpdate = true;
    }
    this.count = 0;
  }
}

const placing = new THREE.Matrix4();

function place(at: THREE.Vector3, size: number[], axis: THREE.Vector3, front: THREE.Vector3): THREE.Matrix4 {
  const across = axis.clone().cross(front);
  if (across.lengthSq() < 1e-6) across.crossVectors(axis, new THREE.Vector3(axis.y, axis.z, -axis.x));
  across.normalize();
  return placing
    .makeBasis(across, axis, across.clone().cross(axis))
    .scale(new THREE.Vector3(...size))
    .setPosition(at);
}

class Figure implements Shapes {
  readonly ellipsoids = new Parts();
  readonly limbs = new Parts();
  /** Holds the body and its shadow. */
  readonly bounds = new THREE.Sphere();
  private built = false;

  constructor(public player: Player) {}

  pose(player: Player): this {
    this.player = player;
    this.bounds.set(headOf(player), 1.6 * heightOf(player));
    this.built = false;
    return this;
  }

  build(): void {
    if (this.built) return;
    this.built = true;
    this.ellipsoids.count = this.limbs.count = 0;
    buildBody(this.player, this);
  }

  private colour(material: Material): THREE.Color {
    return material === 'shirt' ? shirtOf(this.player.id) : COLOURS[material];
  }

  ellipsoid(
    material: Material,
    middle: THREE.Vector3,
    radii: number[],
    axis: THREE.Vector3,
    front: THREE.Vector3,
  ): void {
    this.ellipsoids.add(place(middle, radii, axis, front), this.colour(material));
  }

  limb(material: Material, from: THREE.Vector3, to: THREE.Vector3, radius: number): void {
    const axis = to.clone().sub(from).normalize();
    this.limbs.add(place(from, [radius, from.distanceTo(to), radius], axis, TO_KEY_LIGHT), this.colour(material));
  }
}

export class Figures {
  private readonly details;
  private figures: Figure[] = [];
  private readonly frustum = new THREE.Frustum();
  private readonly toClip = new THREE.Matrix4();

  constructor(scene: THREE.Scene) {
    this.details = DETAILS.map(({ pixels, around, down }) => ({
      pixels,
      ellipsoids: new Batch(new THREE.SphereGeometry(1, around, down), scene),
      limbs: new Batch(new THREE.CylinderGeometry(TAPER, 1, 1, around, 1, true).translate(0, 0.5, 0), scene),
    }));
  }

  /** Once a frame. */
  pose(players: Player[]): void {
    this.figures = players
      .slice(0, FIGURES_MAX)
      .map((player, index) => (this.figures[index] ?? new Figure(player)).pose(player));
  }

  /** Chooses what to draw for one picture, `height` pixels tall. Shadows fall on the plane y = 0. */
  select(lens: THREE.PerspectiveCamera, height: number, hidden: bigint | undefined, shadows: boolean): void {
    this.frustum.setFromProjectionMatrix(this.toClip.multiplyMatrices(lens.projectionMatrix, lens.matrixWorldInverse));
    const pixelsPerRadian = height / 2 / Math.tan(THREE.MathUtils.degToRad(lens.fov / 2));
    for (const figure of this.figures) {
      if (figure.player.id === hidden || !this.frustum.intersectsSphere(figure.bounds)) continue;
      const tall = (pixelsPerRadian * heightOf(figure.player)) / figure.bounds.center.distanceTo(lens.position);
      const detail = this.details.find(({ pixels }) => tall >= pixels);
      figure.build();
      detail?.ellipsoids.add(figure.ellipsoids);
      detail?.limbs.add(figure.limbs);
    }
    for (const { ellipsoids, limbs } of this.details) for (const batch of [ellipsoids, limbs]) batch.upload(shadows);
  }
}
