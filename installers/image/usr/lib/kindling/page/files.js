const dialog = document.getElementById("files");
const status = document.getElementById("upload-status");
const addressOf = (name) => "files/" + name.split("/").map(encodeURIComponent).join("/");

function itemFor(name) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("a"), { href: addressOf(name), download: name.split("/").pop(), textContent: name }));
  return item;
}

export async function showFiles() {
  const listing = await (await fetch("files")).json();
  document.getElementById("folder").textContent = listing.folder;
  document.getElementById("file-list").replaceChildren(...listing.names.map(itemFor), listing.has_more ? "There are more." : "");
  if (!dialog.open) dialog.showModal();
}

export async function upload(files) {
  await showFiles();
  const saved = [];
  try {
    for (const file of files) {
      status.textContent = `Uploading ${file.name}…`;
      const response = await fetch(addressOf(file.webkitRelativePath || file.name), { method: "PUT", body: file });
      if (!response.ok) throw new Error(await response.text());
      saved.push(await response.text());
    }
    status.textContent = saved.length === 1 ? `Saved as ${saved[0]}.` : `Saved ${saved.length} files.`;
  } catch (error) {
    status.textContent = `${files[saved.length].name} was not uploaded. ${error.message}`;
  }
  await showFiles();
}

for (const input of dialog.querySelectorAll("input")) {
  input.addEventListener("change", async () => {
    await upload([...input.files]);
    input.value = "";
  });
}
