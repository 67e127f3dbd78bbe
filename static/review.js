// The review page. Single keys only move about or prepare; deciding takes a chord or a click.
import { all, onKeys, step } from "./app.js";

const find = (selector) => document.querySelector(selector);
const changes = () => all(".change[tabindex]").filter((change) => change.checkVisibility());
const focused = () => document.activeElement.closest(".change") ?? changes()[0];

function reveal(element) {
  for (let at = element; (at = at.parentElement?.closest("details")); ) at.open = true;
  element.focus();
  element.scrollIntoView({ block: "nearest" });
}

/** What still stands between the reviewer and an approval, in reading order. */
const outstanding = () =>
  all("[data-needed]").filter((field) =>
    field.type === "checkbox" ? !field.checked : !field.value.trim(),
  );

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
  reveal((verdict === "approve" && outstanding()[0]) || find("#reason"));
}

function rejectFor(choice) {
  if (!choice) return;
  find("#reason").value = choice.dataset.reason;
  arm("reject");
}

const reasonKeys = [..."123456789"].map((key) => [key, () => rejectFor(all("[data-reason]")[key - 1])]);

function markRead() {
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
    const [missing] = event.submitter?.value === "approve" ? outstanding() : [];
    if (!missing) return;
    event.preventDefault();
    event.stopPropagation();
    reveal(missing);
    find("#chord-hint").textContent = missing.dataset.needed;
  },
  { capture: true },
);

document.addEventListener("click", ({ target }) => {
  rejectFor(target.closest("[data-reason]"));
  const link = target.closest('a[href^="#finding-"]');
  if (link) reveal(find(link.getAttribute("href")));
});

// A redraw must not take away an edit or a comment that is being written.
document.addEventListener("htmx:beforeRequest", (event) => {
  const isWriting = all("#review textarea[name=text]").some((text) => text.value);
  if (event.detail.elt.id === "poll" && isWriting) event.preventDefault();
});

document.addEventListener("change", showProgress);
document.addEventListener("htmx:afterSettle", showProgress);
showProgress();
changes()[0]?.focus({ preventScroll: true, focusVisible: false });
