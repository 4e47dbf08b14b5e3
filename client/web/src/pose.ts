// A pose in other forms. None of these needs a client.
import type { Choice, Given, Quaternion, Structs, Vec3 } from './abi.js';
import { point, toChoice } from './memory.js';
import { c, check } from './runtime.js';

export type Pose = Structs['camsync_pose_ex'];
export type Framing = Given<'camsync_framing'>;
export type Shape = Given<'camsync_shape'>;

/** The part of three.js's PerspectiveCamera that a pose sets. */
export interface PerspectiveCamera {
  position: { fromArray(xyz: number[]): unknown };
  quaternion: { fromArray(xyzw: Quaternion): unknown };
  fov: number;
  aspect: number;
  updateProjectionMatrix(): void;
}

/** Puts a three.js camera at the pose. The camera has no parent, or one at the origin. */
export function applyPose(camera: PerspectiveCamera, pose: Pose): void {
  camera.position.fromArray(pose.position);
  camera.quaternion.fromArray(pose.rotation);
  camera.fov = pose.fov;
  camera.aspect = pose.aspect;
  camera.updateProjectionMatrix();
}

function numbers<Array>(array: Array, fill: (array: Array) => number): Array {
  check(fill(array));
  return array;
}

/** Degrees, as the engine of the pose's axes takes them. */
export function eulerAngles(pose: Pose): Vec3 {
  return [...numbers(new Float64Array(3), (angles) => c.camsync_pose_euler(pose, angles))] as Vec3;
}

/** The FOV that the camera of the pose's engine takes. */
export function engineFov(pose: Pose): number {
  return c.camsync_pose_engine_fov(pose);
}

export function horizontalFov(vertical: number, aspect: number): number {
  return c.camsync_horizontal_fov(vertical, aspect);
}

export function verticalFov(horizontal: number, aspect: number): number {
  return c.camsync_vertical_fov(horizontal, aspect);
}

/** Column by column, from the world to x right, y up and z backward. */
export function viewMatrix(pose: Pose): Float32Array {
  return numbers(new Float32Array(16), (matrix) => c.camsync_pose_view(pose, matrix));
}

/** Column by column. WebGL's depth is the default; WebGPU's is 'zeroToOne'. */
export function projectionMatrix(
  pose: Pose,
  near: number,
  far: number,
  depth: Choice<'DEPTH'> = 'minusOneToOne',
): Float32Array {
  const range = toChoice('DEPTH', depth);
  return numbers(new Float32Array(16), (matrix) => c.camsync_pose_projection(pose, near, far, range, matrix));
}

/** Where an object is that is held at `offset` (right, up, ahead) from the camera. */
export function inFront(pose: Pose, offset: Readonly<Vec3>): { position: Vec3; rotation: Quaternion } {
  const position = new Float64Array(3);
  const rotation = new Float64Array(4);
  check(c.camsync_pose_front(pose, point(offset), position, rotation));
  return { position: [...position] as Vec3, rotation: [...rotation] as Quaternion };
}

/** The pose moved or zoomed so that it frames the shapes, as a camera frames its group. */
export function fit(pose: Pose, shapes: readonly Shape[], framing: Framing = {}): Pose {
  const fitted = { ...pose };
  check(c.camsync_fit({ fit: 'move', ...framing }, shapes, shapes.length, fitted));
  return fitted;
}
