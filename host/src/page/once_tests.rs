//! Saying a thing once: refs across redraws, brief rows, known menus, and what a budget goes to.

use std::collections::HashSet;

use super::{
    Page, brief, diff, filter, guess, known, line, redraw,
    refs::{Namer, Refs, Seen},
    resolve,
    sketch::page,
    tree::Node,
    view::{self, Plan, Priority},
};

fn shown(nodes: &[Node], priority: Priority) -> String {
    let namer = &mut Namer { refs: &mut Refs::default(), seen: &mut Seen::default() };
    line::join(&view::render(nodes, Plan { budget: Some(8000), ..Plan::of(priority) }, namer))
}

/// A row a name, with ids from `first` on in steps of ten.
fn list(first: usize, names: &[&str]) -> String {
    let row = |(at, name): (usize, &&str)| {
        let id = first + 10 * at;
        format!("{id} listitem\n  {} - {name}\n  {} - Oslo\n  {} button Pay\n", id + 1, id + 2, id + 3)
    };
    names.iter().enumerate().map(row).collect()
}

fn carried(before: &Page, after: &Page) -> Vec<(u32, u32)> {
    let is_command = |key| before.get(key).is_some_and(|node| matches!(&*node.role, "button" | "link"));
    let mut ids: Vec<_> = redraw::successors(before, after, is_command)
        .iter()
        .filter(|(old, _)| is_command(*old))
        .map(|(old, new)| (old.id, new.id))
        .collect();
    ids.sort_unstable();
    ids
}

#[test]
fn a_row_is_told_by_a_name_rather_than_by_initials() {
    let people = page(
        "1 listitem\n  2 - AL\n  3 - Ada Lovelace\n  4 button Remove\n5 listitem\n  6 - US\n  7 - Enabled\n  8 button Remove",
    );
    assert_eq!(people.nodes.iter().map(|row| row.label()).collect::<Vec<_>>(), ["Ada Lovelace", "US"]);
}

#[test]
fn a_ref_follows_its_row_and_no_other() {
    let before = page(&list(10, &["Ada", "Bo", "Cy"]));
    assert_eq!(carried(&before, &page(&list(100, &["Cy", "Di", "Ada"]))), [(13, 123), (33, 103)]);
    assert_eq!(carried(&before, &page(&list(100, &["Ada", "Ada", "Bo"]))), [(23, 123)]);
    assert_eq!(carried(&page(&list(10, &["Ada", "Ada", "Bo"])), &page(&list(100, &["Ada", "Bo"]))), [(33, 113)]);
    let only = page(&list(10, &["Ada"]));
    assert_eq!(carried(&only, &page(&list(100, &["Ada"]))), [(13, 103)]);
    assert_eq!(carried(&only, &page(&list(100, &["Bo"]))), []);
}

#[test]
fn a_ref_passes_neither_to_another_dialog_nor_to_another_address() {
    let dialog =
        |id: u32, name: &str| page(&format!("{id} dialog\n  {} - Delete {name}?\n  {} button Yes", id + 1, id + 2));
    assert_eq!(carried(&dialog(1, "Ada"), &dialog(11, "Ada")), [(3, 13)]);
    assert_eq!(carried(&dialog(1, "Ada"), &dialog(11, "Bo")), []);
    let elsewhere = Page {
        url: "https://shop.example/2".into(),
        ..page("11 navigation\n  12 link Home\n  14 button Void\n13 button Delete")
    };
    assert_eq!(carried(&page("1 navigation\n  2 link Home\n  4 button Void\n3 button Delete"), &elsewhere), [(2, 12)]);
}

