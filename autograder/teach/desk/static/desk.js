// The desk's keys, and the drafts that outlast a failed save. The server makes every screen.

const $ = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const PATIENCE = 20_000; // milliseconds; a retry is safe, since a mark is saved once at most
const PULSE = 10_000;
const GLANCE = 400;

sessionStorage.tab ??= Math.random().toString(36).slice(2);
let place = {}; // what is on screen
let having = ""; // the item whose answers are being looked through
let briefSeen = "";
let named = false;
let busy = false;
let missed = false; // whether a key was pressed while it was
let moved = false; // whether the browser went back or forward while it was
let shown = ""; // the form as the server sent it
let shownAt = 0;
const last = {}; // by question, the mark that was saved last
const trail = [];

// Talking to the server

class Failure extends Error {}

async function post(action, fields = {}, form = undefined, patience = PATIENCE) {
  const body = new FormData(form);
  const context = { named: named ? "1" : "", having, brief: briefSeen };
  for (const [name, values] of Object.entries({ ...context, ...fields }))
    for (const value of [values].flat()) body.append(name, value);
  const headers = { "X-Tab": sessionStorage.tab };
  const signal = AbortSignal.timeout(patience);
  const reply = await fetch(action, { method: "POST", body, headers, signal });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  const cause = reply.status === 403 ? "This link is not one of the desk's now." : "The desk met a fault.";
  throw Object.assign(new Failure(error ?? cause), { isConflict: reply.status === 409 });
}

// One thing at a time: a key pressed meanwhile would land on an answer that nobody has seen.
async function act(work, failed = "", entry = "pushState") {
  if (busy) return;
  [busy, missed] = [true, false];
  document.body.ariaBusy = "true";
  try {
    await work();
    if (missed) tell($("#told").textContent, "Keys that you pressed before this showed were ignored.");
  } catch (error) {
    if (!error.isConflict) return tell("", failed + explain(error));
    const here = await post("show", place).catch(() => post("show")).then((r) => r.json()).catch(() => null);
    if (here) display(here);
    $("#cause").textContent = error.message;
    $("#conflict").showModal();
    $("#conflict-title").focus(); // and not the button, which the next Enter would press
  } finally {
    busy = false;
    document.body.ariaBusy = "false";
    if (moved) follow();
    else enterInHistory(entry);
  }
}

// Each screen is an entry in the browser's history, so its Back and Forward stay on the desk.
function enterInHistory(entry) {
  const address = `${new URLSearchParams({ ...place, ...(having && { having }) })}`;
  if (address !== location.hash.slice(1)) history[entry](null, "", `#${address}`);
}

function follow() {
  if ((moved = busy)) return;
  const { hash } = location;
  for (const dialog of all("dialog[open]")) dialog.close();
  leave(() => open(hash), "replaceState");
}

const explain = (error) =>
  error instanceof Failure ? error.message : "The desk does not answer. What you typed is kept: try again once it is back.";

function tell(told, failed = "") {
  $("#told").textContent = told;
  $("#failed").textContent = failed;
}

async function go(fields, remember = true) {
  const from = place;
  display(await (await post("show", fields)).json());
  if (remember && from.id && from.id !== place.id) trail.push(from);
}

function display(screen) {
  tell(screen.told ?? "");
  if (!screen.place) return;
  const isSame = screen.place.id && screen.place.id === place.id;
  place = screen.place;
  if (!place.question) having = "";
  document.title = $("#title").textContent = screen.title;
  document.body.className = place.id ? "" : "front";
  if ("brief" in screen) $("#brief").innerHTML = screen.brief;
  briefSeen = screen.briefSeen ?? "";
  $("#work").innerHTML = screen.work;
  $("#panel").innerHTML = screen.panel ?? "";
  $("#work").classList.toggle("new", !isSame);
  if (!isSame) [$("#work").scrollTop, shownAt] = [0, performance.now()];
  for (const time of all("#work > p > time"))
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  for (const link of all(".cell a[href], #brief a[href]")) link.target = "_blank";
  (place.id ? $("#work") : ($(".queue.open") ?? $(".queue") ?? $("#work"))).focus({ preventScroll: !!place.id });
  if (form()) resume();
}

