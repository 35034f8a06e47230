// Talks to the bot, as one viewer in one place. A reload keeps both.

export const seat = {
  viewer: sessionStorage.getItem("viewer"),
  place: sessionStorage.getItem("place") ?? "channel",
};

export function moveSeat(change) {
  Object.assign(seat, change);
  for (const [key, value] of Object.entries(seat)) sessionStorage.setItem(key, value);
}

export function address(route, query = {}) {
  return `api/${route}?${new URLSearchParams({ ...seat, ...query })}`;
}

/** Throws an Error whose message is meant for the viewer. */
async function request(url, options) {
  let answer;
  try {
    answer = await (await fetch(url, options)).json();
  } catch {
    throw new Error("The preview has stopped. Start it again, and open the address that it prints.");
  }
  if (answer.mistake) throw new Error(answer.mistake);
  return answer;
}

export const get = (route, query) => request(address(route, query));
export const post = (route, body) => request(address(route), { method: "POST", body: JSON.stringify(body) });

export function sendCommand({ files = {}, ...command }) {
  const body = new FormData();
  body.append("command", JSON.stringify(command));
  for (const [option, file] of Object.entries(files)) body.append(`file:${option}`, file);
  return request(address("command"), { method: "POST", body });
}

export const server = await get("server");
