import { byId } from './dom.js';

/** Makes tabs of buttons, each of which shows the panel that it controls. Arrows go from one to the next. */
export function connectTabs(ids: readonly string[], onSelect: (id: string) => void): void {
  const tabs = ids.map((id) => byId(id, HTMLButtonElement));
  const select = (chosen: HTMLButtonElement): void => {
    for (const tab of tabs) {
      tab.ariaSelected = `${tab === chosen}`;
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute('aria-controls')!, HTMLElement).hidden = tab !== chosen;
    }
    chosen.focus();
    onSelect(chosen.id);
  };
  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener('click', () => select(tab));
    tab.addEventListener('keydown', ({ key }) => {
      if (key === 'ArrowLeft') select(tabs.at(index - 1)!);
      if (key === 'ArrowRight') select(tabs[(index + 1) % tabs.length]!);
    });
  }
}
