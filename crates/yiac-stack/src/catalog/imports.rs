//! How a module's resources are imported along with its main one, as `imports` in `module.yaml` says.

use std::collections::BTreeMap;

use hcl_edit::expr::Expression;
use hcl_edit::template::{Element, Template};
use serde_json::Value;
use yiac_config::{Diagnostic, Node, suggest};

use crate::address::reference::{PathStep, steps};
use crate::catalog::module::Module;

/// In place of an ID, says that a resource is to be created.
pub(crate) const CREATE: &str = "create";
const MANUAL: &str = "manual";

/// The rules of one folder of HCL.
#[derive(Clone, Default)]
pub(crate) struct Imports {
    pub main: Option<String>,
    /// By `TYPE.NAME`.
    pub rules: BTreeMap<String, Rule>,
}

#[derive(Clone)]
pub(crate) enum Rule {
    /// The parts of its ID.
    Id(Vec<Term>),
    /// Creating it overwrites nothing.
    Create,
    /// The entry must give its ID.
    Manual,
}

#[derive(Clone)]
pub(crate) enum Term {
    Text(String),
    /// An attribute of the main resource, as it is in the cloud.
    Main(Vec<PathStep>),
    /// An attribute of the resource itself, as it is planned.
    Own(Vec<PathStep>),
    Basename(Box<Term>),
    Coalesce(Vec<Term>),
}

/// What a rule gives for one resource of a plan.
#[derive(Debug, PartialEq)]
pub(crate) enum Lookup {
    Id(String),
    /// There is nothing in the cloud that a create could overwrite.
    Nothing,
    /// The plan does not show the ID, or the ID would hold a secret.
    Unknown,
}

impl Imports {
    pub fn read(
        written: Option<&Node>,
        module: &Module,
        main: Option<String>,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut rules = BTreeMap::new();
        for (resource, rule) in written.into_iter().flat_map(Node::pairs) {
            let others = || {
                module
                    .resources
                    .iter()
                    .filter(|it| Some(*it) != main.as_ref())
                    .map(String::as_str)
            };
            if !others().any(|it| it == resource.key()) {
                let message = format!(
                    "the module has no resource `{}` beside its main one",
                    resource.key()
                );
                errors.push(Diagnostic::new(
                    &resource.span,
                    message,
                    suggest(resource.key(), others()),
                ));
            } else if let Some(rule) = Rule::parse(rule.key()) {
                rules.insert(resource.key().to_owned(), rule);
            } else {
                let help = format!(
                    "write `{CREATE}`, `{MANUAL}`, or an ID such as `${{main.id}}/${{self.name}}`"
                );
                errors.push(Diagnostic::new(
                    &rule.span,
                    "this is not a way to import a resource",
                    help,
                ));
            }
        }
        Self { main, rules }
    }
}

impl Rule {
    fn parse(text: &str) -> Option<Self> {
        let term = |element: &Element| match element {
            Element::Literal(text) => Some(Term::Text(text.as_str().to_owned())),
            Element::Interpolation(inner) => Term::parse(&inner.expr),
            Element::Directive(_) => None,
        };
        match text {
            CREATE => Some(Self::Create),
            MANUAL => Some(Self::Manual),
            // An ID with no placeholder would be the same for every entry, so it is a misspelt word.
            _ if !text.contains("${") => None,
            _ => text
                .parse::<Template>()
                .ok()?
                .iter()
                .map(term)
                .collect::<Option<_>>()
                .map(Self::Id),
        }
    }

    /// `main` and `own` are the `change` objects of the plan's JSON.
    pub fn look_up(&self, main: &Value, own: &Value) -> Lookup {
        let terms = match self {
            Self::Id(terms) => terms,
            Self::Create => return Lookup::Nothing,
            Self::Manual => return Lookup::Unknown,
        };
        match terms
            .iter()
            .map(|term| term.value(main, own))
            .collect::<Option<Vec<_>>>()
        {
            None => Lookup::Unknown,
            Some(parts) if parts.iter().any(String::is_empty) => Lookup::Nothing,
            Some(parts) => Lookup::Id(parts.concat()),
        }
    }
}

impl Term {
    fn parse(expression: &Expression) -> Option<Self> {
        if let Expression::FuncCall(call) = expression {
            let mut arguments: Vec<_> = call.args.iter().map(Self::parse).collect::<Option<_>>()?;
            return match (call.name.name.as_str(), arguments.len()) {
                ("basename", 1) => Some(Self::Basename(arguments.pop()?.into())),
                ("coalesce", 1..) => Some(Self::Coalesce(arguments)),
                _ => None,
            };
        }
        match expression.to_string().trim().split_once('.')? {
            ("main", path) => steps(path).map(Self::Main),
            ("self", path) => steps(path).map(Self::Own),
            _ => None,
        }
    }

    /// Empty for an attribute that is not set. `None` for one that is unknown, sensitive or not there at all.
    fn value(&self, main: &Value, own: &Value) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Main(path) => attribute(&main["before"], &main["before_sensitive"], path),
            Self::Own(path) => attribute(&own["after"], &own["after_sensitive"], path),
            Self::Basename(path) => Some(path.value(main, own)?.rsplit('/').next()?.to_owned()),
            Self::Coalesce(terms) => {
                let mut values = terms.iter().map(|term| term.value(main, own));
                values
                    .find(|value| value.as_deref() != Some(""))
                    .unwrap_or(Some(String::new()))
            }
        }
    }
}

fn attribute(mut value: &Value, mut sensitive: &Value, path: &[PathStep]) -> Option<String> {
    for step in path {
        if *sensitive == true {
            return None;
        }
        (value, sensitive) = match step {
            PathStep::Name(name) => (value.get(name)?, &sensitive[name]),
            PathStep::Index(at) => (value.get(*at as usize)?, &sensitive[*at as usize]),
            PathStep::Every => return None,
        };
    }
    match value {
        _ if *sensitive == true => None,
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_id_comes_only_from_values_that_are_known_and_not_secret() {
        let main = json!({"before": {"id": "vm", "nics": ["/a/nic"], "policy": ""}});
        let own = json!({"after": {"v4": null, "v6": "::/0", "key": "k"}, "after_sensitive": {"key": true}});
        for (rule, expected) in [
            (
                "${main.id}_${coalesce(self.v4, self.v6)}",
                Lookup::Id("vm_::/0".into()),
            ),
            (
                "${main.id}|${ basename(main.nics[0]) }",
                Lookup::Id("vm|nic".into()),
            ),
            ("${main.policy}", Lookup::Nothing),
            ("${main.id}/${self.key}", Lookup::Unknown),
            ("${coalesce(self.computed, self.v6)}", Lookup::Unknown),
            ("${main.idd}", Lookup::Unknown),
        ] {
            assert_eq!(
                Rule::parse(rule).unwrap().look_up(&main, &own),
                expected,
                "{rule}"
            );
        }
        for rule in [
            "craete",
            "${id}",
            "${var.name}",
            "${upper(main.id)}",
            "${main.id",
            "${main.id + 1}",
        ] {
            assert!(Rule::parse(rule).is_none(), "{rule}");
        }
    }
}