#[test]
fn a_ref_passes_to_no_other_record_in_the_same_place() {
    let pane = |id: u32, lines: [&str; 2]| {
        page(&format!("{} button Delete\n{} {}\n{} {}", id, id + 1, lines[0], id + 2, lines[1]))
    };
    let passes = |old, new| !carried(&pane(1, old), &pane(11, new)).is_empty();
    assert!(passes(["heading Inbox (3);level=1", "- 3 left"], ["heading Inbox (2);level=1", "- All done"]));
    assert!(!passes(["heading Invoice 1;level=1", "- Paid"], ["heading Invoice 2;level=1", "- Paid"]));
    assert!(!passes(["- Ada", "textbox City;value=Oslo"], ["- Bo", "textbox City;value=Graz"]));
    let rows = |id: u32, name: &str| {
        let row = |id: u32, role| {
            format!(
                "{id} listitem\n  {} textbox;value={name}{role}\n  {} - {role}\n  {} button Delete\n",
                id + 1,
                id + 2,
                id + 3
            )
        };
        page(&(row(id, "Admin") + &row(id + 10, "Guest")))
    };
    assert_eq!([carried(&rows(10, "a"), &rows(50, "a")).len(), carried(&rows(10, "a"), &rows(50, "b")).len()], [2, 0]);
}

