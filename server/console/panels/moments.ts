// The marks, and what can be done with the moment on show: an instant replay of it on every screen,
// restoring cameras to what they were then, and saving the program from there as a video.
import { CamsyncError } from 'camsync';
import { Box } from '../page/box';
import { openDialog, question } from '../page/dialogs';
import { block, clockText, download, fill, find, make, onShow, type Option, part, write } from '../page/dom';
import { attempt, button, notify } from '../page/notices';
import { typedBetween } from '../page/numbers';
import type { Painter } from '../scene/painter';
import { restoreCamera, restoreRoom } from '../show/cameras';
import type { Show } from '../show/show';
import { recordVideo, VIDEO_SECONDS_MAX, type VideoSpan } from '../show/video';

const LISTED_MAX = 500;
const VIDEO_HEIGHTS = ['360', '720', '1080'].map((height): Option => [height, `${height}p`]);
/** Each setting's range. `before` and `seconds` are seconds of the match. */
const RANGES = { before: [0, 600], seconds: [0.1, 600], speed: [0, 16] } as const;

export class Moments {
  /** While a video is being made, the painter is its alone. */
  filming = false;
  private readonly settings = { before: 3, seconds: 4, speed: 0.5 };
  private readonly boxes = (['before', 'seconds', 'speed'] as const).map((name) => {
    const accept = (text: string): number =>
      (this.settings[name] = typedBetween(text, RANGES[name][0], RANGES[name][1], 'that'));
    return { name, box: new Box(find(`#moment-${name}`, HTMLInputElement), accept) };
  });
  private readonly preview = button('#moment-preview', () => this.playHere());
  private readonly rewind = button('#rewind', () => this.sendReplay());
  private readonly endRewind = button('#end-rewind', () => this.endReplay());
  private readonly restoreOne = button('#restore-camera', () => this.restoreSelected());
  private readonly restoreAll = button('#restore-room', () => this.askRestoring());
  private readonly video = button('#video', () => this.askVideo());

  constructor(
    private readonly show: Show,
    private readonly painter: Painter | undefined,
  ) {}

  /** Room time. It stays while a preview plays round it. */
  private get moment(): number {
    return this.show.playback.previewed ?? this.show.time;
  }

  /** How long before the moment the replay starts. A freeze is of the moment itself. */
  private get lead(): number {
    return this.settings.speed ? this.settings.before : 0;
  }

  private async playHere(): Promise<void> {
    const { show, moment, lead } = this;
    await show.pauseAt(moment - lead);
    await show.cast.prepare(show.shown);
    if (this.settings.speed && show.inPast) show.playback.preview(moment, this.settings.seconds, this.settings.speed);
  }

  private async sendReplay(): Promise<void> {
    const { show, moment, lead } = this;
    const { seconds, speed } = this.settings;
    if (show.playback.previewed !== undefined) await show.pauseAt(moment);
    const from = show.shown.status().gameTime - lead;
    show.goLive();
    await show.send('the instant replay', 'director', (client) => client.rewind(Math.max(0, from), { seconds, speed }));
  }

  private endReplay(): Promise<void> {
    this.show.goLive();
    return this.show.send('the return to live', 'director', (client) => client.goLive());
  }

  private async restoreSelected(): Promise<void> {
    const [camera, clock] = [this.show.selected?.name, clockText(this.show.time, 1)];
    if (camera === undefined) return;
    await restoreCamera(this.show, camera);
    notify(`Restored “${camera}” to ${clock}`);
  }

  private askRestoring(): void {
    this.show.playback.paused = true;
    const clock = clockText(this.show.time, 1);
    question(`Make every camera and rail, and the program, what they were at ${clock}?`, 'Restore', {}, async () => {
      await restoreRoom(this.show);
      notify(`Restored the room to ${clock}`);
    });
  }

  private askVideo(): void {
    const now = this.show.status.playTime;
    const start = Math.max(0, this.moment - this.settings.before);
    const fields = {
      from: { label: 'From, in seconds of room time', value: start.toFixed(1) },
      seconds: { label: 'Seconds', value: Math.max(0.1, Math.min(this.settings.seconds, now - start)).toFixed(1) },
      height: { label: 'Size', value: '720', options: VIDEO_HEIGHTS },
    };
    question('Save the program as a video', 'Save', fields, (typed) => {
      const from = typedBetween(typed.from, 0, Math.ceil(now), 'the start');
      const seconds = typedBetween(typed.seconds, 0.1, VIDEO_SECONDS_MAX, 'the seconds of a video');
      if (from + seconds > this.show.status.playTime + 0.1) throw new CamsyncError('that goes on past the present');
      return this.saveVideo({ from, seconds, height: Number(typed.height) });
    });
  }

  private async saveVideo(span: VideoSpan): Promise<void> {
    const { show, painter } = this;
    if (!painter) return;
    const dialog = openDialog('#progress');
    this.filming = true;
    try {
      const file = await recordVideo(show, painter, span, (share) => {
        find('progress', HTMLProgressElement, dialog).value = share;
        return dialog.open;
      });
      if (file) download(`${show.login.room}-${Math.floor(span.from)}s${file.extension}`, file.data);
    } finally {
      this.filming = false;
      dialog.close();
    }
  }

  private refreshMarks(): void {
    const { show } = this;
    const newestFirst = show.history.marks.slice(-LISTED_MAX).reverse();
    const rows = newestFirst.map(({ time, name, players }) => ({
      time,
      name,
      who: players.map((id) => show.playerName(id)).join(', '),
    }));
    fill(part('#marks'), rows, ({ time, name, who }) => {
      const parts = [make('time', {}, clockText(time)), make('bdi', {}, name), make('small', {}, who)];
      return make('button', { title: `${name} ${who}`, onclick: () => attempt(() => show.pauseAt(time)) }, ...parts);
    });
  }

  refresh(): void {
    const { show } = this;
    const empty = show.status.rev ? '' : 'nothing has happened in this room yet';
    const live = show.inPast ? '' : 'choose a moment on the timeline first';
    block(this.preview, empty);
    block(this.rewind, show.linkObstacle('director') || empty);
    block(this.endRewind, show.linkObstacle('director') || (show.status.rewind ? '' : 'no instant replay is on'));
    block(this.restoreOne, show.linkObstacle() || live || (show.selected ? '' : 'there is no camera'));
    block(this.restoreAll, show.linkObstacle('director') || live);
    block(this.video, this.painter ? empty : 'this browser has no WebGL 2');
    if (!onShow(part('#moments'))) return;
    write(part('#moment h2'), show.inPast ? `The moment at ${clockText(this.moment, 1)}` : 'The present moment');
    for (const { name, box } of this.boxes) box.show(String(this.settings[name]));
    this.refreshMarks();
  }
}
