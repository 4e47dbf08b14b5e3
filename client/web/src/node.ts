// The entry for Node, which reads the wasm from a file, and before version 22 has no WebSocket.
import { randomFillSync } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import NodeWebSocket from 'ws';
import { platform } from './platform.js';

const fetchBytes = platform.read;

platform.read = (url) => (/^https?:/.test(String(url)) ? fetchBytes(url) : readFile(url));
platform.openSocket = (url, protocol) => new NodeWebSocket(url, protocol) as unknown as WebSocket;
platform.randomise = (bytes) => void randomFillSync(bytes);

export * from './index.js';
