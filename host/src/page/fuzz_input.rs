//! Turns any bytes into two readings of a page, and puts them through every view. For property tests and the fuzzer.

use serde_json::{Value, json};

use super::{
    Page, address, baseline, diff, filter, grid, known,
    layout::{Layout, Place, Section},
    line, markdown,
    reading::DocReport,
    redraw,
    refs::{Namer, Refs, Seen},
    resolve,
    tree::Key,
    view::{self, Plan, Priority},
    walls,
};

const ROLES: &str = ",,,,link,button,heading,list,listitem,table,row,cell,columnheader,generic,clickable,textbox,combobox,\
    option,iframe,dialog,alert,status,main,navigation,form,img,code,checkbox,canvas,blockquote,x\ny";
const TEXTS: [&str; 10] =
    ["", " ", "Delete", "a 12", "é😀 \u{200b}", "\n  x\n\ty `|", "#", "\u{1b}[0m\"\\", "Password", "|"];

fn row(bytes: &[u8]) -> Value {
    let &[depth, id, role, text, flags, extra] = bytes else { return json!([0, 0, "", "", 0]) };
    let roles: Vec<_> = ROLES.split(',').collect();
    let text = TEXTS[usize::from(text) % TEXTS.len()].repeat(if text > 230 { 90 } else { 1 });
    let extra = match extra % 16 {
        0 => json!({ "level": ([0, 2, u32::MAX][usize::from(extra) / 16 % 3]) }),
        1 => json!({ "value": text, "states": ["focused", text] }),
        2 => json!({ "verbatim": true }),
        3 => json!({ "native": true }),
        4 => json!({ "href": text, "clues": text, "note": text }),
        5 => json!({ "secret": true, "purpose": "password", "floating": true }),
        _ => json!({}),
    };
    json!([if depth > 200 { depth } else { depth % 5 }, id, roles[usize::from(role) % roles.len()], text, flags, extra])
}

/// Small numbers, so that nodes line up, and now and then the largest.
fn place(bytes: &[u8]) -> Option<Place> {
    let &[depth, id, role, text, flags, extra] = bytes else { return None };
    let number =
        |byte: u8| [None, None, None, Some(0), Some(1), Some(2), Some(3), Some(u32::MAX)][usize::from(byte) / 32];
    Some(Place {
        id: id.into(),
        x: f64::from(text % 4) * 50.0,
        y: f64::from(id / 4) * 20.0,
        width: f64::from(extra % 4) * 50.0,
        height: 20.0,
        parent: depth.into(),
        kind: (role % 3).into(),
        section: [None, None, Some(Section::Head), Some(Section::Foot)][usize::from(flags) / 64],
        row: number(role),
        column: number(text),
        row_span: number(extra),
        column_span: number(depth),
        row_count: number(flags),
        column_count: number(id),
        ..Place::default()
    })
}

fn export_tables(before: &Page, after: &Page) {
    let mut gathered = Vec::new();
    for table in grid::all(before).into_iter().chain(grid::all(after)) {
        let sheet = table.sheet();
        assert!(sheet.lines().all(|line| !line.contains(char::is_control)), "a cell forged a line");
        sheet.write_csv(std::io::sink()).expect("every row has every column");
        table.short_list_on(after);
        grid::gather::append(&mut gathered, table.rows, true);
    }
}

fn reading(bytes: &[u8]) -> Page {
    let rows: Vec<_> = bytes.chunks(6).map(row).collect();
    let layout = || Some(Layout { places: bytes.chunks(6).filter_map(place).collect(), panes: Vec::new() });
    let report =
        |doc, owner| DocReport { doc, owner, rows: json!(rows).to_string(), layout: layout(), ..DocReport::default() };
    let owner = rows.iter().find(|row| row[2] == "iframe").and_then(|row| row[1].as_u64()?.try_into().ok());
    Page::assemble(&vec![report(1, None), report(2, owner.map(|id| Key { doc: 1, id }))].into())
        .expect("the rows are well formed")
}

pub fn exercise(bytes: &[u8]) {
    let namer = &mut Namer { refs: &mut Refs::default(), seen: &mut Seen::default() };
    let (first, second) = bytes.split_at(bytes.len() / 12 * 6);
    let mut whole = reading(second);
    address::shorten_links(&mut whole.nodes, "https://example.com/a");
    let from = whole.all().last().map(|node| (node.key, bytes.len()));
    for (from, budget) in [(None, None), (None, Some(300)), (from, Some(0))] {
        markdown::render(&whole.nodes, from, Some("a|b").filter(|_| from.is_none()), budget, namer);
    }
    export_tables(&reading(first), &whole);
    let (before, after) = (reading(first).pruned(), whole.pruned());
    redraw::successors(&before, &after, |_| true);
    known::furniture_in_both_views(Some(&before), &after);
    walls::raised(Some(&before), &after, &[]);
    let changes = diff::to_show(&before.nodes, &after.nodes, |key| key);
    let shown: Vec<_> = changes.iter().step_by(2).collect();
    baseline::rewound(&before.nodes, &after.nodes, |key| key, baseline::told_by(&shown));
    let plans = [None, Some(0), Some(300)].map(|budget| diff::lines::Plan { budget, ..Default::default() });
    let mut lines = plans.map(|plan| diff::lines::render(&changes, plan, namer).0).concat();
    for nodes in [&after.nodes, &filter::interactive(&after.nodes), &filter::find(&after.nodes, "é", true)] {
        for priority in [Priority::Overview, Priority::Nearby, Priority::Viewport, Priority::InOrder] {
            for (budget, offset) in [(None, 0), (Some(0), 1), (Some(400), bytes.len())] {
                let plan = Plan { budget, priority, offset, is_filtered: offset == 1, has_whole_menus: offset == 0 };
                lines.extend(view::render(nodes, plan, namer));
                lines.extend(super::terse::of(&after, namer, |_| false, |namer| view::render(nodes, plan, namer)));
            }
        }
    }
    for node in after.all().take(8) {
        resolve::portable(&after.nodes, resolve::widen_to_row(&after.nodes, node));
    }
    for (&number, sighting) in namer.seen.iter() {
        let _ = (resolve::by_ref(&before, namer.seen, number), filter::scope(&after.nodes, sighting.anchor));
    }
    assert!(lines.iter().all(|line| !line::text(line).contains(char::is_control)), "a page forged a line");
}
