export const $ = (id) => document.getElementById(id);

// Strings are appended as text nodes, so no name is ever read as markup.
export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export async function get(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("objectViewer does not answer.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function order(verb, ...words) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(words.map(String));
  return (await get(`/do/${verb}`, { method: "POST", headers, body })).json();
}

// An event handler that shows why its action failed.
export const attempt = (action, notice = "notice") => async (event) => {
  event?.preventDefault();
  $(notice).textContent = "";
  try {
    await action();
  } catch (error) {
    $(notice).textContent = error.message;
  }
};
