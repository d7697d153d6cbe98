// How a target's look and place differ from before the input, also if the page has drawn it anew.
Bridge.looks = (() => {
  const { dom, changes } = Bridge;
  const MOST_INSIDE = 12;
  const PROPERTIES =
    'color backgroundColor backgroundImage backgroundPosition maskImage borderTopColor borderBottomColor borderLeftColor borderBottomWidth fontWeight textDecorationLine fill stroke opacity transform filter left content'.split(
      ' ',
    );

  /** Returns what finds the element, or else the one with the same text in its place. @type {(element: Element) => () => Element | undefined} */
  function follow(element) {
    const [lineage, text] = [dom.lineage(element), element.textContent];
    const siblingsOf = (/** @type {Element | undefined} */ outer) => [
      ...(outer ? (dom.shadow(outer) ?? outer).querySelectorAll(':scope > *') : []),
    ];
    const places = lineage.map((inner, at) => siblingsOf(lineage[at + 1]).indexOf(inner));
    return () => {
      const depth = lineage.findIndex((outer) => outer.isConnected);
      let found = /** @type {Element | undefined} */ (lineage[depth]);
      for (const place of places.slice(0, Math.max(depth, 0)).reverse()) found = siblingsOf(found)[place];
      const isAlike = found && dom.tag(found) === dom.tag(element) && found.textContent === text;
      return found === element || isAlike ? found : undefined;
    };
  }

  /** A long value is no state's name, and may be what no person was meant to see. @type {(value: string) => string} */
  const briefly = (value) => (/^[\w#%.,() -]{1,24}$/.test(value) ? value : '');

  /** Each with what tells it from others. @type {(part: Element) => [string, Link.Trait][]} */
  function traitsOf(part) {
    /** @type {(name: string, value: string, said?: Link.Trait) => [string, Link.Trait]} */
    const trait = (name, value, said = { name: name.slice(0, 30), value: briefly(value) }) => [
      `${name} ${value}`,
      said,
    ];
    const icon = { name: 'icon', value: '' };
    const { style } = /** @type {HTMLElement} */ (part);
    const attributes = dom.attributeNames(part).flatMap((name) => {
      const value = dom.attribute(part, name) ?? '';
      if (name === 'class')
        return value.match(/\S+/g)?.map((word) => trait(name, word, { name, value: word.slice(0, 40) })) ?? [];
      if (name === 'style') return [...style].map((property) => trait(property, style.getPropertyValue(property)));
      if (/^(src|d|points)$/.test(name) || (/href$/.test(name) && dom.tag(part) === 'use'))
        return [trait(name, value, icon)];
      return /^(data-|fill$|stroke$|active$|selected$)/.test(name) ? [trait(name, value)] : [];
    });
    return dom.matches(part, 'svg,img') ? [trait('icon', '', icon), ...attributes] : attributes;
  }

  /** It is still being animated once short animations have been waited for, as a slow ripple is. @param {Element} part */
  const isPassing = (part) =>
    part.getAnimations().some((one) => one.playState === 'running' && !(one instanceof CSSTransition));

  /** The markup and the computed look of a control, of what shows inside it, and of what is just around it. */
  class Look {
    /** @type {Map<string, { trait: Link.Trait, part: Element }>} */ traits = new Map();
    /** @type {Set<string>} */ styles = new Set();

    /** @param {Element} control */
    constructor(control) {
      const inside = [...Element.prototype.querySelectorAll.call(control, '*')].slice(0, MOST_INSIDE);
      const around = dom
        .lineage(control)
        .slice(0, 3)
        .filter((outer) => !dom.matches(outer, 'body,html'));
      this.parts = [
        ...around,
        ...inside.filter(
          (part) =>
            (part instanceof SVGElement ? part.checkVisibility() : Bridge.visibility.isShown(part)) && !isPassing(part),
        ),
      ];
      // A switch may be drawn beside its button.
      const beside = [control.previousElementSibling, control.nextElementSibling].flatMap((part) => part ?? []);
      this.transitions = [...this.parts, ...beside]
        .flatMap((part) => part.getAnimations())
        .filter((one) => one instanceof CSSTransition);
      for (const [at, part] of [...this.parts, ...beside].entries()) {
        const place = beside.includes(part) ? 'beside' : Math.min(at, around.length);
        for (const [key, trait] of place === 'beside' ? [] : traitsOf(part)) {
          this.traits.set(`${place} ${key}`, { trait, part });
          if (trait.name === 'icon') this.styles.add(`${place} ${key}`);
        }
        for (const pseudo of ['', '::before', '::after']) {
          const style = getComputedStyle(part, pseudo);
          if (pseudo && style.content === 'none') continue;
          for (const name of PROPERTIES) this.styles.add(`${place}${pseudo} ${name} ${Reflect.get(style, name)}`);
        }
      }
    }
  }

  /** What is in the last and in none before, and the other way round. @type {(all: Iterable<string>[]) => [string[], string[]]} */
  function difference(all) {
    const [now, ...earlier] = all.map((keys) => new Set(keys)).reverse();
    return [
      [...now].filter((key) => earlier.every((keys) => !keys.has(key))),
      [...earlier[0]].filter((key) => !now.has(key) && earlier.every((keys) => keys.has(key))),
    ];
  }

  /** What a press or the focus does to a control is there before its release, and what a click does is not. */
  class Restyling {
    /** @param {Element} control */
    constructor(control) {
      this.find = follow(control);
      this.earlier = [new Look(control)];
    }

    beforeRelease() {
      const control = this.find();
      if (control && this.earlier.length < 2) this.earlier.push(new Look(control));
    }

    /** @returns {Link.Restyle | undefined} */
    now() {
      const control = this.find();
      if (!control) return undefined;
      const [now, before] = [new Look(control), this.earlier[this.earlier.length - 1]];
      const [gainedKeys, lostKeys] = difference([...this.earlier, now].map((look) => look.traits.keys()));
      const gained = gainedKeys.slice(0, 10).flatMap((key) => now.traits.get(key) ?? []);
      const lost = lostKeys.slice(0, 10).flatMap((key) => before.traits.get(key) ?? []);
      const [first] = [...gained, ...lost];
      if (!first) return undefined;
      const isInTransition = now.transitions.some((one) => !before.transitions.includes(one));
      return {
        traces: changes.tracesOf(first.part),
        gained: gained.map(({ trait }) => trait),
        lost: lost.map(({ trait }) => trait),
        shows: isInTransition || difference([...this.earlier, now].map((look) => look.styles)).flat().length > 0,
      };
    }
  }

  /** Where an element lies, whatever is scrolled. @type {(element: Element) => number[]} */
  function placeOf(element) {
    const { left, top, width, height } = dom.box(element);
    const panes = dom.lineage(element).slice(1);
    const scrolled = (/** @type {'scrollLeft' | 'scrollTop'} */ way) => panes.reduce((sum, pane) => sum + pane[way], 0);
    return [left + scrolled('scrollLeft'), top + scrolled('scrollTop'), width, height];
  }

  /** Returns what tells how far the element has moved and grown. @type {(element: Element) => () => Link.Shift | undefined} */
  function shifting(element) {
    const [find, before] = [follow(element), placeOf(element)];
    return () => {
      const found = find();
      if (!found || !Bridge.visibility.isShown(found)) return undefined;
      const [x, y, width, height] = placeOf(found).map((now, at) => Math.round(now - before[at]));
      // A pressed or hovered style shifts things a little too.
      const isShifted = [x, y, width, height].some((pixels) => Math.abs(pixels) > 3);
      return isShifted ? { traces: changes.tracesOf(found), x, y, width, height } : undefined;
    };
  }

  return { Restyling, shifting };
})();
