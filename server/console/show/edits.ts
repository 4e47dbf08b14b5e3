// Sends this page's edits, and keeps them for undo and redo. An undo is an ordinary edit that puts
// back what was there, so everyone sees it and the log has it. It is refused if somebody has changed
// the same thing since. Cuts, marks and scheduled changes are not edits, and are never undone.
import { CamsyncError, type Client, type Role } from 'camsync';
import { changedSince, cutBy, type Patch, programOf, readSame, removedBy, sendPatch } from './patch';
import { DEADLINE_SECONDS, type Requests } from './requests';

const STEPS_MAX = 200;
/** Added to the deadline for each camera and rail, since a daemon may pace a writer's changes. */
const SECONDS_PER_CHANGE = 0.05;

interface Step {
  what: string;
  /** Takes the step back. */
  reverse: Patch;
  /** The same things as the step left them. */
  result: Patch;
}

export class Edits {
  private done: Step[] = [];
  private undone: Step[] = [];
  private readonly unanswered = new Set<Promise<void>>();

  constructor(
    private readonly client: Client,
    private readonly requests: Requests,
    /** Throws unless the page may change the room, with that role. */
    private readonly demand: (role: Role) => void,
    private readonly onSent: (patch: Patch) => void,
  ) {}

  get nextUndo(): string | undefined {
    return this.done.at(-1)?.what;
  }

  get nextRedo(): string | undefined {
    return this.undone.at(-1)?.what;
  }

  forget(): void {
    this.done = [];
    this.undone = [];
  }

  /** Throws what the daemon would say to `patch`, so that no part of it is sent. */
  check(patch: Patch): void {
    const { client } = this;
    const [removed, cut, onAir] = [removedBy(patch), cutBy(client, patch), programOf(client)];
    this.demand(removed.length || patch.rails?.size || cut !== undefined ? 'director' : 'operator');
    const cameras = client.cameras();
    const othersStay =
      new Set([...cameras.map(({ name }) => name), ...(patch.cameras?.keys() ?? [])]).size > removed.length;
    if (onAir !== undefined && removed.includes(onAir) && cut === undefined && othersStay)
      throw new CamsyncError(`“${onAir}” is on air: cut to another camera first`);
    const held = cameras.find(({ name, held, heldHere }) => held && !heldHere && patch.cameras?.has(name));
    if (held) throw new CamsyncError(`“${held.name}” is held by ${held.holder || 'someone else'}`);
  }

  /** `what` is for messages, such as `the removal of “wide”`. */
  apply(what: string, patch: Patch): Promise<void> {
    const stored = this.send(what, patch, 'done');
    this.undone = [];
    return stored;
  }

  /** For an edit that has been sent in another way: a drag. */
  record(what: string, reverse: Patch): void {
    if (changedSince(this.client, reverse) === undefined) return;
    this.keep('done', { what, reverse, result: readSame(this.client, reverse) });
    this.undone = [];
  }

  /** Each gives what it took back, once that is stored. */
  undo(): Promise<string> {
    return this.reverse('done', 'undone', 'undo');
  }

  redo(): Promise<string> {
    return this.reverse('undone', 'done', 'redo');
  }

  private async reverse(from: 'done' | 'undone', to: 'done' | 'undone', verb: string): Promise<string> {
    const askedAt = performance.now();
    // Whether a step still stands cannot be told until the edits before it show.
    while (this.unanswered.size) await Promise.allSettled(this.unanswered);
    if (performance.now() - askedAt > 1000 * DEADLINE_SECONDS)
      throw new CamsyncError(`dropped the ${verb}: the daemon was too slow`);
    this.demand('operator');
    const step = this[from].pop();
    if (!step) throw new CamsyncError(`there is nothing to ${verb}`);
    const changed = changedSince(this.client, step.result);
    if (changed !== undefined)
      throw new CamsyncError(`cannot ${verb} ${step.what}: “${changed}” has been changed since`);
    try {
      await this.send(step.what, step.reverse, to);
    } catch (error) {
      // A step that this role can never take back would block all those before it.
      if (!(error instanceof CamsyncError && error.code === 'forbidden')) this[from].push(step);
      throw error;
    }
    return step.what;
  }

  private keep(list: 'done' | 'undone', step: Step): void {
    this[list] = [...this[list].slice(1 - STEPS_MAX), step];
  }

  private send(what: string, patch: Patch, list: 'done' | 'undone'): Promise<void> {
    this.check(patch);
    const reverse = readSame(this.client, patch);
    const seconds = DEADLINE_SECONDS + SECONDS_PER_CHANGE * ((patch.cameras?.size ?? 0) + (patch.rails?.size ?? 0));
    const stored = this.requests.send(what, (client) => sendPatch(client, patch), seconds);
    // Only a camera's values show before they are stored; the rest is taken from the patch.
    const set = new Map([...(patch.cameras ?? [])].filter(([, values]) => values));
    const cameras = new Map([...(patch.cameras ?? []), ...(readSame(this.client, { cameras: set }).cameras ?? [])]);
    const step = { what, reverse, result: { ...patch, cameras } };
    this.keep(list, step);
    this.onSent(patch);
    const answered = stored
      .catch((error: unknown) => {
        this[list] = this[list].filter((each) => each !== step);
        throw error;
      })
      .finally(() => this.unanswered.delete(answered));
    this.unanswered.add(answered);
    return answered;
  }
}
