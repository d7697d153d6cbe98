//! The list of tabs, and which of them an agent's word means.

use bridge_protocol::{
    Advice, Code, Error, Result, prose,
    text::{excerpt, printable},
};

use crate::{
    link::results::{ListedTab, Listing},
    page::address,
};

pub fn tab_line(tab: &ListedTab) -> String {
    let name = tab.name.as_ref().map(|name| format!(" as {}", printable(name))).unwrap_or_default();
    format!(
        "{}{name} {} {}{}",
        tab.tab,
        excerpt(&tab.title, 80),
        address::shown(&tab.url),
        if tab.active { " [active]" } else { "" }
    )
}

/// By the agent's own name for it, by another's, by its address; or, unnamed, the one in front.
pub fn choose_tab(listing: &Listing, named: Option<&str>, agent: &str) -> Result<String> {
    let Some(named) = named else {
        let next = prose![
            Advice::Tabs,
            ", or ",
            Advice::REQUEST,
            ", or ask the user to allow the site in the Browser Bridge popup"
        ];
        let active = listing.tabs.iter().find(|tab| tab.active);
        return active
            .map(|tab| tab.tab.clone())
            .ok_or_else(|| Error::new(Code::NotGranted, "no grant covers the active tab", next));
    };
    let namings = || listing.names.iter().filter(|naming| naming.name == named);
    if let Some(naming) = namings().find(|naming| naming.agent.as_deref() == Some(agent)) {
        return Ok(naming.tab.clone());
    }
    let is_named =
        |tab: &&ListedTab| namings().any(|naming| naming.tab == tab.tab) || address::names_tab(named, &tab.url);
    match &listing.tabs.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [only] => Ok(only.tab.clone()),
        // The same answer whether or not such a tab is open, since that is not the agent's to know.
        [] if listing.tabs.is_empty() && (named.contains(['.', ':']) || named == "localhost") => Err(Error::new(
            Code::NotGranted,
            format!("no granted tab matches {}", excerpt(named, 80)),
            prose![Advice::REQUEST, ", or ", Advice::OPEN],
        )),
        [] => Err(Error::new(
            Code::NoSuchTab,
            format!("no granted tab matches {}", excerpt(named, 80)),
            prose![Advice::Tabs, ", or ", Advice::OPEN],
        )),
        several => {
            let error = Error::new(
                Code::Ambiguous,
                format!("{} matches {} tabs", excerpt(named, 80), several.len()),
                "use one of these ids",
            );
            Err(error.with_candidates(several.iter().take(20).map(|tab| tab_line(tab)).collect()))
        }
    }
}
