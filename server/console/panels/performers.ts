// Says what the pictures show in place of the game, and takes BVH clips and tracks.
import { CAMSYNC_GROUP, CAMSYNC_TARGET } from '../library/abi';
import type { Show } from '../show';
import { find, part, write } from './dom';
import { attempt, button, notify } from './notices';

export class Performers {
  constructor(private readonly show: Show) {
    const picker = find('#file', HTMLInputElement);
    button('#load', () => picker.click());
    button('#unload', () => show.cast.clear());
    picker.onchange = () => {
      this.load([...(picker.files ?? [])]);
      picker.value = '';
    };
    addEventListener('dragover', (event) => this.hover(event, true));
    addEventListener('dragleave', (event) => this.hover(event, false));
    addEventListener('drop', (event) => {
      this.hover(event, false);
      this.load([...(event.dataTransfer?.files ?? [])]);
    });
  }

  private hover(event: DragEvent, over: boolean): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', over);
  }

  /** Clips go to the selected camera's group or target, then to other players. Only a target may be a ball. */
  private load(files: File[]): void {
    const { show } = this;
    const { selected, cast } = show;
    const players = (param: number): bigint[] => (selected ? show.shown.players(selected.name, param) : []);
    const group = players(CAMSYNC_GROUP);
    const spare = Array.from({ length: files.length + cast.balls.size }, (_, index) => BigInt(index + 1));
    const people = [...group, ...cast.ids, ...spare].filter((id) => !cast.balls.has(id));
    const ids = [...new Set([...(group.length ? [] : players(CAMSYNC_TARGET)), ...people])];
    files.forEach((file, index) =>
      attempt(async () => {
        const played = await cast.load(file, ids[index] ?? 1n);
        const who = played.length > 4 ? `${played.length} players` : played.map((id) => show.playerName(id)).join(', ');
        notify(`${file.name} now plays ${who}, on this page only`);
      }),
    );
  }

  refresh(): void {
    const { files, hasStandIns } = this.show.cast;
    const text = files.length
      ? `Performers from ${files.join(', ')}${hasStandIns ? ', and stand-ins' : ''}`
      : 'Stand-in performers: the daemon never sees the real players';
    write(part('#performers'), text);
    part('#performers').title = text;
    part('#unload').hidden = !files.length;
  }
}
