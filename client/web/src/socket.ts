// A live client's WebSocket: the JavaScript half of client/wasm/socket.c, which polls it.
import { FAMILIES } from './abi.js';
import { CamsyncError } from './error.js';
import type { Memory } from './memory.js';
import { platform } from './platform.js';

interface Arrival {
  type: number;
  time: number;
  bytes: Uint8Array;
}

const FAST_LANE = 1;
/** With this much unsent, what is newest-wins is dropped, so that it does not delay changes. */
const BACKLOG_BYTES = 1 << 16;

/** The daemon's `/ws`, from its `--http` address or the URL of its console. */
export function socketUrl(server: string): string {
  const secure = typeof location !== 'undefined' && location.protocol === 'https:';
  const address = server.trim();
  let url: URL | undefined;
  try {
    url = new URL(address.includes('://') ? address : `${secure ? 'wss' : 'ws'}://${address}`);
  } catch {
    url = undefined;
  }
  if (!url || !/^(http|ws)s?:$/.test(url.protocol))
    throw new CamsyncError(`the server must be HOST:PORT, or an http, https, ws or wss URL, not "${server}"`);
  return new URL(url.pathname.endsWith('/ws') ? url.pathname : 'ws', url).href.replace(/^http/, 'ws');
}

class Socket {
  private socket: WebSocket | undefined;
  arrivals: Arrival[] = [];

  constructor(private readonly url: string) {}

  connect(): void {
    const { connected, message, closed } = FAMILIES.SOCKET;
    let socket: WebSocket | undefined;
    const arrive = (type: number, data = new ArrayBuffer(0)): void => {
      if (socket === this.socket) this.arrivals.push({ type, time: performance.now(), bytes: new Uint8Array(data) });
    };
    try {
      socket = this.socket = platform.openSocket(this.url, 'camsync');
    } catch {
      // A browser refuses some addresses outright, such as ws: from an https: page.
      arrive(closed);
      return;
    }
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => arrive(connected);
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => arrive(message, event.data);
    socket.onclose = socket.onerror = () => arrive(closed);
  }

  disconnect(): void {
    this.socket?.close();
    this.socket = undefined;
    this.arrivals = [];
  }

  send(lane: number, message: Uint8Array): void {
    const { socket } = this;
    if (!socket || socket.readyState !== socket.OPEN) return;
    if (lane === FAST_LANE && socket.bufferedAmount > BACKLOG_BYTES) return;
    const framed = new Uint8Array(1 + message.length);
    framed[0] = lane;
    framed.set(message, 1);
    socket.send(framed);
  }
}

export function socketImports(memory: () => Memory): WebAssembly.ModuleImports {
  const sockets = new Map<number, Socket>();
  const oldest = (id: number): Arrival | undefined => sockets.get(id)?.arrivals[0];
  let lastId = 0;
  return {
    create: (url: number) => {
      sockets.set(++lastId, new Socket(memory().text(url)));
      return lastId;
    },
    destroy: (id: number) => void sockets.delete(id),
    connect: (id: number) => sockets.get(id)?.connect(),
    disconnect: (id: number) => sockets.get(id)?.disconnect(),
    send: (id: number, lane: number, at: number, size: number) => sockets.get(id)?.send(lane, memory().bytes(at, size)),
    peek: (id: number) => oldest(id)?.type ?? FAMILIES.SOCKET.idle,
    size: (id: number) => oldest(id)?.bytes.length,
    arrived: (id: number) => oldest(id)?.time,
    take: (id: number, at: number) => {
      const bytes = sockets.get(id)?.arrivals.shift()?.bytes;
      if (at && bytes) memory().bytes(at, bytes.length).set(bytes);
    },
  };
}
