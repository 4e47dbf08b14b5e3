import assert from 'node:assert/strict';
import test from 'node:test';
import * as camsync from 'camsync';

const { Client, Director, Level, Recording } = camsync;
const near = (got, wanted, within = 1e-6) =>
  assert.ok(Math.hypot(...wanted.map((each, index) => each - got[index])) < within, `${got} is not ${wanted}`);
const standing = (id, x = 0) => ({ id, bones: { head: [x, 1.6, 0] } });

assert.throws(() => new Client(), /await init/);
await camsync.init();

/** A camera 4 m along +Z from player 1's head, looking at it. */
function facingPlayer(values = {}, options = {}) {
  const client = new Client(options);
  client.set('main', { target: 1, mode: 'world', distance: 4, pitch: 0, ...values });
  client.putPlayer(standing(1));
  client.update(0);
  return client;
}

test('each type of value comes back as it was set', () => {
  const client = new Client();
  const values = { fov: 41.5, mode: 'chase', anchor: [1, 2, 3], avoid_players: false, target: 2n ** 64n - 1n };
  const more = { group: [3n, 1n], weights: [2, 0.5], fallback: null, rail: null };
  client.set('main', { ...values, ...more });
  client.update(0);
  for (const [name, value] of Object.entries({ ...values, ...more })) assert.deepEqual(client.get('main', name), value);
  client.set('main', { MODE: 'World', anchor: '4,5,6', target: 'none' });
  assert.deepEqual(
    ['mode', 'anchor', 'target'].map((name) => client.get('main', name)),
    ['world', [4, 5, 6], null],
  );
});

test('a bad value names its cause, and leaves nothing staged', () => {
  const client = facingPlayer();
  assert.throws(() => client.set('main', { yaw: 30, fvo: 40 }), /did you mean "fov"/);
  assert.throws(() => client.set('main', { yaw: 30, fov: 400 }), { name: 'CamsyncError', code: 'invalid' });
  assert.throws(() => client.set('main', { target: -1 }), /whole number/);
  assert.throws(() => client.set('main', { anchor: [1, 2] }), /\[x, y, z\]/);
  assert.throws(() => client.take('main', { ease: 'bouncy' }), /not one of smooth, linear/);
  assert.throws(() => client.putPlayer({ id: 1, bones: { tail: [0, 0, 0] } }), /"tail" is not one of head/);
  assert.throws(() => client.putPlayer({ id: 1, bones: { head: [0, NaN, 0] } }), camsync.CamsyncError);
  assert.throws(() => client.mark('x'.repeat(200000)), camsync.CamsyncError);
  assert.throws(() => new Client({ server: 'ftp://127.0.0.1' }), /HOST:PORT/);
  assert.throws(() => new Client({ log: new Uint8Array(99) }), camsync.CamsyncError);
  client.set('main', { fov: 30 });
  assert.equal(client.get('main', 'yaw'), 0);
});

test('a blend is under way until its time is up, and a listener hears of the take', () => {
  const client = facingPlayer({ fov: 40 });
  const heard = [];
  const stop = client.on('take', ({ name }) => heard.push(name));
  client.set('main', { fov: 60 }, { seconds: 2, ease: 'linear' });
  client.set('other', { fov: 20 });
  client.take('other', { after: 3 });
  client.update(0);
  client.update(1);
  assert.deepEqual([client.current('main', 'fov'), client.get('main', 'fov')], [50, 60]);
  assert.deepEqual(
    client.scheduled().map(({ kind, name, time }) => [kind, name, time]),
    [['take', 'other', 3]],
  );
  client.update(2.5);
  stop();
  client.take('main');
  client.update(0.1);
  assert.deepEqual(heard, ['other']);
});

test("a game's own walls and a level stop the camera at the same place", () => {
  const wall = { positions: [-9, -9, 2, 9, -9, 2, 0, 9, 2] };
  const plane = (from, to, radius) => (to[2] > 2 - radius ? (2 - radius - from[2]) / (to[2] - from[2]) : 1);
  const places = [plane, Level.fromMesh(wall)].map((walls) => {
    const client = facingPlayer({ avoid: 0.25 });
    client.setWalls(walls);
    client.update(0.1);
    return client.solve().position;
  });
  for (const place of places) near(place, [0, 1.6, 1.75], 0.02);
});

test('an error in a cast function reaches the caller, and the client goes on', () => {
  const client = facingPlayer({ avoid: 0.25 });
  client.setWalls(() => assert.fail('no physics yet'));
  assert.throws(() => (client.update(0.1), client.solve()), /no physics yet/);
  client.setWalls(null);
  client.update(60);
  near(client.solve().position, [0, 1.6, 4], 1e-3);
});

test('what is closed says so, and takes nothing else down', () => {
  const client = facingPlayer({ avoid: 0.25 });
  const level = Level.read('v -9 -9 2\nv 9 -9 2\nv 0 9 2\nf 1 2 3');
  const director = new Director(client, 'main');
  client.setWalls(level);
  level.close();
  client.update(60);
  near(client.solve().position, [0, 1.6, 4], 1e-3);
  assert.throws(() => level.cast([0, 0, 0], [0, 0, 9]), /closed/);
  client.close();
  client.close();
  assert.throws(() => client.update(0), /closed/);
  assert.throws(() => director.update(0), /closed/);
});

