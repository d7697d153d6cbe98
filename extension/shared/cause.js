// How running code relates to an input, from the weakest link to the strongest. The host's `Cause` explains each.
Bridge.Cause = /** @type {const} */ ({ Page: 0, Coincident: 1, FollowUp: 2, Focus: 3, Input: 4 });
