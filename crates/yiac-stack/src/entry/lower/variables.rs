//! What a root module calls the values that it takes from other stacks and from secrets.

use crate::address::{Key, escape};

/// The local that holds another stack's value.
pub fn local_name(stack: &str, key: &Key, attribute: &str) -> String {
    format!("from_{}", escape(&format!("{stack}:{key}.{attribute}")))
}

/// The variable that holds, as JSON, an output of a stack that has its own code.
pub fn output_variable(stack: &str, output: &str) -> String {
    format!(
        "from_{}",
        escape(&format!("{stack}:{output}")).replace('-', "__2d")
    )
}

pub fn secret_variable(name: &str) -> String {
    format!("secret_{name}")
}
