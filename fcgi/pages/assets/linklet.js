// @ts-check
// Conveniences only: every page is complete without this script.
"use strict";

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return Array.from(within.querySelectorAll(selector));
}

/**
 * Browsers offer navigator.clipboard only on https and on localhost.
 * @param {string} text
 * @returns {Promise<void>}
 */
async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  document.addEventListener(
    "copy",
    (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    },
    { once: true },
  );
  if (!document.execCommand("copy")) throw new Error("the browser refused to copy");
}

/** @param {HTMLElement} button One whose data-copy holds the text. */
function enableCopy(button) {
  const label = button.textContent;
  button.hidden = false;
  button.setAttribute("aria-live", "polite");
  if ("focus" in button.dataset) button.focus();
  button.addEventListener("click", async () => {
    button.textContent = await copyText(button.dataset.copy ?? "").then(
      () => "Copied",
      () => "Not copied",
    );
    setTimeout(() => (button.textContent = label), 1500);
  });
}

/** @param {HTMLElement} master The checkbox that ticks every link of its form. */
function enableSelectAll(master) {
  if (!(master instanceof HTMLInputElement) || !master.form) return;
  const boxes = /** @type {HTMLInputElement[]} */ (all("input[name=key]", master.form));
  master.hidden = false;
  master.form.addEventListener("change", (event) => {
    if (event.target === master) boxes.forEach((box) => (box.checked = master.checked));
    const ticked = boxes.filter((box) => box.checked).length;
    master.checked = ticked === boxes.length;
    master.indeterminate = ticked > 0 && ticked < boxes.length;
  });
}

/** @param {HTMLElement} group A text field and its button, in a form that has other buttons. */
function enterPressesOwnButton(group) {
  group.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    group.querySelector("button")?.click();
  });
}

/** @param {HTMLElement} button */
function enablePrint(button) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

/** @param {HTMLElement} form A new account's, which then starts in the browser's time zone. */
function suggestTimeZone(form) {
  const select = form.querySelector("select");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (select?.value === "UTC" && Array.from(select.options).some(({ value }) => value === zone))
    select.value = zone;
}

all("[data-copy]").forEach(enableCopy);
all("[data-select-all]").forEach(enableSelectAll);
all("[data-own-button]").forEach(enterPressesOwnButton);
all("[data-print]").forEach(enablePrint);
all("form.new-account").forEach(suggestTimeZone);
