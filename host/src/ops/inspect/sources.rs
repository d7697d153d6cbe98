//! From places in the scripts that ran to places in their sources.

use std::collections::HashMap;

use sourcemap::DecodedMap;

use crate::{
    link::{
        calls,
        inspection::{CallSite, ScriptMap},
    },
    ops::job::Job,
    page::{address, source_map::original},
};

const MOST_MAPS: usize = 50;
const MOST_PLACES: usize = 3;

fn is_library(url: &str) -> bool {
    url.contains("/node_modules/")
}

/// For one reply. A script whose map cannot be had is named as it ran.
pub struct Sources<'a> {
    job: &'a Job,
    tab: &'a str,
    maps: HashMap<u32, Option<(DecodedMap, Vec<String>)>>,
}

impl<'a> Sources<'a> {
    pub fn new(job: &'a Job, tab: &'a str) -> Self {
        Self { job, tab, maps: HashMap::new() }
    }

    async fn load(&self, map: u32) -> Option<(DecodedMap, Vec<String>)> {
        let ScriptMap { json, sources } = self.job.call(calls::SourceMap { tab: self.tab.into(), map }).await.ok()?;
        // The page wrote it, and on its own thread even a panic is only a map that cannot be read.
        let decoded = tokio::task::spawn_blocking(move || sourcemap::decode_slice(json.as_bytes()));
        Some((decoded.await.ok()?.ok()?, sources))
    }

    async fn place(&mut self, CallSite { url, line, column, map }: &CallSite) -> String {
        let has_room = self.maps.len() < MOST_MAPS && self.job.has_time();
        if let Some(map) = map.filter(|map| has_room && !is_library(url) && !self.maps.contains_key(map)) {
            let loaded = self.load(map).await;
            self.maps.insert(map, loaded);
        }
        let known = map.and_then(|map| self.maps.get(&map)?.as_ref());
        let (url, line) =
            known.and_then(|(map, sources)| original(map, sources, *line, *column)).unwrap_or((url, *line));
        format!("{}:{}", address::without_secrets(url), line.saturating_add(1))
    }

    /// The innermost place in the app's own code, or else in a library's, and the app's places that led there.
    pub async fn locate(&mut self, stack: &[CallSite]) -> (String, Vec<String>) {
        let mut places = Vec::new();
        for site in stack {
            let place = self.place(site).await;
            if !places.contains(&place) {
                places.push(place);
            }
        }
        let mut own = places.iter().filter(|place| !is_library(place)).take(MOST_PLACES).cloned();
        (own.next().or(places.first().cloned()).unwrap_or_default(), own.collect())
    }
}
