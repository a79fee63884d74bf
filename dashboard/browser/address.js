// The address is the view: a page reads its state from there, and keeps it up to date.

export const readAddress = () => Object.fromEntries(new URLSearchParams(location.search));

/** A value that this tab keeps through a change of page, and through a reload. */
export const remembered = (name) => ({
  get: () => JSON.parse(sessionStorage.getItem(`gridkin ${name}`)),
  set: (value) => sessionStorage.setItem(`gridkin ${name}`, JSON.stringify(value)),
});

/** Blank parts are left out. */
export function addressOf(page, parts = {}) {
  const query = String(new URLSearchParams(Object.entries(parts).filter(([, value]) => value || value === 0)));
  return query ? `${page}?${query.replaceAll("%2C", ",")}` : page;
}

/** One step in the history. Streamlit's own `switch_page` first overwrites the address that it leaves. */
export function navigate(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a.gk-link");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(link.href);
});

/** A function that replaces the parts of this page's address, until `signal` says that the page was left. */
export function addressWriter(signal) {
  const page = location.pathname;
  let [waiting, resting] = [null, false];
  const flush = () => {
    if (waiting && !signal.aborted && location.pathname === page)
      history.replaceState(history.state, "", addressOf(page, waiting));
    waiting = null;
  };
  // Browsers refuse to change the address many times a second. A click may lead away, so it does not wait.
  const write = () => {
    if (!(resting = Boolean(waiting))) return;
    flush();
    setTimeout(write, 350);
  };
  document.addEventListener("click", flush, { capture: true, signal });
  return (parts) => {
    waiting = parts;
    if (!resting) write();
  };
}
