import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE = Number(process.env.BRIDGE_TEST_PATIENCE ?? 20_000);

/** Polls until the condition gives something truthy, and returns that. */
export async function until(condition, patience = PATIENCE) {
  const giveUp = Date.now() + patience;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > giveUp) throw new Error(`never came true: ${condition}`);
    await sleep(25);
  }
}
