// The review page. Users' text only ever reaches the document as text nodes and field values.

const NO_PRESENTER = "none";
/** @param {string} id */
const byId = (id) => /** @type {any} */ (document.getElementById(id));
const player = new Audio();
/** @type {any} */
let lesson;
/** Saves run one after another, and everything else waits for them. */
let saving = Promise.resolve(true);
/** Fields whose text could not be saved. They are never redrawn away. */
const unsaved = new Set();

/** @param {string} tag @param {object} properties @param {...(Node|string)} children @returns {any} */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @param {number} seconds */
function clock(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} 秒` : `${Math.floor(whole / 60)} 分 ${whole % 60} 秒`;
}

/** @param {string} action @param {unknown} [input] */
async function ask(action, input = null) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(input) };
  const response = await fetch(action, request).catch(() => {
    throw { message: "连不上 zhike，它可能已经结束", hint: "请重新运行 zhike review" };
  });
  if (!response.ok) throw (await response.json()).error;
  return response;
}

/** @param {any} fault @param {string} [until] */
function showFault(fault, until = "video") {
  const box = byId("error");
  box.hidden = !fault;
  if (!fault) return;
  const message = `${fault.slide ? `第 ${fault.slide} 页：` : ""}${fault.message}`;
  if (fault.code !== "conflict") return box.replaceChildren(`${message}\n${fault.hint ?? ""}`);
  const choice = (/** @type {string} */ file) =>
    element("button", { onclick: guarded(() => make(until, file)) }, `以 ${file.split(/[\\/]/).pop()} 为准`);
  box.replaceChildren(message, ...fault.choices.map(choice));
}

/** @param {(event: any) => Promise<unknown>} work */
function guarded(work) {
  return (/** @type {unknown} */ event) => work(event).catch(showFault);
}

/** @param {HTMLElement} field @param {() => Promise<unknown>} write */
function save(field, write) {
  unsaved.add(field);
  saving = saving.then(async () => {
    try {
      await write();
      unsaved.delete(field);
      lesson.stage = "slides";
      showState();
    } catch (fault) {
      showFault(fault);
    }
    return unsaved.size === 0;
  });
}

/** @param {string[]} messages */
function warningItems(messages) {
  return messages.map((message) => element("li", {}, message));
}

/** @param {number|undefined} slide @returns {string[]} */
function warningsOf(slide) {
  return lesson.warnings.filter((/** @type {any} */ w) => w.slide === slide).map((/** @type {any} */ w) => w.message);
}

/** @param {number} slide @param {number} sentence */
async function listen(slide, sentence) {
  await saving;
  const response = await ask("say", { slide, sentence, voice: byId("voice").value || null });
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(await response.blob());
  await player.play();
}

/** @param {any} slide */
function scriptCard(slide) {
  const length = element("span", { className: "quiet" });
  const sentences = element("div", {});
  const warnings = element("ul", { className: "warnings" });
  const show = () => {
    length.textContent = `${slide.script.length} 字，约 ${clock(slide.seconds)}`;
    sentences.replaceChildren(...slide.sentences.map((/** @type {string} */ text, /** @type {number} */ index) =>
      element("button", { className: "sentence", onclick: guarded(() => listen(slide.slide, index)) }, text)));
    const own = [slide.problem?.message, slide.read_aloud && "这一页只是照读页面文字，建议改写成讲解"].filter(Boolean);
    warnings.replaceChildren(...warningItems([...own, ...warningsOf(slide.slide), ...slide.uncertain]));
  };
  const field = element("textarea", { id: `script-${slide.slide}`, value: slide.script, ariaLabel: `第 ${slide.slide} 页的讲稿` });
  field.onchange = () => save(field, async () => {
    const after = field.value;
    await ask("script", { slide: slide.slide, before: slide.script, after });
    const fresh = await (await ask("lesson")).json();
    Object.assign(slide, fresh.slides.find((/** @type {any} */ other) => other.slide === slide.slide), { script: after, read_aloud: false });
    show();
  });
  show();
  return element("article", { className: "card slide" },
    element("div", {}, element("img", { src: `frames/${slide.slide}?${Date.now()}`, loading: "lazy", alt: "" })),
    element("div", {}, element("h2", {}, `${slide.slide}. ${slide.title}`, length), field,
      element("details", {}, element("summary", {}, "逐句试听"), sentences), warnings));
}

/** @param {any} slide @param {number} index */
function outlineCard(slide, index) {
  /** @param {string} label @param {string} tag @param {string} value @param {(next: any, typed: string) => void} apply */
  const row = (label, tag, value, apply) => {
    const field = element(tag, { value });
    field.onchange = () => save(field, async () => {
      const after = structuredClone(slide);
      apply(after, field.value);
      await ask("outline", { slide: index + 1, before: slide, after });
      slide = after;
    });
    return element("label", {}, label, field);
  };
  const lines = (/** @type {string} */ typed) => typed.split("\n").map((line) => line.trim()).filter(Boolean);
  const rows = [row("标题", "input", slide.title, (next, typed) => { next.title = typed; })];
  if (slide.points) rows.push(row("要点", "textarea", slide.points.join("\n"), (next, typed) => { next.points = lines(typed); }));
  slide.columns?.forEach((/** @type {any} */ column, /** @type {number} */ nth) =>
    rows.push(row(column.title, "textarea", column.points.join("\n"), (next, typed) => { next.columns[nth].points = lines(typed); })));
  if (lesson.slides.length === 0) rows.push(row("讲稿", "textarea", slide.script ?? "", (next, typed) => { next.script = typed; }));
  return element("article", { className: "card" }, element("h2", {}, `第 ${index + 1} 页`), ...rows,
    element("ul", { className: "warnings" }, ...warningItems(lesson.slides.length ? [] : warningsOf(index + 1))));
}

/** @param {string} id @param {[string, string][]} fixed @param {any[]} offered @param {string} chosen */
function fillChoice(id, fixed, offered, chosen) {
  const options = [...fixed, ...offered.map((item) => [item.name, `${item.name}（${item.about}）`])];
  if (!options.some(([value]) => value === chosen)) options.push([chosen, chosen]);
  byId(id).replaceChildren(...options.map(([value, label]) => element("option", { value }, label)));
  byId(id).value = byId(id).dataset.saved = chosen;
}

/** @param {string} name */
function showTab(name) {
  for (const tab of ["outline", "scripts"]) {
    byId(tab).hidden = tab !== name;
    byId(`show-${tab}`).classList.toggle("current", tab === name);
  }
}

function showState() {
  const stale = lesson.video ? "修改已保存。视频还是旧的，请重新生成。" : "看过讲稿后，就可以生成视频。";
  byId("state").textContent = lesson.stage === "video" ? "视频已是最新的。" : stale;
}

async function load() {
  lesson = await (await ask("lesson")).json();
  document.title = `${lesson.topic} - 智课工坊`;
  byId("topic").textContent = lesson.topic;
  const seconds = lesson.slides.reduce((/** @type {number} */ sum, /** @type {any} */ slide) => sum + slide.seconds, 0);
  byId("totals").textContent = lesson.slides.length ? `${lesson.slides.length} 页，约 ${clock(seconds)}` : "";
  if (unsaved.size === 0) {
    byId("outline").replaceChildren(...(lesson.outline?.slides ?? []).map(outlineCard));
    byId("scripts").replaceChildren(...lesson.slides.map(scriptCard));
  }
  byId("warnings").replaceChildren(...warningItems(warningsOf(undefined)));
  byId("show-outline").hidden = byId("theme-row").hidden = !lesson.outline;
  showTab(lesson.slides.length || !lesson.outline ? "scripts" : "outline");
  const { theme, voice, avatar, presenter } = lesson.chosen;
  fillChoice("theme", [["", "默认"]], lesson.themes, theme ?? "");
  fillChoice("voice", [["", "默认"]], lesson.voices, voice ?? "");
  fillChoice("avatar", [[NO_PRESENTER, "不要数字人"], ["", "默认形象"]], lesson.avatars, presenter ? (avatar ?? "") : NO_PRESENTER);
  byId("video").hidden = byId("jump").hidden = !lesson.video;
  byId("file").textContent = lesson.video?.file ?? "";
  if (lesson.video) Object.assign(byId("video"), { src: `files/video?${Date.now()}`, poster: `files/cover?${Date.now()}` });
  showState();
}

/** Shows the run's progress until it ends, then the lesson as it left it. @param {string} [until] */
async function follow(until) {
  const controls = () => document.querySelectorAll("#make, #refresh, textarea, #outline input");
  try {
    for (;;) {
      const { running, error, state } = await (await ask("progress")).json();
      if (!running) {
        await load();
        return showFault(error, until);
      }
      controls().forEach((control) => control.setAttribute("disabled", ""));
      Object.assign(byId("progress"), { hidden: false, max: state.total_slides || 1, value: state.done_slides });
      const left = state.seconds_left ? `，大约还要 ${clock(state.seconds_left)}` : "";
      byId("state").textContent = state.phase2_done ? `正在合成：${state.done_slides}/${state.total_slides} 页${left}` : "正在更新课件……";
      await new Promise((wake) => setTimeout(wake, 400));
    }
  } finally {
    controls().forEach((control) => control.removeAttribute("disabled"));
    byId("progress").hidden = true;
  }
}

/** @param {string} until @param {string|null} [keep] */
async function make(until, keep = null) {
  if (!(await saving)) return;
  showFault(null);
  const changed = ["theme", "voice", "avatar"].filter((id) => ![byId(id).dataset.saved, NO_PRESENTER].includes(byId(id).value));
  const choices = Object.fromEntries(changed.map((id) => [id, byId(id).value]));
  await ask("make", { until, keep, choices, presenter: byId("avatar").value !== NO_PRESENTER });
  await follow(until);
}

/** Selects, in its script, the sentence that the video has reached. */
function jump() {
  const video = byId("video");
  video.pause();
  const reached = (/** @type {any} */ item) => item.start <= video.currentTime + 0.05;
  const slide = lesson.video.slides.findLast(reached) ?? lesson.video.slides[0];
  const sentence = (slide.sentences.findLast(reached) ?? slide.sentences[0])?.text.trim() ?? "";
  const field = byId(`script-${slide.slide}`);
  showTab("scripts");
  field.scrollIntoView({ block: "center" });
  field.focus();
  const start = field.value.indexOf(sentence);
  if (start >= 0) field.setSelectionRange(start, start + sentence.length);
}

byId("make").onclick = guarded(() => make("video"));
byId("refresh").onclick = guarded(() => make("slides"));
byId("jump").onclick = jump;
byId("show-outline").onclick = () => showTab("outline");
byId("show-scripts").onclick = () => showTab("scripts");
byId("reading").onsubmit = guarded(async (event) => {
  event.preventDefault();
  await saving;
  await ask("reading", { word: byId("word").value, reading: byId("sound").value });
  event.target.reset();
  showFault(null);
  await load();
});
addEventListener("beforeunload", (event) => {
  /** @type {HTMLElement} */ (document.activeElement).blur();
  if (unsaved.size) event.preventDefault();
});
follow().catch(showFault);
