// The OpenAPI description as a reference, with a form to try each route.

import { byId, copy, element } from "./shared.js";

const api = await (await fetch("openapi.json")).json();
const nameOf = (schema) => schema.$ref.split("/").pop();
const jsonSchema = (part) => part?.content?.["application/json"].schema;
const caption = (text) => element("h3", { className: "caption" }, text);
const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" or ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return "maximum" in schema ? `${schema.type} from ${schema.minimum} to ${schema.maximum}` : schema.type;
}

function table(rows) {
  const cell = (type, need) => element("td", {}, type, need && element("b", { className: "need" }, need));
  const row = ([name, type, description, need]) =>
    element("tr", {}, element("th", { scope: "row" }, name), cell(type, need), element("td", {}, ...prose(description)));
  return element("table", {}, ...rows.map(row));
}

function fields({ properties, required = [] }, isRequest) {
  const need = (name, field) =>
    required.includes(name) ? "required" : "default" in field ? `default: ${JSON.stringify(field.default)}` : "optional";
  return table(Object.entries(properties).map(([name, it]) => [name, typeOf(it), it.description, isRequest && need(name, it)]));
}

// A command for a POSIX shell, which follows the body as it is typed.
function call(path, body) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const shown = element("pre", { className: "call" });
  const write = () => {
    const data = body ? ` -H 'Content-Type: application/json' \\\n  -d ${quoted(body.value)}` : "";
    shown.textContent = `curl -s ${quoted(new URL(`.${path}`, location).href)}${data}`;
  };
  async function onclick({ target }) {
    target.textContent = (await copy(shown.textContent)) ? "Copied" : "Select the call to copy it";
    setTimeout(() => (target.textContent = "Copy the call"), 2000);
  }
  body?.addEventListener("input", write);
  write();
  return [caption("From a shell"), shown, element("button", { onclick }, "Copy the call")];
}

function card(title, description, ...content) {
  const summary = element("summary", {}, element("code", {}, title), ...prose(description));
  return element("details", { className: "card" }, summary, ...content);
}

function trial(method, path, example) {
  const body = example && element("textarea", { value: JSON.stringify(example), ariaLabel: "Request body", spellcheck: false });
  const output = element("pre", { hidden: true, role: "status", tabIndex: 0 });
  async function onclick() {
    try {
      const response = await fetch(`.${path}`, { method, headers: { "Content-Type": "application/json" }, body: body?.value });
      output.textContent = `${response.status}\n${JSON.stringify(await response.json(), null, 2)}`;
    } catch {
      output.textContent = "The server does not answer; start it again with “idiomsmith serve”.";
    }
    output.hidden = false;
  }
  return [caption("Try it"), body, element("button", { className: "primary", onclick }, "Send"), output, ...call(path, body)];
}

const requests = new Set();
for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, route] of Object.entries(methods)) {
    const body = route.requestBody && api.components.schemas[nameOf(jsonSchema(route.requestBody))];
    const answers = Object.entries(route.responses).map(([status, it]) => [status, typeOf(jsonSchema(it)), it.description]);
    const request = body ? [caption("Fields"), fields(body, true)] : [];
    const content = [...request, caption("Answers"), table(answers), ...trial(method, path, body?.examples[0])];
    byId("routes").append(card(`${method.toUpperCase()} ${path}`, route.description, ...content));
    requests.add(body);
  }
}
for (const [name, schema] of Object.entries(api.components.schemas)) {
  if (!requests.has(schema)) byId("objects").append(card(name, schema.description, fields(schema)));
}
byId("about").append(...prose(api.info.description));
