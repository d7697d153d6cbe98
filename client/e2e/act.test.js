// Each verb, by what the page saw.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { shoot } from './support/picture.js';
import { scratch } from './support/programs.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, NEEDS_DEBUGGER, refOf, sharedWorld, stateOf } from './support/world.js';

const world = sharedWorld();
const SHOW =
  '<p id=out style="position:fixed;right:0;top:0"></p><script>function did(what) { log.push(what); out.textContent += "x"; }</script>';
const listen = (id, types, what = 'event.type') =>
  `<script>for (const type of '${types}'.split(' ')) ${id}.addEventListener(type, (event) => did(${what}))</script>`;

for (const mode of [[], ['--trusted']]) {
  describe(mode.length ? 'trusted input' : 'synthetic input', () => {
    const it = (name, html, more, body) =>
      test(name, mode.length ? NEEDS_DEBUGGER : {}, async () => {
        const page = await world.open(SHOW + html, more);
        await body(page, async (...args) => assertVerdict(await page.do(...args, ...mode), 'succeeded'));
      });

    it(
      'click sends the whole sequence once',
      `<button id=b>Go</button>${listen('b', 'pointerdown mousedown focus pointerup mouseup click', 'event.type + " " + (event.type === "focus" || event.isTrusted)')}`,
      {},
      async (page, succeeds) => {
        await succeeds('click', '"Go"');
        assert.deepEqual(
          await page.eval('log'),
          ['pointerdown', 'mousedown', 'focus', 'pointerup', 'mouseup', 'click'].map(
            (type) => `${type} ${type === 'focus' || mode.length > 0}`,
          ),
        );
      },
    );

    it(
      'double, right, held and repeated clicks, and hover',
      `<button id=b oncontextmenu="return false">Go</button><p id=p>Here</p>${listen('b', 'click dblclick contextmenu', 'event.type + (event.shiftKey ? "+shift" : "")')}${listen('p', 'mouseenter')}`,
      {},
      async (page, succeeds) => {
        for (const flags of [['--dbl'], ['--right'], ['--hold', 'Shift'], ['--times', 2]])
          await succeeds('click', '"Go"', ...flags);
        await succeeds('hover', '"Here"');
        assert.deepEqual(await page.eval('log'), [
          'click',
          'click',
          'dblclick',
          'contextmenu',
          'click+shift',
          'click',
          'click',
          'mouseenter',
        ]);
      },
    );

    it(
      'fill replaces and commits; type adds key by key',
      `<input id=f aria-label=F value=old>${listen('f', 'change keyup', 'event.type === "change" ? f.value : event.keyCode')}`,
      {},
      async (page, succeeds) => {
        await succeeds('fill', 'textbox "F"', '你好 👩‍💻');
        await succeeds('type', 'textbox "F"', 'a!я');
        await succeeds('press', 'Backspace');
        await succeeds('press', 'Enter');
        assert.deepEqual(await page.eval('log.filter((code) => code !== 16)'), [
          ...(mode.length ? [] : [229]),
          '你好 👩‍💻',
          65,
          49,
          0,
          8,
          '你好 👩‍💻a!',
          13,
        ]);
        assert.match((await succeeds('fill', 'textbox "F"', '你好 👩‍💻a!')).out, /nothing changed/);
      },
    );

    it(
      'keys move the focus, toggle, select, close and submit',
      `<dialog id=d><form onsubmit="did(a.value + c.checked); return false"><input id=a aria-label=A value=gone><input id=c type=checkbox aria-label=C><button>Send</button></form></dialog><script>d.showModal()</script>`,
      {},
      async (page, succeeds) => {
        await succeeds('press', 'Control+a', 'textbox "A"');
        await succeeds('press', 'z');
        assert.match((await succeeds('press', 'Tab')).out, /focus on checkbox "C"/);
        for (const key of ['Space', 'Shift+Tab', 'Enter', 'Escape']) await succeeds('press', key);
        assert.deepEqual(await page.eval('[log, d.open]'), [['ztrue'], false]);
      },
    );

    it(
      'frames across sites, below the fold, inside shadow roots',
      '<div style="height:2000px"></div><iframe src={other}/frame style="margin-left:90px;border:9px solid;padding:7px"></iframe>',
      {
        frame: `${SHOW}<div style="height:400px"></div><div><template shadowrootmode=closed><input aria-label=Inner onchange="did(this.value)"><label><input type=checkbox onclick="did(event.isTrusted)">Box</label></template></div>`,
      },
      async (page, succeeds) => {
        await succeeds('fill', 'textbox "Inner"', 'deep');
        await succeeds('check', '"Box"');
        assert.match((await succeeds('check', '"Box"')).out, /nothing changed/);
        await succeeds('uncheck', '"Box"');
        assert.deepEqual(await page.eval('log', 'frame'), ['deep', mode.length > 0, mode.length > 0]);
      },
    );

    it(
      'drags move in steps, as pointer or as drag and drop',
      `<div id=k style="cursor:grab;width:60px;user-select:none" onpointerdown="this.setPointerCapture(event.pointerId); from = event.clientX; moves = 0" onpointermove="window.moves++" onpointerup="did([Math.round(event.clientX - from), moves > 5])">Knob</div>
      <div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div><div style="margin-top:90px" ondragover="return false" ondrop="did(event.dataTransfer.getData('text/plain')); return false">Bin</div>`,
      {},
      async (page, succeeds) => {
        await succeeds('drag', '"Knob"', '--by', '200,0');
        await succeeds('drag', '"Card"', '"Bin"');
        assert.deepEqual(await page.eval('log'), [[200, true], 'card']);
      },
    );
  });
}

