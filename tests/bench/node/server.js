// A Colyseus server whose rooms hold cameras. It patches after each write, not on a timer.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { createServer } from "node:http";
import { Camera, Show } from "./state.js";

/** @extends {Room<InstanceType<typeof Show>>} */
class ShowRoom extends Room {
  /** @param {{cameras: number}} options */
  onCreate(options) {
    this.state = new Show();
    this.autoDispose = false;
    this.patchRate = 0;
    this.setSeatReservationTime(120);
    for (let i = 0; i < options.cameras; i++) {
      this.state.cameras.set(`cam${i}`, new Camera({ yaw: 0 }));
    }
    this.onMessage("set", (_, /** @type {[string, number]} */ [name, yaw]) => {
      const camera = this.state.cameras.get(name);
      if (camera) camera.yaw = yaw;
      this.broadcastPatch();
    });
  }
}

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("show", ShowRoom);
await server.listen(0, "127.0.0.1", 4096);
const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
console.log(`listening on 127.0.0.1:${port}`);
