//! What a fact owes to an action.

use super::facts::{Through, Trace};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Cause {
    /// It descends from the input, by links that were all followed.
    Action,
    /// The same, but one link is inferred.
    Likely,
    /// It descends from the move of the focus that came with the input.
    Focus,
    /// It descends from the pointer's way to the target.
    Pointer,
    /// It descends from another action.
    Earlier,
    /// It is the page's own, or the person's.
    Other,
    /// Never evidence of success.
    #[default]
    Unknown,
}

pub fn attribute(trace: &Trace, action: u32) -> Cause {
    let is_followed = |link: &Through| matches!(link, Through::Timer | Through::Request);
    match trace.through[..] {
        [Through::Page | Through::Person, ..] => Cause::Other,
        _ if trace.action != action => Cause::Earlier,
        [Through::PointerMove, ..] => Cause::Pointer,
        [Through::Focus, ..] => Cause::Focus,
        [Through::Input, ref links @ ..] if links.iter().all(is_followed) => Cause::Action,
        [Through::Input, ..] => Cause::Likely,
        _ => Cause::Unknown,
    }
}

/// Of something that was changed several times, the change that is closest to the action counts.
pub fn closest(traces: &[Trace], action: u32) -> Cause {
    let order =
        [Cause::Action, Cause::Likely, Cause::Focus, Cause::Unknown, Cause::Earlier, Cause::Pointer, Cause::Other];
    order.into_iter().find(|&cause| traces.iter().any(|trace| attribute(trace, action) == cause)).unwrap_or_default()
}

impl Cause {
    /// The action set it going, so it is waited for and its failure is the action's.
    pub fn is_traced(self) -> bool {
        matches!(self, Self::Action | Self::Likely | Self::Focus)
    }

    /// The input itself led to it.
    pub fn is_of_input(self) -> bool {
        matches!(self, Self::Action | Self::Likely)
    }
}

#[test]
fn a_trace_is_as_strong_as_its_root_and_its_weakest_link() {
    use Through::*;
    for (action, through, cause) in [
        (1, vec![Input], Cause::Action),
        (1, vec![Input, Timer, Request], Cause::Action),
        (1, vec![Input, Request, Message], Cause::Likely),
        (1, vec![Focus, Timer], Cause::Focus),
        (1, vec![PointerMove, Timer], Cause::Pointer),
        (0, vec![Input], Cause::Earlier),
        (1, vec![Person], Cause::Other),
        (0, vec![Page, Timer], Cause::Other),
        (1, vec![Unknown, Message], Cause::Unknown),
        (1, vec![Timer], Cause::Unknown),
        (1, vec![], Cause::Unknown),
    ] {
        let trace = Trace { action, through };
        assert_eq!(attribute(&trace, 1), cause, "{trace:?}");
    }
}
