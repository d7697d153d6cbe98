//! What all requests to one host share.

use std::sync::{Arc, Mutex};

use bridge_protocol::{Error, discovery::Descriptor, home::Home};

use super::{entered::Entered, memory::Tabs};
use crate::link::Link;

pub struct Host {
    pub(super) link: Arc<Link>,
    pub(super) home: Home,
    pub(super) entered: Mutex<Entered>,
    pub descriptor: Descriptor,
    pub tabs: Tabs,
    /// Why nothing can be served.
    pub(super) mismatch: Option<Error>,
}

impl Host {
    pub fn new(link: Arc<Link>, home: Home, descriptor: &Descriptor, mismatch: Option<Error>) -> Self {
        Self { link, home, entered: Mutex::default(), descriptor: descriptor.clone(), tabs: Tabs::default(), mismatch }
    }
}
