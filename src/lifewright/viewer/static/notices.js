// Messages over the pattern. An error or a result stays until it is closed or replaced.

import { byId, make } from "./dom.js";
import { setIcon } from "./icons.js";

const LIFETIMES_MS = { hint: 3000, warning: 12000 };

function dismissOne(notice) {
  notice.dispatchEvent(new Event("dismiss"));
  notice.remove();
}

/** `kind` is error, warning, hint or result. A message replaces the last one of its kind. */
export function notify(kind, text) {
  const close = make("button", { type: "button", ariaLabel: "Dismiss" });
  setIcon(close, "close");
  const notice = make("div", { className: `card notice ${kind}` }, make("span", {}, text), close);
  notice.setAttribute("role", kind === "error" ? "alert" : "status");
  close.addEventListener("click", () => dismissOne(notice));
  if (kind !== "warning") byId("notices").querySelector(`.${kind}`)?.remove();
  byId("notices").append(notice);
  if (kind in LIFETIMES_MS) setTimeout(() => notice.remove(), LIFETIMES_MS[kind]);
  return notice;
}

/** Close the messages of a kind. True if there were any. */
export function dismiss(kind = "notice") {
  const notices = byId("notices").querySelectorAll(`.${kind}`);
  for (const notice of notices) dismissOne(notice);
  return notices.length > 0;
}

/** Do what the user asked, and show any failure: in the open dialog, if there is one. */
export async function attempt(action) {
  dismiss("error");
  document.querySelector(".complaint")?.remove();
  try {
    await action();
  } catch (error) {
    const form = document.querySelector("dialog[open] form");
    if (!form) {
      notify("error", error.message);
      return;
    }
    const complaint = make("p", { className: "complaint", role: "alert" }, error.message);
    form.append(complaint);
    complaint.scrollIntoView({ block: "nearest" });
  }
}
