import { $, attempt, get, make, order, row } from "./common.js";
import { showMemory } from "./memory.js";

const tab = () => (["#memory", "#health"].includes(location.hash) ? location.hash.slice(1) : "live");

// The next request waits for the last, so a slow browser just sees fewer updates.
async function poll(name, pauseMs, update, failed) {
  for (;;) {
    const wanted = tab() === name && !document.hidden;
    const worked = wanted && (await update().then(() => true, failed));
    await new Promise((done) => setTimeout(done, worked ? pauseMs : wanted ? 1000 : 100));
  }
}

async function showCamera() {
  const before = $("camera").src;
  $("camera").src = URL.createObjectURL(await (await get("/camera")).blob());
  await $("camera").decode();
  URL.revokeObjectURL(before);
  $("no-camera").textContent = "";
}

function headline({ answer, lesson }) {
  if (lesson) return `Learning ${lesson.name}: ${lesson.views} of ${lesson.wanted} views`;
  if (!answer) return "Nothing is being shown";
  const percent = `${Math.round(100 * answer.familiarity)} % familiar`;
  return answer.known ? `${answer.best}, ${percent}` : `Unknown, ${percent}; a name needs 50 %`;
}

let lastLine = 0;

async function showState() {
  const state = await (await get("/state")).json();
  $("answer").textContent = headline(state);
  Object.assign($("lesson"), { hidden: !state.lesson, max: state.lesson?.wanted ?? 1, value: state.lesson?.views ?? 0 });
  $("rivals").replaceChildren(...state.rivals.flatMap(([name, score]) => [
    make("span", {}, name), make("progress", { value: Math.max(0, score) }), make("small", {}, score.toFixed(2)),
  ]));
  const things = state.table.map((thing) => row("td", [
    thing.name || make("i", {}, "unknown"),
    `${thing.size_m.map((side) => Math.round(100 * side)).join("×")} cm`,
    make("small", {}, `${thing.centre_m.map((at) => at.toFixed(2)).join(" ")} m, ${thing.frame}`),
  ]));
  $("table").replaceChildren(...(things.length ? things : [row("td", [make("small", {}, "Nothing")])]));
  for (const { id, who, text, remark } of state.talk.filter((line) => line.id > lastLine)) {
    $("talk").append(make("li", { className: remark ? "ignored" : who }, remark ? `${text} (${remark})` : text));
    if ($("talk").children.length > 200) $("talk").firstChild.remove();
    $("talk").scrollTop = $("talk").scrollHeight;
    lastLine = id;
  }
}

async function showHealth() {
  const { problems, modules } = await (await get("/health")).json();
  $("verdict").textContent = problems.length ? "Something needs mending" : "All is well";
  $("problems").replaceChildren(...problems.map((text) => make("li", {}, text)));
  const rows = Object.entries(modules).flatMap(([name, status]) => {
    const delays = Object.fromEntries(status.delays_ms);
    const busy = status.rates_hz.filter(([, rate]) => rate);
    if (!busy.length) return [row("td", [name, make("small", {}, "idle"), "", ""])];
    return busy.map(([port, rate], i) => row("td", [i ? "" : name, port, `${rate.toFixed(1)} Hz`, `${delays[port].toFixed(1)} ms`]));
  });
  $("modules").replaceChildren(row("th", ["Module", "Input", "Rate", "Delay"]), ...rows);
}

async function showMuted() {
  $("mute").textContent = Object.fromEntries(await order("status")).muted ? "Unmute" : "Mute";
}

function showTab() {
  for (const section of document.querySelectorAll("[data-tab]")) section.hidden = section.dataset.tab !== tab();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab()}`;
  if (tab() === "memory") attempt(showMemory)();
}

$("say").onsubmit = attempt(async () => {
  await order("say", $("sentence").value);
  $("sentence").value = "";
});
$("mute").onclick = attempt(() => order($("mute").textContent.toLowerCase()).then(showMuted));
$("push").onclick = attempt(() => order("talk"));

history.replaceState(null, "", `/${location.hash}`); // the token is in a cookie by now
window.onhashchange = showTab;
showTab();
const saying = (id) => (error) => void ($(id).textContent = error.message);
poll("live", 70, showCamera, saying("no-camera"));
poll("live", 200, showState, saying("answer"));
poll("live", 2000, showMuted, () => {});
poll("health", 2000, showHealth, saying("verdict"));
