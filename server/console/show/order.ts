// Each camera's place among the tiles, and so its cut key. A camera keeps its place when others come
// and go. A removed camera's place is kept for its return, and is given away only when all ten keys
// have been used. The browser remembers the places until the room is reset.
import { recall, remember } from '../page/storage';

export const KEY_COUNT = 10;

/** The digit that cuts to the camera in that place, or ''. */
export function keyAt(place: number): string {
  return place >= 0 && place < KEY_COUNT ? String((place + 1) % KEY_COUNT) : '';
}

export class CameraOrder {
  /** Camera names by place. An empty one is a place that was never used. */
  private names: string[];

  constructor(
    private readonly room: string,
    private readonly epoch: bigint,
  ) {
    const [savedEpoch, ...names] = recall('browser', `order.${room}`).split('\n');
    this.names = savedEpoch === String(epoch) ? names : [];
  }

  placeOf(camera: string): number {
    return this.names.indexOf(camera);
  }

  cameraAt(place: number): string | undefined {
    return this.names[place] || undefined;
  }

  /** Finds a place for each new one among the live room's cameras. */
  admit(cameras: { name: string }[]): void {
    for (const { name } of cameras) if (!this.names.includes(name)) this.put(name, this.freePlace(cameras));
  }

  /** Those with no place, which only the past has, come last. */
  sorted<Camera extends { name: string }>(cameras: Camera[]): Camera[] {
    const rank = ({ name }: Camera): number => (this.names.includes(name) ? this.placeOf(name) : this.names.length);
    return cameras.sort((a, b) => rank(a) - rank(b));
  }

  private freePlace(cameras: { name: string }[]): number {
    const unused = [...this.names, ''].indexOf('');
    const vacated = this.names.findIndex((name) => !cameras.some((camera) => camera.name === name));
    return unused < KEY_COUNT || vacated < 0 ? unused : vacated;
  }

  /** The camera that was in that place gets this one's. */
  move(camera: string, place: number): void {
    const from = this.placeOf(camera);
    if (from >= 0) this.put(this.names[place] ?? '', from);
    this.put(camera, place);
  }

  private put(camera: string, place: number): void {
    while (this.names.length < place) this.names.push('');
    this.names[place] = camera;
    remember('browser', `order.${this.room}`, [this.epoch, ...this.names].join('\n'));
  }
}
