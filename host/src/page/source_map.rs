//! Looking a place up in a source map, whose sources are numbers into a list.

use sourcemap::DecodedMap;

/// The source and the line, from 0. The parser falls back on an earlier line's mapping, which would be a wrong place.
pub fn original<'a>(map: &DecodedMap, sources: &'a [String], line: u32, column: u32) -> Option<(&'a str, u32)> {
    let is_indexed = matches!(map, DecodedMap::Index(_));
    let token = map.lookup_token(line, column).filter(|token| is_indexed || token.get_dst_line() == line)?;
    Some((sources.get(token.get_source()?.parse::<usize>().ok()?)?, token.get_src_line()))
}

#[test]
fn a_line_without_a_mapping_is_not_given_another() {
    let map = sourcemap::decode_slice(br#"{"version":3,"sources":["0"],"mappings":"AAIA,IACA;;"}"#).unwrap();
    let sources = ["app.ts".into()];
    assert_eq!(original(&map, &sources, 0, 2), Some(("app.ts", 4)));
    assert_eq!(original(&map, &sources, 0, 9), Some(("app.ts", 5)));
    assert_eq!(original(&map, &sources, 1, 0), None);
    assert_eq!(original(&map, &[], 0, 0), None);
}
