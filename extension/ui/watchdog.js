// Never shown. Its port closes when the worker dies, and connecting again starts a new one.
function hold() {
  chrome.runtime.connect({ name: 'watchdog' }).onDisconnect.addListener(() => {
    setTimeout(hold, chrome.runtime.lastError ? 500 : 0);
  });
}

hold();
