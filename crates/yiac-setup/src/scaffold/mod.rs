//! Starts a consumer from the templates in `config/starter`.

mod adopt;
pub(crate) mod placeholders;
mod steps;
mod values;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use yiac_config::{BLUEPRINTS_FOLDER, CONFIG_FILE, MemoryTree, Repo, Tree};
use yiac_error::Error;
use yiac_host::Host;

pub use adopt::{Note, Notes};
use values::Values;

/// In the order in which a change reaches them.
const ENVIRONMENTS: [&str; 3] = ["dev", "staging", "prod"];
const WORKFLOWS: [&str; 2] = ["iac.yml", "drift.yml"];
/// What the workflow's template says, until `init` fills it in.
pub(crate) const TEMPLATE_PLATFORM: &str = "acme/y-iac";
const TEMPLATE_REF: &str = "v0.1.0";
const SECRETS_TEMPLATE: &str = "config/starter/secrets.yaml";
const TEMPLATE_CRON: &str = "17 3 * * 1";

/// What is left out gets a default or a placeholder.
pub struct NewConsumer<'a> {
    /// `owner/name`
    pub platform: Option<&'a str>,
    pub reference: &'a str,
    pub branch: Option<&'a str>,
    /// `aws`, `azure`, `gcp` or `github`.
    pub cloud: Option<&'a str>,
    /// For `github`, the cloud that keeps the state.
    pub state: Option<&'a str>,
    /// `owner/name`
    pub repository: Option<&'a str>,
    pub owner_id: Option<u64>,
    pub repository_id: Option<u64>,
    /// The account, subscription or project.
    pub account: Option<&'a str>,
    pub tenant: Option<&'a str>,
    pub region: Option<&'a str>,
}

pub struct Started {
    pub files: Vec<String>,
    /// Each placeholder, with what it stands for and where it is.
    pub fill_in: Vec<String>,
    pub notes: Notes,
    pub next: Vec<String>,
}

impl NewConsumer<'_> {
    fn cloud(&self) -> &str {
        self.cloud.unwrap_or("local")
    }

    /// The cloud of the bootstrap stack.
    fn home(&self) -> &str {
        if self.cloud() == "github" {
            self.state.unwrap_or("aws")
        } else {
            self.cloud()
        }
    }

    /// An apply identity reaches all of its account, so in a cloud each environment gets an account of its own.
    fn has_account_for_each(&self) -> bool {
        !["local", "github"].contains(&self.cloud())
    }

    /// Each file, with a template that is part of it.
    fn templates(&self) -> Vec<(String, String)> {
        let (cloud, home) = (self.cloud(), self.home());
        let dev = |path: &str| format!("environments/{cloud}/dev/{path}");
        // The three clouds' networks take the same input, and so share their environments' templates.
        let (first, shared) = match cloud {
            "local" => ("hello", cloud),
            "github" => ("variables", cloud),
            _ => ("network", "network"),
        };
        let blueprint = |file: &str| format!("{BLUEPRINTS_FOLDER}/{first}/{file}");
        let bootstrap = |file: &str| format!("{BLUEPRINTS_FOLDER}/bootstrap/{file}");
        let all = [
            (true, CONFIG_FILE.into(), format!("{home}/config")),
            (cloud != home, CONFIG_FILE.into(), format!("{cloud}/config")),
            (true, CONFIG_FILE.into(), "tags".into()),
            (true, CONFIG_FILE.into(), "platform".into()),
            (
                cloud == "github",
                ".github/workflows/iac.yml".into(),
                "github/workflow".into(),
            ),
            (
                cloud == "github",
                ".github/workflows/drift.yml".into(),
                "github/workflow".into(),
            ),
            (
                true,
                blueprint("blueprint.yaml"),
                format!("{shared}/blueprint"),
            ),
            (true, blueprint("resources.yaml"), format!("{cloud}/first")),
            (
                cloud == "github",
                dev("repository/resources.yaml"),
                "github/repository".into(),
            ),
            (
                home != "local",
                bootstrap("blueprint.yaml"),
                "bootstrap".into(),
            ),
            (
                home != "local",
                bootstrap("resources.yaml"),
                format!("{home}/bootstrap"),
            ),
            (
                cloud == "azure",
                bootstrap("host_encryption.yaml"),
                "azure/host_encryption".into(),
            ),
            (
                cloud == "azure",
                bootstrap("graph.yaml"),
                "azure/graph".into(),
            ),
        ];
        let environments = ENVIRONMENTS.map(|name| {
            let path =
                |folder: &str| format!("environments/{cloud}/{name}/{folder}common_vars.yaml");
            // Dev's account is in config.yaml.
            let declares_account = self.has_account_for_each() && name != "dev";
            let has_bootstrap = declares_account || (home != "local" && name == "dev");
            [
                (declares_account, path(""), format!("{cloud}/account")),
                (true, path(""), format!("{shared}/{name}")),
                (has_bootstrap, path("bootstrap/"), "local_state".into()),
                (
                    cloud == "azure",
                    path("bootstrap/"),
                    "azure/registration".into(),
                ),
            ]
        });
        let wanted = all
            .into_iter()
            .chain(environments.into_iter().flatten())
            .filter(|(is_wanted, ..)| *is_wanted);
        wanted
            .map(|(_, path, template)| (path, format!("config/starter/{template}.yaml")))
            .collect()
    }
}

