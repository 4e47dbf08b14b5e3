// The studio: a lit floor with a metre grid, and a backdrop that is always far away, since a
// game's cameras may go anywhere. Light on both is painted in, which costs next to nothing to draw.
import * as THREE from 'three';

export const TO_KEY_LIGHT = new THREE.Vector3(0.45, 1, 0.55).normalize();

const VERTEX = `
varying vec3 ray;
void main() {
  vec2 onLens = position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  ray = vec3(onLens, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}`;

const FRAGMENT = `
varying vec3 ray;
const vec3 HAZE = vec3(0.105, 0.15, 0.235);

// Cover of a pixel, 'blur' wide, by a line of half-width 'girth' that is 'away' from it.
float line(float away, float girth, float blur) {
  return (1.0 - smoothstep(girth - blur, girth + blur, away)) * min(1.0, 1.5 * girth / blur);
}

float grid(vec2 at, vec2 blur, float pitch, float girth) {
  vec2 away = abs(fract(at / pitch + 0.5) - 0.5) * pitch;
  return max(line(away.x, girth, blur.x), line(away.y, girth, blur.y));
}

vec3 ground(vec2 at, vec2 blur, float range) {
  float radius = length(at), soft = dot(abs(at), blur) / max(radius, 0.001) + 0.002;
  float pool = 1.0 - smoothstep(2.0, 13.0, radius);
  vec3 colour = mix(vec3(0.085, 0.11, 0.165), vec3(0.29, 0.35, 0.44), pool);
  colour += 0.075 * grid(at, blur, 1.0, 0.008) + 0.06 * grid(at, blur, 5.0, 0.02);
  colour += 0.22 * line(abs(radius - 2.0), 0.025, soft);
  colour += vec3(0.2, 0.5, 0.7) * (line(abs(radius - 9.5), 0.04, soft) + 0.14 * exp(-2.0 * abs(radius - 9.5)));
  return mix(HAZE, colour, exp(-range * range / 3000.0));
}

vec3 backdrop(vec3 view, float blur) {
  float rise = abs(view.y), turn = atan(view.x, view.z) / 6.2831853;
  vec3 colour = mix(HAZE, vec3(0.02, 0.028, 0.05), smoothstep(0.0, 0.42, rise));
  float aside = abs(fract(turn * 28.0) - 0.5) * 0.2244;
  vec3 tint = mix(vec3(0.25, 0.55, 1.0), vec3(0.62, 0.45, 1.0), 0.5 + 0.5 * view.x);
  float column = smoothstep(0.0, 0.025, rise) * (1.0 - smoothstep(0.02, 0.24, rise));
  colour += tint * column * (0.5 * line(aside, 0.0016, blur) + 0.2 * exp(-45.0 * aside));
  float lamp = length(vec2(0.1122 - aside, rise - 0.3));
  return colour + vec3(1.0, 0.92, 0.78) * (0.8 * line(lamp, 0.0035, blur) + 0.22 * exp(-70.0 * lamp));
}

void main() {
  vec3 view = normalize(ray);
  float range = max(cameraPosition.y, 0.01) / max(-view.y, 0.0001);
  vec2 at = cameraPosition.xz + range * view.xz, blur = fwidth(at) + 0.0005;
  float pixel = length(fwidth(view)) * 0.6;
  if (view.y < 0.0) gl_FragColor = vec4(ground(at, blur, range * length(view.xz)), 1.0);
  else gl_FragColor = vec4(backdrop(view, pixel), 1.0);
}`;

function light(colour: number, intensity: number, from: THREE.Vector3): THREE.DirectionalLight {
  const made = new THREE.DirectionalLight(colour, intensity);
  made.position.copy(from);
  return made;
}

/** The floor and the backdrop, for a room with no level. */
export function buildStudio(): THREE.Object3D {
  const material = new THREE.ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    depthWrite: false,
    depthTest: false,
  });
  const surround = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
  surround.frustumCulled = false;
  surround.renderOrder = -1;
  return surround;
}

export function buildLights(): THREE.Light[] {
  return [
    new THREE.HemisphereLight(0xbfd2ff, 0x303848, 1.15),
    light(0xfff0dc, 2.3, TO_KEY_LIGHT),
    light(0x8fb8ff, 1.5, new THREE.Vector3(-0.7, 0.35, -0.8)),
  ];
}