#[test]
fn only_the_first_row_shows_its_controls_unless_another_holds_something() {
    let row = |id: u32, name: &str, facts: &str| {
        format!("{id} listitem\n  {} checkbox Pick{facts}\n  {} - {name}\n  {} button Pay\n", id + 1, id + 2, id + 3)
    };
    let rows = page(&[row(10, "Ada", ""), row(20, "Bo", ""), row(30, "Cy", ";checked")].concat());
    let lines = [
        "listitem @e1\n  checkbox \"Pick\" @e2\n  \"Ada\"\n  button \"Pay\" @e3",
        "listitem \"Bo\" @e4",
        "listitem \"Cy\" @e5\n  checkbox \"Pick\" @e6 [checked]",
    ];
    assert_eq!(shown(&brief::of(&rows.nodes), Priority::Overview), lines.join("\n"));
    let found = resolve::matching(&rows.nodes, &r#"listitem "Bo""#.parse().unwrap());
    assert_eq!(found.iter().map(|node| node.key.id).collect::<Vec<_>>(), [20]);
}

#[test]
fn a_glance_cuts_a_long_list_and_keeps_what_follows_it() {
    let names: Vec<_> = (0..60).map(|at| format!("Customer number {at}")).collect();
    let long = page(&(list(10, &names.iter().map(String::as_str).collect::<Vec<_>>()) + "9000 button Next"));
    let [glance, overview] =
        [Priority::Glance, Priority::Overview].map(|priority| shown(&brief::of(&long.nodes), priority));
    assert!(overview.contains("number 59") && !overview.contains("more inside"));
    assert!(glance.len() < 1000 && glance.contains("more inside\nbutton \"Next\""), "{glance}");
}

#[test]
fn a_menu_that_was_seen_is_one_line_but_for_what_is_new_in_it() {
    let site = |count: u32, title: &str| {
        page(&format!("1 navigation\n  2 link A\n  3 link B\n  4 link C\n  5 link Cart {count}\n6 heading {title}"))
    };
    let after = |count| {
        let mut now = site(count, "Second").nodes;
        let known = known::furniture_of_both(&site(0, "First").nodes, &now);
        known::tuck_away(&mut now, &known);
        shown(&now, Priority::Overview)
    };
    assert_eq!(after(0), "navigation @e1 (as before) … 4 more inside\nheading \"Second\"");
    let shorter = page("1 navigation\n  2 link A\n  3 link B\n  4 link C");
    assert!(known::furniture_of_both(&site(0, "First").nodes, &shorter.nodes).is_empty());
    assert!(after(1).starts_with("navigation @e1 (the rest as before) … 3 more inside\n  link \"Cart 1\" @e2\n"));
}

#[test]
fn a_small_budget_goes_to_an_overlay_then_an_alert_and_the_cut_opens_the_rest() {
    let texts = |from: u32, word: &str| (from..from + 30).map(|id| format!("{id} - {word} {id}\n")).collect::<String>();
    let (before, after) =
        (page(&texts(100, "Old")), page(&(texts(200, "New") + "1 alert\n  4 - Full\n2 dialog Sure\n  3 button Yes")));
    let changes = diff::to_show(&before.nodes, &after.nodes, |key| key);
    let (refs, seen) = (&mut Refs::default(), &mut Seen::default());
    let plan = diff::lines::Plan { budget: Some(200), is_brief: true, is_terse: false };
    let text = line::join(&diff::lines::render(&changes, plan, &mut Namer { refs, seen }).0);
    assert!(text.len() <= 200 && text.starts_with("+ dialog \"Sure\" @e1\n+   button \"Yes\" @e2\n"), "{text}");
    assert!(text.contains("+ alert \"Full\"\n- more … 30 more inside\n+ more @e3"), "{text}");
    let members: HashSet<_> = seen[&3].members.iter().flat_map(|keys| keys.iter().copied()).collect();
    let opened = shown(&filter::pick(&after.nodes, &members), Priority::InOrder);
    assert_eq!(text.matches("\"New ").count() + opened.matches("\"New ").count(), 30);
}

#[test]
fn a_search_with_bars_is_literal_where_it_can_be() {
    let texts = page("1 - a|b\n2 heading X\n3 heading Y\n4 - v4.1\n5 heading X\n6 heading Y\n7 - b");
    let count =
        |text: &str, name: &str| filter::find(&texts.nodes, text, true).iter().filter(|node| node.name == name).count();
    assert_eq!([count("a|b", "a|b"), count("a|b", "b"), count(r"v4\.|zz", "v4.1")], [1, 0, 1]);
}

#[test]
fn words_mean_the_plainest_name_and_the_kind_of_control_that_is_needed() {
    let controls = page(
        "1 link 📄 Invoices 13\n2 link Repeating Invoices\n3 button arrow_upward Withdraw\n4 button Delete all\n\
        5 button Copy link\n6 - Allow copy\n7 checkbox",
    );
    let ids = |target: &str, kind| {
        guess::likeliest(&controls, &controls.nodes, &target.parse().unwrap(), kind)
            .iter()
            .map(|node| node.key.id)
            .collect::<Vec<_>>()
    };
    assert_eq!(ids("Invoices", None), [1]);
    assert_eq!(resolve::matching(&controls.nodes, &"Invoices".parse().unwrap()).len(), 2);
    assert_eq!(ids(r#"button "Withdraw""#, None), [3]);
    assert_eq!(ids(r#"button "Delete""#, None), [0; 0]);
    assert_eq!([ids("copy", None), ids("copy", Some(Node::is_checkable))], [[5], [7]]);
}

#[test]
fn a_word_that_most_rows_have_gives_way_to_a_rare_one() {
    let rows = page(&list(10, &["Ada", "Bo", "Cy", "Di", "Ed"]));
    let found = |text, is_brief| shown(&brief::of(&filter::find(&rows.nodes, text, is_brief)), Priority::InOrder);
    let picked = found("Cy|Oslo", true);
    assert!(picked.contains("Cy") && !picked.contains("Ada") && picked.contains("\nmore @e"), "{picked}");
    for whole in [found("Cy|Oslo", false), found("Zed|Oslo", true), found("Cy|Ada", true)] {
        assert!(whole.contains("Cy") && whole.contains("Ada") && !whole.contains("more"), "{whole}");
    }
}

#[test]
fn a_row_in_which_a_list_opens_gains_only_that_list() {
    let rows = |more: &str| page(&format!("{}{more}{}", list(10, &["Ada"]), list(20, &["Bo"])));
    let (before, after) = (rows(""), rows("  50 listbox\n    51 option Cash\n"));
    let changes = diff::to_show(&before.nodes, &after.nodes, |key| key);
    assert_eq!(changes.iter().map(|change| change.node.key.id).collect::<Vec<_>>(), [50, 51]);
}

#[test]
fn an_overlay_is_not_the_next_row_of_the_page() {
    let block = |id: u32, facts: &str| {
        format!("{id} generic;repeated\n  {} - Part {id}{facts}\n  {} button Close{facts}\n", id + 1, id + 2)
    };
    let rows = |facts| page(&(block(10, "") + &block(20, facts))).all().filter(|node| node.is_row()).count();
    assert_eq!([rows(""), rows(";floats")], [2, 0]);
}

#[test]
fn a_panel_that_takes_the_place_of_another_is_a_new_view() {
    let panel = |id: u32, word: &str| {
        let lines = (id..id + 12).map(|id| format!("{id} - {word} {id}\n")).collect::<String>();
        page(&format!("1 heading Settings\n{lines}{} button Save", id + 12))
    };
    let (before, after) = (panel(10, "General"), panel(30, "Inbox"));
    let is_new_view = |before: &Page, after: &Page| {
        known::is_new_view(before, after, &diff::to_show(&before.nodes, &after.nodes, |key| key))
    };
    assert!(is_new_view(&before, &after));
    assert!(!is_new_view(
        &page(&list(10, &["Ada", "Bo", "Cy", "Di"])),
        &page(&list(200, &["Ed", "Flo", "Gus", "Hal"]))
    ));
}

#[test]
fn a_name_and_its_figure_are_no_header() {
    let block = |id: u32, last: &str| format!("{id} generic;repeated\n  {} - Part {id}\n  {} {last}\n", id + 1, id + 2);
    let settings = page(&(block(10, "- $12.50") + &block(20, "checkbox")));
    assert_eq!(settings.all().find(|node| node.is_checkable()).map(Node::words), Some("Part 20"));
}

#[test]
fn a_long_list_gives_the_same_changes_as_a_short_one() {
    let changes = |count: u32| {
        let row =
            |id: u32, name: &str| format!("  {id} listitem\n    {} - {name}\n    {} button Open\n", id + 1, id + 2);
        let rows = |ids: std::ops::Range<u32>| ids.map(|id| row(id * 3, &format!("Row {id}"))).collect::<String>();
        let list =
            |middle: String| page(&format!("1 main\n{}{middle}{}", rows(100..100 + count), rows(900..900 + count)));
        let before = list(row(10, "Ada") + &row(20, "Bo") + &row(30, "Cy"));
        let after = list(row(10, "Ada, paid") + &row(30, "Cy") + &row(40, "Di"));
        [diff::between(&before.nodes, &after.nodes), diff::to_show(&before.nodes, &after.nodes, |key| key)]
            .map(|changes| changes.iter().map(|change| (change.kind, change.node.key.id)).collect::<Vec<_>>())
    };
    assert_eq!(changes(200), changes(2));
    assert_eq!(changes(200)[1], [(diff::Kind::Changed, 10), (diff::Kind::Removed, 20), (diff::Kind::Added, 40)]);
}

#[test]
fn a_rows_title_wins_over_the_controls_that_repeat_it() {
    let row = |id: u32, title: &str| {
        format!(
            "{id} listitem\n  {} checkbox Select {title}\n  {} link {title}\n  {} button Open\n",
            id + 1,
            id + 2,
            id + 3
        )
    };
    let rows = page(&(row(10, "Broken coupons") + &row(20, "Broken search")));
    let ids = |words: &str, kind: Option<guess::Kind>| {
        let found = guess::likeliest(&rows, &rows.nodes, &words.parse().unwrap(), kind);
        found.iter().map(|node| node.key.id).collect::<Vec<_>>()
    };
    assert_eq!([ids("coupon", None), ids("coupon", Some(Node::is_checkable))], [[12], [11]]);
    assert_eq!(ids("Broken", None).len(), 4);
}
