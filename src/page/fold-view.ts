import { button } from "./dom.ts";

const opened = new WeakMap<Element, string>();

/** A button that swaps the start of a text for the whole of it, and back. */
export function foldButton(whole: string, show: (isOpen: boolean) => void): HTMLElement {
  const set = (isOpen: boolean): void => {
    show(isOpen);
    control.textContent = isOpen ? "Less" : "More";
    control.setAttribute("aria-expanded", String(isOpen));
    if (isOpen) opened.set(control, whole);
    else opened.delete(control);
  };
  const control = button("fold", "", () => {
    const isOpening = !opened.has(control);
    set(isOpening);
    // Folding a text of several screens would leave the reader far below it.
    if (!isOpening) control.scrollIntoView({ block: "nearest" });
  });
  set(false);
  return control;
}

/** Whether the reader has unfolded this text inside `part` of the page. */
export function isUnfolded(part: Element, whole: string): boolean {
  return [...part.querySelectorAll(".fold")].some((control) => opened.get(control) === whole);
}
