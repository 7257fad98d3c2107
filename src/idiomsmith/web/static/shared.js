// Text reaches the page only as text nodes, so it is never read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const NO_ANSWER = "The server does not answer; start it again with “idiomsmith serve”. Your work is kept.";

export function showError(message = "") {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
  if (message) byId("error").scrollIntoView({ block: "nearest" });
}

export async function send(path, body, signal) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  } catch {
    throw new Error(NO_ANSWER);
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `the server answered ${response.status}; try again` }));
  throw new Error(`${body.name && detail.startsWith(body.name) ? detail : capitalised(detail)}.`);
}

export const post = async (path, body, signal) => (await send(path, body, signal)).json();

// Each line of JSON as it arrives.
export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => Promise.reject(new Error(NO_ANSWER)));
  let rest = "";
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

export function senseView({ definition, register, example, substitutes }, withPlainWords) {
  const tag = register && register !== "neutral" && element("span", { className: "tag" }, register);
  return element(
    "div",
    { className: "sense" },
    element("p", {}, capitalised(definition), tag),
    example && element("p", { className: "example" }, example),
    withPlainWords && substitutes?.length && element("p", { className: "note" }, `In plain words: ${substitutes.join(", ")}`),
  );
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP from another computer there is no Clipboard API.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return copied;
  }
}
