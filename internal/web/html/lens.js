
document.addEventListener("DOMContentLoaded", async () => {
  // Deck's frame does not scroll, so it must be told of every change of height.
  new ResizeObserver(() => spyglass.contentUpdated()).observe(document.body);

  const fetchReport = () => spyglass.requestPage("");
  while (document.querySelector(".pending")) {
    await pause(1);
    const fresh = new DOMParser().parseFromString(await fetchReport(), "text/html");
    // Anything else is Deck's word that the lens is out of reach, as during a restart.
    const content = fresh.querySelector(".report, .passed, .verdict");
    if (content) document.getElementById("lens").replaceChildren(content);
  }
  await awaitHistory(fetchReport);
});

// Following the link that was followed last would change nothing.
document.addEventListener("click", (event) => {
  const href = event.target.closest("a[href]")?.getAttribute("href");
  if (href && new URL(href, location).href === parent.location.href) parent.location.reload();
});
