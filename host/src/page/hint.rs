//! A guess at what a nameless control does, from its classes, ids and file names.

/// Words that say how a thing looks or which kit it is from.
const NOISE: &str = "action active base bar bg block bold border box btn button circle class clickable col color component container \
    control css cursor dark default disabled fab far fas fill flex focus font full ghost glyph glyphicon gray grid group hover icon icons \
    image img inherit inline inner input item items jsx justify center large light line link lucide material mdi medium mui none \
    octicon outer outline outlined pointer primary regular relative absolute ring root rounded row secondary shadow shrink size small \
    solid square stroke style styles svg symbol symbols text the transition transparent tiny gap mod styled builtin ant anticon white black wrap wrapper";

pub fn from_clues(clues: &str) -> Option<String> {
    let mut spaced = String::new();
    for c in clues.chars() {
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
        assert_eq!(from_clues(clues).as_deref(), hint);
    }
}
