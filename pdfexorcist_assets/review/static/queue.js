"use strict";
// The queue: takes dropped files, and keeps the list current.

const REFRESH_MS = 2500;

// The password goes in a header, since addresses are logged.
async function send(file, { password, ...query }) {
  showProgress(`Uploading ${file.name}…`);
  const headers = password ? { "x-password": encodeURIComponent(password) } : {};
  try {
    return await api("POST", "uploads", { name: file.name, ...query }, file, headers);
  } catch (error) {
    toast("");
    if (error.status === 409) {
      const text = `${error.message} Replacing it deletes the old file, and its corrections lapse. To keep both, rename yours first.`;
      const replaces = await ask({ title: "Replace the file?", text, submit: "Replace it" });
      return replaces && send(file, { password, ...query, replace: "yes" });
    }
    if (!error.needs || password || query.encoding) throw error;
    let answer = null;
    await askToOpen(error.needs, error.message, async (typed) => (answer = await send(file, { ...query, ...typed })));
    return answer;
  }
}

async function upload(files, group) {
  const sent = [];
  const refused = [];
  for (const file of files) {
    await send(file, group ? { group } : {}).then((answer) => answer && sent.push(answer), (error) => refused.push(error.message));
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

async function removeGroup(group) {
  const text = "All of its rows are withdrawn from the published data. Its documents, recipe and corrections are moved to the folder _retired.";
  const body = labelled("Type the group's name", h("input", { name: "typed", required: true, autocomplete: "off" }));
  const save = ({ typed }) => {
    if (typed.trim() !== group) throw new Error(`Its name is ${group}.`);
    return api("DELETE", "group", { group });
  };
  if (await ask({ title: `Remove the group ${group}?`, text, body, submit: "Remove", save })) location.assign(`${root}/`);
}

const groupAt = (event) => event.target.closest?.("[data-group]");
let chosenGroup;

byId("file").addEventListener("change", ({ target }) => {
  upload([...target.files], chosenGroup);
  target.value = "";
});

addEventListener("click", (event) => {
  if (event.target.dataset.remove) remove(event.target.dataset.remove);
  const [group, name] = [groupAt(event)?.dataset.group, event.target.dataset.removeDocument];
  if (name) removeDocument({ group, name }).then(refresh);
  if (event.target.matches("[data-remove-group]")) removeGroup(group);
  if (event.target.matches("[data-add]")) {
    chosenGroup = group;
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
