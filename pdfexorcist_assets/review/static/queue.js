"use strict";
// The queue: takes dropped files, and keeps the list current.

const REFRESH_MS = 2500;

async function send(file, group) {
  const query = { name: file.name, ...(group && { group }) };
  toast(`Uploading ${file.name}…`, { stay: true });
  try {
    return await api("POST", "uploads", query, file);
  } catch (error) {
    if (error.status !== 409) throw error;
    toast("");
    const text = `${error.message} Replacing it deletes the old file. To keep both, rename yours first.`;
    if (!(await ask({ title: "Replace the file?", text, submit: "Replace it" }))) return null;
    return api("POST", "uploads", { ...query, replace: "yes" }, file);
  }
}

async function upload(files, group) {
  const sent = [];
  const refused = [];
  for (const file of files) {
    await send(file, group).then((answer) => answer && sent.push(answer), (error) => refused.push(error.message));
  }
  if (!group && sent.length === 1 && !refused.length) return location.assign(sent[0].link);
  if (refused.length) toast(refused.join("\n"), { bad: true });
  else toast(sent.length ? `Added ${count(sent.length, "document")}.` : "");
  await refresh();
}

async function remove(upload) {
  const text = "Its areas and its corrections go with it. The file on your own computer stays.";
  const save = () => api("DELETE", "upload", { upload });
  if (await ask({ title: "Remove this upload?", text, submit: "Remove", save })) await refresh();
}

const groupAt = (event) => event.target.closest?.("[data-group]");
let chosenGroup;

byId("file").addEventListener("change", ({ target }) => {
  upload([...target.files], chosenGroup);
  target.value = "";
});

addEventListener("click", (event) => {
  if (event.target.dataset.remove) remove(event.target.dataset.remove);
  if (event.target.matches("[data-add]")) {
    chosenGroup = groupAt(event)?.dataset.group;
    byId("file").multiple = Boolean(chosenGroup);
    byId("file").click();
  }
});

for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.querySelector(".over")?.classList.remove("over");
    if (name === "dragover") (groupAt(event) ?? byId("drop"))?.classList.add("over");
    if (name === "drop") upload([...event.dataTransfer.files], groupAt(event)?.dataset.group);
  });
}

(async () => {
  for (;;) {
    await pause(REFRESH_MS);
    if (!document.hidden && !document.querySelector(".over")) await refresh().catch(() => {});
  }
})();
