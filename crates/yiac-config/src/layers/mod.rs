//! Settings come in layers: the platform's defaults, `config.yaml`, the environment and the stack.
//!
//! Each layer is read and checked alone, laid over those below it, and the result is resolved for one stack.

mod merge;
mod pins;
mod read;
mod resolve;
mod shorthands;
mod values;

use std::sync::LazyLock;

pub(crate) use merge::{Layered, lay, merge, overlay};
pub use pins::Provider;
pub(crate) use pins::check_engine_version;
pub(crate) use read::{Scope, check, parse, read};
pub use resolve::Resolved;
pub(crate) use resolve::{accounts, repo_wide, resolve};

use crate::{Settings, Shape};

/// The lowest layer, in the platform.
pub(crate) const DEFAULTS_FILE: &str = "config/defaults.yaml";

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Settings>);

/// Gives the repository's `owner/name` on GitHub. Called only when a backend depends on it.
pub(crate) type RepoName<'a> = &'a (dyn Fn() -> Option<String> + Sync);
