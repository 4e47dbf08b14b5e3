// A whole body from the few bones that a game gives: missing ones are guessed, elbows and knees bent.
import { MathUtils, Vector3 } from 'three';
import * as C from '../library/abi';
import type { Player } from '../library/client';

/** A player lower than this is drawn as a ball. */
const LOWEST_PERSON = 0.6;
const REST_HEIGHT = 1.75;
/** Standing at the origin and facing +Z, so that +X is the left. */
const REST = new Map<number, Vector3>([
  [C.CAMSYNC_BONE_HIPS, new Vector3(0, 0.95, 0)],
  [C.CAMSYNC_BONE_CHEST, new Vector3(0, 1.28, 0)],
  [C.CAMSYNC_BONE_NECK, new Vector3(0, 1.5, 0)],
  [C.CAMSYNC_BONE_HEAD, new Vector3(0, 1.63, 0.01)],
  [C.CAMSYNC_BONE_ROOT, new Vector3(0, 0, 0)],
  [C.CAMSYNC_BONE_LEFT_HAND, new Vector3(0.25, 0.9, 0.05)],
  [C.CAMSYNC_BONE_RIGHT_HAND, new Vector3(-0.25, 0.9, 0.05)],
  [C.CAMSYNC_BONE_LEFT_FOOT, new Vector3(0.1, 0.08, 0)],
  [C.CAMSYNC_BONE_RIGHT_FOOT, new Vector3(-0.1, 0.08, 0)],
]);
const UP = new Vector3(0, 1, 0);

export type Finish = 'shirt' | 'shorts' | 'skin' | 'visor' | 'shoe' | 'ball';

/** Sizes are in metres. */
export interface Sculptor {
  /** An ellipsoid: its radii are across, along `axis`, and toward the front. */
  lump(finish: Finish, middle: Vector3, radii: [number, number, number], axis: Vector3, front: Vector3): void;
  /** Tapers from `radius` to TAPER times that. */
  limb(finish: Finish, from: Vector3, to: Vector3, radius: number): void;
}

export const TAPER = 0.72;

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

class Body {
  private readonly scale: number;
  private readonly front: Vector3;
  private readonly left: Vector3;

  constructor(
    private readonly player: Player,
    private readonly sculptor: Sculptor,
  ) {
    this.scale = player.height / REST_HEIGHT;
    this.front = new Vector3(0, 0, 1).applyAxisAngle(UP, MathUtils.degToRad(player.facing));
    this.left = UP.clone().cross(this.front);
  }

  /** A missing bone is where it would be at rest, from the first bone that is given. */
  bone(bone: number): Vector3 {
    const given = [bone, ...REST.keys()].find((each) => this.player.bone_mask & (1 << each)) ?? bone;
    const offset = new Vector3().subVectors(REST.get(bone) ?? UP, REST.get(given) ?? UP);
    offset.applyAxisAngle(UP, MathUtils.degToRad(this.player.facing));
    return along(new Vector3().fromArray(this.player.bones, 3 * given), offset, this.scale);
  }

  private lump(finish: Finish, middle: Vector3, [x, y, z]: [number, number, number], axis = UP): void {
    this.sculptor.lump(finish, middle, [x * this.scale, y * this.scale, z * this.scale], axis, this.front);
  }

  private limb(finish: Finish, from: Vector3, to: Vector3, radius: number): void {
    this.lump(finish, from, [radius, radius, radius]);
    this.sculptor.limb(finish, from, to, radius * this.scale);
  }

  sculpt(): void {
    const hips = this.bone(C.CAMSYNC_BONE_HIPS);
    const neck = this.bone(C.CAMSYNC_BONE_NECK);
    const spine = direction(hips, neck);
    this.lump('shorts', along(hips, spine, -0.01 * this.scale), [0.158, 0.125, 0.118], spine);
    this.lump('shirt', hips.clone().lerp(neck, 0.36), [0.143, 0.22, 0.107], spine);
    this.lump('shirt', hips.clone().lerp(neck, 0.68), [0.18, 0.18, 0.122], spine);
    this.sculptHead(neck, spine);
    for (const side of [1, -1]) {
      this.sculptArm(side, hips.clone().lerp(neck, 0.85));
      this.sculptLeg(side, along(hips, spine, -0.04 * this.scale));
    }
  }

  private sculptHead(neck: Vector3, spine: Vector3): void {
    const given = this.bone(C.CAMSYNC_BONE_HEAD);
    const axis = direction(neck, given, spine);
    const head = along(neck, axis, Math.max(0.14 * this.scale, 1.1 * neck.distanceTo(given)));
    this.limb('skin', along(neck, spine, -0.04 * this.scale), head, 0.052);
    this.lump('skin', head, [0.088, 0.116, 0.1], axis);
    this.lump('visor', along(along(head, this.front, 0.04 * this.scale), axis, 0.012), [0.09, 0.03, 0.078], axis);
  }

  private sculptArm(side: number, collar: Vector3): void {
    const shoulder = along(collar, this.left, 0.18 * side * this.scale);
    const hand = this.bone(side > 0 ? C.CAMSYNC_BONE_LEFT_HAND : C.CAMSYNC_BONE_RIGHT_HAND);
    const pole = along(this.front.clone().negate(), this.left, 0.3 * side).addScaledVector(UP, -0.5);
    const elbow = bend(shoulder, hand, 0.54 * this.scale, pole);
    this.limb('shirt', shoulder, elbow, 0.06);
    this.limb('skin', elbow, hand, 0.045);
    this.lump('skin', hand, [0.036, 0.06, 0.042], direction(elbow, hand));
  }

  private sculptLeg(side: number, pelvis: Vector3): void {
    const hip = along(pelvis, this.left, 0.078 * side * this.scale);
    const ankle = this.bone(side > 0 ? C.CAMSYNC_BONE_LEFT_FOOT : C.CAMSYNC_BONE_RIGHT_FOOT);
    const knee = bend(hip, ankle, 0.85 * this.scale, this.front);
    const shin = direction(ankle, knee).clone().add(UP).normalize();
    const toes = this.front.clone().projectOnPlane(shin).normalize();
    this.limb('shorts', hip, knee, 0.085);
    this.limb('skin', knee, ankle, 0.063);
    this.lump('shoe', along(along(ankle, toes, 0.05 * this.scale), shin, -0.025), [0.052, 0.052, 0.13], shin);
  }
}

export function sculpt(player: Player, sculptor: Sculptor): void {
  if (player.height >= LOWEST_PERSON) {
    new Body(player, sculptor).sculpt();
    return;
  }
  const radius = player.height / 2;
  const middle = new Body(player, sculptor).bone(31 - Math.clz32(player.bone_mask & -player.bone_mask));
  sculptor.lump('ball', middle, [radius, radius, radius], UP, new Vector3(0, 0, 1));
}
