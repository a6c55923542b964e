// Text from the user or the server enters the page only as text nodes.

// A long document is shown in parts, to keep the page quick.
const blocksAtOnce = 500;

const byId = (id) => document.getElementById(id);
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

let languages = [];
let settings = {};
let file = null;
let running = null;
let shown = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function ask(address, options) {
  const response = await fetch(address, options).catch((cause) => {
    throw new Error("The server cannot be reached.", { cause });
  });
  const answer = await response.json().catch(() => ({ error: `The server answered with status ${response.status}.` }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

function languageName(code) {
  return languages.find((language) => language.code === code)?.name ?? code;
}

function offerLanguages(select, codes, preferred) {
  select.replaceChildren(...codes.map((code) => new Option(code === "auto" ? "Detect" : languageName(code), code)));
  if (codes.includes(preferred)) select.value = preferred;
}

function offerTargets(preferred) {
  const source = byId("source").value;
  const targets = languages.filter(({ code }) => source === "auto" || code === source).flatMap(({ targets }) => targets);
  offerLanguages(byId("target"), [...new Set(targets)], preferred);
}

async function loadSettings() {
  [languages, settings] = await Promise.all([ask("languages"), ask("frontend/settings")]);
  const sources = languages.filter(({ targets }) => targets.length > 0).map(({ code }) => code);
  offerLanguages(byId("source"), sources.length > 1 ? [...sources, "auto"] : sources, settings.language.source.code);
  offerTargets(settings.language.target.code);
  byId("key-choice").hidden = !settings.keyRequired;
  byId("key").required = settings.keyRequired;
  byId("file").accept = settings.supportedFilesFormat.join();
  byId("kinds").textContent = `Files: ${settings.supportedFilesFormat.join(" ")}`;
}

function chooseFile(chosen) {
  file = chosen ?? null;
  byId("file").value = "";
  byId("file-name").textContent = file?.name ?? "";
  for (const id of ["text", "format-choice"]) byId(id).hidden = file !== null;
  for (const id of ["chosen", "encoding-choice"]) byId(id).hidden = file === null;
  if (file) byId("form").requestSubmit();
  else byId("text").focus();
}

function setWorking(controller) {
  running?.abort();
  running = controller;
  document.body.classList.toggle("working", controller !== null);
  byId("stop").hidden = controller === null;
  byId("status").textContent = controller ? "Translating…" : "";
}

function readForm() {
  const text = byId("text").value;
  if (!file && text.trim() === "") throw new Error("Paste a text or choose a file first.");
  if ((file ?? new Blob([text])).size > settings.maxBodyBytes) {
    throw new Error(`This is larger than the server's limit of ${count(settings.maxBodyBytes, "byte")}.`);
  }
  const form = new FormData(byId("form"));
  // A multipart form would turn the text's line ends into CRLF.
  if (!file) return new URLSearchParams([...form, ["q", text]]);
  form.set("file", file);
  return form;
}

async function translate() {
  const controller = new AbortController();
  const compared = byId("compare").checked;
  setWorking(controller);
  byId("problem").textContent = "";
  for (const id of ["result", "copy", "download"]) byId(id).hidden = true;
  try {
    const view = await ask("page/translate", { method: "POST", body: readForm(), signal: controller.signal });
    setWorking(null);
    show(view, compared);
  } catch (error) {
    if (running !== controller) return; // stopped, or replaced by a newer one
    setWorking(null);
    showProblem(error);
  }
}

function showProblem(error) {
  byId("problem").textContent = error.message;
}

function summary(view, compared) {
  const sentences = view.blocks.flat();
  const translated = `Translated ${count(sentences.length, "sentence")}.`;
  if (!compared) return translated;
  if (!view.usesContext) return `${translated} This language pair uses no context, so nothing is marked.`;
  return `${translated} Context changed ${sentences.filter((sentence) => sentence.withoutContext).length || "none"} of them.`;
}

function show(view, compared) {
  shown = view;
  byId("status").textContent = summary(view, compared);
  byId("from").textContent = languageName(view.from);
  byId("to").textContent = languageName(view.to);
  byId("copy").textContent = "Copy";
  byId("copy").hidden = !view.text || !navigator.clipboard;
  Object.assign(byId("download"), { hidden: !view.link, href: view.link ?? "" });
  showNotes(view.notes ?? []);
  byId("blocks").replaceChildren();
  showMore();
  byId("result").hidden = false;
  byId("status").parentElement.scrollIntoView();
}

function showNotes(notes) {
  const [heading, list] = byId("notes").children;
  byId("notes").hidden = notes.length === 0;
  heading.textContent = `${count(notes.length, "place")} to check`;
  list.replaceChildren(...notes.map((note) => element("li", {}, note)));
}

function showMore() {
  const rows = byId("blocks").rows;
  byId("blocks").append(...shown.blocks.slice(rows.length, rows.length + blocksAtOnce).map(blockRow));
  byId("more").hidden = rows.length === shown.blocks.length;
}

function marked(spans) {
  return spans.map((span) => (span.Marked ? element("mark", {}, span.Text) : span.Text));
}

function paragraph(lang, children) {
  return element("p", { lang, dir: "auto" }, ...children);
}

// The roles are spelled out because a phone's layout would otherwise take them away.
function blockRow(sentences) {
  const side = (lang, content) =>
    element("td", { role: "cell" }, paragraph(lang, sentences.flatMap((s) => [element("span", {}, ...content(s)), " "])));
  const source = side(shown.from, (sentence) => [sentence.source]);
  const target = side(shown.to, (sentence) => marked(sentence.translation));
  const others = sentences.filter((s) => s.withoutContext).map((s) => paragraph(shown.to, marked(s.withoutContext)));
  if (others.length > 0) target.append(element("details", {}, element("summary", {}, "Without context"), ...others));
  return element("tr", { role: "row" }, source, target);
}

// linkSentences lights up a sentence and its counterpart.
function linkSentences(event) {
  for (const span of document.querySelectorAll(".linked")) span.classList.remove("linked");
  const sentence = event.target.closest("td > p > span");
  if (!sentence) return;
  const place = [...sentence.parentElement.children].indexOf(sentence);
  for (const side of sentence.closest("tr").querySelectorAll("td > p")) side.children[place].classList.add("linked");
}

function drag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type !== "drop") return;
  if (event.dataTransfer.files.length === 1) chooseFile(event.dataTransfer.files[0]);
  else showProblem(new Error("Drop one file at a time."));
}

async function copy() {
  await navigator.clipboard.writeText(shown.text);
  byId("copy").textContent = "Copied";
}

function stop() {
  setWorking(null);
  byId("status").textContent = "Stopped.";
  byId("translate").focus();
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  translate();
});
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
byId("source").addEventListener("change", () => offerTargets(byId("target").value));
byId("browse").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", () => chooseFile(byId("file").files[0]));
byId("remove").addEventListener("click", () => chooseFile(null));
byId("stop").addEventListener("click", stop);
byId("copy").addEventListener("click", () => copy().catch(showProblem));
byId("more").addEventListener("click", showMore);
document.addEventListener("pointerover", linkSentences);
for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, drag);
loadSettings().catch(showProblem);
