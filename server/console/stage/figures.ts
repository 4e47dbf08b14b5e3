// Draws all the performers and their shadows, in four calls however many there are.
import * as THREE from 'three';
import type { Player } from '../library/client';
import { type Finish, sculpt, type Sculptor, TAPER } from './body';
import { CAST_MAX } from './cast';
import { TO_KEY_LIGHT } from './set';

const PARTS_MAX = 24 * CAST_MAX;
/** None is the red or green of a tally. */
const SHIRTS = ['#e86fb0', '#ff9f43', '#3fa9ff', '#b48cff', '#ffd84d', '#35d0d6', '#f2f2f2'].map(
  (hex) => new THREE.Color(hex),
);
const FINISHES = {
  shorts: new THREE.Color('#39435a'),
  skin: new THREE.Color('#ddd8d0'),
  visor: new THREE.Color('#10141c'),
  shoe: new THREE.Color('#fafafa'),
  ball: new THREE.Color('#fff06a'),
};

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
  const shadow = new THREE.InstancedMesh(mesh.geometry, material, PARTS_MAX);
  const { x, y, z } = TO_KEY_LIGHT;
  shadow.instanceMatrix = mesh.instanceMatrix;
  shadow.matrixAutoUpdate = shadow.frustumCulled = false;
  shadow.matrix.set(1, -x / y, 0, 0, 0, 0, 0, 0.002, 0, -z / y, 1, 0, 0, 0, 0, 1);
  return shadow;
}

class Parts {
  private readonly mesh: THREE.InstancedMesh;
  private readonly shadow: THREE.InstancedMesh;

  constructor(geometry: THREE.BufferGeometry, scene: THREE.Scene) {
    this.mesh = new THREE.InstancedMesh(
      geometry,
      new THREE.MeshPhongMaterial({ shininess: 24, specular: 0x222222 }),
      PARTS_MAX,
    );
    this.mesh.setColorAt(0, FINISHES.skin);
    this.mesh.frustumCulled = false;
    this.shadow = shadowOf(this.mesh);
    scene.add(this.mesh, this.shadow);
  }

  clear(): void {
    this.mesh.count = this.shadow.count = 0;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  add(matrix: THREE.Matrix4, colour: THREE.Color): void {
    this.mesh.setMatrixAt(this.mesh.count, matrix);
    this.mesh.setColorAt(this.mesh.count, colour);
    this.shadow.count = ++this.mesh.count;
  }
}

export class Figures implements Sculptor {
  private readonly lumps: Parts;
  private readonly limbs: Parts;
  private readonly matrix = new THREE.Matrix4();
  private shirt = FINISHES.skin;

  constructor(scene: THREE.Scene) {
    this.lumps = new Parts(new THREE.SphereGeometry(1, 14, 10), scene);
    this.limbs = new Parts(new THREE.CylinderGeometry(TAPER, 1, 1, 14, 1, true).translate(0, 0.5, 0), scene);
  }

  pose(players: Player[]): void {
    this.lumps.clear();
    this.limbs.clear();
    for (const player of players) {
      this.shirt = SHIRTS[Number(player.id % BigInt(SHIRTS.length))] ?? this.shirt;
      sculpt(player, this);
    }
  }

  private colour(finish: Finish): THREE.Color {
    return finish === 'shirt' ? this.shirt : FINISHES[finish];
  }

  private place(at: THREE.Vector3, size: number[], axis: THREE.Vector3, front: THREE.Vector3): THREE.Matrix4 {
    const across = axis.clone().cross(front);
    if (across.lengthSq() < 1e-6) across.crossVectors(axis, new THREE.Vector3(axis.y, axis.z, -axis.x));
    across.normalize();
    return this.matrix
      .makeBasis(across, axis, across.clone().cross(axis))
      .scale(new THREE.Vector3(...size))
      .setPosition(at);
  }

  lump(finish: Finish, middle: THREE.Vector3, radii: number[], axis: THREE.Vector3, front: THREE.Vector3): void {
    this.lumps.add(this.place(middle, radii, axis, front), this.colour(finish));
  }

  limb(finish: Finish, from: THREE.Vector3, to: THREE.Vector3, radius: number): void {
    const axis = to.clone().sub(from).normalize();
    this.limbs.add(this.place(from, [radius, from.distanceTo(to), radius], axis, TO_KEY_LIGHT), this.colour(finish));
  }
}
