/**
 * Titles, addresses and the debugger's dialogs pass no page script, which would know a card number from an order's.
 * So anything shaped like one is masked.
 * @type {(text: string) => string}
 */
export const withoutCardNumbers = (text) =>
  text.toWellFormed().replace(/(?<![\d.])[2-6]\d{3}(?:(?:[ +-]|%20)?\d){11,12}(?!\d)/g, '[secret]');
