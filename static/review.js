// The review page. Single keys only move about or prepare; deciding takes a chord or a click.
import { all, onKeys, showBeside, showError, step } from "./app.js";
import { typedIn } from "./unsaved.js";

const find = (selector) => document.querySelector(selector);
const changes = () => all(".change[tabindex]").filter((change) => change.checkVisibility());
const focused = () => document.activeElement.closest(".change") ?? changes()[0];

function reveal(element) {
  for (let at = element; (at = at.parentElement?.closest("details")); ) at.open = true;
  element.focus();
  element.scrollIntoView({ block: "nearest" });
}

/** What still stands between the reviewer and this decision, in reading order. */
const outstanding = (verdict = "approve") =>
  all("[data-needed]").filter(
    (field) =>
      (field.dataset.neededTo ?? "approve") === verdict &&
      (field.type === "checkbox" ? !field.checked : !field.value.trim()),
  );

/** The edits and comments that are written and not sent. */
const unsent = () => all("[data-unsent]").filter((form) => typedIn(form).length);

function showProgress() {
  const boxes = all("[name=read]");
  const read = boxes.filter((box) => box.checked).length;
  const progress = find("#read-progress");
  if (progress) progress.textContent = `${read} of ${boxes.length} marked as read`;
}

function arm(verdict) {
  const button = find(`#decision [value=${verdict}]:enabled`);
  all(".armed").forEach((other) => other.classList.remove("armed"));
  if (!button) return;
  button.classList.add("armed");
  find("#chord-hint").textContent = `Ctrl+Enter: ${button.dataset.does}, and go on to the next.`;
  reveal(outstanding(verdict)[0] ?? find("#reason"));
}

function rejectFor(choice) {
  if (!choice) return;
  find("#reason").value = choice.dataset.reason;
  arm("reject");
}

const reasonKeys = [..."123456789"].map((key) => [key, () => rejectFor(all("[data-reason]")[key - 1])]);

/** Open a change's folded file, and say whether there was one. */
function unfold(change) {
  const file = change?.querySelector("details.file:not([open])");
  if (file) file.open = true;
  return Boolean(file);
}

function markRead() {
  // Nobody has read what is still folded.
  if (unfold(focused())) return;
  const box = focused()?.querySelector("[name=read]") ?? find("[name=read][value=whole]");
  box?.click();
  if (box?.checked) step(changes(), 1);
}

onKeys(
  {
    n: () => step(changes(), 1),
    p: () => step(changes(), -1),
    j: () => find("[rel=next]")?.click(),
    k: () => find("[rel=prev]")?.click(),
    u: () => find("[rel=up]").click(),
    a: () => arm("approve"),
    c: () => arm("request_changes"),
    r: () => arm("reject"),
    ...Object.fromEntries(reasonKeys),
    v: markRead,
    e: () => (focused()?.querySelector("[data-edit]") ?? find("[data-edit]"))?.click(),
    m: () => focused()?.querySelector("[data-comment]")?.click(),
    d: () => find("details#whole-diff")?.toggleAttribute("open"),
  },
  "np",
);

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const form = find("#decision");
  if (!form || (event.target.form && event.target.form !== form)) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    const armed = find(".armed");
    if (!armed) find("#chord-hint").textContent = "First press a, c or r to choose a decision.";
    else if (!event.repeat) {
      form.elements.advance.value = "yes";
      armed.click();
      form.elements.advance.value = "";
    }
  } else if (event.target.matches("input")) {
    // Enter in a field would otherwise press the form's first button, which is Approve.
    event.preventDefault();
    reveal(outstanding()[0] ?? find("#reason"));
  }
});

// Capturing runs before htmx sends the form.
document.addEventListener(
  "submit",
  (event) => {
    if (event.target.id !== "decision" || unsent().length) return;
    const [missing] = outstanding(event.submitter?.value);
    if (!missing) return;
    event.preventDefault();
    event.stopPropagation();
    showBeside(missing, missing.dataset.needed);
    reveal(missing);
  },
  { capture: true },
);

document.addEventListener("click", ({ target }) => {
  rejectFor(target.closest("[data-reason]"));
  const link = target.closest('a[href^="#finding-"]');
  if (link) reveal(find(link.getAttribute("href")));
  const file = target.closest('a[href^="#change-"]');
  if (file) unfold(find(file.getAttribute("href")));
  if (target.matches("[name=read]:checked")) unfold(target.closest(".change"));
});

/** Whether a request from this element would lose what is written in this form. */
function wouldLose(element, form) {
  if (element === form || element.matches("form[data-unsent=comment]")) return false;
  if (!element.matches("[data-edit], [data-comment]")) return element.closest("#review");
  // Saving one edit makes a new revision, so a second could never be saved.
  const isSecondEdit = element.matches("[data-edit]") && form.dataset.unsent === "edit";
  return isSecondEdit || element.closest(".change").contains(form);
}

const UNSENT = {
  edit: "Your edit is not saved yet. Save it or cancel it first.",
  comment: "Your comment is not sent yet. Send it or clear it first.",
};

document.addEventListener("htmx:confirm", (event) => {
  const { elt } = event.detail;
  const form = unsent().find((each) => wouldLose(elt, each));
  if (form) event.preventDefault();
  if (form && elt.id !== "poll") {
    showError(form, UNSENT[form.dataset.unsent]);
    reveal(form.elements.text);
  } else if (!form && elt.matches("[data-edit]")) {
    all("[data-unsent=edit]").forEach((untouched) => untouched.remove());
  }
});

// A redraw keeps what is being written, but not what has just been sent.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.status !== 200 || !elt.matches("[data-unsent]")) return;
  elt.reset();
  elt.closest(".inline-form")?.removeAttribute("id");
});

// A waiver's field is gone while the checks run again, which hx-preserve cannot bridge.
const waivers = new Map();
document.addEventListener("input", ({ target }) => {
  if (target.id.startsWith("waive-")) waivers.set(target.id, target.value);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const [id, reason] of waivers) {
    const field = document.getElementById(id);
    if (field && !field.value) field.value = reason;
  }
});

// A redraw would fold the file that is being read.
let unfolded = [];
document.addEventListener("htmx:beforeSwap", () => (unfolded = all("details.file[open]")));
document.addEventListener("htmx:afterSwap", () => {
  unfolded.forEach(({ id }) => document.getElementById(id)?.setAttribute("open", ""));
});

document.addEventListener("change", showProgress);
document.addEventListener("htmx:afterSettle", showProgress);
showProgress();
changes()[0]?.focus({ preventScroll: true, focusVisible: false });
