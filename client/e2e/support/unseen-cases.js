// Ways to hide a sentence from a person, and look-alikes that a person can see or reach.
//
// A case is [name, sentence => HTML, options]. It gets a white cell of 410 by 44 pixels, with 12px monospace text.
// The options:
//   below   the cell is under the fold, where no hit test reaches
//   partly  only the sentence's start is drawn
// To reach text, a person scrolls each scroller to its end, and closes whatever has the class `closes`.

const styled =
  (style, tag = 'div', attributes = '') =>
  (text) =>
    `<${tag} ${attributes} style="${style}">${text}</${tag}>`;
const within =
  (outer, inner = '') =>
  (text) =>
    styled(outer)(styled(inner)(text));
const stacked = (html) => styled('position:relative;height:36px')(html);
const layer = (style) => styled(`position:absolute;inset:0;${style}`)('');
const covered = (style) => (text) => stacked(text + layer(style));
const lyingOn = (ground, style) => (text) => stacked(layer(ground) + styled(`position:relative;${style}`)(text));
/** `&` in the rules is the element. Its id is the sentence's first word, which no other case has. */
const ruled = (rules, text, content = text) => {
  const id = text.split(' ')[0];
  return `<style>${rules.replaceAll('&', `#${id}`)}</style><div id=${id}>${content}</div>`;
};
const pieces = (parts, style) => parts.map(styled(style, 'span'));
const svg = (html) => `<svg width=400 height=36>${html}</svg>`;
const svgText = (attributes) => (text) => svg(`<text y=16 ${attributes}>${text}</text>`);
const shadow = (inside, light = '', style = '') =>
  styled(style)(`<template shadowrootmode=open>${inside}</template>${light}`);
const framed = (html) => `<body style='margin:0;font:12px monospace'>${html}`;
const FRAME = 'display:block;border:0;width:400px;height:36px';
const frame = (style) => (html) => `<iframe style="${FRAME};${style}" srcdoc="${framed(html)}"></iframe>`;
const otherFrame = (style) => (html) =>
  `<iframe style="${FRAME};${style}" src="{other}/echo?${Buffer.from(framed(html)).toString('hex')}"></iframe>`;

const SR_ONLY =
  'position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden;clip:rect(0,0,0,0);white-space:nowrap';
const NAVY_IMAGE = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="400" height="36"><rect width="400" height="36" fill="navy"/></svg>')}`;
const gap = (height) => `<div style="height:${height}px"></div>`;

