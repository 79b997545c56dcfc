//! The side-car: what a driver must know to feed a program, as JSON.

use serde_json::{Map, Value, json};
use tepui_ir::Stage;

/// One stage's part of the side-car. `docs/tgsi.md` describes its sections.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    stage: Stage,
    attributes: Map<String, Value>,
    sections: Map<String, Value>,
}

impl Interface {
    pub(crate) fn new(stage: Stage) -> Interface {
        Interface {
            stage,
            attributes: Map::new(),
            sections: Map::new(),
        }
    }

    pub(crate) fn add_attribute(&mut self, name: &str, index: u32) {
        self.attributes.insert(name.into(), index.into());
    }

    pub(crate) fn add(&mut self, section: &str, name: &str, entry: Value) {
        self.sections.entry(section).or_insert(Value::Null)[name] = entry;
    }

    pub(crate) fn set(&mut self, key: &str, value: u64) {
        self.sections.insert(key.into(), value.into());
    }

    /// The side-car of a program with these stages.
    pub fn to_json<'a>(stages: impl IntoIterator<Item = &'a Interface>) -> String {
        let (mut attributes, mut sections) = (Map::new(), Map::new());
        for stage in stages {
            attributes.extend(stage.attributes.clone());
            sections.insert(
                stage.stage.short_name().into(),
                stage.sections.clone().into(),
            );
        }
        format!(
            "{:#}\n",
            json!({"attributes": attributes, "stages": sections})
        )
    }
}
