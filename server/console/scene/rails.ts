// The room's rails, drawn as the library runs them.
import type { Client, RailInfo } from 'camsync';
import * as THREE from 'three';

const POINTS_MAX = 400;
/** A rail is drawn this far under the lens that rides it, so that it does not fill that picture. */
const DROP_METRES = 0.3;

export class Rails {
  private meshes: THREE.Mesh[] = [];
  private readonly material = new THREE.MeshLambertMaterial({ color: 0x8b98ad, emissive: 0x1c2533 });
  private drawn = '';

  constructor(private readonly scene: THREE.Scene) {}

  update(client: Client): void {
    const rails = client.rails().filter(({ length }) => length > 0);
    const shape = JSON.stringify(
      rails.map((rail) => [rail, [0, 0.3, 0.7].map((share) => client.railPosition(rail.name, share * rail.length))]),
    );
    if (shape === this.drawn) return;
    this.drawn = shape;
    for (const mesh of this.meshes) mesh.removeFromParent().geometry.dispose();
    this.meshes = rails.map((rail) => new THREE.Mesh(tube(client, rail), this.material));
    for (const mesh of this.meshes) this.scene.add(mesh);
  }
}

function tube(client: Client, rail: RailInfo): THREE.BufferGeometry {
  const count = Math.min(Math.ceil(rail.length * 3) + 2, POINTS_MAX);
  const points = Array.from(
    { length: count + 1 },
    (_, index) => new THREE.Vector3(...client.railPosition(rail.name, (rail.length * index) / count)),
  );
  return new THREE.TubeGeometry(new THREE.CatmullRomCurve3(points), count, 0.018, 6).translate(0, -DROP_METRES, 0);
}
