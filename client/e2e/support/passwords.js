// Saved passwords, in the throwaway profile of a user from `startApprover`.
import { isFirefox } from './programs.js';
import { until } from './until.js';

async function saveInChromium(user, url, username, password) {
  const manager = await user.visit('chrome://password-manager/passwords', { background: true });
  const login = JSON.stringify({ url, username, password, note: '', useAccountStore: false });
  await manager.eval(`chrome.passwordsPrivate.addPassword(${login})`);
  // The store is written later than the call answers.
  await until(async () =>
    (await manager.eval('chrome.passwordsPrivate.getSavedPasswordList()')).some(
      (saved) => saved.username === username && saved.affiliatedDomains.some((site) => site.signonRealm === `${url}/`),
    ),
  );
  await manager.close();
}

async function saveInFirefox({ tab }, origin, username, password) {
  const before = await tab.eval('location.href');
  // A script in this page has the browser's own privileges.
  await tab.visit('about:support');
  await tab.eval(`(async () => {
    // Marionette switches both off.
    Services.prefs.setBoolPref('signon.autofillForms', true);
    Services.prefs.setBoolPref('signon.rememberSignons', true);
    const login = Cc['@mozilla.org/login-manager/loginInfo;1'].createInstance(Ci.nsILoginInfo);
    login.init(...${JSON.stringify([origin, origin, null, username, password])});
    await Services.logins.addLoginAsync(login);
  })()`);
  await tab.visit(before);
}

/** Stores a login, as if the user had agreed to save it. `origin` includes the port. */
export const savePassword = (user, origin, username, password) =>
  (isFirefox ? saveInFirefox : saveInChromium)(user, new URL(origin).origin, username, password);