test('select by label or value, one or many', async () => {
  const page = await world.open(
    `${SHOW}<select id=a aria-label=A><option value=0>1<option value=1>2<option value=jp>Japan<option disabled>Peru</select><select id=m multiple aria-label=M><option>R<option>G<option>B</select>${listen('a', 'change', 'a.value')}`,
  );
  assertRefused(await page.do('select', 'combobox "A"', '1'), 'ambiguous', /label=/);
  assertRefused(await page.do('select', 'combobox "A"', 'Chad'), 'no_such_option', /"Japan"/);
  assertRefused(await page.do('select', 'combobox "A"', 'Peru'), 'disabled');
  for (const args of [
    ['combobox "A"', 'japan'],
    ['combobox "A"', 'value=1'],
    ['listbox "M"', 'R', 'B'],
  ])
    assertVerdict(await page.do('select', ...args), 'succeeded');
  assert.deepEqual(await page.eval('[log, [...m.selectedOptions].map((option) => option.value)]'), [
    ['jp', '1'],
    ['R', 'B'],
  ]);
});

test('paste gives text or HTML, and HTML cannot bring a script', async () => {
  const page = await world.open(
    '<div id=e contenteditable aria-label=E></div><textarea id=t aria-label=T>a</textarea>',
  );
  assertVerdict(
    await page.do(
      'paste',
      'textbox "E"',
      '--html',
      '<b onclick="log.push(1)">Bold</b><img src=x onerror="log.push(2)">',
    ),
    'succeeded',
  );
  assertVerdict(await page.do('paste', 'textbox "T"', '--from-env', 'WORDS', { env: { WORDS: 'b\nc' } }), 'succeeded');
  assert.deepEqual(await page.eval('[e.innerHTML, t.value, log]'), ['<b>Bold</b>', 'ab\nc', []]);
});

test('scroll finds the real scroller, and shows what came into view', async () => {
  const lines = Array.from({ length: 300 }, (_, at) => `<p>Line ${at}`).join('');
  const page = await world.open(
    `<body style="margin:0;overflow:hidden"><div id=pane style="height:100vh;overflow:auto">${lines}</div>`,
  );
  assertVerdict(await page.do('scroll', 'up'), 'uncertain', /at the top/);
  assertVerdict(await page.do('scroll', 'down'), 'succeeded', /% down/);
  assert.ok((await page.eval('pane.scrollTop')) > 300);
  assertVerdict(await page.do('scroll', 'bottom'), 'succeeded', /at the bottom[\s\S]*"Line 299"/);
  assertVerdict(await page.do('scroll', '"Line 150"'), 'succeeded', /"Line 149"/);
  assertVerdict(await page.do('scroll', '"Line 150"'), 'succeeded');
});

