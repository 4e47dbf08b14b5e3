// node solver.js FRAMES: load/solver.c for camera-controls. Each frame eases the target towards
// the head and the azimuth towards the facing, and updates the camera's position and rotation.
import cameraControls from "camera-controls";
import * as THREE from "three";

const LAP = 1024;
const WARM_FRAMES = 20 * LAP;
const DT = 1 / 144;
const RADIUS = 3;

const CameraControls = cameraControls.default;
// Its constructor makes one, for a page's pointer events.
Object.assign(globalThis, { DOMRect: class {} });
CameraControls.install({ THREE });
const camera = new THREE.PerspectiveCamera(60, 16 / 9);
camera.position.set(0, 0.35, 2.48);
const controls = new CameraControls(camera);
// Otherwise each call leaves a promise waiting for a rest that never comes, and frames grow slower.
controls.restThreshold = Infinity;

const walk = Array.from({ length: LAP }, (_, i) => {
  const angle = (2 * Math.PI * i) / LAP;
  const y = 1.6 + 0.05 * Math.sin(16 * angle);
  return new THREE.Vector3(RADIUS * Math.sin(angle), y, RADIUS * Math.cos(angle));
});
let facing = Math.PI / 2;

/** @param {number} frames */
function run(frames) {
  for (let i = 0; i < frames; i++) {
    const head = walk[i % LAP];
    facing += (2 * Math.PI) / LAP;
    controls.moveTo(head.x, head.y, head.z, true);
    controls.rotateAzimuthTo(facing, true);
    controls.update(DT);
  }
}

const frames = Number(process.argv[2]);
run(WARM_FRAMES);
const before = process.cpuUsage();
run(frames);
const { user, system } = process.cpuUsage(before);
const pivot = controls.getTarget(new THREE.Vector3(), false);
const head = walk[(frames - 1) % LAP];
const lag = Math.hypot(pivot.x - head.x, pivot.z - head.z);
console.log(JSON.stringify({ seconds: (user + system) / 1e6, lag }));
