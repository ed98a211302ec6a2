
// A run's history is read after its verdict. awaitHistory asks for the report a
// few more times, and adds the history without disturbing what the reader has opened.
async function awaitHistory(fetchReport) {
  for (const seconds of [1, 2, 4, 8, 16]) {
    const verdict = document.querySelector(".report.final > .verdict");
    if (!verdict || verdict.querySelector(".history")) return;
    await pause(seconds);
    const fresh = new DOMParser().parseFromString(await fetchReport(), "text/html");
    const history = fresh.querySelector(".history");
    if (!history) continue;
    verdict.append(history);
    (document.querySelector(".report > .explanation") ?? verdict).after(...fresh.querySelectorAll(".leads"));
    document.querySelector(".markdown").value = fresh.querySelector(".markdown").value;
  }
}

function pause(seconds) {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}
