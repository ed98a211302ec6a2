// Stands in for the script that Deck gives its lenses, with the same messages.
(() => {
  const waiting = [];
  const send = (message) =>
    new Promise((resolve) => parent.postMessage({ id: waiting.push(resolve), message }, location.origin));
  addEventListener("message", ({ data }) => waiting[data.id - 1](data.message.data));
  window.spyglass = {
    contentUpdated: () => send({ type: "contentUpdated", height: document.body.offsetHeight }),
    requestPage: (data) => send({ type: "requestPage", data }),
  };
  addEventListener("load", spyglass.contentUpdated);
})();
