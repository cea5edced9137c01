/** Python on the machine that serves the page. */

const UNREACHED = "Fanwright cannot be reached. Check the connection, and that it still runs on its computer.";
const TOO_MUCH = "That is more than we can take. Shorten it, or start afresh.";

/** A file follows its question, after one line break. @param {import("./asking.js").Request} request */
export async function send({ route, question, file, signal }) {
  const body = file ? new Blob([question, "\n", file]) : question;
  const headers = { "content-type": "application/json" };
  try {
    const response = await fetch(`api/${route}`, { method: "POST", body, headers, signal });
    return [413, 422].includes(response.status) ? { error: TOO_MUCH } : await response.json();
  } catch {
    throw new Error(UNREACHED);
  }
}
