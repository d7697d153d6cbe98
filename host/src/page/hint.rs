//! A guess at what a nameless control does, from its classes, ids and file names.

use std::collections::{HashMap, HashSet};

use super::tree::{self, Node};

/// Words that say how a thing looks, where it is or which kit it is from.
const NOISE: &str = "action active base bar bg block bold border box btn button circle class clickable col color component components \
    container content control css cursor dark default disabled fab far fas fill flex focus font footer full ghost glyph glyphicon gray \
    grid group header hover icon icons image img inherit inline inner input item items jsx justify center large light line link lucide \
    material mdi medium mui none octicon outer outline outlined pointer primary regular relative absolute ring root rounded row \
    secondary shadow shrink size small solid square stroke style styles svg symbol symbols text the transition transparent tiny gap mod \
    styled builtin ant anticon white black wrap wrapper";
/// A word that begins this many different classes or ids is the app's own prefix.
const PREFIX_USES: usize = 6;

pub fn add_hints(nodes: &mut [Node]) {
    let prefixes = prefixes(tree::descend(nodes).filter_map(|node| node.details().clues.as_deref()));
    let mut waiting: Vec<_> = nodes.iter_mut().collect();
    while let Some(node) = waiting.pop() {
        if let Some(clues) = node.details().clues.as_deref() {
            // Where the role does not say so, it is news that a thing is a button.
            let is_button = node.role == "clickable" && clues.split([' ', '-', '_']).any(|word| word == "button");
            let hint = from_clues(clues, &prefixes);
            node.details_mut().hint = hint.map(|hint| if is_button { hint + " button" } else { hint });
        }
        waiting.extend(&mut node.children);
    }
}

/// Names of two parts, such as `arrow-up`, do not count: their first word is often the meaning.
fn prefixes<'a>(clues: impl Iterator<Item = &'a str>) -> HashSet<String> {
    let names: HashSet<_> = clues.flat_map(str::split_whitespace).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (first, _) in names.iter().filter_map(|name| name.split_once('-')).filter(|(_, rest)| rest.contains('-')) {
        *uses.entry(first).or_default() += 1;
    }
    uses.into_iter().filter(|&(_, count)| count >= PREFIX_USES).map(|(first, _)| first.to_owned()).collect()
}

fn from_clues(clues: &str, prefixes: &HashSet<String>) -> Option<String> {
    let unprefixed = clues.split_whitespace().map(|name| match name.split_once('-') {
        Some((first, rest)) if prefixes.contains(first) => rest,
        _ => name,
    });
    let mut spaced = String::new();
    for c in unprefixed.flat_map(|name| name.chars().chain([' '])) {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let mut words: Vec<String> = Vec::new();
    for word in spaced.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase) {
        let is_word = word.len() >= 3
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        if (is_word || word == "up") && !NOISE.split(' ').any(|noise| noise == word) && !words.contains(&word) {
            words.push(word);
        }
    }
    words.truncate(3);
    (!words.is_empty()).then(|| words.join(" "))
}

#[test]
fn kits_and_looks_are_left_out() {
    for (clues, hint) in [
        ("fas fa-trash btn btn-sm", Some("trash")),
        ("DeleteForeverIcon MuiSvgIcon-root css-1x2y3z", Some("delete forever")),
        ("lucide lucide-arrow-up h-4 w-4", Some("arrow up")),
        ("btn x9f8a", None),
    ] {
        assert_eq!(from_clues(clues, &HashSet::new()).as_deref(), hint);
    }
}

#[test]
fn an_apps_own_prefix_is_left_out() {
    let hints = |pattern: &str| {
        let clues = ["up", "down", "left", "right", "back", "next"].map(|word| pattern.replace('*', word));
        from_clues(&clues[1], &prefixes(clues.iter().map(String::as_str)))
    };
    assert_eq!(hints("acme-ui-*").as_deref(), Some("down"));
    assert_eq!(hints("arrow-*").as_deref(), Some("arrow down"));
}
