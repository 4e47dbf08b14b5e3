// What is said about a camera, wherever it is shown.
import type { CameraInfo, Pose } from 'camsync';
import type { Show } from '../show/show';

export function heldElsewhere(camera: CameraInfo | undefined): boolean {
  return Boolean(camera?.held && !camera.heldHere);
}

export function holdText(camera: CameraInfo | undefined): string {
  if (!camera?.held) return '';
  return `Held by ${camera.heldHere ? 'you' : camera.holder || 'an operator with no name'}`;
}

export function shotText(show: Show, { name }: CameraInfo): string {
  const group = show.shown.get(name, 'group');
  const target = show.shown.get(name, 'target');
  const subject = group.length ? `Group of ${group.length}` : target === null ? 'No target' : show.playerName(target);
  return `${subject} · ${show.shown.get(name, 'mode')}`;
}

/** Why the picture does not show its subject, or ''. */
export function faultText({ lost, blocked, outOfPicture }: Pose): string {
  if (lost) return 'Lost';
  return outOfPicture ? 'Out of the picture' : blocked ? 'Blocked' : '';
}
