/** The last log that was opened. It is too large for localStorage, and so is kept in IndexedDB. */

import { notice, withdraw } from "./notices.js";
import { remember } from "./storage.js";

const NOT_KEPT = "This browser has no room to keep the log, so you will have to open it again after a reload.";
/** @type {File | undefined} */
let inHand;

/** @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest} request @returns {Promise<any>} */
function withStore(mode, request) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("fanwright.logs");
    opening.onupgradeneeded = () => opening.result.createObjectStore("logs");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("logs", mode);
      const made = request(transaction.objectStore("logs"));
      transaction.oncomplete = () => resolve(made.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

/**
 * Its bytes are copied, since the file itself may change or go. What was chosen for the last log says nothing of this one.
 * @param {File} file
 */
export async function keepLog(file) {
  const bytes = await file.arrayBuffer();
  inHand = new File([bytes], file.name);
  remember("log-choices", null);
  withdraw("log-not-kept");
  await withStore("readwrite", (store) => store.put({ name: file.name, bytes }, "last")).catch(() => {
    notice("log-not-kept", "warning", NOT_KEPT);
    withStore("readwrite", (store) => store.clear()).catch(() => {});
  });
}

export async function keptLog() {
  const kept = inHand ? null : await withStore("readonly", (store) => store.get("last")).catch(() => null);
  if (kept) inHand = new File([kept.bytes], kept.name);
  return inHand;
}

export async function forgetLog() {
  inHand = undefined;
  await withStore("readwrite", (store) => store.clear()).catch(() => {});
}
