// The scripts in this folder run in the extension's isolated world, injected on demand in the order that
// background/page.js lists. They share this one name, and can only answer the worker, never ask it for anything.
// biome-ignore lint/correctness/noUnusedVariables: the other page scripts fill it
var Bridge = {};
