// Every page works without this. With it, forms are sent with no reload, a page keeps itself
// current, and what someone typed outlives a lost connection.
"use strict";

const POLL_MS = 2500;
const EAGER_POLL_MS = 300; // while a reply or a briefing is on its way
const EAGER_FOR_MS = 6000;
const WAIT_FOR_BRIEFING_MS = 120000;
const GIVE_UP_MS = 20000;
const DOUBLE_TAP_MS = 500;
const FADE_MS = 7000;

const main = document.querySelector("main");
const receipt = document.querySelector("#receipt");
const trouble = document.querySelector("#trouble");
const opened = Date.now();
const sending = new Set(); // forms
const unsent = new Map(); // each form whose words wait for a connection, and its button
let eagerUntil = "waiting" in main.dataset ? opened + EAGER_FOR_MS : 0;
let changesSent = 0;
let lastTap = { at: -Infinity, x: 0, y: 0 };
let pollTimer;
let fadeTimer;

// Changing the page in place, so that focus, scrolling, open sections and typing are kept.

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh) || old.tagName === "NOSCRIPT") return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.hasAttribute("data-steady")) morphWithoutMoving(old, fresh);
  else morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const spare = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const index = spare.findIndex((one) => one.nodeName === child.nodeName && one.id === child.id);
    return [index < 0 ? null : spare.splice(index, 1)[0], child];
  });
  spare.forEach((node) => node.remove());
  // Text is moved around the elements, since an element that moves loses its focus.
  let next = old.firstChild;
  for (const [match, child] of pairs) {
    while (match?.nodeType === Node.ELEMENT_NODE && next?.nodeType === Node.TEXT_NODE) {
      next = next.nextSibling;
    }
    if (match) morph(match, child);
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
  }
}

// A list in order of taste would otherwise shuffle under the finger that just changed the taste.
function morphWithoutMoving(old, fresh) {
  for (const child of [...fresh.children]) {
    const match = [...old.children].find((one) => one.id === child.id);
    if (match) morph(match, child);
  }
}

function isAtEnd() {
  return innerHeight + scrollY > document.documentElement.scrollHeight - 120;
}

function keepChatInSight() {
  if (document.body.classList.contains("chat")) scrollTo(0, document.documentElement.scrollHeight);
}

function show(page) {
  const wasAtEnd = isAtEnd();
  morph(main, page.querySelector("main"));
  main.querySelectorAll("img").forEach(hideIfBroken);
  if (wasAtEnd) keepChatInSight();
}

function hideIfBroken(image) {
  image.classList.toggle("broken", image.complete && !image.naturalWidth);
}

function say(sentence) {
  trouble.textContent = sentence;
  trouble.hidden = !sentence;
}

function fadeReceipt() {
  clearTimeout(fadeTimer);
  if (!receipt.querySelector("[data-fades]")) return;
  fadeTimer = setTimeout(() => {
    if (receipt.matches(":hover, :focus-within")) fadeReceipt();
    else receipt.replaceChildren();
  }, FADE_MS);
}

async function load(url, options = {}) {
  const signal = AbortSignal.timeout(GIVE_UP_MS);
  const response = await fetch(url, { ...options, signal, headers: { "X-Refresh": "1" } });
  const text = await response.text();
  return { response, text, page: new DOMParser().parseFromString(text, "text/html") };
}

// Drafts. One keeps the token that it was first sent with, so that sending it again counts once.

const drafts = new Map(); // the copy that is used, since a browser may refuse storage

function draftKey(form) {
  return `draft ${main.dataset.visitor} ${form.id}`;
}

function keepDraft(form, draft) {
  drafts.set(form.id, draft);
  try {
    if (draft.text) localStorage.setItem(draftKey(form), JSON.stringify(draft));
    else localStorage.removeItem(draftKey(form));
  } catch {
    // It lasts as long as the page, then.
  }
}

function restoreDraft(form) {
  try {
    const draft = JSON.parse(localStorage.getItem(draftKey(form)));
    if (!draft) return;
    drafts.set(form.id, draft);
    form.elements.text.value = draft.text;
  } catch {
    // As above.
  }
}

