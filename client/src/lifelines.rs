//! A connection to each host that is kept only so that its end releases this agent's tabs.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use bridge_protocol::{Request, connection::Connection};
use tokio::sync::Mutex;

#[derive(Default)]
pub struct Lifelines(Mutex<HashMap<PathBuf, Connection>>);

impl Lifelines {
    /// Without one the work can still be done, and leases run out by themselves.
    pub async fn keep(&self, socket: &Path, agent: &str, patience: Duration) {
        let mut kept = self.0.lock().await;
        if let Some(connection) = kept.get_mut(socket)
            && connection.is_usable().await
        {
            return;
        }
        if let Ok(mut connection) = Connection::open(socket, false, agent, patience).await
            && connection.call(&Request::Lifeline {}, patience).await.is_ok()
        {
            kept.insert(socket.into(), connection);
        }
    }
}
