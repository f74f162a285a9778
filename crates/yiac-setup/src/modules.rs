//! Lists, describes and checks modules: the catalog's, and a consumer's own.

use std::path::Path;

use yiac_config::{Diagnostic, Tree, suggest, walk};
use yiac_engine::{Machine, Workspace};
use yiac_error::Error;
use yiac_exec::{Phase, Progress, Session};
use yiac_host::Host;
use yiac_plan::{Problem, Safe};
use yiac_repo::Consumer;
use yiac_stack::{Catalog, Loaded, Manual};

pub struct Library<'a> {
    consumer: &'a Consumer,
    catalog: Catalog,
}

/// One module's check.
#[derive(serde::Serialize)]
pub struct Checked {
    pub name: String,
    /// The steps that ran.
    pub steps: Vec<&'static str>,
    pub errors: Vec<Problem>,
}

impl<'a> Library<'a> {
    /// The modules called `names`; with none, all.
    pub fn open(consumer: &'a Consumer, host: &Host, names: &[String]) -> Result<Self, Error> {
        let catalog = consumer.catalog(host, &|name| {
            names.is_empty() || names.iter().any(|wanted| wanted == name)
        });
        if let Some(unknown) = names.iter().find(|name| !catalog.names.contains(name)) {
            let help = suggest(unknown, catalog.names.iter().map(String::as_str));
            return Err(Error::usage(
                format!("there is no module `{unknown}`"),
                help,
            ));
        }
        Error::unless_empty(
            catalog
                .modules
                .values()
                .filter_map(|it| it.as_ref().err())
                .flatten()
                .cloned()
                .collect(),
        )?;
        Ok(Self { consumer, catalog })
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Loaded)> {
        self.catalog
            .modules
            .iter()
            .filter_map(|(name, loaded)| Some((name, loaded.as_ref().ok()?)))
    }

    /// `None` for a registry or git module.
    fn tree(&self, loaded: &Loaded) -> Option<&dyn Tree> {
        match loaded.module.dir.split('/').next() {
            Some("platform") => Some(&*self.consumer.platform),
            Some("consumer") => Some(&*self.consumer.tree),
            _ => None,
        }
    }

    pub fn manuals(&self) -> Vec<Manual> {
        let example = |it: &Loaded| {
            self.tree(it)?
                .text(&format!("{}/example.yaml", it.module.home()))
                .ok()
        };
        self.all()
            .map(|(name, loaded)| loaded.manual(name, example(loaded)))
            .collect()
    }

    /// With `only_own`, leaves out all but the consumer's modules.
    pub async fn check(
        &self,
        only_own: bool,
        host: &Host,
        progress: &dyn Progress,
    ) -> Vec<Checked> {
        let modules: Vec<_> = self
            .all()
            .filter(|(_, it)| !only_own || it.module.dir.starts_with("consumer/"))
            .collect();
        let session = Session::new(
            self.consumer,
            host,
            progress,
            Phase::Plan,
            Machine::measure(modules.len(), None),
        );
        let check = async |(name, loaded): (&String, &Loaded)| {
            let errors = Error::Input(Diagnostic::tidy(loaded.breaches(name))).problems();
            let mut checked = Checked {
                name: name.clone(),
                steps: vec!["rules"],
                errors,
            };
            session.say(name, "checking");
            if let Err(error) = self.run_tools(&session, loaded, &mut checked).await {
                checked
                    .errors
                    .extend(session.explainer().explain_alone(&error).problems());
            }
            progress.finish(
                name,
                &Safe::from_input(if checked.errors.is_empty() {
                    "passed"
                } else {
                    "failed"
                }),
            );
            checked
        };
        session.each(modules, check).await
    }

    /// Works in a copy, so that nothing is left in the module's folder.
    async fn run_tools(
        &self,
        session: &Session<'_>,
        loaded: &Loaded,
        checked: &mut Checked,
    ) -> Result<(), yiac_engine::Error> {
        let (module, engine, graph) = (
            &loaded.module,
            &session.toolchain().engine().await?,
            &self.consumer.graph,
        );
        let copy = yiac_engine::private_temp()?;
        let write = |path: &str, bytes: &[u8]| {
            yiac_engine::write_whole(&copy.path().join(path), bytes, 0o700)
        };
        module
            .files
            .iter()
            .try_for_each(|(path, file)| write(path, &file.bytes))?;
        let mut has_tests = false;
        if let Some(tree) = self.tree(loaded) {
            for path in
                walk(tree, module.home(), &|entry| entry.name.starts_with('.')).unwrap_or_default()
            {
                write(
                    &format!("{}{}", module.dir, &path[module.home().len()..]),
                    &tree.read(&path).unwrap_or_default(),
                )?;
                has_tests |= path.ends_with(".tftest.hcl");
            }
        }
        write(
            "tflint.hcl",
            &self
                .consumer
                .platform
                .read(yiac_gates::TFLINT_CONFIG)
                .unwrap_or_default(),
        )?;
        let workspace = Workspace::open(engine.clone(), copy.path().join(&module.dir))?;
        let mut providers = Vec::new();
        for pin in module
            .providers
            .iter()
            .filter_map(|(name, source)| graph.pin(name, source.as_deref()))
        {
            providers.push(
                engine
                    .provider(&pin.source, &pin.version, None, &|| {})
                    .await?,
            );
        }
        workspace.link(&providers)?;

        let tflint = session.toolchain().tool("tflint").await;
        let tflint = tflint.map_err(|why| yiac_engine::Error::Install {
            what: "the linter".into(),
            why,
        })?;
        let config = format!("--config={}", copy.path().join("tflint.hcl").display());
        let mut steps: Vec<(_, &Path, &[&str])> = vec![(
            "format",
            &engine.binary,
            &["fmt", "-check", "-recursive", "-no-color"],
        )];
        let lint = ["--no-color", "--call-module-type=none", &config];
        steps.push(("lint", &tflint, &lint));
        // A test validates too. An untested module may need what its pinned provider lacks.
        match (has_tests, &loaded.manifest.untested) {
            (true, _) => steps.push(("tests", &engine.binary, &["test", "-no-color"])),
            (false, None) => steps.push(("validate", &engine.binary, &["validate", "-no-color"])),
            (false, Some(_)) => {}
        }
        workspace.get().await?;
        for (step, program, args) in steps {
            checked.steps.push(step);
            let uses_providers = ["tests", "validate"].contains(&step);
            if uses_providers && workspace.passes_behind_front(args, &providers).await? {
                continue;
            }
            let complaint = workspace.complaint(program, args).await?;
            let help = if step == "format" {
                "Run `tofu fmt` on these files."
            } else {
                ""
            };
            checked.errors.extend(complaint.map(|text| Problem {
                detail: text.redact(&Default::default()),
                ..Problem::new(format!("the {step} step failed"), help)
            }));
        }
        Ok(())
    }
}
