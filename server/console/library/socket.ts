// The page's half of client/wasm/socket.c.
import { CS_PIPE_CLOSED, CS_PIPE_CONNECTED, CS_PIPE_MESSAGE } from './abi';

interface Arrival {
  type: number;
  time: number;
  bytes: Uint8Array;
}

export class Socket {
  private socket: WebSocket | undefined;
  private arrivals: Arrival[] = [];

  constructor(private readonly memory: (at: number, size: number) => Uint8Array<ArrayBuffer>) {}

  imports(): WebAssembly.ModuleImports {
    return {
      now: () => performance.now(),
      random: (at: number, size: number) => void crypto.getRandomValues(this.memory(at, size)),
      connect: () => this.connect(),
      disconnect: () => this.disconnect(),
      send: (lane: number, at: number, size: number) => this.send(lane, this.memory(at, size)),
      peek: () => this.arrivals[0]?.type ?? -1,
      size: () => this.arrivals[0]?.bytes.length,
      arrived: () => this.arrivals[0]?.time,
      take: (at: number) => {
        const bytes = this.arrivals.shift()?.bytes;
        if (at && bytes) this.memory(at, bytes.length).set(bytes);
      },
    };
  }

  private connect(): void {
    const socket = new WebSocket(new URL('ws', location.href).href.replace(/^http/, 'ws'), 'camsync');
    const arrive = (type: number, data = new ArrayBuffer(0)): void => {
      if (socket === this.socket) this.arrivals.push({ type, time: performance.now(), bytes: new Uint8Array(data) });
    };
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => arrive(CS_PIPE_CONNECTED);
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => arrive(CS_PIPE_MESSAGE, event.data);
    socket.onclose = () => arrive(CS_PIPE_CLOSED);
    this.socket = socket;
  }

  private disconnect(): void {
    this.socket?.close();
    this.socket = undefined;
    this.arrivals = [];
  }

  private send(lane: number, message: Uint8Array): void {
    const framed = new Uint8Array(1 + message.length);
    framed[0] = lane;
    framed.set(message, 1);
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(framed);
  }
}
