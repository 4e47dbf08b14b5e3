// node crowd.js PORT VIEWERS ROOMS CAMERAS: load/crowd.c for Colyseus, with its own client.
import { Client } from "colyseus.js";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("colyseus.js").Room<InstanceType<typeof import("./state.js").Show>>} Room */

const PATIENCE = 10; // seconds with no progress, after which the rest is lost
const [port, viewers, rooms, cameras] = process.argv.slice(2).map(Number);
const client = new Client(`ws://127.0.0.1:${port}`);
const now = () => performance.now() / 1000;

/** @type {string[]} */
const roomIds = [];
/** @type {Room[]} */
const members = [];
/** @type {number[]} */
const inStepAt = [];
/** @type {number[]} */
let latencies = [];
/** @type {number[][]} by room and change */
const writtenAt = Array.from({ length: rooms }, () => []);
let firstChange = 1;

/** @param {number} time */
async function sleepUntil(time) {
  if (time > now()) await sleep((time - now()) * 1000);
}

/** @param {unknown[]} list @param {number} goal */
async function awaitCount(list, goal) {
  for (let seen = -1, deadline = 0; list.length < goal; await sleep(5)) {
    if (list.length !== seen) deadline = now() + PATIENCE;
    else if (now() > deadline) return;
    seen = list.length;
  }
}

/** @param {number} viewer */
async function joinOne(viewer) {
  /** @type {Room} */
  const room = (members[viewer] = await client.joinById(roomIds[viewer % rooms]));
  let applied = 0;
  room.onStateChange.once(() => inStepAt.push(now()));
  room.onStateChange((state) => {
    const next = state.cameras.get(`cam${(applied + 1) % cameras}`);
    if (next && Math.round(next.yaw * 100) === applied + 1) {
      applied++;
      if (applied >= firstChange) latencies.push(now() - writtenAt[viewer % rooms][applied]);
    }
  });
}

async function join() {
  const start = now();
  await Promise.all(Array.from({ length: viewers }, (_, viewer) => joinOne(viewer)));
  await awaitCount(inStepAt, viewers);
  return { joined: inStepAt.length, seconds: Math.max(...inStepAt) - start };
}

/** @param {number} changes @param {number} rate */
async function play(changes, rate) {
  const start = now();
  latencies = [];
  for (let i = 0; i < changes * rooms; i++) {
    const room = i % rooms;
    const change = firstChange + Math.floor(i / rooms);
    await sleepUntil(start + (i + ((i * 0.618034) % 1) / 2) / (rate * rooms));
    writtenAt[room][change] = now();
    members[room].send("set", [`cam${change % cameras}`, change / 100]);
  }
  await sleepUntil(start + changes / rate);
  await awaitCount(latencies, changes * viewers);
  firstChange += changes;
  const sorted = Float64Array.from(latencies).sort();
  const [p50, p99] = [0.5, 0.99].map((share) => sorted[Math.floor(sorted.length * share)]);
  return { delivered: sorted.length, p50, p99 };
}

for (let i = 0; i < rooms; i++) {
  const room = await client.create("show", { cameras });
  roomIds.push(room.roomId);
  await room.leave();
}
console.log("{}");
for await (const line of createInterface({ input: process.stdin })) {
  const [command, changes, rate] = line.split(" ");
  console.log(JSON.stringify(await (command === "join" ? join() : play(+changes, +rate))));
}
process.exit(0);
