use bridge_protocol::Line;
use insta::assert_snapshot;
use proptest::prelude::*;

use super::{
    Page, baseline, diff, filter, line, markdown,
    reading::DocReport,
    refs::{Namer, Refs, Seen},
    sketch::{page, report},
    tree::Node,
    view::{self, Plan, Priority},
};

const SHOP: &str = r#"
    1 navigation
      2 list
        3 listitem
          4 link Home;href=/
        5 listitem
          6 - |
          7 link Offers;href=/offers;current
    8 heading Your cart;level=1
    9 - Coupon
    10 textbox Coupon;value=SPRING;focused
    11 textbox Card number;secret=true
    12 table
      13 row
        14 columnheader
          15 - Item
        16 columnheader
      17 row
        18 cell
          19 - Tea
        20 cell
          21 button;clues=fa fa-trash
      22 row
        23 cell
          24 - Say "hi"
        25 cell
          26 button;clues=fa fa-trash
    27 status
      28 - 10% off
    29 iframe Payment
"#;

fn named<T>(render: impl FnOnce(&mut Namer) -> T) -> T {
    render(&mut Namer { refs: &mut Refs::default(), seen: &mut Seen::default() })
}

fn lines(nodes: &[Node], budget: Option<usize>) -> Vec<Line> {
    named(|namer| view::render(nodes, Plan { budget, ..Plan::of(Priority::Overview) }, namer))
}

fn long_page() -> Page {
    let section = |n: u32| {
        let place = if n == 0 { "" } else { ";below" };
        let texts: String = (1..6)
            .map(|line| format!("{} - Line {line} of part {n}, which goes on for a while{place}\n", n * 10 + line))
            .collect();
        format!("{} heading Part {n};level=2{place}\n{texts}", n * 10 + 9)
    };
    page(
        &((0..6).map(section).collect::<String>()
            + "90 contentinfo;below\n  91 link Legal;below\n92 dialog Cookies\n  93 button Accept"),
    )
}

#[test]
fn views_of_a_shop() {
    let shop = page(SHOP);
    assert_snapshot!("whole", line::join(&lines(&shop.nodes, None)));
    assert_snapshot!("interactive", line::join(&lines(&filter::interactive(&shop.nodes), None)));
    assert_snapshot!("found", line::join(&lines(&filter::find(&shop.nodes, "TEA", true), None)));
    let unpruned = Page::assemble(&vec![report(SHOP)].into()).unwrap();
    assert_snapshot!("markdown", named(|namer| markdown::render(&unpruned.nodes, None, None, None, namer)).unwrap());
}

#[test]
fn a_long_page_in_a_small_budget() {
    assert_snapshot!("budgeted", line::join(&lines(&long_page().nodes, Some(1000))));
}

#[test]
fn a_diff_of_each_kind() {
    let before = page("1 button Apply\n2 - One\n3 - Two\n4 - Three\n5 dialog Sure\n  6 button Yes\n7 - Total 5");
    let after = page("1 button Apply;disabled\n3 - Two\n4 - Three\n2 - One\n8 menu\n  9 menuitem Undo\n7 - Total 6");
    let changes = diff::between(&before.nodes, &after.nodes);
    assert_snapshot!("diff", line::join(&named(|namer| diff::lines::render(&changes, Default::default(), namer)).0));
    assert_eq!(
        changes.iter().filter(|change| change.is_numeric).map(|change| &*change.node.name).collect::<Vec<_>>(),
        ["Total 5", "Total 6"]
    );
}

fn diff_text(before: &[Node], after: &[Node]) -> String {
    let changes = diff::to_show(before, after, |key| key);
    line::join(&named(|namer| diff::lines::render(&changes, Default::default(), namer)).0)
}

