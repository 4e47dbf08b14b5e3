// Which room the page opens, and as whom. The address keeps the room after its #, which a browser
// never sends. A token given there is moved at once to this tab's own storage.
import { Refusal } from './library/wasm';

export interface Login {
  room: string;
  name: string;
  token: string;
}

/** A browser may forbid storage; the page then works without it. */
function remembered(key: string, value?: string | null): string {
  try {
    if (typeof value === 'string') sessionStorage.setItem(`camsync.${key}`, value);
    return sessionStorage.getItem(`camsync.${key}`) ?? '';
  } catch {
    return value ?? '';
  }
}

export function saveLogin(login: Login): Login {
  remembered('name', login.name);
  remembered('token', login.token);
  history.replaceState(null, '', `${location.pathname}#room=${encodeURIComponent(login.room)}`);
  return login;
}

export function readLogin(): Login {
  const given = new URLSearchParams(location.hash.slice(1));
  return saveLogin({
    room: (given.get('room') ?? new URLSearchParams(location.search).get('room')) || 'default',
    name: remembered('name', given.get('name')) || 'console',
    token: remembered('token', given.get('token')?.trim()),
  });
}

/** A GET under /api/rooms. */
export async function ask(login: Login, route: string): Promise<Response> {
  const headers: HeadersInit = login.token ? { Authorization: `Bearer ${login.token}` } : {};
  const response = await fetch(`api/rooms${route}`, { headers }).catch(() => {
    throw new Refusal('the daemon is out of reach');
  });
  if (response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Refusal(body.error ?? `the daemon answered with status ${response.status}`);
}

export function askRoom(login: Login, what: 'log' | 'cues'): Promise<Response> {
  return ask(login, `/${encodeURIComponent(login.room)}/${what}`);
}
