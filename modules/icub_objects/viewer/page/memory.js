import { $, attempt, counted, make, order } from "./common.js";

let names = [];
let opened = "";

const picture = (id) => make("img", { loading: "lazy", alt: "", src: `/pictures/${id}` });

export async function showMemory() {
  const entries = await order("entries");
  names = entries.map(([name]) => name);
  $("count").textContent = counted(names.length, "object");
  $("objects").replaceChildren(...entries.map(([name, lessons, pictures, cover]) => make(
    "button",
    { className: "card", value: name, onclick: attempt(() => showObject(name)) },
    picture(cover),
    make("b", {}, name),
    make("small", {}, `${counted(lessons, "lesson")}, ${counted(pictures, "picture")}`),
  )));
  filter();
  $("confusions").replaceChildren(...(await order("confusions")).map(([first, second]) => make(
    "li", {}, make("b", {}, first), " and ", make("b", {}, second),
    " are easily confused. Show each again from the side where they differ, or merge them.",
  )));
}

function filter() {
  const wanted = $("filter").value.toLowerCase();
  for (const card of $("objects").children) card.hidden = !card.value.toLowerCase().includes(wanted);
}

async function showObject(name) {
  const lessons = await order("lessons", name);
  opened = $("object-name").textContent = $("new-name").value = name;
  $("object-notice").textContent = "";
  const others = names.filter((other) => other !== name).map((other) => new Option(other, other));
  $("merge-into").replaceChildren(new Option("Another object…", ""), ...others);
  $("lessons").replaceChildren(...lessons.flatMap(([id, when, pictures]) => [
    make(
      "div",
      { className: "row" },
      make("h2", {}, `${new Date(when).toLocaleString()}, ${counted(pictures.length, "picture")}`),
      make("button", { onclick: change(() => ["drop", id], () => "Drop this lesson for good?") }, "Drop lesson"),
    ),
    ...pictures.map((each) => make(
      "button",
      {
        className: "picture",
        title: "Drop this picture",
        onclick: change(() => ["drop_picture", id, each], () => "Drop this picture for good?"),
      },
      picture(each),
    )),
  ]));
  $("object").showModal();
}

// An event handler that changes the memory, and then shows the open object if it is still there.
const change = (request, question) => attempt(async () => {
  if (question && !confirm(question())) return;
  await order(...request());
  await showMemory();
  if (names.includes(opened)) await showObject(opened);
  else $("object").close();
}, "object-notice");

$("filter").oninput = filter;
$("close").onclick = () => $("object").close();
$("rename").onsubmit = change(() => ["rename", opened, $("new-name").value]);
$("forget").onclick = change(() => ["forget", opened], () => `Forget ${opened} and its pictures for good?`);
$("merge").onsubmit = change(
  () => ["merge", opened, $("merge-into").value],
  () => `Give all lessons on ${opened} to ${$("merge-into").value}?`,
);
