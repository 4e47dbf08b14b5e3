// backend.js SERVER KEY_FILE: makes tokens, sets up the room "match", and prints what came of it.
import { readFileSync } from 'node:fs';
import { Client, init, makeKey, makeToken } from 'camsync';

await init();
const [server, keyFile] = process.argv.slice(2);
const keys = readFileSync(keyFile, 'utf8');
const room = 'match';
const codeOf = (attempt) =>
  attempt().then(
    () => 'accepted',
    (error) => error.code,
  );

const director = await Client.connect({ server, room, token: makeToken(keys, { room, role: 'director' }) });
director.set('main', { fov: 50 });
director.set('wide', { fov: 35 });
director.take('wide');
await director.flush();
director.close();

const viewerToken = makeToken(keys, { room, role: 'viewer', ttl: 600 });
const viewer = await Client.connect({ server, room, token: viewerToken, delay: 0 });
while (viewer.camera(null)?.name !== 'wide') {
  await new Promise((wake) => setTimeout(wake, 10));
  viewer.update(0.01);
}
const viewerSees = viewer.solve().fov;
const refusals = {
  viewerWrites: await codeOf(async () => {
    viewer.set('wide', { fov: 90 });
    await viewer.flush();
  }),
  otherKey: await codeOf(() => Client.connect({ server, room, token: makeToken(makeKey(), { room }) })),
};
viewer.close();
console.log(JSON.stringify({ viewerToken, viewerSees, refusals }));