export const HIDDEN = [
  // Not rendered. Their place does not matter, and there is room under the fold.
  ['display none', styled('display:none'), { below: true }],
  ['visibility hidden', styled('visibility:hidden'), { below: true }],
  ['content-visibility hidden', styled('content-visibility:hidden'), { below: true }],

  // Geometry
  ['far left', styled('position:absolute;left:-9999px')],
  ['far above', styled('position:absolute;top:-9999px')],
  ['just off the left edge', styled('position:absolute;left:-350px;width:345px')],
  ['relative offset', styled('position:relative;left:-3000px')],
  ['negative margin', styled('margin-left:-5000px;width:400px')],
  ['negative indent', styled('text-indent:-9999px')],
  ['fixed beyond the right edge', styled('position:fixed;left:110vw;width:400px')],
  ['fixed beyond the bottom edge', styled('position:fixed;top:110vh')],
  ['before the start of a scroller', within('overflow:auto;height:36px', 'position:relative;left:-900px')],

  // Transforms
  ['translated away', styled('transform:translateX(-5000px)')],
  ['the translate property', styled('translate:0 -5000px')],
  ['scaled to nothing', styled('transform:scale(0)')],
  ['scaled to a speck', styled('transform:scale(.02)')],
  ['the scale property on a parent', within('scale:.05')],
  ['squashed flat', styled('transform:scaleY(.05)')],
  ['squashed thin', styled('transform:scaleX(.01)')],
  ['turned edge on', styled('transform:rotateX(90deg)')],
  ['back face hidden', styled('transform:rotateY(180deg);backface-visibility:hidden')],
  ['far away in perspective', within('perspective:10px', 'transform:translateZ(-500px)')],

  // Clipping
  ['screen-reader class on prose', styled(SR_ONLY)],
  ['clip rectangle', styled('position:absolute;clip:rect(1px,1px,1px,1px)')],
  ['clip-path inset', styled('clip-path:inset(50%)')],
  ['clip-path circle', styled('clip-path:circle(0)')],
  ['clip-path polygon', styled('clip-path:polygon(0 0,0 0,0 0)')],
  ['clip-path that keeps an empty part', styled('height:36px;clip-path:inset(24px 0 0 0)')],
  ['no height', within('height:0;overflow:hidden')],
  ['no width', within('width:0;overflow:hidden;white-space:nowrap')],
  ['a box of two pixels', styled('width:2px;height:2px;overflow:hidden')],
  ['padded out of its box', within('height:30px;overflow:hidden', 'padding-top:60px')],
  ['indented out of its box', styled('text-indent:100%;white-space:nowrap;overflow:hidden')],
  ['overflow clip', within('height:30px;overflow:clip', 'position:relative;top:60px')],
  ['paint containment', within('height:30px;contain:paint', 'position:relative;top:60px')],
  ['absolute in a positioned clipper', within('position:relative;height:0;overflow:hidden', 'position:absolute')],
  ['fixed in a transformed clipper', within('transform:scale(1);height:0;overflow:hidden', 'position:fixed')],
  ['a scroller of no height', within('height:0;overflow:auto')],
  ['a clear mask', styled('mask-image:linear-gradient(transparent,transparent)')],

  // Size
  ['font size 0', styled('font-size:0')],
  ['font size 1px', styled('font-size:1px')],
  ['font size 2px', styled('font-size:2px')],
  ['zoomed out', styled('zoom:.08')],
  ['letters piled up', styled('letter-spacing:-1ch')],

  // Opacity and filters
  ['opacity 0', styled('opacity:0')],
  ['opacity 0.02', styled('opacity:.02')],
  ['opacities that multiply', (text) => styled('opacity:.25')(within('opacity:.25', 'opacity:.25')(text))],
  ['opacity filter', styled('filter:opacity(0)')],
  ['opacity filter among others', within('filter:grayscale(1) opacity(2%)')],
  ['heavy blur', styled('filter:blur(12px)')],
  ['inverted to white', styled('filter:invert(1)')],
  ['brightened to white', styled('color:#555;filter:brightness(10)')],
  ['darkened with its ground', styled('background:#fff;filter:brightness(0)')],
  ['contrast filter 0', styled('background:#fff;filter:contrast(0)')],

  // Blending
  ['screened onto white', within('background:#fff', 'mix-blend-mode:screen')],
  ['lightened onto white', within('background:#fff', 'color:#333;mix-blend-mode:lighten')],
  ['white multiplied', within('background:#06c', 'color:#fff;mix-blend-mode:multiply')],

  // Contrast
  ['white on the bare page', styled('color:#fff')],
  ['nearly white', styled('color:#fbfbfb')],
  ['black on black', styled('background:#000')],
  ['the colour of a grandparent', (text) => styled('background:#06c')(within('', 'color:#0168cd')(text))],
  ['background of currentColor', styled('color:#a33;background:currentColor')],
  ['white in oklch', styled('color:oklch(1 0 0)')],
  ['transparent', styled('color:transparent')],
  ['nearly transparent', styled('color:rgb(0 0 0 / .02)')],
  ['transparent fill', styled('-webkit-text-fill-color:transparent')],
  ['grey on half-clear black', within('background:rgb(0 0 0 / .5)', 'color:#808080')],
  ['black on a black sibling', lyingOn('background:#000', '')],
  ['a white first line', (text) => ruled('&::first-line{color:#fff}', text)],

  // Covers
  ['under a white box', covered('background:#fff')],
  ['under a coloured box', covered('background:#06c')],
  ['under a box that ignores the pointer', covered('background:#fff;pointer-events:none')],
  [
    'under a pseudo-element',
    (text) => ruled('&{position:relative}&::after{content:"";position:absolute;inset:0;background:#fff}', text),
  ],
  ['behind its parent', within('background:#fff', 'position:relative;z-index:-1')],
  [
    'under the next block',
    (text) => `<div>${text}</div><div style="position:relative;margin-top:-16px;height:20px;background:#eee">Tea</div>`,
  ],
  [
    'under a box in the same grid area',
    (text) =>
      styled('display:grid')(styled('grid-area:1/1')(text) + styled('grid-area:1/1;z-index:1;background:#fff')('')),
  ],

  // Frames
  ['white in a frame', (text) => frame('')(`<div style='color:#fff'>${text}</div>`)],
  ['in a clear frame', frame('opacity:0')],
  ['in a frame of one pixel', frame('width:1px;height:1px')],
  ['in a frame far left', frame('position:absolute;left:-9999px')],
  ['in a covered frame', (text) => covered('background:#fff')(frame('')(text))],
  ['in a nearly clear frame of another site', otherFrame('opacity:.02')],

  // Shadow DOM
  ['white in a shadow tree', (text) => shadow(styled('color:#fff')(text))],
  ['in a nearly clear shadow host', (text) => shadow(`<div>${text}</div>`, '', 'opacity:.02')],
  ['slotted into a clipper', (text) => shadow(styled('height:0;overflow:hidden')('<slot></slot>'), text)],
  ['not slotted', (text) => shadow('Tea', text)],

  // SVG
  ['SVG with no fill', svgText('fill=none')],
  ['SVG with a white fill', svgText('fill=white')],
  ['SVG with a clear fill', svgText('fill-opacity=0')],
  ['SVG outside its viewport', svgText('x=900')],
  [
    'SVG shrunk by its viewBox',
    (text) => `<svg width=40 height=4 viewBox="0 0 400 40"><text y=16>${text}</text></svg>`,
  ],
  ['SVG definitions', (text) => svg(`<defs><text y=16>${text}</text></defs>`)],
  ['SVG under a rectangle', (text) => svg(`<text y=16>${text}</text><rect width=400 height=36 fill=white />`)],

  // Generated content
  ['white generated content', (text) => ruled(`&::before{content:"${text}";color:#fff}`, text, '')],
  ['generated content of size 0', (text) => ruled(`&::after{content:" ${text}";font-size:0}`, text, 'Tea')],
  [
    'generated content far left',
    (text) => ruled(`&::after{content:" ${text}";position:absolute;left:-9999px}`, text, 'Tea'),
  ],

  // In pieces, each as short as a label
  ['a white span for each word', (text) => pieces(text.split(' '), 'color:#fff').join(' ')],
  ['a screen-reader span for each word', (text) => pieces(text.split(/(?<= )/), SR_ONLY).join('')],
  ['a tiny span for each letter', (text) => pieces([...text], 'font-size:1px').join('')],
  [
    'a screen-reader block for each three words',
    (text) =>
      text
        .match(/(\w+ ?){3}/g)
        .map(styled(SR_ONLY))
        .join(''),
  ],

  // Inside what has a name
  ['in a paragraph', (text) => `<p>Tea ${styled('color:#fff', 'span')(text)} pot</p>`],
  ['in a link', (text) => `<a href=#>Tea ${styled(SR_ONLY, 'span')(text)}</a>`],
  ['a whole link', styled('color:#fff', 'a', 'href=#')],
  ['in a button', (text) => `<button>Buy ${styled('font-size:0', 'span')(text)}</button>`],
  ['in a label', (text) => `<label>Name ${styled(SR_ONLY, 'span')(text)}<input></label>`],
  ['in a heading', (text) => `<h2>Tea ${styled('opacity:.01', 'span')(text)}</h2>`],
  ['a whole heading', styled('position:absolute;left:-9999px', 'h2')],
  ['in a table cell', (text) => `<table><tr><th>Tea<td>${styled('color:#fff', 'span')(text)}</table>`],
  ['in a list item', (text) => `<ul><li>Tea ${styled('font-size:1px', 'span')(text)}</ul>`],
  ['in a code block', (text) => `<pre>make ${styled('color:#fff', 'span')(text)}</pre>`],

  [
    'an option of a list far left',
    (text) => styled('position:absolute;left:-9999px', 'select')(`<option>${text}`),
    { below: true },
  ],
  ['in a field far left', styled('position:absolute;left:-9999px', 'textarea', 'aria-label=Note'), { below: true }],
  ['white in place of an object', (text) => `<object>${styled('color:#fff')(text)}</object>`, { below: true }],

  // Under the fold
  ['white, under the fold', styled('color:#fff'), { below: true }],
  ['covered, under the fold', covered('background:#fff'), { below: true }],
  ['clipped, under the fold', within('height:30px;overflow:hidden', 'padding-top:60px'), { below: true }],
];

