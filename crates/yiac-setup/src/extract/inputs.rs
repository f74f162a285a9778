//! The inputs that the copies' differences become: their names, types and defaults.

use std::collections::BTreeSet;

use yiac_config::{Kind, Node, Tag, boolean, one_line};

/// One difference between the copies.
pub(super) struct Input {
    pub name: String,
    /// The field that it was found in.
    field: String,
    pub description: String,
    /// Each copy's value, or `None` where the copy has no use for one.
    values: Vec<Option<Node>>,
}

#[derive(Default)]
pub(super) struct Inputs {
    pub all: Vec<Input>,
    /// The variables that the copies read already, which no new input may be named after.
    pub variables: BTreeSet<String>,
}

/// A value's text, with each file named from the top, so that equal texts mean equal values.
pub(super) fn meaning(value: &Node) -> String {
    let mut value = value.clone();
    value.move_to("blueprints");
    one_line(&value)
}

impl Inputs {
    /// The name of the input that has these values. A field that differs in the same way elsewhere shares its input.
    pub fn add(
        &mut self,
        label: &str,
        field: &str,
        description: String,
        values: Vec<Option<Node>>,
    ) -> String {
        let meanings = |values: &[Option<Node>]| {
            Vec::from_iter(values.iter().map(|it| it.as_ref().map(meaning)))
        };
        let own = meanings(&values);
        if let Some(same) = self
            .all
            .iter()
            .find(|it| it.field == field && meanings(&it.values) == own)
        {
            return same.name.clone();
        }
        let word = |text: &str| {
            let words = text
                .split(|c: char| !c.is_ascii_alphanumeric())
                .filter(|it| !it.is_empty());
            Vec::from_iter(words).join("_").to_lowercase()
        };
        let long = Some(word(&format!("{label} {field}"))).filter(|it| !it.is_empty());
        let long = long.unwrap_or("value".into());
        let numbered = (2..).map(|number| format!("{long}_{number}"));
        let is_free = |name: &String| {
            !["", "each", "yiac", "name"].contains(&name.as_str())
                && !self.variables.contains(name)
                && !self.all.iter().any(|it| it.name == *name)
        };
        let mut names = [word(field), long.clone()].into_iter().chain(numbered);
        let name = names.find(is_free).unwrap_or_default();
        self.all.push(Input {
            name: name.clone(),
            field: field.to_owned(),
            description,
            values,
        });
        name
    }
}

impl Input {
    /// What most copies have. Where some copy needs no value, or has none, it is null.
    pub fn default(&self) -> Option<Node> {
        let given: Vec<_> = self.values.iter().flatten().collect();
        let count = |value: &Node| {
            given
                .iter()
                .filter(|it| meaning(it) == meaning(value))
                .count()
        };
        let usual = given
            .iter()
            .find(|it| count(it) > 1 && count(it) * 2 > given.len());
        let is_optional = given.len() < self.values.len() || given.iter().any(|it| it.is_null());
        let null = given.first().filter(|_| is_optional).map(|it| Node {
            kind: Kind::Null,
            span: it.span.clone(),
        });
        let mut reads_variables = false;
        usual.iter().for_each(|it| {
            it.visit(&mut |node| {
                reads_variables |= matches!(node.kind, Kind::Tagged(Tag::Var | Tag::Sub, _))
            })
        });
        usual
            .filter(|_| !reads_variables)
            .map(|it| (*it).clone())
            .or(null)
    }

    /// What the copy at `at` must give under `with`.
    pub fn given(&self, at: usize, default: Option<&Node>) -> Option<&Node> {
        let value = self.values[at].as_ref()?;
        (default.map(meaning) != Some(meaning(value))).then_some(value)
    }

    /// The narrowest type that leaves every value as it is.
    pub fn written_type(&self) -> String {
        shared_type(
            self.values
                .iter()
                .flatten()
                .filter(|it| !it.is_null())
                .collect(),
        )
    }
}

fn shared_type(values: Vec<&Node>) -> String {
    let all = |test: &dyn Fn(&Node) -> bool| !values.is_empty() && values.iter().all(|it| test(it));
    let is_plain = |node: &Node, test: &dyn Fn(&str) -> bool| matches!(&node.kind, Kind::Scalar { text, plain: true } if test(text));
    if all(&|it| is_plain(it, &|text| ["true", "false"].contains(&text))) {
        "bool".to_owned()
    } else if all(&|it| {
        is_plain(it, &|text| {
            text.parse::<i64>()
                .is_ok_and(|number| number.to_string() == text)
        })
    }) {
        "number".to_owned()
    } else if all(&is_text) {
        "string".to_owned()
    } else if all(&|it| matches!(it.kind, Kind::List(_))) {
        format!(
            "list({})",
            shared_type(values.iter().flat_map(|it| it.items()).collect())
        )
    } else if all(&|it| matches!(it.kind, Kind::Map(_))) {
        let inner = values
            .iter()
            .flat_map(|it| it.pairs())
            .map(|(_, value)| value);
        format!("map({})", shared_type(inner.collect()))
    } else {
        "any".to_owned()
    }
}

/// Whether a value is text in every field, so that quoting it changes nothing.
pub(super) fn is_text(value: &Node) -> bool {
    match &value.kind {
        Kind::Scalar { plain: false, .. } => true,
        Kind::Scalar { text, .. } => {
            let is_number =
                text.parse::<f64>().is_ok() || text.starts_with("0x") || text.starts_with("0o");
            !is_number && boolean(text).is_none() && text != "create"
        }
        Kind::Tagged(tag, _) => !matches!(tag, Tag::Ref | Tag::Fn | Tag::Var),
        _ => false,
    }
}
