// Which room the page opens, and as whom. The address keeps the room after its #, which a browser
// never sends. A token given there leaves the address at once, and is kept in this tab's own storage
// only after the library has found it well formed.
import { CamsyncError } from 'camsync';
import { recall, remember } from '../page/storage';

export interface Login {
  room: string;
  name: string;
  token: string;
}

export const DEFAULT_NAME = 'console';
export const DEFAULT_LOGIN: Login = { room: 'default', name: '', token: '' };

function showInAddress(room: string): void {
  history.replaceState(null, '', `${location.pathname}#room=${encodeURIComponent(room)}`);
}

export function saveLogin({ room, name, token }: Login): void {
  remember('tab', 'name', name);
  remember('tab', 'token', token);
  showInAddress(room);
}

/** What the address gives, and for the rest what this tab last used. */
export function readLogin(): Login {
  const given = new URLSearchParams(location.hash.slice(1));
  const room = (given.get('room') ?? new URLSearchParams(location.search).get('room')) || DEFAULT_LOGIN.room;
  showInAddress(room);
  return {
    room,
    name: given.get('name') ?? recall('tab', 'name'),
    token: given.get('token')?.trim() ?? recall('tab', 'token'),
  };
}

/** A GET under /api/rooms. */
export async function ask(login: Login, route: string): Promise<Response> {
  const headers: HeadersInit = login.token ? { Authorization: `Bearer ${login.token}` } : {};
  const response = await fetch(`api/rooms${route}`, { headers }).catch(() => {
    throw new CamsyncError('the daemon is out of reach');
  });
  if (response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as { error?: string };
  throw new CamsyncError(body.error ?? `the daemon answered with status ${response.status}`);
}

/** The room goes in the query, since a browser would take `.` or `..` in the path for a folder. */
export function askRoom(login: Login, route: string, query: Record<string, string> = {}): Promise<Response> {
  const pairs = Object.entries({ room: login.room, ...query }).map(
    ([key, value]) => `${key}=${encodeURIComponent(value)}`,
  );
  return ask(login, `/-${route}?${pairs.join('&')}`);
}
