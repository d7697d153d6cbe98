// Dragging, as pointer movement or as HTML drag and drop, whichever the page takes up.
Bridge.drag = (() => {
  const { dom, pointer } = Bridge;
  const { intersection, viewport } = Bridge.visibility;
  const STEPS = 10;
  /** Along waypoints, moves are this many pixels apart, unless that would make too many. */
  const [STRIDE, MOST_MOVES] = [4, 500];
  const MOST_FRAMES = 60;
  /** Sortable lists sample the pointer on a timer, and need it to rest before the drop. */
  const REST_FRAMES = 8;

  /** @type {(target: Element, type: string, point: Point, dataTransfer: DataTransfer) => boolean} */
  const sendDrag = (target, type, point, dataTransfer) =>
    target.dispatchEvent(
      new DragEvent(type, {
        ...pointer.initAt(point, { buttons: /^(drop|dragend)$/.test(type) ? 0 : 1 }),
        dataTransfer,
      }),
    );

  /** A drag and drop under way. */
  class Carry {
    /** @type {Element | null} */ over = null;
    accepted = false;

    /** @param {DataTransfer} data */
    constructor(data) {
      this.data = data;
    }

    /** @param {Element} target @param {Point} point */
    moveTo(target, point) {
      if (target !== this.over) {
        sendDrag(target, 'dragenter', point, this.data);
        if (this.over) sendDrag(this.over, 'dragleave', point, this.data);
        this.over = target;
      }
      this.accepted = !sendDrag(target, 'dragover', point, this.data);
    }

    /** @param {Point} point */
    drop(point) {
      if (this.over) sendDrag(this.over, this.accepted ? 'drop' : 'dragleave', point, this.data);
    }
  }

  /**
   * Where to let go on a destination. `before` and `after` follow the direction in which its list runs.
   * @type {(node: Node, side?: Link.Side | null) => Point}
   */
  function landing(node, side) {
    const element = dom.elementOf(node);
    const box = dom.box(element);
    const item = side
      ? dom.lineage(element).find((outer) => outer.nextElementSibling ?? outer.previousElementSibling)
      : null;
    const neighbour = item?.nextElementSibling ?? item?.previousElementSibling;
    const isRow = !!item && !!neighbour && Math.abs(dom.box(neighbour).top - dom.box(item).top) < 4;
    const share = side === 'before' ? 0.15 : side === 'after' ? 0.85 : 0.5;
    const panes = Bridge.scrollers.panesAround(element);
    const shown = panes.map(dom.box).reduce(intersection, intersection(box, viewport()));
    const { left, right, top, bottom } = shown.bottom > shown.top && shown.right > shown.left ? shown : box;
    return { x: left + (right - left) * (isRow ? share : 0.5), y: top + (bottom - top) * (isRow ? 0.5 : share) };
  }

  /** @type {(aimed: Aimed, gesture: GestureOf<'drag'>) => Point} */
  const endOf = ({ point: from, input: { destination } }, { side, by }) =>
    destination?.id
      ? landing(dom.living(destination.id), side)
      : (destination?.point ?? { x: from.x + (by?.[0] ?? 0), y: from.y + (by?.[1] ?? 0) });

  /** Each point that the pointer moves to. @type {(aimed: Aimed, to: Point) => Point[]} */
  function pathTo({ point: from, input: { waypoints } }, to) {
    const corners = [from, ...waypoints.map(({ id, point }) => (id ? landing(dom.living(id)) : (point ?? from))), to];
    const legs = corners
      .slice(1)
      .map((end, at) => ({ start: corners[at], dx: end.x - corners[at].x, dy: end.y - corners[at].y }));
    const stride = Math.max(STRIDE, legs.reduce((sum, { dx, dy }) => sum + Math.hypot(dx, dy), 0) / MOST_MOVES);
    return legs.flatMap(({ start, dx, dy }) => {
      const length = waypoints.length ? Math.ceil(Math.hypot(dx, dy) / stride) || 1 : STEPS;
      return Array.from({ length }, (_, at) => ({
        x: start.x + (dx * (at + 1)) / length,
        y: start.y + (dy * (at + 1)) / length,
      }));
    });
  }

  /** @type {(aimed: Aimed, gesture: GestureOf<'drag'>) => Promise<void>} */
  async function drag(aimed, gesture) {
    const { element, point: from, pacer, input } = aimed;
    const grabbed = dom.hit(from.x, from.y) ?? element;
    const goal = input.destination?.id ? dom.living(input.destination.id) : null;
    let to = endOf(aimed, gesture);
    const held = (/** @type {Point} */ point) => pointer.initAt(point, { buttons: 1 });
    const under = (/** @type {Point} */ { x, y }) => dom.hit(x, y) ?? document.documentElement;
    const receiver = (/** @type {Point} */ point) =>
      Bridge.tracker.ask('captured') && grabbed.isConnected ? grabbed : under(point);
    await pacer.step(() => pointer.moveOver(grabbed, pointer.initAt(from)), 'pointerMove');
    const mouse = await pointer.press(grabbed, from, { ...held(from), detail: 1 }, pacer);

    const source = dom.lineage(grabbed).find((outer) => Reflect.get(outer, 'draggable') === true);
    const data = new DataTransfer();
    const carry =
      source && (await pacer.step(() => sendDrag(source, 'dragstart', from, data))) ? new Carry(data) : null;
    if (goal && (to.y < 0 || to.y > innerHeight || to.x < 0 || to.x > innerWidth)) {
      dom.elementOf(goal).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      to = landing(goal, gesture.side);
    }
    const path = pathTo(aimed, to);
    const movesPerFrame = Math.ceil(path.length / MOST_FRAMES);
    for (const [at, point] of [...path, ...Array(REST_FRAMES).fill(to)].entries()) {
      if (at >= path.length || at % movesPerFrame === 0) await dom.nextFrame();
      await pacer.step(() => {
        if (!carry || !source) return pointer.moveOver(receiver(point), held(point));
        sendDrag(source, 'drag', point, data);
        carry.moveTo(under(point), point);
      });
    }
    await pacer.step(() => {
      if (carry && source) {
        carry.drop(to);
        return void sendDrag(source, 'dragend', to, data);
      }
      const target = receiver(to);
      pointer.send(target, 'pointerup', pointer.initAt(to));
      if (mouse) pointer.send(target, 'mouseup', pointer.initAt(to, { detail: 1 }));
    });
  }

  return { drag, endOf, pathTo, Carry };
})();