/// An early hour from Monday to Thursday, so that repositories do not all scan at once, nor on the hour, when GitHub is
/// busiest.
fn weekly(repository: &str) -> String {
    let hash = <sha2::Sha256 as sha2::Digest>::digest(repository);
    format!(
        "{} {} * * {}",
        5 + hash[0] % 50,
        hash[1] % 7,
        1 + hash[2] % 4
    )
}

/// Writes a consumer that validates. It overwrites nothing.
pub async fn init(
    dir: &Path,
    platform: &dyn Tree,
    host: &Host,
    new: &NewConsumer<'_>,
) -> Result<Started, Error> {
    let values = Values::gather(dir, host, new).await?;
    let read = |template: &str| {
        platform
            .text(template)
            .map_err(|error| Error::file(template.as_ref(), error))
    };
    let mut files = MemoryTree(BTreeMap::new());
    for name in WORKFLOWS {
        let workflow = read(&format!("workflows/{name}"))?
            .replace(TEMPLATE_PLATFORM, "{{platform_owner}}/{{platform_name}}")
            .replace(TEMPLATE_REF, "{{reference}}")
            .replace(TEMPLATE_CRON, &weekly(&values.fill("{{key}}")))
            .replace("[main]", "[{{branch}}]");
        files.0.insert(
            format!(".github/workflows/{name}"),
            values.fill(&workflow) + &read(SECRETS_TEMPLATE)?,
        );
    }
    let here = yiac_config::Disk::open(dir).map_err(|error| Error::file(dir, error))?;
    let home = yiac_repo::folder_in_repository(dir);
    let adoption = new.cloud.is_none().then(|| adopt::adopt(&here, &home));
    let (adopted, mut notes) = adoption.map_or_else(Default::default, |it| (it.config, it.notes));
    files.0.extend(
        adopted
            .clone()
            .map(|config| (CONFIG_FILE.to_owned(), config)),
    );
    for (path, template) in new
        .templates()
        .into_iter()
        .filter(|(_, it)| adopted.is_none() || it.ends_with("/platform.yaml"))
    {
        let text = values.fill_file(&path, &read(&template)?);
        files.0.entry(path).or_default().push_str(&text);
    }
    if let Some(taken) = files
        .0
        .keys()
        .map(String::as_str)
        .chain(["config.yml"])
        .find(|path| dir.join(path).exists())
    {
        return Err(Error::usage(
            format!("{taken} already exists, so nothing was written"),
            "Run `yiac init` in a repository that is not a consumer yet.",
        ));
    }
    // This is what refuses a malformed account or tenant.
    let repo = Repo::load(&files, platform, &|| None);
    let errors = repo
        .stacks
        .into_iter()
        .flat_map(|stack| stack.errors)
        .chain(repo.errors);
    Error::unless_empty(errors.filter(|_| adopted.is_none()).collect())?;

    let fill_in = placeholders::find(&files);
    let ignored = std::fs::read_to_string(dir.join(".gitignore")).unwrap_or_default();
    if !ignored.lines().any(|line| line.trim() == ".env") {
        let line = if ignored.is_empty() || ignored.ends_with('\n') {
            ".env\n"
        } else {
            "\n.env\n"
        };
        files.0.insert(".gitignore".into(), line.into());
    }
    for (path, text) in &files.0 {
        let path = dir.join(path);
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(dir))?;
            std::fs::OpenOptions::new()
                .create(true)
                .append(true)
                .open(&path)?
                .write_all(text.as_bytes())
        };
        write().map_err(|error| Error::file(&path, error))?;
    }
    let git = yiac_repo::Git { root: dir, host };
    for path in files.0.keys() {
        if git.run(&["check-ignore", "--quiet", "--", path]).is_ok() {
            notes.warn(
                "Git ignores these, so the pipeline would not get them",
                path,
            );
        }
    }
    let check = adopted.map(|_| "Check each entry in config.yaml, and run `yiac validate`.");
    let next = check
        .into_iter()
        .chain(steps::next(new))
        .map(|step| values.fill(step))
        .collect();
    Ok(Started {
        files: files.0.into_keys().collect(),
        fill_in,
        notes,
        next,
    })
}
