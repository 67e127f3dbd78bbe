// The browser asks before a page is left with words that were typed and not sent.
import { all } from "./app.js";

export const typedIn = (root) =>
  all("textarea, input:not([type])", root).filter((field) => field.value !== field.defaultValue);

let sent;

document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  sent = xhr.getResponseHeader("HX-Redirect") ? elt : undefined;
});

window.addEventListener("beforeunload", (event) => {
  const typed = typedIn(document.querySelector("main"));
  if (typed.some((field) => field.form !== sent)) event.preventDefault();
});