// The form, and its draft

const form = () => $("#panel > #mark");
const field = (name) => form().elements.namedItem(name);
const boxes = () => all("[name=item]", form());
const editable = () => all("input:not([type=hidden]), textarea", form());
const label = (input) => (input.type === "checkbox" ? `${input.name} ${input.value}` : input.name);
const read = () =>
  Object.fromEntries(editable().map((i) => [label(i), i.type === "checkbox" ? i.checked : i.value]));
const isChanged = () => form() && JSON.stringify(read()) !== shown;
const hasMark = () => !field("typed") || field("typed").value.trim() || boxes().some((box) => box.checked);
const draftName = () => `draft ${$("#marker").textContent} ${place.id}`;
const stored = () => JSON.parse(localStorage.getItem(draftName()));

function fill(values) {
  for (const input of editable()) {
    if (input.type === "checkbox") input.checked = !!values[label(input)];
    else input.value = values[label(input)] ?? input.value;
  }
  changed();
}

function changed() {
  if (isChanged()) {
    localStorage.setItem(draftName(), JSON.stringify({ seen: field("seen").value, values: read() }));
    $("#kept").hidden = true;
  } else if ($("#kept").hidden) localStorage.removeItem(draftName());
  preview();
  $("#panel").classList.toggle("unsaved", isChanged());
  const ticked = boxes().filter((box) => box.checked);
  const sum = ticked.reduce((total, box) => total + Number(box.dataset.points), 0);
  const within = Math.min(Math.max(sum, 0), Number(form().dataset.outOf));
  if (field("typed")) field("typed").placeholder = ticked.length ? +within.toFixed(2) : "–";
}

