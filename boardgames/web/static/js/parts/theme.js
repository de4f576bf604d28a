import { recall, remember } from "../memory.js";
import { iconButton } from "./controls.js";

/** Applies the theme that was chosen, and gives the button that changes it. */
export function themeButton() {
  const { dataset } = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const chosen = recall("theme");
  if (chosen) dataset.theme = chosen;
  return iconButton("shade", "Light or dark", () => {
    const next = (dataset.theme ?? system()) === "dark" ? "light" : "dark";
    if (next === system()) delete dataset.theme;
    else dataset.theme = next;
    remember("theme", dataset.theme ?? "");
  });
}