#[test]
fn a_move_between_lists_and_a_change_deep_in_a_text_are_shown() {
    let before = page("1 list Outline\n  2 list Sub\n    3 link Child\n  4 link Beta");
    let after = page("1 list Outline\n  2 list Sub\n    3 link Child\n    4 link Beta");
    assert_eq!(diff_text(&before.nodes, &after.nodes), r#"~ link "Beta" @e1 [moved]"#);
    let [before, after] =
        [(1, 10), (2, 99)].map(|(id, price)| page(&format!("{id} - {}{price} EUR", "a ".repeat(600))));
    let tail = format!("…{}", " a".repeat(12));
    assert_eq!(diff_text(&before.nodes, &after.nodes), format!("- \"{tail} 10 EUR\"\n+ \"{tail} 99 EUR\""));
}

#[test]
fn changes_that_were_not_shown_stay_for_the_next_diff() {
    let known = page("1 button Apply\n2 - One\n3 - Two\n4 - Three\n5 dialog Sure\n  6 button Yes\n7 - Total 5");
    let now = page("1 button Apply;disabled\n3 - Two\n4 - Three\n2 - One\n8 menu\n  9 menuitem Undo\n7 - Total 6");
    let owed = |shown: &[u32]| {
        let rewound =
            baseline::rewound(&known.nodes, &now.nodes, |key| key, |change| shown.contains(&change.node.key.id));
        diff_text(rewound.as_ref().unwrap_or(&now.nodes), &now.nodes)
    };
    assert_eq!(owed(&[]), diff_text(&known.nodes, &now.nodes));
    assert_eq!(owed(&[1, 2, 5, 6, 8, 9]), "- \"Total 5\"\n+ \"Total 6\"");
    assert_eq!(owed(&[1, 2, 7, 8, 9]), "- dialog \"Sure\"");
    assert_eq!(owed(&[1, 2, 5, 6, 7, 8, 9]), "");
}

#[test]
fn an_empty_cell_keeps_its_column() {
    let row = page("1 row\n  2 cell\n    3 link Edit\n  4 cell\n    5 - Tea\n  6 cell\n  7 cell\n    8 - 4");
    assert!(line::join(&lines(&row.nodes, None)).ends_with(r#""Tea |  | 4""#));
}

fn any_rows() -> impl Strategy<Value = String> {
    let role = prop::sample::select(vec![
        "", "", "row", "cell", "table", "heading", "link", "button", "list", "listitem", "generic", "dialog", "iframe",
        "option", "code", "main",
    ]);
    let details = (any::<bool>(), prop::option::of(any::<u32>()), prop::option::of(".{0,400}"));
    let row = (0..5usize, 0..40u32, role, "(.{0,12}|[é😀 \n]{200,300})", any::<u8>(), details);
    prop::collection::vec(row, 0..40).prop_map(|rows| {
        let tuple = |(depth, id, role, name, flags, (odd, level, value))| serde_json::json!([depth, id, role, name, flags, { "native": odd, "verbatim": odd, "level": level, "value": value }]);
        serde_json::Value::from_iter(rows.into_iter().map(tuple)).to_string()
    })
}

proptest! {
    #[test]
    fn no_reading_panics_or_forges_a_line(bytes in prop::collection::vec(any::<u8>(), 0..400)) {
        super::fuzz_input::exercise(&bytes);
    }

    #[test]
    fn every_line_is_shown_or_counted_within_the_budget(budget in 100..3000usize) {
        let page = long_page();
        let shown = lines(&page.nodes, Some(budget));
        prop_assert!(line::join(&shown).len() <= budget);
        prop_assert_eq!(shown.iter().map(|line| line.more + usize::from(line.role != "more")).sum::<usize>(), page.all().count());
        prop_assert!(shown.iter().all(|line| line.more == 0 || line.reference.is_some()));
    }

    #[test]
    fn nothing_that_a_page_reports_panics(old in any_rows(), new in any_rows(), budget in 0..2000usize) {
        let [old, new] = [old, new].map(|rows| Page::assemble(&vec![DocReport { rows, ..DocReport::default() }].into()).unwrap());
        named(|namer| markdown::render(&new.nodes, None, None, Some(budget), namer));
        let (old, new) = (old.pruned(), new.pruned());
        for nodes in [&new.nodes, &filter::interactive(&new.nodes), &filter::find(&new.nodes, "é 😀", true)] {
            let shown = lines(nodes, Some(budget));
            prop_assert_eq!(line::join(&shown).lines().count(), shown.len());
        }
        let plan = diff::lines::Plan { budget: Some(budget), ..Default::default() };
        named(|namer| diff::lines::render(&diff::to_show(&old.nodes, &new.nodes, |key| key), plan, namer).0);
    }
}
