// Keeps a page up to date, and sends its forms without leaving it. Every page also works without this.
// The server draws and escapes all the HTML. This only moves finished regions into place.

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let following = new AbortController();

/** @param {string} id @param {boolean} isShown */
function warn(id, isShown) {
  document.getElementById(id)?.toggleAttribute("hidden", !isShown);
}

/** Whether the person would notice a new request here. */
function isWatched() {
  return document.hasFocus() || (!document.hidden && main.dataset.stage === "open");
}

/** Puts the browser's own time zone at the top of each list of zones. */
function enhance() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const list of main.querySelectorAll("select[data-zones]")) {
    const own = [...list.querySelectorAll("option")].find(({ value }) => value === zone);
    list.firstElementChild?.after(new Option(own?.text ?? zone, zone));
  }
}

/**
 * Takes over the regions of a page that differ from ours. A page that was asked for replaces all of them.
 * @param {string} html @param {boolean} isWhole
 */
function show(html, isWhole) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const [fresh, deadEnd] = [page.querySelector("main"), page.getElementById("dead-end")];
  if (!fresh?.querySelector("#offline")) throw new Error("This is not one of our pages");
  const focused = document.activeElement;
  // Why a click has failed stays in view while the request is open.
  const isSettled = Boolean(page.getElementById("request"));
  if (deadEnd || isSettled) document.getElementById("dead-end")?.remove();
  if (deadEnd) {
    // What the person has typed stays below it.
    main.querySelector("[role=alert]")?.append(deadEnd);
    if (isWhole) deadEnd.scrollIntoView();
    else delete main.dataset.follow;
    return;
  }
  if (isWhole || isSettled) document.title = page.title;
  for (const name of ["link", "stage", "follow", "next"]) main.dataset[name] = fresh.dataset[name] ?? "";
  if (isWhole) {
    Object.assign(document.documentElement, { lang: page.documentElement.lang, dir: page.dir });
    main.replaceChildren(...fresh.childNodes);
    enhance();
  }
  for (const region of fresh.querySelectorAll(".region")) {
    const ours = document.getElementById(region.id);
    const key = region.getAttribute("data-key");
    if (!ours || (key ? key === ours.dataset.key : region.innerHTML === ours.innerHTML)) continue;
    if (key) ours.dataset.key = key;
    ours.replaceChildren(...region.childNodes);
  }
  // The focus stays where it is. Only if that has gone, it goes to the same control anew, or else to the heading.
  if (focused && !focused.isConnected) {
    const same = isWhole ? main.querySelector("[autofocus]") : document.getElementById(focused.id);
    const target = /** @type {HTMLElement} */ (same ?? main.querySelector("h1"));
    if (!same) target.tabIndex = -1;
    target.focus({ preventScroll: !same });
    if (!same && isWhole) scrollTo(0, 0);
  }
}

/** @param {string} address @param {URLSearchParams} [body] */
async function load(address, body) {
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  following.abort();
  try {
    const response = await fetch(address, body && { method: "POST", body });
    show(await response.text(), true);
    if (response.redirected || !body) history.replaceState(null, "", response.url);
  } catch {
    warn("offline", true);
    warn("unsent", Boolean(body));
    main.querySelector("[role=alert]")?.scrollIntoView();
    main.dataset.next = "";
  }
  main.ariaBusy = null;
  follow();
}

/**
 * Shows each update of one connection. Gives whether there was any.
 * @param {string} address @param {AbortSignal} signal @returns {Promise<boolean>}
 */
function listen(address, signal) {
  const [source, { promise, resolve }] = [new EventSource(address), Promise.withResolvers()];
  let hasHeard = false;
  source.onmessage = ({ data }) => {
    hasHeard = true;
    warn("offline", false);
    const wasWatched = isWatched();
    show(data, false);
    if (main.dataset.next) load(main.dataset.next);
    else if (wasWatched !== isWatched()) follow();
  };
  source.onerror = signal.onabort = () => {
    source.close();
    resolve(hasHeard);
  };
  return promise;
}

async function follow() {
  following.abort();
  following = new AbortController();
  const { signal } = following;
  for (let failures = 0; !signal.aborted && !main.ariaBusy;) {
    const { follow: base, stage } = main.dataset;
    if (!base || (stage === "ended" && !isWatched())) return;
    const connect = () => listen(isWatched() ? `${base}&watching` : base, signal);
    // A browser has six connections to a host, so the tabs that are out of sight share one.
    const hasHeard = await (document.hidden
      ? navigator.locks.request("elicit", { signal }, connect).catch(() => true)
      : connect());
    failures = hasHeard ? 0 : failures + 1;
    if (failures > 0 && !signal.aborted) warn("offline", main.dataset.stage !== "ended");
    await new Promise((resume) => setTimeout(resume, Math.min(250 * 2 ** failures, 10_000)));
  }
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const entries = [...new FormData(form, event.submitter)].map(([name, value]) => [name, `${value}`]);
  load(form.getAttribute("action") ?? "", new URLSearchParams(entries));
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const [all, ...boxes] = target.closest("fieldset:has([data-all])")?.querySelectorAll("input") ?? [];
  if (target === all) for (const box of boxes) box.checked = target.checked;
  else if (all) all.checked = boxes.every(({ checked }) => checked);
});

for (const event of ["focus", "blur", "visibilitychange"]) addEventListener(event, follow);
document.documentElement.classList.add("scripted");
enhance();
follow();
