import { withoutControls } from "../core/base/text.ts";
import { button, el } from "./dom.ts";

interface CommandBox {
  element: HTMLElement;
  show(command: string): void;
}

export function commandBox(command: string): CommandBox {
  const code = el("code");
  const copy = button("copy", "", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      copy.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
  });
  const reset = (): void => void (copy.textContent = "Copy");
  const show = (text: string): void => {
    code.textContent = withoutControls(text).replaceAll("\n", " ");
    reset();
  };
  copy.setAttribute("aria-live", "polite");
  copy.addEventListener("blur", reset);
  show(command);
  return { element: el("div", { class: "command" }, code, copy), show };
}
