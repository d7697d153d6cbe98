use super::{
    Cell, Row,
    gather::{Addition, append},
};
use crate::page::layout::Place;

const HEIGHT: f64 = 20.0;

fn row(at: usize, text: &str, is_numbered: bool) -> Row {
    let number = is_numbered.then_some(at as u32 + 1);
    let place = Place { y: at as f64 * HEIGHT, height: HEIGHT, row: number, ..Place::default() };
    let cell = Cell { text: text.into(), span: 1, ..Cell::default() };
    Row { place, cells: [(0, cell)].into(), ..Row::default() }
}

/// One row for each letter, from the row `first` on.
fn window(first: usize, letters: &str, is_numbered: bool) -> Vec<Row> {
    letters.chars().enumerate().map(|(at, c)| row(first + at, c.to_string().trim(), is_numbered)).collect()
}

fn texts(rows: &[Row]) -> String {
    rows.iter().map(|row| &*row.cells[&0].text).collect()
}

#[test]
fn equal_rows_are_neither_lost_nor_doubled_at_any_step() {
    let all = "aaaaaaaabbabababaaaaaaaaaaaaccd";
    for is_numbered in [true, false] {
        for step in 1..8 {
            let mut known = Vec::new();
            for first in (0..all.len()).step_by(step) {
                append(&mut known, window(first, &all[first..all.len().min(first + 8)], is_numbered), false);
            }
            assert_eq!(texts(&known), all, "step {step}, numbered: {is_numbered}");
        }
    }
}

#[test]
fn a_window_that_lacks_the_last_known_row_adds_nothing() {
    for is_numbered in [true, false] {
        let mut known = window(0, "aaa", is_numbered);
        assert_eq!(append(&mut known, window(5, "aaa", is_numbered), false), Addition::Gap(3.0 * HEIGHT));
        assert_eq!(known.len(), 3);
    }
}

#[test]
fn a_row_that_is_kept_drawn_far_away_waits_for_its_turn() {
    let mut known = window(0, "ab", true);
    append(&mut known, [window(1, "bcd", true), window(40, "z", true)].concat(), false);
    assert_eq!(texts(&known), "abcd");
}

#[test]
fn a_blank_row_holds_up_the_rest_until_it_is_taken_for_blank() {
    let mut known = Vec::new();
    let held = append(&mut known, window(0, "ab d", true), false);
    assert!(matches!(held, Addition::Rows { count: 2, is_held_up: true, .. }), "{held:?}");
    append(&mut known, window(0, "ab d", true), true);
    assert_eq!((texts(&known), known.len()), ("abd".into(), 4));
}

#[test]
fn rows_that_move_as_they_are_measured_are_joined_by_their_text() {
    let mut known = window(0, "abcde", false);
    append(&mut known, window(3, "cdefg", false), false);
    assert_eq!(texts(&known), "abcdefg");
}
