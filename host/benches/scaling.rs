//! The host's time and peak memory for pages of 10,000 to 100,000 nodes. Each size runs in a process of its own.

use std::{env, fs, process::Command, time::Instant};

use bridge::page::{
    Page, diff, line,
    refs::{Namer, Refs, Seen},
    tree::DocReport,
    view::{self, Plan, Priority},
};

fn list(nodes: usize) -> DocReport {
    let row = |at: usize| {
        format!(
            r#"[0,{},"listitem","",2],[1,{},"","Order {at}",0],[1,{},"link","Open",0],[1,{},"button","Delete",0]"#,
            4 * at,
            4 * at + 1,
            4 * at + 2,
            4 * at + 3
        )
    };
    DocReport { rows: format!("[{}]", (0..nodes / 4).map(row).collect::<Vec<_>>().join(",")), ..DocReport::default() }
}

fn measure(nodes: usize) -> Result<(), Box<dyn std::error::Error>> {
    let (reports, start) = ([list(nodes)], Instant::now());
    let page = Page::assemble(&reports)?.pruned();
    let namer = &mut Namer { refs: &mut Refs::default(), seen: &mut Seen::default() };
    for budget in [None, Some(8000)] {
        std::hint::black_box(line::join(&view::render(
            &page.nodes,
            Plan { budget, priority: Priority::Overview, offset: 0 },
            namer,
        )));
    }
    std::hint::black_box(diff::between(&page.nodes, &page.nodes));
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("not measured").trim();
    println!("| {nodes} | {} ms | {peak} |", start.elapsed().as_millis());
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(nodes) = env::args().nth(1).and_then(|nodes| nodes.parse().ok()) {
        return measure(nodes);
    }
    println!("| Nodes | Time | Peak memory |\n| --- | --- | --- |");
    for nodes in ["10000", "25000", "50000", "100000"] {
        Command::new(env::current_exe()?).arg(nodes).status()?;
    }
    Ok(())
}
