// A three.js camera that shows the program of the daemon named after the # in the page's address.
import { applyPose, Client, init } from 'camsync';
import { PerspectiveCamera, Vector3 } from 'three';
import { solveShow } from './show.js';

await init();
const client = new Client({ server: location.hash.slice(1) });
const camera = new PerspectiveCamera();
setInterval(() => {
  client.update(0.02);
  applyPose(camera, client.solve(null, 2));
}, 20);

window.game = {
  camera,
  lookingAlong: () => camera.getWorldDirection(new Vector3()).toArray(),
  solveShow: () => solveShow(async (name) => (await fetch(name)).text()),
};
