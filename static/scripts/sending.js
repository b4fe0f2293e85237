// Sends the form to the server, which renders everything. These scripts share one scope.
"use strict";

const byId = (id) => document.getElementById(id);
const theForm = () => byId("calculator");
const ownAddress = () => theForm().getAttribute("action").split("#")[0];
const sizeOf = (fields) => [...fields.values()].reduce((sum, value) => sum + (value.size ?? value.length), 0);

/** The name and bytes of the chosen file, so that a change on disk cannot break a later request. */
const held = { file: null, isUnread: false, isTooLong: false };
let request = null;

function holdFile(file, isUnread) {
  Object.assign(held, { file, isUnread });
  const chosen = new DataTransfer();
  if (file) chosen.items.add(new File([], file.name)); // The input only shows the name.
  byId("file").files = chosen.files;
}

/** The file goes along only when the form's text cannot stand for it. */
function attachFile(fields, { file, isUnread }) {
  const asksForOtherText = /(^|&)(sheet|encoding)=/.test(fields.get("set"));
  const isNeeded = file && fields.get("source") === "table" && (isUnread || asksForOtherText || !fields.get("table").trim());
  if (isNeeded) fields.set("file", new Blob([file.bytes]), file.name);
}

function formFields(button) {
  const fields = new FormData(theForm(), button);
  fields.delete("file");
  attachFile(fields, held);
  return fields;
}

function showProgress(words, share) {
  const [bar, text] = byId("progress").children;
  text.textContent = words;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

function cancelRequest() {
  request?.abort();
  request = null;
}

/** Gives { page } or { file }, or a { problem }; or nothing, if it was cancelled or overtaken. */
async function send(address, fields) {
  cancelRequest();
  const limit = theForm().dataset.mostMegabytes;
  if (sizeOf(fields) > limit * 2 ** 20) return { problem: `These data are over the limit of ${limit} MB.` };

  // The server reads many small fields faster from a plain body than from one in parts.
  const isSmall = !fields.has("file") && sizeOf(fields) < 20_000;
  const own = (request = new XMLHttpRequest());
  const delay = setTimeout(() => (byId("progress").hidden = false), 400);
  showProgress("Calculating…");
  byId("result").ariaBusy = "true";
  own.upload.onprogress = ({ loaded, total }) =>
    loaded < total ? showProgress("Uploading…", loaded / total) : showProgress("Calculating…");
  own.open("POST", address);
  own.responseType = fields.has("download") ? "blob" : "text";
  own.setRequestHeader("X-Leastwise-In-Place", "on");
  if (byId("result").clientWidth < 480) own.setRequestHeader("X-Leastwise-Narrow", "on");
  await new Promise((resolve) => {
    own.onloadend = resolve;
    own.send(isSmall ? new URLSearchParams(fields) : fields);
  });
  const reply = await replyOf(own);
  clearTimeout(delay);
  if (request === own || !request) {
    byId("progress").hidden = true;
    byId("result").ariaBusy = null;
  }
  return request === own ? reply : undefined;
}

async function replyOf(sent) {
  if (!sent.status) return { problem: "The server could not be reached." };
  const name = sent.getResponseHeader("Content-Disposition")?.match(/filename="(.*?)"/)?.[1];
  if (name) return { file: new File([sent.response], name, { type: sent.response.type }) };
  const text = sent.responseType === "blob" ? await sent.response.text() : sent.response;
  const page = new DOMParser().parseFromString(text, "text/html");
  if (page.getElementById("reply")) return { page };
  return { problem: page.getElementById("refusal")?.textContent ?? `The server answered ${sent.status}.` };
}
