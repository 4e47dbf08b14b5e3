// The players' names, written over their heads on a finished picture.
import type { Level, Player } from 'camsync';
import * as THREE from 'three';
import { headOf, heightOf } from './body';

/** In one picture. The nearest players have them. */
const TAGS_MAX = 12;
const LETTERS_MAX = 20;

interface Tag {
  name: string;
  head: THREE.Vector3;
  /** From -1 to 1 across the picture, and upward. */
  at: THREE.Vector3;
  range: number;
}

function shortened(name: string): string {
  const letters = Array.from(name);
  return letters.length > LETTERS_MAX ? `${letters.slice(0, LETTERS_MAX - 1).join('')}…` : name;
}

export class NameTags {
  roster: ReadonlyMap<bigint, string> = new Map();

  private inPicture(lens: THREE.PerspectiveCamera, players: Player[]): Tag[] {
    const tags = players.flatMap((player) => {
      const name = this.roster.get(player.id);
      if (name === undefined) return [];
      const head = headOf(player);
      const at = head.clone();
      at.y += 0.1 + 0.08 * heightOf(player);
      at.project(lens);
      const inside = Math.max(Math.abs(at.x), Math.abs(at.y), Math.abs(at.z)) < 1;
      return inside ? [{ name, head, at, range: head.distanceTo(lens.position) }] : [];
    });
    return tags.sort((a, b) => a.range - b.range);
  }

  /** A player behind a wall has no name, and neither has one whose name a nearer one would cover. */
  draw(context: CanvasRenderingContext2D, lens: THREE.PerspectiveCamera, players: Player[], level?: Level): void {
    const { width, height } = context.canvas;
    const size = Math.round(Math.max(9 * devicePixelRatio, height / 30));
    const taken: THREE.Box2[] = [];
    Object.assign(context, {
      font: `600 ${size}px system-ui, sans-serif`,
      textAlign: 'center',
      textBaseline: 'middle',
    });
    for (const { name, head, at } of this.inPicture(lens, players)) {
      if (taken.length === TAGS_MAX) return;
      if (level && level.cast(lens.position.toArray(), head.toArray()) < 1) continue;
      const text = shortened(name);
      const extent = new THREE.Vector2(context.measureText(text).width + 0.7 * size, 1.35 * size);
      const middle = new THREE.Vector2(((1 + at.x) / 2) * width, ((1 - at.y) / 2) * height - extent.y / 2);
      const box = new THREE.Box2().setFromCenterAndSize(middle, extent);
      if (taken.some((other) => other.intersectsBox(box))) continue;
      taken.push(box);
      context.fillStyle = '#0a0e16a0';
      context.fillRect(box.min.x, box.min.y, extent.x, extent.y);
      context.fillStyle = '#fff';
      context.fillText(text, middle.x, middle.y);
    }
  }
}
