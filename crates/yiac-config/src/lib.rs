//! Reads a consumer: its files, its YAML with positions, and its layered settings.

mod accounts;
mod backend;
mod blueprint;
mod data;
mod diagnostic;
mod editor;
mod existing;
mod expand;
mod hcl_comments;
mod layers;
pub mod levels;
mod names;
mod packed;
mod partition;
mod platform_files;
mod recording;
mod repo;
mod rules;
mod sections;
mod settings;
mod shape;
mod trail;
mod tree;
mod version;
mod write;
mod yaml;

pub use accounts::{Access, Account, Accounts, Aws, Azure, Cloud, Declarations, Gcp, Github};
pub use backend::{Backend, BackendKind};
pub use blueprint::{BLUEPRINTS_FOLDER, Blueprint, Input, Library, UseSetting, blueprint_schema};
pub use data::Data;
pub use diagnostic::{Diagnostic, Source, Span, nearest, suggest};
pub use editor::{Rules, common_vars_schema, config_schema, custom_tags};
pub use existing::{
    DEFAULT_WORKSPACE, Declared, Existing, Hooks, Runner, UNIT_FILE, UNIT_FILES,
    find as find_existing, glob_set, has_code, is_blank, is_hcl_module, json_backend,
};
pub use expand::{Expansion, Loop, Usage, builtin_values, mentions};
pub use hcl_comments::{Heredocs, items as hcl_items, without_comments};
pub use layers::{Provider, Resolved};
pub use names::{check_secret_name, in_scope, matches_wildcards};
pub use packed::{PackedMap, PackedNode};
pub use partition::Partition;
pub use platform_files::WithPlatform;
pub use recording::{Lookup, Recording};
pub use repo::{CONFIG_FILE, Inherited, Repo, StackFiles};
pub use rules::{
    AccountRules, PLATFORM_POLICIES, PlatformRules, accounts_in_arguments, is_narrower,
    only_restricts,
};
pub use sections::{add_section, holds_entries, is_for_anchors};
pub use settings::*;
pub use shape::{Conform, Field, Link, NoTags, Shape, boolean, conform, key_name, typed};
pub use trail::{Given, Instance, PLATFORM_FOLDER};
pub use tree::{Disk, Entry, MemoryTree, Tree, join_path, walk};
pub use version::{exact_version, is_commit, is_release};
pub use write::{Comments, Origins, Remarks, Slot, one_line, write_yaml};
pub use yaml::{Kind, Node, Tag, load_yaml, yaml_stem};
