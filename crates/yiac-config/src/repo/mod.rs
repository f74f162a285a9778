//! Finds a consumer's stacks and loads each one's settings and YAML.

mod environment;
mod foreign;
mod loader;
mod misspelt;
mod stack_files;
mod yaml_stack;

use std::collections::{BTreeMap, HashMap};

use environment::yaml_stacks;
pub(crate) use loader::{Loader, SETTINGS_STEM};
pub use stack_files::StackFiles;

use crate::layers::{self, Layered, RepoName, Scope};
use crate::{
    Diagnostic, Engine, Gating, Node, Pin, Pins, PlatformRules, Resolved, Shape, Span, Tree,
    Workflow, existing, load_yaml, typed,
};

pub const CONFIG_FILE: &str = "config.yaml";

/// A consumer's repository, read but not yet compiled.
pub struct Repo {
    pub workflow: Workflow,
    /// The engine's version is always set.
    pub engine: Engine,
    /// As `config.yaml` leaves it.
    pub gating: Gating,
    pub tracking: crate::Tracking,
    pub pins: Pins,
    /// Registry and git modules, with where each is declared.
    pub modules: BTreeMap<String, (Pin, Span)>,
    pub inherited: Inherited,
    /// In order of ID.
    pub stacks: Vec<StackFiles>,
    /// The errors that concern every stack.
    pub errors: Vec<Diagnostic>,
}

/// What lies above the stacks.
pub struct Inherited {
    /// Each environment's layers, and under the empty name, `config.yaml`'s.
    layers: HashMap<String, Layered>,
    rules: PlatformRules,
}

impl Inherited {
    pub fn rules(&self) -> &PlatformRules {
        &self.rules
    }

    /// Each environment whose settings load, and the empty name for `config.yaml`.
    pub fn environments(&self) -> impl Iterator<Item = &str> {
        self.layers.keys().map(String::as_str)
    }

    /// The settings that a stack would have with none of its own, but for its backend.
    pub fn resolve(&self, environment: &str) -> Option<Resolved> {
        let layered = self
            .layers
            .get(environment)
            .or_else(|| self.layers.get(""))?;
        let mut layered = layered.clone();
        yaml_stack::expand_for_existing(&mut layered, environment, &mut Vec::new());
        let mut resolved = layers::resolve(layered, environment, None, &mut Vec::new())?;
        self.rules.raise(&mut resolved);
        Some(resolved)
    }
}

impl Repo {
    pub fn load(consumer: &dyn Tree, platform: &dyn Tree, repo_name: RepoName) -> Self {
        let mut errors = Vec::new();
        let loader = Loader {
            tree: consumer,
            platform,
            repo_name,
        };
        let pins = load_yaml(platform, "config/pins.yaml", &mut errors)
            .and_then(|mut documents| documents.pop());
        let pins: Pins = pins
            .and_then(|pins| typed(&pins, &Shape::of::<Pins>(), &mut errors))
            .unwrap_or_default();
        let defaults = layers::read(
            platform,
            layers::DEFAULTS_FILE,
            Scope::Repo,
            repo_name,
            &mut errors,
        );
        let rules = PlatformRules::load(platform, repo_name, &mut errors);
        let top = loader.list("", &mut errors);
        let config = loader.layer("", &top, Scope::Repo, &mut errors);
        let mut base = (defaults.zip(config)).and_then(|(defaults, config)| {
            let mut lowest = Layered::new(&defaults);
            lowest.marked.extend(rules.accounts.production.clone());
            layers::lay(lowest, &config, &mut errors)
        });
        let declared = base.as_mut().and_then(|base| base.node.take("stacks"));
        let mut settings = base
            .as_ref()
            .and_then(|base| layers::repo_wide(&base.node, &mut errors))
            .unwrap_or_default();
        settings.engine.version = settings
            .engine
            .version
            .or(pins.engines.get(settings.engine.name.as_str()).cloned());

        let mut above = Inherited {
            layers: HashMap::from_iter(base.clone().map(|base| (String::new(), base))),
            rules,
        };
        if let Some(raised) = above.resolve("") {
            settings.gating = raised.settings.gating.clone();
        }
        let declared = declared.as_ref().map_or(&[][..], Node::items);
        let engines = existing::Engines {
            of_repo: &settings.engine,
            pins: &pins,
        };
        let groups = existing::expand(consumer, declared, engines, &mut errors);
        let folders = groups.iter().flat_map(|(stacks, _)| stacks);
        let clouds = loader.clouds(folders.map(|it| it.declared.path.as_str()), &mut errors);
        let mut stacks = yaml_stacks(&loader, clouds, base.as_ref(), &mut above, &mut errors);
        stacks.extend(existing_stacks(
            &loader,
            groups,
            base.as_ref(),
            &mut above,
            &mut errors,
        ));
        stacks.sort_by(|a, b| a.id.cmp(&b.id));
        check_unique_ids(&stacks, &mut errors);
        let declared = base
            .iter()
            .filter_map(|base| base.node.get("modules"))
            .flat_map(Node::pairs);
        let modules = declared
            .filter_map(|(name, _)| {
                Some((
                    name.key().to_owned(),
                    (settings.modules.remove(name.key())?, name.span.clone()),
                ))
            })
            .collect();
        Self {
            workflow: settings.workflow,
            engine: settings.engine,
            gating: settings.gating,
            tracking: settings.drift.tracking,
            pins,
            modules,
            inherited: above,
            stacks,
            errors,
        }
    }
}

/// The stacks that `stacks:` declares. An environment that only these stacks name is added to `above`.
fn existing_stacks(
    loader: &Loader,
    groups: Vec<(Vec<existing::Existing>, Node)>,
    base: Option<&Layered>,
    above: &mut Inherited,
    errors: &mut Vec<Diagnostic>,
) -> Vec<StackFiles> {
    let mut stacks = Vec::new();
    for (folders, settings) in groups {
        let layer = layers::check(settings, Scope::Environment, loader.repo_name, errors);
        let Some(environment) = folders.first().map(|it| it.declared.environment.clone()) else {
            continue;
        };
        // Only a YAML environment's name has a slash, and so settings of its own.
        let below = above
            .layers
            .get(&environment)
            .filter(|_| environment.contains('/'))
            .or(base);
        let merged = below
            .cloned()
            .zip(layer)
            .map(|(below, layer)| layers::overlay(below, &layer));
        merged.iter().for_each(|merged| {
            _ = above
                .layers
                .entry(environment.clone())
                .or_insert(merged.clone())
        });
        stacks.extend(
            folders
                .into_iter()
                .map(|existing| StackFiles::existing(existing, merged.clone())),
        );
    }
    stacks
}

/// `stacks` is in order of ID.
fn check_unique_ids(stacks: &[StackFiles], errors: &mut Vec<Diagnostic>) {
    for pair in stacks.windows(2).filter(|pair| pair[0].id == pair[1].id) {
        let span = pair[1]
            .existing
            .as_ref()
            .map_or(Span::file(CONFIG_FILE), |it| it.span.clone());
        errors.push(Diagnostic::new(
            &span,
            format!("two stacks are called `{}`", pair[0].id),
            "give this one another `id`",
        ));
    }
}
