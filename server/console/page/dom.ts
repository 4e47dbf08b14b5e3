// Finding and making elements. Text only ever enters the page as text, never as markup.

export function find<Kind extends HTMLElement>(
  selector: string,
  kind: new () => Kind,
  within: ParentNode = document,
): Kind {
  const found = within.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

export function part(selector: string, within?: ParentNode): HTMLElement {
  return find(selector, HTMLElement, within);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A text box or a menu, where a letter or a digit has a meaning of its own. */
export function takesKeys(element: EventTarget | null): element is HTMLElement {
  return element instanceof HTMLElement && element.matches('select, input:not([type=range], [type=checkbox])');
}

/** Leaves equal text alone, so that a screen reader does not say it again. */
export function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows the element only while there is something to say. */
export function say(element: HTMLElement, text: string): void {
  write(element, text);
  element.hidden = !text;
}

const filledFrom = new WeakMap<HTMLElement, string>();

/** Makes the children anew only when `items` differ from last time, so that focus stays put. */
export function fill<Item>(parent: HTMLElement, items: Item[], child: (item: Item) => Node): void {
  const key = JSON.stringify(items);
  if (filledFrom.get(parent) === key) return;
  filledFrom.set(parent, key);
  parent.replaceChildren(...items.map(child));
}

export type Option = [value: string, label: string];

/** Gives a menu these options, and keeps its choice if that is still among them. */
export function offer(menu: HTMLSelectElement, options: Option[]): void {
  const chosen = menu.value;
  fill(menu, options, ([value, label]) => make('option', { value, selected: value === chosen }, label));
}

/** Turns a control off while there is an `obstacle`, which its tooltip then gives. */
export function block(control: HTMLButtonElement | HTMLInputElement | HTMLSelectElement, obstacle: string): void {
  control.dataset.help ??= control.title;
  control.disabled = Boolean(obstacle);
  control.title = capital(obstacle) || control.dataset.help;
}

/** Whether the element takes up room in the present layout and tab. */
export function onShow(element: HTMLElement): boolean {
  return element.offsetParent !== null;
}

/** Sizes a canvas to its place on the page, clears it, and gives a context that draws in CSS pixels. */
export function clearedContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D | undefined {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext('2d');
  if (!context || !width) return undefined;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return context;
}

export function download(name: string, data: Blob): void {
  const href = URL.createObjectURL(data);
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** 1:02:03, or 02:03 within the first hour. */
export function clockText(seconds: number, decimals = 0): string {
  const ticks = Math.floor(Math.max(0, seconds) * 10 ** decimals) / 10 ** decimals;
  const hours = Math.floor(ticks / 3600);
  const minutes = String(Math.floor(ticks / 60) % 60).padStart(2, '0');
  return `${hours ? `${hours}:` : ''}${minutes}:${(ticks % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0')}`;
}