// Stars, underscores and dollars are Markdown, which a marker may not have meant.
let previewing;
function preview() {
  const [box, comment] = [$("#panel #preview"), field("comment").value];
  clearTimeout(previewing);
  if (!/[*_$`<\\#[]/.test(comment)) return box.replaceChildren();
  const show = async () => (box.innerHTML = (await (await post("preview", { comment })).json()).html);
  previewing = setTimeout(() => show().catch(() => {}), 250);
}

// A draft comes back by itself only over the very answer and mark that it was made for.
function resume() {
  shown = JSON.stringify(read());
  const draft = stored();
  if (draft?.seen === field("seen").value) return fill(draft.values);
  if (draft && JSON.stringify(draft.values) !== shown) offer(draft);
  changed();
}

function offer({ values }) {
  const numbers = boxes().flatMap((box, index) => (values[label(box)] ? [index + 1] : []));
  const parts = [numbers.length && `items ${numbers.join(", ")}`, values.typed, values.comment && `“${values.comment}”`];
  $("#kept span").textContent = `You had, unsaved: ${parts.filter(Boolean).join("; ") || "other marks"}.`;
  $("#kept").hidden = false;
}

function drop() {
  if (!isChanged()) return;
  const draft = { values: read() };
  fill(JSON.parse(shown));
  localStorage.setItem(draftName(), JSON.stringify(draft));
  offer(draft);
}

function ticked(box) {
  for (const other of boxes())
    if (box.checked && other !== box && other.dataset.choice === box.dataset.choice) other.checked = false;
  field("typed").value = "";
}

function tickAll(wanted, typed = "") {
  for (const box of boxes()) box.checked = wanted(box);
  field("typed").value = typed;
  changed();
}

function toggleFull(button) {
  const input = field(button.dataset.full);
  input.value = input.value === input.dataset.outOf ? input.defaultValue : input.dataset.outOf;
  changed();
}

// What the keys do

async function save(step) {
  const [from, name, values] = [place, draftName(), read()];
  const screen = await (await post("save", { ...place, step }, form())).json();
  localStorage.removeItem(name);
  last[from.question] = { ...values, "alone on": false };
  trail.push(from);
  display(screen);
}

// Leaving an answer saves a mark that was chosen for it. A review is settled by Enter alone.
const leave = (then, entry) =>
  act(async () => {
    if (place.question && isChanged() && hasMark()) {
      await save("");
      trail.pop();
    }
    const [told, isLeft] = [$("#told").textContent, isChanged()];
    await then();
    if (isLeft) tell("", "What you typed there is not saved. It waits as a draft.");
    else if (!$("#told").textContent && told.startsWith("Saved")) tell(told);
  }, isChanged() && place.question && hasMark() ? "Not saved. " : "", entry);

function focusOn(input) {
  input?.closest("details")?.setAttribute("open", "");
  input?.focus();
  if (input?.tagName === "INPUT") input.select();
}

function edit() {
  $("#rubric").reset(); // of whatever was cancelled
  $("#editor").showModal();
  $("#new").focus();
}

// A bounced Enter must not accept a review, or a doubtful mark, that has only just come up.
function enter() {
  if (!hasMark()) return tell("", "Choose an item, type a mark, or press 0 for no points.");
  if (isChanged() || performance.now() - shownAt > GLANCE) act(() => save("open"), "Not saved. ");
}

const ANYWHERE = {
  q: () => leave(() => go({})),
  Undo: () =>
    isChanged() ? drop() : act(async () => display(await (await post("undo")).json()), "Not undone. "),
  "?": () => $("#keys").showModal(),
  ArrowLeft: () =>
    leave(async () => {
      while (trail.length && trail.at(-1).id === place.id) trail.pop();
      if (!trail.length) return tell("You have seen nothing before this.");
      await go(trail.at(-1), false);
      trail.pop();
    }),
};

const ON_WORK = {
  Enter: enter,
  ArrowRight: () => leave(() => go({ ...place, step: "any" })),
  Escape: drop,
  k: () => stored() && fill(stored().values),
  m: () => focusOn(field("typed") ?? $("[data-out-of]", form())),
  c: () => focusOn(field("comment")),
  n: () =>
    act(async () => {
      $("#names").ariaPressed = named = !named;
      await go(place);
    }),
  w: () =>
    act(async () => {
      $("#notebook").innerHTML = (await (await post("notebook", place)).json()).notebook;
      for (const link of all("#notebook a[href]")) link.target = "_blank";
      $("#whole").showModal();
      $("#notebook").focus({ preventScroll: true });
      $("#notebook > [data-here]")?.scrollIntoView({ block: "center" });
    }),
};

const ON_ANSWER = {
  a: () => tickAll((box) => "whole" in box.dataset, $("[data-whole]") ? "" : form().dataset.outOf),
  0: () => tickAll(() => false, "0"),
  r: () => (last[place.question] ? fill(last[place.question]) : tell("", "You have not marked one of these yet.")),
  o: () => field("alone")?.click(),
  e: edit,
};

const ON_REVIEW = {
  0: () => {
    for (const input of all("[data-out-of]", form())) input.value ||= "0";
    changed();
  },
  p: () => $("#replacement").click(),
};

function commandFor(key) {
  if (!place.id) return ANYWHERE[key];
  if (/^[1-9]$/.test(key)) {
    const target = place.question ? boxes()[key - 1] : all(":scope > ol [data-full]", form())[key - 1];
    return () => target?.click();
  }
  return { ...ANYWHERE, ...ON_WORK, ...(place.question ? ON_ANSWER : ON_REVIEW) }[key];
}

function step(items, key) {
  const next = items.findIndex((item) => item.contains(document.activeElement)) + (key === "ArrowDown" ? 1 : -1);
  items[Math.min(Math.max(next, 0), items.length - 1)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey;
  // Some layouts need Shift for a digit, and some have no Latin letters.
  const isForeign = event.key.length === 1 && !/[a-z0-9?]/i.test(event.key);
  const byPlace = isForeign && event.code.match(/^(?:Digit|Key)(.)$/)?.[1];
  let key = isUndo ? "Undo" : byPlace || event.key;
  if (key.length === 1) key = key.toLowerCase();
  if ($("dialog[open]")) return key === "w" && $("#whole").close();
  if (event.isComposing || (!isUndo && (event.ctrlKey || event.metaKey || event.altKey) && key !== "Enter")) return;

  const isTyping = target.matches("textarea, input:not([type=checkbox], [type=file])");
  const inComments = target.closest("#earlier");
  const isVertical = key === "ArrowDown" || key === "ArrowUp";
  const comments = () => [field("comment"), ...all("#earlier li:not([hidden]) button")];
  let command;
  if (isVertical && !place.id) command = () => step(all(".queue"), key);
  else if (isVertical && inComments) command = () => step(comments(), key);
  else if (key === "ArrowDown" && target.id === "comment" && target.selectionEnd === target.value.length)
    command = () => step(comments(), key);
  else if (isVertical && event.shiftKey && !isTyping)
    command = () => $("#brief").scrollBy(0, key === "ArrowDown" ? 120 : -120);
  else if (key === "Escape" && (isTyping || inComments)) command = () => $("#work").focus();
  else if (isTyping) command = key === "Enter" && !event.shiftKey && commandFor(key);
  else if (!(key === "Enter" && target.matches("a, button, summary, [type=file]"))) command = commandFor(key);
  if (command || (busy && isTyping)) event.preventDefault();
  missed ||= busy && key.length === 1;
  if (command && !busy && (!event.repeat || isVertical)) command();
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, a[href^='#'], label");
  if (!target || target.closest(".cell")) return;
  if (busy) return event.preventDefault();
  if (target.matches("a")) {
    event.preventDefault();
    return leave(() => open(target.hash));
  }
  if ("close" in target.dataset) return target.closest("dialog").close();
  if (target.closest("#earlier")) fill({ ...read(), comment: target.textContent });
  if (target.closest("#earlier") || target.dataset.key || target.dataset.full) $("#work").focus({ preventScroll: true });
  if (target.dataset.key && event.detail < 2) commandFor(target.dataset.key)?.();
  if (target.dataset.full) toggleFull(target);
  if (target.dataset.weigh) {
    const fields = { ...target.closest(".queue").dataset, how: target.dataset.weigh };
    if (event.detail < 2) act(async () => display(await (await post("weigh", fields)).json()), "Not saved. ");
  }
  if (target.dataset.file) act(() => download(target.dataset.file));
});

document.addEventListener("input", ({ target }) => {
  if (target.form !== form() || !form()) return;
  if (target.name === "item") ticked(target);
  if (target.name === "comment") {
    const words = target.value.toLowerCase().split(/\s+/);
    for (const row of all("#earlier li")) row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
  tell($("#told").textContent);
  changed();
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "replacement" || !target.files.length) return;
  const fields = { ...place, seen: field("seen").value, notebook: [...target.files] };
  target.value = "";
  tell("Grading the notebook…");
  act(async () => display(await (await post("replace", fields, undefined, 60 * PATIENCE)).json()));
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id !== "rubric") return;
  act(async () => {
    try {
      display(await (await post("rubric", place, event.target)).json());
    } catch (error) {
      if (error.isConflict) await reopenEditor(event.target);
      $("#refused").textContent = `Not saved. ${explain(error)}`;
    }
  });
});

// On the other marker's rubric, with the new item that was being typed.
async function reopenEditor(old) {
  const typed = all("input:not([type])", old).slice(-2).map((input) => input.value);
  await go(place);
  edit();
  all("#rubric input:not([type])").slice(-2).forEach((input, index) => (input.value = typed[index]));
}

async function download(file) {
  const reply = await post("file", { ...place, file });
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: reply.headers.get("X-Name") }).click();
}

function open(hash) {
  const wanted = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  having = wanted.having ?? "";
  return go(wanted);
}

document.addEventListener("close", () => place.id && $("#work").focus({ preventScroll: true }), true);
addEventListener("hashchange", follow);
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
addEventListener("pagehide", () => fetch("leave", { method: "POST", headers: { "X-Tab": sessionStorage.tab }, keepalive: true }));
setInterval(() => post("here", place).then(
  () => document.body.removeAttribute("data-lost"),
  () => document.body.setAttribute("data-lost", ""),
), PULSE);
follow();
