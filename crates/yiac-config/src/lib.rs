//! Reads a consumer: its files, its YAML with positions, and its layered settings.

mod accounts;
mod backend;
mod data;
mod diagnostic;
mod editor;
mod existing;
mod layers;
mod names;
mod partition;
mod repo;
mod settings;
mod shape;
mod tree;
mod yaml;

pub use accounts::{Access, Account, Accounts, Aws, Azure, Cloud, Declarations, Gcp, Github};
pub use backend::Backend;
pub use data::Data;
pub use diagnostic::{Diagnostic, Source, Span, suggest};
pub use editor::{Rules, common_vars_schema, config_schema, custom_tags};
pub use existing::{
    Declared, Existing, Runner, UNIT_FILE, find as find_existing, has_code, is_hcl_module,
    json_backend,
};
pub use layers::{Provider, Resolved, typed};
pub use names::check_secret_name;
pub use partition::Partition;
pub use repo::{CONFIG_FILE, Inherited, Repo, StackFiles, in_scope, yaml_stem};
pub use settings::*;
pub use shape::{Conform, Field, Link, NoTags, Shape, boolean, conform};
pub use tree::{Disk, Entry, MemoryTree, Tree, join_path, walk};
pub use yaml::{Kind, Node, Tag, load_yaml};
