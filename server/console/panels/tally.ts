// What is said about a camera, wherever it is shown.
import * as C from '../library/abi';
import type { Camera } from '../library/client';
import type { Show } from '../show';

export function onAir(camera: Camera | undefined): boolean {
  return Boolean((camera?.flags ?? 0) & C.CAMSYNC_CAMERA_ON_AIR);
}

export function heldElsewhere(camera: Camera | undefined): boolean {
  return ((camera?.flags ?? 0) & (C.CAMSYNC_CAMERA_HELD | C.CAMSYNC_CAMERA_HELD_HERE)) === C.CAMSYNC_CAMERA_HELD;
}

export function holdText(camera: Camera | undefined): string {
  if (!camera || !(camera.flags & C.CAMSYNC_CAMERA_HELD)) return '';
  return `Held by ${heldElsewhere(camera) ? camera.holder || 'an operator with no name' : 'you'}`;
}

export function shotText(show: Show, { name }: Camera): string {
  const group = show.shown.players(name, C.CAMSYNC_GROUP);
  const [target] = show.shown.players(name, C.CAMSYNC_TARGET);
  const subject = group.length
    ? `Group of ${group.length}`
    : target === undefined
      ? 'No target'
      : show.playerName(target);
  return `${subject} · ${show.shown.text(name, C.CAMSYNC_MODE)}`;
}