test('upload reaches hidden inputs, picker buttons and drop zones', async () => {
  const file = path.join(scratch(), 'résumé 1.txt');
  fs.writeFileSync(file, 'x'.repeat(4_000_001));
  const page =
    await world.open(`${SHOW}<script>const got = async ([file]) => did([file.name, file.type, (await file.text()).length])</script>
    <label>Attach<input type=file hidden onchange="got(this.files)"></label>
    <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { got(this.files) } }).click()">Pick</button>
    <div ondragover="return false" ondrop="got(event.dataTransfer.files); return false">Drop here</div><button>Dead</button>`);
  assertRefused(await page.do('upload', '"Attach"', `${file}.missing`), 'not_found');
  assertRefused(await page.do('upload', '"Attach"', file, file), 'bad_value', /one file/);
  for (const target of ['"Attach"', '"Pick"', '"Drop here"'])
    assertVerdict(await page.do('upload', target, file), 'succeeded');
  assertVerdict(await page.do('upload', '"Dead"', file), 'uncertain');
  assert.deepEqual(await page.eval('log'), Array(3).fill(['résumé 1.txt', 'text/plain', 4_000_001]));
  assertVerdict(await page.do('navigate', page.at('localhost')), 'succeeded');
  assertRefused(await page.do('upload', '"Attach"', file), 'not_granted', /--permission upload/);
});

test("waiting shows a hidden tab of the agents' own, so that it draws", async () => {
  const page = await world.open('<p id=out></p>');
  await world.open('In front');
  await page.eval("void requestAnimationFrame(() => { out.textContent = 'Drawn'; })");
  assert.match((await page.do('wait', '--text', 'Drawn')).out, /^done/);
});

test('a drag can end at a point of the last screenshot', async () => {
  const page = await world.open(
    `<button>Piece</button><script>onpointerup = ({ x, y }) => document.body.append(log[0] = 'at ' + [x, y])</script>`,
  );
  await shoot(page, '--max', '4000');
  assertVerdict(await page.do('drag', '"Piece"', '300,200'), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['at 300,200']);
});

test('a drag ends in the part of a large destination that its pane shows', async () => {
  const page = await world.open(`<button>Node</button><div style="width:200px;height:200px;overflow:auto">
    <div role=region aria-label=Canvas style="width:5000px;height:5000px" onmouseup="log.push(1); this.append(' Node')">Empty</div></div>`);
  assertVerdict(await page.do('drag', '"Node"', 'region "Canvas"'), 'succeeded');
  assert.deepEqual(await page.eval('log'), [1]);
});

test('history, reload and wait', async () => {
  const page = await world.open('<h1>First</h1><a href=next>Next</a>', { next: '<h1 id=h>Second</h1>' });
  assertRefused(await page.do('navigate', 'back'), 'not_found');
  assertVerdict(await page.do('click', '"Next"'), 'succeeded', /navigated\n.*\/next\nheading "Second"/);
  assertVerdict(await page.do('navigate', 'back'), 'succeeded', /heading "First"/);
  assertVerdict(await page.do('nav', 'forward'), 'succeeded', /heading "Second"/);
  assertVerdict(await page.do('navigate', 'reload'), 'succeeded');
  assertRefused(await page.do('wait', '--text', 'Done', '--timeout', '300ms'), 'timeout');
  const waits = [
    ['--text', 'done'],
    ['--gone', 'Second'],
    ['--url', '/p*/end'],
  ].map((args) => page.do('wait', ...args));
  await page.eval('h.textContent = "Done"; history.pushState(0, "", "end")', 'next');
  assert.deepEqual(
    (await Promise.all(waits)).map(({ code }) => code),
    [0, 0, 0],
  );
});

