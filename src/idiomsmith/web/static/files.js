// Opening a file, saving it with the reviewed text, and downloading study material.

import { fresh, settled } from "./draft.js";
import { byId, element, post, send, showError } from "./shared.js";
import { work } from "./work.js";

const LARGEST = 15_000_000; // bytes

export function onFile(take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  byId("open").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => {
    if (target.files.length) take(target.files[0]);
    target.value = "";
  });
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const { files } = event.dataTransfer;
    if (files.length === 1) take(files[0]);
    else showError("The page opens one file at a time; drop just one.");
  });
}

export async function openFile(file) {
  const { name, size } = file;
  if (size > LARGEST) throw new Error(`${name} is over the limit of ${LARGEST / 1e6} MB; use the idiomsmith command.`);
  const data = await base64(file);
  const { text, syntax } = await post("page/file/open", { name, data });
  if (!text.trim()) throw new Error(`${name} holds no text; open another file.`);
  return fresh(text, { name, data, syntax });
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read; open a file, not a folder.`));
    reader.readAsDataURL(file);
  });
}

async function download(button, name, path, body) {
  button.ariaDisabled = "true";
  try {
    const href = URL.createObjectURL(await (await send(path, body)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    button.ariaDisabled = null;
  }
}

byId("save").addEventListener("click", ({ target }) => {
  const { text, file } = settled(work.draft);
  const { name, data } = file;
  showError();
  download(target, name, "page/file/save", { name, data, text }).catch((error) => showError(error.message));
});

for (const button of byId("study").querySelectorAll("button")) {
  button.addEventListener("click", async () => {
    const { text, file } = settled(work.draft);
    const { name = "my text", syntax } = file ?? {};
    const [suffix, level] = [button.value, byId("study-everyday").checked ? "all" : "opaque"];
    const say = (message) => (byId("study-status").textContent = message);
    if (!text.trim()) return say("There is no text yet; paste some, or open a file.");
    const saved = `${name.replace(/\.\w+$/, "")} - idioms${suffix}`;
    say("Working…");
    await download(button, saved, "page/study", { text, name, syntax, suffix, level }).then(
      () => say(`Downloaded “${saved}”. Read it before you hand it out.`),
      (error) => say(error.message),
    );
  });
}
