//! Warns of the unquoted scalars that v0.1 read as text, and that now have another type.

use rayon::prelude::*;
use yiac_config::{Data, Diagnostic, NoTags, Node, Shape, conform};

use crate::address::{Class, implied};
use crate::entry::scalars::{Scalar, capital_boolean, each_scalar};
use crate::provider::BUILT_IN;
use crate::{Schemas, StackGraph};

impl StackGraph {
    pub fn retyped_scalars(&self, stacks: &[usize], schemas: &Schemas) -> Vec<Diagnostic> {
        let all = stacks.par_iter();
        all.flat_map_iter(|&at| self.retyped_in(at, schemas))
            .collect()
    }

    fn retyped_in(&self, at: usize, schemas: &Schemas) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (key, entry) in &self.stacks[at].written {
            let shape = match key.class {
                Class::Module => self.catalog.get(&key.kind).map(|it| &it.shape),
                _ if implied(&key.kind) == BUILT_IN => Some(&Shape::Any),
                _ => self.type_of(at, key, schemas).map(|it| &it.arguments),
            };
            let mut body = entry.body();
            body.take("lifecycle");
            if let Some(shape) = shape {
                each_scalar(&body, shape, &mut |scalar| found.extend(warning(&scalar)));
            }
        }
        found
    }
}

fn warning(&Scalar { node, shape, .. }: &Scalar) -> Option<Diagnostic> {
    let (kind, plain) = match shape {
        Shape::Any => ("boolean", format!("`{}`", capital_boolean(node)?)),
        Shape::Document => match (read(node, shape), read(node, &Shape::Json)) {
            (Data::Number(number), Data::Text(_)) => ("number", spelling(&number)),
            _ => return None,
        },
        _ => return None,
    };
    Some(Diagnostic::new(
        &node.span,
        format!(
            "`{}` is a {kind} here, and was text before v0.2.0",
            node.key()
        ),
        format!("write {plain} for the {kind}, or quote it to keep the text"),
    ))
}

fn read(node: &Node, shape: &Shape) -> Data {
    let errors = &mut Vec::new();
    conform(
        node,
        shape,
        "",
        &mut NoTags {
            errors,
            whole: true,
        },
    )
}

/// How to write a number so that every release reads it as one.
fn spelling(number: &serde_json::Number) -> String {
    let plain = number.as_f64().unwrap_or_default().to_string();
    match number.to_string().contains('e') {
        true => format!("`!fn {{tonumber: ['{number}']}}`"),
        false => format!("`{plain}`"),
    }
}
