// publish.js SERVER KEY_FILE: a game server with one player, who walks along X at 2 m/s until it is stopped.
import { readFileSync } from 'node:fs';
import { Client, init, Level, makeToken } from 'camsync';

await init();
const [server, keyFile] = process.argv.slice(2);
const token = makeToken(readFileSync(keyFile, 'utf8'), { room: 'default', role: 'operator' });
const client = await Client.connect({ server, token, publish: true });
client.setLevel(Level.read(readFileSync('public/wall.obj')));
await client.flush();

const start = performance.now();
setInterval(() => {
  const time = (performance.now() - start) / 1000;
  client.tieClock(time);
  client.setRoster([[5, 'Ada']]);
  client.putPlayer({ id: 5, time, bones: { head: [2 * time, 1.6, 0] } });
  client.update(0.05, { gameTime: time });
}, 50);
