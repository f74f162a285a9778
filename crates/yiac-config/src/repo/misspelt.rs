//! Finds a variable that was meant for an input. Its stack would quietly take the input's default instead.

use std::collections::HashSet;

use super::StackFiles;
use crate::{Diagnostic, Span};

/// How many letters a name may have wrong. A short name may have one.
fn tolerance(name: &str) -> usize {
    (name.len() / 4).clamp(1, 2)
}

/// `variables` are one layer's, and `stacks` are all that lie over that layer.
pub(super) fn check(variables: Vec<(&str, &Span)>, stacks: &mut [StackFiles]) {
    // A stack with errors may not have got as far as reading a variable.
    if variables.is_empty() || stacks.iter().any(|it| !it.errors.is_empty()) {
        return;
    }
    let known = stacks.iter().flat_map(|it| {
        let inputs = it.expansion.usage.iter().flat_map(|it| it.inputs.keys());
        it.expansion.read_variables.iter().chain(inputs)
    });
    let known: HashSet<_> = known.map(String::as_str).collect();
    let unread: Vec<_> = variables
        .into_iter()
        .filter(|(name, _)| !known.contains(name))
        .collect();
    for stack in stacks {
        for (name, span) in &unread {
            let is_near = |input: &&String| {
                name.len() > 2
                    && strsim::osa_distance(&name.to_lowercase(), &input.to_lowercase())
                        <= tolerance(input)
            };
            if let Some(input) = stack.expansion.defaulted_inputs.iter().find(is_near) {
                let message = format!("nothing reads the variable `{name}`");
                let help = format!(
                    "did you mean `{input}`? {} takes that input's default; if not, remove the variable",
                    stack.id
                );
                stack.errors.push(Diagnostic::new(span, message, help));
            }
        }
    }
}
