//! The `AIGC` metadata record of GB 45438, which a generated deck and a generated video both carry.

const PRODUCER: &str = "zhike";

/// `id` tells one piece of content from another.
pub fn record(id: &str) -> String {
    let record = serde_json::json!({
        "Label": "1",
        "ContentProducer": PRODUCER,
        "ProduceID": id,
        "ReservedCode1": "",
        "ContentPropagator": PRODUCER,
        "PropagateID": id,
        "ReservedCode2": "",
    });
    record.to_string()
}
