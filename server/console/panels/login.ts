// The dialog for the room, the name and the token. It opens by itself when the daemon refuses the
// page, and closes by itself when that refusal is over, so that it never offers a token that is stale.
import { openForm } from '../page/dialogs';
import { fill, find, make, part, say } from '../page/dom';
import { attempt, button } from '../page/notices';
import { ask, DEFAULT_NAME, type Login } from '../show/login';
import type { Show } from '../show/show';

function field(name: keyof Login): HTMLInputElement {
  return find(`#login [name=${name}]`, HTMLInputElement);
}

export class LoginDialog {
  private readonly dialog = find('#login', HTMLDialogElement);
  /** The login that the dialog was last opened over, and the last one whose refusal it has shown. */
  private openedOver: Login | undefined;
  private refused: Login | undefined;

  constructor(private readonly show: Show) {
    button('#open-login', () => this.open(show.login));
  }

  open(login: Login, problem = ''): void {
    const { show } = this;
    const typed = (name: keyof Login): string => field(name).value.trim();
    this.openedOver = show.login;
    for (const name of ['room', 'name', 'token'] as const) field(name).value = login[name];
    this.explainName();
    openForm('#login', () => show.join({ room: typed('room'), name: typed('name'), token: typed('token') }), problem);
    field(problem ? 'token' : 'room').select();
    if (show.connected) attempt(() => this.listRooms());
  }

  /** A name in the token wins over the one typed. */
  private explainName(): void {
    const { login, connected, status, live } = this.show;
    const known = connected ? live.peers().find(({ id }) => id === status.peer)?.name : undefined;
    const overruled = known !== undefined && known !== (login.name || DEFAULT_NAME);
    say(part('#login-named'), overruled ? `Your token names you “${known}”, whatever is typed here.` : '');
  }

  private async listRooms(): Promise<void> {
    const { rooms } = (await (await ask(this.show.login, '')).json()) as { rooms: { room: string }[] };
    fill(part('#rooms'), rooms.map(({ room }) => room).sort(), (room) =>
      make('button', { onclick: () => (field('room').value = room), type: 'button' }, room),
    );
  }

  refresh(): void {
    const { login, status, connected } = this.show;
    if (login !== this.openedOver || (connected && this.refused)) this.dialog.close();
    if (connected) this.refused = undefined;
    if (status.state !== 'refused' || this.refused === login) return;
    this.refused = login;
    this.open(login, status.reason);
  }
}
