//! `lifeline`: a connection whose end releases its agent's tabs, however the agent ends.

use std::sync::Arc;

use bridge_protocol::{Request, limits, rpc::Call};

use super::{client::Client, host::Host};
use crate::support::lock;

pub struct Lifeline {
    host: Arc<Host>,
    client: Arc<Client>,
}

impl Lifeline {
    pub fn new(host: Arc<Host>, client: Arc<Client>) -> Self {
        *lock(&host.lifelines).entry(client.agent.clone()).or_default() += 1;
        Self { host, client }
    }
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        let (mut lifelines, agent) = (lock(&self.host.lifelines), &self.client.agent);
        if let Some(others) = lifelines.remove(agent).map(|count| count - 1).filter(|&others| others > 0) {
            lifelines.insert(agent.clone(), others);
            return;
        }
        // A workbench's client could not name the other tabs.
        let client = Arc::new(self.client.outside_workbench());
        for tab in self.host.tabs.held_by(agent) {
            let call = Call { request: Request::Release { tab }, timeout: limits::TIMEOUT };
            tokio::spawn(super::run(Arc::clone(&self.host), Arc::clone(&client), call));
        }
    }
}