test('the director picks the player of the highest priority', () => {
  const client = facingPlayer();
  const director = new Director(client, 'main', { pick: 'priority', minShot: 0.5 });
  client.putPlayer(standing(2, 10));
  director.setPriority(2, 5);
  for (let frame = 0; frame < 20; frame++) (client.update(0.1), director.update(0.1));
  assert.equal(client.get('main', 'target'), 2n);
});

test('a pose has its matrices, angles and fit', () => {
  const pose = facingPlayer({ fov: 90 }).solve(null, 2);
  near(camsync.viewMatrix(pose).subarray(12), [0, -1.6, -4, 1]);
  const projection = camsync.projectionMatrix(pose, 1, 3);
  near([projection[0], projection[5], projection[10]], [0.5, 1, -2]);
  near(camsync.eulerAngles(pose), [0, 0, 0]);
  near(camsync.inFront(pose, [1, 0, 2]).position, [1, 1.6, 2]);
  near([camsync.horizontalFov(90, 2)], [(360 * Math.atan(2)) / Math.PI]);
  near(camsync.fit(pose, [{ position: [0, 0, 0], radius: 1 }]).position, [0, 0, Math.SQRT2], 1e-4);
});

test('a cue sheet is scheduled whole or not at all, by the names on the roster', () => {
  const client = facingPlayer();
  client.namePlayer(7, 'Ada');
  client.update(10);
  const first = '{"t":1,"camera":"main","set":{"target":"Ada"}}\r\n';
  assert.throws(() => client.submitCues(`${first}{"t":2,"take":"nowhere"}`), /line 2: /);
  assert.equal(client.submitCues(`\ufeff${first}`), 1);
  client.update(0);
  assert.deepEqual(
    client.scheduled().map(({ time, params }) => [time, params]),
    [[11, ['target']]],
  );
  client.update(1.5);
  assert.equal(client.get('main', 'target'), 7n);
});

test('a clip that is cut short loads with a warning', () => {
  const joints =
    'ROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}';
  const text = `HIERARCHY\n${joints}\nMOTION\nFrames: 3\nFrame Time: 0.5\n0 1 0\n1 1 0\n2 1`;
  const clip = new Recording(text, { name: 'walk.bvh', player: 4 });
  assert.deepEqual([clip.players, clip.end], [[4n], 0.5]);
  assert.ok(clip.warnings.length && clip.warnings.every((each) => each.startsWith('walk.bvh')));
});

test("a rail's keys come back as laid, and are those of a cue, in any axes", () => {
  for (const axes of ['gltf', 'unreal']) {
    const client = new Client({ axes });
    const points = [
      { position: [0, 1, 2], time: 0, heading: 90, tilt: -5, fov: 50, straight: true },
      { position: [300, 1, 2], time: 2, heading: 100, tilt: 0, roll: 10 },
    ];
    client.setRail('move', points);
    client.update(0);
    assert.deepEqual(client.railPoints('move'), points);
    const [{ heading, tilt, fov }] = JSON.parse(client.saveSetup()).keys;
    near([heading, tilt, fov], [90, -5, 50], 1e-3);
  }
  near(camsync.toAxes('unreal', [0, 1, 0]), [0, 0, 100]);
});

test('an instant replay goes back to a mark, and says which instant to draw', () => {
  const client = facingPlayer();
  const play = (from, to) => {
    for (let tenth = 10 * from; tenth < 10 * to; tenth++) {
      client.tieClock(100 + tenth / 10);
      client.update(0.1);
    }
  };
  client.setRoster([[1, 'Ada']]);
  play(0, 3);
  client.mark('goal', [1, 2]);
  play(3, 8);
  assert.deepEqual(
    client.marks().map(({ name, players }) => [name, players]),
    [['goal', [1n, 2n]]],
  );
  client.rewind({ mark: 'goal', before: 1 }, { seconds: 4, speed: 0.5 });
  play(8, 10);
  near([client.shownTime(110)], [103], 1e-3);
  client.goLive();
  client.update(0);
  assert.deepEqual([client.shownTime(110), client.neededPlayers(), [...client.roster()]], [110, [1n], [[1n, 'Ada']]]);
});

test('a set-up moves to another room by the names of its players', () => {
  const [first, second] = [facingPlayer({ fov: 25, fallback: 2 }), new Client()];
  first.setRoster(Object.entries({ 1: 'Ada', 2: 'Bo' }).map(([id, name]) => [Number(id), name]));
  second.setRoster([[9, 'Ada']]);
  for (const client of [first, second]) client.update(0.1);
  const warnings = second.loadSetup(first.saveSetup());
  second.update(0.1);
  assert.deepEqual(
    ['fov', 'target', 'fallback'].map((name) => second.get('main', name)),
    [25, 9n, null],
  );
  assert.match(warnings.join(), /Bo/);
});

test('the automatic director puts a player on air, and yields to a person', () => {
  const client = new Client();
  const director = new camsync.AutoDirector(client, { yield: 20 });
  const play = () => {
    for (let frame = 0; frame < 30; frame++) {
      for (const id of [1, 2]) client.putPlayer(standing(id, 3 * id));
      client.update(0.1);
      director.update();
    }
  };
  play();
  assert.ok(client.solve().visible && director.yielding() === 0);
  assert.deepEqual(
    client.players().map(({ id, bones }) => [id, bones.head]),
    [1n, 2n].map((id) => [id, [3 * Number(id), 1.6, 0]]),
  );
  client.set('mine', { target: 2 });
  client.take('mine');
  play();
  assert.equal(client.camera(null).name, 'mine');
  near([director.yielding()], [17], 0.5);
});
