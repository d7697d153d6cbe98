//! A guess at what a nameless control does, from its classes, ids and file names.

use std::collections::{HashMap, HashSet};

use super::tree::{self, Node};

/// Words that say how a thing looks, where it is or which kit it is from.
const NOISE: &str = "action active base bar bg block border box btn button checkbox circle class clickable col color component \
    components container content control css cursor dark default disabled fab far fas fill flex focus font footer full ghost glyph \
    glyphicon gray grid group header hover icon icons image img inherit inline inner input item items jsx justify center large light \
    line link lucide material mdi medium mui none octicon outer outline outlined pointer primary regular relative absolute ring root \
    rounded row secondary shadow shrink size small solid square stroke style styles svg symbol symbols text the transition transparent \
    tiny gap mod styled builtin ant anticon white black wrap wrapper selected current form field toolbar main";
/// What follows one of these in a class names a picture or a command.
const ICON_KITS: &str = "fa bi mdi ri ti ph icon ico lucide octicon glyphicon anticon ql format fmt cmd";
/// After one of those, only these words are noise.
const ICON_STYLES: &str = "solid regular light thin brands outline outlined fill filled alt icon btn button only small large wrapper container";
/// A class that begins with one of these sets a style, whatever its other words.
const UTILITIES: &str = "text font fw bg border rounded shadow flex grid items justify align self gap space ring outline opacity cursor \
    overflow whitespace transition duration ease translate leading tracking object pull float min max top left right bottom inset pointer";
/// A word that begins this many different classes or ids is the app's own prefix.
const PREFIX_USES: usize = 6;
const MOST_WORDS: usize = 3;

pub fn add_hints(nodes: &mut [Node]) {
    let prefixes = prefixes(tree::descend(nodes).filter_map(|node| node.details().clues.as_deref()));
    let mut known = HashMap::new();
    let mut waiting: Vec<_> = nodes.iter_mut().collect();
    while let Some(node) = waiting.pop() {
        let details = node.details();
        if details.clues.is_some() || details.colour.is_some() {
            let clues = details.clues.clone().unwrap_or_default();
            // Where the role does not say so, it is news that a thing is a button.
            let is_button = node.role == "clickable" && clues.split([' ', '-', '_']).any(|word| word == "button");
            let guess = known.entry(clues).or_insert_with_key(|clues| from_clues(clues, &prefixes)).clone();
            let guess = guess.map(|guess| if is_button { guess + " button" } else { guess });
            node.details_mut().hint =
                guess.into_iter().chain(details.colour.clone()).reduce(|guess, colour| guess + " " + &colour);
        }
        waiting.extend(&mut node.children);
    }
}

/// Names of two parts, such as `arrow-up`, do not count: their first word is often the meaning. Nor do records' ids.
fn prefixes<'a>(clues: impl Iterator<Item = &'a str>) -> HashSet<String> {
    let names: HashSet<_> =
        clues.flat_map(str::split_whitespace).filter(|name| !name.ends_with(char::is_numeric)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (first, _) in names.iter().filter_map(|name| name.split_once('-')).filter(|(_, rest)| rest.contains('-')) {
        *uses.entry(first).or_default() += 1;
    }
    uses.into_iter().filter(|&(_, count)| count >= PREFIX_USES).map(|(first, _)| first.to_owned()).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}

/// The words of one class, id or file name that may say what a control does, and whether they name an icon.
fn meaning_of(name: &str, prefixes: &HashSet<String>) -> (bool, Vec<String>) {
    let mut words = words_of(name);
    let is_kit = |word: &String| is_among(word, ICON_KITS);
    let is_icon = words.len() > 1 && is_kit(&words[0]);
    if name.contains([':', '[']) || (name.contains('-') && is_among(&words[0], UTILITIES)) {
        words.clear();
    } else if name.split_once('-').is_some_and(|(first, _)| prefixes.contains(first)) {
        words.remove(0);
    }
    // A word before a number is part of a record's id.
    if words.len() > 2 && words.last().is_some_and(|last| last.starts_with(char::is_numeric)) {
        words.truncate(words.len() - 2);
    }
    words.retain(|word| {
        let is_word = word.len() >= 3
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let is_noise = if is_icon { is_among(word, ICON_STYLES) || is_kit(word) } else { is_among(word, NOISE) };
        (is_word || word == "up") && !is_noise
    });
    (is_icon, words)
}

/// An icon's name if there is one, else the first words that mean anything.
fn from_clues(clues: &str, prefixes: &HashSet<String>) -> Option<String> {
    let meanings = clues.split_whitespace().map(|name| meaning_of(name, prefixes));
    let meanings: Vec<_> = meanings.filter(|(_, words)| !words.is_empty()).collect();
    let has_icon = meanings.iter().any(|(is_icon, _)| *is_icon);
    let mut words: Vec<&str> = Vec::new();
    for word in meanings.iter().filter(|(is_icon, _)| *is_icon == has_icon).flat_map(|(_, words)| words) {
        if words.len() < MOST_WORDS && !words.contains(&&**word) {
            words.push(word);
        }
    }
    (!words.is_empty()).then(|| words.join(" "))
}

#[test]
fn kits_and_looks_are_left_out() {
    for (clues, hint) in [
        ("fas fa-trash btn btn-sm", Some("trash")),
        ("DeleteForeverIcon MuiSvgIcon-root css-1x2y3z", Some("delete forever")),
        ("lucide lucide-arrow-up h-4 w-4", Some("arrow up")),
        ("btn x9f8a", None),
        ("fa-solid fa-bold toolbar-btn", Some("bold")),
        ("btn-bold", Some("bold")),
        ("bi bi-link editor-tool", Some("link")),
        ("font-bold text-muted hover:underline bg-slate-100 pull-right", None),
        ("remove-allergy-alg_001 btn-icon", Some("remove allergy")),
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
    let ids: Vec<_> = (1..9).map(|id| format!("edit-order-{id}")).collect();
    assert!(prefixes(ids.iter().map(String::as_str)).is_empty());
}
