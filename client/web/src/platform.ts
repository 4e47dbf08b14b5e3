// What differs between a browser and Node. These are the browser's; node.ts replaces them.

export const platform = {
  read: async (url: string | URL): Promise<BufferSource> => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${String(url)}: HTTP status ${response.status}`);
    return response.arrayBuffer();
  },
  openSocket: (url: string, protocol: string): WebSocket => new WebSocket(url, protocol),
  randomise: (bytes: Uint8Array<ArrayBuffer>): void => void crypto.getRandomValues(bytes),
};
