// The top bar: the room, the state of the link, undo and redo, and who else is there.
import { openDialog } from '../page/dialogs';
import { block, capital, clockText, fill, find, make, part, say, write } from '../page/dom';
import { button, notify } from '../page/notices';
import type { Show } from '../show/show';

const STATES: Record<string, string> = { live: 'Connected', local: 'No room' };
const STALE = 'This page has fallen behind the room, so its pictures may be out of date.';
const AWAY =
  'The daemon is out of reach. Cameras go on from their last state, and the controls come back when it does.';

export class Bar {
  private readonly undo = button('#undo', async () => notify(`Undid ${await this.show.edits.undo()}`));
  private readonly redo = button('#redo', async () => notify(`Redid ${await this.show.edits.redo()}`));

  constructor(private readonly show: Show) {
    button('#open-people', () => openDialog('#people'));
  }

  refresh(): void {
    const { status, login, connected, delayed, edits } = this.show;
    const title = `${login.room} · camsync`;
    if (document.title !== title) document.title = title;
    write(part('#room'), login.room);
    this.refreshState();
    write(part('#round-trip'), connected ? `${Math.ceil(status.roundTrip * 1000)} ms` : '');
    write(part('#clock'), clockText(this.show.time, 1));
    say(part('#delay'), delayed ? `${Math.round(status.delay)} s behind` : '');
    say(part('#role'), connected ? capital(status.role === 'viewer' ? 'viewer · read-only' : status.role) : '');
    this.refreshStep(this.undo, 'undo', edits.nextUndo);
    this.refreshStep(this.redo, 'redo', edits.nextRedo);
    this.refreshPeople();
  }

  private refreshState(): void {
    const { status, connected, stalled } = this.show;
    const { state, reason } = status;
    write(part('#state'), stalled ? 'No answer' : (STATES[state] ?? capital(state)));
    part('#state').dataset.tone = connected && !stalled ? 'good' : state === 'refused' ? 'air' : 'warn';
    const away = state === 'reconnecting' ? AWAY : state === 'stale' ? STALE : '';
    say(part('#trouble'), state === 'refused' ? `The daemon refused this page: ${reason}.` : away);
  }

  private refreshStep(control: HTMLButtonElement, verb: string, what: string | undefined): void {
    control.dataset.help = `${capital(verb)} ${what ?? ''}`;
    block(control, this.show.obstacle() || (what ? '' : `there is nothing to ${verb}`));
  }

  /** A delayed viewer is not told who is there. */
  private refreshPeople(): void {
    const { live, status } = this.show;
    part('#open-people').hidden = !status.peers;
    write(part('#open-people b'), String(status.peers));
    if (!find('#people', HTMLDialogElement).open) return;
    const held = live.cameras().filter((camera) => camera.held);
    const rows = live
      .peers()
      .map(({ id, name, role }) => [
        name || '(no name)',
        role,
        held.flatMap((camera) => (camera.holderPeer === id ? [camera.name] : [])).join(', '),
      ]);
    if (status.peers > rows.length) rows.push([`and ${status.peers - rows.length} more`, '', '']);
    fill(part('#people tbody'), rows, (cells) => make('tr', {}, ...cells.map((cell) => make('td', {}, cell))));
  }
}
