//! `history`: the journal as lines, or as a script.

use std::path::Path;

use bridge_protocol::{Error, History, Reply, Request, Result, journal};

use crate::{export, session::Session};

const SHOWN: usize = 50;

async fn read(session: &mut Session, filter: &History) -> Result<Vec<journal::Entry>> {
    // The journal can be read with no browser running, unless it is on the far side of a socket or a mount.
    let home = &session.dialer.home;
    if session.dialer.socket.is_none() && (home.join(journal::FOLDER).is_dir() || !home.run().is_dir()) {
        return Ok(journal::read(home, filter));
    }
    Ok(session.run(&Request::History(filter.clone()).into()).await?.history.unwrap_or_default())
}

pub async fn run(session: &mut Session, mut filter: History, script: Option<&Path>) -> Result<Reply> {
    filter.count = filter.count.or(script.is_none().then_some(SHOWN));
    let mut entries = read(session, &filter).await?;
    // A tab's name is known only to its browser.
    if let Some(tab) = filter.tab.take().filter(|_| entries.is_empty())
        && let Ok(Reply { tab: id @ Some(_), .. }) = session.run(&Request::Resolve { tab }.into()).await
    {
        entries = read(session, &History { tab: id, ..filter }).await?;
    }
    let Some(file) = script else {
        let text = if entries.is_empty() {
            "(no commands)".into()
        } else {
            entries.iter().map(journal::Entry::line).collect::<Vec<_>>().join("\n")
        };
        return Ok(Reply { history: Some(entries), ..Reply::saying(text) });
    };
    let (script, variables) = export::script(&entries);
    if file == Path::new("-") {
        return Ok(Reply::saying(script.trim_end()));
    }
    std::fs::write(file, script).map_err(|cause| Error::file("write", file, cause))?;
    let needs = if variables > 0 {
        format!("; set the {variables} BRIDGE_TEXT variables listed at its top")
    } else {
        String::new()
    };
    Ok(Reply::saying(format!("wrote {}{needs}", file.display())))
}
