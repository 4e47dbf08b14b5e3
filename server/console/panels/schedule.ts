// The scheduled changes that are still to come, each with a countdown and a way to cancel it; and
// the dialog that schedules one. A row that has gone leaves a gap for a moment, so that a click
// that was meant for it cannot land on the next.
import { parameters, type Role, type ScheduledChange } from 'camsync';
import { question } from '../page/dialogs';
import { block, capital, clockText, fill, make, type Option, part, write } from '../page/dom';
import { attempt, button } from '../page/notices';
import { typedBetween } from '../page/numbers';
import { applies, rigOf } from '../show/applies';
import { BLEND_SECONDS_MAX } from '../show/preferences';
import type { Show } from '../show/show';
import { labelOf, typedValue } from './controls';

/** A replayed show sends every change a moment early, and those would only flicker here. */
const LEAST_NOTICE_SECONDS = 0.5;
const LISTED_MAX = 50;
const GAP_MS = 1200;
const AHEAD_SECONDS_MAX = 86400;
const TAKE = '\n';
const VERBS: Record<string, string> = { take: 'Cut to', rail: 'Edit rail', roster: 'Edit roster', clock: 'Game clock' };

interface Entry {
  rev: string;
  time: number;
  verb: string;
  name: string;
  params: string;
  role: Role;
  cancellable: boolean;
  gone: boolean;
}

export class Schedule {
  private readonly list = part('#schedule ul');
  private readonly later = button('#later', () => this.show.selected && this.askChange(this.show.selected.name));
  private entries: Entry[] = [];
  private gapsUntil = 0;

  constructor(private readonly show: Show) {}

  private askChange(camera: string): void {
    const { show } = this;
    const rig = rigOf(show.live, camera);
    const sets = parameters().flatMap(({ name }): Option[] =>
      applies(name, rig) ? [[name, `Set: ${labelOf(name)}`]] : [],
    );
    const takes: Option[] = show.obstacle('director') ? [] : [[TAKE, 'Put it on air']];
    const options = [...takes, ...sets];
    const fields = {
      after: { label: 'In seconds', value: '10' },
      what: { label: 'Change', value: options[0]?.[0] ?? '', options },
      value: { label: 'Value, for a set', value: '' },
      seconds: { label: 'Blend seconds', value: '0' },
    };
    question(`Schedule a change of “${camera}”`, 'Schedule', fields, ({ after, what, value, seconds }) => {
      const param = parameters().find(({ name }) => name === what);
      const blend = {
        after: typedBetween(after, LEAST_NOTICE_SECONDS * 2, AHEAD_SECONDS_MAX, 'the seconds until the change'),
        seconds: typedBetween(seconds, 0, BLEND_SECONDS_MAX, 'the seconds of a blend'),
        ease: show.preferences.blend.ease,
      };
      show.demandCamera(camera);
      return show.send('the scheduled change', param ? 'operator' : 'director', (client) =>
        param ? client.set(camera, { [what]: typedValue(show, param, value) }, blend) : client.take(camera, blend),
      );
    });
  }

  private entryOf({ kind, rev, time, params, blend, name }: ScheduledChange): Entry {
    const role = kind === 'set' ? 'operator' : 'director';
    const verb = kind === 'take' && blend ? 'Blend to' : (VERBS[kind] ?? capital(kind));
    const cancellable = !this.show.obstacle(role);
    return { rev: String(rev), time, verb, name, params: params.join(', '), role, cancellable, gone: false };
  }

  private makeRow({ rev, verb, name, params, role, cancellable, gone }: Entry): HTMLElement {
    if (gone) return make('li', { className: 'gap' });
    const title = `${verb} ${name} ${params}`.trim();
    const what = make(
      'span',
      { title },
      `${verb} `,
      make('bdi', {}, name),
      make('small', { className: 'dim' }, params),
    );
    const cancel = make('button', { hidden: !cancellable, ariaLabel: `Cancel: ${title}` }, 'Cancel');
    cancel.onclick = () =>
      attempt(() => this.show.send('the cancelling', role, (client) => client.cancel(BigInt(rev))));
    return make('li', {}, make('time'), what, cancel);
  }

  /** The rows as they were, while the pointer is on them and one has lately gone. */
  private withGaps(coming: Entry[]): Entry[] {
    const rows = this.entries.map((entry) => coming.find(({ rev }) => rev === entry.rev) ?? { ...entry, gone: true });
    if (rows.some(({ gone }, index) => gone && !this.entries[index]?.gone)) this.gapsUntil = performance.now() + GAP_MS;
    return performance.now() < this.gapsUntil && this.list.matches(':hover') ? rows : coming;
  }

  refresh(): void {
    const { live, status, selected } = this.show;
    const coming = live.scheduled().filter(({ stored, time }) => time - stored >= LEAST_NOTICE_SECONDS);
    this.entries = this.withGaps(coming.slice(0, LISTED_MAX).map((change) => this.entryOf(change)));
    block(this.later, this.show.obstacle() || (selected ? '' : 'there is no camera'));
    part('#schedule').hidden = !this.entries.length;
    write(part('#schedule h2'), `${coming.length} scheduled`);
    fill(this.list, this.entries, (entry) => this.makeRow(entry));
    this.entries.forEach(({ time }, index) => {
      const countdown = this.list.children[index]?.querySelector('time');
      if (countdown) write(countdown, clockText(Math.ceil(time - status.playTime)));
    });
  }
}
