const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const { result } = await chrome.runtime.sendMessage({ request: 'view', url: tab?.url });
const [status, allow] = document.querySelectorAll('p, button');
status.textContent = result.link.connected ? 'Connected' : result.link.problem;
if (result.here) Object.assign(allow, { hidden: false, textContent: `Allow ${result.here.site}` });
allow.addEventListener('click', async () => {
  await chrome.runtime.sendMessage({
    request: 'grant',
    site: result.here.site,
    permissions: ['read', 'act'],
    span: 'session',
  });
  status.textContent = 'Allowed until the browser closes';
});

export {};
