// The browser's request rules. They last no longer than this browser run.

/** @type {(regex: string) => Promise<boolean>} */
export const fitsInRule = async (regex) => (await chrome.declarativeNetRequest.isRegexSupported({ regex })).isSupported;

/** Replaces all rules. If the browser refuses the new ones, none are left. @type {(rules: object[]) => Promise<void>} */
export async function replaceRules(rules) {
  const { updateSessionRules, getSessionRules } = chrome.declarativeNetRequest;
  const removeRuleIds = (await getSessionRules()).map(({ id }) => id);
  const addRules = /** @type {chrome.declarativeNetRequest.Rule[]} */ (
    rules.map((rule, at) => ({ ...rule, id: at + 1 }))
  );
  if (removeRuleIds.length || addRules.length)
    await updateSessionRules({ removeRuleIds, addRules }).catch(() => updateSessionRules({ removeRuleIds }));
}
