import { getById } from "./dom";

/** Returns a function that shows a tab. Those that are not named are removed. */
export function setUpTabs(names: string[], onShow: (name: string) => void) {
  const show = (selected: string) => {
    for (const name of names) {
      const isSelected = name === selected;
      Object.assign(getById(`${name}-tab`), { ariaSelected: String(isSelected), tabIndex: isSelected ? 0 : -1 });
      getById(`${name}-panel`).hidden = !isSelected;
    }
    onShow(selected);
  };
  for (const element of document.querySelectorAll<HTMLElement>("[role=tab], [role=tabpanel]")) element.hidden = true;
  names.forEach((name, index) => {
    const tab = getById(`${name}-tab`);
    tab.hidden = false;
    tab.onclick = () => show(name);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = step && names.at((index + step) % names.length);
      if (!next) return;
      show(next);
      getById(`${next}-tab`).focus();
    };
  });
  return show;
}
