// Drawing the finished picture: cropped, scaled, blanked and marked.

/** @type {(blob: Blob) => Promise<string>} */
export const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

/**
 * All bounds are in the viewport's CSS pixels. `source` is what the bitmap shows, `area` what the picture will.
 * @param {{ bitmap: ImageBitmap, source: Bounds, area: Bounds, scale: number, blanks: Bounds[], marks: [string, Bounds][], jpeg: boolean }} plan
 */
export async function draw({ bitmap, source, area, scale, blanks, marks, jpeg }) {
  const size = (/** @type {number} */ length) => Math.max(Math.round(length * scale), 1);
  const canvas = new OffscreenCanvas(size(area.right - area.left), size(area.bottom - area.top));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  /** @type {(bounds: Bounds) => [number, number, number, number]} */
  const placed = ({ left, top, right, bottom }) => [
    (left - area.left) * scale,
    (top - area.top) * scale,
    (right - left) * scale,
    (bottom - top) * scale,
  ];
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(bitmap, ...placed(source));
  bitmap.close();

  pen.fillStyle = '#808080';
  for (const [x, y, width, height] of blanks.map(placed)) {
    if (width > 0 && height > 0)
      pen.fillRect(Math.floor(x) - 1, Math.floor(y) - 1, Math.ceil(width) + 3, Math.ceil(height) + 3);
  }

  Object.assign(pen, { font: 'bold 11px sans-serif', textBaseline: 'top', strokeStyle: '#d6006e' });
  for (const [label, bounds] of marks) {
    const [x, y, width, height] = placed(bounds);
    if (width <= 0 || height <= 0) continue;
    pen.strokeRect(x, y, width, height);
    const [left, top] = [Math.max(x, 0), Math.max(y - 12, 0)];
    pen.fillStyle = '#d6006e';
    pen.fillRect(left, top, pen.measureText(label).width + 4, 13);
    pen.fillStyle = '#fff';
    pen.fillText(label, left + 2, top + 1);
  }
  const blob = await canvas.convertToBlob(jpeg ? { type: 'image/jpeg', quality: 0.85 } : { type: 'image/png' });
  return { mime: blob.type, width: canvas.width, height: canvas.height, data: await base64Of(blob) };
}
