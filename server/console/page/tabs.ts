// The tabs under or beside the monitors. The layout decides which panels have a place of their own,
// and hides their tabs; the others share one place.
import { onShow, part } from './dom';

function tabs(): HTMLButtonElement[] {
  return [...part('#tabs').querySelectorAll('button')];
}

/** Does nothing for a panel that has a place of its own. */
export function openTab(name: string): void {
  if (!tabs().some((tab) => tab.value === name && onShow(tab))) return;
  part('main').dataset.tab = name;
  for (const tab of tabs()) tab.ariaPressed = String(tab.value === name);
}

export function listenToTabs(): void {
  const keepOneOpen = (): void => {
    const offered = tabs().filter(onShow);
    if (!offered.some((tab) => tab.ariaPressed === 'true')) openTab(offered[0]?.value ?? '');
  };
  for (const tab of tabs()) tab.onclick = () => openTab(tab.value);
  addEventListener('resize', keepOneOpen);
  keepOneOpen();
}
