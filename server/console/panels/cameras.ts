// The buttons over the tiles: adding, copying, renaming and removing cameras, and giving them keys.
import { question } from '../page/dialogs';
import { block, capital, type Option } from '../page/dom';
import { button } from '../page/notices';
import { addCamera, copyCamera, freeName, renameCamera } from '../show/cameras';
import { KEY_COUNT, keyAt } from '../show/order';
import { cameraPatch } from '../show/patch';
import { shotPatch, SHOTS } from '../show/shots';
import type { Show } from '../show/show';
import { playerOptions } from './controls';

/** What a camera starts as in a real match, where it has walls to keep out of. */
const MATCH_SHOT = 'match-follow';

export class Cameras {
  private readonly add = button('#add', () => this.askNew());
  private readonly copy = this.forSelected('#copy', (camera) => this.askCopy(camera));
  private readonly rename = this.forSelected('#rename', (camera) => this.askName(camera));
  private readonly remove = this.forSelected('#remove', (camera) => this.askRemoval(camera));
  private readonly key = this.forSelected('#key', (camera) => this.askKey(camera));

  constructor(private readonly show: Show) {
    button('#add-first', () => this.askNew());
  }

  private forSelected(selector: string, action: (camera: string) => void): HTMLButtonElement {
    return button(selector, () => this.show.selected && action(this.show.selected.name));
  }

  private askNew(): void {
    const { show } = this;
    const shots: Option[] = [['', 'Plain'], ...SHOTS.map((shot): Option => [shot, capital(shot)])];
    const players: Option[] = [...playerOptions(show), ['', 'Nobody']];
    const fields = {
      name: { label: 'Name', value: freeName('camera', show.cameras) },
      shot: {
        label: 'Shot',
        value: show.cast.source === 'feed' && SHOTS.includes(MATCH_SHOT) ? MATCH_SHOT : '',
        options: shots,
      },
      player: { label: 'Of', value: players[0]?.[0] ?? '', options: players },
    };
    question('Add a camera', 'Add', fields, ({ name, shot, player }) =>
      addCamera(show, name, shotPatch(show, shot, name, player ? BigInt(player) : undefined)),
    );
  }

  private askCopy(from: string): void {
    const fields = {
      name: { label: 'Name of the copy', value: freeName(from.replace(/ \d+$/, ''), this.show.cameras) },
    };
    question(`Copy “${from}”`, 'Copy', fields, ({ name }) => copyCamera(this.show, name, from));
  }

  private askName(from: string): void {
    const fields = { name: { label: 'New name', value: from } };
    question(`Rename “${from}”`, 'Rename', fields, ({ name }) => renameCamera(this.show, from, name));
  }

  private askRemoval(camera: string): void {
    const { show } = this;
    const patch = cameraPatch(camera, null);
    show.edits.check(patch);
    question(`Remove “${camera}”?`, 'Remove', {}, () => show.edits.apply(`the removal of “${camera}”`, patch));
  }

  private askKey(camera: string): void {
    const { show } = this;
    const options = Array.from({ length: KEY_COUNT }, (_, place): Option => {
      const holder = show.named(show.order.cameraAt(place) ?? '')?.name ?? camera;
      return [String(place), keyAt(place) + (holder === camera ? '' : `, swapping with “${holder}”`)];
    });
    const fields = {
      place: { label: 'Key', value: String(Math.min(show.order.placeOf(camera), KEY_COUNT - 1)), options },
    };
    question(`The key that cuts to “${camera}”`, 'Move', fields, ({ place }) => show.order.move(camera, Number(place)));
  }

  refresh(): void {
    const { show } = this;
    const none = show.selected ? '' : 'there is no camera';
    block(this.add, show.obstacle());
    block(this.copy, show.obstacle() || none);
    for (const each of [this.rename, this.remove]) block(each, show.obstacle('director') || none);
    block(this.key, none);
  }
}
