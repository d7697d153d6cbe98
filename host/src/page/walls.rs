//! Walls that only the user may pass. They are judged by a page's structure, never by its words.

use std::fmt;

use super::{
    Page,
    tree::{Key, Node},
};

/// The visible parts of the common captcha and challenge widgets. Invisible variants and badges are no walls.
/// Pages keep the matches until they mutate, so a selector may test only an element's own tag and attributes.
pub const WIDGETS: &str = "iframe[src*='/recaptcha/']:not([src*='size=invisible']),iframe[src*='hcaptcha.com'],\
    iframe[src*='challenges.cloudflare.com'],iframe[src*='arkoselabs.com'],iframe[src*='funcaptcha'],\
    iframe[src*='captcha-delivery.com'],iframe[src*='/captcha' i],\
    div:is(.g-recaptcha,.h-captcha,.cf-turnstile):not([data-size=invisible]),#px-captcha,#challenge-form,#challenge-stage,\
    .geetest_holder,.geetest_box,.frc-captcha,.smart-captcha,altcha-widget,awswaf-captcha,input[name*=captcha i]";
/// Where those widgets put their token once they are passed.
pub const SOLVED: &str = "[name=g-recaptcha-response],[name=h-captcha-response],[name=cf-turnstile-response]";

/// A page with less text than this, around its landmarks, is there for its form.
const SPARSE: usize = 1200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wall {
    Captcha,
    Code,
    SignIn,
}

impl fmt::Display for Wall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Captcha => "a captcha",
            Self::Code => "a one-time code",
            Self::SignIn => "a sign-in",
        })
    }
}

/// The page's own content: all but its header, navigation, sidebars and footer. Dialogs count wherever they stand.
#[derive(Default)]
struct Content<'a> {
    fields: Vec<&'a Node>,
    /// Fields in a dialog or a layer over the page.
    raised: Vec<&'a Node>,
    characters: usize,
}

impl<'a> Content<'a> {
    fn of(page: &'a Page) -> Self {
        let mut content = Self::default();
        content.gather(&page.nodes, false, false);
        content
    }

    fn gather(&mut self, nodes: &'a [Node], in_chrome: bool, in_dialog: bool) {
        for node in nodes {
            let (in_chrome, in_dialog) = (in_chrome || node.is_chrome(), in_dialog || node.is_dialog());
            let is_typed = node.role == "textbox" || node.role == "spinbutton" || node.details().purpose.is_some();
            if is_typed && !node.has_state("disabled") && !node.has_state("readonly") {
                if in_dialog || (node.details().floating && !in_chrome) {
                    self.raised.push(node);
                } else if !in_chrome {
                    self.fields.push(node);
                }
            }
            if !in_chrome && !node.details().native {
                self.characters += node.name.chars().count();
            }
            self.gather(&node.children, in_chrome, in_dialog);
        }
    }
}

fn form_kind(fields: &[&Node]) -> Option<Wall> {
    let count =
        |purpose: &str| fields.iter().filter(|field| field.details().purpose.as_deref() == Some(purpose)).count();
    if count("code") > 0 && fields.len() - count("code") <= 2 {
        return Some(Wall::Code);
    }
    // A form that sets a password or takes a card is ordinary work.
    let asks_identity = count("password") == 1 || (count("username") == 1 && fields.len() == 1);
    (asks_identity && fields.len() <= 3 && count("new-password") + count("card") == 0).then_some(Wall::SignIn)
}

fn is_sign_in_address(url: &str) -> bool {
    let path = url::Url::parse(url).map(|url| url.path().to_lowercase().replace(['-', '_'], "")).unwrap_or_default();
    path.split(['/', '.'])
        .any(|part| matches!(part, "login" | "signin" | "logon" | "auth" | "sso" | "authorize" | "2fa" | "mfa"))
}

/// Each wall on the page, and whether it is what the page is about.
fn survey(page: &Page) -> Vec<(Wall, bool)> {
    let content = Content::of(page);
    let is_sparse = content.characters < SPARSE || is_sign_in_address(&page.url);
    let has_focus = content
        .fields
        .iter()
        .any(|field| field.details().purpose.is_some() && field.has_state("focused") && !field.details().secret);
    let mut walls = Vec::new();
    walls.extend(page.captcha.then_some((Wall::Captcha, is_sparse)));
    walls.extend(form_kind(&content.raised).map(|wall| (wall, true)));
    walls.extend(form_kind(&content.fields).map(|wall| (wall, is_sparse || has_focus)));
    walls
}

/// The wall that stands between the agent and the page.
pub fn standing(page: &Page) -> Option<Wall> {
    survey(page).into_iter().find(|(_, dominates)| *dominates).map(|(wall, _)| wall)
}

/// Whether the browser has filled in a password.
pub fn has_saved_password(page: &Page) -> bool {
    page.all().any(|node| node.has_state("autofilled") && node.details().purpose.as_deref() == Some("password"))
}

/// Any wall at all, even one in a corner of a long page.
pub fn present(page: &Page) -> Vec<Wall> {
    survey(page).into_iter().map(|(wall, _)| wall).collect()
}

/// A wall that an action led to. Within one document, a code or captcha that appears counts wherever it is.
/// A sign-in that still holds what the agent has `filled` in is not new, though a notice may have hidden it.
pub fn raised(before: Option<&Page>, after: &Page, filled: &[Key]) -> Option<Wall> {
    let is_filled =
        |field: &Node| filled.contains(&field.key) && (field.details().secret || field.details().value.is_some());
    let is_begun = || {
        let Content { fields, raised, .. } = Content::of(after);
        (if form_kind(&raised).is_some() { raised } else { fields }).into_iter().any(is_filled)
    };
    let old = before.map(survey).unwrap_or_default();
    let is_same_doc = before.is_some_and(|before| before.doc == after.doc && before.url == after.url);
    let is_new = |&(wall, dominates): &(Wall, bool)| {
        let stood = old.iter().any(|&(other, dominated)| other == wall && dominated);
        let showed = old.iter().any(|&(other, _)| other == wall);
        // Clicking into a sign-in box that was already there raises nothing.
        if is_same_doc && showed {
            dominates && !stood && form_kind(&Content::of(after).raised).is_some()
        } else {
            // A form that has only lost fields is no new wall, whatever the rest looks like.
            let is_remnant =
                is_same_doc && wall != Wall::Captcha && !before.is_some_and(|before| gained_field(before, after));
            !stood && !is_remnant && (dominates || (is_same_doc && wall != Wall::SignIn))
        }
    };
    survey(after).into_iter().filter(is_new).map(|(wall, _)| wall).find(|wall| *wall != Wall::SignIn || !is_begun())
}

fn gained_field(before: &Page, after: &Page) -> bool {
    let [old, new] = [before, after].map(|page| {
        let Content { fields, raised, .. } = Content::of(page);
        fields
            .into_iter()
            .chain(raised)
            .map(|field| (field.key, field.details().purpose.as_deref()))
            .collect::<Vec<_>>()
    });
    new.iter().any(|field| !old.contains(field))
}