describe('act', () => {
  const FORM = `${SHOW}<form onsubmit="did([a.value, s.value, c.checked]); return false"><input id=a aria-label=A><select id=s aria-label=S><option>x<option>y</select><input id=c type=checkbox aria-label=C><button type=button>Dead</button><button type=button disabled>Off</button><button>Send</button></form>`;
  const start = async () => {
    const page = await world.open(FORM);
    const view = page.opened.out;
    return {
      page,
      ref: (name) => refOf(view, `"${name}"`),
      act: (steps, ...flags) => page.do('act', '--state', stateOf(view), JSON.stringify(steps), ...flags),
    };
  };

  test('a whole form is one call, which spends its state', async () => {
    const { page, ref, act } = await start();
    const steps = [
      { action: 'setText', ref: ref('A'), text: 'te' },
      { action: 'typeText', ref: ref('A'), text: 'a' },
      { action: 'select', ref: ref('S'), options: ['y'] },
      { action: 'check', ref: ref('C') },
      { action: 'press', ref: ref('Send') },
    ];
    assertVerdict(
      await act(steps),
      'succeeded',
      /5 of 5 steps done\n1 succeeded: filled[\s\S]*~ textbox "A" @e\d+ = "tea"/,
    );
    assertRefused(await act(steps), 'stale_state');
    assert.deepEqual(await page.eval('log'), [['tea', 'y', true]]);
  });

  test('all refs and steps are checked first', async () => {
    const { page, ref, act } = await start();
    const fill = { action: 'setText', ref: ref('A'), text: 'tea' };
    assertRefused(await act([fill, { action: 'press', ref: '@e999' }]), 'stale_ref', /step 2/);
    assertRefused(await act([fill, { action: 'press', key: 'Entr' }]), 'bad_value', /step 2/);
    assertRefused(await act([fill, { action: 'click', ref: ref('C'), txet: 1 }]), 'usage');
    assertRefused(await act(Array(21).fill(fill)), 'too_large', /20/);
    assert.equal(await page.eval('a.value'), '');
    assertVerdict(await act(Array(20).fill(fill)), 'succeeded');
  });

  for (const [name, second] of [
    ['Dead', 'uncertain'],
    ['Off', 'disabled'],
  ]) {
    test(`it stops at a step that is ${second}, and never exits 1 after input`, async () => {
      const { page, ref, act } = await start();
      const reply = await act(
        [
          { action: 'setText', ref: ref('A'), text: 'tea' },
          { action: 'press', ref: ref(name) },
          { action: 'press', ref: ref('Send') },
        ],
        '--json',
      );
      assert.deepEqual(
        [reply.code, reply.json.steps.map((step) => step.verdict ?? step.error.code)],
        [3, ['succeeded', second]],
      );
      assert.deepEqual(await page.eval('log'), []);
    });
  }
});

