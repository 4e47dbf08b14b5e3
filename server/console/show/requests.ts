// The changes that this page has sent and the daemon has yet to answer. Each is a promise that is
// kept once the change is stored and shows, so that the page confirms nothing sooner. Each carries a
// deadline, after which the daemon refuses it, so that no cut lands long after it was meant.
import { CamsyncError, type Client, type RoomEvent, type Status } from 'camsync';
import { notify } from '../page/notices';

export const DEADLINE_SECONDS = 3;
const SCHEDULED_SECONDS = 0.5;

interface Request {
  /** Such as `the cut to “wide”`. */
  what: string;
  firstTicket: bigint;
  lastTicket: bigint;
  /** By performance.now(); undefined once the director has been told that it is overdue. */
  due: number | undefined;
  /** Once it is stored: the room time at which it shows. */
  showsAt?: number;
  resolve(): void;
  reject(error: CamsyncError): void;
}

export class Requests {
  private readonly waiting = new Set<Request>();

  constructor(private readonly client: Client) {
    client.setDeadline(DEADLINE_SECONDS);
  }

  /** Whether an answer is past its deadline, though the link has not been given up yet. */
  get overdue(): boolean {
    return [...this.waiting].some(({ due, showsAt }) => due === undefined && showsAt === undefined);
  }

  /** What the library itself refuses is thrown at once. */
  send(what: string, write: (client: Client) => void, seconds = DEADLINE_SECONDS): Promise<void> {
    const { client } = this;
    const firstTicket = client.lastTicket() + 1n;
    client.setDeadline(seconds);
    try {
      write(client);
    } finally {
      client.discard();
      client.setDeadline(DEADLINE_SECONDS);
    }
    const lastTicket = client.lastTicket();
    if (lastTicket < firstTicket) return Promise.resolve();
    const due = performance.now() + seconds * 1000;
    return new Promise((resolve, reject) => this.waiting.add({ what, firstTicket, lastTicket, due, resolve, reject }));
  }

  /** Each frame, with the live client's events. */
  settle(events: RoomEvent[], { playTime, roomTime }: Status): void {
    for (const event of events) if (event.type === 'stored' || event.type === 'refused') this.answer(event);
    for (const request of this.waiting) {
      const { showsAt, due, what } = request;
      // A change that is scheduled for later is not waited for.
      if (showsAt !== undefined && (showsAt <= playTime || showsAt > roomTime + SCHEDULED_SECONDS)) {
        this.waiting.delete(request);
        request.resolve();
      } else if (showsAt === undefined && due !== undefined && performance.now() > due) {
        request.due = undefined;
        notify(`no answer to ${what}: it will not be applied late`, 'error');
      }
    }
  }

  private answer({ type, ticket, code, text, time }: RoomEvent): void {
    const request = [...this.waiting].find((each) => each.firstTicket <= ticket && ticket <= each.lastTicket);
    if (type === 'refused') {
      const cause =
        code === 'expired' ? `dropped ${request?.what ?? 'a change'}: it reached the daemon too late` : text;
      if (request) request.reject(new CamsyncError(cause));
      else notify(cause, 'error');
    }
    if (request?.lastTicket === ticket) request.showsAt = time;
  }
}
