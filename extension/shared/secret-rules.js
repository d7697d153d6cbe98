// Generated from host/src/page by install-scripts/generate.sh.
Bridge.secretRules = {
  "keys": {
    "certain": {
      "parts": "password passwd passphrase secret token api_key private_key access_key signing_key encryption_key security_code verification_code recovery_code backup_code mnemonic seed_phrase card_number client_assertion",
      "words": "pass pw pwd pin otp totp cvv cvc jwt"
    },
    "likely": {
      "parts": "authorization cookie csrf xsrf signature credential session_id",
      "words": "code csc auth bearer sig session sid"
    },
    "possible": { "parts": "", "words": "key ticket" }
  },
  "notKey": "[-_](?:type|name|count)$|tokeniz|secretar",
  "opaque": "(?:(?:[a-z][A-Z]|[A-Za-z]\\d|\\d[A-Za-z]).{0,30}){3}|[A-Za-z\\d]{5}(?:[A-Za-z]\\d|\\d[A-Za-z])|(?:[A-Za-z]\\d|\\d[A-Za-z])[A-Za-z\\d]{5}",
  "wordy": "^[a-z]*(?:[A-Z][a-z]+|[-_.][a-z]*){2,}(?:\\d{1,2}(?:[A-Z][a-z]+|[-_.][a-z]*)*)?$",
  "pathLead": "(?:^|[-_])(?:reset|password|passwords|verify|verification|activate|activation|invite|invites|invitation|invitations|magic|token|unlock|recover|recovery|login|signin|unsubscribe|webhook|webhooks|hooks)(?:$|[-_])|^(?:(?:email|account)[-_]?)?confirm(?:ation|[-_]?email)?$|^(?:resetpassword|passwordreset|magiclink|verifyemail)$",
  "prefixes": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- gloas- ATATT ATBB npm_ pypi- rubygems_ dckr_pat_ sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp- shpat_ shpca_ shppa_ shpss_ xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- AIza GOCSPX- dop_v1_ doo_v1_ dor_v1_ hf_ gsk_ xai- pplx- r8_ lin_api_ ntn_ figd_ sbp_ sb_secret_ PMAK- glsa_ glc_ sntrys_ sntryu_ nfp_ tskey- xkeysib- pscale_tkn_ pscale_pw_ NRAK- AGE-SECRET-KEY-1",
  "shapes": [
    "(?:AKIA|ASIA)[A-Z\\d]{16}\\b",
    "eyJ[\\w-]{8,200}\\.[\\w-]{8,}\\.[\\w.-]*[\\w-]",
    "(?:ya29|hv[bsr]|dp\\.[a-z]{2}|SG)\\.[\\w.-]{20,}[\\w-]",
    "1//0[\\w-]{30,}",
    "(?:key-|dapi|SK)[a-f\\d]{32}\\b",
    "[a-f\\d]{32}-us\\d\\d?\\b",
    "secret_[A-Za-z\\d]{40,}",
    "re_[A-Za-z\\d]{8}_[A-Za-z\\d]{20,}",
    "pat[A-Za-z\\d]{14}\\.[a-f\\d]{64}",
    "pat-(?:na|eu)\\d-[a-f\\d-]{36}",
    "[A-Za-z\\d]{14}\\.atlasv1\\.[\\w-]{40,}",
    "(?:bot)?\\d{8,10}:AA[\\w-]{30,}",
    "[MNO][A-Za-z\\d]{23,27}\\.[\\w-]{6}\\.[\\w-]{27,}",
    "T[A-Z\\d]{8,12}/B[A-Z\\d]{8,12}/[A-Za-z\\d]{20,}",
    "otpauth(?:-migration)?://[^\\s\"'<>]+"
  ]
};
