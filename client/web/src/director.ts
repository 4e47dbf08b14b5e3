import type { Given } from './abi.js';
import type { Client } from './client.js';
import type { Id } from './parameters.js';
import { c, check, opened, whileOpen } from './runtime.js';

export type DirectorRules = Given<'camsync_director_rules'>;
export type AutoDirectorRules = Given<'camsync_direct_rules'>;

/** Picks one camera's target from a client's players. Run it on one client only. */
export class Director {
  private pointer: number;

  constructor(
    private readonly client: Client,
    camera: string,
    rules: DirectorRules = {},
  ) {
    this.pointer = opened((out) => c.camsync_director_open(client.handle, camera, rules, out), client.handle);
    client.dependents.add(this);
  }

  private get handle(): number {
    return whileOpen(this.pointer, 'director');
  }

  /** Closing its client does this too. */
  close(): void {
    c.camsync_director_close(this.pointer);
    this.pointer = 0;
    this.client.dependents.delete(this);
  }

  setRules(rules: DirectorRules): void {
    check(c.camsync_director_set_rules(this.handle, rules), this.client.handle);
  }

  /** 0 until it is set. A player below 0 is never picked. */
  setPriority(player: Id, priority: number): void {
    check(c.camsync_director_set_priority(this.handle, player, priority), this.client.handle);
  }

  /** Call it after each update of the client. True if it changed the target. */
  update(seconds: number): boolean {
    return check(c.camsync_director_update(this.handle, seconds), this.client.handle) > 0;
  }
}

/** Runs a match unattended, as `camsync direct` does, from a client's players, walls and marks. */
export class AutoDirector {
  private pointer: number;

  constructor(
    private readonly client: Client,
    rules: AutoDirectorRules = {},
  ) {
    this.pointer = opened((out) => c.camsync_direct_open(client.handle, rules, out), client.handle);
    client.dependents.add(this);
  }

  private get handle(): number {
    return whileOpen(this.pointer, 'director');
  }

  /** Closing its client does this too. */
  close(): void {
    c.camsync_direct_close(this.pointer);
    this.pointer = 0;
    this.client.dependents.delete(this);
  }

  setRules(rules: AutoDirectorRules): void {
    check(c.camsync_direct_set_rules(this.handle, rules), this.client.handle);
  }

  /** Call it after each update of the client, with nothing staged. True if it made a cut. */
  update(): boolean {
    return check(c.camsync_direct_update(this.handle), this.client.handle) > 0;
  }

  /** Seconds until it takes over again from a person; 0 while it is directing. */
  yielding(): number {
    return c.camsync_direct_yielding(this.handle);
  }
}
