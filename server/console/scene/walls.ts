// The room's level. A mesh has no materials, so it is shaded by slope and height, with a metre grid.
import type { Level } from 'camsync';
import * as THREE from 'three';

export const SKY = new THREE.Color('#1b263c');

const VERTEX = `
varying vec3 world;
void main() {
  world = position;
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT = `
varying vec3 world;
const vec3 HAZE = vec3(0.105, 0.15, 0.235);

void main() {
  vec3 dx = dFdx(world), dy = dFdy(world), normal = normalize(cross(dx, dy));
  vec3 wall = mix(vec3(0.42, 0.45, 0.53), vec3(0.58, 0.55, 0.52), 0.5 + 0.4 * normal.x + 0.25 * normal.z);
  vec3 ground = mix(vec3(0.25, 0.31, 0.39), vec3(0.33, 0.42, 0.43), 0.5 + 0.5 * sin(0.8 * world.y));
  vec3 colour = mix(wall, ground, smoothstep(0.5, 0.8, normal.y)) * (1.0 + 0.45 * min(normal.y, 0.0));
  // Lines on the two axes that run along the face, fading where they would be finer than pixels.
  vec3 blur = abs(dx) + abs(dy) + 0.001, away = abs(fract(world + 0.5) - 0.5);
  vec3 lines = (1.0 - smoothstep(vec3(0.0), blur + 0.012, away)) * step(abs(normal), vec3(0.8));
  lines *= min(vec3(1.0), 0.03 / blur);
  colour *= 1.0 - 0.22 * max(lines.x, max(lines.y, lines.z));
  gl_FragColor = vec4(mix(HAZE, colour, exp(-distance(world, cameraPosition) / 70.0)), 1.0);
}`;

export class Walls {
  level: Level | undefined;
  private readonly mesh = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.ShaderMaterial({ vertexShader: VERTEX, fragmentShader: FRAGMENT, side: THREE.DoubleSide }),
  );

  constructor(scene: THREE.Scene) {
    this.mesh.frustumCulled = this.mesh.visible = false;
    scene.add(this.mesh);
  }

  update(level: Level | undefined): void {
    if (level === this.level) return;
    this.level = level;
    this.mesh.visible = Boolean(level);
    this.mesh.geometry.dispose();
    this.mesh.geometry = new THREE.BufferGeometry();
    if (!level) return;
    const { positions, indices } = level.mesh();
    this.mesh.geometry.setAttribute('position', new THREE.BufferAttribute(positions, 3));
    this.mesh.geometry.setIndex(new THREE.BufferAttribute(indices, 1));
  }
}