// Sending.

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.append(button.name, button.value);
  const box = form.matches(".writing") ? form.elements.text : null;
  const text = box?.value;
  if (box) {
    body.set("token", drafts.get(form.id)?.token ?? body.get("token"));
    keepDraft(form, { text, token: body.get("token") });
  }

  sending.add(form);
  unsent.delete(form);
  changesSent += 1;
  button?.setAttribute("aria-busy", "true");
  const answer = await load(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  button?.removeAttribute("aria-busy");
  sending.delete(form);

  const problem = answer?.page.querySelector("#problem")?.textContent;
  if (!answer || (!answer.response.ok && !problem)) {
    if (box) unsent.set(form, button);
    say(box ? "No connection. Your words are kept, and will be sent when it’s back."
            : "No connection, so that may not have been saved. Please try again.");
    return;
  }
  if (problem && !answer.response.redirected) {
    if (box && answer.response.status === 403) keepDraft(form, { text }); // its token is too old
    say(problem);
    return;
  }
  if (box) {
    // Whatever they have typed since stays.
    if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    keepDraft(form, { text: box.value });
  }
  arrive(form, answer);
}

function arrive(form, { response, page }) {
  if (!response.ok || new URL(response.url).pathname !== location.pathname) {
    location.assign(response.url);
    return;
  }
  say("");
  show(page);
  morph(receipt, page.querySelector("#receipt"));
  fadeReceipt();
  if (form.matches(".writing")) keepChatInSight();
  else form.reset();
  eagerUntil = Date.now() + EAGER_FOR_MS;
  pollSoon();
}

// Keeping current.

async function refresh() {
  const before = changesSent;
  const { response, text } = await load("/version");
  if (response.status === 401) location.reload();
  if (!response.ok) return;
  for (const [form, button] of unsent) await send(form, button);
  const isWaiting = "waiting" in main.dataset && Date.now() < opened + WAIT_FOR_BRIEFING_MS;
  if (text === main.dataset.version && !isWaiting) return;
  const fresh = await load(location.href);
  // A page that was read before a tap would undo what the tap shows.
  if (fresh.response.ok && changesSent === before && !sending.size) show(fresh.page);
}

function pollSoon(delay = Date.now() < eagerUntil ? EAGER_POLL_MS : POLL_MS) {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(async () => {
    if (!document.hidden) await refresh().catch(() => null); // the next poll tries again
    pollSoon();
  }, delay);
}

// The second tap of a double tap would land on whatever the first one left there: the button's
// opposite, the next card's, or a link to a home.
document.addEventListener("click", (event) => {
  const isNear = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 20;
  if (event.detail && isNear && event.timeStamp - lastTap.at < DOUBLE_TAP_MS) {
    event.preventDefault();
    return;
  }
  if (event.target.closest("[data-dismiss]")) {
    event.preventDefault();
    receipt.replaceChildren();
  }
  if (event.target === trouble) say("");
  if (event.detail && event.target.closest("form[method=post] button")) {
    lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (!sending.has(form)) send(form, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
  if (!target.form?.matches(".writing")) return;
  unsent.delete(target.form); // they are still writing it
  keepDraft(target.form, { ...drafts.get(target.form.id), text: target.value });
});

document.addEventListener("keydown", (event) => {
  const hasKeyboard = matchMedia("(pointer: fine)").matches;
  const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  if (isEnter && hasKeyboard && event.target.matches("[data-enter-sends]")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

for (const type of ["load", "error"]) {
  document.addEventListener(type, ({ target }) => target.tagName === "IMG" && hideIfBroken(target), true);
}
document.addEventListener("visibilitychange", () => pollSoon(0));
addEventListener("online", () => pollSoon(0));

// The receipt is shown once: a reload, or a link that is shared, should not bring it back.
const address = new URL(location);
address.searchParams.delete("done");
history.replaceState(null, "", address);

document.querySelectorAll("form.writing").forEach(restoreDraft);
document.querySelectorAll("img").forEach(hideIfBroken);
keepChatInSight();
fadeReceipt();
pollSoon();
