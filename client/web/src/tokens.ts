// Keys and tokens, for a game's backend. The wasm holds libsodium, which makes them.
import { CAMSYNC_TOKEN_SIZE, type Given } from './abi.js';
import { c, written } from './runtime.js';

export type Grant = Given<'camsync_grant'>;

/** A line for the daemon's key file. */
export function makeKey(): string {
  return written(CAMSYNC_TOKEN_SIZE, (key) => c.camsync_make_key(key));
}

/** `keys` is the text of the daemon's key file. Keep it on the server: it makes any token. */
export function makeToken(keys: string, grant: Grant): string {
  return written(CAMSYNC_TOKEN_SIZE, (token) => c.camsync_make_token(keys, grant, token));
}
