//! Turns any bytes into two readings of a page, and puts them through every view. For property tests and the fuzzer.

use serde_json::{Value, json};

use super::{
    Page, address, baseline, diff, filter, line, markdown,
    reading::DocReport,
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

fn reading(bytes: &[u8]) -> Page {
    let rows: Vec<_> = bytes.chunks(6).map(row).collect();
    let report = |doc, owner| DocReport { doc, owner, rows: json!(rows).to_string(), ..DocReport::default() };
    let owner = rows.iter().find(|row| row[2] == "iframe").and_then(|row| row[1].as_u64()?.try_into().ok());
    Page::assemble(vec![report(1, None), report(2, owner.map(|id| Key { doc: 1, id }))])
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
    let (before, after) = (reading(first).pruned(), whole.pruned());
    walls::raised(Some(&before), &after, &[]);
    let changes = diff::to_show(&before.nodes, &after.nodes, |key| key);
    let shown: Vec<_> = changes.iter().step_by(2).collect();
    baseline::rewound(&before.nodes, &after.nodes, |key| key, baseline::told_by(&shown));
    let plans = [None, Some(0), Some(300)].map(|budget| diff::lines::Plan { budget, ..Default::default() });
    let mut lines = plans.map(|plan| diff::lines::render(&changes, plan, namer).0).concat();
    for nodes in [&after.nodes, &filter::interactive(&after.nodes), &filter::find(&after.nodes, "é")] {
        for priority in [Priority::Overview, Priority::Nearby, Priority::Viewport, Priority::InOrder] {
            for (budget, offset) in [(None, 0), (Some(0), 1), (Some(400), bytes.len())] {
                lines.extend(view::render(nodes, Plan { budget, priority, offset, is_filtered: offset == 1 }, namer));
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
