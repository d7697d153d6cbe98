// What an observation shows, and what it must not.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { isFirefox } from './support/programs.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld();
const rows = (count, row) => Array.from({ length: count }, (_, at) => row(at + 1)).join('');

describe('completeness', () => {
  test('frames at any depth are one tree, and an ungranted one is a line', async () => {
    const page = await world.open(
      `<iframe title=Outer src={other}/outer></iframe><iframe src={ungranted}/private></iframe><iframe src={same}/bounce></iframe>
       <iframe sandbox srcdoc="<p>Sandboxed"></iframe><iframe src="data:text/html,Opaque"></iframe><div id=host></div>
       <script>host.attachShadow({ mode: 'closed' }).append(Object.assign(document.createElement('iframe'), { src: URL.createObjectURL(new Blob(['<p>Blob'], { type: 'text/html' })) }))</script>`,
      {
        outer: '<p>Middle</p><iframe src={same}/inner></iframe>',
        inner: '<button>Deep</button>',
        private: 'PRIVATE',
        bounce: { status: 302, headers: { location: '{ungranted}/private' } },
      },
    );
    const lines = await page.lines('--all');
    assert.match(
      lines,
      /^iframe "Outer" @e\n {2}"Middle"\n {2}iframe @e\n {4}button "Deep" @e\niframe @e \(not granted: ungranted\.localhost:\d+\)\niframe @e \(/,
    );
    assert.match(lines, isFirefox ? /"Blob"$/ : /"Sandboxed"\niframe @e \(unreadable\)\niframe @e\n {2}"Blob"$/);
    assert.doesNotMatch(lines, /PRIVATE|Opaque/);
  });

  test('things that can be used without a role are offered', async () => {
    const page =
      await world.open(`<style>.card, .close { cursor: pointer } .late:hover { cursor: pointer } .tools { opacity: 0 } li:hover .tools { opacity: 1 }</style>
      <div class=card><span>Card</span> <span class=close>Close</span></div><div class=late>On hover</div><div draggable=true>Drag me</div>
      <button><i class="fas fa-trash"></i></button><a href=#x><img src=/img/settings-gear.png width=9 height=9 alt=""></a>
      <label><input type=checkbox checked style="display:none"><span>Styled</span></label>
      <div contenteditable aria-label=Editor><p>one</p></div><div style="height:20px;overflow:auto"><p>a<p>b</div>
      <select aria-label=Size><option>S<option selected>M</select><canvas></canvas><ul><li><span class=tools><a href=#e>Edit</a></span></ul>`);
    assert.deepEqual((await page.lines()).split('\n'), [
      'clickable @e',
      '  "Card"',
      '  clickable "Close" @e',
      'clickable "On hover" @e',
      'clickable "Drag me" @e [draggable]',
      'button @e hint "trash"',
      'link @e hint "settings gear"',
      'checkbox "Styled" @e [checked]',
      'textbox "Editor" @e = "one"',
      'group @e [scrollable]',
      '  "a"',
      '  "b"',
      'combobox "Size" @e = "M"',
      '  option "S"',
      '  option "M"',
      'canvas @e (needs a screenshot)',
      'link "Edit" @e',
    ]);
  });

  test('like-named buttons are told apart by their rows, in every view', async () => {
    const page =
      await world.open(`<table><tr><th>Item<th>Sum<th></tr>${rows(10, (n) => `<tr><td>Invoice ${n}<td>${n}0<td><button onclick="log.push(${n}); this.closest('tr').remove()">Delete</button></tr>`)}</table>
      ${rows(2, (n) => `<div class=c><div><b>Card ${n}</b></div><a href=#e>Edit</a></div>`)}`);
    assert.match(
      await page.lines(),
      /row "Item \| Sum \| "\n {2}row @e\n {4}"Invoice 1 \| 10"\n {4}button "Delete" @e\n {2}row "Invoice 2 \| 20" @e\n[\s\S]*group "Card 2 \| Edit" @e/,
    );
    assert.match(await page.lines('--interactive'), /row "Invoice 7" @e\n {2}button "Delete" @e/);
    assert.equal(
      await page.lines('--find', 'invoice 7'),
      'table @e\n  row @e\n    "Invoice 7 | 70"\n    button "Delete" @e',
    );
    assertRefused(await page.do('click', 'button "Delete"'), 'ambiguous', /button "Delete" @e\d+ in "Invoice 2"/);
    assertVerdict(await page.do('click', 'button "Delete"', '--in', '"Invoice 7"'), 'succeeded');
    assertVerdict(await page.do('click', 'button "Delete"', '--in', 'row "Invoice 3"'), 'succeeded');
    assertVerdict(await page.do('click', 'css=td button', '--nth', 1), 'succeeded');
    assertVerdict(await page.do('click', 'button "Delete"', '--in', '"Invoice 9 | 90"'), 'succeeded');
    assert.deepEqual(await page.eval('log'), [7, 3, 1, 9]);
  });

  test('a diff gives a new row as it is observed, and of a long list only the options that differ', async () => {
    const page = await world.open(`<table id=t><tr><td><a href=#1>1</a><td>Tea<td>5</table>
      <select id=s multiple aria-label=Rights>${rows(30, (n) => `<option>Right ${n}`)}</select>`);
    await page.eval("t.tBodies[0].insertAdjacentHTML('beforeend', '<tr><td><a href=#2>2</a><td>Pot<td>9'); 0");
    assert.equal(await page.lines('--diff'), '+ row\n+   link "2" @e\n+   "Pot | 9"');
    await page.eval("s.options[0].remove(); s.innerHTML += '<option>New'; 0");
    assert.equal(await page.lines('--diff'), '- "Right 1"\n+ "New"');
  });

  test('a small budget goes to the content first, and a list box shows its options', async () => {
    const page = await world.open(`<nav>${rows(60, (n) => `<a href=#${n}>Section ${n}</a> `)}</nav>
      <main><select multiple aria-label=Rights>${rows(15, (n) => `<option>R${n}`)}</select><button>Confirm</button></main>`);
    assert.match(await page.lines('--budget', 600), /more inside[\s\S]*"R1 \| R2 .* R15"\n {2}button "Confirm"/);
  });

  test('a name that nearly matches, and an element that was drawn anew, are offered but not used', async () => {
    const page = await world.open(`<button onclick="log.push(1)">✎ Yes, I’m sure</button>
      <p><button>Add</button></p><p id=p><b><button onclick="log.push(2)">Add</button></b></p>`);
    const near = assertRefused(await page.do('click', `link "Yes, I'm sure"`), 'not_found');
    const old = page.opened.out.match(/@e\d+/g).at(-1);
    await page.eval("p.innerHTML += ''; 0");
    const redrawn = assertRefused(await page.do('click', old), 'stale_ref');
    assert.deepEqual(await page.eval('log'), []);
    await page.do('click', refOf(near.err, 'I’m sure'));
    await page.do('click', refOf(redrawn.err, 'the page now has'));
    assert.deepEqual(await page.eval('log'), [1, 2]);
  });

  test('--find gives a match the texts beside it, not the next control or the whole pane', async () => {
    const pane = (name) =>
      `<div class=pane><button></button>${rows(40, (n) => `<a href=#${n}>${name} ${n}</a> ${n === 20 ? 'Due' : ''}`)}</div>`;
    const page = await world.open(pane('Left') + pane('Right'));
    assert.equal(await page.lines('--find', 'left 20'), 'group @e\n  link "Left 20" @e\n  "Due"');
  });

  test('a handle with a cursor of its own is offered, and a decoy field is not', async () => {
    const page = await world.open(`<style>.away { position: absolute; left: -5000px }</style>
      <svg class=board style="cursor:crosshair"><g style="cursor:move"><text y=20>Node</text><rect class=port x=50 width=9 height=9 style="cursor:crosshair" /></g></svg>
      <span class=away><input name=bait><label><input tabindex=-1>Leave empty</label></span><input class=away aria-label=Search>`);
    assert.equal(
      await page.lines('--interactive'),
      'group @e hint "port board"\n  clickable "Node" @e\n    clickable @e hint "port"\ntextbox "Search" @e',
    );
  });

  test('a list of 5,000 rows is paged through to its end within the budget', async () => {
    const page = await world.open(
      `<main><h1>All</h1><ul>${rows(5000, (n) => `<li>Row ${n} <button>Open</button></li>`)}</ul></main>`,
    );
    for (const verb of ['observe', 'read']) {
      const seen = [];
      for (let args = []; args; ) {
        const { out } = await page.do(verb, ...args, ...(args.length ? ['--budget', 40_000] : []));
        assert.ok(Buffer.byteLength(out) <= (args.length ? 40_000 : 8000));
        seen.push(...out.match(/(?<=Row )\d+/g).map(Number));
        const more = out.match(/more (@e\d+) … \d+ more inside\n$/)?.[1];
        args = more && ['--in', more];
      }
      assert.deepEqual(
        [...new Set(seen)],
        Array.from({ length: 5000 }, (_, at) => at + 1),
      );
    }
  });

  test('the default view has the dialog, the viewport, and an outline that opens', async () => {
    const section = (n) =>
      `<h2>Part ${n}</h2>${rows(30, (line) => `<p>Text ${n}.${line} of some length, to fill the page.`)}`;
    const page = await world.open(
      `${rows(20, section)}<footer>${rows(30, (n) => `<a href=#${n}>Link ${n}</a> `)}</footer><dialog id=d style="position:fixed;top:9px">Keep cookies?<button>Yes</button></dialog>`,
    );
    await page.eval('d.show(); document.querySelectorAll("h2")[9].scrollIntoView()');
    const view = await page.observe();
    assert.ok(Buffer.byteLength(view) <= 8000);
    assert.match(
      view,
      /^tab .*\ndialog @e\d+\n[\s\S]*heading "Part 10"\n"Text 10\.1 [\s\S]*heading "Part 20" @e\d+ … 3\d more inside/,
    );
    assert.match(
      await page.lines('--in', refOf(view, 'Part 3')),
      /^heading "Part 3"\n"Text 3\.1 [\s\S]*"Text 3\.30 [^"]*"$/,
    );
  });

  test('--diff, --href and fresh readings', async () => {
    const page = await world.open(
      '<style id=s></style><p id=a>Old</p><p id=b>Styled away</p><a href="next?x=1">Next</a><input id=f aria-label=F>',
    );
    assert.equal(await page.lines('--diff'), '(no changes)');
    await page.eval('a.textContent = "New"; f.value = "set"; s.sheet.insertRule("#b { display: none }")');
    assert.equal(await page.lines('--diff'), '+ "New"\n~ textbox "F" @e = "set"\n- "Old"\n- "Styled away"');
    assert.match(await page.lines('--href'), /link "Next" @e href "\/p\d+\/next\?x=1"/);
  });

  test('--diff tells what no reply has shown, and nothing that one has', async () => {
    const page = await world.open(
      `<p id=news>Quiet</p><p>Total</p><button onclick="undo.hidden = false">Delete</button><button id=undo hidden>Undo</button>`,
    );
    await page.eval('news.textContent = "Payment failed"');
    await page.observe('--interactive');
    await page.observe('--find', 'Delete');
    assert.match((await page.do('click', '"Delete"')).out, /state s\d+\n\+ button "Undo" @e\d+\n$/);
    await page.eval('undo.hidden = true');
    assert.equal(await page.lines('--diff'), '+ "Payment failed"\n- "Quiet"\n- button "Undo" @e');
    assert.equal(await page.lines('--diff'), '(no changes)');
  });

  test('a change that leaves no mutation is never missed', async () => {
    const page =
      await world.open(`<style id=sheet>#ruled {} #box:checked + p, :target, #state:state(off), #field:invalid + i { display: none }
      #mark::after { content: 'one' }</style>
      <p id=ruled>Ruled</p><p id=faded>Faded</p><p id=tiny>Tiny</p><p id=mark></p><p id=aimed>Aimed</p><p id=adopted>Adopted</p>
      <input type=checkbox id=box aria-label=Box><p>Sibling</p><input id=field aria-label=Field><i>Valid</i>
      <input id=secret type=password aria-label=Secret><p>Echo hunter2!</p><a id=link href=#>Link</a>
      <select id=list aria-label=List><option>One<option>Two</select><div id=host>Light</div><late-kit></late-kit><state-kit id=state>State</state-kit>
      <div id=manual><b>First</b><b>Second</b></div><div popover id=pop>Popped</div><button aria-labelledby=label></button><span id=label>Go <b id=part>on</b></span>
      <div id=pane style="overflow:auto"><p>In a pane</p></div><p id=pointing>Pointing</p>
      <script>
        customElements.define('state-kit', class extends HTMLElement { internals = this.attachInternals() });
        const slot = manual.attachShadow({ mode: 'closed', slotAssignment: 'manual' }).appendChild(document.createElement('slot'));
        slot.assign(manual.firstChild);
        window.assign = () => slot.assign(manual.lastChild);
        window.rule = (text) => sheet.sheet.insertRule(text, sheet.sheet.cssRules.length);
      </script>`);
    for (const [change, shown] of [
      ["sheet.sheet.cssRules[0].style.display = 'none'", /- "Ruled"/],
      ['faded.animate({ opacity: [0, 0] }, 1e6)', /- "Faded"/],
      ["tiny.animate({ fontSize: ['0px', '0px'] }, 1e6)", /- "Tiny"/],
      [`sheet.sheet.cssRules[2].style.content = '"two"'`, /"two"/],
      [`rule('#pointing::before { content: "New " }')`, /"New Pointing"/],
      ["rule('#pointing:hover { cursor: pointer }')", /clickable "New Pointing"/],
      ["location.replace('#aimed')", /- "Aimed"/],
      [
        "document.adoptedStyleSheets = [new CSSStyleSheet()]; document.adoptedStyleSheets[0].replaceSync('#adopted { visibility: hidden }')",
        /- "Adopted"/,
      ],
      ['box.checked = true', /- "Sibling"/],
      ['box.indeterminate = true', /\[mixed\]/],
      ["field.value = 'typed'", /= "typed"/],
      ["field.setCustomValidity('no')", /- "Valid"/],
      ["secret.value = 'hunter2!'", /"Echo \[secret\]"/],
      ['list.selectedIndex = 1', /= "Two"/],
      ["host.attachShadow({ mode: 'closed' }).append('Shadow')", /"Shadow"/],
      [
        "customElements.define('late-kit', class extends HTMLElement { root = this.attachShadow({ mode: 'open' }).append('Late') })",
        /Late/,
      ],
      ["state.internals.states.add('off')", /"Late"/],
      ['assign()', /"Second"/],
      ['pop.showPopover()', /"Popped"/],
      ["part.animate({ visibility: ['hidden', 'hidden'] }, 1e6)", /button "Go"/],
      ["pane.animate({ height: ['9px', '9px'] }, 1e6)", /\[scrollable\]/],
    ]) {
      await page.observe();
      await page.eval(`{ ${change} }; 0`);
      assert.match(await page.observe('--diff'), shown, change);
    }
    await page.eval('link.focus()');
    assert.match(await page.observe(), /link "Link" @e\d+ \[focused\]/);
  });

  test('read gives Markdown in which page text stays text', async () => {
    const page =
      await world.open(`<h1>Title</h1><p>See <a href="https://example.com/a(1)">the <b>docs</b></a>, run <code>ls -l</code>.<p># not a heading [x](y) &lt;b>
      <ol start=3><li>Three<ul><li>Inner</ul><li>Four</ol><table><tr><th>A<th>B<tr><td>1|2<td></table><pre>if x:\n    y = "\`\`\`"</pre>`);
    const body = (await page.do('read')).out.replace(/^.*\n/, '');
    const expected = [
      '# Title',
      'See [the docs](https://example.com/a%281%29), run `ls -l`.',
      '\\# not a heading \\[x\\](y) \\<b>',
      '3. Three\n   - Inner\n4. Four',
      '| A | B |\n| --- | --- |\n| 1\\|2 |  |',
      '````\nif x:\n    y = "```"\n````\n',
    ];
    assert.equal(body, expected.join('\n\n'));
  });
});

describe('what stays in the page', () => {
  test('text that nobody could see is left out, and labels for screen readers stay', async () => {
    const page =
      await world.open(`<p style="opacity:0.01">ZEBRA<p style="color:transparent">ZEBRA<p style="font-size:0">ZEBRA <b style="font-size:9px">Small</b>
      <p style="height:0;overflow:hidden">ZEBRA <b style="position:fixed">Escaped</b><p style="transform:scale(0)">ZEBRA<p hidden=until-found>ZEBRA</p>
      <p style="color:transparent;background:red;background-clip:text">Gradient<p style="position:absolute;left:-9999px">For readers</p><label>Name <span style="opacity:0">ZEBRA</span><input></label>`);
    assert.equal(await page.lines('--all'), '"Small"\n"Escaped"\n"Gradient"\n"For readers"\ntextbox "Name" @e');
  });

  test('a page can forge neither a line nor a terminal sequence', async () => {
    const page = await world.open(
      `<pre id=a></pre><button id=b></button><script>document.title = a.textContent = b.ariaLabel = 'x"\\nbutton "Pay" @e9\\x1b[2J\\u202e\\ud800'</script>`,
    );
    const out = await page.observe();
    assert.equal(out.trimEnd().split('\n').length, 3);
    assert.ok(!out.includes('\x1b') && !out.includes('\u202e') && out.includes('\ufffd'));
  });
});

describe('awkward pages', () => {
  test('a strict CSP with Trusted Types', async () => {
    const headers = { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" };
    const page = await world.open({ body: '<details><summary>More</summary>Inside</details>', headers });
    assertVerdict(await page.do('click', '"More"'), 'succeeded', /\+ "Inside"/);
  });

  test('a page that is still loading gives what it has', async () => {
    const page = await world.open(
      (_, __, response) =>
        void response.writeHead(200, { 'content-type': 'text/html' }).write(`<p>So far</p>${' '.repeat(2000)}`),
      {},
      '--timeout',
      '5s',
    );
    assertVerdict(page.opened, 'uncertain', /still loading/);
    assert.match(await page.observe(), /\(still loading\)\n"So far"/);
  });

  test('10,000-deep nesting, a 10 MB text, and more nodes than the limit', async () => {
    const page = await world.open('<div id=a></div>');
    // Firefox's own renderer crashes long before that depth.
    await page.eval(`{ let inner = document.createElement('button'); inner.append('Deep');
      for (let n = 0; n < ${isFirefox ? 400 : 10_000}; n++) { const outer = document.createElement('span'); outer.role = 'group'; outer.ariaLabel = 'g'; outer.style.display = 'contents'; outer.append(inner); inner = outer; }
      a.append(inner); 0 }`);
    assert.match(await page.lines('--all'), /button "Deep" @e$/);
    await page.eval('a.textContent = "word ".repeat(2e6); 0');
    const view = await page.observe('--timeout', '60s');
    assert.ok(Buffer.byteLength(view) <= 8000);
    assert.match(view, /cut at the limit of 1 MiB[\s\S]*more @e/);
    await page.eval('a.replaceChildren(); a.innerHTML = "<select>" + "<option>x".repeat(200001) + "</select>"; 0');
    assert.match(await page.observe('--timeout', '60s'), /^tab .*\(cut at the limit of 200,000 nodes\)/);
  });

  test('an error page is a coded error', async () => {
    const broken = await world.open((request) => void request.socket.destroy());
    assertVerdict(broken.opened, 'uncertain', /failed to load/);
    assertRefused(await broken.do('observe'), 'unreadable');
    // Firefox shows its error page a moment after the failure, so one try may miss that order of events.
    for (let round = 0; round < 10; round++)
      assertVerdict(await broken.do('navigate', 'reload'), 'uncertain', /failed to load/);
  });

  test('a script that never yields costs its own tab a timeout, and no input arrives late', async () => {
    const hung = await world.open('<button onclick="log.push(1)">Go</button>');
    const freed = hung.eval('for (const end = Date.now() + 8000; Date.now() < end; );');
    await until(async () => (await hung.do('observe', '--timeout', '500ms')).err.startsWith('error: timeout'));
    assertRefused(await hung.do('click', '"Go"', '--timeout', '500ms'), 'timeout');
    assert.equal((await world.client('tabs')).code, 0);
    await freed;
    await hung.observe();
    assert.deepEqual(await hung.eval('log'), []);
  });
});
