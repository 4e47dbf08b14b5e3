// The room's players: naming them, and saying whether the pictures show the real ones.
import { CamsyncError } from 'camsync';
import { question } from '../page/dialogs';
import { block, fill, make, onShow, part, write } from '../page/dom';
import { attempt, button } from '../page/notices';
import type { Show } from '../show/show';

function typedId(text: string): bigint {
  if (/^\d+$/.test(text) && BigInt(text) < 1n << 64n) return BigInt(text);
  throw new CamsyncError('a player id is a whole number from 0 to 18446744073709551615');
}

export class Players {
  private readonly add = button('#add-player', () => this.askNew());

  constructor(private readonly show: Show) {
    button('#unload', () => show.cast.clear());
  }

  private name(id: bigint, name: string): Promise<void> {
    return this.show.edits.apply(`the naming of player ${id}`, { roster: new Map([[id, name || null]]) });
  }

  private askNew(): void {
    let free = 1n;
    while (this.show.roster.has(free)) free++;
    const fields = {
      name: { label: 'Name', value: '' },
      id: { label: "The game's id for this player", value: String(free) },
    };
    question('Name a player', 'Name', fields, ({ name, id }) => {
      if (!name) throw new CamsyncError('the player needs a name');
      return this.name(typedId(id), name);
    });
  }

  private askName(id: bigint): void {
    this.show.demand();
    const fields = {
      name: { label: 'Name, or nothing to take it off the roster', value: this.show.roster.get(id) ?? '' },
    };
    question(`Name player ${id}`, 'Name', fields, ({ name }) => this.name(id, name));
  }

  private sourceText(): string {
    const { source, files, hasStandIns, players, trouble } = this.show.cast;
    if (this.show.inPast && trouble) return `The players of this moment are missing: ${trouble}`;
    if (source === 'feed')
      return `${players.length} real ${players.length === 1 ? 'player' : 'players'}, from the game's feed`;
    if (source === 'files') return `Performers from ${files.join(', ')}${hasStandIns ? ', and stand-ins' : ''}`;
    return `Stand-in performers: ${this.show.status.noFeed ? 'this page is not given the feed' : 'no game feeds this room'}`;
  }

  refresh(): void {
    const { show } = this;
    write(part('#performers'), (part('#performers').title = this.sourceText()));
    part('#unload').hidden = !show.cast.files.length;
    block(this.add, show.obstacle());
    if (!onShow(part('#players'))) return;
    const rows = show.playerIds().map((id) => ({ id: String(id), name: show.playerName(id) }));
    fill(part('#roster'), rows, ({ id, name }) => {
      const onclick = (): unknown => attempt(() => this.askName(BigInt(id)));
      return make('button', { onclick, title: 'Change the name' }, make('bdi', {}, name), make('small', {}, id));
    });
  }
}
