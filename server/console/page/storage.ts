// What the browser keeps between visits. A browser may forbid storage; the page then works without it.

/** `tab` lasts until the tab is closed, and `browser` for good. */
type Lifetime = 'tab' | 'browser';

function storage(lifetime: Lifetime): Storage {
  return lifetime === 'tab' ? sessionStorage : localStorage;
}

export function recall(lifetime: Lifetime, key: string): string {
  try {
    return storage(lifetime).getItem(`camsync.${key}`) ?? '';
  } catch {
    return '';
  }
}

export function remember(lifetime: Lifetime, key: string, value: string): void {
  try {
    storage(lifetime).setItem(`camsync.${key}`, value);
  } catch {
    // Forbidden or full: the value lasts as long as the page.
  }
}
