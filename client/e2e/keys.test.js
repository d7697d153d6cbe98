// The editing keys of each system, by synthetic and by real input. A Mac is a page that is told that it is on one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { enterSite, openSettings, startUserBrowser } from './support/user.js';
import { openPage, sharedWorld } from './support/world.js';

const world = sharedWorld(async () => {
  const user = await startUserBrowser();
  await enterSite(await openSettings(user), 'grant', '127.0.0.1');
  return user;
});

// Each key starts from "one\ntwo thr|ee four\nfive". Brackets are a selection.
const SYSTEMS = {
  'Linux x86_64': {
    'Mod+a': '[one\ntwo three four\nfive]',
    'Control+Backspace': 'one\ntwo |ee four\nfive',
    'Control+Shift+End': 'one\ntwo thr[ee four\nfive]',
  },
  MacIntel: {
    'Meta+a': '[one\ntwo three four\nfive]',
    'Control+e': 'one\ntwo three four|\nfive',
    'Control+k': 'one\ntwo thr|\nfive',
    'Meta+ArrowRight': 'one\ntwo three four|\nfive',
    'Meta+Shift+ArrowUp': '[one\ntwo thr]ee four\nfive',
    'Meta+Backspace': 'one\n|ee four\nfive',
    'Alt+Shift+ArrowLeft': 'one\ntwo [thr]ee four\nfive',
    'Alt+Delete': 'one\ntwo thr| four\nfive',
  },
};

for (const [platform, keys] of Object.entries(SYSTEMS))
  test(platform, async () => {
    const served = world.site.add(`<textarea id=f rows=4></textarea><script>
      const reset = () => { f.value = 'one\\ntwo three four\\nfive'; f.focus(); f.setSelectionRange(11, 11) };
      const shown = ({ value, selectionStart: from, selectionEnd: to } = f) =>
        value.slice(0, from) + (from === to ? '|' : '[' + value.slice(from, to) + ']') + value.slice(to);
    </script>`);
    const page = await openPage(world, served);
    await (await world.find(served.url)).send('Emulation.setUserAgentOverride', { userAgent: '', platform });
    for (const flags of [[], ['--trusted']])
      for (const [key, expected] of Object.entries(keys)) {
        await page.eval('reset()');
        const { all } = await page.do('press', key, ...flags);
        assert.equal(await page.eval('shown()'), expected, `${key} ${flags}: ${all}`);
        assert.match(all, /^succeeded/);
      }
    await page.do('press', 'Control+a');
    assert.match(await page.eval('shown()'), /^\[.*\]$/s);
  });
