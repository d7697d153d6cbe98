//! Prints the link's declarations and JSON Schema, for install-scripts/generate-link.js.

use bridge::{
    action::verbs::GestureKind,
    link::{self, calls, messages},
};
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use strum::VariantArray;

fn main() {
    let generator = &mut SchemaSettings::draft07().into_generator();
    let calls = calls::declarations(generator);
    let messages = [
        generator.subschema_for::<calls::Need>(),
        generator.subschema_for::<messages::CallMessage<Value>>(),
        generator.subschema_for::<messages::Notice>(),
        generator.subschema_for::<messages::HostNotice>(),
    ];
    let gestures: Map<_, _> =
        GestureKind::VARIANTS.iter().map(|kind| (kind.to_string(), json!(kind.permissions()))).collect();
    let definitions = generator.take_definitions(true);
    println!(
        "{}",
        json!({ "version": link::VERSION, "calls": calls, "gestures": gestures, "messages": messages, "definitions": definitions })
    );
}
