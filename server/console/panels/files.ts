// Files that come into the page, by a button or a drop, and those that it saves. What a file is for
// is told from its content, so every button and a drop lead to the same place.
import { AXES, CamsyncError } from 'camsync';
import { question } from '../page/dialogs';
import { block, capital, download, find, offer } from '../page/dom';
import { attempt, button, notify, refusalText } from '../page/notices';
import { readLevelFile } from '../scene/level-file';
import { askRoom } from '../show/login';
import { readSetup } from '../show/setup';
import type { Show } from '../show/show';

const SHEET_MAX_MIB = 16;
const SNIFFED_BYTES = 1 << 16;
/** A daemon may pace a long sheet's cues. */
const SHEET_DEADLINE_SECONDS = 60;
const LEVEL_DEADLINE_SECONDS = 600;
/** A sheet with no cue after time 0 is a set-up. */
const LATER_CUE = /"(t|bar|beat)"\s*:\s*"?[0.]*[1-9]/i;
const AXES_LABELS: Record<string, string> = { gltf: 'camsync and glTF' };

/** With no NUL, UTF-16 reads well enough as UTF-8 to be searched. */
async function roughText(blob: Blob): Promise<string> {
  return (await blob.text()).replaceAll('\0', '');
}

async function kindOf(file: File): Promise<'level' | 'sheet' | 'motion'> {
  const start = await roughText(file.slice(0, SNIFFED_BYTES));
  if (/\.(obj|glb|gltf)$/i.test(file.name) || /^glTF|^\s*v\s+[-\d]|"asset"\s*:/m.test(start)) return 'level';
  return /"(camera|take|rail|roster|mark|clock)"\s*:/i.test(start) ? 'sheet' : 'motion';
}

/** A refusal of `work` begins with the file's name. */
function named(file: File, work: Promise<void>): Promise<void> {
  return work.catch((error: unknown) => {
    throw new CamsyncError(`${file.name}: ${refusalText(error)}`);
  });
}

export class Files {
  private readonly picker = find('#file', HTMLInputElement);
  private readonly saves = [
    button('#download', async () =>
      download(`${this.show.login.room}.jsonl`, await (await askRoom(this.show.login, '/cues')).blob()),
    ),
    button('#save-setup', () =>
      download(`${this.show.login.room}-setup.jsonl`, new Blob([this.show.live.saveSetup()])),
    ),
  ];
  private readonly loads = ['#load-setup', '#load-cues', '#load-level'].map((each) =>
    button(each, () => this.picker.click()),
  );
  private readonly removeLevel = button('#remove-level', () => this.askLevelRemoval());

  constructor(private readonly show: Show) {
    button('#load', () => this.picker.click());
    this.picker.onchange = () => {
      this.open([...(this.picker.files ?? [])]);
      this.picker.value = '';
    };
    addEventListener('dragover', (event) => this.hover(event, true));
    addEventListener('dragleave', (event) => this.hover(event, false));
    addEventListener('drop', (event) => {
      this.hover(event, false);
      this.open([...(event.dataTransfer?.files ?? [])]);
    });
    this.offerAxes();
  }

  private offerAxes(): void {
    const { preferences } = this.show;
    const menu = find('#axes', HTMLSelectElement);
    offer(
      menu,
      AXES.map((axes) => [axes, `In the axes of ${AXES_LABELS[axes] ?? capital(axes)}`]),
    );
    menu.value = preferences.axes;
    menu.onchange = () => {
      preferences.axes = AXES[menu.selectedIndex] ?? 'gltf';
      preferences.save();
    };
  }

  private hover(event: DragEvent, over: boolean): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', over);
  }

  private open(files: File[]): void {
    const players = this.playersForClips(files.length);
    files.forEach((file, index) =>
      attempt(async () => {
        const kind = await kindOf(file).catch(() => 'motion' as const);
        if (kind === 'motion') return this.loadMotion(file, players[index] ?? 1n);
        if (kind === 'level') return this.loadLevel(file);
        return named(file, this.loadSheet(file));
      }),
    );
  }

  /** Clips go to the selected camera's group or target, then to other players. Only a target may be a ball. */
  private playersForClips(count: number): bigint[] {
    const { selected, cast, shown } = this.show;
    const group = selected ? shown.get(selected.name, 'group') : [];
    const target = selected && !group.length ? shown.get(selected.name, 'target') : null;
    const spare = Array.from({ length: count + cast.balls.size }, (_, index) => BigInt(index + 1));
    const people = [...group, ...cast.ids, ...spare].filter((id) => !cast.balls.has(id));
    return [...new Set([...(target === null ? [] : [target]), ...people])];
  }

  private async loadMotion(file: File, id: bigint): Promise<void> {
    const { show } = this;
    if (show.cast.source === 'feed') throw new CamsyncError(`${file.name}: this room shows its game's own players`);
    const { players, warnings } = await show.cast.load(file, id);
    const who =
      players.length > 4 ? `${players.length} players` : players.map((each) => show.playerName(each)).join(', ');
    const followed = show.cameras.some(({ name }) => show.playersOf(name).some((each) => players.includes(each)));
    if (followed) notify(`${file.name} now plays ${who}, on this page only`);
    else notify(`${file.name} is loaded as ${who}, whom no camera follows: choose a Target`);
    if (warnings.length) notify(warnings.join('; '), 'error');
  }

  private async loadSheet(file: File): Promise<void> {
    const { show } = this;
    show.demand();
    if (file.size > SHEET_MAX_MIB << 20) throw new CamsyncError(`the limit for a cue sheet is ${SHEET_MAX_MIB} MiB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (LATER_CUE.test(await roughText(file)))
      return question(`Play “${file.name}” in this room, from now?`, 'Play', {}, () =>
        named(file, this.playSheet(file.name, bytes)),
      );
    const { patch, warnings } = readSetup(show.live, bytes);
    await show.edits.apply(`the loading of ${file.name}`, patch);
    notify([`${file.name} is set up`, ...warnings].join('; '), warnings.length ? 'error' : 'news');
  }

  private async playSheet(name: string, sheet: Uint8Array): Promise<void> {
    await this.show.send(
      `the cues of ${name}`,
      'director',
      (client) => client.submitCues(sheet),
      SHEET_DEADLINE_SECONDS,
    );
    notify(`${name} is playing`);
  }

  private async loadLevel(file: File): Promise<void> {
    const { show } = this;
    show.demand();
    const level = await readLevelFile(file, show.preferences.axes);
    try {
      await show.send(`the level ${file.name}`, 'operator', (client) => client.setLevel(level), LEVEL_DEADLINE_SECONDS);
    } finally {
      level.close();
    }
    notify(`${file.name} is now the room's level`);
  }

  private askLevelRemoval(): void {
    question("Remove the room's level?", 'Remove', {}, () =>
      this.show.send('the removal of the level', 'operator', (client) => client.setLevel(null)),
    );
  }

  refresh(): void {
    const { connected, status } = this.show;
    const obstacle = this.show.obstacle();
    for (const each of this.saves) block(each, !connected ? 'not connected' : status.rev ? '' : 'the room is empty');
    for (const each of this.loads) block(each, obstacle);
    block(this.removeLevel, obstacle || (status.level ? '' : 'the room has no level'));
  }
}
