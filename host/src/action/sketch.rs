//! Progress reports for tests, written with only the fields that matter.

use serde::Serialize;
use serde_json::{Value, json};

use super::{
    progress::{ActionProgress, DocumentProgress, Navigation},
    request::Request,
};

fn complete<T: Default + Serialize>(partial: &mut Value) {
    let Value::Object(fields) = partial else { return };
    for (key, default) in json!(T::default()).as_object().unwrap() {
        fields.entry(key).or_insert(default.clone());
    }
}

pub fn progress(mut partial: Value) -> ActionProgress {
    complete::<ActionProgress>(&mut partial);
    complete::<Navigation>(&mut partial["navigation"]);
    partial["requests"].as_array_mut().unwrap().iter_mut().for_each(complete::<Request>);
    partial["docs"].as_array_mut().unwrap().iter_mut().for_each(complete::<DocumentProgress>);
    serde_json::from_value(partial).unwrap()
}

#[test]
fn a_renamed_or_missing_key_is_an_error() {
    let whole = json!(ActionProgress::default()).to_string();
    assert!(serde_json::from_str::<ActionProgress>(&whole).is_ok());
    for (key, other) in [(r#""requestsLag":false,"#, ""), ("requestsLag", "lags"), ("navigation", "load")] {
        assert!(serde_json::from_str::<ActionProgress>(&whole.replace(key, other)).is_err(), "{key}");
    }
}
