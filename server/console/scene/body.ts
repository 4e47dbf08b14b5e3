// A whole body from the few bones that a game gives: missing ones are guessed, elbows and knees bent.
import { type Bone, BONES, type Player } from 'camsync';
import { MathUtils, Vector3 } from 'three';

/** A player lower than this is drawn as a ball. */
const LOWEST_PERSON = 0.6;
const REST_HEIGHT = 1.75;
/** Standing at the origin and facing +Z, so that +X is the left. */
const REST = new Map<Bone, Vector3>([
  ['hips', new Vector3(0, 0.95, 0)],
  ['chest', new Vector3(0, 1.28, 0)],
  ['neck', new Vector3(0, 1.5, 0)],
  ['head', new Vector3(0, 1.63, 0.01)],
  ['root', new Vector3(0, 0, 0)],
  ['leftHand', new Vector3(0.25, 0.9, 0.05)],
  ['rightHand', new Vector3(-0.25, 0.9, 0.05)],
  ['leftFoot', new Vector3(0.1, 0.08, 0)],
  ['rightFoot', new Vector3(-0.1, 0.08, 0)],
]);
const UP = new Vector3(0, 1, 0);

export type Material = 'shirt' | 'shorts' | 'skin' | 'visor' | 'shoe' | 'ball';

/** Sizes are in metres. */
export interface Shapes {
  /** An ellipsoid: its radii are across, along `axis`, and toward the front. */
  ellipsoid(material: Material, middle: Vector3, radii: [number, number, number], axis: Vector3, front: Vector3): void;
  /** Tapers from `radius` to TAPER times that. */
  limb(material: Material, from: Vector3, to: Vector3, radius: number): void;
}

export const TAPER = 0.72;

/** As the library reads a height of 0. */
export function heightOf(player: Player): number {
  return player.height || 1.7;
}

function along(from: Vector3, direction: Vector3, metres: number): Vector3 {
  return from.clone().addScaledVector(direction, metres);
}

function direction(from: Vector3, to: Vector3, otherwise = UP): Vector3 {
  return from.distanceToSquared(to) > 1e-8 ? to.clone().sub(from).normalize() : otherwise;
}

/** The joint between two halves of a limb of that whole length, bent toward `pole`. */
function bend(from: Vector3, to: Vector3, length: number, pole: Vector3): Vector3 {
  const out = Math.sqrt(Math.max(0, length ** 2 - from.distanceToSquared(to))) / 2;
  return along(from.clone().lerp(to, 0.5), pole.clone().projectOnPlane(direction(from, to)).normalize(), out);
}

/** A missing bone is where it would be at rest, from the first bone that is given. */
function bonePosition(player: Player, bone: Bone): Vector3 {
  const given = player.bones[bone] ? bone : ([...REST.keys()].find((each) => player.bones[each]) ?? bone);
  const offset = new Vector3().subVectors(REST.get(bone) ?? UP, REST.get(given) ?? UP);
  offset.applyAxisAngle(UP, MathUtils.degToRad(player.facing));
  return along(new Vector3(...(player.bones[given] ?? [])), offset, heightOf(player) / REST_HEIGHT);
}

class Body {
  private readonly scale: number;
  private readonly front: Vector3;
  private readonly left: Vector3;

  constructor(
    private readonly player: Player,
    private readonly shapes: Shapes,
  ) {
    this.scale = heightOf(player) / REST_HEIGHT;
    this.front = new Vector3(0, 0, 1).applyAxisAngle(UP, MathUtils.degToRad(player.facing));
    this.left = UP.clone().cross(this.front);
  }

  private bone(bone: Bone): Vector3 {
    return bonePosition(this.player, bone);
  }

  private ellipsoid(material: Material, middle: Vector3, [x, y, z]: [number, number, number], axis = UP): void {
    this.shapes.ellipsoid(material, middle, [x * this.scale, y * this.scale, z * this.scale], axis, this.front);
  }

  private limb(material: Material, from: Vector3, to: Vector3, radius: number): void {
    this.ellipsoid(material, from, [radius, radius, radius]);
    this.shapes.limb(material, from, to, radius * this.scale);
  }

  build(): void {
    const hips = this.bone('hips');
    const neck = this.bone('neck');
    const spine = direction(hips, neck);
    this.ellipsoid('shorts', along(hips, spine, -0.01 * this.scale), [0.158, 0.125, 0.118], spine);
    this.ellipsoid('shirt', hips.clone().lerp(neck, 0.36), [0.143, 0.22, 0.107], spine);
    this.ellipsoid('shirt', hips.clone().lerp(neck, 0.68), [0.18, 0.18, 0.122], spine);
    this.addHead(neck, spine);
    for (const side of [1, -1]) {
      this.addArm(side, hips.clone().lerp(neck, 0.85));
      this.addLeg(side, along(hips, spine, -0.04 * this.scale));
    }
  }

  private addHead(neck: Vector3, spine: Vector3): void {
    const given = this.bone('head');
    const axis = direction(neck, given, spine);
    const head = along(neck, axis, Math.max(0.14 * this.scale, 1.1 * neck.distanceTo(given)));
    this.limb('skin', along(neck, spine, -0.04 * this.scale), head, 0.052);
    this.ellipsoid('skin', head, [0.088, 0.116, 0.1], axis);
    this.ellipsoid('visor', along(along(head, this.front, 0.04 * this.scale), axis, 0.012), [0.09, 0.03, 0.078], axis);
  }

  private addArm(side: number, collar: Vector3): void {
    const shoulder = along(collar, this.left, 0.18 * side * this.scale);
    const hand = this.bone(side > 0 ? 'leftHand' : 'rightHand');
    const pole = along(this.front.clone().negate(), this.left, 0.3 * side).addScaledVector(UP, -0.5);
    const elbow = bend(shoulder, hand, 0.54 * this.scale, pole);
    this.limb('shirt', shoulder, elbow, 0.06);
    this.limb('skin', elbow, hand, 0.045);
    this.ellipsoid('skin', hand, [0.036, 0.06, 0.042], direction(elbow, hand));
  }

  private addLeg(side: number, pelvis: Vector3): void {
    const hip = along(pelvis, this.left, 0.078 * side * this.scale);
    const ankle = this.bone(side > 0 ? 'leftFoot' : 'rightFoot');
    const knee = bend(hip, ankle, 0.85 * this.scale, this.front);
    const shin = direction(ankle, knee).clone().add(UP).normalize();
    const toes = this.front.clone().projectOnPlane(shin).normalize();
    this.limb('shorts', hip, knee, 0.085);
    this.limb('skin', knee, ankle, 0.063);
    this.ellipsoid('shoe', along(along(ankle, toes, 0.05 * this.scale), shin, -0.025), [0.052, 0.052, 0.13], shin);
  }
}

/** The head, or where it would be. A ball's is its middle. */
export function headOf(player: Player): Vector3 {
  const isBall = heightOf(player) < LOWEST_PERSON;
  return bonePosition(player, isBall ? (BONES.find((bone) => player.bones[bone]) ?? 'root') : 'head');
}

export function buildBody(player: Player, shapes: Shapes): void {
  if (heightOf(player) >= LOWEST_PERSON) {
    new Body(player, shapes).build();
    return;
  }
  const radius = heightOf(player) / 2;
  shapes.ellipsoid('ball', headOf(player), [radius, radius, radius], UP, new Vector3(0, 0, 1));
}
