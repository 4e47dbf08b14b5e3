// The top bar: the room, the state of the link, and who else is there.
import * as C from '../library/abi';
import { ask, saveLogin } from '../login';
import type { Show } from '../show';
import { openDialog, openForm } from './dialogs';
import { capital, clockText, fill, find, make, part, say, write } from './dom';
import { attempt, button } from './notices';

const STATES: Record<number, string> = {
  [C.CAMSYNC_STATE_CONNECTING]: 'connecting',
  [C.CAMSYNC_STATE_LIVE]: 'connected',
  [C.CAMSYNC_STATE_RECONNECTING]: 'reconnecting',
  [C.CAMSYNC_STATE_REFUSED]: 'refused',
};

function field(name: string): HTMLInputElement {
  return find(`#login [name=${name}]`, HTMLInputElement);
}

export class Bar {
  private refusalShown = false;

  constructor(private readonly show: Show) {
    button('#open-login', () => this.openLogin());
    button('#open-people', () => openDialog('#people'));
  }

  private openLogin(problem = ''): void {
    const { show } = this;
    for (const name of ['room', 'name', 'token'] as const) field(name).value = show.login[name];
    openForm(
      '#login',
      () => {
        show.join({
          room: field('room').value.trim(),
          name: field('name').value.trim() || 'console',
          token: field('token').value.trim(),
        });
        saveLogin(show.login);
        this.refusalShown = false;
      },
      problem,
    );
    field(problem ? 'token' : 'room').select();
    if (show.connected) attempt(() => this.listRooms());
  }

  private async listRooms(): Promise<void> {
    const { rooms } = (await (await ask(this.show.login, '')).json()) as { rooms: { room: string }[] };
    fill(part('#rooms'), rooms.map(({ room }) => room).sort(), (room) =>
      make('button', { onclick: () => (field('room').value = room), type: 'button' }, room),
    );
  }

  refresh(): void {
    const { status, login, connected, table } = this.show;
    const state = STATES[status.state] ?? '';
    const title = `${login.room} · camsync`;
    if (document.title !== title) document.title = title;
    write(part('#room'), login.room);
    write(part('#state'), capital(state));
    part('#state').dataset.tone = connected ? 'good' : state === 'refused' ? 'air' : 'warn';
    write(part('#round-trip'), connected ? `${Math.ceil(status.round_trip * 1000)} ms` : '');
    write(part('#clock'), clockText(this.show.time, 1));
    const role = status.role === C.CAMSYNC_ROLE_VIEWER ? 'viewer · read-only' : (table.roles[status.role] ?? '');
    say(part('#role'), connected ? capital(role) : '');
    this.refreshTrouble(state);
    this.refreshPeople();
  }

  private refreshTrouble(state: string): void {
    const { reason } = this.show.status;
    const refused = state === 'refused';
    const away =
      state === 'reconnecting' &&
      'The daemon is out of reach. Cameras go on from their last state, and the controls come back when it does.';
    say(part('#trouble'), refused ? `The daemon refused this page: ${reason}.` : away || '');
    if (refused && !this.refusalShown) this.openLogin(reason);
    this.refusalShown = refused || (this.refusalShown && !this.show.connected);
  }

  private refreshPeople(): void {
    const { live, status, table } = this.show;
    write(part('#open-people'), `${status.peers} connected`);
    if (!find('#people', HTMLDialogElement).open) return;
    const held = live.cameras().filter(({ flags }) => flags & C.CAMSYNC_CAMERA_HELD);
    const rows = live.peers().map(({ name, role }) => [
      name || '(no name)',
      table.roles[role] ?? '',
      held
        .filter(({ holder }) => holder === name && role !== C.CAMSYNC_ROLE_VIEWER)
        .map((camera) => camera.name)
        .join(', '),
    ]);
    if (status.peers > rows.length) rows.push([`and ${status.peers - rows.length} more`, '', '']);
    fill(part('#people tbody'), rows, (cells) => make('tr', {}, ...cells.map((cell) => make('td', {}, cell))));
  }
}
