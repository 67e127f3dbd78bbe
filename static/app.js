// What every page does: refusals beside their form, filters, uploads and keyboard shortcuts.

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function refusal(message) {
  const notice = Object.assign(document.createElement("p"), {
    className: "notice error",
    role: "alert",
    textContent: message,
  });
  notice.dataset.refusal = "";
  return notice;
}

function clearErrors(root) {
  all("[data-refusal]", root).forEach((earlier) => earlier.remove());
  all("[aria-invalid]", root).forEach((input) => input.removeAttribute("aria-invalid"));
}

export function showError(source, message) {
  const notice = refusal(message);
  clearErrors(document);
  (source.closest("form") ?? document.querySelector("main")).prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export function showBeside(input, message) {
  clearErrors(document);
  input.ariaInvalid = "true";
  (input.closest("label") ?? input).after(refusal(message));
}

/** False, with nothing shown, unless each message has a field to stand beside. */
function showFieldErrors(source, messages) {
  const placed = Object.entries(messages).map(([name, message]) => {
    const selector = `.field [name="${CSS.escape(name)}"]:not([type=hidden])`;
    return [source.closest("form")?.querySelector(selector), message];
  });
  if (!placed.length || placed.some(([input]) => !input)) return false;
  clearErrors(document);
  for (const [input, message] of placed) {
    input.ariaInvalid = "true";
    input.closest("details")?.setAttribute("open", "");
    input.closest(".field").append(refusal(message));
  }
  placed[0][0].focus();
  return true;
}

const isPoll = (element) => element.matches('[hx-trigger^="every"]');

document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
  if (isPoll(elt)) return;
  if (showFieldErrors(elt, JSON.parse(xhr.getResponseHeader("X-Field-Errors") ?? "{}"))) return;
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showError(elt, isOurs ? xhr.responseText : `The server answered ${xhr.status}. Try again.`);
});

document.addEventListener("htmx:sendError", ({ detail: { elt } }) => {
  if (!isPoll(elt)) showError(elt, "The server cannot be reached. What you typed is still here.");
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => clearErrors(elt));

document.addEventListener("change", ({ target }) => {
  // A page that has two ways to search marks the one in use, so that a filter keeps to it.
  if (target.matches("[role=search] select")) {
    target.form.requestSubmit(target.form.querySelector("[data-in-use]"));
  }
  if (target.dataset.ticks) {
    all(`[name=${target.dataset.ticks}]`).forEach((box) => (box.checked = target.checked));
  }
  if (target.matches("[webkitdirectory]")) {
    const paths = [...target.files].map((file) => file.webkitRelativePath);
    target.form.elements.paths.value = JSON.stringify(paths);
  }
});

// Going back, a browser would show the filters as they were last changed, over the earlier results.
addEventListener("pageshow", ({ persisted }) => {
  const isReturn = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isReturn) setTimeout(() => all("form[role=search]").forEach((form) => form.reset()));
});

document.addEventListener("click", ({ target }) => {
  all("details.menu[open]").forEach((menu) => (menu.open = menu.contains(target)));
  if (target.closest("[data-shortcuts]")) document.querySelector("#shortcuts").showModal();
  target.closest("[data-dismiss]")?.closest("form").remove();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const text = target.previousElementSibling;
  getSelection().selectAllChildren(text);
  // Over plain HTTP there is no clipboard, and the text is left selected.
  const copied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
  target.textContent = copied ? "Copied" : "Selected";
});

/** Give each cell its column's name, for the stylesheet to show once the table is stacked. */
function stack(table) {
  const columns = (row) => [...row.cells].flatMap((cell) => Array(cell.colSpan).fill(cell));
  const heads = table.tHead ? columns([...table.tHead.rows].at(-1)) : [];
  for (const row of all("tbody tr, tfoot tr", table)) {
    columns(row).forEach((cell, at) => {
      const label = heads[at]?.textContent.trim();
      if (label && cell.colSpan === 1) cell.dataset.label = label;
    });
  }
  table.classList.add("stacked");
}

// This also sees a table that was folded away, or that arrives later.
const widths = new ResizeObserver((seen) => {
  for (const { target } of seen) {
    const isCut = target.offsetWidth > target.parentElement?.clientWidth + 1;
    if (isCut) requestAnimationFrame(() => stack(target));
  }
});
const watchTables = () => all("table").forEach((table) => widths.observe(table));
document.addEventListener("htmx:afterSettle", watchTables);
watchTables();

/** Focus the element after, or before, the one that has the focus. */
export function step(elements, direction) {
  const at = elements.findIndex((element) => element.contains(document.activeElement));
  const next = elements[at < 0 ? 0 : at + direction];
  next?.focus({ preventScroll: true });
  (next?.closest(".item") ?? next)?.scrollIntoView({ block: "nearest" });
}

/** Keys that work outside text fields. Only those in `repeating` act again while held. */
export function onKeys(actions, repeating = "") {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(actions, event.key) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat || repeating.includes(event.key)) actions[event.key]();
  });
}

onKeys(
  {
    "?": () => document.querySelector("#shortcuts").showModal(),
    "/": () => document.querySelector("[type=search]")?.focus(),
    j: () => step(all(".row-link, [data-step]"), 1),
    k: () => step(all(".row-link, [data-step]"), -1),
    ...Object.fromEntries(
      [..."bfu"].map((key) => [key, () => document.querySelector(`[data-key=${key}]`)?.click()]),
    ),
  },
  "jk",
);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
  const form = event.target.form;
  // Enter on a tick box would otherwise send a form that decides for all that are ticked.
  if (event.key === "Enter" && event.target.matches("[data-step]")) event.preventDefault();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) {
    if (!form || form.id === "decision") return;
    event.preventDefault();
    // A form's only button may say what is to be done, and htmx sends that only after a click.
    const buttons = all("button:not([type=button])", form);
    if (buttons.length === 1) buttons[0].click();
    else form.requestSubmit();
  }
});
