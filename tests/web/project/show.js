import { Client, compileCues, Level, Recording } from 'camsync';

/** Ten seconds of the show, at 30 frames a second. */
export async function solveShow(read) {
  const client = new Client({ log: compileCues(await read('show.jsonl')) });
  const track = new Recording(await read('track.jsonl'));
  client.setWalls(Level.read(await read('wall.obj')));
  return Array.from({ length: 301 }, (_, frame) => {
    const time = frame / 30;
    track.put(client, time);
    client.update(frame ? 1 / 30 : 0, { gameTime: time, playTime: time });
    const { position, rotation, fov } = client.solve();
    return { position, rotation, fov };
  });
}
