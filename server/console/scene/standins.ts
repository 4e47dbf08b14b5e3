// Stand-in performers, for a room with no feed. Each is a function of room time and player id alone, so all pages agree.
import { type Bone, BONES, type Player } from 'camsync';
import { Vector3 } from 'three';

export const BALL_HEIGHT = 0.24;
const TURN = 2 * Math.PI;
/** Radians a second round the studio. All share it, so that they stay a loose pack. */
const PACE = 0.4;
const LANES = 5n;
const STRIDE_METRES = 2.1;
const THROW_SECONDS = 1.3;

/** From 0 to 1, and unrelated for neighbouring ids. */
function chance(id: bigint, salt: bigint): number {
  return Number(BigInt.asUintN(64, (id + 1n) * 0x9e3779b97f4a7c15n * (2n * salt + 1n)) >> 40n) / 2 ** 24;
}

type Bones = Partial<Record<Bone, Vector3>>;

function player(id: bigint, time: number, height: number, facing: number, given: Bones): Player {
  const bones = Object.fromEntries(Object.entries(given).map(([bone, at]) => [bone, at.toArray()]));
  return { id, time, height, facing, bones, aimPitch: 0, aimRoll: 0, warp: false, gone: false };
}

/** The bones of a jogger at the origin who faces +Z, 1.75 m tall. `phase` turns once a stride. */
function jog(phase: number): Bones {
  const bob = 0.025 * Math.cos(2 * phase - 0.6) - 0.04;
  const sway = 0.015 * Math.cos(phase);
  const bones: Bones = {};
  bones.root = new Vector3();
  bones.hips = new Vector3(-sway, 0.95 - bob - 0.07, 0);
  bones.chest = new Vector3(0, 1.28 - bob - 0.07, 0.05);
  bones.neck = new Vector3(0, 1.5 - bob - 0.07, 0.085);
  bones.head = new Vector3(0, 1.64 - bob - 0.07, 0.115);
  for (const side of [1, -1]) {
    const swing = side * Math.sin(phase);
    const lift = Math.max(0, (side * Math.cos(phase + 0.75) + 0.45) / 1.45) ** 2;
    bones[side > 0 ? 'leftFoot' : 'rightFoot'] = new Vector3(0.09 * side, 0.08 + 0.32 * lift, 0.4 * swing - 0.08);
    bones[side > 0 ? 'leftHand' : 'rightHand'] = new Vector3(
      (0.21 + 0.05 * swing) * side,
      1.08 - 0.09 * swing - bob - 0.05,
      0.17 - 0.21 * swing,
    );
  }
  return bones;
}

/** Jogs round the studio in a lane of its own, now ahead of the others and now behind. */
export function runner(id: bigint, time: number): Player {
  const radius = 3.4 + 1.05 * Number(id % LANES);
  const pack = Number((id / LANES) % 7n) * 0.9;
  const angle = PACE * time + pack + 0.3 * Math.sin(0.31 * time + TURN * chance(id, 0n));
  const height = 1.66 + 0.2 * chance(id, 1n);
  const facing = angle + TURN / 4;
  const place = new Vector3(radius * Math.sin(angle), 0, radius * Math.cos(angle));
  const up = new Vector3(0, 1, 0);
  const bones = jog((TURN * radius * angle) / STRIDE_METRES);
  for (const bone of Object.values(bones))
    bone
      .multiplyScalar(height / 1.75)
      .applyAxisAngle(up, facing)
      .add(place);
  return player(id, time, height, ((facing % TURN) * 360) / TURN, bones);
}

/** Thrown from each of `throwers` to the next. Every bone is at its middle. */
export function ball(id: bigint, time: number, throwers: bigint[]): Player {
  const throws = time / THROW_SECONDS + Number(id % 16n) * 0.37;
  const share = throws - Math.floor(throws);
  const hand = (offset: number): Vector3 => {
    const thrower = throwers[(Math.floor(Math.abs(throws)) + offset) % throwers.length] ?? id + BigInt(offset);
    const { bones } = runner(throwers.length ? thrower : id, time + (offset - share) * THROW_SECONDS);
    return new Vector3(...(bones.rightHand ?? []));
  };
  const from = hand(0);
  const to = hand(1);
  const facing = (Math.atan2(to.x - from.x, to.z - from.z) * 360) / TURN;
  const place = from.lerp(to, share);
  place.y += 0.5 * 9.81 * THROW_SECONDS ** 2 * share * (1 - share);
  return player(id, time, BALL_HEIGHT, facing, Object.fromEntries(BONES.map((bone) => [bone, place])));
}