describe('refusals leave the page untouched', () => {
  const WITNESS = `<script>for (const type of ['pointerdown', 'click', 'keydown', 'input', 'focusin']) addEventListener(type, () => log.push(type), true)</script>`;

  test('wrong targets and values', async () => {
    const page = await world.open(
      `${WITNESS}<input aria-label=R readonly><div aria-disabled=true><button>Off</button></div><input type=date aria-label=D><button id=g>Gone</button><button id=n>Name</button><button id=h>Hidden</button><select aria-label=S></select>`,
    );
    const view = page.opened.out;
    await page.eval('g.remove(); n.textContent = "Other"; h.hidden = true');
    for (const [code, pattern, ...args] of [
      ['read_only', /R/, 'fill', '"R"', 'x'],
      ['disabled', /Off/, 'click', '"Off"'],
      ['bad_value', /YYYY-MM-DD/, 'fill', '"D"', '03/04/2027'],
      ['bad_value', /Enter/, 'press', 'Entr'],
      ['unsupported', /clipboard/, 'press', 'Control+v'],
      ['wrong_target', /text field/, 'fill', refOf(view, 'Off'), 'x'],
      ['wrong_target', /select/, 'click', '"S"'],
      ['stale_ref', /no longer/, 'click', refOf(view, 'Gone')],
      ['stale_ref', /now button "Other"/, 'click', refOf(view, 'Name')],
      ['not_visible', /Hidden/, 'click', refOf(view, 'Hidden')],
      ['busy', /wrote to this tab/, 'click', '"D"', '--agent', 'other'],
      ['not_found', /nothing matches/, 'click', 'button "Missing"'],
      ['bad_value', /selector/, 'click', 'css=a['],
    ]) {
      assertRefused(await page.do(...args), code, pattern);
    }
    await page.do('release');
    assertRefused(await page.do('click', refOf(view, '"D"'), '--agent', 'other'), 'stale_ref', /never shown/);
    assert.deepEqual(await page.eval('log'), []);
  });

  test('a row that has become another, though its button reads the same', async () => {
    const page = await world.open(
      `${WITNESS}<ul><li><span id=a>Draft</span><button>Delete</button><li id=last><span>Contract</span><button>Delete</button></ul>`,
    );
    await page.eval('a.textContent = "Contract"; last.remove()');
    assertRefused(await page.do('click', refOf(page.opened.out, 'Delete')), 'stale_ref', /"Draft"/);
    assert.deepEqual(await page.eval('log'), []);
  });

  test('a ref outlasts a redraw, but passes neither to another row nor to the twin of a hidden element', async () => {
    const page = await world.open(`<button onclick="draw()">Redraw</button><p role=status id=out></p><div id=app></div>
      <div id=one><button>Send</button></div><div id=two hidden><button onclick="log.push('sent')">Send</button></div>
      <script>names = ['Ada', 'Bo', 'Cy'];
      draw = () => { out.textContent += '.'; app.innerHTML = '<ul>' + names.map((name) =>
        \`<li>\${name} <button onclick="log.push('\${name}'); draw()">Pay</button>\`).join('') + '</ul>' }; draw()</script>`);
    const { out } = await page.do('observe', '--all');
    const [ada, bo, cy] = [...out.matchAll(/"Pay" (@e\d+)/g)].map(([, ref]) => ref);
    const steps = JSON.stringify([bo, ada].map((ref) => ({ action: 'click', ref })));
    assert.doesNotMatch(
      assertVerdict(await page.do('act', '--state', stateOf(out), steps), 'succeeded').out,
      /replaced/,
    );
    await page.eval("names = ['Cy', 'Di', 'Bo']; draw(); one.hidden = true; two.hidden = false");
    assertRefused(await page.do('click', ada), 'stale_ref');
    assertRefused(await page.do('click', refOf(out, 'Send')), 'not_visible');
    assertVerdict(await page.do('click', cy), 'succeeded');
    assert.deepEqual(await page.eval('log'), ['Bo', 'Ada', 'Cy']);
  });

  test('a cover is given a moment, then named with a ref that works', async () => {
    const page = await world.open(
      `${SHOW}<button onclick="did('buy')">Buy</button><div id=c style="position:fixed;inset:0" onpointerup="this.style.opacity = 0; did('cover')">Cookie notice</div>`,
    );
    const { err } = assertRefused(await page.do('click', '"Buy"'), 'covered', /by .*"Cookie notice" @e\d+/);
    assertVerdict(await page.do('click', err.match(/notice" (@e\d+)/)[1]), 'succeeded');
    await page.eval('setTimeout(() => c.remove(), 200)');
    assertVerdict(await page.do('click', '"Buy"'), 'succeeded');
    assert.deepEqual(await page.eval('log'), ['cover', 'buy']);
  });
});

test('an interrupted action is uncertain, and sends nothing more', async () => {
  const page = await world.open(
    '<input id=f aria-label=F onkeydown="for (const end = Date.now() + 20; Date.now() < end; );">',
  );
  for (const end of [(typing) => typing.child.kill('SIGINT'), () => process.kill(world.hosts()[0].pid, 'SIGKILL')]) {
    await page.eval('f.value = ""');
    const typing = page.do('type', '"F"', 'x'.repeat(600));
    await until(() => page.eval('f.value.length > 2'));
    end(typing);
    assertVerdict(await typing, 'uncertain', /cut short/);
    await page.observe();
    const typed = await page.eval('f.value.length');
    assertVerdict(await page.do('hover', '"F"'), 'uncertain');
    assert.ok(typed < 300);
    assert.equal(await page.eval('f.value.length'), typed);
  }
});
