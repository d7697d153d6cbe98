// The page scripts and the files of this folder are classic scripts that share this one name, since modules would
// have to be web-accessible. The worker imports some of them too, so the name is also put on the global object.
var Bridge = {};
Reflect.set(globalThis, 'Bridge', Bridge);
