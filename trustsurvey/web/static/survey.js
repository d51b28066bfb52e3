// Every page works without this script. It spares page loads, and keeps what was typed.

const SEARCH_PAUSE_MS = 120;
const POLL_MS = 1000;

// The second click of a double click could land on whatever has just moved under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button, footer a")) event.preventDefault();
});

// Brings the page's regions up to date with a fresh copy of it. False if that is another page.
async function update(response) {
  if (!response.ok || new URL(response.url).pathname !== location.pathname) return false;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const regions = [...document.querySelectorAll("[data-region]")];
  if (!regions.every((region) => fresh.getElementById(region.id))) return false;
  for (const region of regions) {
    const copy = fresh.getElementById(region.id);
    if (region.dataset.region === "visibility") region.hidden = copy.hidden;
    else if (region.innerHTML !== copy.innerHTML) region.replaceChildren(...copy.childNodes);
  }
  return true;
}

function setUpPicker(picks, search, query) {
  // One request at a time, so that each is based on the result of the one before.
  let queue = Promise.resolve();
  let changesInFlight = 0;
  let searchTimer;

  function send(form, button, afterwards) {
    const extra = button?.name ? [button.name, button.value] : null;
    queue = queue.then(async () => {
      const body = new URLSearchParams(new FormData(form));
      if (extra) body.append(...extra);
      try {
        const response = await fetch(location.pathname, { method: "POST", body, headers: { "X-Live": "1" } });
        if (!(await update(response))) return location.reload();
        afterwards?.();
      } catch {
        const notice = Object.assign(document.createElement("p"), { className: "notice problem" });
        notice.textContent = picks.dataset.offline;
        document.getElementById("notices").replaceChildren(notice);
      }
      document.querySelector("#notices p")?.scrollIntoView({ block: "nearest" });
    });
    return queue;
  }

  // The pressed button has been replaced, so put the keyboard where its user would go next.
  function refocus(action, place, wasTyping) {
    const button = (value) => picks.querySelector(`button[value="${value}"]:enabled`);
    const target = action === "up" ? place - 1 : place + 1;
    if (action === "up" || action === "down") {
      (button(`${action}:${target}`) ?? button(`${action === "up" ? "down" : "up"}:${target}`)).focus();
    } else if (action === "remove") {
      (button(`remove:${place}`) ?? button(`remove:${place - 1}`) ?? query).focus();
    } else if (document.getElementById("picker").hidden) {
      button("confirm")?.focus();
    } else if (wasTyping) {
      query.focus();
    } else {
      document.querySelector(".choices button").focus({ preventScroll: true });
    }
  }

  picks.addEventListener("submit", (event) => {
    const [action, number] = event.submitter.value.split(":");
    if (action === "confirm" && changesInFlight === 0) return;
    event.preventDefault();
    // A place may mean someone else once the change in flight lands. A friend's number never does.
    if (changesInFlight > 0 && action !== "add") return;
    const wasTyping = query.value !== "";
    if (action === "add") {
      clearTimeout(searchTimer);
      query.value = "";
    }
    changesInFlight += 1;
    send(picks, event.submitter, () => refocus(action, Number(number), wasTyping)).then(() => {
      changesInFlight -= 1;
    });
  });

  search.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(searchTimer);
    const choices = () => document.querySelectorAll(".choices button");
    const firstNew = event.submitter?.name === "more" ? choices().length - 1 : null;
    send(search, event.submitter, () => firstNew !== null && choices()[firstNew]?.focus());
  });

  query.addEventListener("input", () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => send(search), SEARCH_PAUSE_MS);
  });

  // On a phone, the keyboard would otherwise cover the results.
  query.addEventListener("focus", () => {
    if (matchMedia("(pointer: coarse)").matches) search.scrollIntoView();
  });
}

async function poll() {
  const response = await fetch(location.pathname).catch(() => null);
  if (response?.ok && !(await update(response))) location.reload();
  else setTimeout(poll, POLL_MS);
}

// What was typed or ticked survives a reload, in this tab only, until the form is sent.
function keepUnsent(form) {
  const key = [location.pathname, form.elements.version?.value, form.elements.import?.value].join(" ");
  const fields = () => [...form.querySelectorAll("textarea, input:not([type=hidden])")];
  const isTicked = (field) => field.type === "radio" || field.type === "checkbox";
  const kept = new URLSearchParams(sessionStorage.getItem(key) ?? "");
  for (const field of kept.size ? fields() : []) {
    if (isTicked(field)) field.checked = kept.has(field.name, field.value);
    else field.value = kept.get(field.name) ?? "";
  }
  form.addEventListener("input", () => sessionStorage.setItem(key, new URLSearchParams(new FormData(form))));
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}

function offerSharing(button) {
  button.hidden = !(navigator.share || navigator.clipboard);
  button.addEventListener("click", async () => {
    // Closing the phone's share sheet counts as an error.
    if (navigator.share) return navigator.share({ url: button.dataset.share }).catch(() => {});
    await navigator.clipboard.writeText(button.dataset.share);
    button.textContent = button.dataset.copied;
  });
}

document.querySelectorAll("[data-share]").forEach(offerSharing);
const picks = document.getElementById("picks");
if (picks) setUpPicker(picks, document.getElementById("search"), document.getElementById("query"));
if (document.querySelector("[data-poll]")) setTimeout(poll, POLL_MS);
// Whoever is asked for consent is a new participant.
if (document.getElementById("agreement")) sessionStorage.clear();
document.querySelectorAll("form[data-keep]").forEach(keepUnsent);
