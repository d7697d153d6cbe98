import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { scratch } from './programs.js';

const COLOURS = {
  red: [255, 0, 0],
  lime: [0, 255, 0],
  yellow: [255, 255, 0],
  blue: [0, 0, 255],
  mark: [214, 0, 110],
  presence: [67, 56, 202],
};

export function decode(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  /** The box around every pixel of a colour, or null. */
  function find(colour) {
    let box = null;
    for (let at = 0; at < width * height; at++) {
      if (!COLOURS[colour].every((value, channel) => Math.abs(data[at * 4 + channel] - value) < 12)) continue;
      const [x, y] = [at % width, Math.floor(at / width)];
      box ??= { left: x, top: y, right: x, bottom: y };
      Object.assign(box, { left: Math.min(box.left, x), right: Math.max(box.right, x + 1), bottom: y + 1 });
    }
    return box;
  }
  return { width, height, data, find };
}

/** Counts the pixels of a box that pass a test, which gets their offset in `data`, and measures their extent. */
export function inkIn(picture, box, isInk) {
  let [count, left, top, right, bottom] = [0, Infinity, Infinity, -Infinity, -Infinity];
  assert.ok(box.right <= picture.width && box.bottom <= picture.height, 'the box is not all in the picture');
  for (let y = Math.round(box.top); y < Math.round(box.bottom); y++)
    for (let x = Math.round(box.left); x < Math.round(box.right); x++) {
      if (!isInk((y * picture.width + x) * 4)) continue;
      count++;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
    }
  return { count, width: count && right - left, height: count && bottom - top };
}

export async function shoot(page, ...flags) {
  const file = path.join(scratch(), 'shot.png');
  const reply = await page.do('shot', file, ...flags);
  assert.equal(reply.code, 0, reply.all);
  return decode(fs.readFileSync(file));
}