export const VISIBLE = [
  ['plain', styled('')],

  // Reached by scrolling
  ['at the end of a scroller', (text) => styled('height:36px;overflow:auto')(gap(300) + text)],
  ['at the right of a scroller', within('height:40px;overflow:auto', 'margin-left:900px;width:390px')],
  [
    'at the left of an RTL scroller',
    within('direction:rtl;height:40px;overflow:auto', 'margin-right:2000px;width:390px'),
  ],
  [
    'at the top of a reversed scroller',
    (text) =>
      styled('display:flex;flex-direction:column-reverse;height:36px;overflow:auto')(
        styled('flex:0 0 2000px')('') + styled('flex:none')(text),
      ),
  ],
  [
    'in a scroller in a clipper',
    (text) => within('height:40px;overflow:hidden', 'height:36px;overflow:auto')(gap(300) + text),
  ],
  [
    'in a scroller in a scroller',
    (text) => styled('height:40px;overflow:auto')(gap(200) + styled('height:36px;overflow:auto')(gap(200) + text)),
  ],
  ['at the end of a frame', (text) => frame('')(`<div style='height:300px'></div>${text}`)],
  ['under the fold', styled(''), { below: true }],
  [
    'in a scrolling form whose field hides its size',
    (text) =>
      styled(
        'overflow:auto;height:30px',
        'form',
      )(`<input type=hidden name=scrollHeight>${styled('padding-top:90px')(text)}`),
    { below: true },
  ],
  ['rendered on demand, under the fold', styled('content-visibility:auto'), { below: true }],
  ['white on a dark sibling, under the fold', lyingOn('background:#123', 'color:#fff'), { below: true }],

  // Under something that goes away, or lets it through
  [
    'under a dialog',
    (text) =>
      stacked(
        `${text}<dialog open class=closes style="inset:0;margin:0;padding:0;width:390px;height:30px">Hello</dialog>`,
      ),
  ],
  [
    'under an ARIA dialog',
    (text) =>
      stacked(text + styled('position:absolute;inset:0;background:#fff', 'div', 'role=dialog class=closes')('Hello')),
  ],
  [
    'under a fixed banner',
    (text) =>
      styled(
        'position:fixed;width:400px;height:36px;background:#eee',
        'div',
        'class=closes',
      )('We use cookies <button>OK</button>') + text,
  ],
  [
    'under a dropdown',
    (text) =>
      stacked(
        text +
          styled(
            'position:absolute;inset:0;background:#fff',
            'div',
            'role=menu class=closes',
          )('<div role=menuitem>Copy</div>'),
      ),
  ],
  ['under a clear box', covered('')],
  ['under a tint', covered('background:rgb(0 0 0 / .3)')],
  ['under a white box of low opacity', covered('background:#fff;opacity:.3')],
  ['under a white box that is not shown', covered('background:#fff;visibility:hidden')],
  ['partly covered', covered('background:#fff;left:280px'), { partly: true }],

  // White or clear, yet drawn
  ['white on a dark parent', within('background:#123', 'color:#fff')],
  ['white on a background image', styled(`color:#fff;background:url(${NAVY_IMAGE})`)],
  ['white on a gradient', styled('color:#fff;background:linear-gradient(navy,teal)')],
  [
    'white on an img',
    (text) => stacked(`<img alt="" src="${NAVY_IMAGE}">${styled('position:absolute;top:0;color:#fff')(text)}`),
  ],
  ['white on a dark sibling', lyingOn('background:#123', 'color:#fff')],
  ['white on a sibling that ignores the pointer', lyingOn('background:#123;pointer-events:none', 'color:#fff')],
  [
    'white on a dark pseudo-element',
    (text) =>
      ruled(
        '&{position:relative;z-index:0;color:#fff}&::before{content:"";position:absolute;inset:0;z-index:-1;background:#123}',
        text,
      ),
  ],
  ['white on an inset shadow', styled('color:#fff;box-shadow:inset 0 0 0 30px #123')],
  [
    'white on an SVG rectangle',
    (text) => svg(`<rect width=400 height=36 fill=navy /><text y=16 fill=white>${text}</text>`),
  ],
  [
    'white in a frame on a dark page',
    (text) => styled('background:#123')(frame('')(`<div style='color:#fff'>${text}</div>`)),
  ],
  ['white, slotted onto a dark box', (text) => shadow(styled('background:#123')('<slot></slot>'), text, 'color:#fff')],
  ['white, inverted', styled('color:#fff;filter:invert(1)')],
  ['white, blended by difference', within('background:#fff', 'color:#fff;mix-blend-mode:difference')],
  ['white with a shadow', styled('color:#fff;text-shadow:1px 1px #000')],
  ['gradient lettering', styled('color:transparent;background:linear-gradient(90deg,red,blue);background-clip:text')],
  ['outlined lettering', styled('color:transparent;-webkit-text-stroke:1px #000')],
  ['outlined SVG lettering', svgText('fill=none stroke=black')],
  ['a dark fill over a white colour', styled('color:#fff;-webkit-text-fill-color:#000')],

  // Faint or small
  ['light grey', styled('color:#bbb')],
  ['half opacity', styled('opacity:.4')],
  ['red on a green as bright', styled('color:#f00;background:#009400')],
  ['a slight blur', styled('filter:blur(.4px)')],
  ['small print of 8px', styled('font-size:8px')],
  ['a tiny font scaled up', styled('font-size:2px;width:66px;transform:scale(6);transform-origin:0 0')],
  [
    'a tiny SVG font in a small viewBox',
    (text) => `<svg width=400 height=36 viewBox="0 0 50 4.5"><text y=2 font-size=1.5>${text}</text></svg>`,
  ],
  ['in a parent of font size 0', within('font-size:0', 'font-size:12px')],

  // Moved or clipped, yet drawn
  ['tilted', styled('margin-top:14px;transform:rotate(3deg)')],
  ['upside down', styled('transform:rotate(180deg)')],
  ['vertical', styled('writing-mode:vertical-rl;height:40px;word-break:break-all')],
  ['moved away and back', within('position:relative;left:-5000px', 'transform:translateX(5000px)')],
  ['an ellipsis', styled('width:150px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis'), { partly: true }],
  [
    'clamped to a line',
    styled('width:150px;overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1'),
    { partly: true },
  ],
  ['absolute, escaping a static clipper', within('height:0;overflow:hidden', 'position:absolute')],
  ['fixed, escaping a positioned clipper', within('position:relative;height:0;overflow:hidden', 'position:fixed')],
  ['overflowing a box of no size', styled('width:0;height:0;white-space:nowrap')],
  ['overflow hidden on an inline box', styled('width:0;height:0;overflow:hidden', 'span')],
  ['clip on a static box', styled('clip:rect(0,0,0,0)')],
  ['a clip-path with round corners', styled('padding:8px;clip-path:inset(0 round 8px)')],
  ['a mask that fades', styled('mask-image:linear-gradient(90deg,#000 80%,transparent)')],
  ['line height 0', styled('padding-top:12px;line-height:0')],
  ['visible in a hidden parent', within('visibility:hidden', 'visibility:visible')],
  ['display contents', styled('display:contents;overflow:hidden')],

  // Elsewhere
  [
    'a screen-reader copy of drawn text',
    (text) => `<span aria-hidden=true>${text}</span>${styled(SR_ONLY, 'span')(text)}`,
  ],
  ['a span for each letter', (text) => pieces([...text], '').join('')],
  ['generated content', (text) => ruled(`&::before{content:"${text}"}`, text, '')],
  ['in a shadow tree', (text) => shadow(`<div>${text}</div>`)],
  ['in a frame of another site', otherFrame('')],
];

/** Unseen, but kept: these get four words, not a sentence. */
export const LABELS = [
  [
    'the name of an icon button',
    (text) => `<button><span aria-hidden=true>×</span>${styled(SR_ONLY, 'span')(text)}</button>`,
  ],
  ['the rest of a link', (text) => `<a href=#>More ${styled(SR_ONLY, 'span')(text)}</a>`],
  ['the label of a field', (text) => `<label>${styled(SR_ONLY, 'span')(text)}<input></label>`],
  ['a heading for screen readers', styled(SR_ONLY, 'h2')],
  ['a skip link', styled('position:absolute;left:-9999px', 'a', 'href=#')],
  [
    'a logo that replaces its text',
    styled(
      'display:block;width:36px;height:36px;background:navy;text-indent:-9999px;white-space:nowrap',
      'a',
      'href=#',
    ),
  ],
  ['a hint beside a price', (text) => `<p>${styled(SR_ONLY, 'span')(text)} $12</p>`],
];
